//! What a row of an audit promises, and what one replication came to.

use serde::{Deserialize, Serialize};

use crate::interval::Interval;
use crate::measure::{Measure, Verdict};

/// What a row of an audit claims. Each claim is that something is at most a limit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Promise {
    /// Each side's miss rate is at most half of 1 − confidence.
    Coverage,
    RateAtMost(f64),
    MeanAtMost(f64),
    /// The gate passes a rule that the truth breaks in at most half of 1 − confidence of all studies.
    WrongPass,
    /// The gate holds at most this share of the studies.
    FalseHold(f64),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum TrialOutcome {
    /// The study gave no result. It is counted, and no other is drawn in its place.
    Undefined,
    /// For [`Promise::Coverage`]. `se` is the standard error that the method gave, if it gives one.
    Interval { truth: f64, estimate: f64, se: Option<f64>, interval: Interval },
    /// For [`Promise::Coverage`], from a caller's method that bounds one side. The other is infinite.
    OneSided { truth: f64, interval: Interval },
    /// A caller's method gave an error. The study also counts as one with no result.
    Failed,
    /// For [`Promise::Coverage`] over several looks. The figures are those of the last look taken,
    /// and `missed` says whether the lower and the upper bound missed at any look.
    Looks { truth: f64, estimate: f64, interval: Interval, missed: [bool; 2], people: u32 },
    /// For [`Promise::WrongPass`] and [`Promise::FalseHold`].
    Gate(GateOutcome),
    /// For [`Promise::RateAtMost`].
    Event(bool),
    /// For [`Promise::MeanAtMost`]; in [0, 1].
    Value(f64),
}

/// The first error of a caller's method.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MethodError {
    /// The study that it was asked about, counted from 0.
    pub replication: u64,
    /// The start of what it said.
    pub message: String,
}

impl Promise {
    pub(in crate::audit) fn name(self) -> &'static str {
        match self {
            Self::Coverage => "coverage",
            Self::RateAtMost(_) => "rate_at_most",
            Self::MeanAtMost(_) => "mean_at_most",
            Self::WrongPass => "wrong_pass",
            Self::FalseHold(_) => "false_hold",
        }
    }
}

impl TrialOutcome {
    pub(crate) fn of(measure: &Measure, truth: f64) -> Self {
        match (measure.estimate, measure.interval()) {
            (Some(estimate), Some(interval)) if truth.is_finite() => {
                Self::Interval { truth, estimate, se: measure.standard_error, interval }
            }
            _ => Self::Undefined,
        }
    }
}

/// What the gate said about one simulated file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct GateOutcome {
    pub truth: f64,
    /// On the file as it is written.
    pub interval: Option<Interval>,
    /// The furthest that any reading which was taken moves each bound, unless the rule is held whatever they are.
    pub of_all_readings: Option<Interval>,
    pub verdict: Verdict,
    /// Whether a guard or a doubt kept the interval from deciding.
    pub is_held: bool,
    /// Whether the truth breaks the bar, so that a PASS would be wrong.
    pub is_rule_false: bool,
    /// Whether this file counts against the entry's claim.
    pub is_miss: bool,
}
