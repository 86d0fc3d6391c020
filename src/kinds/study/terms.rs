//! What a measure needs from a study before it may decide.

use serde::{Deserialize, Serialize};

/// How people, cases and conditions were put together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Design {
    BetweenPeople,
    Sparse,
    BeforeAfter,
    Crossed,
    Mixed,
}

/// How a measure sets the two conditions against each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Comparison {
    /// Each person against themselves, speaking for the population behind them.
    WithinPeople,
    /// As above, speaking only for these people: the split is the only randomness.
    InStudy,
    /// One group of people against another.
    BetweenPeople,
}

/// The decisions that a rate is out of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Denominator {
    With,
    Without,
    RightOutputShown,
    WrongOutputShown,
    /// Pairs with a right output, whose first decision is wrong or missing.
    FirstWrongOutputRight,
    /// Pairs with a wrong output, whose first decision is right or missing.
    FirstRightOutputWrong,
}

/// The terms of one measure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Terms {
    pub comparison: Option<Comparison>,
    /// Whether it needs the output of the decisions made with it, and, if it compares, of the others too.
    pub needs_output: bool,
    /// Whether it needs pairs in which the unaided decision came first.
    pub needs_pairs: bool,
    /// For a pooled rate: no person or case may repeat among these decisions.
    pub independent_trials: Option<Denominator>,
}
