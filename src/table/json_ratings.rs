//! A file that is one JSON object of the form `{rater: {item: label}}`, read as one row a label.

use std::borrow::Cow;
use std::fmt;

use foldhash::HashSet;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::column_builder::ColumnBuilder;
use super::draft::Draft;
use super::row::trimmed;
use super::spelling::name_key;
use crate::base::line::count_line_ends;
use crate::base::note::Note;

/// pandas writes a table as `{column: {row: value}}`, which has the same shape. These names give it away.
const COLUMN_NAMES: [&str; 7] = ["item", "item_id", "id", "rater", "label", "case", "decision"];

/// Whether the file starts with an object whose first value is an object or a list.
pub(super) fn may_start(start: &[u8]) -> bool {
    let Some(rest) = start.trim_ascii_start().strip_prefix(b"{") else { return false };
    let mut keys = serde_json::Deserializer::from_slice(rest).into_iter::<&RawValue>();
    let after_key = keys.next().and_then(Result::ok).map(|_| &rest[keys.byte_offset()..]);
    let value = after_key.and_then(|rest| rest.trim_ascii_start().strip_prefix(b":"));
    value.is_some_and(|value| matches!(value.trim_ascii_start(), [b'{' | b'[', ..]))
}

/// The columns `rater`, `item` and `label`, unless `text` has another shape.
pub(super) fn read(text: &str, draft: &mut Draft) -> Option<Vec<ColumnBuilder>> {
    let raters = members(text)?;
    let is_column = |name: &str| COLUMN_NAMES.iter().any(|it| name_key(it) == name_key(name));
    let mut rows = Vec::new();
    for (rater, labels) in &raters {
        let labels = members(labels).filter(|_| !is_column(rater))?;
        rows.extend(labels.into_iter().map(|(item, label)| (rater, item, label)));
    }
    // Raters have items in common, and the sections of a single record have no keys in common.
    let items: HashSet<&str> = rows.iter().map(|row| &*row.1).collect();
    if rows.iter().any(|row| row.2.starts_with('{'))
        || raters.len() > 1 && items.len() == rows.len()
    {
        return None;
    }
    let label_text = |label| if label == "null" { Some("".into()) } else { unquoted(label).ok() };
    let labels: Vec<_> = rows.iter().map(|row| label_text(row.2)).collect::<Option<_>>()?;

    draft.header = ["rater", "item", "label"].map(String::from).into();
    let (mut columns, mut line, mut counted_to) = (draft.empty_columns(), 1, 0);
    for (row, ((rater, item, written), label)) in rows.iter().zip(&labels).enumerate() {
        let offset = written.as_ptr().addr() - text.as_ptr().addr();
        line += count_line_ends(&text.as_bytes()[counted_to..offset]);
        counted_to = offset;
        for (column, cell) in columns.iter_mut().zip([rater, item, label]) {
            column.set(row, cell.as_bytes(), trimmed(cell.as_bytes(), 0..cell.len()));
        }
        draft.origin.lines.push(line);
    }
    let message = "The JSON was read as {rater: {item: label}}. If the items are the outer keys, \
                   give --map item=rater --map rater=item.";
    draft.notes.push(Note::new("nested_json", message));
    Some(columns)
}

/// Each key of `object`, with its value as written. A key that is repeated is kept, so that the
/// second rating can be refused at its line.
pub(super) fn members(object: &str) -> Option<Vec<(Cow<'_, str>, &str)>> {
    let mut parser = serde_json::Deserializer::from_str(object);
    let written = parser.deserialize_map(Members).ok()?;
    parser.end().ok()?;
    written.into_iter().map(|(key, value)| Some((unquoted(key.get()).ok()?, value.get()))).collect()
}

struct Members;

impl<'a> Visitor<'a> for Members {
    type Value = Vec<(&'a RawValue, &'a RawValue)>;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut members: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| members.next_entry().transpose()).collect()
    }
}

/// The text of a JSON string; any other value is its own text.
pub(super) fn unquoted(value: &str) -> serde_json::Result<Cow<'_, str>> {
    match value.strip_prefix('"').and_then(|value| value.strip_suffix('"')) {
        Some(text) if text.contains('\\') => serde_json::from_str(value).map(Cow::Owned),
        text => Ok(text.unwrap_or(value).into()),
    }
}
