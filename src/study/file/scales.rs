//! Numbers that are on another scale than their range or their references, which would make any gain look small.

use super::ScoreRange;
use crate::base::error::{Error, Result};
use crate::table::{Numbers, Table, quoted};

/// Fewer numbers than this may all be small, or all on one side, by chance.
const FEWEST: usize = 10;

fn known(numbers: &[f64]) -> impl Iterator<Item = f64> + Clone {
    numbers.iter().copied().filter(|number| !number.is_nan())
}

/// The least and the most.
fn ends(numbers: &[f64]) -> [f64; 2] {
    known(numbers).fold([f64::INFINITY, f64::NEG_INFINITY], |[a, b], it| [a.min(it), b.max(it)])
}

/// Fails if the scores are fractions of 1, and the range is for something like seconds or percent.
pub(super) fn check_range(column: &str, scores: &[f64], range: ScoreRange) -> Result<()> {
    let largest = known(scores).fold(0.0, |most, score| score.abs().max(most));
    let is_other_scale = range.is_beyond_shares()
        && largest <= 1.0
        && 50.0 * largest <= range.0.most - range.0.least
        && known(scores).filter(|score| score.fract() != 0.0).count() >= FEWEST;
    if !is_other_scale {
        return Ok(());
    }
    let cause =
        format!("no score in {} is above {largest}, and their range is {range}", quoted(column));
    Err(Error::new(cause).fix(
        "give the range and each bar in the units of the column; if these are times, a spreadsheet has stored them as days",
    ))
}

/// Fails if the estimates in `column` cannot be estimates of these references.
pub(super) fn check_estimates(
    column: &str,
    estimates: &[f64],
    references: &Numbers,
    table: &Table,
) -> Result<()> {
    let references = references.clone().into_vec();
    let ([least, most], [low, high]) = (ends(estimates), ends(&references));
    let are_shares = |[least, most]: [f64; 2]| least >= 0.0 && most <= 1.0;
    let are_mostly_beyond = |numbers: &[f64]| {
        2 * known(numbers).filter(|it| it.abs() > 2.0).count() > known(numbers).count()
    };
    let are_outcomes = low < high && known(&references).all(|it| it == 0.0 || it == 1.0);
    let is_apart = are_shares([low, high]) && are_mostly_beyond(estimates)
        || are_shares([least, most]) && are_mostly_beyond(&references)
        || low < high && least < most && (most <= low || least >= high);
    let stray =
        estimates.iter().position(|it| are_outcomes && !(it.is_nan() || are_shares([*it; 2])));
    if stray.is_none() && !(is_apart && known(estimates).count() >= FEWEST) {
        return Ok(());
    }
    let error = Error::new(format!(
        "the answers in {} run from {least} to {most} and the references from {low} to {high}, so they are not on one scale",
        quoted(column)
    ));
    let error = stray.into_iter().fold(error, |error, row| error.at_line(table.line(row)));
    Err(error.fix("put both on one scale, or use --cut in place of --loss; give --missing for a code such as -99"))
}
