//! Gaffke's interval for a mean in [0, 1] (Gaffke 2005; Learned-Miller and Thomas 2019).
//!
//! Add one 0 to the n values, and weight all n + 1 by a point drawn uniformly from the simplex. The lower
//! bound is the `tail` quantile of that weighted mean. On values that are all 0 or 1 it is the
//! Clopper-Pearson bound. The distribution is computed, never sampled.

mod recurrence;
mod transform;

use super::{Group, OUTWARD, root};
use crate::Result;
use crate::lanes::{exp_of_negative, log};

/// The recurrence takes time with n², the transform with the number of distinct values.
const MOST_IN_RECURRENCE: f64 = 64.0;

/// P(weighted mean ≤ t), and the density at t.
struct Distribution {
    below: f64,
    density: f64,
}

pub struct Solver {
    tail: f64,
    normal_quantile: f64,
    /// The groups, with the added 0.
    knots: Vec<Group>,
    recurrence: recurrence::Buffers,
    tilts: Vec<f64>,
}

impl Solver {
    /// A standard normal is below `normal_quantile` with the chance `tail`. It serves only as a first guess.
    pub fn new(tail: f64, normal_quantile: f64) -> Self {
        Self {
            tail,
            normal_quantile,
            knots: Vec::new(),
            recurrence: Default::default(),
            tilts: Vec::new(),
        }
    }

    /// `groups` rise, and hold a positive value.
    pub fn lower_bound(&mut self, groups: &[Group]) -> Result<f64> {
        // The bound scales with the values, and at a largest value of 1 nothing underflows.
        let largest = groups.last().map_or(1.0, |group| group.value);
        self.knots.clear();
        self.knots.push(Group { value: 0.0, count: 1.0 });
        self.knots
            .extend(groups.iter().map(|group| Group { value: group.value / largest, ..*group }));
        let size: f64 = groups.iter().map(|group| group.count).sum();
        if size <= MOST_IN_RECURRENCE {
            self.recurrence.set(&self.knots);
        }
        let log_bound = root::of_smooth((-150.0, 0.0), log(self.first_guess(size)), |log_t| {
            let t = exp_of_negative(log_t);
            let Distribution { below, density } = if size <= MOST_IN_RECURRENCE {
                self.recurrence.distribution(t)
            } else {
                transform::distribution(&self.knots, size, t, &mut self.tilts)?
            };
            Ok((libm::log(below.max(0.0) / self.tail), t * density / below))
        })?;
        Ok(largest * exp_of_negative(log_bound.min(0.0)) * (1.0 - OUTWARD))
    }

    /// The Cornish-Fisher quantile from the first four moments.
    fn first_guess(&self, size: f64) -> f64 {
        let mean =
            self.knots.iter().map(|knot| knot.count * knot.value).sum::<f64>() / (size + 1.0);
        let [squares, cubes, fourths] = self.knots.iter().fold([0.0; 3], |sums, knot| {
            let distance = knot.value - mean;
            let square = knot.count * distance * distance;
            [sums[0] + square, sums[1] + square * distance, sums[2] + square * distance * distance]
        });
        let variance = squares / ((size + 1.0) * (size + 2.0));
        let skew = 2.0 * cubes / (squares * (size + 3.0) * variance.sqrt());
        let kurtosis = (3.0 * squares + 6.0 * fourths / squares)
            / ((size + 3.0) * (size + 4.0) * variance)
            - 3.0;
        let z = self.normal_quantile;
        let quantile = z + skew * (z * z - 1.0) / 6.0 + kurtosis * z * (z * z - 3.0) / 24.0
            - skew * skew * z * (2.0 * z * z - 5.0) / 36.0;
        (mean + quantile * variance.sqrt()).clamp(mean * self.tail, mean)
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;
    use statrs::distribution::{ContinuousCDF, Normal};

    use super::*;

    #[test]
    fn the_transform_agrees_with_the_recurrence() {
        let mut rng = aided_core::Seed::new(2).stream(0);
        for round in 0..300 {
            let (power, centre) = ([1, 8, 40][round % 3], [0.0, 0.5, 0.999][round / 3 % 3]);
            let values: Vec<f64> = (0..rng.random_range(65..200))
                .map(|_| {
                    centre + (1.0 - centre) * (rng.random::<f64>().powi(power) * 50.0).ceil() / 50.0
                })
                .collect();
            let mut groups = Vec::new();
            crate::group(&values, &mut groups);
            let tail = [0.25, 0.025, 1e-9][round / 9 % 3];
            let bound = Solver::new(tail, Normal::standard().inverse_cdf(tail))
                .lower_bound(&groups)
                .unwrap();
            groups.insert(0, Group { value: 0.0, count: 1.0 });
            let mut recurrence = recurrence::Buffers::default();
            recurrence.set(&groups);
            let found = recurrence.distribution(bound).below;
            assert!(
                found <= tail && found > tail * (1.0 - 1e-7),
                "round {round}: {found} against {tail}"
            );
        }
    }
}
