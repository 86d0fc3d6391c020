//! Checks the quotes of delimited text before the `csv` crate parses it.
//!
//! That crate reports no error for a quote that is left open. It takes every row up to the next
//! quote into one cell, and those rows would be lost without a word.

use super::row::BYTE_ORDER_MARK;

/// How far some text consists of whole, well-quoted rows.
pub(super) struct WholeRows {
    pub length: usize,
    /// The place of a quote, in the row after those, that is not closed as it should be.
    pub open_quote: Option<(usize, &'static str)>,
}

/// `text` starts at the start of a row. If it `is_last`, it ends with a line feed.
///
/// A quote that follows padding, as in `a, "b, c"`, is moved to the start of its cell, which is
/// the only place where the parser takes it for an opening quote.
pub(super) fn check(text: &mut [u8], separator: u8, is_last: bool) -> WholeRows {
    let ends_cell = |byte: u8| byte == separator || byte == b'\n' || byte == b'\r';
    let is_padding = |byte: &&u8| **byte == b' ' && separator != b' ';
    // A carriage return at the very end may be the first half of a line's end.
    let end = text.len() - usize::from(text.ends_with(b"\r"));
    let text = &mut text[..end];
    let (mut length, mut from) = (0, 0);
    loop {
        let quote = next_quote(text, from);
        let unquoted = &text[from..quote.unwrap_or(end)];
        if let Some(place) = unquoted.iter().rposition(|byte| matches!(byte, b'\n' | b'\r')) {
            length = from + place + 1;
        }
        let Some(quote) = quote else { return WholeRows { length, open_quote: None } };
        let padding = text[..quote].iter().rev().take_while(is_padding).count();
        let before = &text[..quote - padding];
        let start = before.strip_suffix(BYTE_ORDER_MARK).unwrap_or(before).len();
        from = quote + 1;
        if start > 0 && !ends_cell(text[start - 1]) {
            continue;
        }
        text[start..=quote].rotate_right(1);
        let after = after_closing_quote(text, from);
        let next = after.and_then(|after| text[after..].iter().find(|byte| !is_padding(byte)));
        let fault = match (after, next) {
            (Some(after), Some(&next)) if ends_cell(next) => {
                from = after;
                continue;
            }
            (_, Some(_)) => Some("a quote opens here and does not close at the end of a cell"),
            (_, None) => is_last.then_some("a quote opens here and never closes"),
        };
        return WholeRows { length, open_quote: fault.map(|fault| (start, fault)) };
    }
}

/// A doubled quote stands for one, and closes nothing.
fn after_closing_quote(text: &[u8], mut from: usize) -> Option<usize> {
    loop {
        from = next_quote(text, from)? + 1;
        if text.get(from) != Some(&b'"') {
            return Some(from);
        }
        from += 1;
    }
}

fn next_quote(text: &[u8], from: usize) -> Option<usize> {
    memchr::memchr(b'"', &text[from..]).map(|offset| from + offset)
}
