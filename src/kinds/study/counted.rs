//! One study's counts, with the values that its estimators share.

use aided_sim::Tally;
use aided_sim::study::{Quantity, RightAnswers};

use super::catalogue::range;
use super::values::Fills;
use crate::base::error::Result;
use crate::interval::{GroupedSides, MeanSolver};

/// Buffers that are reused from study to study.
#[derive(Default)]
pub(super) struct Buffers {
    fills: Fills,
    grouped: GroupedSides,
}

pub(super) struct Counted<'a> {
    pub tallies: &'a [Tally],
    /// A study that has these has no tallies, and serves only the estimators that take them.
    pub right_answers: Option<&'a RightAnswers>,
    /// Each condition's times, with NaN for a missing one.
    pub seconds: &'a [Vec<f64>; 2],
    buffers: &'a mut Buffers,
    /// The quantity whose values are in the buffers, and their two means.
    filled: Option<(Quantity, [f64; 2])>,
}

impl<'a> Counted<'a> {
    pub fn new(tallies: &'a [Tally], seconds: &'a [Vec<f64>; 2], buffers: &'a mut Buffers) -> Self {
        Self { tallies, right_answers: None, seconds, buffers, filled: None }
    }

    pub fn of_right_answers(answers: &'a RightAnswers, buffers: &'a mut Buffers) -> Self {
        const NO_TIMES: &[Vec<f64>; 2] = &[Vec::new(), Vec::new()];
        Self { right_answers: Some(answers), ..Self::new(&[], NO_TIMES, buffers) }
    }

    /// Asks `solver` to bound the mean over people of `quantity`, and returns that mean with missing
    /// decisions filled each way. If nobody has a value, it asks nothing.
    pub fn bound_mean(
        &mut self,
        quantity: Quantity,
        solver: &mut MeanSolver,
    ) -> Result<Option<[f64; 2]>> {
        let Buffers { fills, grouped } = self.buffers;
        let means = match self.filled {
            Some((filled, means)) if filled == quantity => means,
            _ => {
                match self.right_answers {
                    Some(answers) => fills.set_gains(answers),
                    None => fills.set(quantity, self.tallies),
                }
                grouped.forget();
                self.filled.insert((quantity, fills.means())).1
            }
        };
        if fills.people() == 0 {
            return Ok(None);
        }
        solver.push([&fills.low, &fills.high], range(quantity), grouped).map(|()| Some(means))
    }

    /// How many people had a value in the last mean that was bounded.
    pub fn people_in_mean(&self) -> usize {
        self.buffers.fills.people()
    }
}
