//! Bytes to rows, once for every kind of file: formats, encodings, column names and filters.
//!
//! [`Table::read`] gives columns of trimmed text. A kind of file lists its [`Field`]s,
//! [`Table::bind`] finds their columns, and [`Binding::filtered`] applies `--where`. The kind then
//! checks the rows, and reports their faults together through [`BadRows`]. [`Table::read_all`] and
//! [`Table::reshaped`] make one table of several files.

mod bad_rows;
mod batch;
mod binding;
mod bytes;
mod cells;
mod checks;
mod closing_rows;
mod column;
mod column_builder;
mod completion;
mod conventions;
mod delimited;
mod draft;
mod duration;
mod exports;
pub(crate) mod features;
mod file_copies;
mod file_names;
mod filter;
mod gather;
mod header;
mod ids;
mod imrmc;
mod in_memory;
mod join;
mod json;
mod json_keyed;
mod json_ratings;
mod limits;
mod missing;
mod number;
mod open;
mod options;
mod origin;
mod other_formats;
mod parquet;
pub(crate) mod paths;
mod query;
mod quotes;
mod recode;
mod records;
mod row;
mod setting_values;
mod short_rows;
mod spelling;
mod stack;
mod stream;
#[cfg(test)]
pub(crate) mod tests;
mod texts;
mod timestamp;
mod timestamp_formats;
mod workbook;

use std::io::{self};
use std::sync::Arc;

pub(crate) use self::origin::FileDigest;
pub(crate) use self::parquet::THREAD as PARQUET_THREAD;
pub(crate) use self::setting_values::{Join, NamedFile};
pub(crate) use bad_rows::BadRows;
pub(crate) use binding::{Binding, Field};
pub(crate) use column::Column;
pub(crate) use conventions::Numbers;
pub(crate) use filter::{Dropped, Filter, Filters, dropped_note};
pub(crate) use ids::{first_spellings, key as id_key};
pub use in_memory::Columns;
pub(crate) use missing::MissingCodes;
pub(crate) use options::{Flag, ReadOptions};
pub(crate) use recode::Recode;
pub(crate) use setting_values::{
    ColumnName, Cut, DateOrder, DecimalMark, List, Mapping, assignments, codes, joins,
};
pub(crate) use spelling::{
    fold, is_error_value, is_no_value, is_placeholder, listed, name_key, quoted, shell_word,
};

use self::origin::Origin;
use crate::base::error::{Error, Result};
use crate::base::line::Line;
use crate::base::note::Note;
use crate::base::wording::nearest;

/// Named columns of equal length. Cloning shares the cells.
#[derive(Clone, Debug)]
pub(crate) struct Table {
    origin: Arc<Origin>,
    header: Vec<String>,
    /// The header as [`name_key`] spells it.
    keys: Vec<String>,
    columns: Vec<Column>,
    notes: Vec<Note>,
    digests: Arc<[FileDigest]>,
    unmatched: Vec<Unmatched>,
    dropped: Vec<Dropped>,
}

impl Table {
    fn new(
        origin: Arc<Origin>,
        columns: Vec<Column>,
        notes: Vec<Note>,
        digests: Arc<[FileDigest]>,
    ) -> Self {
        let header: Vec<String> = columns.iter().map(|column| column.name().into()).collect();
        let keys = header.iter().map(|name| name_key(name)).collect();
        Self {
            origin,
            header,
            keys,
            columns,
            notes,
            digests,
            unmatched: Vec::new(),
            dropped: Vec::new(),
        }
    }

    /// The same rows, with other columns.
    fn with_columns(&self, columns: Vec<Column>) -> Self {
        let table =
            Self::new(self.origin.clone(), columns, self.notes.clone(), self.digests.clone());
        Self { dropped: self.dropped.clone(), ..table }
    }

    pub(crate) fn name(&self) -> &str {
        &self.origin.name
    }

    /// The file or files, as words of a command line.
    pub(crate) fn arguments(&self) -> &str {
        &self.origin.arguments
    }

    pub(crate) fn rows(&self) -> usize {
        self.origin.lines.rows()
    }

    /// The line of its file on which `row`, from 0, starts. A cell that may have been joined has a
    /// line of its own: see [`Column::line`].
    pub(crate) fn line(&self, row: usize) -> Line {
        self.origin.line(row)
    }

    pub(crate) fn header(&self) -> &[String] {
        &self.header
    }

    /// The columns, in the order of the header.
    pub(crate) fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// The one column of this name, in any letter case and spacing.
    pub(crate) fn column(&self, name: &str) -> Option<&Column> {
        let [index] = self.called(name)[..] else { return None };
        Some(&self.columns[index])
    }

    /// As [`Self::column`], for a column that will be read. The error for an unknown name shows the
    /// header and suggests one.
    pub(crate) fn find(&self, name: &str) -> Result<&Column> {
        let column = &self.columns[self.index_of(name)?];
        column.require_calculated().map(|()| column)
    }

    /// As [`Self::find`], with a `fix` of the caller's own for a column that is not there.
    pub(crate) fn find_or(&self, name: &str, fix: &str) -> Result<&Column> {
        self.find(name)
            .map_err(|error| if self.named(name).is_empty() { error.fix(fix) } else { error })
    }

    /// What was skipped, dropped or reinterpreted.
    pub(crate) fn notes(&self) -> &[Note] {
        &self.notes
    }

    pub(crate) fn add_notes(&mut self, notes: impl IntoIterator<Item = Note>) {
        self.notes.extend(notes);
    }

    /// For rows that were taken from a file with this digest.
    pub(crate) fn with_digest(self, sha256: String) -> Self {
        let digest = FileDigest { name: self.name().into(), sha256, is_joined: false };
        Self { digests: [digest].into(), ..self }
    }

    /// What each filter that made this table did.
    pub(crate) fn dropped(&self) -> &[Dropped] {
        &self.dropped
    }

    /// Each file that was read: those that were stacked, and then those that were joined.
    pub(crate) fn digests(&self) -> &[FileDigest] {
        &self.digests
    }

    /// These rows, which must rise, with their lines. Values that none of them has are dropped.
    pub(crate) fn select(&self, rows: &[u32]) -> Self {
        let origin = Arc::new(self.origin.select(rows));
        let mut columns = Vec::new();
        // The columns of each joined table stand together, and share an origin.
        for alike in self.columns.chunk_by(|a, b| Arc::ptr_eq(&a.origin, &b.origin)) {
            let origin = match Arc::ptr_eq(&alike[0].origin, &self.origin) {
                true => origin.clone(),
                false => Arc::new(alike[0].origin.select(rows)),
            };
            columns.extend(alike.iter().map(|column| column.select(rows, &origin)));
        }
        let selected = Self::new(origin, columns, self.notes.clone(), self.digests.clone());
        Self { dropped: self.dropped.clone(), ..selected }
    }

    /// The header, and then the rows.
    pub(crate) fn lines(&self) -> impl Iterator<Item = impl Iterator<Item = &str>> {
        (0..=self.rows()).map(|line| {
            self.columns
                .iter()
                .map(move |it| line.checked_sub(1).map_or(it.name(), |row| it.text(row)))
        })
    }

    pub(crate) fn write_csv(&self, out: &mut dyn io::Write) -> io::Result<()> {
        crate::base::spreadsheet::write_csv(self.lines(), out)
    }

    /// A command that checks this file with the `suggested` flags added, for a user to paste.
    pub(crate) fn command_line(&self, options: &ReadOptions, suggested: &[Flag]) -> String {
        options.command_line(&self.origin.arguments, suggested)
    }

    fn named(&self, name: &str) -> Vec<usize> {
        let key = name_key(name);
        (0..self.header.len()).filter(|&index| self.keys[index] == key).collect()
    }

    /// As [`Self::named`], where a column with exactly this name goes before other spellings.
    fn called(&self, name: &str) -> Vec<usize> {
        let mut found = self.named(name);
        if found.iter().any(|&index| self.header[index] == name) {
            found.retain(|&index| self.header[index] == name);
        }
        found
    }

    fn index_of(&self, name: &str) -> Result<usize> {
        match self.called(name)[..] {
            [index] => Ok(index),
            [] => {
                let known: Vec<&str> = self.header.iter().map(String::as_str).collect();
                let fix =
                    nearest(name, &known).map(|known| format!("did you mean {}?", quoted(known)));
                Err(self
                    .header_error(format!("there is no column {}", quoted(name)))
                    .fix(fix.unwrap_or("use one of those names".into())))
            }
            _ => Err(self
                .header_error(format!("several columns are called {}", quoted(name)))
                .fix("rename all but one")),
        }
    }

    fn header_error(&self, cause: String) -> Error {
        let found = match self.origin.header_line {
            _ if self.digests.len() > 1 => "the columns of all the files are".into(),
            Some(line) => format!("the header on line {line} has"),
            None => "its columns are".into(),
        };
        Error::new(cause)
            .in_file(self.name())
            .detail(format!("{found} {}", listed(&self.header, 40)))
    }
}

/// Keys that a joined table lacks. They are refused once it is known which rows `--where` drops.
#[derive(Clone, Debug)]
struct Unmatched {
    keys: Column,
    /// For each code of `keys`, the row of the joined table that has it.
    matches: Arc<[Option<u32>]>,
    /// The keys of the joined table.
    known: Column,
}
