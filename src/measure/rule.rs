//! One rule of a gate, and how it is decided.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::weighing::{RuleUnderDoubt, Weighed};
use super::{
    Bar, Declarations, Evidence, Hold, IntervalOptions, Measure, Metric, NarrowerClaim,
    OtherReading, PlannedSize, Reading, Rereading, Verdict,
};
use crate::base::error::Result;
use crate::base::wording::counted;
use crate::interval::Method;
use crate::table::Filters;

/// A metric and the bar that its interval must clear.
#[derive(Clone, Debug)]
pub(crate) struct Rule {
    pub id: String,
    pub metric: &'static Metric,
    pub bar: Bar,
    pub method: Option<Method>,
    pub filters: Filters,
    /// The rows whose value is taken from that of the rows which pass `filters`, if there are any.
    pub versus: Filters,
    /// The arms with the output and without it, where the rule names them.
    pub arms: [Option<String>; 2],
    pub declared: Declarations,
}

/// One rule of a policy, decided.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Ruling {
    /// The rule's id in its policy.
    pub id: String,
    /// The name of the metric.
    pub metric: String,
    /// The verdict on this rule alone.
    pub verdict: Verdict,
    /// Why the verdict is what it is, in whole sentences.
    pub reason: String,
    /// The level that the interval had to clear.
    #[serde(flatten)]
    pub bar: Bar,
    /// The method of the interval.
    pub method: Method,
    /// The estimate, unless the file cannot give one.
    pub estimate: Option<f64>,
    /// The lower bound, unless the file cannot give one.
    pub lower: Option<f64>,
    /// The upper bound, unless the file cannot give one.
    pub upper: Option<f64>,
    /// The rule's own filters, each written as for `--where`.
    #[serde(rename = "where", default, skip_serializing_if = "Vec::is_empty")]
    pub filters: Vec<String>,
    /// The filters of the group that those rows are set against.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub versus: Vec<String>,
    /// In a study with `--arms`, the arm that counts as with the output.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub with: Option<String>,
    /// In a study with `--arms`, the arm that it is set against.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub without: Option<String>,
    /// For an open rule on the gain in accuracy, the people in all who would settle it with a chance
    /// of 80%. It is the number that `plan` gives with this study as its pilot.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub people_planned: Option<u64>,
    /// For a rule with too little evidence, a metric with a narrower claim that the file could support.
    /// A claim must be chosen before the data is seen, so it is advice for the next study.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub narrower_claim: Option<String>,
    /// The codes of all the guards and doubts that keep the interval from deciding.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub held_by: Vec<String>,
    /// The rule under each other way to read the file.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub other_readings: Vec<OtherReading>,
}

impl Rule {
    /// A rule with no filters and no declarations, which takes the metric's default method.
    pub(crate) fn new(metric: &'static Metric, bar: Bar) -> Self {
        let (filters, versus, arms, declared) = Default::default();
        Self { id: metric.name.into(), metric, bar, method: None, filters, versus, arms, declared }
    }

    /// The verdict on the rule, guards and doubts included. `read` gives the rows that pass the
    /// rule's filters, with the text of the file read in the ways that it is told.
    pub(crate) fn judge<E: Evidence>(
        &self,
        read: impl Fn(&[Rereading]) -> Result<Rc<Reading<E>>>,
        flags: IntervalOptions,
    ) -> Result<Ruling> {
        let (plain, options) = (read(&[])?, self.options(flags));
        let measure = plain.evidence.measure(self.metric, options)?;
        let Weighed { readings, holds, remark } = match measure.interval() {
            Some(_) => RuleUnderDoubt {
                rule: self,
                options,
                plain: &plain,
                measure: &measure,
                read: &read,
            }
            .weigh(),
            None => Weighed::default(),
        };
        let holds: Vec<Hold> =
            measure.hold.clone().into_iter().chain(self.idle_bar(&measure)).chain(holds).collect();
        let (verdict, reason) = match holds.first() {
            Some(first) => {
                (first.verdict(), holds.iter().map(Hold::reason).collect::<Vec<_>>().join(" "))
            }
            None => self.by_interval(&measure, remark),
        };
        Ok(Ruling {
            id: self.id.clone(),
            metric: self.metric.name.into(),
            verdict,
            reason,
            bar: self.bar,
            method: measure.method,
            estimate: measure.estimate,
            lower: measure.lower,
            upper: measure.upper,
            filters: self.filters.iter().map(ToString::to_string).collect(),
            versus: self.versus.iter().map(ToString::to_string).collect(),
            with: None,
            without: None,
            people_planned: None,
            narrower_claim: None,
            held_by: holds.iter().flat_map(Hold::codes).cloned().collect(),
            other_readings: readings,
        })
    }

    /// Adds what it would take to settle a `ruling` that has too little evidence.
    pub(super) fn with_advice<E: Evidence>(
        &self,
        mut ruling: Ruling,
        evidence: &E,
        flags: IntervalOptions,
        plan: impl FnOnce(&E, &Ruling) -> Result<Option<PlannedSize>>,
    ) -> Result<Ruling> {
        let (metric, options) = (self.metric, self.options(flags));
        if ruling.is_open() {
            let planned = plan(evidence, &ruling)?;
            ruling.people_planned = planned.as_ref().map(|planned| planned.people);
            let advice = match planned {
                Some(planned) => Some(planned.advice(ruling.method)),
                None => evidence.advice(metric, &evidence.measure(metric, options)?, self.bar),
            };
            ruling.reason.extend(advice.map(|advice| format!(" {advice}")));
        }
        if let Some(NarrowerClaim { metric, speaks_for }) =
            evidence.narrower_claim(metric, options, self.bar)?
        {
            ruling.reason += &format!(
                " Your next study could make a narrower claim with `{metric}`, which speaks for {speaks_for}. A claim must be chosen before the data is seen."
            );
            ruling.narrower_claim = Some(metric.into());
        }
        Ok(ruling)
    }

    fn options(&self, flags: IntervalOptions) -> IntervalOptions {
        let method =
            flags.method.filter(|method| self.metric.offered().contains(method)).or(self.method);
        IntervalOptions { method, declared: self.declared, ..flags }
    }

    /// Holds a bar that no value can break, since it is most often a percentage written as a share.
    fn idle_bar(&self, measure: &Measure) -> Option<Hold> {
        let range = measure.range.unwrap_or(self.metric.range);
        let is_idle = measure.interval().is_some()
            && match self.bar {
                Bar::Minimum(level) => level <= range.least,
                Bar::Maximum(level) => level >= range.most,
            };
        (is_idle && !self.declared.cannot_fail).then(|| {
            let slip = if range == self.metric.range { " Bars are shares, so 1% is written 0.01." } else { "" };
            let reason = format!(
                "`{}` is always {}, so this rule would pass any file.{slip} If the rule is only there \
                 to show the figure, say `cannot_fail: true` in it.",
                self.metric.name, self.bar
            );
            Hold::manual_review("bar_cannot_fail", reason)
        })
    }

    fn by_interval(&self, measure: &Measure, on_doubts: Option<String>) -> (Verdict, String) {
        let Some(interval) = measure.interval() else {
            return (Verdict::InsufficientEvidence, measure.reason.clone().unwrap_or_default());
        };
        let (verdict, mut reason) =
            (self.bar.judge(interval), self.bar.explain(self.metric, interval));
        if measure.approximate {
            reason += " The interval is approximate, as the rule allows.";
            reason.extend(measure.caveat.iter().map(|caveat| format!(" {caveat}")));
        }
        reason.extend(measure.speaks_for.iter().map(|whom| format!(" It speaks for {whom}.")));
        if let Some(left_out @ 1..) = measure.people_left_out {
            let people = counted(left_out, "person", "people");
            reason += &format!(" It does not speak for the {people} who never met this situation.");
        }
        reason.extend(on_doubts.map(|remark| format!(" {remark}")));
        (verdict, reason)
    }
}

impl Ruling {
    pub(super) fn held_for_review(mut self, hold: Hold) -> Self {
        self.reason = match self.verdict {
            Verdict::ManualReview => format!("{} {}", self.reason, hold.reason()),
            _ => hold.reason().into(),
        };
        self.held_by.extend(
            hold.codes()
                .iter()
                .filter(|it| !self.held_by.contains(it))
                .cloned()
                .collect::<Vec<_>>(),
        );
        Self { verdict: hold.verdict(), ..self }
    }

    /// The hold that keeps this rule from a verdict, if a person must judge it.
    pub(crate) fn hold_for_review(&self) -> Option<Hold> {
        let holds = self.held_by.iter().map(|code| Hold::manual_review(code, &self.reason));
        holds.reduce(Hold::along_with).filter(|_| self.verdict == Verdict::ManualReview)
    }

    /// Whether the interval is known to be too narrow, so that only JSON gives it.
    pub(crate) fn is_too_narrow(&self) -> bool {
        self.held_by.iter().any(|code| code == Hold::NOT_INDEPENDENT)
    }

    /// Whether the interval was free to decide, and lies on both sides of the bar.
    pub(crate) fn is_open(&self) -> bool {
        self.verdict == Verdict::InsufficientEvidence
            && self.held_by.is_empty()
            && self.lower.and(self.upper).is_some()
    }

    /// The rule in words, such as "accuracy_difference at least 0".
    pub(crate) fn statement(&self) -> String {
        format!("{} {}{}", self.metric, self.bar, self.scope())
    }

    /// The arms and the rows that the rule is about, after a space. It is empty for the whole file.
    pub(crate) fn scope(&self) -> String {
        let arms = self.with.iter().zip(&self.without);
        let mut scope: String =
            arms.map(|(with, without)| format!(" for {with} against {without}")).collect();
        for (word, filters) in [("where", &self.filters), ("versus", &self.versus)] {
            scope.extend(
                (!filters.is_empty()).then(|| format!(" {word} {}", filters.join(" and "))),
            );
        }
        scope
    }
}
