//! Tests of whether something that a file shows could be chance.

const ODDS: f64 = 1e6;
/// A guard or a doubt takes notice of what chance would give about once in this many honest files.
pub(crate) const UNLIKELY_ODDS: f64 = 1e3;

/// Whether an event whose chance has this natural logarithm is unlikely enough to act on.
pub(crate) fn is_unlikely(ln_chance: f64) -> bool {
    ln_chance < -libm::log(UNLIKELY_ODDS)
}

/// The logarithm of P(Z ≥ `z`) for a standard normal Z.
pub(crate) fn ln_normal_tail(z: f64) -> f64 {
    libm::log(0.5 * libm::erfc(z / std::f64::consts::SQRT_2))
}

/// How many standard errors the mean of the dropped `values` lies above that of the kept ones, if
/// chance chose which to drop. Each value comes with whether it was kept.
///
/// The variance is that of sampling without replacement. The result is 0 when nothing varies.
pub(crate) fn excess_of_dropped(values: impl Iterator<Item = (f64, bool)> + Clone) -> f64 {
    let (all, sum) = values.clone().fold((0.0, 0.0), |(n, sum), (x, _)| (n + 1.0, sum + x));
    let (mut dropped, mut excess, mut squares) = (0.0, 0.0, 0.0);
    for (value, is_kept) in values {
        let centred = value - sum / all;
        squares += centred * centred;
        if !is_kept {
            (dropped, excess) = (dropped + 1.0, excess + centred);
        }
    }
    let variance = squares * dropped * (all - dropped) / (all * (all - 1.0));
    if variance > 1e-12 { excess / variance.sqrt() } else { 0.0 }
}

/// Whether the people who were dropped did less than the others, beyond chance. Each one's amount
/// of work comes with whether they were kept.
pub(crate) fn drops_the_least(people: &[(f64, bool)]) -> bool {
    let kept = people.iter().filter(|person| person.1).count();
    // Workloads are skewed, so the one who did most is far out in the normal tail. A rule about one
    // person has chosen one of so many.
    let ln_one_choice = if kept == 1 { -ln_choose(people.len(), 1) } else { f64::NEG_INFINITY };
    is_unlikely(ln_normal_tail(-excess_of_dropped(people.iter().copied())).max(ln_one_choice))
}

/// Whether an event whose chance has this natural logarithm happens less than once in a million.
pub(crate) fn is_beyond_chance(ln_chance: f64) -> bool {
    ln_chance < -libm::log(ODDS)
}

/// The logarithm of the number of ways to choose `k` of `n`.
pub(crate) fn ln_choose(n: usize, k: usize) -> f64 {
    let ln_factorial = |n: usize| libm::lgamma(n as f64 + 1.0);
    ln_factorial(n) - ln_factorial(k) - ln_factorial(n - k)
}

/// Whether, beyond chance, no value of a column has both outcomes. `values` counts the two for each.
pub(crate) fn separates(values: &[[usize; 2]]) -> bool {
    let [first, second] = [0, 1].map(|outcome| values.iter().map(|count| count[outcome]).sum());
    let ln_chance =
        values.len() as f64 * std::f64::consts::LN_2 - ln_choose(first + second, second);
    values.iter().all(|count| count.contains(&0)) && is_beyond_chance(ln_chance)
}

/// The logarithm of P(χ² ≥ `x`); 0 up to the mean, where the tail is of no interest.
pub(crate) fn ln_chi_squared_tail(x: f64, freedom: usize) -> f64 {
    let (shape, x) = (freedom as f64 / 2.0, x / 2.0);
    if freedom == 0 || x <= shape + 1.0 {
        return 0.0;
    }
    // Legendre's continued fraction, from the back. It settles in under a hundred terms wherever
    // the tail is small.
    let fraction = (1..=200)
        .rev()
        .map(f64::from)
        .fold(0.0, |later, term| term * (term - shape) / (x + 2.0 * term + 1.0 - shape - later));
    shape * libm::log(x) - x - libm::lgamma(shape) - libm::log(x + 1.0 - shape - fraction)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_one_in_a_million_points_of_chi_squared_match_scipy() {
        // scipy.stats.chi2.isf(1e-6, freedom)
        for (freedom, point) in [
            (1, 23.928126976934827),
            (2, 27.631021115928547),
            (29, 80.43597042049245),
            (500, 664.9577169759456),
            (1000000, 1006736.7596362906),
        ] {
            let found = libm::exp(ln_chi_squared_tail(point, freedom));
            assert!((found / 1e-6 - 1.0).abs() < 1e-6, "{freedom}: {found}");
        }
    }
}
