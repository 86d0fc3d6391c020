//! The designs that a study can have.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantNames};

/// How people, cases and conditions were put together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Design {
    BetweenPeople,
    Sparse,
    BeforeAfter,
    Crossover,
    Crossed,
    Mixed,
}

/// A design that no file can show, so that `--design` must declare it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Display, EnumString, VariantNames)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub(crate) enum DeclaredDesign {
    /// Each person met each case in both conditions, with a washout between.
    Crossover,
}

/// The design of a study that is yet to be run.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    VariantNames,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum StudyDesign {
    /// Each person decides each case once, and chance chooses which half shows the output.
    #[default]
    Crossed,
    /// Each person decides each case alone, and then again with the output.
    BeforeAfter,
    /// Chance puts each person in one condition, in which they decide every case.
    BetweenPeople,
    /// Each person decides each case in both conditions, with a washout between the two.
    Crossover,
}

impl StudyDesign {
    /// Whether people decide each case in every condition.
    pub(crate) fn repeats_cases(self) -> bool {
        matches!(self, Self::BeforeAfter | Self::Crossover)
    }

    /// A study of this design, as a sentence names it.
    pub(crate) fn in_words(self) -> &'static str {
        match self {
            Self::Crossed => "a crossed study",
            Self::BeforeAfter => "a before-and-after study",
            Self::BetweenPeople => "a study of two separate groups",
            Self::Crossover => "a crossover study",
        }
    }
}

impl Design {
    /// Whether people decide each case in both conditions.
    pub(super) fn has_pairs(self) -> bool {
        matches!(self, Self::BeforeAfter | Self::Crossover)
    }
}
