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

/// The logarithm of the chance that `values` differ as much between their groups, if chance put them
/// there. It is the test of Kruskal and Wallis (1952), whose ranks keep one outlier from deciding.
pub(crate) fn ln_chance_of_groups(values: impl Iterator<Item = (f64, u32)>) -> f64 {
    let mut values = Vec::from_iter(values.filter(|it| !it.0.is_nan()));
    values.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let (all, mut before, mut squares, mut groups) = (values.len() as f64, 0.0, 0.0, Vec::new());
    for tied in values.chunk_by(|a, b| b.0 - a.0 < 1e-12) {
        let rank = before + (tied.len() as f64 - all) / 2.0;
        for &(_, group) in tied {
            groups.resize(groups.len().max(group as usize + 1), (0.0, 0.0));
            let (sum, size) = &mut groups[group as usize];
            (*sum, *size, squares) = (*sum + rank, *size + 1.0, squares + rank * rank);
        }
        before += tied.len() as f64;
    }
    groups.retain(|group| group.1 > 0.0);
    let between: f64 = groups.iter().map(|(sum, size)| sum * sum / size).sum();
    if squares > 0.0 {
        ln_chi_squared_tail((all - 1.0) * between / squares, groups.len() - 1)
    } else {
        0.0
    }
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
    fn the_test_of_groups_matches_scipy() {
        // scipy.stats.kruskal([1, 2, 2, 3], [4, 5, 5, 7], [7, 8, 9, 9, 10]).pvalue
        let groups =
            [&[1.0, 2.0, 2.0, 3.0][..], &[4.0, 5.0, 5.0, 7.0], &[7.0, 8.0, 9.0, 9.0, 10.0]];
        let values =
            (0..).zip(groups).flat_map(|(group, own)| own.iter().map(move |&it| (it, group)));
        assert!((libm::exp(ln_chance_of_groups(values)) - 0.005227877055720637).abs() < 1e-9);
    }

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
