//! Comma-, semicolon- and tab-separated text.
//!
//! The `csv` crate counts lines wrongly after blank CRLF lines and lets an open quote swallow the
//! rest of a file, so records are cut here. The tests hold this reader against it.

use std::io::Read;

use super::block::Block;
use super::draft::Draft;
use super::grid::{Grid, SAMPLE};
use super::{limits, source};
use crate::base::error::{Error, Result};

/// Small enough to stay in the cache between cutting and coding.
const BLOCK_BYTES: usize = if cfg!(test) { 1 << 12 } else { 1 << 18 };
const SEPARATORS: [u8; 4] = [b'|', b'\t', b';', b','];

/// `start` is what was already read from `text`.
pub(super) fn read(
    mut start: Vec<u8>,
    text: &mut (dyn Read + Send),
    draft: &mut Draft,
) -> Result<()> {
    let separator = declared_separator(&mut start).unwrap_or_else(|| likeliest_separator(&start));
    draft.origin.semicolons = separator == b';';
    let mut reader = Blocks { text, rest: start, cutter: Cutter::new(separator), ended: false };
    let mut grid = Grid::new(draft, false);
    let (mut current, mut next) = (Block::default(), Block::default());
    reader.fill(&mut current)?;
    while !reader.ended {
        let (cut, coded) = rayon::join(|| reader.fill(&mut next), || grid.take(&mut current));
        coded.and(cut)?;
        std::mem::swap(&mut current, &mut next);
    }
    grid.take(&mut current)?;
    grid.finish();
    Ok(())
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

/// The separator that cuts the most records to one width, and of those the widest.
fn likeliest_separator(start: &[u8]) -> u8 {
    let score = |&separator: &u8| {
        let mut block = Block::default();
        block.bytes.extend(start);
        block.bytes.push(b'\n');
        // A wrong separator often trips over quotes; the records before that still count.
        let _ = Cutter::new(separator).cut(&mut block, false);
        let widths: Vec<u32> =
            block.records.iter().take(SAMPLE).map(|record| record.width).collect();
        let records_of = |width| widths.iter().filter(|&&other| other == width).count();
        widths.iter().filter(|&&width| width > 1).map(|&width| (records_of(width), width)).max()
    };
    SEPARATORS.into_iter().max_by_key(score).unwrap_or(b',')
}

struct Blocks<'a> {
    text: &'a mut (dyn Read + Send),
    /// The unfinished record at the end of the last block.
    rest: Vec<u8>,
    cutter: Cutter,
    ended: bool,
}

impl Blocks<'_> {
    fn fill(&mut self, block: &mut Block) -> Result<()> {
        block.clear_records();
        block.bytes.clear();
        block.bytes.append(&mut self.rest);
        // Doubling keeps a long record from being scanned again and again.
        let wanted = BLOCK_BYTES.max(block.bytes.len());
        self.ended = source::append(self.text, wanted, &mut block.bytes)? < wanted;
        if self.ended {
            block.bytes.push(b'\n');
        }
        let used = self.cutter.cut(block, self.ended)?;
        self.rest.extend(&block.bytes[used..]);
        if self.rest.len() > limits::ROW_BYTES {
            return Err(limits::long_row(self.cutter.line));
        }
        Ok(())
    }
}

struct Cutter {
    separator: u8,
    /// The line on which the next record starts.
    line: u64,
    /// The cells of the present record that hold doubled quotes.
    escaped: Vec<usize>,
    /// The line ends inside the present record's quotes.
    inner_lines: u64,
}

impl Cutter {
    fn new(separator: u8) -> Self {
        Self { separator, line: 1, escaped: Vec::new(), inner_lines: 0 }
    }

    /// Cuts every whole record, and returns how many bytes they took.
    fn cut(&mut self, block: &mut Block, ended: bool) -> Result<usize> {
        let mut used = 0;
        loop {
            used = block.add_plain_records(used, self.separator, &mut self.line);
            let mark = block.mark();
            self.escaped.clear();
            self.inner_lines = 0;
            let Some(end) = self.record(block, used, ended)? else {
                block.drop_record(mark);
                return Ok(used);
            };
            if block.mark() - mark > limits::COLUMNS {
                return Err(limits::many_columns(self.line));
            }
            if end - used > limits::ROW_BYTES {
                return Err(limits::long_row(self.line));
            }
            self.escaped.iter().for_each(|&cell| block.unescape(cell));
            block.end_record(mark, self.line);
            self.line += self.inner_lines + 1;
            used = end;
        }
    }

    /// Adds the cells of the record at `start`, and returns its end if that is in this block.
    #[inline]
    fn record(
        &mut self,
        block: &mut Block,
        mut start: usize,
        ended: bool,
    ) -> Result<Option<usize>> {
        loop {
            let Some(mut end) = cell_end(&block.bytes, start, self.separator) else {
                return Ok(None);
            };
            let mut first = start;
            while block.bytes[first] == b' ' {
                first += 1;
            }
            if block.bytes[first] == b'"' {
                let Some(after) = self.quoted_cell(block, first + 1, ended)? else {
                    return Ok(None);
                };
                end = after;
            } else {
                block.add_cell(first..end);
            }
            start = end + 1;
            match (block.bytes[end], block.bytes.get(start)) {
                (b'\r', Some(b'\n')) => return Ok(Some(start + 1)),
                (b'\r', None) => return Ok(None),
                (b'\r' | b'\n', _) => return Ok(Some(start)),
                _ => {}
            }
        }
    }

    /// Adds the cell whose text begins at `start`, and returns the place of the byte that ends it.
    fn quoted_cell(
        &mut self,
        block: &mut Block,
        start: usize,
        ended: bool,
    ) -> Result<Option<usize>> {
        let (bytes, line) = (&block.bytes, self.line + self.inner_lines);
        let (mut close, mut escaped) = (start, false);
        loop {
            match cell_end(bytes, close, b'"') {
                Some(found) => close = found,
                None if ended => {
                    return Err(open_quote("a quote opens here and never closes", line));
                }
                None => return Ok(None),
            }
            match (bytes[close], bytes.get(close + 1)) {
                (b'"', Some(b'"')) => (escaped, close) = (true, close + 1),
                (b'"', _) => break,
                (b'\r', Some(b'\n')) => {}
                _ => self.inner_lines += 1,
            }
            close += 1;
        }
        let Some(spaces) = bytes[close + 1..].iter().position(|&byte| byte != b' ') else {
            return Ok(None);
        };
        let end = close + 1 + spaces;
        if ![self.separator, b'\n', b'\r'].contains(&bytes[end]) {
            return Err(open_quote(
                "a quote opens here and does not close at the end of a cell",
                line,
            ));
        }
        if escaped {
            self.escaped.push(block.mark());
        }
        block.add_cell(start..close);
        Ok(Some(end))
    }
}

fn open_quote(cause: &str, line: u64) -> Error {
    Error::new(cause).at_line(line).fix("close it, and write a quote inside quotes twice, as \"\"")
}

/// The first `stop` or line end from `start` on. Cells are too short to repay a call to `memchr`,
/// so eight bytes are tested at a time in a register.
#[inline(always)]
fn cell_end(bytes: &[u8], mut start: usize, stop: u8) -> Option<usize> {
    const ONES: u64 = u64::MAX / 255;
    while let Some(chunk) = bytes[start..].first_chunk() {
        let word = u64::from_le_bytes(*chunk);
        let equal = |byte: u8| {
            let difference = word ^ (ONES * u64::from(byte));
            difference.wrapping_sub(ONES) & !difference
        };
        let found = (equal(stop) | equal(b'\n') | equal(b'\r')) & (ONES << 7);
        if found != 0 {
            return Some(start + found.trailing_zeros() as usize / 8);
        }
        start += 8;
    }
    memchr::memchr3(stop, b'\n', b'\r', &bytes[start..]).map(|offset| start + offset)
}
