//! The figures of a row that have a Monte Carlo error, for tables to show and comparisons to test.

use super::performance::error_of_share;
use crate::audit::{Paired, Row};

/// One figure of one row.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Observed {
    /// So many of so many studies.
    Share { count: u64, total: u64 },
    /// A mean over `total` studies, or a figure that is close to one.
    Mean { value: f64, error: Option<f64>, total: u64 },
}

impl Observed {
    pub(crate) fn value(self) -> f64 {
        match self {
            Self::Share { count, total } => count as f64 / total as f64,
            Self::Mean { value, .. } => value,
        }
    }

    /// The Monte Carlo standard error.
    pub(crate) fn error(self) -> Option<f64> {
        match self {
            Self::Share { total, .. } => Some(error_of_share(self.value(), total)),
            Self::Mean { error, .. } => error,
        }
    }
}

/// A figure that a row may have.
pub(crate) struct Statistic {
    /// Its field in the results.
    pub name: &'static str,
    /// Its heading in a table.
    pub title: &'static str,
    pub is_percent: bool,
    /// Whether `compare` tests it. The others follow from those that it tests, or have errors that
    /// hold only for normal estimates.
    pub is_compared: bool,
    pub read: fn(&Row) -> Option<Observed>,
}

fn defined(row: &Row) -> u64 {
    row.replications.saturating_sub(row.undefined)
}

fn count(count: u64, total: u64) -> Option<Observed> {
    (total > 0).then(|| Observed::Share { count: count.min(total), total })
}

fn share(rate: Option<f64>, total: u64) -> Option<Observed> {
    count((rate? * total as f64).round() as u64, total)
}

fn side(row: &Row, misses: u64) -> Option<Observed> {
    row.coverage.and(count(misses, defined(row)))
}

fn mean(row: &Row, value: Option<f64>, error: Option<f64>) -> Option<Observed> {
    Some(Observed::Mean { value: value?, error, total: defined(row) })
}

fn paired(row: &Row, read: fn(&Paired) -> [Option<f64>; 2]) -> Option<Observed> {
    let [value, error] = read(row.paired.as_ref()?);
    mean(row, value, error)
}

fn measured(row: &Row) -> Option<Observed> {
    if row.claim != "mean_at_most" {
        return share(row.measured, defined(row));
    }
    // The values are not stored. Their 95% betting bounds are wider than two standard errors.
    mean(row, row.measured, Some((row.measured_upper? - row.measured_lower?) / 3.92))
}

const fn rate(
    name: &'static str,
    title: &'static str,
    read: fn(&Row) -> Option<Observed>,
) -> Statistic {
    Statistic { name, title, is_percent: true, is_compared: true, read }
}

const fn number(
    name: &'static str,
    title: &'static str,
    read: fn(&Row) -> Option<Observed>,
) -> Statistic {
    Statistic { is_percent: false, ..rate(name, title, read) }
}

const fn only_shown(statistic: Statistic) -> Statistic {
    Statistic { is_compared: false, ..statistic }
}

pub(crate) const STATISTICS: [Statistic; 21] = [
    number("bias", "Bias", |row| mean(row, row.bias, row.bias_se)),
    only_shown(number("empirical_se", "Empirical SE", |row| {
        mean(row, row.performance.empirical_se, row.performance.empirical_se_mcse)
    })),
    number("model_se", "Model SE", |row| {
        mean(row, row.performance.model_se, row.performance.model_se_mcse)
    }),
    number("rmse", "RMSE", |row| mean(row, row.performance.rmse, row.performance.rmse_mcse)),
    rate("coverage", "Coverage", |row| share(row.coverage, defined(row))),
    only_shown(rate("bias_eliminated_coverage", "Bias-eliminated coverage", |row| {
        share(row.performance.bias_eliminated_coverage, defined(row))
    })),
    rate("lower_misses", "Lower misses", |row| side(row, row.lower_misses)),
    rate("upper_misses", "Upper misses", |row| side(row, row.upper_misses)),
    number("mean_width", "Width", |row| mean(row, row.mean_width, row.width_se)),
    rate("undefined", "Undefined", |row| count(row.undefined, row.replications)),
    rate("pass_rate", "Pass rate", |row| share(row.pass_rate, row.replications)),
    rate("fail_rate", "Fail rate", |row| share(row.fail_rate, row.replications)),
    only_shown(rate("undecided_rate", "Undecided", |row| {
        share(row.undecided_rate, row.replications)
    })),
    rate("measured", "Measured", measured),
    rate("held_rate", "Held", |row| share(row.held_rate, defined(row))),
    rate("false_rule_rate", "False rules", |row| share(row.false_rule_rate, defined(row))),
    rate("wrong_pass_rate", "Wrong passes", |row| share(row.wrong_pass_rate, defined(row))),
    rate("unguarded_wrong_pass_rate", "Without guards", |row| {
        share(row.unguarded_wrong_pass_rate, defined(row))
    }),
    only_shown(rate("coverage_difference", "Coverage difference", |row| {
        paired(row, |it| [it.coverage_difference, it.coverage_difference_mcse])
    })),
    only_shown(number("width_difference", "Width difference", |row| {
        paired(row, |it| [it.width_difference, it.width_difference_mcse])
    })),
    only_shown(rate("pass_rate_difference", "Pass rate difference", |row| {
        paired(row, |it| [it.pass_rate_difference, it.pass_rate_difference_mcse])
    })),
];
