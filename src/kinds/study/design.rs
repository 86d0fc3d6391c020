//! The designs that a study can have.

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
