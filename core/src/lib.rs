//! What both `aided` and its simulators speak of.
//!
//! This package is internal to `aided`: any release may change it.

mod invalid;
mod outcome;
mod quantity;
mod rows;
mod seed;
mod tally;

pub use invalid::Invalid;
pub use outcome::{Outcome, Records};
pub use quantity::{Quantity, Rate, StudyClaim};
pub use rows::{Action, RightAnswers, Row};
pub use seed::{Rng, Seed};
pub use tally::{Answer, Answers, Condition, Encounter, Output, Tally};

/// Rises whenever a seed would draw other data in every world. Stored results record it.
pub const GENERATOR: u32 = 1;
