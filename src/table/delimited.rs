//! Text that is separated by commas, semicolons, tabs or bars, read with the `csv` crate.

use std::io::Read;

use super::batch::{BATCH_BYTES, RowBatch};
use super::column_builder::ColumnBuilder;
use super::draft::Draft;
use super::header::{Header, SAMPLE};
use super::row::{Row, count_line_ends, line_ends};
use super::{limits, quotes, stream};
use crate::base::error::{Error, Result};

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
    let (mut header, mut chunk) = loop {
        let Some(chunk) = chunks.next()? else { return Ok(Vec::new()) };
        if let Some(header) = Header::find(&chunk.sample()?, false, draft) {
            break (header, Some(chunk));
        }
    };
    let mut columns = draft.empty_columns();
    let (mut parsed, mut waiting) = (RowBatch::default(), RowBatch::default());
    // One chunk is read while the one before is parsed, and the one before that is stored.
    while let Some(current) = chunk {
        let parse =
            || current.for_each_row(usize::MAX, |row| header.admit(row, draft, &mut parsed));
        let (parsing, (storing, next)) = rayon::join(parse, || {
            rayon::join(|| waiting.drain_into(&mut columns), || chunks.next())
        });
        chunk = parsing.and(storing).and(next)?;
        draft.check_cells()?;
        std::mem::swap(&mut parsed, &mut waiting);
    }
    header.finish(draft, &mut waiting);
    waiting.drain_into(&mut columns)?;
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
    let score = |&separator: &u8| {
        let mut bytes = [start, b"\n"].concat();
        // A wrong separator often misplaces a quote. The rows before that still count.
        let length = quotes::check(&mut bytes, separator, false).length;
        bytes.truncate(length);
        let mut widths = Vec::new();
        let chunk = Chunk { bytes, separator, first_line: 1 };
        let too_wide = chunk.for_each_row(SAMPLE, |row| widths.push(row.width)).is_err();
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

struct Chunk {
    bytes: Vec<u8>,
    separator: u8,
    first_line: u64,
}

impl Chunks<'_> {
    fn next(&mut self) -> Result<Option<Chunk>> {
        if self.has_ended {
            return Ok(None);
        }
        let mut bytes = std::mem::take(&mut self.rest);
        // Doubling keeps a long row from being checked again and again.
        let wanted = BATCH_BYTES.max(bytes.len());
        bytes.reserve(wanted + 1);
        self.has_ended = stream::append(self.text, wanted, &mut bytes)? < wanted;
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
        Ok(Some(Chunk { bytes, separator: self.separator, first_line }))
    }
}

impl Chunk {
    fn sample(&self) -> Result<Vec<Row>> {
        let mut rows = Vec::new();
        self.for_each_row(SAMPLE, |row| rows.push(row.clone())).map(|()| rows)
    }

    /// Visits up to `most` rows that hold anything.
    fn for_each_row(&self, mut most: usize, mut visit: impl FnMut(&Row)) -> Result<()> {
        let mut reader = csv::ReaderBuilder::new()
            .delimiter(self.separator)
            .has_headers(false)
            .flexible(true)
            .from_reader(&self.bytes[..]);
        let (mut record, mut row) = (csv::ByteRecord::new(), Row::default());
        // The reader's own line numbers ignore lone carriage returns and skipped empty lines.
        let (mut line, mut line_ends) = (self.first_line, line_ends(&self.bytes).peekable());
        while most > 0 {
            let mut start = reader.position().byte() as usize;
            if !reader
                .read_byte_record(&mut record)
                .map_err(|cause| Error::new(cause.to_string()))?
            {
                break;
            }
            start += self.bytes[start..].iter().take_while(|byte| b"\r\n".contains(byte)).count();
            while line_ends.next_if(|&end| end < start).is_some() {
                line += 1;
            }
            if record.len() > limits::COLUMNS {
                return Err(limits::many_columns(line));
            } else if record.as_slice().len() > limits::ROW_BYTES {
                return Err(limits::long_row(line));
            }
            row.reset(line);
            row.bytes.extend_from_slice(record.as_slice());
            for column in 0..record.len() {
                row.add_span(column, record.range(column).unwrap_or_default());
            }
            if row.filled() > 0 {
                visit(&row);
                most -= 1;
            }
        }
        Ok(())
    }
}
