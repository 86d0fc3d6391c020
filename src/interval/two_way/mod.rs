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

use aided_kernels::betting::{GAMBLERS, first_guess, mean_of_gamblers};
use aided_kernels::root;
use aided_kernels::sinkhorn::log_capitals;

use super::Interval;
use crate::base::error::Result;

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

#[cfg(test)]
mod tests;
