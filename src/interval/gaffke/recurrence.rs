//! The weighted mean's distribution by a recurrence whose every step is a weighted average, so that it
//! is stable. Each value at or below t sweeps once through the values above t.

use std::hint::black_box;

use multiversion::multiversion;

use super::Distribution;
use crate::interval::Group;
use crate::interval::lanes::each;

const SWEEPS: usize = 4;

#[derive(Default)]
pub(super) struct Buffers {
    excesses: Vec<f64>,
    shortfalls: Vec<f64>,
    chances: Vec<f64>,
}

impl Buffers {
    /// `t` lies strictly between the least and the greatest knot.
    pub fn distribution(&mut self, knots: &[Group], t: f64) -> Distribution {
        let Self { excesses, shortfalls, chances } = self;
        excesses.clear();
        shortfalls.clear();
        for knot in knots {
            let side = if knot.value > t { &mut *excesses } else { &mut *shortfalls };
            side.extend(std::iter::repeat_n((knot.value - t).abs(), knot.count as usize));
        }
        chances.clear();
        chances.resize(excesses.len(), 0.0);
        let size = excesses.len() + shortfalls.len() - 1;
        // A shortfall of 0 changes nothing, so some can go first to make up whole rounds of sweeps.
        let spare = shortfalls.len().next_multiple_of(SWEEPS) - shortfalls.len();
        shortfalls.splice(..0, std::iter::repeat_n(0.0, spare));
        let density = size as f64 * sweep_all(shortfalls, excesses, chances);
        Distribution { below: chances.last().copied().unwrap_or(1.0), density }
    }
}

/// Returns the density that the last sweep gives, for one value.
#[multiversion(targets("x86_64+avx2+fma"))]
fn sweep_all(shortfalls: &[f64], excesses: &[f64], chances: &mut [f64]) -> f64 {
    let mut rise = 0.0;
    // Several sweeps at once, each a step behind the one before, keep the processor from waiting on any.
    for shortfalls in shortfalls.as_chunks::<SWEEPS>().0 {
        let mut running = [1.0; SWEEPS];
        for (stored, &excess) in chances.iter_mut().zip(excesses) {
            // Without this barrier the compiler divides lane by lane, which takes most of the time.
            let shares: [f64; SWEEPS] =
                black_box(each(|at| shortfalls[at] / (excess + shortfalls[at])));
            let mut chance = *stored;
            for at in 0..SWEEPS {
                rise = running[at] - chance;
                chance = shares[at].mul_add(rise, chance);
                running[at] = chance;
            }
            *stored = chance;
        }
    }
    let last = excesses.last().zip(shortfalls.last());
    last.map_or(0.0, |(excess, shortfall)| rise / (excess + shortfall))
}
