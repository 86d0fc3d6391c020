//! The capital as a polynomial, for many small samples side by side in SIMD lanes.
//!
//! K = Σ c(k)·e(k)·xᵏ, where e(k) is the k-th elementary symmetric polynomial of the values over their
//! mean, and c(k) = mean of fᵏ(1 − f)ⁿ⁻ᵏ depends on n alone. Every term is positive, so nothing cancels.
//!
//! Each lane does the same arithmetic in the same order as it would alone, and a fused operation
//! rounds once on every processor. So a bound is the same everywhere, whatever shares its batch.

use multiversion::multiversion;

use super::{ALL_IN_SHARE, GAMBLERS, NEGLIGIBLE_SUM, Stakes, first_guess, fraction};
use crate::base::error::Result;
use crate::interval::lanes::{each, log, one_row_at_a_time};
use crate::interval::{OUTWARD, root};

pub(in crate::interval) const LANES: usize = 16;

/// e(k) is at most 2ⁿ and a step multiplies K by at most e³⁰⁰, so up to here a double cannot overflow.
pub(in crate::interval) const MOST_IN_POLYNOMIAL: usize = 300;

/// The last step in log x is below this, so the error left is near its square.
const SETTLED: f64 = 1e-7;

pub(in crate::interval) struct Polynomial {
    pub stakes: Stakes,
    /// c(k) for each n that has been met.
    weights: Vec<Vec<f64>>,
    buffers: Buffers<LANES>,
}

/// One number for each lane, aligned so that no load straddles a cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Lanes<const N: usize>([f64; N]);

#[derive(Default)]
struct Buffers<const N: usize> {
    values: Vec<Lanes<N>>,
    terms: Vec<Lanes<N>>,
}

impl Polynomial {
    pub fn new(stakes: Stakes) -> Self {
        Self { stakes, weights: Vec::new(), buffers: Buffers::default() }
    }

    pub fn lower_bounds(&mut self, samples: [&[f64]; LANES], tail: f64) -> Result<[f64; LANES]> {
        for size in samples.iter().map(|sample| sample.len()) {
            if self.weights.len() <= size {
                self.weights.resize(size + 1, Vec::new());
            }
            if self.weights[size].is_empty() {
                self.weights[size] = weights(size, self.stakes);
            }
        }
        solve_with_simd(&samples, &self.weights, tail, &mut self.buffers)
            .ok_or_else(root::unsettled)
    }
}

fn weights(size: usize, stakes: Stakes) -> Vec<f64> {
    let powers = |base: f64| {
        std::iter::successors(Some(1.0), move |power| Some(power * base)).take(size + 1)
    };
    let (mut weights, mut kept) = (vec![0.0; size + 1], Vec::with_capacity(size + 1));
    for fraction in (0..GAMBLERS).map(fraction) {
        kept.clear();
        kept.extend(powers(1.0 - fraction));
        for ((weight, staked), kept) in
            weights.iter_mut().zip(powers(fraction)).zip(kept.iter().rev())
        {
            *weight += staked * kept / GAMBLERS as f64;
        }
    }
    if stakes == Stakes::Bold {
        weights.iter_mut().for_each(|weight| *weight *= 1.0 - ALL_IN_SHARE);
        weights[size] += ALL_IN_SHARE;
    }
    weights
}

#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl", "x86_64+avx2+fma"))]
fn solve_with_simd(
    samples: &[&[f64]; LANES],
    weights: &[Vec<f64>],
    tail: f64,
    buffers: &mut Buffers<LANES>,
) -> Option<[f64; LANES]> {
    solve(samples, weights, tail, buffers)
}

#[inline(always)]
fn solve<const N: usize>(
    samples: &[&[f64]; N],
    weights: &[Vec<f64>],
    tail: f64,
    Buffers { values, terms }: &mut Buffers<N>,
) -> Option<[f64; N]> {
    // Short samples are padded with zeros, which change no sum and no e(k).
    let longest = samples.iter().map(|sample| sample.len()).max().unwrap_or(0);
    values.clear();
    values.resize(longest, Lanes([0.0; N]));
    for (lane, sample) in samples.iter().enumerate() {
        for (row, value) in values.iter_mut().zip(*sample) {
            row.0[lane] = *value;
        }
    }
    let size: [f64; N] = each(|lane| samples[lane].len().max(1) as f64);
    let mut sum = [0.0; N];
    for row in values.iter() {
        one_row_at_a_time();
        sum = each(|lane| sum[lane] + row.0[lane]);
    }
    let scale: [f64; N] =
        each(|lane| if sum[lane] < NEGLIGIBLE_SUM { 0.0 } else { size[lane] / sum[lane] });
    let mut squares = [0.0; N];
    for row in values.iter_mut() {
        one_row_at_a_time();
        row.0 = each(|lane| row.0[lane] * scale[lane]);
        squares = each(|lane| squares[lane] + row.0[lane] * row.0[lane]);
    }
    expand(values, terms);
    if samples.iter().all(|sample| sample.len() == longest) {
        for (term, weight) in terms.iter_mut().zip(&weights[longest]) {
            one_row_at_a_time();
            term.0 = each(|lane| term.0[lane] * weight);
        }
    } else {
        for (lane, sample) in samples.iter().enumerate() {
            terms
                .iter_mut()
                .zip(&weights[sample.len()])
                .for_each(|(term, weight)| term.0[lane] *= weight);
        }
    }

    let longest_step: [f64; N] = each(|lane| (MOST_IN_POLYNOMIAL as f64 / size[lane]).min(4.0));
    let log_target = -log(tail);
    let mut x: [f64; N] = each(|lane| {
        rough_exp(
            first_guess(size[lane], squares[lane] / size[lane] - 1.0, log_target)
                .min(longest_step[lane]),
        )
    });
    // 1 for a lane that is still moving, and 0 for one that is frozen.
    let mut moving: [f64; N] = each(|lane| if scale[lane] > 0.0 { 1.0 } else { 0.0 });
    for _ in 0..root::MOST_STEPS {
        if moving == [0.0; N] {
            return Some(each(|lane| {
                if scale[lane] > 0.0 { (1.0 - OUTWARD) / (scale[lane] * x[lane]) } else { 0.0 }
            }));
        }
        let (mut capital, mut slope) = ([0.0f64; N], [0.0f64; N]);
        for term in terms.iter().rev() {
            one_row_at_a_time();
            slope = each(|lane| slope[lane].mul_add(x[lane], capital[lane]));
            capital = each(|lane| capital[lane].mul_add(x[lane], term.0[lane]));
        }
        let step: [f64; N] = each(|lane| {
            let step = -log(capital[lane] * tail) * capital[lane] / (slope[lane] * x[lane]);
            step.max(-longest_step[lane]).min(longest_step[lane])
        });
        x = each(|lane| x[lane] * rough_exp(moving[lane] * step[lane]));
        moving = each(|lane| if step[lane].abs() > SETTLED { moving[lane] } else { 0.0 });
    }
    None
}

/// Multiplies out Π (1 + value·x), two factors a pass to halve the trips to memory.
#[inline(always)]
fn expand<const N: usize>(values: &[Lanes<N>], terms: &mut Vec<Lanes<N>>) {
    terms.clear();
    terms.resize(values.len() + 2, Lanes([0.0; N]));
    terms[0] = Lanes([1.0; N]);
    for (pass, pair) in values.chunks(2).enumerate() {
        let (first, second) = (pair[0].0, pair.get(1).map_or([0.0; N], |row| row.0));
        let (mut before, mut halfway_before) = ([0.0; N], [0.0; N]);
        for term in &mut terms[..2 * pass + 3] {
            one_row_at_a_time();
            let halfway: [f64; N] = each(|lane| first[lane].mul_add(before[lane], term.0[lane]));
            before = term.0;
            term.0 = each(|lane| second[lane].mul_add(halfway_before[lane], halfway[lane]));
            halfway_before = halfway;
        }
    }
}

/// Exact in the limit at 0, and never beyond the true step. It only steers: the root is where K·tail is 1.
#[inline(always)]
fn rough_exp(power: f64) -> f64 {
    let quarter = power / 4.0;
    let root = 1.0 + quarter * (1.0 + quarter / 2.0);
    (root * root) * (root * root)
}

#[cfg(test)]
mod tests {
    use std::array::from_fn;

    use rand::RngExt;

    use super::*;

    #[test]
    fn simd_lanes_equal_the_scalar_path_to_the_bit() {
        let mut rng = aided_core::Seed::new(1).stream(0);
        let mut polynomials = [Stakes::Even, Stakes::Bold].map(Polynomial::new);
        for round in 0..80 {
            let polynomial = &mut polynomials[round / 2 % 2];
            let samples: [Vec<f64>; LANES] = from_fn(|_| {
                let size =
                    if round % 2 == 0 { round } else { rng.random_range(0..=MOST_IN_POLYNOMIAL) };
                let zeros = rng.random_range(-0.5..1.0f64).max(0.0);
                (0..size).map(|_| if rng.random_bool(zeros) { 0.0 } else { rng.random() }).collect()
            });
            let together =
                polynomial.lower_bounds(from_fn(|lane| &samples[lane][..]), 0.025).unwrap();
            for (sample, bound) in samples.iter().zip(together) {
                let alone =
                    solve(&[&sample[..]], &polynomial.weights, 0.025, &mut Buffers::default());
                assert_eq!(alone.unwrap()[0].to_bits(), bound.to_bits());
            }
        }
    }
}
