//! Rows that wait to be added to their columns, so that one thread can parse while others add.

use rayon::prelude::*;

use super::column_builder::ColumnBuilder;
use super::limits;
use super::row::Row;
use crate::base::error::Result;

/// A batch of about this size stays in the processor's cache. Unit tests use a tiny one, so that
/// small files cross many batches.
pub(super) const BATCH_BYTES: usize = if cfg!(test) { 1 << 12 } else { 1 << 18 };

#[derive(Default)]
pub(super) struct RowBatch {
    bytes: Vec<u8>,
    /// For each column: the row of each cell, and where it starts and ends in `bytes`.
    cells: Vec<Vec<[u32; 3]>>,
}

impl RowBatch {
    /// Adds `row` as the table's row `index`.
    #[inline]
    pub(super) fn add(&mut self, index: usize, row: &Row) {
        let base = self.bytes.len();
        self.bytes.extend_from_slice(&row.bytes);
        if self.cells.len() < row.width {
            self.cells.resize_with(row.width, Vec::new);
        }
        for (column, span) in &row.spans {
            self.cells[*column].push([index, base + span.start, base + span.end].map(|n| n as u32));
        }
    }

    pub(super) fn is_full(&self) -> bool {
        self.bytes.len() >= BATCH_BYTES
    }

    pub(super) fn drain_into(&mut self, columns: &mut [ColumnBuilder]) -> Result<()> {
        columns.par_iter_mut().zip(&mut self.cells).for_each(|(column, cells)| {
            for [row, start, end] in cells.drain(..) {
                column.set(row as usize, &self.bytes, start as usize..end as usize);
            }
            // A column that is only sometimes filled must not keep room for a whole batch.
            cells.shrink_to(BATCH_BYTES / 16);
        });
        self.bytes.clear();
        limits::check_text(columns.iter().map(ColumnBuilder::text_bytes))
    }
}
