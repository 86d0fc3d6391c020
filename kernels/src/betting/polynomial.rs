//! The capital as a polynomial, for many small samples side by side in SIMD lanes.
//!
//! K = Σ c(k)·e(k)·xᵏ, where e(k) is the k-th elementary symmetric polynomial of the values over their
//! mean, and c(k) = mean of fᵏ(1 − f)ⁿ⁻ᵏ depends on n alone. Every term is positive, so nothing cancels.
//!
//! Each lane does the same arithmetic in the same order as it would alone, and a fused operation
//! rounds once on every processor. So a bound is the same everywhere, whatever shares its batch.

use multiversion::multiversion;

use super::{ALL_IN_SHARE, Each, GAMBLERS, NEGLIGIBLE_SUM, Stakes, first_guess, fraction};
use crate::Result;
use crate::lanes::{each, log, one_row_at_a_time};
use crate::{OUTWARD, Unsettled, root};

pub const LANES: usize = 16;
/// Enough for the bounds of a single study.
const FEW_LANES: usize = 4;

/// e(k) is at most 2ⁿ and a step multiplies K by at most e³⁰⁰, so up to here a double cannot overflow.
pub const MOST_IN_POLYNOMIAL: usize = 300;

const FACTORS_A_PASS: usize = 4;

/// The last step in log x is below this, so the error left is near its square.
const SETTLED: f64 = 1e-7;

pub struct Polynomial {
    pub stakes: Stakes,
    /// c(k) for each n that has been met.
    weights: Vec<Vec<f64>>,
    buffers: (Buffers<FEW_LANES>, Buffers<LANES>),
}

/// One number for each lane, aligned so that no load straddles a cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Lanes<const N: usize>([f64; N]);

type Few = [f64; FEW_LANES];

impl<const N: usize> Lanes<N> {
    #[inline(always)]
    fn part(&self, part: usize) -> Few {
        self.0.as_chunks().0[part]
    }

    #[inline(always)]
    fn set(&mut self, part: usize, lanes: Few) {
        self.0.as_chunks_mut().0[part] = lanes;
    }
}

#[derive(Default)]
struct Buffers<const N: usize> {
    values: Vec<Lanes<N>>,
    terms: Vec<Lanes<N>>,
}

impl Polynomial {
    pub fn new(stakes: Stakes) -> Self {
        Self { stakes, weights: Vec::new(), buffers: Default::default() }
    }

    /// There are at most [`LANES`] samples. The bounds past the last of them mean nothing.
    pub fn lower_bounds(&mut self, samples: &[&[f64]], tail: f64) -> Result<[f64; LANES]> {
        for size in samples.iter().map(|sample| sample.len()) {
            if self.weights.len() <= size {
                self.weights.resize(size + 1, Vec::new());
            }
            if self.weights[size].is_empty() {
                self.weights[size] = weights(size, self.stakes);
            }
        }
        solve_with_simd(self, samples, tail).ok_or(Unsettled)
    }
}

fn weights(size: usize, stakes: Stakes) -> Vec<f64> {
    let fractions: Each = each(fraction);
    let next = |powers: &Each| Some(each(|at| powers[at] * fractions[at]));
    let powers = Vec::from_iter(std::iter::successors(Some([1.0; GAMBLERS]), next).take(size + 1));
    // What one gambler keeps is the fraction that the opposite one stakes.
    let weight = |(staked, kept): (&Each, &Each)| {
        let products = staked.iter().zip(kept.iter().rev()).map(|(staked, kept)| staked * kept);
        products.sum::<f64>() / GAMBLERS as f64
    };
    let mut weights = Vec::from_iter(powers.iter().zip(powers.iter().rev()).map(weight));
    if stakes == Stakes::Bold {
        weights.iter_mut().for_each(|weight| *weight *= 1.0 - ALL_IN_SHARE);
        weights[size] += ALL_IN_SHARE;
    }
    weights
}

#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl", "x86_64+avx2+fma"))]
fn solve_with_simd(
    polynomial: &mut Polynomial,
    samples: &[&[f64]],
    tail: f64,
) -> Option<[f64; LANES]> {
    let Polynomial { weights, buffers: (few, all), .. } = polynomial;
    if samples.len() > FEW_LANES {
        return solve(samples, weights, tail, all);
    }
    let bounds = solve(samples, weights, tail, few)?;
    Some(each(|lane| bounds[lane % FEW_LANES]))
}

#[inline(always)]
fn solve<const N: usize>(
    given: &[&[f64]],
    weights: &[Vec<f64>],
    tail: f64,
    Buffers { values, terms }: &mut Buffers<N>,
) -> Option<[f64; N]> {
    let mut samples = [given[0]; N];
    samples[..given.len()].copy_from_slice(given);
    // Short samples are padded with zeros, which change no sum and no e(k).
    let longest = samples.iter().map(|sample| sample.len()).max().unwrap_or(0);
    let are_even = samples.iter().all(|sample| sample.len() == longest);
    values.truncate(if are_even { longest } else { 0 });
    values.resize(longest.next_multiple_of(FACTORS_A_PASS), Lanes([0.0; N]));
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
    if are_even {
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

/// Multiplies out Π (1 + value·x), four factors a pass to spare trips to memory. Each pass takes so
/// few lanes at a time that all it needs stays in registers.
#[inline(always)]
fn expand<const N: usize>(values: &[Lanes<N>], terms: &mut Vec<Lanes<N>>) {
    terms.resize(values.len() + 1, Lanes([0.0; N]));
    terms[0] = Lanes([1.0; N]);
    for (pass, values) in values.as_chunks::<FACTORS_A_PASS>().0.iter().enumerate() {
        let (known, new) = terms[1..].split_at_mut(FACTORS_A_PASS * pass);
        for part in 0..N / FEW_LANES {
            one_row_at_a_time();
            let (a, b) = (values[0].part(part), values[1].part(part));
            let (c, d) = (values[2].part(part), values[3].part(part));
            let (s, t): (Few, Few) = (each(|at| a[at] + b[at]), each(|at| c[at] + d[at]));
            let (p, q): (Few, Few) = (each(|at| a[at] * b[at]), each(|at| c[at] * d[at]));
            // What the four factors come to, from x⁴ down to x.
            let quartic: [Few; 4] = [
                each(|at| p[at] * q[at]),
                each(|at| s[at].mul_add(q[at], t[at] * p[at])),
                each(|at| s[at].mul_add(t[at], p[at] + q[at])),
                each(|at| s[at] + t[at]),
            ];
            const ZERO: Few = [0.0; FEW_LANES];
            let [mut w, mut x, mut y, mut z] = [ZERO, ZERO, ZERO, [1.0; FEW_LANES]];
            for rows in known.as_chunks_mut::<FACTORS_A_PASS>().0 {
                one_row_at_a_time();
                let (a, b) = (rows[0].part(part), rows[1].part(part));
                let (c, d) = (rows[2].part(part), rows[3].part(part));
                rows[0].set(part, plus_products(a, &quartic, &[w, x, y, z]));
                rows[1].set(part, plus_products(b, &quartic, &[x, y, z, a]));
                rows[2].set(part, plus_products(c, &quartic, &[y, z, a, b]));
                rows[3].set(part, plus_products(d, &quartic, &[z, a, b, c]));
                [w, x, y, z] = [a, b, c, d];
            }
            new[0].set(part, plus_products(ZERO, &quartic, &[w, x, y, z]));
            new[1].set(part, plus_products(ZERO, &quartic, &[x, y, z]));
            new[2].set(part, plus_products(ZERO, &quartic, &[y, z]));
            new[3].set(part, plus_products(ZERO, &quartic, &[z]));
        }
    }
}

#[inline(always)]
fn plus_products<const TERMS: usize>(
    mut sum: Few,
    factors: &[Few; 4],
    terms: &[Few; TERMS],
) -> Few {
    for term in 0..TERMS {
        sum = each(|at| factors[term][at].mul_add(terms[term][at], sum[at]));
    }
    sum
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
                polynomial.lower_bounds(&samples.each_ref().map(Vec::as_slice), 0.025).unwrap();
            for (sample, bound) in samples.iter().zip(together) {
                let alone = solve::<FEW_LANES>(
                    &[sample],
                    &polynomial.weights,
                    0.025,
                    &mut Buffers::default(),
                );
                assert_eq!(alone.unwrap()[0].to_bits(), bound.to_bits());
                assert_eq!(polynomial.lower_bounds(&[sample], 0.025).unwrap()[0], bound);
            }
        }
    }
}
