//! The weighted mean's distribution by a recurrence whose every step is a weighted average, so that it
//! is stable. Each value at or below t sweeps once through the values above t.
//!
//! A sweep needs the result of the one before it. So each SIMD lane takes a quarter of the sweeps, and
//! keeps one value behind the lane that has the quarter before.

use std::hint::black_box;

use multiversion::multiversion;

use super::Distribution;
use crate::Group;
use crate::lanes::{each, one_row_at_a_time};

const LANES: usize = 4;
/// So many equal values are written at once.
const RUN: usize = 8;
/// A sweep with so small a shortfall changes nothing. With none at all it would divide 0 by 0.
const NO_SHORTFALL: f64 = 1e-200;

type Lanes = [f64; LANES];

#[derive(Default)]
pub struct Buffers {
    /// Every value, rising. Before and after them are zeros, for the lanes that are not at work.
    values: Vec<f64>,
    sweeps: Vec<Sweeps>,
}

/// One sweep of each lane.
#[derive(Clone)]
struct Sweeps {
    shortfalls: Lanes,
    chances: Lanes,
}

impl Buffers {
    /// `knots` rise.
    pub fn set(&mut self, knots: &[Group]) {
        let size = knots.iter().map(|knot| knot.count as u32).sum::<u32>() as usize;
        self.values.resize(LANES + size + RUN, 0.0);
        let mut end = LANES;
        for knot in knots {
            let mut start = end;
            end += knot.count as u32 as usize;
            // Writing too many, which the next knot overwrites, spares a branch that chance decides.
            while start < end {
                self.values[start..][..RUN].fill(knot.value);
                start += RUN;
            }
        }
        self.values.truncate(end);
        self.values.extend([0.0; LANES - 1]);
    }

    /// `t` lies strictly between the least and the greatest knot.
    pub fn distribution(&mut self, t: f64) -> Distribution {
        let values = &self.values[LANES..self.values.len() - (LANES - 1)];
        let (lower, higher) = values.split_at(values.partition_point(|&value| value <= t));
        let Some((low, high)) = lower.last().zip(higher.last()) else {
            return Distribution { below: 1.0, density: 0.0 };
        };
        // The first lane has the last sweeps. The last lanes make up their number with idle ones.
        let depth = lower.len().div_ceil(LANES);
        self.sweeps.clear();
        self.sweeps
            .resize(depth, Sweeps { shortfalls: [NO_SHORTFALL; LANES], chances: [1.0; LANES] });
        for (lane, own) in lower.rchunks(depth).enumerate().take(LANES) {
            for (sweeps, value) in self.sweeps.iter_mut().rev().zip(own.iter().rev()) {
                sweeps.shortfalls[lane] += t - value;
            }
        }
        let (below, rise) = sweep(&mut self.sweeps, &self.values[lower.len() + 1..], t);
        Distribution { below, density: (values.len() - 1) as f64 * rise / (high - low) }
    }
}

/// Returns the chance after the last step, and the difference of the two that it is an average of.
#[multiversion(targets("x86_64+avx2+fma"))]
fn sweep(sweeps: &mut [Sweeps], values: &[f64], t: f64) -> (f64, f64) {
    let (mut chances, mut rises) = ([0.0; LANES], [0.0; LANES]);
    for values in values.windows(LANES) {
        let excesses: Lanes = black_box(each(|at| (values[at] - t).max(0.0)));
        chances = [chances[1], chances[2], chances[3], 0.0];
        for Sweeps { shortfalls, chances: own } in sweeps.iter_mut() {
            one_row_at_a_time();
            let inverses: Lanes = each(|at| 1.0 / (excesses[at] + shortfalls[at]));
            rises = each(|at| own[at] - chances[at]);
            chances = each(|at| {
                (excesses[at] * inverses[at])
                    .mul_add(chances[at], shortfalls[at] * inverses[at] * own[at])
            });
            *own = chances;
        }
    }
    (chances[0], black_box(rises)[0])
}
