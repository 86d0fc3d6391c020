//! Bounds on means, many samples at a time. An upper bound is the lower bound of the mirrored values.

use super::betting::Stakes;
use super::{Interval, MeanMethod, betting, gaffke};
use crate::base::error::Result;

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

    /// Maps back the lower bounds of the two distances.
    #[inline]
    pub(crate) fn interval(self, above_least: f64, below_most: f64) -> Interval {
        let span = self.most - self.least;
        Interval { lower: self.least + span * above_least, upper: self.most - span * below_most }
    }
}

/// Several samples of values in [0, 1], back to back.
#[derive(Default)]
pub(crate) struct Samples {
    values: Vec<f64>,
    ends: Vec<usize>,
}

impl Samples {
    pub(crate) fn clear(&mut self) {
        self.values.clear();
        self.ends.clear();
    }

    #[inline]
    pub(crate) fn push(&mut self, sample: impl IntoIterator<Item = f64>) {
        self.values.extend(sample);
        self.ends.push(self.values.len());
    }

    /// Adds the two samples of one interval: the values for its lower bound and those for its upper.
    #[inline]
    pub(crate) fn push_sides(&mut self, low: &[f64], high: &[f64], scale: Scale) {
        self.push(low.iter().map(|&value| scale.above_least(value)));
        self.push(high.iter().map(|&value| scale.below_most(value)));
    }

    fn get(&self, index: usize) -> &[f64] {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.values[start..self.ends[index]]
    }
}

/// Equal values.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Group {
    pub value: f64,
    pub count: f64,
}

/// Lists `values` as rising groups.
pub(crate) fn group(values: &[f64], groups: &mut Vec<Group>) {
    // Gains take few distinct values, so a small cache of where each was last seen leaves little to sort.
    const CACHE_BITS: u32 = 10;
    let mut last_seen = [0u32; 1 << CACHE_BITS];
    groups.clear();
    for &value in values {
        let hash = (value.to_bits() ^ value.to_bits() >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let place = &mut last_seen[(hash >> (64 - CACHE_BITS)) as usize];
        match groups.get_mut(*place as usize) {
            Some(group) if group.value == value => group.count += 1.0,
            _ => {
                *place = groups.len() as u32;
                groups.push(Group { value, count: 1.0 });
            }
        }
    }
    groups.sort_unstable_by(|a, b| a.value.total_cmp(&b.value));
    groups.dedup_by(|later, first| {
        let same = later.value == first.value;
        first.count += if same { later.count } else { 0.0 };
        same
    });
}

/// One method at one level, with buffers that are reused from call to call.
pub(crate) struct MeanSolver {
    method: MeanMethod,
    tail: f64,
    polynomial: betting::Polynomial,
    gaffke: gaffke::Solver,
    groups: Vec<Group>,
}

impl MeanSolver {
    /// Each bound errs with a chance of at most `tail`.
    pub(crate) fn new(method: MeanMethod, tail: f64) -> Self {
        let stakes = if method == MeanMethod::Bold { Stakes::Bold } else { Stakes::Even };
        let (polynomial, gaffke) = (betting::Polynomial::new(stakes), gaffke::Solver::new(tail));
        Self { method, tail, polynomial, gaffke, groups: Vec::new() }
    }

    /// The lower bound of `low` and the upper bound of `high`: two fills of the same missing data.
    pub(crate) fn interval(&mut self, low: &[f64], high: &[f64], scale: Scale) -> Result<Interval> {
        let (mut samples, mut bounds) = (Samples::default(), Vec::new());
        samples.push_sides(low, high, scale);
        self.lower_bounds(&samples, &mut bounds)?;
        Ok(scale.interval(bounds[0], bounds[1]))
    }

    /// Replaces `bounds` with each sample's lower bound. No bound depends on the other samples.
    pub(crate) fn lower_bounds(&mut self, samples: &Samples, bounds: &mut Vec<f64>) -> Result<()> {
        bounds.clear();
        bounds.resize(samples.ends.len(), 0.0);
        let in_lanes = |sample: &[f64]| sample.len() <= betting::MOST_IN_POLYNOMIAL;
        if self.method != MeanMethod::Gaffke {
            for (chunk, bounds) in bounds.chunks_mut(betting::LANES).enumerate() {
                let lanes = std::array::from_fn(|lane| {
                    let sample =
                        (lane < bounds.len()).then(|| samples.get(chunk * betting::LANES + lane));
                    sample.filter(|sample| in_lanes(sample)).unwrap_or_default()
                });
                bounds.copy_from_slice(
                    &self.polynomial.lower_bounds(lanes, self.tail)?[..bounds.len()],
                );
            }
        }
        for (index, bound) in bounds.iter_mut().enumerate() {
            let sample = samples.get(index);
            if self.method == MeanMethod::Gaffke || !in_lanes(sample) {
                let mut groups = std::mem::take(&mut self.groups);
                group(sample, &mut groups);
                *bound = self.lower_bound_of_groups(&groups)?;
                self.groups = groups;
            }
        }
        Ok(())
    }

    /// The lower bound of rising groups of values in [0, 1]. `gaffke` needs whole counts.
    pub(crate) fn lower_bound_of_groups(&mut self, groups: &[Group]) -> Result<f64> {
        let total: f64 = groups.iter().map(|group| group.count * group.value).sum();
        if total < betting::NEGLIGIBLE_SUM {
            return Ok(0.0);
        }
        match self.method {
            MeanMethod::Betting | MeanMethod::Bold => {
                betting::lower_bound_of_groups(groups, self.polynomial.stakes, self.tail)
            }
            MeanMethod::Gaffke => self.gaffke.lower_bound(groups),
        }
    }
}
