//! The capital of the two-way bound, which `src/interval/two_way` of `aided` defines.

use multiversion::multiversion;

use crate::betting::{Each, GAMBLERS, fraction};
use crate::lanes::log;
use crate::{Result, Unsettled};

/// Stopping early would overstate E, so scaling goes on until no weight moves by this share.
const SETTLED: f64 = 1e-9;
const MOST_SCALINGS: usize = 200_000;

/// Each fraction's log E at m = 1/`odds`, and its slope against log `odds`. The search for the
/// least E is Sinkhorn's scaling, and starts from `weights`.
#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl", "x86_64+avx2"))]
pub fn log_capitals(table: &[f64], odds: f64, weights: &mut [Each]) -> Result<(Each, Each)> {
    let (columns, rows) = (weights.len() as f64, table.len() / weights.len());
    let (staked, spare): (Each, f64) = (std::array::from_fn(fraction), columns - rows as f64);
    let (mut pulls, mut row_means) =
        (vec![[0.0; GAMBLERS]; weights.len()], Vec::with_capacity(rows));
    for _ in 0..MOST_SCALINGS {
        let (mut mean_weight, mut slopes, mut inverses) =
            ([0.0; GAMBLERS], [0.0; GAMBLERS], [0.0; GAMBLERS]);
        for weight in weights.iter() {
            (0..GAMBLERS).for_each(|at| mean_weight[at] += weight[at]);
        }
        mean_weight = mean_weight.map(|sum| sum / columns);
        row_means.clear();
        for row in table.chunks(weights.len()) {
            let (mut sums, mut means, mut inverse) =
                ([0.0; GAMBLERS], [0.0; GAMBLERS], [0.0; GAMBLERS]);
            for (&value, weight) in row.iter().zip(weights.iter()) {
                (0..GAMBLERS).for_each(|at| sums[at] += value * weight[at]);
            }
            for at in 0..GAMBLERS {
                let winnings = staked[at] * odds / columns * sums[at];
                means[at] = (1.0 - staked[at]) * mean_weight[at] + winnings;
                inverse[at] = means[at].recip();
                slopes[at] += winnings * inverse[at];
                inverses[at] += inverse[at];
            }
            for (&value, pull) in row.iter().zip(pulls.iter_mut()) {
                (0..GAMBLERS).for_each(|at| pull[at] += value * inverse[at]);
            }
            row_means.push(means);
        }
        // Each pull becomes the column's next weight.
        let shared: Each =
            std::array::from_fn(|at| (1.0 - staked[at]) * inverses[at] + spare / mean_weight[at]);
        let mut is_moving = false;
        for (pull, weight) in pulls.iter_mut().zip(weights.iter()) {
            for at in 0..GAMBLERS {
                pull[at] = columns / (shared[at] + staked[at] * odds * pull[at]);
                is_moving |= (pull[at] - weight[at]).abs() > SETTLED * weight[at];
            }
        }
        if !is_moving {
            let mut logs = mean_weight.map(|mean| spare * log(mean));
            for (factors, power) in [(&row_means[..], 1.0), (&*weights, -1.0)] {
                for factor in factors {
                    (0..GAMBLERS).for_each(|at| logs[at] += power * log(factor[at]));
                }
            }
            return Ok((logs, slopes));
        }
        weights.copy_from_slice(&pulls);
        pulls.fill([0.0; GAMBLERS]);
    }
    Err(Unsettled)
}
