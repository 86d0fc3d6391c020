//! Where rows came from, so that a message can point at them.

use std::collections::HashMap;
use std::sync::Arc;

use super::setting_values::{DateOrder, DecimalMark};
use super::spelling::name_key;
use crate::base::error::Error;
use crate::base::line::{Line, OneOfSeveral};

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

    pub(super) fn select(&self, rows: &[u32]) -> Self {
        let mut lines = Self::default();
        rows.iter().for_each(|&row| lines.push(self.of(row as usize)));
        lines
    }

    pub(super) fn of(&self, row: usize) -> u64 {
        let later = self.runs.partition_point(|run| run.0 as usize <= row);
        later.checked_sub(1).map_or(0, |run| {
            let (first, line) = self.runs[run];
            line + (row as u64 - u64::from(first))
        })
    }
}

/// What the columns that came from one file share, or those from one stack of files.
#[derive(Clone, Debug, Default)]
pub(super) struct Origin {
    /// The file, as a message names it.
    pub name: String,
    /// The file or files, as words of a command line.
    pub arguments: String,
    pub header_line: Option<u64>,
    pub lines: Lines,
    pub dates: Option<DateOrder>,
    pub decimal: Option<DecimalMark>,
    pub is_verbatim: bool,
    pub skips_remarks: bool,
    /// Whether an inner object stays JSON, for a query to open.
    pub keeps_nesting: bool,
    /// Files with semicolons come from countries in which a point may group thousands.
    pub semicolons: bool,
    /// In a workbook, the number that stands for the first day of 1970.
    pub serial_of_1970: Option<f64>,
    /// The error for each column, by name, that has a formula which was never calculated.
    pub uncalculated: HashMap<String, Error>,
    /// What a workbook's formats or a study's store say about the numbers of a column, by its [`name_key`].
    pub formats: HashMap<String, NumberFormat>,
    /// Set if other files are read with this one, so that a line must say whose it is.
    pub among: Option<OneOfSeveral>,
    /// Set if the rows come from several files. Each of those then has its own conventions.
    pub stack: Option<Stack>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum NumberFormat {
    Percent,
    /// Lengths of time, as fractions of a day.
    Days,
    /// Times that this program took itself, so that their unit is not in doubt.
    Seconds,
}

/// The files whose rows follow one another in a table.
#[derive(Clone, Debug)]
pub(super) struct Stack {
    /// The origin of each, without its lines.
    pub files: Arc<[Origin]>,
    /// The first row of each. After a selection, a file may have none.
    pub starts: Vec<usize>,
    /// For each column that some file lacks, by name, the error that says so.
    pub lacks: Arc<HashMap<String, Error>>,
    /// The name of the column that was added to name each row's file.
    pub file_column: String,
}

impl Origin {
    /// This file, or each that was stacked.
    pub(super) fn files(&self) -> &[Self] {
        self.stack.as_ref().map_or(std::slice::from_ref(self), |stack| &stack.files)
    }

    pub(super) fn format_of(&self, column: &str) -> Option<NumberFormat> {
        self.formats.get(&name_key(column)).copied()
    }

    /// The one file that `row` came from.
    pub(super) fn file_of(&self, row: usize) -> &Self {
        let Some(Stack { files, starts, .. }) = &self.stack else { return self };
        &files[starts.partition_point(|&start| start <= row) - 1]
    }

    pub(super) fn line(&self, row: usize) -> Line {
        Line { file: self.file_of(row).among.clone(), number: self.lines.of(row) }
    }

    /// The origin of these rows, which must rise.
    pub(super) fn select(&self, rows: &[u32]) -> Self {
        let mut selected = self.with_lines(self.lines.select(rows));
        for start in selected.stack.iter_mut().flat_map(|stack| &mut stack.starts) {
            *start = rows.partition_point(|&row| (row as usize) < *start);
        }
        selected
    }

    pub(super) fn with_lines(&self, lines: Lines) -> Self {
        Self {
            name: self.name.clone(),
            arguments: self.arguments.clone(),
            uncalculated: self.uncalculated.clone(),
            formats: self.formats.clone(),
            among: self.among.clone(),
            stack: self.stack.clone(),
            lines,
            ..*self
        }
    }
}

/// A file that was read.
#[derive(Clone, Debug)]
pub(crate) struct FileDigest {
    pub name: String,
    /// Of the bytes as they were read, in hex. It is empty for rows that came from no file.
    pub sha256: String,
    pub is_joined: bool,
}
