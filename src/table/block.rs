//! A batch of records cut into cells, from delimited text or a sheet.

use std::borrow::Cow;
use std::ops::Range;

use wide::u8x16;

use super::column::trimmed;
use super::limits;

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

    /// Adds records from `start` on for as long as they are plain, which most are: whole, with no
    /// quote at the start of a cell and no padding at its ends. Returns where it stopped.
    pub(super) fn add_plain_records(
        &mut self,
        mut start: usize,
        separator: u8,
        line: &mut u64,
    ) -> usize {
        let (bytes, mut cells) = (&self.bytes[..], std::mem::take(&mut self.cells));
        let (mut base, mut cell, mut mark) = (start, start, cells.len());
        // Whether the byte before this chunk ends a cell, is padding, or is a carriage return.
        let (mut after_end, mut after_padding, mut after_return) = (1, 0, 0);
        'chunks: while let Some(chunk) = bytes[base..].first_chunk::<64>() {
            let [separators, feeds, returns, quotes, low] = classify(chunk, separator);
            let ends = separators | feeds | returns;
            let padding = low & !ends;
            let starts = ends << 1 | after_end;
            let odd = (starts & (quotes | padding)) | (ends & (padding << 1 | after_padding));
            let second_halves = feeds & (returns << 1 | after_return);
            (after_end, after_padding, after_return) = (ends >> 63, padding >> 63, returns >> 63);
            let mut pending = ends & !second_halves & odd.wrapping_sub(1) & !odd;
            while pending != 0 {
                let end = base + pending.trailing_zeros() as usize;
                pending &= pending - 1;
                cells.push((cell as u32, end as u32));
                cell = end + 1;
                if bytes[end] == separator {
                    continue;
                }
                let width = cells.len() - mark;
                let is_blank = end - start < width;
                if is_blank
                    || cell == bytes.len()
                    || width > limits::COLUMNS
                    || end - start > limits::ROW_BYTES
                {
                    break 'chunks;
                }
                cell += usize::from(bytes[end] == b'\r' && bytes[cell] == b'\n');
                self.records.push(Record { line: *line, first: mark as u32, width: width as u32 });
                (start, mark, *line) = (cell, cells.len(), *line + 1);
            }
            if odd != 0 {
                break;
            }
            base += 64;
        }
        cells.truncate(mark);
        self.cells = cells;
        start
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

    /// The cells of `records` with `width` for each, which is how most blocks hold them already.
    pub(super) fn rectangle(&self, records: &[Record], width: usize) -> Cow<'_, [(u32, u32)]> {
        let is_whole = records.len() * width == self.cells.len();
        if is_whole && records.iter().all(|record| record.width as usize == width) {
            return self.cells[..].into();
        }
        let spans =
            records.iter().flat_map(|record| (0..width).map(|column| self.span(record, column)));
        spans.map(|span| (span.start as u32, span.end as u32)).collect()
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

/// A bit for each byte that is a separator, a line feed, a carriage return, a quote, and at most
/// a space.
#[inline(always)]
fn classify(chunk: &[u8; 64], separator: u8) -> [u64; 5] {
    let mut masks = [0; 5];
    for (part, bytes) in chunk.as_chunks::<16>().0.iter().enumerate() {
        let bytes = u8x16::from(*bytes);
        let [a, b, c, d] =
            [separator, b'\n', b'\r', b'"'].map(|byte| bytes.simd_eq(u8x16::splat(byte)));
        let low = bytes.simd_eq(bytes.min(u8x16::splat(b' ')));
        for (mask, found) in masks.iter_mut().zip([a, b, c, d, low]) {
            *mask |= u64::from(found.to_bitmask()) << (16 * part);
        }
    }
    masks
}
