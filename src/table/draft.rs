//! A table while it is being read, whatever its format.

use std::sync::Arc;

use rayon::prelude::*;

use super::bad_rows::BadRows;
use super::column::Column;
use super::column_builder::ColumnBuilder;
use super::origin::Origin;
use super::{FileDigest, Table, cells, limits};
use crate::base::error::{Error, Result};
use crate::base::note::Note;
use crate::base::spreadsheet::unmarked;

/// Everything but the cells, which are kept apart so that another thread can store them.
#[derive(Default)]
pub(super) struct Draft {
    pub origin: Origin,
    pub header: Vec<String>,
    pub notes: Vec<Note>,
    pub bad: BadRows,
    pub short_rows: Vec<super::short_rows::ShortRow>,
}

impl Draft {
    /// For rows that are already in memory.
    pub(super) fn with_header(origin: Origin, header: impl IntoIterator<Item: AsRef<str>>) -> Self {
        let header = header.into_iter().map(|name| name.as_ref().trim().into()).collect();
        Self { origin, header, ..Self::default() }
    }

    pub(super) fn empty_columns(&self) -> Vec<ColumnBuilder> {
        self.header.iter().map(|_| ColumnBuilder::default()).collect()
    }

    pub(super) fn check_cells(&self) -> Result<()> {
        limits::check_cells(self.origin.lines.rows(), self.header.len())
    }

    pub(super) fn note_once(&mut self, note: Note) {
        if self.notes.iter().all(|earlier| earlier.code != note.code) {
            self.notes.push(note);
        }
    }

    /// Fails if a row was bad, or there was none.
    pub(super) fn check_rows(&mut self) -> Result<()> {
        std::mem::take(&mut self.bad).finish(&self.origin.name)?;
        match (self.header.is_empty(), self.origin.lines.rows()) {
            (true, _) => {
                Err(Error::new("it is empty").fix("export it again, with a header and rows"))
            }
            (_, 0) => {
                Err(Error::new("it has a header and no rows").fix("export it again, with its rows"))
            }
            _ => Ok(()),
        }
    }

    /// The name of the column at `place`, which the header may have left without one.
    pub(super) fn name(&self, place: usize) -> String {
        if self.is_unnamed(place) {
            format!("column {}", place + 1)
        } else if self.origin.is_verbatim {
            self.header[place].clone()
        } else {
            unmarked(&self.header[place]).into()
        }
    }

    /// pandas calls its index `Unnamed: 0` once it has read a file and saved it again.
    fn is_unnamed(&self, place: usize) -> bool {
        self.header[place].is_empty() || self.header[place] == "Unnamed: 0"
    }

    pub(super) fn finish(mut self, columns: Vec<ColumnBuilder>, sha256: String) -> Table {
        let rows = self.origin.lines.rows();
        let finished: Vec<_> = columns.into_par_iter().map(|column| column.finish(rows)).collect();
        let origin = Arc::new(self.origin.clone());
        let mut columns = Vec::new();
        for (place, cells) in finished.into_iter().enumerate() {
            let column = Column::new(&self.name(place), &origin, cells);
            let texts = || column.stored_texts().iter();
            if self.is_unnamed(place) && texts().all(str::is_empty) {
                continue;
            }
            if self.is_unnamed(place)
                && place == 0
                && texts().all(|text| text.parse::<u64>().is_ok())
            {
                let message =
                    "The first column has no name and numbers the rows, so it was skipped.";
                self.notes.push(Note::new("index_skipped", message));
                continue;
            }
            columns.push(if origin.is_verbatim { column } else { without_marks(column, rows) });
        }
        let digest = FileDigest { name: origin.name.clone(), sha256, is_joined: false };
        Table::new(origin, columns, self.notes, [digest].into())
    }
}

/// Takes off the apostrophes that keep a spreadsheet from running cells as formulas.
fn without_marks(column: Column, rows: usize) -> Column {
    let texts = column.stored_texts();
    if !texts.data.contains('\'') || texts.iter().all(|text| unmarked(text) == text) {
        return column;
    }
    let cells = column.filled().map(|(row, _)| (row, unmarked(column.text(row)).trim_start()));
    Column::new(column.name(), &column.origin, cells::sparse(cells, rows))
}
