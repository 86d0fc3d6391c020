//! A table that a caller builds in memory.

use std::io::{self, Write};
use std::iter::once;
use std::path::Path;
use std::sync::OnceLock;

use indexmap::IndexMap;
use rayon::iter::Either;
use serde_json::Value;

use super::texts::Texts;
use crate::base::error::{Error, Result};
use crate::base::files::Batch;
use crate::base::spreadsheet::{self, unmarked};
use crate::base::wording::counted;

/// What errors and pages call a table that is no file.
pub(super) const NAME: &str = "the table in memory";

/// Named columns in memory, which are read as the same table would be from a CSV file.
///
/// A cell is the text of its value, and an empty text is an empty cell. Errors and notes count the
/// header as line 1, so the first row is line 2.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Columns(IndexMap<String, Stored>);

/// An audit makes thousands of tables a second, so cells share their texts, and a cell gets a string
/// of its own only on request.
#[derive(Clone, Debug, Default, Eq)]
pub(crate) struct Stored {
    /// In the order of their first rows. Two may be equal.
    pub texts: Texts,
    /// For each row, the place of its text.
    pub codes: Vec<u32>,
    strings: OnceLock<Vec<String>>,
}

impl Stored {
    fn push(&mut self, text: &str) {
        self.codes.push(self.texts.len() as u32);
        self.texts.push(text);
    }

    fn cells(&self) -> impl Iterator<Item = &str> {
        self.codes.iter().map(|&code| self.texts.get(code))
    }

    fn strings(&self) -> &[String] {
        self.strings.get_or_init(|| self.cells().map(String::from).collect())
    }
}

impl PartialEq for Stored {
    fn eq(&self, other: &Self) -> bool {
        self.cells().eq(other.cells())
    }
}

impl Columns {
    /// A table with no column yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a column, or replaces the one of this name.
    #[must_use]
    pub fn with(self, name: &str, cells: impl IntoIterator<Item: ToString>) -> Self {
        self.with_texts(name, cells.into_iter().map(|cell| cell.to_string()))
    }

    /// As [`Self::with`], without a copy of each cell on the way.
    pub(crate) fn with_texts(
        mut self,
        name: &str,
        cells: impl IntoIterator<Item: AsRef<str>>,
    ) -> Self {
        let mut own = Stored::default();
        cells.into_iter().for_each(|cell| own.push(cell.as_ref()));
        self.0.insert(name.into(), own);
        self
    }

    /// As [`Self::with`], from a small number for each row and the `text` of each number.
    pub(crate) fn with_keys<T: AsRef<str>>(
        mut self,
        name: &str,
        keys: impl IntoIterator<Item: Into<u32>>,
        text: impl Fn(u32) -> T,
    ) -> Self {
        let (mut own, mut codes_of_keys) = (Stored::default(), Vec::new());
        let code = |key: u32| {
            if codes_of_keys.len() <= key as usize {
                codes_of_keys.resize(key as usize + 1, None);
            }
            *codes_of_keys[key as usize].get_or_insert_with(|| {
                own.texts.push(text(key).as_ref());
                own.texts.len() as u32 - 1
            })
        };
        own.codes = keys.into_iter().map(Into::into).map(code).collect();
        self.0.insert(name.into(), own);
        self
    }

    /// The column with exactly this name, as it is kept.
    pub(crate) fn stored(&self, name: &str) -> Option<&Stored> {
        self.0.get(name)
    }

    /// As [`Self::get`]. It is empty if there is no such column.
    pub(crate) fn texts(&self, name: &str) -> Vec<&str> {
        self.0.get(name).map_or_else(Vec::new, |own| own.cells().collect())
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// The cells of the column with exactly this name.
    pub fn get(&self, name: &str) -> Option<&[String]> {
        self.0.get(name).map(Stored::strings)
    }

    /// Each column's name and cells, in order.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &[String])> {
        self.0.iter().map(|(name, cells)| (name.as_str(), cells.strings()))
    }

    /// Each column as JSON values. An empty cell is null. A column holds numbers or booleans if
    /// they spell all its other cells exactly, and otherwise text, so `007` and `1.10` stay as they are.
    pub fn typed(&self) -> impl Iterator<Item = (&str, Vec<Value>)> {
        self.iter().map(|(name, cells)| {
            let all = |read: &dyn Fn(&str) -> Option<Value>| -> Option<Vec<Value>> {
                cells
                    .iter()
                    .map(|it| if it.is_empty() { Some(Value::Null) } else { read(it) })
                    .collect()
            };
            let booleans = |words: [&str; 2]| {
                all(&|cell| words.contains(&cell).then(|| (cell == words[1]).into()))
            };
            let values = all(&exact_number)
                .or_else(|| booleans(["false", "true"]))
                .or_else(|| booleans(["False", "True"]))
                .or_else(|| all(&|cell| Some(cell.into())));
            (name, values.unwrap_or_default())
        })
    }

    /// Writes the table as CSV, or as a workbook if `path` ends in .xlsx. No cell can run as a
    /// formula there. It never replaces a file.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<()> {
        let batch = Batch::default();
        spreadsheet::add_table(&batch, path.as_ref(), self.lines()?)?;
        batch.create()
    }

    /// Reads CSV that this program wrote.
    pub(crate) fn from_csv(bytes: &[u8]) -> io::Result<Self> {
        let mut reader = csv::Reader::from_reader(bytes);
        let mut columns: IndexMap<_, _> = reader
            .headers()?
            .iter()
            .map(|name| (unmarked(name).to_owned(), Stored::default()))
            .collect();
        for record in reader.records() {
            for (cells, cell) in columns.values_mut().zip(&record?) {
                cells.push(unmarked(cell));
            }
        }
        Ok(Self(columns))
    }

    /// The header, and then the rows.
    fn lines(&self) -> Result<impl Iterator<Item = impl Iterator<Item = &str>>> {
        let (rows, columns) = self.checked().map_err(|error| error.in_file(NAME))?;
        let row =
            move |row| Either::Right(columns.clone().map(move |it| it.texts.get(it.codes[row])));
        Ok(once(Either::Left(self.names())).chain((0..rows).map(row)))
    }

    /// The number of rows, and the cells of each column. Fails unless the columns are equally long
    /// and have a row.
    pub(super) fn checked(&self) -> Result<(usize, impl Iterator<Item = &Stored> + Clone)> {
        let rows = self.0.values().map(|it| it.codes.len()).max().unwrap_or(0);
        if rows == 0 {
            return Err(Error::new("it has no rows").fix("add columns with a cell for each row"));
        }
        for (name, Stored { texts, codes, .. }) in &self.0 {
            if codes.len() < rows {
                let cells = counted(codes.len() as u64, "cell", "cells");
                let cause = format!("the column `{name}` has {cells}, and another has {rows}");
                return Err(Error::new(cause).fix(
                    "give each column a cell for every row, with an empty text where none is known",
                ));
            } else if u32::try_from(texts.data.len()).is_err() {
                let cause = format!("the column `{name}` holds more than 4 GiB of text");
                return Err(Error::new(cause).fix("leave that column out"));
            }
        }
        Ok((rows, self.0.values()))
    }

    pub(crate) fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        spreadsheet::write_csv(self.lines().map_err(io::Error::other)?, out)
    }
}

/// A larger whole number would lose digits as a float, which an empty cell makes of it in a data frame.
fn exact_number(cell: &str) -> Option<Value> {
    const EXACT_BELOW: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;
    let number = cell.parse::<f64>().ok().filter(|it| it.abs() < EXACT_BELOW && cell != "-0")?;
    let value = if number.fract() == 0.0 { (number as i64).into() } else { number.into() };
    (number.to_string() == cell).then_some(value)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_cell_becomes_a_number_only_if_that_spells_it_again() {
        let typed = |cell| Columns::new().with("a", ["2", cell]).typed().next().unwrap().1;
        for text in ["007", "1.10", "1.0", "1e3", "+1", "-0", "9007199254740993", "inf", "NaN"] {
            assert_eq!(typed(text), ["2", text]);
        }
        assert_eq!(typed("-0.00001"), [json!(2), json!(-0.00001)]);
        assert_eq!(typed(""), [json!(2), Value::Null]);
    }

    #[test]
    fn cells_that_share_their_texts_are_read_as_if_each_had_its_own() {
        let (keys, texts) = ([4_u32, 0, 4, 2, 1, 0, 3], ["a", "", " a", "b", "c"]);
        let shared = Columns::new().with_keys("x", keys, |key| texts[key as usize]);
        let plain = Columns::new().with("x", keys.map(|key| texts[key as usize]));
        assert_eq!(shared, plain);
        for columns in [shared, plain] {
            let table = columns.to_table(&Default::default()).unwrap();
            let column = table.find("x").unwrap();
            assert_eq!(Vec::from_iter(column.values().iter()), ["c", "a", "", "b"]);
            assert_eq!(column.codes(), [0, 1, 0, 1, 2, 1, 3]);
        }
    }

    #[test]
    fn text_comes_back_from_csv_as_it_went_in() {
        let (table, mut file) = (Columns::new().with("+a", ["+ve", "'=1", "a\r\nb"]), Vec::new());
        table.write_csv(&mut file).unwrap();
        assert_eq!(Columns::from_csv(&file).unwrap(), table);
    }
}
