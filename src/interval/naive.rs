//! The Wald interval on pooled decisions: a comparator, since one person's decisions are not independent.

use super::{Interval, quantile};

pub(crate) struct Naive {
    z: f64,
}

impl Naive {
    pub(crate) fn new(tail: f64) -> Self {
        Self { z: quantile::normal(tail) }
    }

    /// The interval for the first rate less the second, each given as hits and trials.
    pub(crate) fn interval(&self, rates: [(u64, u64); 2]) -> Option<Interval> {
        let [(first, first_variance), (second, second_variance)] = rates.map(|(hits, trials)| {
            let rate = hits as f64 / trials as f64;
            (rate, rate * (1.0 - rate) / trials as f64)
        });
        let half_width = self.z * (first_variance + second_variance).sqrt();
        let interval =
            Interval { lower: first - second - half_width, upper: first - second + half_width };
        half_width.is_finite().then_some(interval)
    }

    /// The standard error behind an interval that [`Self::interval`] gave.
    pub(crate) fn standard_error(&self, interval: Interval) -> f64 {
        (interval.upper - interval.lower) / (2.0 * self.z)
    }
}
