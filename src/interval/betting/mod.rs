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
//! Both forms below solve for x = mean/m, in which log K is convex against log x.

mod polynomial;

pub(super) use self::polynomial::{LANES, MOST_IN_POLYNOMIAL, Polynomial};
use super::{Group, OUTWARD, root};
use crate::error::Result;

const GAMBLERS: usize = 20;

/// Values that sum to less than this have the lower bound 0, since dividing by their mean would overflow.
pub(super) const NEGLIGIBLE_SUM: f64 = 1e-200;

fn fractions() -> impl Iterator<Item = f64> {
    (1..=GAMBLERS).map(|j| j as f64 / (GAMBLERS + 1) as f64)
}

/// Near the root's log x, from the variance of the values as a share of their squared mean.
#[inline(always)]
fn first_guess(count: f64, relative_variance: f64, log_target: f64) -> f64 {
    let needed = (log_target + 1.5) / count;
    needed + (needed * relative_variance.max(0.0)).sqrt()
}

/// The form for many values: logs summed over groups. Counts need not be whole.
pub(super) fn lower_bound_of_groups(groups: &[Group], tail: f64) -> Result<f64> {
    /// A gambler this many nats behind the leader adds nothing to a double.
    const OUT_OF_THE_RACE: f64 = 45.0;
    let count: f64 = groups.iter().map(|group| group.count).sum();
    let mean = groups.iter().map(|group| group.count * group.value).sum::<f64>() / count;
    let squares: f64 =
        groups.iter().map(|group| group.count * (group.value / mean) * (group.value / mean)).sum();
    let log_target = -libm::log(tail);
    let start = first_guess(count, squares / count - 1.0, log_target);
    let log_x = root::of_rising((0.0, 200.0), start, |log_x| {
        let odds = libm::exp(log_x) / mean;
        let (mut best, mut capital, mut growth) = (f64::NEG_INFINITY, 0.0, 0.0);
        for fraction in fractions() {
            let (mut log_own, mut slope) = (0.0, 0.0);
            for Group { value, count } in groups {
                let winnings = fraction * value * odds;
                log_own += count * libm::log(1.0 - fraction + winnings);
                slope += count * winnings / (1.0 - fraction + winnings);
            }
            // Log capital is concave in the fraction, so the bolder gamblers are further behind still.
            if log_own < best - OUT_OF_THE_RACE {
                break;
            }
            let leader = best.max(log_own);
            let (others, own) = (libm::exp(best - leader), libm::exp(log_own - leader));
            (best, capital, growth) =
                (leader, capital * others + own, growth * others + own * slope);
        }
        Ok((best + libm::log(capital / GAMBLERS as f64) - log_target, growth / capital))
    })?;
    // The bracket's end is no root: the capital stayed short of the target, and nothing is ruled out.
    Ok(if log_x > 199.0 { 0.0 } else { mean * libm::exp(-log_x) * (1.0 - OUTWARD) })
}
