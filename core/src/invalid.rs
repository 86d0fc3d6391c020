//! Parameters that make no world.

use std::fmt::Display;
use std::ops::RangeInclusive;

/// Names the parameter at fault, so that the reader of a grid can point to its line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Invalid {
    pub parameter: &'static str,
    pub cause: String,
    pub fix: String,
}

impl Invalid {
    pub fn new(parameter: &'static str, cause: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { parameter, cause: cause.into(), fix: fix.into() }
    }

    /// Refuses a value outside `range`, which NaN always is.
    pub fn unless_within<T: PartialOrd + Display>(
        parameter: &'static str,
        value: T,
        range: RangeInclusive<T>,
    ) -> Result<(), Self> {
        if range.contains(&value) {
            return Ok(());
        }
        let fix = format!("give a number from {} to {}", range.start(), range.end());
        Err(Self::new(parameter, format!("`{parameter}` cannot be {value}"), fix))
    }
}
