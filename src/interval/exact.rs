//! The Clopper-Pearson interval for a rate.
//!
//! The lower bound is the p at which `count` or more events have the chance `tail`. The binomial tail is
//! summed here from Stirling's series, because library beta quantiles drift or hang at large counts.
//!
//! Source: Clopper and Pearson (1934), Biometrika 26.

use std::f64::consts::TAU;

use super::memory::{Bound, recall_or_solve};
use super::{Interval, OUTWARD, root};
use crate::base::error::Result;

pub(crate) fn interval(count: u64, total: u64, tail: f64) -> Result<Interval> {
    Ok(Interval { lower: lower(count, total, tail)?, upper: upper(count, total, tail)? })
}

pub(crate) fn lower(count: u64, total: u64, tail: f64) -> Result<f64> {
    Ok(libm::exp(log_lower(count, total, tail)?) * (1.0 - OUTWARD))
}

/// Solving in logs keeps a tiny upper bound as precise as a tiny lower one.
pub(crate) fn upper(count: u64, total: u64, tail: f64) -> Result<f64> {
    Ok((-libm::expm1(log_lower(total - count, total, tail)?) * (1.0 + OUTWARD)).min(1.0))
}

fn log_lower(count: u64, total: u64, tail: f64) -> Result<f64> {
    let counts = std::iter::once([count as f64, total as f64]);
    let solve = || solve_log_lower(count, total, tail);
    Ok(recall_or_solve((Bound::ClopperPearson, tail), counts, solve)?)
}

fn solve_log_lower(count: u64, total: u64, tail: f64) -> aided_kernels::Result<f64> {
    let log_tail = libm::log(tail);
    if count == 0 {
        return Ok(f64::NEG_INFINITY);
    } else if count == total {
        return Ok(log_tail / total as f64);
    }
    let (hits, trials) = (count as f64, total as f64);
    let estimate = log_share(hits, trials);
    let z = (-2.0 * log_tail).sqrt() - 0.7;
    let start = estimate - z * ((trials - hits) / (trials * hits)).sqrt();
    root::of_rising((-150.0, estimate), start, |log_chance| {
        let (log_at_least, slope) = log_at_least(count, total, log_chance);
        Ok((log_at_least - log_tail, slope))
    })
}

/// log P(X ≥ count) and its slope against log p, for p at most count/total and 0 < count.
pub(super) fn log_at_least(count: u64, total: u64, log_chance: f64) -> (f64, f64) {
    let odds = libm::exp(log_chance) / -libm::expm1(log_chance);
    let (mut term, mut sum) = (1.0, 1.0);
    for k in count..total {
        term *= (total - k) as f64 * odds / (k + 1) as f64;
        sum += term;
        if term < 1e-18 * sum {
            break;
        }
    }
    (log_exactly(count, total, log_chance) + libm::log(sum), count as f64 / sum)
}

/// log P(X = count).
pub(crate) fn log_exactly(count: u64, total: u64, log_chance: f64) -> f64 {
    let (hits, misses, trials) = (count as f64, (total - count) as f64, total as f64);
    let log_other = if log_chance < -0.7 {
        libm::log1p(-libm::exp(log_chance))
    } else {
        libm::log(-libm::expm1(log_chance))
    };
    if count == 0 || count == total {
        return trials * if count == 0 { log_other } else { log_chance };
    }
    stirling_error(trials) - stirling_error(hits) - stirling_error(misses)
        + hits * (log_chance - log_share(hits, trials))
        + misses * (log_other - log_share(misses, trials))
        + 0.5 * libm::log(trials / (TAU * hits * misses))
}

fn log_share(part: f64, whole: f64) -> f64 {
    if part * 2.0 < whole { libm::log(part / whole) } else { libm::log1p((part - whole) / whole) }
}

/// log n! less Stirling's approximation to it.
fn stirling_error(n: f64) -> f64 {
    if n < 50.0 {
        return libm::lgamma(n + 1.0) - (n * libm::log(n) - n + 0.5 * libm::log(TAU * n));
    }
    let square = n * n;
    (1.0 / 12.0 - (1.0 / 360.0 - 1.0 / (1260.0 * square)) / square) / n
}
