//! The weighted mean's distribution by a recurrence whose every step is a weighted average, so that it
//! is stable. Each value at or below t sweeps once through the values above t.

use super::Distribution;
use crate::interval::Group;
use crate::interval::lanes::each;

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
        // A shortfall of 0 changes nothing, so it can make up an even number of sweeps.
        if shortfalls.len() % 2 == 1 {
            shortfalls.insert(shortfalls.len() - 1, 0.0);
        }
        let (fours, rest) = shortfalls.as_chunks::<4>();
        let mut density = 0.0;
        fours.iter().for_each(|four| density = sweep(four, excesses, chances));
        rest.as_chunks::<2>().0.iter().for_each(|two| density = sweep(two, excesses, chances));
        Distribution {
            below: chances.last().copied().unwrap_or(1.0),
            density: size as f64 * density,
        }
    }
}

/// Several sweeps at once, each a step behind the one before, keep the processor from waiting on any.
/// It returns the density that the last of them gives, for one value.
#[inline(always)]
fn sweep<const N: usize>(shortfalls: &[f64; N], excesses: &[f64], chances: &mut [f64]) -> f64 {
    let (mut running, mut density) = ([1.0; N], 0.0);
    for (chance, &excess) in chances.iter_mut().zip(excesses) {
        let shares: [f64; N] = each(|at| 1.0 / (excess + shortfalls[at]));
        for ((running, share), shortfall) in running.iter_mut().zip(shares).zip(shortfalls) {
            density = (*running - *chance) * share;
            *running = shortfall * share * *running + excess * share * *chance;
            *chance = *running;
        }
    }
    density
}
