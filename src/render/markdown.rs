//! A page as Markdown for a job summary: its words and tables, without its charts.
//!
//! Users' text goes in code spans. Backslashes are not enough, because GitHub finds addresses,
//! mentions and references after it has read the escapes.

use super::page::{Block, Page};
use crate::base::wording::{printable, thousands};
use crate::measure::Verdict;
use crate::render::outline::Listing;

/// The rows that each table keeps, when the whole page would be too long.
const MOST_ROWS: usize = 50;
/// Keeps a summary short enough for a comment on a pull request.
const MOST_BYTES: usize = 50_000;
/// The sources that the foot gives. The others name files.
const SOURCES: [&str; 4] = ["Seed", "SHA-256", "SHA-256 of the stored results", "Version"];

/// Whether [`summary`] wrote this text.
pub(crate) fn is_summary(text: &str) -> bool {
    let foot = text.rsplit_once("\n---").map_or("", |(_, foot)| foot.trim());
    text.starts_with("## ")
        && foot.lines().all(|line| line.starts_with("- "))
        && foot.contains("- Version: `aided ")
}

pub(crate) fn summary(page: &Page) -> String {
    let (whole, is_cut) = with_rows(page.shareable(), usize::MAX);
    let body = if is_cut { with_rows(page.shareable(), MOST_ROWS).0 } else { whole };
    let sources = page.sources.iter().filter(|(name, _)| SOURCES.contains(&name.as_str()));
    let foot = bullets(sources.map(|(name, value)| format!("{name}: {}", code(value))));
    format!("{body}\n\n---\n\n{foot}\n")
}

/// The summary with up to so many rows in each table, and whether it had to be cut short.
fn with_rows(page: &Page, most_rows: usize) -> (String, bool) {
    let marked = page.verdict.filter(|&verdict| verdict != Verdict::Pass || !page.refutes);
    let mark = marked.map_or(String::new(), |verdict| format!("{} ", mark(verdict)));
    let subject = match page.subject.split_once(": ") {
        Some((kind, name)) => format!("{}: {}", prose(kind), code(name)),
        None => prose(&page.subject),
    };
    let mut parts = vec![format!("## {mark}{}", prose(&page.headline)), subject];
    let (mut heading, mut size) = (None, 0);
    for block in page.body() {
        let part = match block {
            Block::Heading(text) => {
                heading = Some(format!("### {}", prose(text)));
                continue;
            }
            Block::Figures(_) | Block::Fold { .. } | Block::Highlights(_) | Block::Aside(_) => {
                continue;
            }
            Block::Paragraph(text) | Block::Remark(text) => prose(text),
            Block::Bullets(items) => bullets(items.iter().map(|item| prose(item))),
            Block::Command(line) => code(line),
            Block::Lines(lines) => {
                Vec::from_iter(lines.iter().map(|it| format!("    {}", printable(it)))).join("\n")
            }
            Block::Check(check) => format!(
                "- {} **{}** {}: {}. {}",
                self::mark(check.verdict),
                check.verdict.name(),
                code(&check.id),
                code(&check.statement),
                prose(&check.reason)
            ),
            Block::Table(listing) => table(listing, most_rows),
        };
        size += part.len();
        if size > MOST_BYTES {
            parts.push("The rest is left out for its length; `--html` has it all.".into());
            break;
        }
        parts.extend(heading.take().into_iter().chain([part]));
    }
    (parts.join("\n\n"), size > MOST_BYTES)
}

fn mark(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Pass => "✅",
        Verdict::Fail => "❌",
        Verdict::InsufficientEvidence | Verdict::ManualReview => "⚠️",
    }
}

fn bullets(items: impl Iterator<Item = String>) -> String {
    items.map(|item| format!("- {item}")).collect::<Vec<_>>().join("\n")
}

fn table(listing: &Listing, most_rows: usize) -> String {
    let line = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
    let row = |cells: &Vec<String>| {
        line(
            cells.iter().zip(&listing.header).map(|(text, name)| cell(text.trim(), name)).collect(),
        )
    };
    let header = listing.header.iter().map(|name| sentence(name, code_in_table)).collect();
    let rule = |column| if listing.is_numeric(column) { "--:" } else { "---" }.to_owned();
    let title = (!listing.title.is_empty()).then(|| format!("#### {}\n", prose(&listing.title)));
    let mut lines = Vec::from_iter(title.into_iter().chain([line(header)]));
    lines.push(line((0..listing.header.len()).map(rule).collect()));
    lines.extend(listing.rows.iter().take(most_rows).map(row));
    if listing.rows.len() > most_rows {
        let all = thousands(listing.rows.len() as u64);
        lines.push(format!(
            "\nThese are the first {most_rows} of {all} rows; `--html` has them all."
        ));
    }
    lines.join("\n")
}

/// A column without a name holds our own remarks. In any other, all but a figure may be a user's.
fn cell(text: &str, column: &str) -> String {
    let is_figures = text.split(" to ").all(|part| part.split(' ').all(is_figure));
    if column.is_empty() || is_figures {
        sentence(text, code_in_table)
    } else {
        code_in_table(text)
    }
}

/// A user's text in a table for a paper, where plain words should look plain.
pub(super) fn label_in_table(text: &str) -> String {
    sentence(text, code_in_table)
}

fn prose(text: &str) -> String {
    sentence(text, code)
}

/// A sentence may have users' text anywhere in it. So `span` is given whatever stands in backticks,
/// and every word that is not made of letters alone or a figure.
fn sentence(text: &str, span: fn(&str) -> String) -> String {
    let text = printable(text);
    let (paired, mut quoted) = (text.matches('`').count().is_multiple_of(2), false);
    let words = text.split(|letter| {
        quoted ^= paired && letter == '`';
        letter == ' ' && !quoted
    });
    let set = |(place, word): (usize, &str)| {
        let (before, core, after) = split_punctuation(word);
        let name = core.strip_prefix('`').and_then(|rest| rest.strip_suffix('`'));
        let starts_a_list = place == 0 && is_figure(core) && after.starts_with(['.', ')']);
        let core = match name.filter(|name| !name.is_empty() && !name.contains('`')) {
            Some(name) => span(name),
            None if (is_word(core) || is_figure(core)) && !starts_a_list => core.into(),
            None => span(core),
        };
        format!("{before}{core}{after}")
    };
    words.filter(|word| !word.is_empty()).enumerate().map(set).collect::<Vec<_>>().join(" ")
}

/// The punctuation before a word, the word, and the punctuation after it.
fn split_punctuation(word: &str) -> (&str, &str, &str) {
    let rest = word.trim_start_matches(['(', '"']);
    let has_bracket = rest.contains('(') && !rest.starts_with('`');
    let core = rest.trim_end_matches(|c| ".,;:?\"".contains(c) || (c == ')' && !has_bracket));
    (&word[..word.len() - rest.len()], core, &rest[core.len()..])
}

/// Letters, perhaps joined by single marks. Markdown gives no meaning to anything beyond ASCII.
fn is_word(text: &str) -> bool {
    let is_letters = |part: &str| !part.is_empty() && part.chars().all(char::is_alphabetic);
    text.split(['-', '\'', '_']).all(is_letters) || !text.contains(|c: char| c.is_ascii())
}

/// A number as our tables write it. A longer run of digits could be linked as a commit.
fn is_figure(text: &str) -> bool {
    let digits = text.trim_start_matches(['+', '-', '−', '±']).trim_end_matches('%');
    let is_digits =
        |part: &str| (1..7).contains(&part.len()) && part.bytes().all(|c| c.is_ascii_digit());
    digits.split(['.', ',']).all(is_digits)
}

/// A code span, fenced by more backticks than the text holds in a row.
fn code(text: &str) -> String {
    if text.is_empty() {
        return String::new();
    }
    let longest = text.split(|letter| letter != '`').map(str::len).max().unwrap_or(0);
    // A reader takes one space off each end of a span that has both.
    let padded = longest > 0 || (text.starts_with(' ') && text.ends_with(' '));
    let (fence, pad) = ("`".repeat(longest + 1), if padded { " " } else { "" });
    format!("{fence}{pad}{}{pad}{fence}", printable(text))
}

/// A bar ends a cell even inside a code span, unless it is escaped. Readers disagree on a bar that
/// follows two backslashes, so the span is closed between a backslash and a bar.
fn code_in_table(text: &str) -> String {
    let mut parts: Vec<_> = text.split("\\|").map(String::from).collect();
    parts.iter_mut().rev().skip(1).for_each(|part| part.push('\\'));
    parts.iter().map(|part| code(part).replace('|', "\\|")).collect::<Vec<_>>().join("\\|")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_goes_in_code_spans_and_plain_words_are_left_alone() {
        let ours = "over_reliance (95% interval): -0.1 to +0.2, for 1,200 people's cases.";
        assert_eq!(prose(ours), ours);
        assert_eq!(
            prose("Ask (ann@example.com), `a b` or #1."),
            "Ask (`ann@example.com`), `a b` or `#1`."
        );
        assert_eq!(prose("1. www.`x` _a_"), "`1`. `` www.`x` `` `_a_`");
        assert_eq!(code("a``b"), "``` a``b ```");
        assert_eq!(code_in_table(r"a|b\|c"), r"`a\|b\`\|`c`");
    }
}
