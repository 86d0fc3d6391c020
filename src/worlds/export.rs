//! What an export can do to a column of any kind of file, and the filters of a selection.

use std::borrow::Cow;

use aided_core::Rng;
use aided_sim::mistakes::{Garbled, Garbling, Selected, Selector};
use foldhash::{HashMap, HashSet};
use rand::RngExt;
use rand::seq::SliceRandom;

use crate::table::{Columns, Filter};

/// One file on its way out.
pub(super) struct Export<'a> {
    garbled: &'a Garbled,
    /// For each row, whether it is struck.
    pub marks: Vec<bool>,
}

impl<'a> Export<'a> {
    /// The column `unit` names each row's person or item, and `is_among` tells the rows that can be struck.
    pub(super) fn new(
        garbled: &'a Garbled,
        (columns, unit): (&Columns, &str),
        is_among: impl Fn(usize) -> bool,
        rng: &mut Rng,
    ) -> Self {
        let Some(units) = columns.stored(unit) else { return Self { garbled, marks: Vec::new() } };
        let (rows, share) = (0..units.codes.len(), garbled.share);
        let marks = match garbled.how {
            Garbling::None => Vec::new(),
            Garbling::Dropped | Garbling::Renamed => vec![rng.random_bool(share); rows.len()],
            _ if garbled.together => {
                let mut chosen = in_order(units.texts.iter());
                chosen.shuffle(rng);
                chosen.truncate((share * chosen.len() as f64).round() as usize);
                let chosen = HashSet::from_iter(chosen);
                let is_chosen = Vec::from_iter(units.texts.iter().map(|it| chosen.contains(it)));
                rows.map(|row| is_among(row) & is_chosen[units.codes[row] as usize]).collect()
            }
            _ => rows.map(|row| is_among(row) && rng.random_bool(share)).collect(),
        };
        Self { garbled, marks }
    }

    /// A numbering restarts whenever one of the columns `restarts_with` changes.
    pub(super) fn spoil(&self, columns: Columns, restarts_with: &[&str]) -> Columns {
        let Garbled { column, how, .. } = self.garbled;
        let Some(own) = columns.stored(column).filter(|_| self.marks.contains(&true)).cloned()
        else {
            return columns;
        };
        let cell = |row: usize| own.texts.get(own.codes[row]);
        let struck = || (0..own.codes.len()).filter(|&row| self.marks[row]);
        let changed = |columns: Columns, change: &dyn Fn(&str) -> String| {
            let keys =
                own.codes.iter().zip(&self.marks).map(|(code, &it)| 2 * code + u32::from(it));
            columns.with_keys(column, keys, |key| match own.texts.get(key / 2) {
                text if key % 2 == 1 && !text.is_empty() => change(text),
                text => text.into(),
            })
        };
        let each_column = |add: &dyn Fn(Columns, &str, Vec<&str>) -> Columns| {
            columns.names().fold(Columns::new(), |all, name| add(all, name, columns.texts(name)))
        };
        match how {
            Garbling::None | Garbling::Rated | Garbling::Estimated => columns,
            Garbling::Dropped => each_column(&|all, name, cells| {
                if name == column { all } else { all.with_texts(name, cells) }
            }),
            Garbling::Renamed => each_column(&|all, name, cells| {
                all.with_texts(&if name == column { unread_name(name) } else { name.into() }, cells)
            }),
            Garbling::Doubled => each_column(&|all, name, cells| {
                let copy = |row: usize| match name == column {
                    true => Cow::Owned(respelled(cells[row])),
                    false => Cow::Borrowed(cells[row]),
                };
                all.with_texts(name, cells.iter().map(|&it| it.into()).chain(struck().map(copy)))
            }),
            Garbling::Respelled => changed(columns, &respelled),
            Garbling::TimedOut => changed(columns, &|_| "timeout".into()),
            Garbling::Reversed => {
                let values = in_order(own.texts.iter());
                changed(columns, &|text| values[values.len() - 1 - rank(&values, text)].into())
            }
            Garbling::Restarted => {
                let keys = Vec::from_iter(restarts_with.iter().map(|name| columns.texts(name)));
                let key = |row: usize| Vec::from_iter(keys.iter().map(|cells| cells.get(row)));
                let mut parts = HashMap::<_, Vec<_>>::default();
                struck().for_each(|row| parts.entry(key(row)).or_default().push(row));
                let mut cells =
                    Vec::from_iter((0..own.codes.len()).map(|row| Cow::from(cell(row))));
                for rows in parts.into_values() {
                    let values = in_order(rows.iter().map(|&row| cell(row)));
                    for row in rows.into_iter().filter(|&row| !cell(row).is_empty()) {
                        cells[row] = (rank(&values, cell(row)) + 1).to_string().into();
                    }
                }
                columns.with_texts(column, cells)
            }
        }
    }
}

/// Numbers go by their size, and numbered names such as `c10` by their numbers.
fn compare(first: &str, second: &str) -> std::cmp::Ordering {
    match first.parse::<f64>().ok().and_then(|first| Some((first, second.parse::<f64>().ok()?))) {
        Some((first, second)) => first.total_cmp(&second),
        None => (first.len(), first).cmp(&(second.len(), second)),
    }
}

/// The values of `cells`, each once.
fn in_order<'a>(cells: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut seen = HashSet::default();
    let mut values = Vec::from_iter(cells.filter(|it| !it.is_empty() && seen.insert(*it)));
    values.sort_by(|a, b| compare(a, b));
    values
}

fn rank(values: &[&str], cell: &str) -> usize {
    values.partition_point(|value| compare(value, cell).is_lt())
}

/// `7` becomes `07`, `c7` becomes `C7`, and `yes` becomes `Y`.
fn respelled(cell: &str) -> String {
    match cell.rfind(|letter: char| letter.is_ascii_digit()) {
        _ if cell.parse::<f64>().is_ok() => format!("0{cell}"),
        Some(_) => cell.to_uppercase(),
        None => cell.chars().take(1).collect::<String>().to_uppercase(),
    }
}

/// A name under which no reader takes the column.
fn unread_name(name: &str) -> String {
    if name == "order" { "trial".into() } else { format!("{name}_1") }
}

/// The filters with which a file is read, to leave out the `ids` of the column `unit`. The column
/// that marks them has the value `kept` for the others.
pub(super) fn filters(
    selected: &Selected,
    (column, kept): (&str, &str),
    unit: &str,
    ids: impl Iterator<Item = String>,
) -> Vec<Filter> {
    match selected.by {
        Selector::Column if selected.is_on() => vec![Filter::keeping(column, kept)],
        Selector::Id => ids.map(|id| Filter::dropping(unit, &id)).collect(),
        Selector::Column | Selector::Rule => Vec::new(),
    }
}

/// Whether a column marks what a selection leaves out.
pub(super) fn is_marked(selected: &Selected) -> bool {
    selected.is_on() && selected.by != Selector::Id
}

#[cfg(test)]
mod tests {
    use aided_core::Seed;

    use super::*;

    fn spoilt(column: &str, how: Garbling, share: f64) -> String {
        let columns = Columns::new()
            .with("person", [7, 7, 7, 8])
            .with("condition", ["with", "without", "with", "with"])
            .with("order", [2, 9, 10, 4])
            .with("decision", ["yes", "no", "", "no"]);
        let garbled = Garbled { column: column.into(), how, share, ..Garbled::default() };
        let rng = &mut Seed::new(1).stream(0);
        let export = Export::new(&garbled, (&columns, "person"), |_| true, rng);
        let spoilt = export.spoil(columns, &["person", "condition"]);
        let own = spoilt.iter().filter(|(name, _)| [column, "trial"].contains(name));
        own.map(|(name, cells)| format!("{name}: {}", cells.join(" "))).collect()
    }

    #[test]
    fn each_way_to_garble_a_column_does_what_it_says() {
        use Garbling::*;
        for (column, how, expected) in [
            ("order", Dropped, ""),
            ("order", Renamed, "trial: 2 9 10 4"),
            ("order", Restarted, "order: 1 1 2 1"),
            ("order", Reversed, "order: 10 4 2 9"),
            ("decision", Reversed, "decision: no yes  yes"),
            ("decision", Respelled, "decision: Y N  N"),
            ("decision", TimedOut, "decision: timeout timeout  timeout"),
            ("person", Doubled, "person: 7 7 7 8 07 07 07 08"),
        ] {
            assert_eq!(spoilt(column, how, 1.0), expected);
        }
        let half = spoilt("person", Respelled, 0.5);
        assert!(["person: 07 07 07 8", "person: 7 7 7 08"].contains(&&*half), "{half}");
    }
}
