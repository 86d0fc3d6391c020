//! Many short texts in one allocation, and a table that numbers them.

use std::hash::BuildHasher;
use std::hint::black_box;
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

/// Where some cells are in a buffer.
pub(super) trait Spans: ExactSizeIterator<Item = Range<usize>> + Clone {}

impl<T: ExactSizeIterator<Item = Range<usize>> + Clone> Spans for T {}

/// Numbers texts in order of first appearance.
#[derive(Default)]
pub(super) struct Interner {
    pub texts: Packed<Vec<u8>>,
    /// An open-addressed table of the texts under 16 bytes. They are their own keys, so finding
    /// one mostly reads a single slot and nothing else.
    short: Vec<Slot>,
    long: HashTable<u32>,
    hasher: RandomState,
}

/// A short text, with its length in the last byte.
type Key = (u64, u64);
type Slot = (Key, u32);

const VACANT: Slot = ((0, u64::MAX), 0);
/// A table of more slots than this does not fit in a processor's nearer caches.
const CACHED_SLOTS: usize = 1 << 15;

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
    pub(super) fn extend(&mut self, buffer: &[u8], spans: impl Spans, codes: &mut Vec<u32>) {
        if self.short.len() > CACHED_SLOTS {
            // Reads that wait on nothing overlap, and leave the slots in the cache.
            let keys = spans.clone().filter_map(|span| short_key(buffer, span));
            black_box(keys.fold(0, |sum, key| sum ^ self.short[self.home(key)].1));
        }
        codes.extend(spans.map(|span| {
            let Some(key) = short_key(buffer, span.clone()) else {
                return self.long_code(&buffer[span]);
            };
            match self.short.get(self.home(key)) {
                Some(slot) if slot.0 == key => slot.1,
                _ => self.short_code(key, &buffer[span]),
            }
        }));
    }

    #[inline(always)]
    fn home(&self, key: Key) -> usize {
        self.hasher.hash_one(key) as usize & self.short.len().wrapping_sub(1)
    }

    /// The slot that holds `key`, or the vacant one where it belongs.
    fn slot(&mut self, key: Key) -> &mut Slot {
        let mut place = self.home(key);
        while self.short[place].0 != key && self.short[place] != VACANT {
            place = (place + 1) & (self.short.len() - 1);
        }
        &mut self.short[place]
    }

    #[inline(never)]
    fn short_code(&mut self, key: Key, text: &[u8]) -> u32 {
        let code = self.texts.len();
        // A small table is kept nearly empty, since each collision costs a mispredicted branch.
        let needed = (32 * (code + 1)).min(CACHED_SLOTS / 4).max(code + code / 2);
        if self.short.len() < needed {
            let old = std::mem::replace(&mut self.short, vec![VACANT; needed.next_power_of_two()]);
            old.into_iter()
                .filter(|slot| *slot != VACANT)
                .for_each(|slot| *self.slot(slot.0) = slot);
        }
        let slot = self.slot(key);
        if *slot != VACANT {
            return slot.1;
        }
        *slot = (key, code as u32);
        self.texts.push(text);
        code as u32
    }

    #[inline(never)]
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
