//! Policies and verdicts.

mod verdict;

pub(crate) use verdict::{Hold, Verdict};
