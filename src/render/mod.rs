//! Results as text, JSON, CSV and pages.

pub(crate) mod chart;
pub(crate) mod page;
pub(crate) mod report_text;
pub(crate) mod spreadsheet;
pub(crate) mod terminal;

/// The `schema` field of every JSON document.
pub(crate) const SCHEMA: u32 = 1;
