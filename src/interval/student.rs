//! Student's interval for a mean, and Welch's for the difference of two. They are approximate, since
//! they have no guarantee unless the values are normal.
//!
//! Sources: Student (1908), Biometrika 6; Welch (1947), Biometrika 34.

use super::obuchowski_rockette::NO_VARIANCE;
use super::{Interval, quantile};

pub(crate) struct Student {
    tail: f64,
    /// By the size of a single sample; NaN until needed.
    quantiles: Vec<f64>,
}

pub(crate) struct Studentised {
    pub mean: f64,
    pub se: f64,
    pub interval: Interval,
}

/// The mean, and its variance. There are none for fewer than two values.
fn moments(values: &[f64]) -> Option<(f64, f64)> {
    let size = Some(values.len()).filter(|&size| size > 1)? as f64;
    let mean = values.iter().sum::<f64>() / size;
    let squares: f64 = values.iter().map(|value| (value - mean) * (value - mean)).sum();
    Some((mean, squares / (size - 1.0) / size))
}

impl Student {
    pub(crate) fn new(tail: f64) -> Self {
        Self { tail, quantiles: Vec::new() }
    }

    /// For the mean of `values`, less that of any `others`. Values that are all alike give none,
    /// since an interval of no width would claim to know the truth.
    pub(crate) fn interval(
        &mut self,
        values: &[f64],
        others: Option<&[f64]>,
    ) -> Option<Studentised> {
        let ((own_mean, own), freedom) = (moments(values)?, |it: &[f64]| it.len() as f64 - 1.0);
        let (other_mean, other) = others.map_or(Some((0.0, 0.0)), moments)?;
        let variance = Some(own + other).filter(|&it| it >= NO_VARIANCE && it.is_finite())?;
        let quantile = match others {
            None => self.quantile_for(values.len()),
            Some(others) => {
                let spread = own * own / freedom(values) + other * other / freedom(others);
                quantile::student(self.tail, variance * variance / spread)
            }
        };
        let (mean, se) = (own_mean - other_mean, variance.sqrt());
        let interval = Interval { lower: mean - quantile * se, upper: mean + quantile * se };
        Some(Studentised { mean, se, interval })
    }

    fn quantile_for(&mut self, size: usize) -> f64 {
        if self.quantiles.len() <= size {
            self.quantiles.resize(size + 1, f64::NAN);
        }
        if self.quantiles[size].is_nan() {
            self.quantiles[size] = quantile::student(self.tail, size as f64 - 1.0);
        }
        self.quantiles[size]
    }
}
