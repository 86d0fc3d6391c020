//! One row of delimited text or of a sheet, as bytes.

use std::borrow::Cow;
use std::ops::Range;

use crate::base::encoding;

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
    pub(super) fn first_text(&self) -> Cow<'_, str> {
        cell_text(self.cells().next().unwrap_or_default().1).0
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

/// The trimmed text of a cell, and whether it was Windows-1252. Cells are decoded one by one,
/// because files that were joined together can mix encodings.
pub(super) fn cell_text(bytes: &[u8]) -> (Cow<'_, str>, bool) {
    let is_padding = |c: char| c.is_whitespace() || c == '\u{feff}';
    let (text, encoding) = encoding::decode(bytes);
    let text = match text {
        Cow::Borrowed(text) => text.trim_matches(is_padding).into(),
        Cow::Owned(text) => text.trim_matches(is_padding).to_owned().into(),
    };
    (text, encoding == encoding_rs::WINDOWS_1252)
}

/// The place of each line's end. A carriage return and a line feed together are one.
pub(super) fn line_ends(bytes: &[u8]) -> impl Iterator<Item = usize> {
    let is_end = |&place: &usize| bytes[place] == b'\n' || bytes.get(place + 1) != Some(&b'\n');
    memchr::memchr2_iter(b'\n', b'\r', bytes).filter(is_end)
}

/// The number of [`line_ends`], found much faster than by visiting each.
pub(super) fn count_line_ends(bytes: &[u8]) -> u64 {
    let is_lone = |&place: &usize| bytes.get(place + 1) != Some(&b'\n');
    let lone_returns = memchr::memchr_iter(b'\r', bytes).filter(is_lone).count();
    (memchr::memchr_iter(b'\n', bytes).count() + lone_returns) as u64
}
