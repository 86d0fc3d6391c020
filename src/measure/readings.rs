//! A file as it is written, and as its doubts would have it read.

use std::cell::RefCell;
use std::rc::Rc;

use indexmap::IndexMap;

use super::evidence::Reading;
use super::{
    Alternative, Doubt, Hold, Inquiry, IntervalOptions, PlannedSize, Rereading, Rule, Ruling,
    Source, Term, Verdict,
};
use crate::base::error::{Error, Result};
use crate::table::{Dropped, Filter, Flag, Mapping, Table, listed, name_key, quoted};

/// An open file that keeps its table, so that it can be read again in another way.
pub(crate) struct Readings<S: Source> {
    table: Table,
    options: S::Options,
    as_written: S,
    /// Readings of the whole file, which every rule without filters of its own shares.
    of_whole: RefCell<Vec<(Vec<Rereading>, SharedReading<S>)>>,
    of_groups: RefCell<Vec<(Split, Groups<S>)>>,
}

/// A column, and how the file was read before it was split by that.
type Split = (String, Vec<Rereading>);
type Groups<S> = Rc<IndexMap<String, SharedReading<S>>>;

type SharedReading<S> = Rc<Reading<<S as Source>::Evidence>>;

impl<S: Source> Readings<S> {
    pub(crate) fn open(table: Table, options: S::Options) -> Result<Self> {
        let as_written = S::open(table.clone(), &options)?;
        Ok(Self {
            table,
            options,
            as_written,
            of_whole: RefCell::default(),
            of_groups: RefCell::default(),
        })
    }

    pub(crate) fn as_written(&self) -> &S {
        &self.as_written
    }

    pub(crate) fn table(&self) -> &Table {
        &self.table
    }

    pub(crate) fn understood(&self) -> Result<Table> {
        let (binding, _) = self.as_written.rows();
        binding.understood(
            &binding.filtered(self.table.clone(), &self.options.clone().as_mut().filters)?,
        )
    }

    pub(crate) fn options(&self) -> &S::Options {
        &self.options
    }

    pub(crate) fn whole(&self) -> Result<SharedReading<S>> {
        self.read([&[], &[]], &[])
    }

    /// The verdict on `rule`, with no advice on how to settle an open one.
    pub(crate) fn judge(
        &self,
        rule: &Rule,
        flags: IntervalOptions,
        inquiry: Inquiry,
    ) -> Result<Ruling> {
        rule.judge(|changes| self.read([&rule.filters, &rule.versus], changes), flags, inquiry)
    }

    /// The verdict on `rule`, with what it would take to settle it if it is open.
    /// `plan` may simulate the study that would.
    pub(crate) fn decide(
        &self,
        rule: &Rule,
        flags: IntervalOptions,
        plan: impl FnOnce(&S::Evidence, &Ruling) -> Result<Option<PlannedSize>>,
    ) -> Result<Ruling> {
        let (ruling, plain) = (
            self.judge(rule, flags, Inquiry::Whole)?,
            self.read([&rule.filters, &rule.versus], &[])?,
        );
        let ruling = match ruling.verdict {
            Verdict::InsufficientEvidence => {
                rule.with_advice(ruling, &plain.evidence, flags, plan)?
            }
            _ => self.idle_filters(rule).into_iter().fold(ruling, Ruling::held_for_review),
        };
        Ok(rule.with_terms(ruling, &plain.evidence, self.options.clone().as_mut()))
    }

    /// What the filters of the file and then those of each of `rules` dropped.
    pub(crate) fn dropped<'a>(
        &self,
        rules: impl IntoIterator<Item = &'a Rule>,
    ) -> Result<Vec<Dropped>> {
        let (binding, table) = self.as_written.rows();
        let mut all = table.dropped().to_vec();
        for rule in rules {
            for filters in [&rule.filters, &rule.versus] {
                let dropped = binding.apply(table, filters)?.1.into_iter();
                all.extend(dropped.map(|it| Dropped { rule: Some(rule.id.clone()), ..it }));
            }
        }
        Ok(all)
    }

    /// A filter that finds nothing to drop may be misspelt, and nobody can tell what it would then drop.
    fn idle_filters(&self, rule: &Rule) -> Vec<Hold> {
        let mut options = self.options.clone();
        let (read, (binding, _)) = (&*options.as_mut(), self.as_written.rows());
        let hold = |filter: &Filter| {
            let written = filter.to_string();
            let column =
                binding.misses(&self.table, filter).filter(|_| !read.is_planned(&written))?;
            let reason = format!(
                "The filter {} drops no row, since {} holds only {}. Correct it, or give `{}` if this file has no such rows.",
                quoted(&written),
                quoted(column.name()),
                listed(column.values().iter(), 8),
                Flag::new("planned", &written),
            );
            Some(Hold::manual_review("filter_idle", reason).on(Term::FairSelection))
        };
        read.filters.iter().chain(&*rule.filters).chain(&*rule.versus).filter_map(hold).collect()
    }

    /// The rows for each value of `column`, as they are written.
    pub(crate) fn groups(&self, column: &str) -> Result<Groups<S>> {
        self.split(column, &[])
    }

    /// As [`Self::judge`], on the rows that have `value` in `column`.
    pub(crate) fn judge_group(
        &self,
        rule: &Rule,
        [column, value]: [&str; 2],
        flags: IntervalOptions,
    ) -> Result<Ruling> {
        let read = |changes: &[Rereading]| {
            if !stands(&Filter::keeping(column, value), changes) {
                return self.read([&[], &[]], changes);
            }
            let group = self.split(column, changes)?.get(value).cloned();
            group.ok_or_else(|| Error::new(format!("no row has {}", quoted(value))))
        };
        rule.judge(read, flags, Inquiry::Whole)
    }

    /// The file is split once for each way to read it, however many groups are in doubt.
    fn split(&self, column: &str, changes: &[Rereading]) -> Result<Groups<S>> {
        let key = (column.to_owned(), changes.to_vec());
        if let Some((_, known)) = self.of_groups.borrow().iter().find(|known| known.0 == key) {
            return Ok(known.clone());
        }
        let groups = match changes {
            [] => self.as_written.split_by(column),
            _ => self.reopen(changes)?.split_by(column),
        };
        let groups: Groups<S> =
            Rc::new(groups?.into_iter().map(|(name, it)| (name, it.into())).collect());
        self.of_groups.borrow_mut().push((key, groups.clone()));
        Ok(groups)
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
            let evidence = source.evidence_of([own, others])?;
            let mut doubts_on_text = source.doubts(own)?;
            if !others.is_empty() {
                let mut further = source.doubts(others)?;
                further.retain(|new| {
                    doubts_on_text.iter().all(|it| it.alternative != new.alternative)
                });
                doubts_on_text.extend(further);
                doubts_on_text.retain_mut(|doubt| bears_on_versus(doubt, others));
            }
            Ok(Rc::new(Reading { evidence, doubts_on_text }))
        };
        if changes.is_empty() {
            return of(&self.as_written, filters);
        }
        let own: Vec<Filter> =
            filters[0].iter().filter(|it| stands(it, changes)).cloned().collect();
        of(&self.reopen(changes)?, [&own, filters[1]])
    }

    fn reopen(&self, changes: &[Rereading]) -> Result<S> {
        let mut options = self.options.clone();
        let read = options.as_mut();
        for change in changes {
            match change {
                Rereading::FoldIds => read.fold_ids = true,
                Rereading::Unfiltered(_) => read.filters.retain(|it| stands(it, changes)),
                Rereading::Column { field, column } => {
                    read.supposed.push(field);
                    read.map.retain(|mapping| mapping.field != *field);
                    read.map.push(Mapping { field: (*field).into(), column: column.clone() });
                }
            }
        }
        S::open(self.table.clone(), &options)
    }
}

/// The filters of `versus` define the metric, so no reading can set them aside. If they part people by
/// their results, only a declaration settles that.
fn bears_on_versus(doubt: &mut Doubt, versus: &[Filter]) -> bool {
    let Alternative::Reread(change) = &doubt.alternative else { return true };
    if versus.iter().all(|filter| stands(filter, std::slice::from_ref(change))) {
        return true;
    }
    doubt.alternative = Alternative::Open;
    !doubt.looks_sound
}

/// Whether `filter` is still applied under `changes`.
fn stands(filter: &Filter, changes: &[Rereading]) -> bool {
    let is_on = |column: &str| name_key(column) == name_key(filter.column());
    !changes.iter().any(|change| matches!(change, Rereading::Unfiltered(column) if is_on(column)))
}
