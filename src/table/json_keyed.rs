//! A file that is one JSON object whose values are rows, such as `{person: [row, row]}`.

use std::borrow::Cow;

use foldhash::HashSet;
use serde_json::value::RawValue;

use super::json_ratings::members;
use super::setting_values::Mapping;
use super::spelling::name_key;

/// The starts of names that only the row of a study has.
const OF_STUDIES: [&str; 4] = ["condition", "decision", "scorewith", "secondswith"];
/// Other names that are far likelier those of fields than those of items.
#[rustfmt::skip]
const FIELDS: [&str; 16] = [
    "person", "personid", "case", "caseid", "reference", "output", "correct", "score", "rating",
    "seconds", "order", "item", "rater", "label", "reviewer", "action",
];
/// A row may stand below a person and a case, and no deeper.
const KEY_COLUMNS: [&str; 2] = ["key", "key_2"];

/// The text of one row, and the column and text of each key that it stands under.
pub(super) struct KeyedRow<'a> {
    pub object: &'a str,
    pub keys: Vec<(&'static str, Cow<'a, str>)>,
    names: Vec<String>,
}

/// The rows of `file`, unless it has another shape. The columns of `map` count as fields.
pub(super) fn rows<'a>(file: &'a str, map: &[Mapping]) -> Option<Vec<KeyedRow<'a>>> {
    let mapped: HashSet<String> = map.iter().map(|it| name_key(&it.column)).collect();
    let mut rows = Vec::new();
    for (key, value) in members(file)? {
        add_rows(value, vec![(KEY_COLUMNS[0], key)], &mapped, &mut rows)?;
    }
    // Rows have names in common, and the sections of a single record have none.
    let [first, second, ..] = &rows[..] else { return None };
    let shared: HashSet<&String> = first.names.iter().collect();
    second.names.iter().find(|name| shared.contains(name))?;
    let names = || rows.iter().flat_map(|row| &row.names);
    let is_by_person = names().any(|name| is_of_study(name))
        && !names().any(|name| name.starts_with("person"))
        && !map.iter().any(|it| name_key(&it.field) == "person")
        && rows.iter().all(|row| row.keys.len() == 1)
        && rows.iter().any(|row| row.keys[0].1 != first.keys[0].1)
        // pandas keys rows by their numbers, and one row for each of those is no person's work.
        && !rows.iter().enumerate().all(|(place, row)| row.keys[0].1 == place.to_string());
    rows.iter_mut().filter(|_| is_by_person).for_each(|row| row.keys[0].0 = "person");
    Some(rows)
}

fn is_of_study(name: &str) -> bool {
    OF_STUDIES.iter().any(|start| name.starts_with(start))
}

fn add_rows<'a>(
    value: &'a str,
    keys: Vec<(&'static str, Cow<'a, str>)>,
    mapped: &HashSet<String>,
    rows: &mut Vec<KeyedRow<'a>>,
) -> Option<()> {
    let names_of = |object| Some(Vec::from_iter(members(object)?.iter().map(|it| name_key(&it.0))));
    if value.starts_with('[') {
        for object in serde_json::from_str::<Vec<&RawValue>>(value).ok()? {
            let object = object.get();
            rows.push(KeyedRow { object, keys: keys.clone(), names: names_of(object)? });
        }
        return Some(());
    }
    let names = names_of(value)?;
    let is_field = |name: &&String| {
        is_of_study(name) || FIELDS.contains(&name.as_str()) || mapped.contains(*name)
    };
    // Items such as `decision1` and `decision2` are numbered, and fields are not.
    let fields = names
        .iter()
        .filter(is_field)
        .filter(|it| !it.ends_with(char::is_numeric) || mapped.contains(*it));
    let fields = fields.count();
    if fields >= 2 && 10 * fields >= names.len() {
        rows.push(KeyedRow { object: value, keys, names });
        return Some(());
    }
    let column = KEY_COLUMNS.get(keys.len())?;
    members(value)?.into_iter().try_for_each(|(key, value)| {
        add_rows(value, [&keys[..], &[(*column, key)]].concat(), mapped, rows)
    })
}
