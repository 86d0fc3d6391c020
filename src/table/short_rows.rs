//! Rows with fewer cells than the header. Some programs leave out the empty cells that end a row,
//! but a row that lost a cell elsewhere would have the rest in the wrong columns.

use std::cell::OnceCell;

use foldhash::HashSet;

use super::spelling::quoted;
use super::{BadRows, Column, Table};
use crate::base::error::Result;
use crate::base::note::Note;
use crate::base::wording::counted;

/// When one row in this many is short, that is how the file was written, and no accident.
const HABIT: usize = 10;

#[derive(Clone, Copy)]
pub(super) struct ShortRow {
    pub row: u32,
    pub width: u32,
    pub wanted: u32,
}

/// What a column holds in the rows that have every cell.
struct Contents<'a> {
    texts: HashSet<&'a str>,
    is_numeric: bool,
}

impl<'a> Contents<'a> {
    fn of(column: &'a Column, is_short: &[bool]) -> Self {
        let whole = column.filled().filter(|&(row, _)| !is_short[row]);
        let texts: HashSet<&str> = whole.map(|(row, _)| column.text(row)).collect();
        let numbers = texts.iter().filter(|text| is_number(text)).count();
        Self { is_numeric: 2 * numbers > texts.len(), texts }
    }

    fn admits(&self, text: &str) -> bool {
        self.texts.contains(text) || self.is_numeric && is_number(text)
    }
}

fn is_number(text: &str) -> bool {
    text.replace(',', ".").parse::<f64>().is_ok()
}

impl Table {
    /// Takes the lacking cells as empty last ones, unless a row's last cell may have moved.
    pub(super) fn with_short_rows(mut self, short: &[ShortRow]) -> Result<Self> {
        // A closing line is short too, and is gone by now.
        let short = &short[..short.partition_point(|it| (it.row as usize) < self.rows())];
        let Some(first) = short.first() else { return Ok(self) };
        let mut is_short = vec![false; self.rows()];
        short.iter().for_each(|it| is_short[it.row as usize] = true);
        let is_habit = short.len() == self.rows() || short.len() > (self.rows() / HABIT).max(1);
        let is_cut_off = short.len() == 1 && is_short[self.rows() - 1];
        let contents = Vec::from_iter(self.columns.iter().map(|_| OnceCell::new()));
        let admits = |place: usize, text: &str| {
            contents[place]
                .get_or_init(|| Contents::of(&self.columns[place], &is_short))
                .admits(text)
        };
        let (mut bad, last) = (BadRows::default(), self.columns.len() - 1);
        for &ShortRow { row, width, wanted } in short {
            let (row, place) = (row as usize, last.saturating_sub((wanted - width) as usize));
            let text = self.columns[place].text(row);
            let (is_in_place, has_moved) = (admits(place, text), admits(last, text));
            let is_sound = match is_habit {
                true => is_in_place || !has_moved,
                false => is_in_place && !has_moved && !is_cut_off,
            };
            if !is_sound {
                bad.add(self.line(row), || {
                    let mut texts = self.columns.iter().map(|column| column.text(row));
                    let start = texts.find(|text| !text.is_empty()).unwrap_or_default();
                    let fix = "give each row one cell a column, since it is not clear which this one lacks";
                    (width_fault(start, width as usize, wanted as usize), fix)
                });
            }
        }
        bad.finish(self.name())?;
        let message = format!(
            "{} ended early, starting with line {}. The cells that they lack were read as empty.",
            counted(short.len() as u64, "row", "rows"),
            self.line(first.row as usize),
        );
        self.notes.push(Note::new("short_rows", message));
        Ok(self)
    }
}

pub(super) fn width_fault(start: &str, width: usize, wanted: usize) -> String {
    let cells = counted(width as u64, "cell", "cells");
    format!("the row that starts with {} has {cells}, and the header has {wanted}", quoted(start))
}
