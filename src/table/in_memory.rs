//! A table that a caller builds in memory.

use std::io::{self, Write};

use indexmap::IndexMap;
use serde_json::Value;

use super::{ReadOptions, Table};
use crate::base::error::{Error, Result};
use crate::base::spreadsheet::CsvWriter;
use crate::base::wording::counted;

/// What errors and pages call a table that is no file.
const NAME: &str = "the table in memory";

/// Named columns in memory, which are read as the same table would be from a CSV file.
///
/// A cell is the text of its value, and an empty text is an empty cell. Errors and notes count the
/// header as line 1, so the first row is line 2.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Columns(IndexMap<String, Vec<String>>);

impl Columns {
    /// A table with no column yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a column, or replaces the one of this name.
    #[must_use]
    pub fn with(mut self, name: &str, cells: impl IntoIterator<Item: ToString>) -> Self {
        self.0.insert(name.into(), cells.into_iter().map(|cell| cell.to_string()).collect());
        self
    }

    /// The cells of the column with exactly this name.
    pub fn get(&self, name: &str) -> Option<&[String]> {
        self.0.get(name).map(Vec::as_slice)
    }

    /// Each column's name and cells, in order.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &[String])> {
        self.0.iter().map(|(name, cells)| (name.as_str(), cells.as_slice()))
    }

    /// Each column as JSON values. An empty cell is null. A column holds numbers or booleans if
    /// all its other cells are such, and otherwise text.
    pub fn typed(&self) -> impl Iterator<Item = (&str, Vec<Value>)> {
        self.iter().map(|(name, cells)| {
            let all = |read: fn(&str) -> Option<Value>| -> Option<Vec<Value>> {
                cells
                    .iter()
                    .map(|it| if it.is_empty() { Some(Value::Null) } else { read(it) })
                    .collect()
            };
            let values = all(|cell| cell.parse().ok().map(Value::Number))
                .or_else(|| all(|cell| cell.to_ascii_lowercase().parse().ok().map(Value::Bool)))
                .or_else(|| all(|cell| Some(cell.into())));
            (name, values.unwrap_or_default())
        })
    }

    /// Reads CSV that this program wrote.
    pub(crate) fn from_csv(bytes: &[u8]) -> io::Result<Self> {
        let mut reader = csv::Reader::from_reader(bytes);
        let mut columns: IndexMap<_, _> =
            reader.headers()?.iter().map(|name| (name.to_owned(), Vec::new())).collect();
        for record in reader.records() {
            columns.values_mut().zip(&record?).for_each(|(cells, cell)| cells.push(cell.into()));
        }
        Ok(Self(columns))
    }

    /// The cells row by row. Fails unless the columns are equally long and have a row.
    fn rows(&self) -> Result<impl Iterator<Item = impl Iterator<Item = &str>>> {
        let rows = self.0.values().map(Vec::len).max().unwrap_or(0);
        let error = match self.iter().find(|(_, cells)| cells.len() < rows) {
            _ if rows == 0 => {
                Error::new("it has no rows").fix("add columns with a cell for each row")
            }
            Some((name, cells)) => {
                let cells = counted(cells.len() as u64, "cell", "cells");
                Error::new(format!("the column `{name}` has {cells}, and another has {rows}")).fix(
                    "give each column a cell for every row, with an empty text where none is known",
                )
            }
            None => {
                return Ok((0..rows).map(|row| self.0.values().map(move |cells| &*cells[row])));
            }
        };
        Err(error.in_file(NAME))
    }

    /// Leaves out the column `name` if all its cells are empty.
    pub(crate) fn without_empty(mut self, name: &str) -> Self {
        self.0.retain(|known, cells| known != name || cells.iter().any(|cell| !cell.is_empty()));
        self
    }

    pub(crate) fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut csv = CsvWriter::new(out);
        csv.row(self.0.keys())?;
        self.rows().map_err(io::Error::other)?.try_for_each(|row| csv.row(row))?;
        csv.finish()
    }

    pub(crate) fn to_table(&self, options: &ReadOptions) -> Result<Table> {
        Ok(Table::from_rows(NAME, &self.0.keys().collect::<Vec<_>>(), self.rows()?, options)
            .without_totals())
    }
}
