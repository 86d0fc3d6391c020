//! What is kept of a row's replications. All of it is integers, so the order of adding cannot matter.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::TrialOutcome;
use crate::measure::{Bar, Verdict};

/// Fixed-point units in 1.
const UNIT: f64 = (1u64 << 40) as f64;

/// Values for a claim on a mean are kept in this many bins, so memory does not grow with replications.
pub(super) const BINS: u32 = 1 << 16;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Sums {
    pub replications: u64,
    pub undefined: u64,
    pub lower_misses: u64,
    pub upper_misses: u64,
    pub events: u64,
    /// The first replication that missed, or in which the event happened.
    pub first_miss: Option<u64>,
    pub passes: u64,
    pub fails: u64,
    pub truth: Moments,
    pub width: Moments,
    /// The estimate less the truth; for a claim on a mean, the value.
    pub error: Moments,
    /// How many values fell in each bin, rounded down.
    pub values: BTreeMap<u32, u64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Moments {
    sum: i128,
    squares: u128,
}

impl Moments {
    #[inline]
    fn add(&mut self, value: f64) {
        let units = i128::from((value * UNIT) as i64);
        self.merge(Self { sum: units, squares: (units * units) as u128 });
    }

    /// Only the squares can saturate in a real run, and they never fall, so the order still cannot matter.
    #[inline]
    fn merge(&mut self, other: Self) {
        *self = Self {
            sum: self.sum.wrapping_add(other.sum),
            squares: self.squares.saturating_add(other.squares),
        };
    }

    pub fn mean(self, count: u64) -> Option<f64> {
        (count > 0).then(|| self.sum as f64 / count as f64 / UNIT)
    }

    /// The Monte Carlo standard error of the mean.
    pub fn standard_error(self, count: u64) -> Option<f64> {
        let (mean, size) = (self.mean(count)?, count as f64);
        let spread = (self.squares as f64 / size / (UNIT * UNIT) - mean * mean).max(0.0);
        (count > 1).then(|| (spread / (size - 1.0)).sqrt())
    }
}

impl Sums {
    #[inline]
    pub fn add(&mut self, replication: u64, outcome: TrialOutcome, bar: Option<Bar>) {
        self.replications += 1;
        let mut missed = false;
        match outcome {
            TrialOutcome::Interval { truth, estimate, interval }
                if (interval.upper - interval.lower).is_finite() =>
            {
                let (low, high) = (interval.lower > truth, interval.upper < truth);
                self.lower_misses += u64::from(low);
                self.upper_misses += u64::from(high);
                missed = low || high;
                self.truth.add(truth);
                self.width.add(interval.upper - interval.lower);
                self.error.add(estimate - truth);
                let verdict = bar.map(|bar| bar.judge(interval));
                self.passes += u64::from(verdict == Some(Verdict::Pass));
                self.fails += u64::from(verdict == Some(Verdict::Fail));
            }
            TrialOutcome::Undefined | TrialOutcome::Interval { .. } => self.undefined += 1,
            TrialOutcome::Event(happened) => {
                self.events += u64::from(happened);
                missed = happened;
            }
            TrialOutcome::Value(value) => {
                self.error.add(value);
                *self
                    .values
                    .entry(((value * f64::from(BINS)) as u32).min(BINS - 1))
                    .or_default() += 1;
            }
        }
        if missed {
            self.note_miss(replication);
        }
    }

    pub fn merge(&mut self, other: &Self) {
        self.replications += other.replications;
        self.undefined += other.undefined;
        self.lower_misses += other.lower_misses;
        self.upper_misses += other.upper_misses;
        self.events += other.events;
        self.passes += other.passes;
        self.fails += other.fails;
        other.first_miss.into_iter().for_each(|replication| self.note_miss(replication));
        self.truth.merge(other.truth);
        self.width.merge(other.width);
        self.error.merge(other.error);
        for (&bin, &count) in &other.values {
            *self.values.entry(bin).or_default() += count;
        }
    }

    fn note_miss(&mut self, replication: u64) {
        self.first_miss = Some(self.first_miss.map_or(replication, |first| first.min(replication)));
    }

    pub fn defined(&self) -> u64 {
        self.replications - self.undefined
    }

    /// The events, or the misses of the side that misses more, which decides both findings.
    pub fn deciding_count(&self) -> u64 {
        self.lower_misses.max(self.upper_misses).max(self.events)
    }

    /// Whether stored sums could have come from so many replications.
    pub fn is_of(&self, replications: u64) -> bool {
        let fit = |counts: &mut dyn Iterator<Item = u64>| {
            counts.fold(self.undefined, u64::saturating_add) <= replications
        };
        self.replications == replications
            && fit(&mut [self.lower_misses, self.upper_misses, self.events].into_iter())
            && fit(&mut [self.passes, self.fails].into_iter())
            && fit(&mut self.values.values().copied())
            && self.values.keys().all(|&bin| bin < BINS)
    }
}
