//! Many short texts in one allocation, and a table that numbers them.

use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

/// Texts end to end; `T` is `Vec<u8>` while a file is read, and `String` once they are decoded.
#[derive(Clone, Debug, Default)]
pub(crate) struct Packed<T> {
    pub(super) data: T,
    pub(super) ends: Vec<u32>,
}

/// The different values of a column, by code.
pub(crate) type Values = Packed<String>;

impl<T> Packed<T> {
    pub(crate) fn len(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub(super) fn span(&self, code: u32) -> Range<usize> {
        let start = code.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        start as usize..self.ends[code as usize] as usize
    }
}

impl Packed<Vec<u8>> {
    #[inline]
    pub(super) fn bytes(&self, code: u32) -> &[u8] {
        &self.data[self.span(code)]
    }

    #[inline]
    pub(super) fn push(&mut self, bytes: &[u8]) {
        self.data.extend_from_slice(bytes);
        self.ends.push(self.data.len() as u32);
    }
}

impl Values {
    #[inline]
    pub(crate) fn get(&self, code: u32) -> &str {
        &self.data[self.span(code)]
    }

    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        (0..self.len() as u32).map(|code| self.get(code))
    }

    pub(super) fn push(&mut self, text: &str) {
        self.data.push_str(text);
        self.ends.push(self.data.len() as u32);
    }
}

/// Numbers texts in order of first appearance.
#[derive(Default)]
pub(super) struct Interner {
    pub texts: Packed<Vec<u8>>,
    /// Texts of under 16 bytes are their own key, so that finding one reads no other memory.
    short: HashTable<(Key, u32)>,
    long: HashTable<u32>,
    /// The short texts last seen, at one probe each. Most columns fit in it whole.
    recent: Option<Box<[(Key, u32); RECENT]>>,
    hasher: RandomState,
}

/// A short text, with its length in the last byte.
type Key = (u64, u64);

const RECENT: usize = 1 << 12;

/// None for a long text. Bytes after the span only make it faster.
#[inline(always)]
fn short_key(buffer: &[u8], span: Range<usize>) -> Option<Key> {
    const MASKS: [u128; 16] = {
        let (mut masks, mut length) = ([0; 16], 0);
        while length < 16 {
            masks[length] = (1 << (8 * length)) - 1;
            length += 1;
        }
        masks
    };
    let length = span.end - span.start;
    let mask = MASKS.get(length)?;
    let bytes = match buffer.get(span.start..span.start + 16).and_then(<[u8]>::first_chunk) {
        Some(bytes) => *bytes,
        None => padded(&buffer[span]),
    };
    let word = u128::from_le_bytes(bytes) & mask;
    Some((word as u64, (word >> 64) as u64 | (length as u64) << 56))
}

impl Interner {
    /// Adds the code of each span of `buffer` to `codes`.
    #[inline]
    pub(super) fn extend(
        &mut self,
        buffer: &[u8],
        spans: impl ExactSizeIterator<Item = Range<usize>>,
        codes: &mut Vec<u32>,
    ) {
        let done = codes.len();
        codes.resize(done + spans.len(), 0);
        let cells = codes[done..].iter_mut().zip(spans);
        // A wide table of few rows would be mostly caches.
        if done < RECENT {
            return cells.for_each(|(code, span)| *code = self.code(buffer, span));
        }
        let mut recent =
            self.recent.take().unwrap_or_else(|| Box::new([((0, u64::MAX), 0); RECENT]));
        for (code, span) in cells {
            let Some(key) = short_key(buffer, span.clone()) else {
                *code = self.code(buffer, span);
                continue;
            };
            let mixed = key.0.wrapping_add(key.1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            let slot = &mut recent[(mixed >> (64 - RECENT.ilog2())) as usize];
            if slot.0 != key {
                *slot = (key, self.code(buffer, span));
            }
            *code = slot.1;
        }
        self.recent = Some(recent);
    }

    #[inline(never)]
    fn code(&mut self, buffer: &[u8], span: Range<usize>) -> u32 {
        let text = &buffer[span.clone()];
        let Some(key) = short_key(buffer, span) else { return self.long_code(text) };
        let hash = self.hasher.hash_one(key);
        if let Some(entry) = self.short.find(hash, |entry| entry.0 == key) {
            return entry.1;
        }
        let code = self.texts.len() as u32;
        self.texts.push(text);
        self.short.insert_unique(hash, (key, code), |entry| self.hasher.hash_one(entry.0));
        code
    }

    fn long_code(&mut self, text: &[u8]) -> u32 {
        let hash = self.hasher.hash_one(text);
        if let Some(&code) = self.long.find(hash, |&code| self.texts.bytes(code) == text) {
            return code;
        }
        let code = self.texts.len() as u32;
        self.texts.push(text);
        self.long.insert_unique(hash, code, |&code| self.hasher.hash_one(self.texts.bytes(code)));
        code
    }
}

#[cold]
fn padded(text: &[u8]) -> [u8; 16] {
    std::array::from_fn(|place| text.get(place).copied().unwrap_or(0))
}
