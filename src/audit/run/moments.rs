//! Sums of numbers and of their powers, which come out the same in any order.

use serde::{Deserialize, Serialize};

use super::outcome::TrialOutcome;

/// Fixed-point units in 1.
const UNIT: f64 = (1u64 << 40) as f64;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(in crate::audit) struct Moments {
    sum: i128,
    squares: u128,
}

impl Moments {
    #[inline]
    pub fn add(&mut self, value: f64) {
        let units = i128::from((value * UNIT) as i64);
        self.merge(Self { sum: units, squares: (units * units) as u128 });
    }

    /// Only the squares can overflow in a real run. They saturate, which gives one result in any order.
    #[inline]
    pub fn merge(&mut self, other: Self) {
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

/// A sum of numbers from 0 to 2⁸⁴, in integers. The fourth power of an error needs that range.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct PowerSum(u128, u128);

impl PowerSum {
    /// The units of the fractional part in 1. It leaves room for 2⁴⁰ terms.
    const UNIT: f64 = (1u128 << 88) as f64;

    #[inline]
    fn add(&mut self, value: f64) {
        let whole = if value < 1.0 { 0.0 } else { value.floor() };
        let fraction = ((value - whole) * Self::UNIT) as u128;
        self.merge(Self(if value < 1.0 { 0 } else { whole as u128 }, fraction));
    }

    #[inline]
    fn merge(&mut self, other: Self) {
        *self = Self(self.0.saturating_add(other.0), self.1.saturating_add(other.1));
    }

    fn value(self) -> f64 {
        self.0 as f64 + self.1 as f64 / Self::UNIT
    }
}

/// The sums of the squares and of the fourth powers of some numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(in crate::audit) struct Powers {
    count: u64,
    second: PowerSum,
    fourth: PowerSum,
}

impl Powers {
    #[inline]
    pub fn add(&mut self, value: f64) {
        let square = value * value;
        self.count += 1;
        self.second.add(square);
        self.fourth.add(square * square);
    }

    pub fn merge(&mut self, other: &Self) {
        self.count = self.count.saturating_add(other.count);
        self.second.merge(other.second);
        self.fourth.merge(other.fourth);
    }

    /// The root mean square, and its Monte Carlo standard error by the delta method.
    pub fn root_mean_square(&self) -> [Option<f64>; 2] {
        let count = self.count as f64;
        let mean = self.second.value() / count;
        let spread = (self.fourth.value() / count - mean * mean).max(0.0);
        let error = if mean > 0.0 { (spread / (count - 1.0) / mean).sqrt() / 2.0 } else { 0.0 };
        [(self.count > 0).then(|| mean.sqrt()), (self.count > 1).then_some(error)]
    }
}

/// Each study's bounds less its truth, in no order. Bias-eliminated coverage compares them with
/// the bias, which is known only once the last study is drawn.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(in crate::audit) struct KeptBounds(pub Vec<[f32; 2]>);

impl KeptBounds {
    pub fn add(&mut self, outcome: TrialOutcome) {
        if let TrialOutcome::Interval { truth, interval, .. } = outcome
            && (interval.upper - interval.lower).is_finite()
        {
            self.0.push([interval.lower, interval.upper].map(|bound| (bound - truth) as f32));
        }
    }

    pub fn share_covering(&self, bias: f64) -> Option<f64> {
        let covers = |[lower, upper]: &&[f32; 2]| (*lower..=*upper).contains(&(bias as f32));
        (!self.0.is_empty())
            .then(|| self.0.iter().filter(covers).count() as f64 / self.0.len() as f64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tiny_and_huge_numbers_keep_their_root_mean_square() {
        for scale in [1e-5, 1.0, 1e5] {
            let mut powers = Powers::default();
            [1.0, -1.0, 7.0, 7.0].into_iter().for_each(|value| powers.add(scale * value));
            // The squares have a mean of 25, and a standard error of 24 / √3.
            let [root, error] = powers.root_mean_square().map(|it| it.unwrap() / scale);
            assert!((root - 5.0).abs() < 1e-9 && (error - 2.4 / 3f64.sqrt()).abs() < 1e-6);
        }
    }
}
