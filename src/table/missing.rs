//! The codes that `--missing` declares to stand for no value.

use super::column::Column;
use super::spelling::{fold, listed, quoted};
use crate::base::note::Note;
use crate::base::wording::counted;

/// Codes match in any spelling, so `-99` also covers the `-99.0` that pandas writes.
#[derive(Clone, Debug, Default)]
pub(crate) struct MissingCodes(Vec<String>);

impl MissingCodes {
    pub(crate) fn new<'a>(codes: impl IntoIterator<Item = &'a String>) -> Self {
        Self(codes.into_iter().filter(|code| !code.is_empty()).map(|code| fold(code)).collect())
    }

    pub(crate) fn contains(&self, text: &str) -> bool {
        !self.0.is_empty() && self.0.contains(&fold(text))
    }

    /// Whether each value of `column` is a code. Returns None if no value is.
    fn among(&self, column: &Column) -> Option<Vec<bool>> {
        if self.0.is_empty() {
            return None;
        }
        let is_code: Vec<bool> = column.values().iter().map(|text| self.contains(text)).collect();
        is_code.contains(&true).then_some(is_code)
    }

    /// `column` with an empty cell in place of each code.
    pub(super) fn blank(&self, column: &Column) -> Column {
        let Some(is_code) = self.among(column) else { return column.clone() };
        column.with_texts(
            |row| if is_code[column.codes()[row] as usize] { "" } else { column.text(row) },
        )
    }

    /// Counts the cells of `column` that hold a code.
    pub(crate) fn note(&self, column: &Column) -> Option<Note> {
        let is_code = self.among(column)?;
        let cells = column.filled().filter(|&(_, value)| is_code[value as usize]).count();
        let codes = column.values().iter().zip(&is_code).filter(|pair| *pair.1).map(|pair| pair.0);
        let message = format!(
            "{} of {} held {} and counted as missing, as --missing says.",
            counted(cells as u64, "cell", "cells"),
            quoted(column.name()),
            listed(codes, 5),
        );
        Some(Note::new("declared_missing", message))
    }
}
