//! A page as one HTML file that needs no script and no network.

use askama::Template;

use super::page::{Block, Page};
use crate::base::wording::printable;
use crate::measure::Verdict;
use crate::render::chart::{Figure, Tone};
use crate::render::escaped;
use crate::render::outline::Listing;

/// A table with more rows than this starts folded.
const MOST_OPEN_ROWS: usize = 25;

/// A chart is drawn at each width that it may be shown at; the style sheet picks one by its class.
const PHONE: (&str, f64) = ("phone", 330.0);
const HALF: (&str, f64) = ("half", 450.0);
const WHOLE: (&str, f64) = ("whole", 940.0);

#[derive(Template)]
#[template(path = "page.html")]
struct Html<'a> {
    page: &'a Page,
}

impl Page {
    pub(crate) fn html(&self) -> String {
        Html { page: self }.to_string()
    }

    /// The headline, less the verdict that stands above it.
    fn sentence(&self) -> &str {
        let rest = self.verdict.and_then(|verdict| self.headline.strip_prefix(verdict.name()));
        rest.and_then(|rest| rest.strip_prefix(": ")).unwrap_or(&self.headline)
    }
}

impl Verdict {
    fn class(self) -> &'static str {
        Tone::of(self).class()
    }
}

/// Each figure, and whether it fills a row: it is wide, or would be left without a neighbour.
fn arranged(figures: &[Figure]) -> Vec<(&Figure, bool)> {
    let runs = figures.chunk_by(|a, b| !a.wide && !b.wide);
    runs.flat_map(|run| run.chunks(2))
        .flat_map(|row| row.iter().map(|figure| (figure, row.len() == 1)))
        .collect()
}

fn drawings(figure: &Figure, whole: bool) -> String {
    let sizes = [PHONE, HALF, WHOLE].into_iter().take(if whole { 3 } else { 2 });
    sizes
        .map(|(class, width)| format!("<div class=\"{class}\">{}</div>", figure.inline(width)))
        .collect()
}

/// Escaped text. A verdict or a finding is coloured.
fn cell(text: &str) -> String {
    let verdict = match text {
        "PASS" | "upheld" => Verdict::Pass,
        "FAIL" | "refuted" => Verdict::Fail,
        "INSUFFICIENT_EVIDENCE" | "unresolved" => Verdict::InsufficientEvidence,
        _ => return escaped(text),
    };
    format!("<strong class=\"{}\">{text}</strong>", verdict.class())
}

fn alignments(listing: &Listing) -> Vec<&'static str> {
    let class = |column| if listing.is_numeric(column) { " class=\"number\"" } else { "" };
    (0..listing.header.len()).map(class).collect()
}

/// Escaped text, in which `this` is set as code.
fn prose(text: &str) -> String {
    let text = escaped(text);
    if text.matches('`').count() % 2 == 1 {
        return text;
    }
    let set = |(index, part): (usize, &str)| match index % 2 {
        0 => part.to_owned(),
        _ => format!("<code>{part}</code>"),
    };
    text.split('`').enumerate().map(set).collect()
}
