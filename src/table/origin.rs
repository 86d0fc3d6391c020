//! Where rows came from, so that a message can point at them.

use std::collections::HashMap;

use super::options::ReadOptions;
use super::setting_values::{DateOrder, DecimalMark};
use crate::base::error::Error;

/// The line on which each row starts, kept as runs of rows on consecutive lines.
#[derive(Clone, Debug, Default)]
pub(super) struct Lines {
    /// The first row of each run, and its line.
    runs: Vec<(u32, u64)>,
    rows: u32,
    next_line: u64,
}

impl Lines {
    #[inline]
    pub(super) fn push(&mut self, line: u64) {
        if line != self.next_line {
            self.runs.push((self.rows, line));
        }
        self.rows += 1;
        self.next_line = line + 1;
    }

    pub(super) fn rows(&self) -> usize {
        self.rows as usize
    }

    pub(super) fn of(&self, row: usize) -> u64 {
        let later = self.runs.partition_point(|run| run.0 as usize <= row);
        later.checked_sub(1).map_or(0, |run| {
            let (first, line) = self.runs[run];
            line + (row as u64 - u64::from(first))
        })
    }
}

/// What the columns of one table share.
#[derive(Clone, Debug, Default)]
pub(super) struct Origin {
    /// The file, as a message names it.
    pub name: String,
    /// The file, as a command line names it.
    pub argument: String,
    pub header_line: Option<u64>,
    pub lines: Lines,
    pub dates: Option<DateOrder>,
    pub decimal: Option<DecimalMark>,
    /// Files with semicolons come from countries in which a point may group thousands.
    pub semicolons: bool,
    /// In a workbook, the number that stands for the first day of 1970.
    pub serial_of_1970: Option<f64>,
    /// The error for each column, by name, that has a formula which was never calculated.
    pub uncalculated: HashMap<String, Error>,
}

impl Origin {
    pub(super) fn new(argument: &str, options: &ReadOptions) -> Self {
        Self {
            name: if argument == "-" { "standard input" } else { argument }.into(),
            argument: argument.into(),
            dates: options.dates,
            decimal: options.decimal,
            ..Self::default()
        }
    }

    pub(super) fn with_lines(&self, lines: Lines) -> Self {
        Self {
            name: self.name.clone(),
            argument: self.argument.clone(),
            uncalculated: self.uncalculated.clone(),
            lines,
            ..*self
        }
    }
}
