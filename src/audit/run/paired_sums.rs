//! Sums of how a method differs from its baseline on the same studies.

use serde::{Deserialize, Serialize};

use super::moments::Moments;
use super::outcome::TrialOutcome;
use crate::measure::{Bar, Verdict};

/// The sums of a row's figures less its baseline's.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(in crate::audit) struct PairedSums {
    /// The studies in which both methods gave an interval.
    pub intervals: u64,
    pub coverage: Moments,
    pub width: Moments,
    /// All the studies, if both entries have the same bar.
    pub rulings: u64,
    pub passes: Moments,
}

/// Whether the interval covered the truth, and its width.
fn coverage_and_width(outcome: TrialOutcome) -> Option<(bool, f64)> {
    let (covered, interval) = match outcome {
        TrialOutcome::Interval { truth, interval, .. } => {
            ((interval.lower..=interval.upper).contains(&truth), interval)
        }
        TrialOutcome::Looks { interval, missed, .. } => (missed == [false; 2], interval),
        _ => return None,
    };
    Some((covered, interval.upper - interval.lower)).filter(|(_, width)| width.is_finite())
}

fn passed(outcome: TrialOutcome, bar: Bar) -> bool {
    match outcome {
        TrialOutcome::Interval { interval, .. } | TrialOutcome::Looks { interval, .. } => {
            (interval.upper - interval.lower).is_finite() && bar.judge(interval) == Verdict::Pass
        }
        TrialOutcome::OneSided { interval, .. } => bar.judge(interval) == Verdict::Pass,
        TrialOutcome::Gate(outcome) => outcome.verdict == Verdict::Pass,
        _ => false,
    }
}

impl PairedSums {
    /// `bar` is the one that both entries have, if they share one.
    pub fn add(&mut self, own: TrialOutcome, baseline: TrialOutcome, bar: Option<Bar>) {
        let less = |own: bool, other: bool| f64::from(i8::from(own) - i8::from(other));
        if let Some((own, other)) = coverage_and_width(own).zip(coverage_and_width(baseline)) {
            self.intervals += 1;
            self.coverage.add(less(own.0, other.0));
            self.width.add(own.1 - other.1);
        }
        if let Some(bar) = bar {
            self.rulings += 1;
            self.passes.add(less(passed(own, bar), passed(baseline, bar)));
        }
    }

    pub fn merge(&mut self, other: &Self) {
        self.intervals = self.intervals.saturating_add(other.intervals);
        self.rulings = self.rulings.saturating_add(other.rulings);
        self.coverage.merge(other.coverage);
        self.width.merge(other.width);
        self.passes.merge(other.passes);
    }
}
