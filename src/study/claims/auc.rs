//! One person's empirical AUC, from the placements of their ratings. Ties count a half.

use aided_core::Condition;
use aided_kernels::lanes::one_row_at_a_time;
use multiversion::multiversion;

use super::observations::{Level, Observation};

/// Up to this many pairs, comparing them all side by side is quicker than sorting.
const MOST_PAIRS_COMPARED: usize = 40_000;
const LANES: usize = 16;

/// The ratings of one person in one condition. Each list is for the negative cases, and then the positive.
#[derive(Default)]
pub(super) struct Placements {
    pub cases: [Vec<u32>; 2],
    ratings: [Vec<f64>; 2],
    /// For each rating, how many of the other class are below it.
    pub below: [Vec<f64>; 2],
    missing: [u32; 2],
}

impl Placements {
    pub(super) fn set(&mut self, own: &[Observation], condition: Condition) {
        self.cases.iter_mut().for_each(Vec::clear);
        self.ratings.iter_mut().for_each(Vec::clear);
        self.missing = [0; 2];
        for observation in own.iter().filter(|it| it.condition == condition) {
            let class = usize::from(observation.is_positive);
            if observation.value.is_nan() {
                self.missing[class] += 1;
            } else {
                self.cases[class].push(observation.case);
                self.ratings[class].push(observation.value);
            }
        }
        let is_small = self.ratings[0].len() * self.ratings[1].len() <= MOST_PAIRS_COMPARED;
        let count = if is_small { count_by_comparing } else { count_by_sorting };
        for (class, below) in self.below.iter_mut().enumerate() {
            below.clear();
            count(&self.ratings[class], &self.ratings[1 - class], below);
        }
    }

    /// The number of ratings that were given in each class.
    pub(super) fn sizes(&self) -> [f64; 2] {
        self.ratings.each_ref().map(|ratings| ratings.len() as f64)
    }

    /// The pairs of a positive and a negative case that are in the right order.
    pub(super) fn pairs_in_order(&self) -> f64 {
        self.below[1].iter().sum()
    }

    /// A pair with a missing rating counts wholly against each bound, and never as a tie.
    pub(super) fn level(&self) -> Level {
        let all = [0, 1].map(|class| self.ratings[class].len() as u32 + self.missing[class]);
        let pairs = [self.sizes().iter().product(), f64::from(all[0]) * f64::from(all[1])];
        Level::of(self.pairs_in_order(), pairs, all[0].min(all[1]), self.missing.iter().sum())
    }
}

#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl", "x86_64+avx2"))]
fn count_by_comparing(ratings: &[f64], others: &[f64], below: &mut Vec<f64>) {
    for some in ratings.chunks(LANES) {
        let (mut own, mut counts) = ([0.0; LANES], [0.0; LANES]);
        own[..some.len()].copy_from_slice(some);
        for &other in others {
            one_row_at_a_time();
            for lane in 0..LANES {
                let of_tie = if own[lane] == other { 0.5 } else { 0.0 };
                counts[lane] += if own[lane] > other { 1.0 } else { of_tie };
            }
        }
        below.extend_from_slice(&counts[..some.len()]);
    }
}

fn count_by_sorting(ratings: &[f64], others: &[f64], below: &mut Vec<f64>) {
    let mut sorted = others.to_vec();
    sorted.sort_unstable_by(f64::total_cmp);
    let halves = |&own: &f64| {
        sorted.partition_point(|&it| it < own) + sorted.partition_point(|&it| it <= own)
    };
    below.extend(ratings.iter().map(|own| halves(own) as f64 / 2.0));
}

/// The corners of the ROC curve, as shares of the negatives and of the positives. It is empty without both classes.
pub(super) fn curve(own: &[Observation], condition: Condition) -> Vec<(f64, f64)> {
    let mut ranked: Vec<_> =
        own.iter().filter(|it| it.condition == condition && !it.value.is_nan()).collect();
    ranked.sort_unstable_by(|a, b| b.value.total_cmp(&a.value));
    let (mut corners, mut above) = (vec![[0.0; 2]], [0.0; 2]);
    for tied in ranked.chunk_by(|a, b| a.value == b.value) {
        tied.iter().for_each(|it| above[usize::from(it.is_positive)] += 1.0);
        corners.push(above);
    }
    corners.retain(|_| !above.contains(&0.0));
    corners.iter().map(|corner| (corner[0] / above[0], corner[1] / above[1])).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_curve_steps_up_for_a_positive_case_across_for_a_negative_and_slants_for_a_tie() {
        let rated = [(1.0, false), (4.0, true), (2.0, true), (2.0, false)];
        let own = rated.map(|(value, is_positive)| Observation {
            pair: None,
            case: 0,
            condition: Condition::With,
            is_positive,
            value,
        });
        assert_eq!(curve(&own, Condition::With), [(0.0, 0.0), (0.0, 0.5), (0.5, 1.0), (1.0, 1.0)]);
    }

    #[test]
    fn both_ways_of_counting_give_a_tie_a_half() {
        let ratings = [-0.0, 1.0, 2.0, 3.0, 9.0, -4.0, 2.5, 2.0, 0.5];
        for count in [count_by_comparing, count_by_sorting] {
            let mut below = Vec::new();
            count(&ratings, &[2.0, 0.0, 3.0, 2.0], &mut below);
            assert_eq!(below, [0.5, 1.0, 2.0, 3.5, 4.0, 0.0, 3.0, 2.0, 1.0]);
        }
    }
}
