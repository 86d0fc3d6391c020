//! A person's chances on a case, worked out once for all the studies of a cell.

use aided_core::{Answer, Output};

use super::parameters::Design;
use super::population::Chances;
use crate::draw::Threshold;

/// One sort of person on one case, in the form that a draw needs.
#[derive(Clone, Copy)]
pub(super) struct Prospect {
    /// For a right answer alone. Then, before and after, for adopting the output, and otherwise for
    /// a right answer with it.
    pub thresholds: [Threshold; 2],
    pub gain: f64,
    pub output: Output,
    /// The wrong answer and the right one. Looking one up leaves no branch to be guessed wrong.
    pub answers: [Answer; 2],
}

impl Prospect {
    #[inline(always)]
    pub fn new(chances: Chances, output: Output, design: Design, practice: f64) -> Self {
        let aided = chances.right_with(output) + (1.0 - chances.follow) * practice;
        let [first, second] = if design.has_pairs() {
            [chances.alone, chances.follow]
        } else {
            [chances.alone + practice, aided]
        };
        Self {
            thresholds: [Threshold::of(first), Threshold::of(second)],
            gain: chances.gain(output),
            output,
            answers: [Answer::error_of_two_labels(output), Answer::Right],
        }
    }
}
