//! Results as text, pages, charts, Markdown and JUnit.

pub(crate) mod chart;
pub(crate) mod junit;
pub(crate) mod markdown;
pub(crate) mod outline;
pub(crate) mod page;
pub(crate) mod terminal;
pub(crate) mod text;

use askama::filters::{Html, escape};

use crate::base::wording::printable;

/// Text that stays text in HTML and XML, between tags or in an attribute.
fn escaped(text: &str) -> String {
    let Ok(escaped) = escape(printable(text), Html);
    escaped.to_string()
}
