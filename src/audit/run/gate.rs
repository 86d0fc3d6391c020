//! Sending a simulated file through the code that `gate` runs, guards and doubts included.

use super::outcome::GateOutcome;
use crate::audit::{IntervalCheck, Promise, TrialOutcome};
use crate::base::error::{Error, Result};
use crate::interval::{Confidence, Interval, Method};
use crate::measure::{
    Bar, Declarations, Evidence, Inquiry, IntervalOptions, Metric, OtherReading, Reading, Readings,
    Rule, Ruling, Source, Verdict,
};
use crate::table::Table;

/// The entries of one cell that go through the gate.
pub(crate) struct Gates {
    entries: Vec<GateEntry>,
    options: IntervalOptions,
}

struct GateEntry {
    rule: Rule,
    planned: Vec<String>,
    absent_by_design: bool,
    bar_as_meant: Bar,
    claims_few_holds: bool,
}

impl Gates {
    /// The world has completed all of `checks`.
    pub(in crate::audit) fn new<'a>(
        checks: impl Iterator<Item = &'a IntervalCheck>,
        confidence: Confidence,
    ) -> Result<Self> {
        let entries = checks.map(GateEntry::new).collect::<Result<_>>()?;
        Ok(Self { entries, options: IntervalOptions { confidence, ..IntervalOptions::default() } })
    }

    pub(crate) fn metrics(&self) -> impl Iterator<Item = &'static Metric> {
        self.entries.iter().map(|entry| entry.rule.metric)
    }

    /// Whether some entry has a setting that only the reader of a file can apply.
    pub(crate) fn need_text(&self) -> bool {
        self.entries
            .iter()
            .any(|it| !it.rule.filters.is_empty() || !it.planned.is_empty() || it.absent_by_design)
    }

    /// The outcome of each entry on a typed table. This is only right unless [`Self::need_text`].
    pub(crate) fn on_evidence(
        &self,
        evidence: impl Evidence,
        truth: impl Fn(&Metric) -> Result<f64>,
    ) -> Result<Vec<TrialOutcome>> {
        let reading = Reading::of_table(evidence);
        let outcome = |entry: &GateEntry| {
            let ruling =
                entry.rule.judge(|_| Ok(reading.clone()), self.options, Inquiry::ToFirstHold)?;
            Ok(entry.outcome(Some(&ruling), truth(entry.rule.metric)?))
        };
        self.entries.iter().map(outcome).collect()
    }

    /// The outcome of each entry on a table of text, which is read as a user's file would be. If it
    /// `may_be_unreadable`, a refusal to open it holds every rule.
    pub(crate) fn on_text<S: Source>(
        &self,
        table: &Table,
        options: &S::Options,
        may_be_unreadable: bool,
        truth: impl Fn(&Metric) -> Result<f64>,
    ) -> Result<Vec<TrialOutcome>> {
        let mut outcomes = Vec::new();
        for entries in self
            .entries
            .chunk_by(|a, b| (&a.planned, a.absent_by_design) == (&b.planned, b.absent_by_design))
        {
            let mut options = options.clone();
            options.as_mut().planned.extend_from_slice(&entries[0].planned);
            options.as_mut().absent_by_design |= entries[0].absent_by_design;
            let file = match Readings::<S>::open(table.clone(), options) {
                Err(_) if may_be_unreadable => return self.on_refusal(truth),
                opened => opened?,
            };
            for entry in entries {
                let ruling = file.judge(&entry.rule, self.options, Inquiry::ToFirstHold)?;
                outcomes.push(entry.outcome(Some(&ruling), truth(entry.rule.metric)?));
            }
        }
        Ok(outcomes)
    }

    /// The outcome of each entry on a file that the reader refuses.
    pub(crate) fn on_refusal(
        &self,
        truth: impl Fn(&Metric) -> Result<f64>,
    ) -> Result<Vec<TrialOutcome>> {
        self.entries
            .iter()
            .map(|entry| Ok(entry.outcome(None, truth(entry.rule.metric)?)))
            .collect()
    }
}

impl GateEntry {
    fn new(check: &IntervalCheck) -> Result<Self> {
        let (Some(metric), Some(bar), Some(bar_as_meant)) =
            (check.catalogued, check.bar(), check.bar_as_meant())
        else {
            return Err(Error::new(format!("no rule can name `{}`", check.metric)));
        };
        let rule = Rule {
            method: Some(Method::among(&check.method, &metric.offered())?),
            filters: check.filters.clone(),
            declared: Declarations {
                allow_approximate: check.allow_approximate,
                cases_assigned_at_random: check.cases_assigned_at_random,
                ..Declarations::default()
            },
            ..Rule::new(metric, bar)
        };
        let planned = check.planned.iter().flat_map(|list| list.0.clone()).collect();
        let claims_few_holds = matches!(check.gate_claim(), Some(Promise::FalseHold(_)));
        Ok(Self {
            rule,
            planned,
            absent_by_design: check.absent_by_design,
            bar_as_meant,
            claims_few_holds,
        })
    }

    /// A file that is refused has no `ruling`.
    fn outcome(&self, ruling: Option<&Ruling>, truth: f64) -> TrialOutcome {
        let interval = ruling.and_then(|it| Some(Interval { lower: it.lower?, upper: it.upper? }));
        let is_rule_false =
            self.bar_as_meant.judge(Interval { lower: truth, upper: truth }) == Verdict::Fail;
        let (verdict, is_held) =
            ruling.map_or((Verdict::ManualReview, true), |it| (it.verdict, !it.held_by.is_empty()));
        let is_miss =
            if self.claims_few_holds { is_held } else { is_rule_false && verdict == Verdict::Pass };
        match truth.is_finite() {
            true => TrialOutcome::Gate(GateOutcome {
                truth,
                interval,
                of_all_readings: ruling.zip(interval).and_then(|it| of_all_readings(it.0, it.1)),
                verdict,
                is_held,
                is_rule_false,
                is_miss,
            }),
            false => TrialOutcome::Undefined,
        }
    }
}

fn of_all_readings(ruling: &Ruling, first: Interval) -> Option<Interval> {
    let readings = || ruling.other_readings.iter();
    let is_of_a_reading =
        |code| readings().any(|it| it.doubts.contains(code) && it.verdict != Verdict::ManualReview);
    let widen = |Interval { lower, upper }, other: &OtherReading| {
        Some(Interval { lower: lower.min(other.lower?), upper: upper.max(other.upper?) })
    };
    readings().try_fold(first, widen).filter(|_| ruling.held_by.iter().all(is_of_a_reading))
}
