//! The words of [`Seed::stream`], made sixteen blocks at a time in SIMD lanes.
//!
//! The library makes four at a time, which took a fifth of an audit. The cipher is ChaCha with eight
//! rounds (Bernstein 2008), and a test holds every word to the library's.

use std::convert::Infallible;

use aided_core::Seed;
use multiversion::multiversion;
use rand::TryRng;

pub(crate) const LANES: usize = 16;
const WORDS: usize = 16 * LANES;
const CONSTANTS: &[u8; 16] = b"expand 32-byte k";

type Lanes = [u32; LANES];

pub(crate) struct WideStream {
    /// The cipher's input for the next block: its constants, the key, the block's number and the stream's.
    input: [u32; 16],
    words: [u32; WORDS],
    used: usize,
}

/// The first words of sixteen streams in a row, each in a lane.
///
/// A short stream is made in half the time like this, since no block is wasted and no word is moved.
#[derive(Default)]
pub(crate) struct StreamStarts {
    first: Option<(Seed, u64)>,
    pub words: Vec<Lanes>,
}

impl StreamStarts {
    /// Makes at least so many `words` of each stream from `first` on.
    pub fn make(&mut self, seed: &Seed, first: u64, words: usize) {
        self.first = Some((*seed, first));
        self.words.resize(words.next_multiple_of(16), [0; LANES]);
        first_blocks(first_input(seed, first), first, self.words.as_chunks_mut().0);
    }

    #[inline]
    pub fn lane_of(&self, seed: &Seed, stream: u64) -> Option<usize> {
        let (_, first) = self.first.as_ref().filter(|first| first.0 == *seed)?;
        Some(stream.wrapping_sub(*first)).filter(|&lane| lane < LANES as u64).map(|it| it as usize)
    }
}

#[inline]
fn first_input(seed: &Seed, stream: u64) -> [u32; 16] {
    let mut input = [0; 16];
    for (word, bytes) in
        input.iter_mut().zip(CONSTANTS.as_chunks().0.iter().chain(seed.key().as_chunks().0))
    {
        *word = u32::from_le_bytes(*bytes);
    }
    (input[14], input[15]) = (stream as u32, (stream >> 32) as u32);
    input
}

impl WideStream {
    #[inline]
    pub fn new(seed: &Seed, stream: u64) -> Self {
        Self { input: first_input(seed, stream), words: [0; WORDS], used: WORDS }
    }

    /// The next words, as many as `words` holds.
    #[inline]
    pub fn fill_words(&mut self, mut words: &mut [u32]) {
        while !words.is_empty() {
            let ready = self.ready();
            let (now, later) = words.split_at_mut(ready.len().min(words.len()));
            now.copy_from_slice(&ready[..now.len()]);
            (self.used, words) = (self.used + now.len(), later);
        }
    }

    /// At least one word that has not been used.
    #[inline(always)]
    fn ready(&mut self) -> &[u32] {
        if self.used >= WORDS {
            next_blocks(&mut self.input, &mut self.words);
            self.used = 0;
        }
        &self.words[self.used..]
    }
}

impl TryRng for WideStream {
    type Error = Infallible;

    #[inline(always)]
    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        let word = self.ready()[0];
        self.used += 1;
        Ok(word)
    }

    #[inline]
    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        rand::rand_core::utils::next_u64_via_u32(self)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        rand::rand_core::utils::fill_bytes_via_next_word(bytes, || self.try_next_u32())
    }
}

/// Each lane of the loop is one block. The compiler runs the lanes side by side.
#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl", "x86_64+avx2"))]
fn next_blocks(input: &mut [u32; 16], words: &mut [u32; WORDS]) {
    let (first, mut by_word) = (*input, [[0; LANES]; 16]);
    for lane in 0..LANES {
        let mut start = first;
        start[12] += lane as u32;
        store_block(&start, &mut by_word, lane);
    }
    // Four perfect shuffles turn sixteen words by sixteen blocks into blocks by words.
    let mut halfway = [0; WORDS];
    shuffle(by_word.as_flattened(), &mut halfway);
    shuffle(&halfway, words);
    shuffle(words, &mut halfway);
    shuffle(&halfway, words);
    let (block, overflows) = input[12].overflowing_add(LANES as u32);
    (input[12], input[13]) = (block, input[13] + u32::from(overflows));
}

/// As [`next_blocks`], where each lane is one stream.
#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl", "x86_64+avx2"))]
fn first_blocks(input: [u32; 16], first_stream: u64, blocks: &mut [[Lanes; 16]]) {
    let streams: [u64; LANES] = std::array::from_fn(|lane| first_stream.wrapping_add(lane as u64));
    let [lows, highs] = [0, 32].map(|shift| streams.map(|stream| (stream >> shift) as u32));
    for (by_word, block) in blocks.iter_mut().zip(0..) {
        for lane in 0..LANES {
            let mut start = input;
            (start[12], start[14], start[15]) = (block, lows[lane], highs[lane]);
            store_block(&start, by_word, lane);
        }
    }
}

#[inline(always)]
fn double_round(state: &mut [u32; 16]) {
    quarter_round(state, [0, 4, 8, 12]);
    quarter_round(state, [1, 5, 9, 13]);
    quarter_round(state, [2, 6, 10, 14]);
    quarter_round(state, [3, 7, 11, 15]);
    quarter_round(state, [0, 5, 10, 15]);
    quarter_round(state, [1, 6, 11, 12]);
    quarter_round(state, [2, 7, 8, 13]);
    quarter_round(state, [3, 4, 9, 14]);
}

#[inline(always)]
fn quarter_round(state: &mut [u32; 16], [a, b, c, d]: [usize; 4]) {
    mix(state, [a, b, d], 16);
    mix(state, [c, d, b], 12);
    mix(state, [a, b, d], 8);
    mix(state, [c, d, b], 7);
}

#[inline(always)]
fn mix(state: &mut [u32; 16], [sum, addend, turned]: [usize; 3], bits: u32) {
    state[sum] = state[sum].wrapping_add(state[addend]);
    state[turned] = (state[turned] ^ state[sum]).rotate_left(bits);
}

#[inline(always)]
fn store_block(start: &[u32; 16], by_word: &mut [Lanes; 16], lane: usize) {
    let mut state = *start;
    double_round(&mut state);
    double_round(&mut state);
    double_round(&mut state);
    double_round(&mut state);
    for word in 0..16 {
        by_word[word][lane] = state[word].wrapping_add(start[word]);
    }
}

/// Deals the two halves of `from` alternately into `to`.
#[inline(always)]
fn shuffle(from: &[u32], to: &mut [u32; WORDS]) {
    for place in 0..WORDS / 2 {
        (to[2 * place], to[2 * place + 1]) = (from[place], from[WORDS / 2 + place]);
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, RngExt};

    use super::*;

    #[test]
    fn each_lane_of_the_starts_has_the_words_of_its_own_stream() {
        let (seed, first, mut starts) = (Seed::new(4), (1 << 32) - 5, StreamStarts::default());
        starts.make(&seed, first, 35);
        for stream in first..first + LANES as u64 {
            let (lane, mut plain) = (starts.lane_of(&seed, stream).unwrap(), seed.stream(stream));
            assert!(starts.words[..35].iter().all(|words| words[lane] == plain.next_u32()));
        }
        let others = [(seed, first - 1), (seed, first + 16), (Seed::new(5), first)];
        assert!(others.iter().all(|(seed, stream)| starts.lane_of(seed, *stream).is_none()));
    }

    #[test]
    fn every_word_is_the_librarys() {
        for (seed, unit) in [(1, 0), (2, 7), (3, u64::MAX - 5)] {
            let (mut wide, mut plain) =
                (WideStream::new(&Seed::new(seed), unit), Seed::new(seed).stream(unit));
            for size in [0, 1, 200, 52, 700, 3] {
                let (mut ours, mut theirs) = (vec![0; size], vec![0u32; size]);
                wide.fill_words(&mut ours);
                plain.fill(&mut theirs[..]);
                assert_eq!(ours, theirs);
                assert_eq!(
                    (wide.next_u32(), wide.next_u64()),
                    (plain.next_u32(), plain.next_u64())
                );
                assert_eq!(wide.random::<[u8; 7]>(), plain.random::<[u8; 7]>());
            }
        }
    }
}
