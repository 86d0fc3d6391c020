//! A table while it is being read, whatever its format.

use std::sync::Arc;

use rayon::prelude::*;

use super::bad_rows::BadRows;
use super::column::{Column, ColumnBuilder};
use super::origin::Origin;
use super::{Table, limits};
use crate::base::error::{Error, Result};
use crate::base::note::Note;

#[derive(Default)]
pub(super) struct Draft {
    pub origin: Origin,
    pub header: Vec<String>,
    pub columns: Vec<ColumnBuilder>,
    pub notes: Vec<Note>,
    pub bad: BadRows,
}

impl Draft {
    pub(super) fn check_size(&self) -> Result<()> {
        if self.origin.lines.rows() as u64 * self.columns.len() as u64 > limits::CELLS {
            return Err(limits::many_cells());
        }
        if self.columns.iter().any(|column| column.text_bytes() > limits::COLUMN_BYTES) {
            return Err(limits::large_column());
        }
        Ok(())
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

    pub(super) fn finish(self, sha256: String) -> Table {
        let (origin, mut notes) = (Arc::new(self.origin), self.notes);
        let is_unnamed =
            |place: usize| self.header[place].is_empty() || self.header[place] == "Unnamed: 0";
        let finish = |(place, column): (usize, ColumnBuilder)| match is_unnamed(place) {
            true => column.finish(&format!("column {}", place + 1), &origin),
            false => column.finish(&self.header[place], &origin),
        };
        let finished: Vec<_> = self.columns.into_par_iter().enumerate().map(finish).collect();
        if finished.iter().any(|(_, windows_1252)| *windows_1252) {
            notes.push(encoding_note());
        }
        let mut columns = Vec::new();
        for (place, (column, _)) in finished.into_iter().enumerate() {
            if is_unnamed(place) && column.stored().0.iter().all(str::is_empty) {
                continue;
            }
            if is_unnamed(place) && place == 0 && is_index(&column) {
                let message =
                    "The first column has no name and numbers the rows, so it was skipped.";
                notes.push(Note::new("index_skipped", message));
                continue;
            }
            columns.push(column);
        }
        let header = columns.iter().map(|column| column.name().into()).collect();
        Table { origin, header, columns, notes, sha256 }
    }
}

fn is_index(column: &Column) -> bool {
    column.stored().0.iter().all(|text| text.parse::<u64>().is_ok())
}

pub(super) fn encoding_note() -> Note {
    let message = "Some text is not UTF-8 and was read as Windows-1252. \
                   If names look wrong, save the file as UTF-8.";
    Note::new("encoding", message)
}
