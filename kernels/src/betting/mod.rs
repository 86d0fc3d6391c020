//! The betting interval for a mean in [0, 1] (Waudby-Smith and Ramdas 2024, in mixture form).
//!
//! Twenty gamblers each stake a fixed fraction f = j/21 of their capital, value after value, on the mean
//! being above m. Their average capital is
//!
//! ```text
//! K(m) = mean over j of  Π (1 − f + f·y/m)
//! ```
//!
//! At the true mean K is a martingale that starts at 1, so it reaches 1/tail with a chance of at most
//! `tail`, however often one looks. K falls as m rises, and the lower bound is where it crosses 1/tail.
//!
//! `bold` gives those twenty a quarter of the capital, and the rest to one gambler who stakes everything.
//! Any fixed mixture of martingales is a martingale, so the proof is the same.
//!
//! Both forms below solve for x = mean/m, in which log K is convex against log x.

mod polynomial;

use multiversion::multiversion;

pub use self::polynomial::{LANES, MOST_IN_POLYNOMIAL, Polynomial};
use super::lanes::{each, exp_of_negative, log, one_row_at_a_time};
use super::{Group, OUTWARD, root};
use crate::Result;

pub const GAMBLERS: usize = 20;
/// A number for each gambler.
pub type Each = [f64; GAMBLERS];

/// Values that sum to less than this have the lower bound 0, since dividing by their mean would overflow.
pub const NEGLIGIBLE_SUM: f64 = 1e-200;

/// How the capital is shared among the gamblers at the start.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stakes {
    Even,
    Bold,
}

/// Up to this many equal factors, multiplying by each is quicker than a logarithm.
const MOST_REPEATS: u32 = 8;
/// So many factors, none of them larger than this, cannot overflow a double.
const MOST_FACTORS: u32 = 40;
const LARGEST_FACTOR: f64 = 1e7;

/// The share of the capital that `bold` gives to the gambler who stakes everything.
const ALL_IN_SHARE: f64 = 0.75;

#[inline(always)]
pub fn fraction(seat: usize) -> f64 {
    (seat + 1) as f64 / (GAMBLERS + 1) as f64
}

/// Near the root's log x, from the variance of the values as a share of their squared mean.
#[inline(always)]
pub fn first_guess(count: f64, relative_variance: f64, log_target: f64) -> f64 {
    let needed = (log_target + 1.5) / count;
    needed + (needed * relative_variance.max(0.0)).sqrt()
}

/// The form for many values: logs summed over groups. Counts need not be whole.
pub fn lower_bound_of_groups(groups: &[Group], stakes: Stakes, tail: f64) -> Result<f64> {
    let count: f64 = groups.iter().map(|group| group.count).sum();
    let mean = groups.iter().map(|group| group.count * group.value).sum::<f64>() / count;
    let squares: f64 =
        groups.iter().map(|group| group.count * (group.value / mean) * (group.value / mean)).sum();
    let log_target = -libm::log(tail);
    let start = first_guess(count, squares / count - 1.0, log_target);
    let log_x = root::of_smooth((0.0, 200.0), start, |log_x| {
        let odds = libm::exp(log_x) / mean;
        let (log_capital, slope) = match stakes {
            Stakes::Even => log_capital(groups, odds),
            Stakes::Bold => log_bold_capital(groups, count, odds),
        };
        Ok((log_capital - log_target, slope))
    })?;
    // The bracket's end is no root: the capital stayed short of the target, and nothing is ruled out.
    Ok(if log_x > 199.0 { 0.0 } else { mean * libm::exp(-log_x) * (1.0 - OUTWARD) })
}

/// The logarithm of K when values are multiplied by `odds`, which is 1/m, and its slope against log `odds`.
#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl", "x86_64+avx2+fma"))]
pub fn log_capital(groups: &[Group], odds: f64) -> (f64, f64) {
    // Seeing these as constants, the compiler would take the gamblers two at a time.
    let [fractions, kept]: &[Each; 2] =
        &std::hint::black_box([each(fraction), each(|at| 1.0 - fraction(at))]);
    let (mut logs, mut slopes) = ([0.0; GAMBLERS], [0.0; GAMBLERS]);
    let is_multiplied = |&Group { value, count }: &Group| {
        f64::from((count as u32).min(MOST_REPEATS)) == count && value * odds < LARGEST_FACTOR
    };
    let mut left = groups;
    while let Some((first, later)) = left.split_first() {
        one_row_at_a_time();
        // Some factors, their slope, and how often they count.
        let (mut product, mut growth, mut power): (Each, Each, f64) =
            ([1.0; GAMBLERS], [0.0; GAMBLERS], 1.0);
        if is_multiplied(first) {
            let mut factors = 0;
            while let Some((group, later)) = left.split_first()
                && is_multiplied(group)
                && factors + MOST_REPEATS <= MOST_FACTORS
            {
                for _ in 0..group.count as u32 {
                    one_row_at_a_time();
                    let winnings: Each = each(|at| fractions[at] * (group.value * odds));
                    let factor: Each = each(|at| kept[at] + winnings[at]);
                    growth = each(|at| growth[at].mul_add(factor[at], product[at] * winnings[at]));
                    product = each(|at| product[at] * factor[at]);
                }
                (left, factors) = (later, factors + group.count as u32);
            }
        } else {
            growth = each(|at| fractions[at] * (first.value * odds));
            product = each(|at| kept[at] + growth[at]);
            (left, power) = (later, first.count);
        }
        let [product, growth] = std::hint::black_box([product, growth]);
        logs = each(|at| power.mul_add(log(product[at]), logs[at]));
        slopes = each(|at| power.mul_add(growth[at] / product[at], slopes[at]));
    }
    mean_of_gamblers(&logs, &slopes)
}

/// The same for `bold`, where the groups hold `count` values in all.
fn log_bold_capital(groups: &[Group], count: f64, odds: f64) -> (f64, f64) {
    let (log_even, even_slope) = log_capital(groups, odds);
    // One value of zero ruins the gambler who stakes everything, whose logarithm is then −∞.
    let met = groups.iter().filter(|group| group.count > 0.0);
    let log_all_in: f64 = met.map(|group| group.count * libm::log(group.value * odds)).sum();
    let best = log_even.max(log_all_in);
    let even = (1.0 - ALL_IN_SHARE) * libm::exp(log_even - best);
    let all_in = ALL_IN_SHARE * libm::exp(log_all_in - best);
    (best + libm::log(even + all_in), (even * even_slope + all_in * count) / (even + all_in))
}

/// The logarithm of the gamblers' mean capital and its slope, from those of each gambler.
#[inline(always)]
pub fn mean_of_gamblers(logs: &Each, slopes: &Each) -> (f64, f64) {
    let best =
        logs.iter().fold(f64::NEG_INFINITY, |best, &own| if own > best { own } else { best });
    // Seeing the sums, the compiler would take the exponentials one by one.
    let own: Each = std::hint::black_box(each(|at| exp_of_negative(logs[at] - best)));
    let (mut capital, mut growth) = (0.0, 0.0);
    for (own, slope) in own.iter().zip(slopes) {
        (capital, growth) = (capital + own, growth + own * slope);
    }
    (best + log(capital / GAMBLERS as f64), growth / capital)
}
