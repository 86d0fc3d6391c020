//! A column while its file is being read.

use std::ops::Range;
use std::sync::OnceLock;

use foldhash::HashMap;

use super::cells;
use super::cells::{Cells, Coded, IndexSet};
use super::row::cell_text;
use super::texts::Texts;

/// A column with more values than this, most of them new, is cheaper to keep row by row.
const MANY_VALUES: usize = 1 << 17;
/// A longer run of empty cells is not stored, so that a mostly empty column stays small.
const SHORT_GAP: usize = 16;
/// A larger table of short values would take much memory, and miss the processor's cache anyway.
const MOST_SHORT_CODES: usize = 200_000;

/// Takes the cells of a column as trimmed bytes, in order of row. Rows left out are empty.
#[derive(Default)]
pub(super) struct ColumnBuilder {
    values: IndexSet<Box<[u8]>>,
    /// The codes of short values again, by [`short_key`]. Finding a cell here takes half the time.
    short_codes: HashMap<u128, u32>,
    codes: Vec<u32>,
    /// Takes the place of `values` and `codes` once most cells turn out to differ.
    plain: Option<Texts<Vec<u8>>>,
    /// Each long run of empty cells: how many stored cells come before it, and its length.
    gaps: Vec<(usize, usize)>,
    rows: usize,
    value_bytes: usize,
}

impl ColumnBuilder {
    /// Gives `row` the cell at `span` of `buffer`.
    #[inline(always)]
    pub(super) fn set(&mut self, row: usize, buffer: &[u8], span: Range<usize>) {
        if row > self.rows {
            self.pad_to(row);
        }
        self.store(buffer, span);
        self.rows = row + 1;
    }

    /// Makes as many rows as there are `places`, each with the cell of the row in that place. No row
    /// may have been left out.
    pub(super) fn spread(&mut self, places: &[u32]) {
        match &mut self.plain {
            None => self.codes = places.iter().map(|&place| self.codes[place as usize]).collect(),
            Some(texts) => *texts = places.iter().map(|&it| &texts.data[texts.span(it)]).collect(),
        }
        self.rows = places.len();
    }

    /// The size of the text that is kept.
    pub(super) fn text_bytes(&self) -> usize {
        self.plain.as_ref().map_or(self.value_bytes, |texts| texts.data.len())
    }

    /// The cells of all `rows`.
    pub(super) fn finish(mut self, rows: usize) -> Cells {
        self.pad_to(rows);
        let (count, gaps) = (self.stored_count(), std::mem::take(&mut self.gaps));
        let stored = self.into_stored();
        if gaps.is_empty() {
            return stored;
        }
        let (mut gaps, mut skipped) = (gaps.into_iter().peekable(), 0);
        let with_row = |place| {
            skipped += gaps.next_if(|gap| gap.0 == place).map_or(0, |gap| gap.1);
            (place + skipped, stored.text(place))
        };
        cells::sparse((0..count).map(with_row), rows)
    }

    fn stored_count(&self) -> usize {
        self.plain.as_ref().map_or(self.codes.len(), Texts::len)
    }

    fn pad_to(&mut self, row: usize) {
        match row - self.rows {
            length @ ..=SHORT_GAP => (0..length).for_each(|_| self.store(&[0; 16], 0..0)),
            length => self.gaps.push((self.stored_count(), length)),
        }
    }

    #[inline(always)]
    fn store(&mut self, buffer: &[u8], span: Range<usize>) {
        if let Some(texts) = &mut self.plain {
            return texts.push(&buffer[span]);
        }
        let key = short_key(buffer, span.clone());
        match key.and_then(|key| self.short_codes.get(&key)) {
            Some(&code) => self.codes.push(code),
            None => self.store_by_bytes(&buffer[span], key),
        }
    }

    #[inline(never)]
    fn store_by_bytes(&mut self, cell: &[u8], key: Option<u128>) {
        let code = self.values.get_index_of(cell).unwrap_or_else(|| {
            self.value_bytes += cell.len();
            self.values.insert_full(cell.into()).0
        }) as u32;
        self.codes.push(code);
        if let Some(key) = key.filter(|_| self.short_codes.len() < MOST_SHORT_CODES) {
            self.short_codes.insert(key, code);
        }
        if self.values.len() > MANY_VALUES.max(self.codes.len() / 4 * 3) {
            let (values, codes) =
                (std::mem::take(&mut self.values), std::mem::take(&mut self.codes));
            self.plain = Some(codes.iter().map(|&code| &*values[code as usize]).collect());
        }
    }

    /// The cells that were stored, without the gaps.
    fn into_stored(self) -> Cells {
        if let Some(bytes) = self.plain {
            return Cells::Plain(decoded(bytes), OnceLock::new());
        }
        let bytes: Texts<Vec<u8>> = self.values.iter().map(|value| &**value).collect();
        let is_ascii = bytes.data.is_ascii();
        let (mut values, mut codes) = (decoded(bytes), self.codes);
        if !is_ascii {
            // Cells that differed only in their padding are now the same text.
            let merged = Coded::of(values.iter());
            codes.iter_mut().for_each(|code| *code = merged.codes[*code as usize]);
            values = merged.values;
        }
        Cells::Coded(Coded { values, codes })
    }
}

/// A cell of up to 15 bytes and its length, as one integer. It is read as 16 bytes at once, so a
/// cell too near the end of `buffer` has no key.
#[inline(always)]
fn short_key(buffer: &[u8], span: Range<usize>) -> Option<u128> {
    let length = Some(span.len()).filter(|length| *length < 16)?;
    let bytes = u128::from_le_bytes(*buffer[span.start..].first_chunk()?);
    Some(bytes & ((1 << (8 * length)) - 1) | (length as u128) << 120)
}

fn decoded(bytes: Texts<Vec<u8>>) -> Texts {
    // ASCII has no padding left to trim, which saves a copy of what may be millions of timestamps.
    if bytes.data.is_ascii() {
        return Texts { data: String::from_utf8(bytes.data).unwrap_or_default(), ends: bytes.ends };
    }
    bytes.iter().map(cell_text).collect()
}
