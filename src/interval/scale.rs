//! The range of some values, and the mapping of that range to [0, 1].

use super::Interval;

/// The range that values cannot leave.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Scale {
    pub least: f64,
    pub most: f64,
}

impl Scale {
    pub(crate) const RATE: Self = Self { least: 0.0, most: 1.0 };
    pub(crate) const DIFFERENCE: Self = Self { least: -1.0, most: 1.0 };

    pub(crate) const UNBOUNDED: Self = Self { least: f64::NEG_INFINITY, most: f64::INFINITY };

    /// The range of one value in this range less another.
    pub(crate) fn of_difference(self) -> Self {
        Self { least: self.least - self.most, most: self.most - self.least }
    }

    /// The value's distance from the bottom, in [0, 1].
    #[inline]
    pub(crate) fn above_least(self, value: f64) -> f64 {
        (value - self.least) * (self.most - self.least).recip()
    }

    /// The value's distance from the top, in [0, 1].
    #[inline]
    pub(crate) fn below_most(self, value: f64) -> f64 {
        (self.most - value) * (self.most - self.least).recip()
    }

    /// Moves values that rounding has left just outside the range to its ends.
    pub(crate) fn clamp_all(self, values: &mut [f64]) {
        values.iter_mut().for_each(|value| *value = value.clamp(self.least, self.most));
    }

    /// The part of `interval` that lies in this range.
    pub(crate) fn cut(self, Interval { lower, upper }: Interval) -> Interval {
        Interval { lower: lower.max(self.least), upper: upper.min(self.most) }
    }

    /// Maps back the lower bounds of the two distances.
    #[inline]
    pub(crate) fn interval(self, above_least: f64, below_most: f64) -> Interval {
        let span = self.most - self.least;
        Interval { lower: self.least + span * above_least, upper: self.most - span * below_most }
    }
}
