//! A bound on the mean of a table of values in [0, 1] whose rows and columns are both random.
//!
//! The table has n rows and N ≥ n columns. For a mean m and a fraction f, let A = 1 − f + f·y/m, and
//!
//! ```text
//! E = min over w > 0 of  Π_r mean_c(A_rc·w_c) · mean(w)^(N − n) / Π_c w_c
//! ```
//!
//! Give each row a column of its own. Those n cells are independent, so at the true m their product
//! has the mean 1, and so has its average over all such pairings. That average is a permanent, and
//! by van der Waerden's inequality (Egorychev 1981; Falikman 1981) it is at least E. The lower bound
//! is the m at which the mean of E over the fractions of `betting` falls to 1/tail.
//!
//! The argument is our own and unpublished. docs/reader-studies.md gives it in full.

use multiversion::multiversion;

use super::betting::{GAMBLERS, first_guess, fraction, mean_of_gamblers};
use super::lanes::log;
use super::{Interval, root};
use crate::base::error::Result;

/// One number for each fraction.
type Stakes = [f64; GAMBLERS];

/// Stopping early would overstate E, so scaling goes on until no weight moves by this share.
const SETTLED: f64 = 1e-9;
const MOST_SCALINGS: usize = 200_000;
/// Scaling slows as m nears 0, so a bound below the mean times e to the minus this is given as 0.
const MOST_LOG_ODDS: f64 = 6.0;
const OUTWARD: f64 = 1e-9;

/// `fills` are the values for the lower bound and those for the upper, row after row.
pub(crate) fn interval(fills: [&[f64]; 2], columns: usize, tail: f64) -> Result<Interval> {
    let rows = fills[0].len() / columns;
    let bound = |values: &[f64], map: fn(f64) -> f64| {
        let turned = |place: usize| place % rows * columns + place / rows;
        let place = |place| if rows > columns { turned(place) } else { place };
        let table: Vec<f64> = (0..values.len()).map(|at| map(values[place(at)])).collect();
        lower_bound(&table, rows.max(columns), tail)
    };
    Ok(Interval { lower: bound(fills[0], |y| y)?, upper: 1.0 - bound(fills[1], |y| 1.0 - y)? })
}

/// `table` has no more rows than `columns`.
fn lower_bound(table: &[f64], columns: usize, tail: f64) -> Result<f64> {
    let mean = table.iter().sum::<f64>() / table.len() as f64;
    if mean < 1e-100 {
        return Ok(0.0);
    }
    let (log_target, mut weights) = (-libm::log(tail), vec![[1.0; GAMBLERS]; columns]);
    let start = first_guess((table.len() / columns) as f64, 0.05, log_target);
    let log_odds = root::of_rising((0.0, MOST_LOG_ODDS), start, |log_odds| {
        let (logs, slopes) = log_capitals(table, libm::exp(log_odds) / mean, &mut weights)?;
        let (log_capital, slope) = mean_of_gamblers(&logs, &slopes);
        Ok((log_capital - log_target, slope))
    })?;
    let is_short = log_odds > MOST_LOG_ODDS * (1.0 - 1e-6);
    Ok(if is_short { 0.0 } else { mean * libm::exp(-log_odds) * (1.0 - OUTWARD) })
}

/// Each fraction's log E at m = 1/`odds`, and its slope against log `odds`. The search for the
/// least E is Sinkhorn's scaling, and starts from `weights`.
#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl", "x86_64+avx2"))]
fn log_capitals(table: &[f64], odds: f64, weights: &mut [Stakes]) -> Result<(Stakes, Stakes)> {
    let (columns, rows) = (weights.len() as f64, table.len() / weights.len());
    let (staked, spare): (Stakes, f64) = (std::array::from_fn(fraction), columns - rows as f64);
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
        let shared: Stakes =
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
    Err(root::unsettled())
}

#[cfg(test)]
mod tests;
