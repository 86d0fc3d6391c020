//! Bounds on means, many samples at a time. An upper bound is the lower bound of the mirrored values.

use super::betting::{LANES, MOST_IN_POLYNOMIAL, Stakes};
use super::memory::{Bound, recall_or_solve};
use super::{Group, GroupedSides, Interval, MeanMethod, Scale, betting, gaffke, quantile};
use crate::base::error::Result;

/// One method at one level, with buffers that are reused from call to call.
pub(crate) struct MeanSolver {
    method: MeanMethod,
    tail: f64,
    polynomial: betting::Polynomial,
    gaffke: gaffke::Solver,
    /// Two for each interval that was pushed.
    bounds: Vec<f64>,
    /// The samples that wait to share SIMD lanes, back to back.
    values: Vec<f64>,
    waiting: Vec<Waiting>,
}

struct Waiting {
    /// Its place among the bounds.
    bound: usize,
    values: std::ops::Range<usize>,
}

impl MeanSolver {
    /// Each bound errs with a chance of at most `tail`.
    pub(crate) fn new(method: MeanMethod, tail: f64) -> Self {
        let stakes = if method == MeanMethod::Bold { Stakes::Bold } else { Stakes::Even };
        let (polynomial, gaffke) =
            (betting::Polynomial::new(stakes), gaffke::Solver::new(tail, -quantile::normal(tail)));
        let (bounds, values, waiting) = Default::default();
        Self { method, tail, polynomial, gaffke, bounds, values, waiting }
    }

    /// The lower bound of `low` and the upper bound of `high`: two fills of the same missing data.
    pub(crate) fn interval(&mut self, low: &[f64], high: &[f64], scale: Scale) -> Result<Interval> {
        self.clear();
        self.push([low, high], scale, &mut GroupedSides::default())?;
        let [above_least, below_most] = self.solve()?[0];
        Ok(scale.interval(above_least, below_most))
    }

    pub(crate) fn clear(&mut self) {
        self.bounds.clear();
        self.waiting.clear();
        self.values.clear();
    }

    /// Asks for one more interval, with the values for its lower bound and those for its upper.
    /// `grouped` keeps their groups for the next method that needs them.
    #[inline]
    pub(crate) fn push(
        &mut self,
        sides: [&[f64]; 2],
        scale: Scale,
        grouped: &mut GroupedSides,
    ) -> Result<()> {
        for (side, sample) in sides.into_iter().enumerate() {
            if self.method == MeanMethod::Gaffke || sample.len() > MOST_IN_POLYNOMIAL {
                let bound = self.lower_bound_of_groups(&grouped.of(sides, scale)[side])?;
                self.bounds.push(bound);
                continue;
            }
            let start = self.values.len();
            match side {
                0 => self.values.extend(sample.iter().map(|&value| scale.above_least(value))),
                _ => self.values.extend(sample.iter().map(|&value| scale.below_most(value))),
            }
            self.waiting
                .push(Waiting { bound: self.bounds.len(), values: start..self.values.len() });
            self.bounds.push(f64::NAN);
        }
        Ok(())
    }

    /// For each interval since [`Self::clear`], the two bounds that [`Scale::interval`] maps back.
    /// No bound depends on the other samples.
    pub(crate) fn solve(&mut self) -> Result<&[[f64; 2]]> {
        for batch in self.waiting.chunks(LANES) {
            let mut lanes = [&[][..]; LANES];
            for (lane, sample) in lanes.iter_mut().zip(batch) {
                *lane = &self.values[sample.values.clone()];
            }
            let bounds = self.polynomial.lower_bounds(&lanes[..batch.len()], self.tail)?;
            for (sample, bound) in batch.iter().zip(bounds) {
                self.bounds[sample.bound] = bound;
            }
        }
        Ok(self.bounds.as_chunks().0)
    }

    /// The lower bound of rising groups of values in [0, 1]. `gaffke` needs whole counts.
    pub(crate) fn lower_bound_of_groups(&mut self, groups: &[Group]) -> Result<f64> {
        let total: f64 = groups.iter().map(|group| group.count * group.value).sum();
        if total < betting::NEGLIGIBLE_SUM {
            return Ok(0.0);
        }
        let (tail, pairs) = (self.tail, groups.iter().map(|group| [group.value, group.count]));
        let bet = || betting::lower_bound_of_groups(groups, self.polynomial.stakes, tail);
        Ok(match self.method {
            MeanMethod::Betting => recall_or_solve((Bound::Betting, tail), pairs, bet),
            MeanMethod::Bold => recall_or_solve((Bound::Bold, tail), pairs, bet),
            MeanMethod::Gaffke => {
                recall_or_solve((Bound::Gaffke, tail), pairs, || self.gaffke.lower_bound(groups))
            }
        }?)
    }
}
