//! A bet whose stakes are tuned to the number of values, for one look at the data.
//!
//! With n values y in [0, 1], the gambler who expects the variance v stakes the fraction
//! f = min(0.95, m·√(2·ln(1/tail)/(n·v))) on the mean being above m. Their weighted capital is
//!
//! ```text
//! K(m) = Σ weight · Π (1 − f + f·y/m)
//! ```
//!
//! The stakes depend on nothing that was observed. So if the values are independent and their means
//! average to m, K has a mean of at most 1, by the inequality of arithmetic and geometric means.

use super::{Interval, Scale, root};
use crate::base::error::Result;

const MOST_STAKED: f64 = 0.95;
/// More than the error of the root, even where a stake meets its cap.
const OUTWARD: f64 = 1e-7;

/// The variance that one gambler expects, and their share of the capital.
pub(crate) type Gambler = (f64, f64);

/// For the difference of two answers that are each right or wrong, which seldom varies less.
pub(crate) const FOR_ANSWERS: &[Gambler] = &[(0.06, 0.97), (0.01, 0.03)];
/// For times, errors and means, which vary far less than their range allows.
pub(crate) const FOR_NUMBERS: &[Gambler] = &[(0.06, 0.3), (0.01, 0.4), (0.002, 0.3)];

/// The lower bound of `low` and the upper bound of `high`: two fills of the same missing data.
pub(crate) fn interval(
    [low, high]: [&[f64]; 2],
    scale: Scale,
    gamblers: &[Gambler],
    tail: f64,
) -> Result<Interval> {
    Ok(scale.interval(
        lower(low.iter().map(|&it| scale.above_least(it)).collect(), gamblers, tail)?,
        lower(high.iter().map(|&it| scale.below_most(it)).collect(), gamblers, tail)?,
    ))
}

fn lower(mut values: Vec<f64>, gamblers: &[Gambler], tail: f64) -> Result<f64> {
    values.sort_unstable_by(f64::total_cmp);
    let groups =
        Vec::from_iter(values.chunk_by(|a, b| a == b).map(|run| (run[0], run.len() as f64)));
    let (count, log_target) = (values.len() as f64, -libm::log(tail));
    let shortfall = |mean: f64| {
        let (mut log_capital, mut fall) = (f64::NEG_INFINITY, 0.0);
        for &(variance, weight) in gamblers {
            let tuned = (2.0 * log_target / (count * variance)).sqrt();
            let (stake, is_capped) = (tuned.min(MOST_STAKED / mean), tuned * mean > MOST_STAKED);
            let (mut own, mut own_fall) = (libm::log(weight), 0.0);
            for &(value, times) in &groups {
                let factor = 1.0 + stake * (value - mean);
                own += times * libm::log(factor);
                own_fall += times * stake * if is_capped { value / mean } else { 1.0 } / factor;
            }
            let both = own.max(log_capital) + libm::log1p(libm::exp(-(own - log_capital).abs()));
            fall += (own_fall - fall) * libm::exp(own - both);
            log_capital = both;
        }
        (log_target - log_capital, fall)
    };
    if values.is_empty() || shortfall(OUTWARD).0 >= 0.0 {
        return Ok(0.0);
    }
    let mean = values.iter().sum::<f64>() / count;
    let start = mean - (2.0 * log_target * gamblers[0].0 / count).sqrt();
    Ok((root::of_rising((OUTWARD, mean), start, |it| Ok(shortfall(it)))? - OUTWARD).max(0.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn capital(values: &[f64], mean: f64, gamblers: &[Gambler]) -> f64 {
        let of = |&(variance, weight): &Gambler| {
            let stake =
                (mean * (2.0 * 40_f64.ln() / (values.len() as f64 * variance)).sqrt()).min(0.95);
            weight * values.iter().map(|it| 1.0 + stake * (it / mean - 1.0)).product::<f64>()
        };
        gamblers.iter().map(of).sum()
    }

    #[test]
    fn the_bound_is_where_the_capital_reaches_its_target() {
        for (count, gamblers) in
            [(7, FOR_ANSWERS), (200, FOR_ANSWERS), (30, FOR_NUMBERS), (900, FOR_NUMBERS)]
        {
            let values =
                Vec::from_iter((0..count).map(|it| [0.5, 1.0, 0.5, 0.0, 0.6, 0.9][it % 6]));
            let bound = lower(values.clone(), gamblers, 0.025).unwrap();
            assert!(capital(&values, bound, gamblers) >= 40.0, "{count}");
            assert!(capital(&values, bound + 1e-6, gamblers) < 40.0, "{count}");
        }
        assert_eq!(lower(vec![0.0; 9], FOR_ANSWERS, 0.025).unwrap(), 0.0);
    }

    #[test]
    fn no_coin_makes_it_miss_more_often_than_its_tail() {
        for count in [5, 20, 60] {
            let bound = |heads| {
                lower((0..count).map(|it| f64::from(it < heads)).collect(), FOR_ANSWERS, 0.025)
            };
            for heads in 1..=count {
                // The chance of so many heads or more is greatest when the bound is only just too high.
                let exact = crate::interval::exact::lower(heads, count, 0.025).unwrap();
                assert!(bound(heads).unwrap() <= exact, "{heads} of {count}");
            }
        }
    }
}
