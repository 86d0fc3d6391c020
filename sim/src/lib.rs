//! Seeded worlds that know their own truth.
//!
//! This package is internal to `aided`: any release may change it. It cannot see the intervals that
//! it is used to audit, and works out every truth from its parameters alone.

mod draw;
pub mod experts;
mod invalid;
pub mod labels;
pub mod readers;
pub mod review;
mod seed;
pub mod streams;
pub mod study;
mod tally;
mod wide_stream;

pub use invalid::Invalid;
pub use seed::{Rng, Seed};
pub use tally::{Answer, Answers, Condition, Encounter, Output, Tally};

/// Rises whenever a seed would draw other data than before. Stored results record it.
pub const GENERATOR: u32 = 1;
