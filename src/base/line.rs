//! A line of an input, for a message to point at.

use std::fmt;
use std::sync::Arc;

/// It prints as `7`, or as `7 of b.csv` when several files are read, and so follows the word "line".
/// Lines sort by file, in the order in which the files were given, and then by number.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Line {
    pub file: Option<OneOfSeveral>,
    /// From 1.
    pub number: u64,
}

/// A file that is read together with others.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct OneOfSeveral {
    /// Its place among them, from 0.
    pub place: usize,
    pub name: Arc<str>,
}

impl From<u64> for Line {
    fn from(number: u64) -> Self {
        Self { file: None, number }
    }
}

impl fmt::Display for Line {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}", self.number)?;
        self.file.iter().try_for_each(|file| write!(out, " of {}", file.name))
    }
}
