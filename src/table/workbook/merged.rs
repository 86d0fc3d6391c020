//! Merged cells. A workbook stores their value in the first cell alone, but shows it in all.

use std::collections::BTreeMap;

use super::markup::Position;
use crate::table::row::Row;

pub(super) struct MergedCells {
    /// The ranges that start further down, the nearest last.
    ahead: Vec<(Position, Position)>,
    /// The ranges that reach the present row, by first column: the last cell and the value.
    open: BTreeMap<usize, (Position, Vec<u8>)>,
    width: usize,
    /// The first cell of the first range that was filled in, and the number of them.
    pub first: Option<Position>,
    pub count: u64,
}

impl MergedCells {
    /// Ranges in the header or above it are titles, and are left as they are.
    pub(super) fn new(
        mut ranges: Vec<(Position, Position)>,
        header_line: u64,
        width: usize,
    ) -> Self {
        ranges.retain(|(first, _)| first.0 > header_line);
        ranges.sort_unstable_by(|a, b| b.cmp(a));
        Self { ahead: ranges, open: BTreeMap::new(), width, first: None, count: 0 }
    }

    /// Gives each merged cell of `row` its value. Rows must come in order.
    pub(super) fn fill(&mut self, row: &mut Row) {
        while let Some((first, last)) = self.ahead.pop_if(|(first, _)| first.0 <= row.line) {
            let value = row.cell(first.1);
            // A heading across an otherwise empty row is no answer from each column.
            let is_heading = row.filled() == 1 && first.0 == last.0;
            if first.0 == row.line && !value.is_empty() && !is_heading {
                self.open.insert(first.1, (last, value.into()));
                self.first.get_or_insert(first);
                self.count += 1;
            }
        }
        self.open.retain(|_, (last, _)| last.0 >= row.line);
        if self.open.is_empty() {
            return;
        }
        let stored = std::mem::take(row);
        row.reset(stored.line);
        let mut cells = stored.cells().peekable();
        for (&first, ((_, last), value)) in &self.open {
            while let Some((column, cell)) = cells.next_if(|cell| cell.0 < first) {
                row.add(column, cell);
            }
            let start = row.bytes.len();
            row.bytes.extend_from_slice(value);
            for column in first.max(row.width)..=first.max((*last).min(self.width - 1)) {
                row.add_span(column, start..start + value.len());
            }
            while cells.next_if(|cell| cell.0 < row.width).is_some() {}
        }
        cells.for_each(|(column, cell)| row.add(column, cell));
    }
}
