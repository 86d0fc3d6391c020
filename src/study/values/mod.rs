//! The values that a metric is the mean of: one for each person, or for each case.

mod from_levels;
mod from_tallies;

use aided_core::Quantity;

pub(crate) use self::from_tallies::{Counted, gains};
use super::counts::Count;
use crate::interval::{GroupedSides, Scale, serfling};

/// All that a method may read of one metric in one study. Filling it again allocates nothing.
pub(crate) struct Values {
    pub own: Fills,
    /// An independent group, whose mean is taken from that of `own`.
    pub others: Fills,
    pub is_of_two_groups: bool,
    /// The range that no value can leave.
    pub scale: Scale,
    /// For the gain of the very people in a study, what their splits add to its variance.
    pub split_variance: f64,
    /// For a method that pools decisions: those of the rate, or those with the output and without it.
    pub pooled: [Count; 2],
    /// The quantity whose fills are in place, so that several methods can share them.
    filled: Option<Quantity>,
}

/// The values of one group. Somebody who never met the situation has none, and a missing first
/// decision can leave a person with a value for only one bound.
#[derive(Default)]
pub(crate) struct Fills {
    /// With missing decisions filled against the lower bound, and against the upper.
    pub low: Vec<f64>,
    pub high: Vec<f64>,
    /// On the decisions that were made, as approximate methods take them.
    pub known: Vec<f64>,
    /// The means of `low` and of `high`.
    pub means: [f64; 2],
    pub grouped: GroupedSides,
}

impl Default for Values {
    fn default() -> Self {
        Self::of(Fills::default(), Scale::DIFFERENCE)
    }
}

impl Values {
    pub(super) fn of(own: Fills, scale: Scale) -> Self {
        let (others, pooled) = Default::default();
        Self {
            own,
            others,
            is_of_two_groups: false,
            scale,
            split_variance: 0.0,
            pooled,
            filled: None,
        }
    }

    /// These values, less those of an independent group.
    pub(super) fn against(self, others: Self) -> Self {
        Self { others: others.own, is_of_two_groups: true, ..self }
    }

    pub(crate) fn forget(&mut self) {
        self.filled = None;
    }

    /// Takes the values to lie in a narrower range than their own.
    pub(super) fn narrow_to(&mut self, scale: Scale) {
        self.scale = scale;
        [&mut self.own.low, &mut self.own.high]
            .into_iter()
            .for_each(|values| scale.clamp_all(values));
        self.own.settle();
    }

    /// The least and the most that the estimate could be, whatever the missing decisions were.
    pub(super) fn estimate_range(&self) -> [f64; 2] {
        let ([low, high], [other_low, other_high]) = (self.own.means, self.others.means);
        if self.is_of_two_groups { [low - other_high, high - other_low] } else { [low, high] }
    }

    /// Each of `sizes` has a person's counted decisions without the output, and with it. Given those
    /// counts, the split among the cases that count is still uniform.
    fn add_splits(&mut self, sizes: impl Iterator<Item = [u32; 2]>) {
        self.split_variance = 0.0;
        for (person, [without, with]) in sizes.enumerate() {
            if without > 0 && with > 0 {
                self.split_variance += serfling::variance_proxy(with, without);
            } else {
                // Somebody who lacks a condition has no split to vouch for the other one.
                (self.own.low[person], self.own.high[person]) = (-1.0, 1.0);
            }
        }
        self.own.settle();
    }
}

impl Fills {
    pub(super) fn new([low, high]: [Vec<f64>; 2], known: Vec<f64>) -> Self {
        let mut fills = Self { low, high, known, ..Self::default() };
        fills.settle();
        fills
    }

    /// The people who have a value on both sides, at the least.
    pub(super) fn people(&self) -> usize {
        self.low.len().min(self.high.len())
    }

    fn set_known(&mut self, values: impl Iterator<Item = f64>) {
        self.known.clear();
        self.known.extend(values);
    }

    /// Call it whenever `low` or `high` has changed.
    #[inline]
    fn settle(&mut self) {
        self.grouped.forget();
        self.means = [mean(&self.low), mean(&self.high)];
    }
}

/// It keeps four running sums, since one would wait on each addition.
#[inline(always)]
fn mean(values: &[f64]) -> f64 {
    let ((fours, rest), mut sums) = (values.as_chunks::<4>(), [0.0; 4]);
    for four in fours {
        sums = [sums[0] + four[0], sums[1] + four[1], sums[2] + four[2], sums[3] + four[3]];
    }
    sums.iter().chain(rest).sum::<f64>() / values.len() as f64
}
