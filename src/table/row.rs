//! One row of delimited text or of a sheet, as bytes.

use std::ops::Range;

pub(super) const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// Only the cells that hold something are kept, so a wide row that is nearly empty is cheap.
#[derive(Clone, Default)]
pub(super) struct Row {
    pub line: u64,
    /// The number of cells, empty ones included.
    pub width: usize,
    pub bytes: Vec<u8>,
    /// The column of each cell that is not empty, and where its trimmed text is in `bytes`.
    pub spans: Vec<(usize, Range<usize>)>,
}

impl Row {
    /// Makes this an empty row on `line`.
    pub(super) fn reset(&mut self, line: u64) {
        (self.line, self.width) = (line, 0);
        self.bytes.clear();
        self.spans.clear();
    }

    /// Adds a cell, to the right of the others, whose text is already in `bytes`.
    #[inline]
    pub(super) fn add_span(&mut self, column: usize, span: Range<usize>) {
        let span = trimmed(&self.bytes, span);
        if !span.is_empty() {
            self.spans.push((column, span));
        }
        self.width = column + 1;
    }

    pub(super) fn add(&mut self, column: usize, cell: &[u8]) {
        let start = self.bytes.len();
        self.bytes.extend_from_slice(cell);
        self.add_span(column, start..self.bytes.len());
    }

    /// The cells that hold something, each with its column.
    #[inline]
    pub(super) fn cells(&self) -> impl Iterator<Item = (usize, &[u8])> + Clone {
        self.spans.iter().map(|(column, span)| (*column, &self.bytes[span.clone()]))
    }

    pub(super) fn cell(&self, column: usize) -> &[u8] {
        let place = self.spans.binary_search_by_key(&column, |span| span.0);
        place.map_or(&[], |place| &self.bytes[self.spans[place].1.clone()])
    }

    /// The number of cells that hold something.
    pub(super) fn filled(&self) -> usize {
        self.spans.len()
    }

    /// The first text in the row, by which a message can point at it.
    pub(super) fn first_text(&self) -> &str {
        cell_text(self.cells().next().unwrap_or_default().1)
    }
}

/// `span` without the spaces at its ends, or the NUL bytes with which fixed-width exports pad.
#[inline]
pub(super) fn trimmed(bytes: &[u8], Range { mut start, mut end }: Range<usize>) -> Range<usize> {
    let is_padding = |byte: u8| byte <= b' ' && matches!(byte, 0 | b'\t'..=b'\r' | b' ');
    while start < end && is_padding(bytes[start]) {
        start += 1;
    }
    while start < end && is_padding(bytes[end - 1]) {
        end -= 1;
    }
    start..end
}

/// The trimmed text of a cell. Its file is already known to be UTF-8.
pub(super) fn cell_text(bytes: &[u8]) -> &str {
    let text = std::str::from_utf8(bytes).unwrap_or_default();
    text.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}')
}
