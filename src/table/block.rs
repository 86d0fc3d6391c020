//! A batch of records cut into cells, from delimited text or a sheet.

use std::ops::Range;

use super::column::trimmed;

#[derive(Default)]
pub(super) struct Block {
    pub bytes: Vec<u8>,
    cells: Vec<(u32, u32)>,
    pub records: Vec<Record>,
}

/// A row with at least one cell that is not empty.
#[derive(Clone, Copy)]
pub(super) struct Record {
    pub line: u64,
    first: u32,
    pub width: u32,
}

impl Block {
    pub(super) fn clear_records(&mut self) {
        self.cells.clear();
        self.records.clear();
    }

    /// Marks where the next record starts, for [`Self::end_record`] or [`Self::drop_record`].
    #[inline]
    pub(super) fn mark(&self) -> usize {
        self.cells.len()
    }

    #[inline]
    pub(super) fn add_cell(&mut self, span: Range<usize>) {
        let span = trimmed(&self.bytes, span);
        self.cells.push((span.start as u32, span.end as u32));
    }

    /// Turns each doubled quote in a cell into one.
    pub(super) fn unescape(&mut self, cell: usize) {
        let (start, end) = self.cells[cell];
        let (mut from, mut to) = (start as usize, start as usize);
        while from < end as usize {
            self.bytes[to] = self.bytes[from];
            from += if self.bytes[from] == b'"' { 2 } else { 1 };
            to += 1;
        }
        self.cells[cell].1 = to as u32;
    }

    /// Ends a record. One with nothing in it is left out.
    #[inline]
    pub(super) fn end_record(&mut self, mark: usize, line: u64) {
        if self.cells[mark..].iter().all(|(start, end)| start == end) {
            return self.drop_record(mark);
        }
        self.records.push(Record { line, first: mark as u32, width: (self.mark() - mark) as u32 });
    }

    pub(super) fn drop_record(&mut self, mark: usize) {
        self.cells.truncate(mark);
    }

    /// Where a cell is in `bytes`; past the end of its record, a cell is empty.
    #[inline]
    pub(super) fn span(&self, record: &Record, column: usize) -> Range<usize> {
        if column >= record.width as usize {
            return 0..0;
        }
        let (start, end) = self.cells[record.first as usize + column];
        start as usize..end as usize
    }

    #[inline]
    pub(super) fn cells(&self, record: &Record) -> impl Iterator<Item = &[u8]> {
        let spans = &self.cells[record.first as usize..][..record.width as usize];
        spans.iter().map(|&(start, end)| &self.bytes[start as usize..end as usize])
    }
}
