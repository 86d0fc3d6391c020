//! Cells as numbers, where a text can be read under two conventions and its column settles which.

use std::sync::Arc;

use rayon::prelude::*;

use super::bad_rows::BadRows;
use super::column::Column;
use super::spelling::{is_placeholder, quoted};
use crate::base::note::Note;
use crate::base::wording::counted;

/// A text's value under each of two conventions; NaN where it has none.
pub(super) type Candidates = [f64; 2];

/// Two conventions for writing a kind of value.
pub(super) struct Conventions {
    /// Such as "a number".
    pub what: &'static str,
    pub how_to_write: &'static str,
    /// The words for each that complete the sentence "it can only be read ...".
    pub names: [&'static str; 2],
    /// The flags that choose between them.
    pub flags: &'static str,
}

/// The numbers of a column, stored once for each different text.
#[derive(Clone)]
pub(crate) struct Numbers {
    column: Column,
    of_text: Arc<Vec<f64>>,
    /// In stacked files one text can mean two numbers, so there is a number for each row.
    is_by_row: bool,
}

impl Numbers {
    /// NaN for an empty cell, `NA` or the like.
    #[inline]
    pub(crate) fn get(&self, row: usize) -> f64 {
        self.of_text[self.stored_places().map_or(row, |places| places[row] as usize)]
    }

    pub(super) fn map(self, change: impl Fn(f64) -> f64) -> Self {
        Self { of_text: Arc::new(self.of_text.iter().map(|&it| change(it)).collect()), ..self }
    }

    pub(crate) fn into_vec(self) -> Vec<f64> {
        match self.stored_places() {
            Some(places) => places.iter().map(|&place| self.of_text[place as usize]).collect(),
            None => Arc::unwrap_or_clone(self.of_text),
        }
    }

    #[inline]
    fn stored_places(&self) -> Option<&[u32]> {
        self.column.stored_places().filter(|_| !self.is_by_row)
    }

    /// The rows whose number passes `test`.
    pub(crate) fn rows_where(&self, test: impl Fn(f64) -> bool) -> impl Iterator<Item = usize> {
        let any = self.of_text.iter().any(|&number| test(number));
        let rows = if any { self.column.origin.lines.rows() } else { 0 };
        (0..rows).filter(move |&row| test(self.get(row)))
    }

    /// Says so, if `NA` or the like was read as an empty cell.
    pub(crate) fn note(&self) -> Option<Note> {
        let mut rows =
            self.rows_where(f64::is_nan).filter(|&row| !self.column.text(row).is_empty());
        let first = rows.next()?;
        let message = format!(
            "{} of {} had no value and counted as empty, starting with {} on line {}.",
            counted(1 + rows.count() as u64, "cell", "cells"),
            quoted(self.column.name()),
            quoted(self.column.text(first)),
            self.column.line(first),
        );
        Some(Note::new("read_as_empty", message))
    }
}

impl Column {
    /// Has `read` take the cells of one file at a time, since each may have its own conventions.
    pub(super) fn read_by_file(&self, mut read: impl FnMut(&Self) -> Numbers) -> Numbers {
        let Some(files) = self.of_each_file() else { return read(self) };
        let of_row = files.flat_map(|file| read(&file).into_vec()).collect();
        Numbers { column: self.clone(), of_text: Arc::new(of_row), is_by_row: true }
    }

    /// Reads every cell under one convention: `chosen`, or else that of the first cell which fits
    /// only one. If there is no such cell, `settle` may give a value; otherwise that is a fault.
    pub(super) fn read_all(
        &self,
        conventions: &Conventions,
        chosen: Option<usize>,
        read: impl Fn(&str) -> Candidates + Sync,
        settle: impl Fn(&str, Candidates) -> Option<f64> + Sync,
        bad: &mut BadRows,
    ) -> Numbers {
        bad.abort_on(self.require_calculated());
        let texts = self.stored_texts();
        let codes = || (0..texts.len() as u32).into_par_iter().with_min_len(1 << 12);
        let tells = |code| match read(texts.get(code)).map(f64::is_nan) {
            [false, true] => Some((0, texts.get(code))),
            [true, false] => Some((1, texts.get(code))),
            _ => None,
        };
        // Among several files, a setting is for those that do not show their own convention.
        let chosen = chosen
            .filter(|_| self.origin.among.is_none() || !codes().any(|code| tells(code).is_some()));
        let mut of_text = Vec::new();
        // Infinity marks a cell whose value depends on the convention. Most columns have none.
        codes()
            .map(|code| match read(texts.get(code)) {
                [first, second] if first == second => first,
                [first, second] if second.is_nan() && chosen != Some(1) => first,
                _ => f64::INFINITY,
            })
            .collect_into_vec(&mut of_text);
        let mut telling = None;
        if of_text.contains(&f64::INFINITY) {
            telling = codes().filter(|_| chosen.is_none()).find_map_first(tells);
            let convention = chosen.or(telling.map(|telling| telling.0));
            codes()
                .map(|code| match (convention, read(texts.get(code))) {
                    (Some(convention), candidates) => candidates[convention],
                    (None, [first, second]) if first == second => first,
                    (None, candidates) => settle(texts.get(code), candidates).unwrap_or(f64::NAN),
                })
                .collect_into_vec(&mut of_text);
        }
        let numbers =
            Numbers { column: self.clone(), of_text: Arc::new(of_text), is_by_row: false };
        for row in numbers.rows_where(f64::is_nan) {
            let text = self.text(row);
            if !text.is_empty() && !is_placeholder(text) {
                let against = telling.map(|telling| telling.1);
                bad.add(self.line(row), || self.fault(conventions, text, read(text), against));
            }
        }
        numbers
    }

    fn fault(
        &self,
        conventions: &Conventions,
        text: &str,
        candidates: Candidates,
        against: Option<&str>,
    ) -> (String, String) {
        let Conventions { what, how_to_write, names, flags } = conventions;
        let cell = format!("{} in {}", quoted(text), quoted(self.name()));
        match candidates.map(f64::is_nan) {
            [true, true] => (
                format!("{cell} is not {what}"),
                format!("{how_to_write}, or leave the cell empty"),
            ),
            [false, false] => (
                format!("{cell} can be read {} or {}", names[0], names[1]),
                format!("say which with {flags}"),
            ),
            [_, only_first] => {
                let other = against.map_or("the setting".into(), quoted);
                let cause = format!(
                    "{cell} can only be read {}, unlike {other}",
                    names[usize::from(!only_first)]
                );
                (cause, "write the whole column one way".into())
            }
        }
    }
}
