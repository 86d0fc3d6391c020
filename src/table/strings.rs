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
    fn span(&self, code: u32) -> Range<usize> {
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
    hasher: RandomState,
}

/// A short text, with its length in the last byte.
type Key = (u64, u64);

impl Interner {
    /// The code of `buffer[span]`. Bytes after the span only make it faster.
    #[inline(always)]
    pub(super) fn code(&mut self, buffer: &[u8], span: Range<usize>) -> u32 {
        let length = span.len();
        if length >= 16 {
            return self.long_code(&buffer[span]);
        }
        let word = match buffer[span.start..].first_chunk() {
            Some(bytes) => u128::from_le_bytes(*bytes) & ((1 << (8 * length)) - 1),
            None => {
                buffer[span.clone()].iter().rfold(0, |word, &byte| word << 8 | u128::from(byte))
            }
        };
        let key = (word as u64, (word >> 64) as u64 | (length as u64) << 56);
        match self.short.find(self.hasher.hash_one(key), |entry| entry.0 == key) {
            Some(entry) => entry.1,
            None => self.add_short(key, &buffer[span]),
        }
    }

    #[cold]
    fn add_short(&mut self, key: Key, text: &[u8]) -> u32 {
        let code = self.texts.len() as u32;
        self.texts.push(text);
        let hash = |entry: &(Key, u32)| self.hasher.hash_one(entry.0);
        self.short.insert_unique(hash(&(key, code)), (key, code), hash);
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
