//! Results as text, pages, charts, Markdown and JUnit.
//!
//! Each result of the [`engine`](crate::engine) is [`Shown`] as its command shows it, and [`tables`]
//! writes an audit for a paper.

pub(crate) mod chart;
mod html;
pub(crate) mod junit;
pub(crate) mod markdown;
pub(crate) mod outline;
pub(crate) mod page;
pub(crate) mod paper;
mod shareable;
mod shown;
mod terminal;

use askama::filters::{Html, escape};

pub use self::paper::{TableFormat, tables};
pub use self::shown::{ResultPage, Shown, short_report, short_verdict};
use crate::base::wording::printable;

/// Text that stays text in HTML and XML, between tags or in an attribute.
fn escaped(text: &str) -> String {
    let Ok(escaped) = escape(printable(text), Html);
    escaped.to_string()
}
