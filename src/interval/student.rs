//! Student's interval, which is approximate, since it has no guarantee unless the values are normal.
//!
//! Source: Student (1908), Biometrika 6.

use super::{Interval, quantile};

pub(crate) struct Student {
    tail: f64,
    /// By sample size; NaN until needed.
    quantiles: Vec<f64>,
}

impl Student {
    pub(crate) fn new(tail: f64) -> Self {
        Self { tail, quantiles: Vec::new() }
    }

    /// `None` for fewer than two values.
    pub(crate) fn interval(&mut self, values: &[f64]) -> Option<Interval> {
        let size = Some(values.len()).filter(|&size| size > 1)? as f64;
        let mean = values.iter().sum::<f64>() / size;
        let variance =
            values.iter().map(|value| (value - mean) * (value - mean)).sum::<f64>() / (size - 1.0);
        if self.quantiles.len() <= values.len() {
            self.quantiles.resize(values.len() + 1, f64::NAN);
        }
        let quantile = &mut self.quantiles[values.len()];
        if quantile.is_nan() {
            *quantile = quantile::student(self.tail, size - 1.0);
        }
        let half_width = *quantile * (variance / size).sqrt();
        Some(Interval { lower: mean - half_width, upper: mean + half_width })
    }

    /// The standard error behind an interval that [`Self::interval`] gave for `size` values.
    pub(crate) fn standard_error(&self, interval: Interval, size: usize) -> f64 {
        (interval.upper - interval.lower) / (2.0 * self.quantiles[size])
    }
}
