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

impl Design {
    /// Whether people decide each case in both conditions.
    pub(super) fn has_pairs(self) -> bool {
        matches!(self, Self::BeforeAfter | Self::Crossover)
    }
}
