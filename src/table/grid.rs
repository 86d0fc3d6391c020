//! Records to columns: finds the header, and holds each row against it.

use rayon::prelude::*;

use super::block::{Block, Record};
use super::column::decode;
use super::draft::Draft;
use super::spelling::quoted;
use crate::base::error::Result;
use crate::base::note::Note;
use crate::base::wording::counted;

/// The header, and the separator, are told from this many records.
pub(super) const SAMPLE: usize = 100;

/// Bounds the empty cells written out for short rows below a wide header.
const CELLS_AT_ONCE: usize = 1 << 20;

pub(super) struct Grid<'a> {
    draft: &'a mut Draft,
    /// A sheet stores no empty cells, so a short row is no fault there.
    allows_short_rows: bool,
    raw_header: Vec<Vec<u8>>,
    /// The header's width without any empty cells at its end.
    named: usize,
    repeated_headers: Vec<u64>,
}

impl<'a> Grid<'a> {
    pub(super) fn new(draft: &'a mut Draft, allows_short_rows: bool) -> Self {
        Self {
            draft,
            allows_short_rows,
            raw_header: Vec::new(),
            named: 0,
            repeated_headers: Vec::new(),
        }
    }

    pub(super) fn take(&mut self, block: &mut Block) -> Result<()> {
        let mut records = std::mem::take(&mut block.records);
        if self.raw_header.is_empty() && !records.is_empty() {
            let place = header_place(block, &records[..records.len().min(SAMPLE)]);
            self.set_header(block, &records[place], &records[..place]);
            records.drain(..=place);
        }
        records.retain(|record| self.admit(block, record));
        self.draft.check_size()?;
        let width = self.draft.columns.len().max(1);
        for some in records.chunks(CELLS_AT_ONCE / width) {
            let cells = block.rectangle(some, width);
            self.draft.columns.par_iter_mut().enumerate().for_each(|(place, column)| {
                let spans = cells
                    .chunks_exact(width)
                    .map(move |row| row[place].0 as usize..row[place].1 as usize);
                column.extend(&block.bytes, spans);
            });
        }
        block.records = records;
        self.draft.check_size()
    }

    pub(super) fn finish(self) {
        if let Some(line) = self.repeated_headers.first() {
            let count = counted(
                self.repeated_headers.len() as u64,
                "line that repeats",
                "lines that repeat",
            );
            let message = format!("Skipped {count} the header, from line {line}.");
            self.draft.notes.push(Note::new("lines_skipped", message));
        }
    }

    fn set_header(&mut self, block: &Block, header: &Record, above: &[Record]) {
        self.raw_header = block.cells(header).map(Vec::from).collect();
        self.named =
            self.raw_header.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1);
        self.draft.header = self.raw_header.iter().map(|name| decode(name).into()).collect();
        self.draft.columns.resize_with(self.raw_header.len(), Default::default);
        self.draft.origin.header_line = Some(header.line);
        if let Some(title) =
            above.first().and_then(|first| block.cells(first).find(|cell| !cell.is_empty()))
        {
            let message = format!(
                "The header is on line {}. Skipped {} above it, starting with {}.",
                header.line,
                counted(above.len() as u64, "row", "rows"),
                quoted(&decode(title)),
            );
            self.draft.notes.push(Note::new("lines_skipped", message));
        }
    }

    #[inline]
    fn admit(&mut self, block: &Block, record: &Record) -> bool {
        let (width, expected) = (record.width as usize, self.raw_header.len());
        let short = width < self.named && !self.allows_short_rows;
        // It closes a code fence, whose opening line was noted with the titles.
        if short && width == 1 && block.bytes[block.span(record, 0)] == *b"```" {
            return false;
        }
        if short
            || (width > expected && block.cells(record).skip(expected).any(|cell| !cell.is_empty()))
        {
            self.draft.bad.add(record.line, || {
                let first = block.cells(record).find(|cell| !cell.is_empty()).unwrap_or_default();
                let cause = format!(
                    "the row that starts with {} has {}, and the header has {expected}",
                    quoted(&decode(first)),
                    counted(width as u64, "cell", "cells"),
                );
                (cause, "give each row one cell a column, and put quotes around text that holds the separator")
            });
            return false;
        }
        // Files joined end to end bring their headers along. A lone column may hold its own name.
        let is_name = |(cell, name): (&[u8], &Vec<u8>)| {
            cell.last() == name.last() && cell.strip_prefix(b"\xef\xbb\xbf").unwrap_or(cell) == name
        };
        if self.named > 1
            && width >= self.named
            && block.cells(record).zip(&self.raw_header).all(is_name)
        {
            self.repeated_headers.push(record.line);
            return false;
        }
        self.draft.origin.lines.push(record.line);
        true
    }
}

/// The first record that is about as full as the rows are; titles and export details are not.
fn header_place(block: &Block, sample: &[Record]) -> usize {
    let filled = |record| block.cells(record).filter(|cell| !cell.is_empty()).count();
    let mut counts: Vec<usize> = sample.iter().map(filled).collect();
    counts.sort_unstable();
    let usual = counts[counts.len() * 3 / 4];
    let is_header = |record| {
        let after_index = block.span(record, 0).is_empty() && filled(record) + 1 >= usual;
        4 * filled(record) > 3 * usual || after_index
    };
    sample.iter().position(is_header).unwrap_or(0)
}
