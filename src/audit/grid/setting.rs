//! A cell's swept parameters in words.

use indexmap::IndexSet;
use serde_json::Value;

use crate::audit::{GridBlock, Row, plain};

/// A label that is longer than this is cut short.
const MOST_LETTERS: usize = 60;

impl GridBlock {
    /// The value of a swept parameter in a row's cell. Of a list of kinds, it gives only the fields
    /// that the sweep changes, as in "share 0.9/0.1".
    pub(crate) fn setting(&self, row: &Row, name: &str) -> String {
        let joined = |values: &mut dyn Iterator<Item = &Value>| {
            values.map(plain).collect::<Vec<_>>().join("/")
        };
        let label = match row.cell.get(name) {
            Some(Value::Array(items)) if items.iter().all(Value::is_object) => {
                let describe = |field: &str| {
                    format!("{field} {}", joined(&mut items.iter().map(|item| &item[field])))
                };
                let swept = self.sweep.get(name).map_or(&[][..], Vec::as_slice);
                changing_fields(items, swept).map(describe).collect::<Vec<_>>().join(", ")
            }
            Some(Value::Array(items)) => joined(&mut items.iter()),
            Some(Value::Null) | None => "none".into(),
            Some(value) => plain(value),
        };
        match label.chars().count() > MOST_LETTERS {
            true => label.chars().take(MOST_LETTERS - 1).chain(['…']).collect(),
            false => label,
        }
    }

    /// Such as "people 40, cases 500", or the cell's id if nothing is swept.
    pub(crate) fn place(&self, row: &Row) -> String {
        let settings = self.sweep.keys().map(|name| format!("{name} {}", self.setting(row, name)));
        match self.sweep.is_empty() {
            true => format!("cell {}", row.cell_id),
            false => settings.collect::<Vec<_>>().join(", "),
        }
    }
}

/// The fields of `items` that differ among the `swept` lists, or all of them if none does.
fn changing_fields<'a>(items: &'a [Value], swept: &[Value]) -> impl Iterator<Item = &'a str> {
    let lists: Vec<_> = swept.iter().filter_map(Value::as_array).collect();
    let changes = |field: &&str| {
        // A field that is left out is 0.
        let column = |list: &[Value]| -> Vec<_> {
            list.iter().map(|item| item[*field].as_f64().unwrap_or(0.0)).collect()
        };
        lists.iter().any(|list| column(list) != column(lists[0]))
    };
    let objects = items.iter().filter_map(Value::as_object);
    let all: IndexSet<_> = objects.flat_map(|item| item.keys().map(String::as_str)).collect();
    let changing: IndexSet<_> = all.iter().copied().filter(changes).collect();
    if changing.is_empty() { all } else { changing }.into_iter()
}
