//! What every other module needs: errors, wording, notes and files.

pub(crate) mod encoding;
pub(crate) mod error;
pub(crate) mod example;
pub(crate) mod files;
pub(crate) mod line;
pub(crate) mod note;
pub(crate) mod spreadsheet;
pub(crate) mod wording;
pub(crate) mod yaml;

/// The `schema` field of every JSON document.
pub(crate) const SCHEMA: u32 = 1;
