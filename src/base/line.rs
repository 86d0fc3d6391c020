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

/// The place of each line's end. A carriage return and a line feed together are one.
pub(crate) fn line_ends(bytes: &[u8]) -> impl Iterator<Item = usize> {
    let is_end = |&place: &usize| bytes[place] == b'\n' || bytes.get(place + 1) != Some(&b'\n');
    memchr::memchr2_iter(b'\n', b'\r', bytes).filter(is_end)
}

/// The number of [`line_ends`], found much faster than by visiting each.
pub(crate) fn count_line_ends(bytes: &[u8]) -> u64 {
    let is_lone = |&place: &usize| bytes.get(place + 1) != Some(&b'\n');
    let lone_returns = memchr::memchr_iter(b'\r', bytes).filter(is_lone).count();
    (memchr::memchr_iter(b'\n', bytes).count() + lone_returns) as u64
}
