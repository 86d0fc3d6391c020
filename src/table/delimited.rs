//! Text that is separated by commas, semicolons, tabs or bars, read with the `csv` crate.

use std::io::Read;

use super::batch::{BATCH_BYTES, RowBatch};
use super::column_builder::ColumnBuilder;
use super::draft::Draft;
use super::header::{Header, SAMPLE};
use super::records::Records;
use super::{bytes, limits, quotes};
use crate::base::encoding::Encoding;
use crate::base::error::{Error, Result};
use crate::base::line::count_line_ends;

const SEPARATORS: [u8; 4] = [b'|', b'\t', b';', b','];

/// `start` is what was already read from `text`.
pub(super) fn read(
    mut start: Vec<u8>,
    text: &mut (dyn Read + Send),
    draft: &mut Draft,
) -> Result<Vec<ColumnBuilder>> {
    let separator = declared_separator(&mut start).unwrap_or_else(|| likeliest_separator(&start));
    draft.origin.semicolons = separator == b';';
    let mut chunks = Chunks { text, separator, rest: start, line: 1, has_ended: false };
    let (mut current, mut next) = (Records::default(), Records::default());
    let mut header = loop {
        if !chunks.parse_next(&mut current)? {
            return Ok(Vec::new());
        }
        let mut sample = Vec::new();
        current.for_each_row(SAMPLE, |row| sample.push(row.clone()));
        if let Some(header) = Header::find(&sample, false, draft) {
            break header;
        }
    };
    let (mut columns, mut batch) = (draft.empty_columns(), RowBatch::default());
    // One chunk is read and parsed while the one before is checked and stored. The loop runs inside
    // the pool, so that no thread has to be woken for each chunk.
    rayon::scope(|_| -> Result<()> {
        loop {
            let store = || {
                current.for_each_row(usize::MAX, |row| header.admit(row, draft, &mut batch));
                batch.drain_into(&mut columns).and_then(|()| draft.check_cells())
            };
            let (stored, has_next) = rayon::join(store, || chunks.parse_next(&mut next));
            if !stored.and(has_next)? {
                return Ok(());
            }
            std::mem::swap(&mut current, &mut next);
        }
    })?;
    header.finish(draft, &mut batch);
    batch.drain_into(&mut columns)?;
    Ok(columns)
}

/// Reads Excel's `sep=;` line, and blanks it.
fn declared_separator(start: &mut [u8]) -> Option<u8> {
    let end = memchr::memchr2(b'\n', b'\r', start)?;
    let line = start[..end].strip_prefix(b"\"").unwrap_or(&start[..end]);
    let (word, [separator, rest @ ..]) = line.split_at_checked(4)? else { return None };
    let separator = *separator;
    let is_declaration = word.eq_ignore_ascii_case(b"sep=")
        && (separator == b'\t' || separator.is_ascii_punctuation() && separator != b'"')
        && rest.iter().all(|byte| *byte == separator || b"\" ".contains(byte));
    is_declaration.then(|| {
        start[..end].fill(b' ');
        separator
    })
}

/// The separator that gives the most rows one width. Of equals, the one that gives most columns.
pub(super) fn likeliest_separator(start: &[u8]) -> u8 {
    // R's `write.table` puts spaces between names in quotes. Other spaces separate nothing.
    let first_line = start.split(|byte| b"\r\n".contains(byte)).next().unwrap_or_default();
    let mut gaps = first_line.split(|&byte| byte == b'"').step_by(2).filter(|gap| !gap.is_empty());
    if gaps.next() == Some(b" ") && gaps.all(|gap| gap == b" ") {
        return b' ';
    }
    let score = |&separator: &u8| {
        let mut bytes = [start, b"\n"].concat();
        // A wrong separator often misplaces a quote. The rows before that still count.
        let length = quotes::check(&mut bytes, separator, false).length;
        bytes.truncate(length);
        let (mut widths, mut records) = (Vec::new(), Records::default());
        let too_wide = records.parse(&bytes, separator, 1, SAMPLE).is_err();
        records.for_each_row(SAMPLE, |row| widths.push(row.width));
        widths.extend(too_wide.then_some(limits::COLUMNS));
        let rows_of = |width| widths.iter().filter(|&&other| other == width).count();
        widths.iter().filter(|&&width| width > 1).map(|&width| (rows_of(width), width)).max()
    };
    SEPARATORS.into_iter().max_by_key(score).unwrap_or(b',')
}

/// Cuts text into pieces that end where a row ends.
struct Chunks<'a> {
    text: &'a mut (dyn Read + Send),
    separator: u8,
    /// The unfinished row after the last chunk, and the line on which it starts.
    rest: Vec<u8>,
    line: u64,
    has_ended: bool,
}

impl Chunks<'_> {
    /// Parses the next piece into `records`, and returns whether there was one.
    fn parse_next(&mut self, records: &mut Records) -> Result<bool> {
        if self.has_ended {
            return Ok(false);
        }
        let mut bytes = std::mem::take(&mut self.rest);
        // Doubling keeps a long row from being checked again and again.
        let wanted = BATCH_BYTES.max(bytes.len());
        bytes.reserve(wanted + 1);
        self.has_ended = bytes::append(self.text, wanted, &mut bytes)? < wanted;
        bytes.extend(self.has_ended.then_some(b'\n'));
        let whole = quotes::check(&mut bytes, self.separator, self.has_ended);
        let first_line = self.line;
        let line_of = |place: usize| first_line + count_line_ends(&bytes[..place]);
        if let Some((place, cause)) = whole.open_quote {
            return Err(Error::new(cause)
                .at_line(line_of(place))
                .fix("close it, and write a quote inside quotes twice, as \"\""));
        }
        self.line = line_of(whole.length);
        self.rest = bytes.split_off(whole.length);
        if self.rest.len() > limits::ROW_BYTES {
            return Err(limits::long_row(self.line));
        }
        Encoding::UTF_8.decode(&bytes, first_line)?;
        records.parse(&bytes, self.separator, first_line, usize::MAX).map(|()| true)
    }
}
