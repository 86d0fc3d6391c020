//! An example that `aided init` can write.

use super::error::Result;

/// Each file's name and content.
pub(crate) type Files = Vec<(&'static str, Vec<u8>)>;

pub(crate) struct Example {
    pub name: &'static str,
    /// Completes "Wrote the example: ...".
    pub story: &'static str,
    pub files: fn() -> Result<Files>,
    /// Commands to try, in the example's folder.
    pub next: &'static [&'static str],
}
