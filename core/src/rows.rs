//! The forms in which a simulator hands over what people did.

use crate::{Answer, Condition, Output};

/// All that a gain needs to know about a study in which everybody made the same number of decisions.
#[derive(Default)]
pub struct RightAnswers {
    /// How many decisions each person made, by condition.
    pub decisions: [u32; 2],
    /// How many of them were right.
    pub of_people: Vec<[u32; 2]>,
}

/// One line of a study's file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Row {
    pub person: u32,
    pub case: u32,
    pub condition: Condition,
    pub output: Output,
    pub answer: Answer,
    /// Counts from 1 within the person.
    pub order: u32,
    pub seconds: Option<f64>,
    /// Whether it is in a round that does not count.
    pub is_practice: bool,
}

/// What a reviewer did with a proposal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Approve,
    Edit,
    Reject,
}
