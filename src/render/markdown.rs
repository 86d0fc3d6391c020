//! A page as Markdown for a job summary: its words and tables, without its charts.

use super::page::{Block, Page};
use crate::gate::Verdict;
use crate::report::Listing;
use crate::wording::{printable, thousands};

const MOST_ROWS: usize = 50;
/// Keeps a summary short enough for a comment on a pull request.
const MOST_BYTES: usize = 50_000;

pub(crate) fn summary(page: &Page) -> String {
    let mark = page.verdict.map_or(String::new(), |verdict| format!("{} ", mark(verdict)));
    let mut parts = vec![format!("## {mark}{}", plain(&page.headline)), plain(&page.subject)];
    let (mut heading, mut size) = (None, 0);
    for block in page.body() {
        let part = match block {
            Block::Heading(text) => {
                heading = Some(format!("### {}", plain(text)));
                continue;
            }
            Block::Figures(_) | Block::Fold { .. } | Block::Highlights(_) => continue,
            Block::Paragraph(text) => prose(text),
            Block::Bullets(items) => bullets(items.iter().map(|item| prose(item))),
            Block::Command(line) => code(line),
            Block::Check(check) => format!(
                "- {} **{}** {}: {}. {}",
                self::mark(check.verdict),
                check.verdict.name(),
                code(&check.id),
                plain(&check.statement),
                prose(&check.reason)
            ),
            Block::Table(listing) => table(listing),
        };
        size += part.len();
        if size > MOST_BYTES {
            parts.push("The rest is left out for its length; `--html` has it all.".into());
            break;
        }
        parts.extend(heading.take().into_iter().chain([part]));
    }
    parts.push("---".into());
    parts
        .push(bullets(page.sources.iter().map(|(name, value)| format!("{name}: {}", code(value)))));
    parts.join("\n\n") + "\n"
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

fn table(listing: &Listing) -> String {
    let line = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
    let row = |cells: &Vec<String>| line(cells.iter().map(|cell| plain(cell.trim())).collect());
    let rule = |column| if listing.is_numeric(column) { "--:" } else { "---" }.to_owned();
    let mut lines = vec![format!("#### {}\n", plain(&listing.title)), row(&listing.header)];
    lines.push(line((0..listing.header.len()).map(rule).collect()));
    lines.extend(listing.rows.iter().take(MOST_ROWS).map(row));
    if listing.rows.len() > MOST_ROWS {
        let all = thousands(listing.rows.len() as u64);
        lines.push(format!(
            "\nThese are the first {MOST_ROWS} of {all} rows; `--html` has them all."
        ));
    }
    lines.join("\n")
}

/// Plain text, in which `a_name` stays code.
fn prose(text: &str) -> String {
    if text.matches('`').count() % 2 == 1 || text.contains("``") {
        return plain(text);
    }
    let set = |(index, part): (usize, &str)| if index % 2 == 0 { plain(part) } else { code(part) };
    text.split('`').enumerate().map(set).collect()
}

/// Text in which nothing is markup, a link or a formula.
fn plain(text: &str) -> String {
    let letters: Vec<_> = printable(text).chars().collect();
    let in_word = |place: usize| letters.get(place).is_some_and(|c| c.is_alphanumeric());
    let mut out = String::new();
    for (place, &letter) in letters.iter().enumerate() {
        let special = match letter {
            '_' => !(in_word(place.wrapping_sub(1)) && in_word(place + 1)),
            '-' | '+' => place == 0 && !in_word(1),
            ':' => letters.get(place + 1).is_some_and(|next| *next != ' '),
            '.' => letters[..place].ends_with(&['w'; 3]),
            _ => "\\`*[]<>|&~#$@".contains(letter),
        };
        out.extend(special.then_some('\\').into_iter().chain([letter]));
    }
    out
}

/// A code span, fenced by more backticks than the text holds in a row.
fn code(text: &str) -> String {
    let longest = text.split(|letter| letter != '`').map(str::len).max().unwrap_or(0);
    let (fence, pad) = ("`".repeat(longest + 1), if longest > 0 { " " } else { "" });
    format!("{fence}{pad}{}{pad}{fence}", printable(text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_is_disarmed_and_plain_words_are_left_alone() {
        assert_eq!(plain("over_reliance: -0.1 to +0.2"), "over_reliance: -0.1 to +0.2");
        assert_eq!(plain("<b>_x_</b>|[a](b://c)\n"), r"\<b\>\_x\_\</b\>\|\[a\](b\://c)\\n");
        assert_eq!(code("a``b"), "``` a``b ```");
    }
}
