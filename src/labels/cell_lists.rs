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

/// What stands around the items of a list in Python, NumPy, R and PostgreSQL.
const BRACKETS: [(&str, &str); 6] =
    [("[", "]"), ("{", "}"), ("(", ")"), ("c(", ")"), ("list(", ")"), ("set(", ")")];

/// The labels of a list as a program prints it: `["a", "b"]`, `['a' 'b']`, `('a',)`, `c("a", "b")`,
/// `{a,b}`, or Label Studio's `{"choices": [..]}` and `[{"taxonomy": [[..]]}]`.
pub(super) fn bracketed(cell: &str) -> Option<Vec<String>> {
    if cell == "character(0)" {
        return Some(Vec::new());
    }
    let in_array = cell.strip_prefix("array(").and_then(|rest| Some(&rest[..=rest.rfind(']')?]));
    let cell = in_array.unwrap_or(cell);
    let inside = |(start, end): &(&str, &str)| cell.strip_prefix(start)?.strip_suffix(end);
    let items = BRACKETS.iter().find_map(inside)?;
    let nested =
        || serde_json::from_str(cell).or_else(|_| serde_json::from_str(&as_json(cell))).ok();
    // A label such as `(none)` is no tuple.
    let is_remark = cell.starts_with('(') && !items.is_empty() && !items.contains([',', '\'', '"']);
    nested().and_then(|json| labels_in(&json)).or_else(|| flat_items(items).filter(|_| !is_remark))
}

fn labels_in(json: &Value) -> Option<Vec<String>> {
    let label = |value: &Value| match value {
        Value::String(text) => Some(text.trim().to_owned()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    };
    let of_item = |item: &Value| match item {
        // A taxonomy gives each label as its path.
        Value::Array(path) => {
            Some(vec![path.iter().map(label).collect::<Option<Vec<_>>>()?.join(" > ")])
        }
        Value::Object(_) => labels_in(item),
        _ => label(item).map(|label| vec![label]),
    };
    match json {
        Value::Array(items) => {
            Some(items.iter().map(of_item).collect::<Option<Vec<_>>>()?.concat())
        }
        Value::Object(object) if object.len() == 1 => labels_in(object.values().next()?),
        _ => None,
    }
}

/// Items in quotes or without, between commas or, as NumPy prints them, between spaces.
fn flat_items(mut rest: &str) -> Option<Vec<String>> {
    let is_numbers = rest.split_whitespace().all(|word| word.parse::<f64>().is_ok());
    let mut items = Vec::new();
    loop {
        rest = rest.trim_start_matches(|c: char| c.is_whitespace() || c == ',');
        // NumPy 2 prints an item of a Python list as `np.str_('a')`.
        let typed = rest.strip_prefix("np.").and_then(|it| Some(it.split_once('(')?.1));
        let start = typed.unwrap_or(rest);
        let (item, after) = match start.chars().next() {
            None => return Some(items),
            Some(quote @ ('\'' | '"')) => start[1..].split_once(quote)?,
            Some(_) => {
                let is_end = |c: char| {
                    c == ',' || typed.is_some() && c == ')' || is_numbers && c.is_whitespace()
                };
                let (item, after) = start.split_at(start.find(is_end).unwrap_or(start.len()));
                // NumPy puts dots in place of the middle of a long list.
                if item.contains(['[', ']', '{', '}', '"']) || item.contains("...") {
                    return None;
                }
                (item.strip_suffix('.').filter(|_| is_numbers).unwrap_or(item), after)
            }
        };
        rest = if typed.is_some() { after.strip_prefix(')')? } else { after };
        if !rest.is_empty() && !rest.starts_with(|c: char| c.is_whitespace() || c == ',') {
            return None;
        }
        items.push(item.trim().into());
    }
}

/// Whether `label` is a list or a piece of one that could not be taken apart.
fn is_unread_list(label: &str) -> bool {
    let has_brackets = label.starts_with(['[', '{']) || label.ends_with([']', '}']);
    has_brackets && label.contains(['"', '\'']) && bracketed(label).is_none()
}

/// A note on the first such label. No separator would give its labels.
pub(super) fn find_unread(labels: &[String]) -> Option<Note> {
    let message = format!(
        "{} counts as one label, but its brackets and quotes look like those of a list that cannot be read. Write each list as [\"a\", \"b\"]. If it is one label, give `--label-separator {NO_SEPARATOR}`.",
        quoted(labels.iter().find(|label| is_unread_list(label))?)
    );
    Some(Note::new("label_lists", message))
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
    // `[unsure]` may well be one label.
    let is_list = |label: &&String| {
        bracketed(label).is_some_and(|items| {
            items.len() != 1 || label.contains(['"', '\'']) || items[0].parse::<f64>().is_ok()
        })
    };
    if let Some(label) = labels.iter().find(is_list) {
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
