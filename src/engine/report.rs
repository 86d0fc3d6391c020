//! What a file of any kind is turned into.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::{Facts, Kind};
use crate::base::SCHEMA;
use crate::base::note::Note;
use crate::base::wording::capitalised;
use crate::interval::Confidence;
use crate::interval::obuchowski_rockette::Omnibus;
use crate::measure::{Hold, Measure, Metric, Ruling, Summary, Unit, Verdict};
use crate::table::{Dropped, FileDigest};

/// The measures of a file, and the verdicts on it if it was gated.
///
/// It serialises to the JSON that `aided report --json` and `aided gate --json` print.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Report {
    pub(crate) schema: u32,
    #[serde(flatten)]
    pub(crate) facts: Facts,
    /// The chance that each interval covers the truth.
    pub confidence: Confidence,
    /// The main finding, in a sentence or two.
    pub answer: String,
    /// The metrics that a rule can be decided on, given this file.
    pub can_decide: Vec<String>,
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub(crate) metrics: IndexMap<String, Measure>,
    /// What a reader should know about the file.
    pub notes: Vec<Note>,
    /// The column that [`Report::groups`] are split by.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub by: Option<String>,
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub(crate) groups: IndexMap<String, Report>,
    /// For groups with nobody in common, the main gain of one less that of another.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) differences: Vec<GroupDifference>,
    /// In a study with `--arms`, the arm that this report takes as with the output.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub with: Option<String>,
    /// In a study with `--arms`, the arm that it is set against.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub without: Option<String>,
    /// In a study with `--arms`, a report on each pair of them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub contrasts: Vec<Report>,
    /// For each `_in_general` metric, the approximate test that three arms or more are all alike.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub(crate) omnibus: IndexMap<String, Omnibus>,
    /// The worst verdict of the rules. Only a gate has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub verdict: Option<Verdict>,
    /// Each rule of a gate, decided.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rules: Vec<Ruling>,
    /// What the user vouched for in a gate, each as it is written in a command or a policy.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub declarations: Vec<String>,
    /// The seal of the policy of a gate, if it was sealed with the plan of the study.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seal: Option<SealedOn>,
    /// A sentence for each flag that overrode the policy of a gate, and each departure from a seal.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub overrides: Vec<String>,
    /// Each filter of a gate, with the rows that it dropped.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) filters: Vec<Dropped>,
    /// The command that plans a study which would settle an open rule. It names files, so JSON leaves it out.
    #[serde(skip)]
    pub(crate) plan_command: Option<String>,
    /// Only pages show this. JSON leaves it out, so that the same rows give the same JSON however
    /// they were saved.
    #[serde(skip)]
    pub(crate) input: Option<InputFile>,
}

/// When a policy was sealed with a plan.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SealedOn {
    /// What `assign` or `serve` printed then.
    pub digest: String,
    /// The day, by the clock of the machine that sealed it.
    pub date: String,
}

impl std::fmt::Display for SealedOn {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "The policy was sealed with the plan on {}, as {}.", self.date, self.digest)
    }
}

/// What a report was made from.
#[derive(Clone, Debug)]
pub(crate) struct InputFile {
    /// The name of the one file, or of all that were stacked.
    pub name: String,
    pub digests: Vec<FileDigest>,
}

/// One metric in the group `where`, less the same in the group `versus`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct GroupDifference {
    #[serde(rename = "where")]
    pub group: String,
    pub versus: String,
    pub metric: String,
    #[serde(flatten)]
    pub measure: Measure,
}

/// What a file is and what it can answer, with no result.
///
/// It serialises to the JSON that `aided check --json` prints.
#[derive(Clone, Debug, Serialize)]
#[serde(transparent)]
pub struct FileCheck {
    /// Its measures have been taken out.
    pub(crate) report: Report,
    #[serde(skip)]
    cannot_decide: Vec<(String, String)>,
}

impl Report {
    pub(super) fn new<F>(
        summary: Summary<F>,
        answer: String,
        facts: fn(F) -> Facts,
        confidence: Confidence,
    ) -> Self {
        let deciding = summary.metrics.iter().filter(|(_, measure)| measure.can_decide());
        Self {
            schema: SCHEMA,
            confidence,
            can_decide: deciding.map(|(name, _)| name.clone()).collect(),
            facts: facts(summary.facts),
            answer,
            metrics: summary.metrics,
            notes: summary.notes,
            by: None,
            groups: IndexMap::new(),
            differences: Vec::new(),
            with: None,
            without: None,
            contrasts: Vec::new(),
            omnibus: IndexMap::new(),
            verdict: None,
            rules: Vec::new(),
            declarations: Vec::new(),
            overrides: Vec::new(),
            filters: Vec::new(),
            seal: None,
            plan_command: None,
            input: None,
        }
    }

    pub(crate) fn metric_of(&self, rule: &Ruling) -> Option<&'static Metric> {
        self.kind().metrics().into_iter().find(|metric| metric.name == rule.metric)
    }

    pub(crate) fn unit_of(&self, metric: &Metric) -> Unit {
        if let Facts::Study(facts) = &self.facts { facts.unit_of(metric) } else { metric.unit() }
    }

    /// A sentence with the figures of a rule, unless it is held.
    pub(crate) fn finding(&self, rule: &Ruling) -> Option<String> {
        let figures = match &self.facts {
            _ if !rule.held_by.is_empty() || rule.lower.is_none() => None,
            Facts::Study(facts) => facts.figures_of(rule, self.confidence),
            _ => rule.in_figures(self.metric_of(rule)?.unit(), self.confidence),
        };
        Some(format!("{}.", capitalised(&figures?)))
    }

    /// The answer of a study that has these `rulings`.
    pub(crate) fn answer_to(&self, rulings: &[Ruling]) -> Option<String> {
        let Facts::Study(facts) = &self.facts else { return None };
        crate::study::answer_to_rules(rulings, facts, self.confidence)
    }

    /// Brings a stored report up to date. Version 0.1.0 did not mark an interval that is too narrow.
    pub(super) fn migrate(&mut self) {
        for measure in self.metrics.values_mut() {
            let reason = measure.hold.as_ref().map_or("", Hold::reason);
            measure.approximate |= reason.contains(" recur among these decisions");
        }
        self.groups.values_mut().chain(&mut self.contrasts).for_each(Self::migrate);
    }

    fn forget_results(&mut self) {
        (self.metrics, self.differences, self.omnibus) = Default::default();
        self.groups.values_mut().chain(&mut self.contrasts).for_each(Self::forget_results);
    }

    /// What the rows of the file are.
    pub fn kind(&self) -> Kind {
        self.facts.kind()
    }

    /// The measure of the metric with this name, if this kind of file has it.
    pub fn measure(&self, metric: &str) -> Option<&Measure> {
        self.metrics.get(metric)
    }

    /// The name and measure of every metric of this kind of file.
    pub fn measures(&self) -> impl Iterator<Item = (&str, &Measure)> {
        self.metrics.iter().map(|(name, measure)| (name.as_str(), measure))
    }

    /// Each value of the column [`Report::by`], with the report on its rows.
    pub fn groups(&self) -> impl Iterator<Item = (&str, &Report)> {
        self.groups.iter().map(|(value, report)| (value.as_str(), report))
    }
}

impl FileCheck {
    pub(crate) fn new(mut report: Report) -> Self {
        let obstacle = |(name, measure): (String, Measure)| {
            let held = || measure.hold.as_ref().map(|hold| hold.reason().to_owned());
            (!measure.can_decide())
                .then(|| (name, measure.reason.clone().or_else(held).unwrap_or_default()))
        };
        let cannot_decide = report.metrics.drain(..).filter_map(obstacle).collect();
        report.forget_results();
        Self { report, cannot_decide }
    }

    /// What the rows of the file are.
    pub fn kind(&self) -> Kind {
        self.report.kind()
    }

    /// The metrics that a rule can be decided on.
    pub fn can_decide(&self) -> &[String] {
        &self.report.can_decide
    }

    /// Each of the other metrics, with the reason that it cannot decide.
    pub fn cannot_decide(&self) -> impl Iterator<Item = (&str, &str)> {
        self.cannot_decide.iter().map(|(name, reason)| (name.as_str(), reason.as_str()))
    }

    /// What a reader should know about the file.
    pub fn notes(&self) -> &[Note] {
        &self.report.notes
    }
}
