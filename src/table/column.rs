//! One column: a code for each row, and the text of each code.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::origin::Origin;
use super::strings::{Interner, Packed, Spans, Values};

/// A column with more values than this, most of them new, is cheaper to keep row by row.
const MANY_VALUES: usize = 1 << 17;

/// Trimmed cells. Cloning shares them.
#[derive(Clone, Debug)]
pub(crate) struct Column {
    name: String,
    cells: Arc<Cells>,
    pub(super) origin: Arc<Origin>,
}

#[derive(Debug)]
enum Cells {
    Coded(Coded),
    /// One text a row, as for timestamps. They are coded only if somebody asks.
    Plain(Values, OnceLock<Coded>),
}

#[derive(Debug, Default)]
struct Coded {
    values: Values,
    codes: Vec<u32>,
}

impl Column {
    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    /// For each row, the place of its text in [`Self::values`].
    #[inline]
    pub(crate) fn codes(&self) -> &[u32] {
        &self.coded().codes
    }

    /// The different texts, in order of first appearance. An empty cell is the empty text.
    pub(crate) fn values(&self) -> &Values {
        &self.coded().values
    }

    pub(crate) fn text(&self, row: usize) -> &str {
        let (texts, places) = self.stored();
        texts.get(places.map_or(row as u32, |places| places[row]))
    }

    /// Whether rows that share a value of `other` always share one of this column.
    pub(crate) fn is_constant_within(&self, other: &Self) -> bool {
        let mut firsts = vec![None; other.values().len()];
        let mut rows = other.codes().iter().zip(self.codes());
        rows.all(|(&unit, &code)| *firsts[unit as usize].get_or_insert(code) == code)
    }

    /// The texts as they are kept, and each row's place among them unless that is the row itself.
    #[inline]
    pub(super) fn stored(&self) -> (&Values, Option<&[u32]>) {
        match &*self.cells {
            Cells::Coded(coded) => (&coded.values, Some(&coded.codes)),
            Cells::Plain(texts, _) => (texts, None),
        }
    }

    #[inline]
    fn coded(&self) -> &Coded {
        match &*self.cells {
            Cells::Coded(coded) => coded,
            Cells::Plain(texts, coded) => coded.get_or_init(|| Coded::of(texts)),
        }
    }

    pub(super) fn select(&self, rows: &[u32], origin: &Arc<Origin>) -> Self {
        let cells = match self.stored() {
            (values, Some(codes)) if values.len() <= 4 * rows.len() => {
                let (mut kept, mut new_codes) = (Coded::default(), vec![u32::MAX; values.len()]);
                kept.codes.reserve_exact(rows.len());
                for old in rows.iter().map(|&row| codes[row as usize]) {
                    if new_codes[old as usize] == u32::MAX {
                        new_codes[old as usize] = kept.values.len() as u32;
                        kept.values.push(values.get(old));
                    }
                    kept.codes.push(new_codes[old as usize]);
                }
                Cells::Coded(kept)
            }
            _ => {
                let mut texts = Values::default();
                rows.iter().for_each(|&row| texts.push(self.text(row as usize)));
                Cells::Plain(texts, OnceLock::new())
            }
        };
        Self { name: self.name.clone(), cells: Arc::new(cells), origin: origin.clone() }
    }
}

impl Coded {
    fn of(texts: &Values) -> Self {
        let (mut interner, mut codes) = (Interner::default(), Vec::new());
        let spans = (0..texts.len() as u32).map(|place| texts.span(place));
        interner.extend(texts.data.as_bytes(), spans, &mut codes);
        Self { values: decoded(interner.texts).0, codes }
    }
}

/// Takes the cells of a column as bytes.
#[derive(Default)]
pub(super) struct ColumnBuilder {
    interner: Interner,
    codes: Vec<u32>,
    plain: Option<Packed<Vec<u8>>>,
}

impl ColumnBuilder {
    pub(super) fn push(&mut self, cell: &[u8]) {
        self.extend(cell, std::iter::once(trimmed(cell, 0..cell.len())));
    }

    /// Adds cells that are already [`trimmed`].
    pub(super) fn extend(&mut self, buffer: &[u8], spans: impl Spans) {
        if let Some(texts) = &mut self.plain {
            return spans.for_each(|span| texts.push(&buffer[span]));
        }
        self.interner.extend(buffer, spans, &mut self.codes);
        let values = &self.interner.texts;
        if values.len() > MANY_VALUES && values.len() > self.codes.len() / 4 * 3 {
            let mut texts = Packed::<Vec<u8>>::default();
            self.codes.iter().for_each(|&code| texts.push(values.bytes(code)));
            *self = Self { plain: Some(texts), ..Self::default() };
        }
    }

    pub(super) fn text_bytes(&self) -> usize {
        self.plain.as_ref().unwrap_or(&self.interner.texts).data.len()
    }

    /// The column, and whether any cell had to be read as Windows-1252.
    pub(super) fn finish(self, name: &str, origin: &Arc<Origin>) -> (Column, bool) {
        let (cells, decoding) = match self.plain {
            Some(texts) => {
                let (texts, decoding) = decoded(texts);
                (Cells::Plain(texts, OnceLock::new()), decoding)
            }
            None => {
                let (mut values, decoding) = decoded(self.interner.texts);
                let mut codes = self.codes;
                if decoding != Decoding::Unchanged {
                    // Different bytes may have become the same text.
                    let merged = Coded::of(&values);
                    codes.iter_mut().for_each(|code| *code = merged.codes[*code as usize]);
                    values = merged.values;
                }
                (Cells::Coded(Coded { values, codes }), decoding)
            }
        };
        let column = Column { name: name.into(), cells: Arc::new(cells), origin: origin.clone() };
        (column, decoding == Decoding::Windows1252)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Decoding {
    Unchanged,
    Trimmed,
    Windows1252,
}

fn decoded(texts: Packed<Vec<u8>>) -> (Values, Decoding) {
    if texts.data.is_ascii() {
        let data = String::from_utf8(texts.data).unwrap_or_default();
        return (Values { data, ends: texts.ends }, Decoding::Unchanged);
    }
    let (mut values, mut decoding) = (Values::default(), Decoding::Unchanged);
    for bytes in (0..texts.len() as u32).map(|code| texts.bytes(code)) {
        let text = decode(bytes);
        if matches!(text, Cow::Owned(_)) {
            decoding = Decoding::Windows1252;
        } else if text.len() < bytes.len() && decoding == Decoding::Unchanged {
            decoding = Decoding::Trimmed;
        }
        values.push(&text);
    }
    (values, decoding)
}

/// Trimmed text: borrowed if `bytes` are UTF-8, or else read as Windows-1252.
pub(super) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let is_padding = |c: char| c.is_whitespace() || c == '\u{feff}';
    match std::str::from_utf8(bytes) {
        Ok(text) => text.trim_matches(is_padding).into(),
        Err(_) => {
            let text = encoding_rs::WINDOWS_1252.decode_without_bom_handling(bytes).0;
            text.trim_matches(is_padding).to_owned().into()
        }
    }
}

/// Whether `byte` is trimmed from the ends of a cell. Fixed-width exports pad with NUL.
#[inline]
pub(super) fn is_padding(byte: u8) -> bool {
    byte <= b' ' && matches!(byte, 0 | b'\t'..=b'\r' | b' ')
}

/// `span` without the padding at its ends.
#[inline]
pub(super) fn trimmed(buffer: &[u8], Range { mut start, mut end }: Range<usize>) -> Range<usize> {
    while start < end && is_padding(buffer[start]) {
        start += 1;
    }
    while start < end && is_padding(buffer[end - 1]) {
        end -= 1;
    }
    start..end
}
