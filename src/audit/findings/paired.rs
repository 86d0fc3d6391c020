//! One method against the block's `baseline`, study by study.

use serde::{Deserialize, Serialize};

use super::row::to_ten_decimals;
use crate::audit::run::sums::Moments;
use crate::audit::{GridBlock, Promise, TrialOutcome};
use crate::measure::{Bar, Verdict};

/// For each of a cell's rows, the place of the row that it is set against.
///
/// That is an entry of the baseline method for the same metric. Of several, the one with the same
/// bar and settings is taken.
pub(in crate::audit) fn baselines(
    block: &GridBlock,
    rows: &[(usize, Promise)],
) -> Vec<Option<usize>> {
    let Some(baseline) = &block.baseline else { return Vec::new() };
    let checks = || rows.iter().map(|&(at, claim)| (&block.intervals[at], claim));
    let partner = |(check, claim): (&crate::audit::IntervalCheck, Promise)| {
        let is_comparable = claim == Promise::Coverage || check.is_gated();
        let candidates = checks().enumerate().filter(|(_, (other, other_claim))| {
            (&other.method, &other.metric, *other_claim) == (baseline, &check.metric, claim)
                && (!check.is_gated() || other.bar() == check.bar())
        });
        candidates
            .min_by_key(|(_, (other, _))| {
                (other.particulars() != check.particulars(), other.bar() != check.bar())
            })
            .filter(|_| is_comparable && check.method != *baseline)
            .map(|(place, _)| place)
    };
    checks().map(partner).collect()
}

/// The sums of a row's figures less its baseline's.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(in crate::audit) struct PairedSums {
    /// The studies in which both methods gave an interval.
    intervals: u64,
    coverage: Moments,
    width: Moments,
    /// All the studies, if both entries have the same bar.
    rulings: u64,
    passes: Moments,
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

/// A row's figures less those of the baseline method, on the same studies.
///
/// Each `_mcse` is the Monte Carlo standard error of the paired difference.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Paired {
    /// The name of the baseline method.
    pub baseline: String,
    /// The studies in which both methods gave an interval. Coverage and width are over these.
    pub paired_replications: u64,
    /// This method's coverage less the baseline's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub coverage_difference: Option<f64>,
    /// The error of `coverage_difference`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub coverage_difference_mcse: Option<f64>,
    /// This method's mean width less the baseline's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub width_difference: Option<f64>,
    /// The error of `width_difference`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub width_difference_mcse: Option<f64>,
    /// If both entries have the same bar, this method's pass rate less the baseline's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pass_rate_difference: Option<f64>,
    /// The error of `pass_rate_difference`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pass_rate_difference_mcse: Option<f64>,
}

impl Paired {
    pub(in crate::audit) fn of(baseline: &str, sums: &PairedSums) -> Self {
        let PairedSums { intervals, coverage, width, rulings, passes } = *sums;
        Self {
            baseline: baseline.into(),
            paired_replications: intervals,
            coverage_difference: coverage.mean(intervals).map(to_ten_decimals),
            coverage_difference_mcse: coverage.standard_error(intervals).map(to_ten_decimals),
            width_difference: width.mean(intervals).map(to_ten_decimals),
            width_difference_mcse: width.standard_error(intervals).map(to_ten_decimals),
            pass_rate_difference: passes.mean(rulings).map(to_ten_decimals),
            pass_rate_difference_mcse: passes.standard_error(rulings).map(to_ten_decimals),
        }
    }
}
