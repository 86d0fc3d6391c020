//! Small pieces of English that messages and reports share.

use std::borrow::Cow;
use std::io::{self, Write};

use crate::base::error::Error;

/// Spells out control and direction characters, so that users' text cannot drive a terminal.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    let hidden = |c: char| {
        c.is_control()
            || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
    };
    if !text.contains(hidden) {
        return text.into();
    }
    let spell = |c: char| if hidden(c) { c.escape_default().to_string() } else { c.to_string() };
    text.chars().map(spell).collect::<String>().into()
}

/// Lets `fill` write to `out`. A terminal would obey control characters, so there they are spelled
/// out, but for the ends of lines and tabs.
pub(crate) fn write_for_screen(
    out: &mut dyn Write,
    is_terminal: bool,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    if !is_terminal {
        return fill(out);
    }
    let mut bytes = Vec::new();
    fill(&mut bytes)?;
    String::from_utf8_lossy(&bytes).split_inclusive(['\n', '\t']).try_for_each(|part| {
        let text = part.trim_end_matches(['\n', '\t']);
        write!(out, "{}{}", printable(text), &part[text.len()..])
    })
}

/// The candidate that `word` is most likely a slip for.
pub(crate) fn nearest<'a>(word: &str, candidates: &[&'a str]) -> Option<&'a str> {
    let word = word.to_lowercase();
    let scored = candidates.iter().map(|known| (strsim::jaro_winkler(&word, known), *known));
    scored.filter(|(score, _)| *score > 0.75).max_by(|a, b| a.0.total_cmp(&b.0)).map(|best| best.1)
}

/// The error for a name that is not among `known`; `what` is such as "metric" or "key".
pub(crate) fn unknown(what: &str, word: &str, known: &[&str]) -> Error {
    Error::new(format!("unknown {what} `{word}`")).fix(match nearest(word, known) {
        Some(name) => format!("did you mean `{name}`?"),
        None => format!("use one of: {}", known.join(", ")),
    })
}

/// A parser's complaint, with Rust's names for numbers put into words.
pub(crate) fn without_type_names(complaint: &str) -> String {
    let whole = ["u32", "u64", "usize"].iter().fold(complaint.into(), |text: String, name| {
        text.replace(&format!("expected {name}"), "expected a whole number")
            .replace(&format!("invalid {name}"), "not a whole number")
    });
    whole.replace("expected f64", "expected a number")
}

/// A whole number with thousands separators.
pub(crate) fn thousands(number: u64) -> String {
    let digits = number.to_string();
    let mut text = String::new();
    for (place, digit) in digits.chars().enumerate() {
        if place > 0 && (digits.len() - place).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// A count with its noun: "1 person", "1,200 people".
pub(crate) fn counted(number: u64, one: &str, many: &str) -> String {
    format!("{} {}", thousands(number), if number == 1 { one } else { many })
}

/// A long wait, rounded up to whole minutes, hours, days or years.
pub(crate) fn duration(seconds: f64) -> String {
    let (unit, name) = [(365.0 * 86_400.0, "years"), (86_400.0, "days"), (3600.0, "hours")]
        .into_iter()
        .find(|(unit, _)| seconds >= 2.0 * unit)
        .unwrap_or((60.0, "minutes"));
    format!("{} {name}", thousands((seconds / unit).ceil() as u64))
}

/// "2 of 3 rules", or "The rule" when there is only one.
pub(crate) fn some_of(some: usize, all: usize, noun: &str) -> String {
    if all == 1 { format!("The {noun}") } else { format!("{some} of {all} {noun}s") }
}

/// A share as a percentage with one decimal.
pub(crate) fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

pub(crate) fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_are_spelled_out() {
        assert_eq!(printable("a\u{1b}[31mb\n\u{202e}é"), "a\\u{1b}[31mb\\n\\u{202e}é");
    }

    #[test]
    fn a_slip_is_suggested_and_a_stranger_is_not() {
        assert_eq!(nearest("minimun", &["maximum", "minimum"]), Some("minimum"));
        assert_eq!(nearest("zebra", &["maximum", "minimum"]), None);
    }

    #[test]
    fn counts_read_as_english() {
        assert_eq!(counted(1, "person", "people"), "1 person");
        assert_eq!(counted(1_234_567, "person", "people"), "1,234,567 people");
    }
}
