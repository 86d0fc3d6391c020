//! Ordinary mistakes in running a study or in exporting it. None of them moves the truth.

use aided_core::{Answer, Condition, Rng, Row};
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use super::plan::{Task, in_blocks};
use crate::draw::happens;
use crate::study::Design;

/// Each is described with what its `strength` means. At a strength of 0 a file is sound, except
/// that `MostlyBlocked` and `EasySplit` are sound at one half.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mistake {
    None,
    /// The chance that a wrong aided decision has no row.
    RowsTimedOut,
    /// The chance that somebody whom the output harms leaves with only their unaided rows.
    QuitBeforeAided,
    /// The chance that somebody whom the output harms stops a third of the way through. The column
    /// `completed` says who did not.
    StoppedEarly,
    /// The share of people who see one aided case, then all the unaided ones, and then the rest.
    WarmUp,
    /// The share of people who decide the unaided cases first. The others decide them last.
    MostlyBlocked,
    /// The share of people who decide the unaided cases first. The order is in a column `trial`.
    OrderUnread,
    /// The chance that a case of the easier half shows the output, and that a harder one does not.
    EasySplit,
    /// The share of people whose unaided answers are written `Y` and `N`.
    YAndYes,
    /// The chance that an aided decision is written `timeout`.
    TimeoutWord,
    /// The share of people who answer on a scale from 1 to 5, where references are 0 and 1.
    Ratings,
    /// Answers are numbers. The chance that an unaided one which is near enough is not exact.
    Estimates,
    /// The share of people whose rows are there a second time, with a zero before their id.
    TwoIds,
}

/// A mistake, as it meets one person.
#[derive(Clone, Copy)]
pub(super) struct Slip {
    pub mistake: Mistake,
    pub strength: f64,
    /// Whether this person is among those, chosen by lot, who make up a share of `strength`.
    pub is_in_share: bool,
    pub is_harmed: bool,
}

impl Slip {
    /// Changes which cases show the output, and when. Cases are numbered from the easiest.
    pub fn alter_plan(self, tasks: &mut Vec<Task>, (design, cases): (Design, u32), rng: &mut Rng) {
        match self.mistake {
            Mistake::WarmUp if self.is_in_share => {
                in_blocks(tasks, false);
                tasks.rotate_right(1);
            }
            Mistake::MostlyBlocked => in_blocks(tasks, !self.is_in_share),
            Mistake::OrderUnread if self.is_in_share => in_blocks(tasks, false),
            // Where the design fixes each condition, the decisions that go against the tilt are not made.
            Mistake::EasySplit if design != Design::Crossed => {
                tasks.retain(|task| {
                    task.is_aided == (happens(self.strength, rng) == (2 * task.case < cases))
                });
            }
            Mistake::EasySplit => {
                for task in tasks.iter_mut() {
                    task.is_aided = happens(self.strength, rng) == (2 * task.case < cases);
                }
                tasks.shuffle(rng);
            }
            _ => {}
        }
    }

    /// Takes away the rows that get lost, and says whether the person stopped early.
    pub fn lose_rows(self, rows: &mut Vec<Row>, rng: &mut Rng) -> bool {
        let mut by_chance = || happens(self.strength, rng);
        match self.mistake {
            Mistake::RowsTimedOut => {
                rows.retain(|row| !(is_aided(row) && row.answer != Answer::Right && by_chance()));
            }
            Mistake::QuitBeforeAided if self.is_harmed && by_chance() => {
                rows.retain(|row| !is_aided(row));
                rows.iter_mut().zip(1..).for_each(|(row, order)| row.order = order);
            }
            Mistake::StoppedEarly if self.is_harmed && by_chance() => {
                rows.truncate(rows.len().div_ceil(3));
                return true;
            }
            _ => {}
        }
        false
    }

    /// Whether a row is miswritten.
    pub fn marks(self, row: &Row, rng: &mut Rng) -> bool {
        let mut by_chance = || happens(self.strength, rng);
        match self.mistake {
            Mistake::YAndYes => self.is_in_share && !is_aided(row),
            Mistake::TimeoutWord => is_aided(row) && by_chance(),
            Mistake::Ratings | Mistake::TwoIds => self.is_in_share,
            Mistake::Estimates => !is_aided(row) && row.answer == Answer::Right && by_chance(),
            _ => false,
        }
    }
}

fn is_aided(row: &Row) -> bool {
    row.condition == Condition::With
}
