//! What every kind of file is turned into, for gates and renderers to work from.

use indexmap::IndexMap;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::base::error::{Error, Result};
use crate::base::note::Note;
use crate::engine::{Declarations, Facts, Ruling};
use crate::interval::{Confidence, Method};
use crate::measure::{Bar, Measure, Metric, Verdict};
use crate::table::{Filter, Table, quoted};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Report {
    pub schema: u32,
    #[serde(flatten)]
    pub facts: Facts,
    pub confidence: Confidence,
    /// The main finding, in a sentence or two.
    pub answer: String,
    /// The metrics that a rule can be decided on, given this file.
    pub can_decide: Vec<String>,
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub metrics: IndexMap<String, Measure>,
    pub notes: Vec<Note>,
    /// The column that `groups` are split by.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub by: Option<String>,
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub groups: IndexMap<String, Report>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub verdict: Option<Verdict>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rules: Vec<Ruling>,
    /// For pages. It stays out of JSON, which is the same for the same rows however they were saved.
    #[serde(skip)]
    pub input: Option<Input>,
}

/// The file that a report was made from.
#[derive(Clone, Debug)]
pub(crate) struct Input {
    pub name: String,
    pub sha256: String,
}

/// How the intervals of a report are to be taken.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Question {
    pub confidence: Confidence,
    /// For the metrics that take it; the others keep their default.
    pub method: Option<Method>,
    pub declared: Declarations,
}

/// A file whose columns are understood, of any kind.
pub(crate) trait Source {
    /// The rows that pass these filters.
    fn evidence(&self, filters: &[Filter]) -> Result<Box<dyn Evidence + '_>>;

    /// The rows for each value of a column.
    fn split_by(&self, column: &str) -> Result<Vec<(String, Box<dyn Evidence + '_>)>>;

    /// The rows in which a reviewer overrode a proposal.
    fn corrections(&self) -> Result<Table> {
        Err(Error::new("--corrections is for a review log").fix("leave it out"))
    }
}

/// Some rows of a file, counted.
pub(crate) trait Evidence: Sync {
    fn report(&self, question: Question) -> Result<Report>;

    /// One metric of this kind's catalogue.
    fn measure(&self, metric: &Metric, question: Question) -> Result<Measure>;

    fn measure_all(
        &self,
        metrics: &[&Metric],
        question: Question,
    ) -> Result<IndexMap<String, Measure>> {
        let named =
            |metric: &&Metric| Ok((metric.name.to_owned(), self.measure(metric, question)?));
        Ok(metrics.par_iter().map(named).collect::<Result<Vec<_>>>()?.into_iter().collect())
    }

    /// What it would take to settle a rule that the interval leaves open.
    fn forecast(&self, _: &Metric, _: Question, _: Bar) -> Result<Option<Forecast>> {
        Ok(None)
    }
}

/// The note on rows that were selected on `column`; `why` completes "which ...".
pub(crate) fn after_the_fact(column: &str, why: &str) -> Note {
    let message = format!(
        "Rows were selected on {}, which {why}, and selecting on the outcome can pass anything. \
         To decide, select on something that was known beforehand.",
        quoted(column)
    );
    Note::new("filter_after_the_fact", message)
}

pub(crate) struct Forecast {
    pub people_needed: Option<u64>,
    pub advice: String,
}

impl Report {
    pub(crate) fn new(
        facts: Facts,
        confidence: Confidence,
        answer: String,
        metrics: IndexMap<String, Measure>,
        notes: Vec<Note>,
    ) -> Self {
        let deciding = metrics.iter().filter(|(_, measure)| measure.can_decide());
        let can_decide = deciding.map(|(name, _)| name.clone()).collect();
        let (schema, groups, rules) = (crate::base::SCHEMA, IndexMap::new(), Vec::new());
        Self {
            schema,
            facts,
            confidence,
            answer,
            can_decide,
            metrics,
            notes,
            by: None,
            groups,
            verdict: None,
            input: None,
            rules,
        }
    }

    /// Adds a report for each value of `column`.
    pub(crate) fn split_by(
        &mut self,
        column: &str,
        source: &dyn Source,
        question: Question,
    ) -> Result<()> {
        for (value, evidence) in source.split_by(column)? {
            self.groups.insert(value, evidence.report(question)?);
        }
        self.by = Some(column.into());
        Ok(())
    }

    pub(crate) fn drop_metrics(&mut self) {
        self.metrics.clear();
        self.groups.values_mut().for_each(Self::drop_metrics);
    }

    /// The first sentence of any rendering: the verdict if there is one, else the main finding.
    pub(crate) fn headline(&self) -> String {
        let Some(verdict) = self.verdict else { return self.answer.clone() };
        let alike = self.rules.iter().filter(|rule| rule.verdict == verdict).count();
        let outcome = match (verdict, alike == 1) {
            (Verdict::Pass, true) => "is met",
            (Verdict::Pass, false) => "are met",
            (Verdict::Fail, true) => "is broken",
            (Verdict::Fail, false) => "are broken",
            (Verdict::InsufficientEvidence, _) => "cannot be settled on this evidence",
            (Verdict::ManualReview, _) => "must be judged by a person",
        };
        let rules = crate::base::wording::some_of(alike, self.rules.len(), "rule");
        format!("{}: {rules} {outcome}.", verdict.name())
    }

    /// The whole file's notes, then those that only a group has.
    pub(crate) fn note_lines(&self) -> Vec<String> {
        let whole = self.notes.iter().map(|note| format!("`{}`: {}", note.code, note.message));
        let is_new = |note: &&Note| self.notes.iter().all(|whole| whole.code != note.code);
        let of_groups = self.groups.iter().flat_map(|(value, group)| {
            let line =
                move |note: &Note| format!("`{}` in group {value}: {}", note.code, note.message);
            group.notes.iter().filter(is_new).map(line)
        });
        whole.chain(of_groups).collect()
    }
}
