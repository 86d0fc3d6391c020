//! The percentile bootstrap: a comparator, since it cannot imagine a value that it has not seen.
//!
//! Source: Efron (1979), Annals of Statistics 7.

use aided_core::Seed;
use rand::RngExt;

use super::Interval;

pub(crate) const RESAMPLES: usize = 999;

pub(crate) struct Bootstrap {
    rank: usize,
    seed: Seed,
    sorted: Vec<f64>,
    words: Vec<u32>,
    means: Vec<f64>,
}

impl Bootstrap {
    pub(crate) fn new(tail: f64) -> Self {
        let rank = ((tail * (RESAMPLES + 1) as f64).round() as usize).max(1);
        Self {
            rank,
            seed: Seed::new(0).child("bootstrap"),
            sorted: Vec::new(),
            words: Vec::new(),
            means: Vec::new(),
        }
    }

    /// `None` for fewer than two values. The values choose the random stream, so the interval is a
    /// function of them alone, as an exact worst case needs.
    pub(crate) fn interval(&mut self, values: &[f64]) -> Option<Interval> {
        let size = Some(values.len()).filter(|&size| size > 1)?;
        let Self { rank, seed, sorted, words, means } = self;
        sorted.clear();
        sorted.extend(values);
        sorted.sort_unstable_by(f64::total_cmp);
        let mix = |hash: u64, value: &f64| {
            (hash.rotate_left(23) ^ value.to_bits()).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        };
        let mut rng = seed.stream(sorted.iter().fold(0, mix));
        words.resize(size, 0);
        means.clear();
        for _ in 0..RESAMPLES {
            rng.fill(&mut words[..]);
            let drawn =
                words.iter().map(|&word| sorted[((u64::from(word) * size as u64) >> 32) as usize]);
            means.push(drawn.sum::<f64>() / size as f64);
        }
        let mut smallest = |index| *means.select_nth_unstable_by(index, f64::total_cmp).1;
        Some(Interval { lower: smallest(*rank - 1), upper: smallest(RESAMPLES - *rank) })
    }
}
