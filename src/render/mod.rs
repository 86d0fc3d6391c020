//! Results as text, JSON, CSV and pages.

pub(crate) mod chart;
pub(crate) mod junit;
pub(crate) mod markdown;
pub(crate) mod page;
pub(crate) mod report_text;
pub(crate) mod spreadsheet;
pub(crate) mod terminal;

use askama::filters::{Html, escape};

use crate::wording::printable;

/// The `schema` field of every JSON document.
pub(crate) const SCHEMA: u32 = 1;

/// Text that stays text in HTML and XML, between tags or in an attribute.
fn escaped(text: &str) -> String {
    let Ok(escaped) = escape(printable(text), Html);
    escaped.to_string()
}
