//! A file as it is written, and as its doubts would have it read.

use std::cell::RefCell;
use std::rc::Rc;

use super::{
    Doubt, Evidence, IntervalOptions, PlannedSize, Rereading, Rule, Ruling, Source, Verdict,
};
use crate::base::error::Result;
use crate::table::{Filter, Mapping, Table, name_key};

/// Evidence, with the doubts about the text that it was read from.
pub(crate) struct Reading<E> {
    pub evidence: E,
    pub doubts_on_text: Vec<Doubt>,
}

/// An open file that keeps its table, so that it can be read again in another way.
pub(crate) struct Readings<S: Source> {
    table: Table,
    options: S::Options,
    as_written: S,
    /// Readings of the whole file, which every rule without filters of its own shares.
    of_whole: RefCell<Vec<(Vec<Rereading>, SharedReading<S>)>>,
}

type SharedReading<S> = Rc<Reading<<S as Source>::Evidence>>;

impl<E: Evidence> Reading<E> {
    /// A typed table that came from no text, as a simulated one does.
    pub(crate) fn of_table(evidence: E) -> Rc<Self> {
        Rc::new(Self { evidence, doubts_on_text: Vec::new() })
    }

    pub(crate) fn doubts(&self) -> impl Iterator<Item = &Doubt> {
        self.doubts_on_text.iter().chain(self.evidence.doubts())
    }
}

impl<S: Source> Readings<S> {
    pub(crate) fn open(table: Table, options: S::Options) -> Result<Self> {
        let as_written = S::open(table.clone(), &options)?;
        Ok(Self { table, options, as_written, of_whole: RefCell::default() })
    }

    pub(crate) fn as_written(&self) -> &S {
        &self.as_written
    }

    pub(crate) fn table(&self) -> &Table {
        &self.table
    }

    pub(crate) fn options(&self) -> &S::Options {
        &self.options
    }

    pub(crate) fn whole(&self) -> Result<SharedReading<S>> {
        self.read([&[], &[]], &[])
    }

    /// The verdict on `rule`, with no advice on how to settle an open one.
    pub(crate) fn judge(&self, rule: &Rule, flags: IntervalOptions) -> Result<Ruling> {
        rule.judge(|changes| self.read([&rule.filters, &rule.versus], changes), flags)
    }

    /// The verdict on `rule`, with what it would take to settle it if it is open.
    /// `plan` may simulate the study that would.
    pub(crate) fn decide(
        &self,
        rule: &Rule,
        flags: IntervalOptions,
        plan: impl FnOnce(&S::Evidence, &Ruling) -> Result<Option<PlannedSize>>,
    ) -> Result<Ruling> {
        let ruling = self.judge(rule, flags)?;
        if ruling.verdict != Verdict::InsufficientEvidence {
            return Ok(ruling);
        }
        rule.with_advice(
            ruling,
            &self.read([&rule.filters, &rule.versus], &[])?.evidence,
            flags,
            plan,
        )
    }

    /// `filters` are those of a rule's `where` and of its `versus`.
    fn read(&self, filters: [&[Filter]; 2], changes: &[Rereading]) -> Result<SharedReading<S>> {
        if filters.iter().any(|filters| !filters.is_empty()) {
            return self.read_afresh(filters, changes);
        }
        if let Some((_, known)) = self.of_whole.borrow().iter().find(|known| known.0 == changes) {
            return Ok(known.clone());
        }
        let reading = self.read_afresh(filters, changes)?;
        self.of_whole.borrow_mut().push((changes.into(), reading.clone()));
        Ok(reading)
    }

    fn read_afresh(
        &self,
        filters: [&[Filter]; 2],
        changes: &[Rereading],
    ) -> Result<SharedReading<S>> {
        let of = |source: &S, [own, others]: [&[Filter]; 2]| {
            let evidence = match others {
                [] => source.evidence(own)?,
                _ => source.evidence_versus(own, others)?,
            };
            Ok(Rc::new(Reading {
                evidence,
                doubts_on_text: source.doubts(&[own, others].concat())?,
            }))
        };
        if changes.is_empty() {
            return of(&self.as_written, filters);
        }
        // The filters of `versus` define the metric, so no reading sets them aside.
        let (mut options, others, mut filters) =
            (self.options.clone(), filters[1], filters[0].to_vec());
        let read = options.as_mut();
        for change in changes {
            match change {
                Rereading::FoldIds => read.fold_ids = true,
                Rereading::Unfiltered(column) => {
                    let is_other = |filter: &Filter| name_key(filter.column()) != name_key(column);
                    read.filters.retain(is_other);
                    filters.retain(is_other);
                }
                Rereading::Column { field, column } => {
                    read.supposed.push(field);
                    read.map.retain(|mapping| mapping.field != *field);
                    read.map.push(Mapping { field: (*field).into(), column: column.clone() });
                }
            }
        }
        of(&S::open(self.table.clone(), &options)?, [&filters, others])
    }
}
