//! Cells that hold several labels, as a list in brackets or between separators.

use foldhash::HashMap;
use serde_json::Value;

use crate::base::note::Note;
use crate::table::{quoted, shell_word};

/// The value of `--label-separator` which says that every cell is one label.
pub(super) const NO_SEPARATOR: &str = "none";
const SEPARATORS: [&str; 4] = [",", ";", "|", "\n"];
/// These are common inside one label, so they make a list only if every part is a label too.
const RARER_SEPARATORS: [&str; 4] = ["+", "/", "&", " "];

/// The labels of `["a", "b"]`, of Python's `['a', 'b']` or of Label Studio's `{"choices": [..]}`.
pub(super) fn bracketed(cell: &str) -> Option<Vec<String>> {
    if !cell.starts_with(['[', '{']) {
        return None;
    }
    let parsed = serde_json::from_str(cell).or_else(|_| serde_json::from_str(&as_json(cell)));
    let list = match parsed.ok()? {
        Value::Array(list) => list,
        Value::Object(object) if object.len() == 1 => object.values().next()?.as_array()?.clone(),
        _ => return None,
    };
    let label = |value: Value| match value {
        Value::String(text) => Some(text.trim().into()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    };
    list.into_iter().map(label).collect()
}

/// Turns Python's single quotes into double ones, leaving an apostrophe inside double quotes alone.
fn as_json(python: &str) -> String {
    let mut in_double_quotes = false;
    let requote = |c: char| {
        in_double_quotes ^= c == '"';
        if c == '\'' && !in_double_quotes { '"' } else { c }
    };
    python.chars().map(requote).collect()
}

pub(super) fn split<'a>(
    cell: &'a str,
    separator: &'a str,
) -> impl Iterator<Item = &'a str> + Clone {
    cell.split(separator).map(str::trim).filter(|part| !part.is_empty())
}

/// A note on the first label that looks like several. Read as one label, it would match no gate
/// and no other rater.
pub(super) fn find_unsplit(labels: &[String], multi_label: bool, gates: &[String]) -> Option<Note> {
    let note = |label: &str, flag: String| {
        let message = format!(
            "{} counts as one label, but looks like a list. If it is a list, give `{flag}`. If it is not, give `--label-separator {NO_SEPARATOR}`.",
            quoted(label)
        );
        Note::new("label_lists", message)
    };
    if let Some(label) = labels.iter().find(|label| bracketed(label).is_some()) {
        return Some(note(label, "--multi-label".into()));
    }
    let whole: foldhash::HashSet<&str> = labels.iter().map(String::as_str).collect();
    SEPARATORS.iter().chain(&RARER_SEPARATORS).find_map(|separator| {
        let is_usual = SEPARATORS.contains(separator);
        let mut lists = labels.iter().filter(|label| split(label, separator).nth(1).is_some());
        let mut uses = HashMap::<&str, usize>::default();
        for part in lists.clone().flat_map(|label| split(label, separator)) {
            *uses.entry(part).or_default() += 1;
        }
        let is_list = |label: &&String| {
            let mut parts = split(label, separator);
            match (is_usual, multi_label) {
                (true, true) => parts.any(|part| whole.contains(part) || uses[part] > 1),
                (false, true) => parts.all(|part| whole.contains(part)),
                // With one label an item, `1,5` is a number.
                (true, false) if label.replace(',', ".").parse::<f64>().is_err() => {
                    parts.clone().any(|part| gates.iter().any(|gate| gate == part))
                        || parts.all(|part| whole.contains(part))
                }
                _ => false,
            }
        };
        let flag = format!("--label-separator {}", shell_word(&separator.replace('\n', "\\n")));
        lists.find(is_list).map(|label| note(label, flag))
    })
}
