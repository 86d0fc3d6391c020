//! What every kind of file supplies, so that reports, gates and audits are written once.

use indexmap::IndexMap;
use rayon::prelude::*;

use super::{Bar, Measure, Metric};
use crate::base::error::Result;
use crate::base::note::Note;
use crate::interval::{Confidence, Method};
use crate::table::{Filter, quoted};

/// How intervals are to be taken.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct IntervalOptions {
    pub confidence: Confidence,
    /// For the metrics that take it. The others keep their default.
    pub method: Option<Method>,
    pub declared: Declarations,
}

/// What the author of a rule vouches for, which no file can show.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Declarations {
    pub cases_assigned_at_random: bool,
    pub allow_approximate: bool,
}

/// A file whose columns are understood.
pub(crate) trait Source {
    type Evidence: Evidence;

    /// The rows that pass these filters.
    fn evidence(&self, filters: &[Filter]) -> Result<Self::Evidence>;

    /// The rows for each value of a column.
    fn split_by(&self, column: &str) -> Result<Vec<(String, Self::Evidence)>>;
}

/// A typed table that is ready to be measured. It comes from some rows of a file, or from a simulation.
pub(crate) trait Evidence: Sync {
    /// What this kind of file reports beside its measures.
    type Facts;

    fn summarise(&self, options: IntervalOptions) -> Result<Summary<Self::Facts>>;

    /// One metric of this kind's catalogue, with its hold if it may not decide.
    fn measure(&self, metric: &Metric, options: IntervalOptions) -> Result<Measure>;

    fn measure_all(
        &self,
        metrics: &[&Metric],
        options: IntervalOptions,
    ) -> Result<IndexMap<String, Measure>> {
        let named = |metric: &&Metric| Ok((metric.name.to_owned(), self.measure(metric, options)?));
        Ok(metrics.par_iter().map(named).collect::<Result<Vec<_>>>()?.into_iter().collect())
    }

    /// What it would take to settle a rule that the interval leaves open.
    fn forecast(&self, _: &Metric, _: IntervalOptions, _: Bar) -> Result<Option<Forecast>> {
        Ok(None)
    }
}

/// All that a kind of file has to say about some evidence.
pub(crate) struct Summary<F> {
    pub facts: F,
    /// The main finding, in a sentence or two.
    pub answer: String,
    pub metrics: IndexMap<String, Measure>,
    pub notes: Vec<Note>,
}

pub(crate) struct Forecast {
    pub people_needed: Option<u64>,
    pub advice: String,
}

/// The note on rows that were selected on `column`. `why` completes "which ...".
pub(crate) fn after_the_fact(column: &str, why: &str) -> Note {
    let message = format!(
        "Rows were selected on {}, which {why}, and selecting on the outcome can pass anything. \
         To decide, select on something that was known beforehand.",
        quoted(column)
    );
    Note::new("filter_after_the_fact", message)
}
