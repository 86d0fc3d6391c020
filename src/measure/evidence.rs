//! What every kind of file supplies, so that reports, gates and audits are written once.

use std::rc::Rc;

use indexmap::IndexMap;
use rayon::prelude::*;

use super::options::IntervalOptions;
use super::{
    Alternative, Answer, Assumption, Bar, Doubt, Measure, Metric, Premises, Rereading, Rule,
    Verdict,
};
use crate::base::error::{Error, Result};
use crate::base::note::Note;
use crate::base::wording::thousands;
use crate::interval::Method;
use crate::table::{Binding, Filter, ReadOptions, Table, quoted};

/// A file whose columns are understood.
pub(crate) trait Source: Sized {
    type Options: Clone + AsMut<ReadOptions>;
    type Evidence: Evidence;

    /// Finds the fields of `table`, applies the filters of `options`, and checks the rows.
    fn open(table: Table, options: &Self::Options) -> Result<Self>;

    /// The doubts that only the text of the file can raise, when these filters are applied too.
    fn doubts(&self, filters: &[Filter]) -> Result<Vec<Doubt>>;

    /// The rows that pass these filters.
    fn evidence(&self, filters: &[Filter]) -> Result<Self::Evidence>;

    /// The rows that pass `filters`, to be measured less those that pass `others`.
    fn evidence_versus(&self, _filters: &[Filter], _others: &[Filter]) -> Result<Self::Evidence> {
        Err(Error::new("`versus` is for a study").fix("write a rule with `where` for each group"))
    }

    /// The rows of a rule with this `where` and this `versus`.
    fn evidence_of(&self, [own, others]: [&[Filter]; 2]) -> Result<Self::Evidence> {
        if others.is_empty() { self.evidence(own) } else { self.evidence_versus(own, others) }
    }

    /// The rows for each value of a column, with the doubts that a filter on that value would raise.
    fn split_by(&self, column: &str) -> Result<Vec<(String, Reading<Self::Evidence>)>>;

    /// The columns of the fields, and the rows that passed the filters of the options.
    fn rows(&self) -> (&Binding, &Table);
}

/// A typed table that is ready to be measured. It comes from some rows of a file, or from a simulation.
pub(crate) trait Evidence: Sync {
    /// What this kind of file reports beside its measures.
    type Facts;

    fn summarise(&self, options: IntervalOptions) -> Result<Summary<Self::Facts>>;

    /// The doubts that the typed table raises. [`Self::measure_if`] can assume each of them.
    fn doubts(&self) -> &[Doubt];

    /// The further doubts about one rule, whose first reading gives `verdict`. Those that take work
    /// to find may be left out unless that is PASS or FAIL.
    fn doubts_on(&self, _: &Metric, _: IntervalOptions, _verdict: Verdict) -> Result<Vec<Doubt>> {
        Ok(Vec::new())
    }

    /// Amends the `premises` of a rule with what its design leaves out, and what a record shows.
    fn settle(&self, _: &Rule, _premises: &mut Premises) {}

    /// One metric of this kind's catalogue, with its hold if a guard keeps it from deciding.
    fn measure(&self, metric: &Metric, options: IntervalOptions) -> Result<Measure> {
        self.measure_if(metric, options, &[])
    }

    /// As [`Self::measure`], under these assumptions. Each bound takes them at their worst for it.
    fn measure_if(
        &self,
        metric: &Metric,
        options: IntervalOptions,
        assumed: &[Assumption],
    ) -> Result<Measure>;

    /// The measure as it stood when only the first so many units had arrived, if that is quicker to
    /// find than by reading their rows again.
    fn measure_first(
        &self,
        _units: usize,
        _: &Metric,
        _: IntervalOptions,
    ) -> Option<Result<Measure>> {
        None
    }

    fn measure_all(
        &self,
        metrics: &[&Metric],
        options: IntervalOptions,
    ) -> Result<IndexMap<String, Measure>> {
        let named = |metric: &&Metric| Ok((metric.name.to_owned(), self.measure(metric, options)?));
        Ok(metrics.par_iter().map(named).collect::<Result<Vec<_>>>()?.into_iter().collect())
    }

    /// The main metric among these people less the same among `other`, where that can be measured.
    fn difference_from(
        &self,
        _other: &Self,
        _: IntervalOptions,
    ) -> Result<Option<(&'static Metric, Measure)>> {
        Ok(None)
    }

    /// What it would take to settle a rule that `measure` leaves open, in whole sentences.
    fn advice(&self, _: &Metric, _: &Measure, _: Bar) -> Option<String> {
        None
    }

    /// A claim that takes less data than that of a rule with too little evidence.
    fn narrower_claim(
        &self,
        _: &Metric,
        _: IntervalOptions,
        _: Bar,
    ) -> Result<Option<NarrowerClaim>> {
        Ok(None)
    }
}

pub(crate) struct NarrowerClaim {
    pub metric: &'static str,
    pub speaks_for: &'static str,
}

/// All that a kind of file has to say about some evidence.
pub(crate) struct Summary<F> {
    pub facts: F,
    pub answer: Answer,
    pub metrics: IndexMap<String, Measure>,
    pub notes: Vec<Note>,
}

impl<F> Summary<F> {
    /// Puts a note for each doubt first. It replaces a plain note that points to the same setting.
    pub(crate) fn add_doubts<'a>(&mut self, doubts: impl IntoIterator<Item = &'a Doubt>) {
        let mut notes = Vec::new();
        for doubt in doubts.into_iter().filter(|doubt| !doubt.looks_sound) {
            if let Alternative::Reread(Rereading::Column { field, .. }) = doubt.alternative {
                let field = quoted(field);
                self.notes.retain(|note| note.code != doubt.code || !note.message.contains(&field));
            }
            notes.push(doubt.note());
        }
        notes.dedup();
        self.notes.splice(..0, notes);
    }
}

/// The people with whom a simulated study settles a rule with the chance `power`.
pub(crate) struct PlannedSize {
    pub people: u64,
    pub power: f64,
    /// What the simulation took for granted, in a whole sentence.
    pub assumes: String,
}

impl PlannedSize {
    pub(super) fn advice(&self, method: Method) -> String {
        let (people, power) = (thousands(self.people), 100.0 * self.power);
        let how = match method.allows_many_looks() {
            true => "They may be added to this study.".into(),
            false => format!(
                "They must make a fresh study, because `{}` allows only one look at the data.",
                method.name()
            ),
        };
        format!(
            "About {people} people in all would settle it, with a chance of {power:.0}%. {} {how}",
            self.assumes
        )
    }
}

/// Evidence, with the doubts about the text that it was read from.
pub(crate) struct Reading<E> {
    pub evidence: E,
    pub doubts_on_text: Vec<Doubt>,
}

impl<E: Evidence> Reading<E> {
    /// A typed table that came from no text, as a simulated one does.
    pub(crate) fn of_table(evidence: E) -> Rc<Self> {
        Rc::new(Self { evidence, doubts_on_text: Vec::new() })
    }

    pub(crate) fn doubts(&self) -> impl Iterator<Item = &Doubt> {
        self.doubts_on_text.iter().chain(self.evidence.doubts())
    }
}
