//! results.csv: writing it, and checking a stored one row by row.

use std::io::{self, Cursor, Write};
use std::path::Path;

use csv::StringRecord;
use indexmap::IndexSet;
use serde_json::Value;

use super::difference::are_close;
use super::folder::{CSV_NAME, JSON_NAME};
use crate::audit::run::world::fields;
use crate::audit::{AuditResults, Differences, Parameters, Row};
use crate::base::error::Result;
use crate::base::files;
use crate::base::spreadsheet::{CsvWriter, inert};
use crate::base::wording::printable;

/// A value without JSON's quotes; empty for null.
pub(crate) fn plain(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

/// A row's fields, with one for each parameter in place of `cell`.
pub(crate) fn flatten(row: &Row) -> Parameters {
    let mut flat = fields(row);
    if let Some(Value::Object(cell)) = flat.shift_remove("cell") {
        for (name, value) in cell {
            // A caller's own world may well have a parameter called `bias` or `truth`.
            flat.insert(
                if flat.contains_key(&name) { format!("cell.{name}") } else { name },
                value,
            );
        }
    }
    flat
}

/// The columns that the table has even if it has no row.
fn first_columns() -> IndexSet<String> {
    ["block", "claim", "cell_id", "interval"].map(String::from).into()
}

fn cell(flat: &Parameters, name: &str) -> String {
    flat.get(name).map_or(String::new(), plain)
}

impl AuditResults {
    /// The rows as results.csv has them, with a field for each parameter of the cell.
    pub fn flat_rows(&self) -> impl Iterator<Item = Parameters> {
        self.results.iter().map(flatten)
    }

    pub(in crate::audit) fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut header = first_columns();
        header.extend(self.flat_rows().flatten().map(|(name, _)| name));
        let mut csv = CsvWriter::new(out);
        csv.row(&header)?;
        for flat in self.flat_rows() {
            csv.row(header.iter().map(|name| cell(&flat, name)))?;
        }
        csv.finish()
    }
}

/// The table beside a results.json, which must say the same.
pub(in crate::audit) struct StoredTable {
    header: StringRecord,
    records: csv::StringRecordsIntoIter<Cursor<String>>,
    /// The columns that the rows so far call for.
    wanted: IndexSet<String>,
    rows_wanted: usize,
    rows_found: usize,
}

impl StoredTable {
    pub fn beside(results: &Path) -> Result<Option<Self>> {
        let path = results.with_file_name(CSV_NAME);
        if !results.ends_with(JSON_NAME) || !path.exists() {
            return Ok(None);
        }
        let mut records = csv::ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .from_reader(Cursor::new(files::read_text(&path)?))
            .into_records();
        let header = records.by_ref().flatten().next().unwrap_or_default();
        Ok(Some(Self { header, records, wanted: first_columns(), rows_wanted: 0, rows_found: 0 }))
    }

    /// Compares the next line with `row`, or passes over it when there is no row to compare with.
    pub fn compare_next(&mut self, row: Option<&Row>, found: &mut Differences) {
        let (record, flat) = (self.records.by_ref().flatten().next(), row.map(flatten));
        self.rows_wanted += 1;
        self.rows_found += usize::from(record.is_some());
        let Some(flat) = flat else { return };
        for name in flat.keys() {
            if !self.wanted.contains(name) {
                self.wanted.insert(name.clone());
            }
        }
        let Some(record) = record else { return };
        let place = format!("{CSV_NAME}, line {}", self.rows_found + 1);
        if record.len() != self.header.len() {
            let (cells, columns) = (record.len(), self.header.len());
            return found.add(format_args!("{place}: it has {cells} cells for {columns} columns"));
        }
        for (name, stored) in self.header.iter().zip(&record) {
            let right = cell(&flat, name);
            let same_number = || {
                stored.parse().is_ok_and(|it| right.parse().is_ok_and(|right| are_close(it, right)))
            };
            // Earlier versions spelled control characters out.
            let same_text = [&*right, &printable(&right)].iter().any(|it| inert(it) == stored);
            if !same_text && !same_number() {
                found
                    .add(format_args!("{place}: {name} is stored as `{stored}`, but is `{right}`"));
            }
        }
    }

    /// Checks the number of rows and the header. `complete` says that every row was compared.
    pub fn finish(self, complete: bool, found: &mut Differences) {
        let (rows, wanted) = (self.rows_found + self.records.count(), self.rows_wanted);
        if rows != wanted {
            found.add(format_args!("{CSV_NAME} has {rows} rows, and the grid has {wanted}"));
        }
        let mut columns = IndexSet::new();
        for name in &self.header {
            if !columns.insert(name) {
                found.add(format_args!("{CSV_NAME}: the column `{name}` is repeated"));
            } else if complete && !self.wanted.contains(name) {
                found.add(format_args!("{CSV_NAME}: the column `{name}` does not belong there"));
            }
        }
        for name in self.wanted.iter().filter(|name| !columns.contains(name.as_str())) {
            found.add(format_args!("{CSV_NAME}: the column `{name}` is missing"));
        }
    }
}
