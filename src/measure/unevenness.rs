//! Whether some things are spread over strata less evenly than chance would spread them.
//!
//! This is the exact test of a table with two columns (Freeman and Halton, 1951): one table is more
//! extreme than another when it is less probable. It is run by permutation, or by Pearson's
//! approximation where the counts are large.

use rand::RngExt;

use super::chance::{UNLIKELY_ODDS, is_unlikely, ln_chi_squared_tail, ln_choose};

/// Up to this many of the rarer kind, the test is by permutation.
const MOST_PERMUTED: usize = 300;
/// For the approximation, strata are pooled until each expects this many of the rarer kind.
const LEAST_EXPECTED: f64 = 10.0;
/// Sums that differ only by rounding are ties.
const TOLERANCE: f64 = 1e-6;

/// `strata` counts two kinds of thing in each stratum. The caller makes `tests` such tests, which
/// share the chance of a false alarm.
pub(crate) fn is_uneven(strata: impl IntoIterator<Item = [usize; 2]>, tests: usize) -> bool {
    let strata: Vec<[usize; 2]> = strata.into_iter().filter(|counts| *counts != [0; 2]).collect();
    let totals = [0, 1].map(|kind| strata.iter().map(|counts| counts[kind]).sum::<usize>());
    let kind = usize::from(totals[1] < totals[0]);
    let (rare, all) = (totals[kind], totals[0] + totals[1]);
    if rare == 0 || strata.len() < 2 {
        return false;
    }
    let strata: Vec<Stratum> = strata
        .iter()
        .map(|counts| Stratum { size: counts[0] + counts[1], rare: counts[kind] })
        .collect();
    let is_rare = |ln_chance: f64| is_unlikely(ln_chance + libm::log(tests as f64));
    let ways: f64 =
        strata.iter().filter(|it| it.rare > 0).map(|it| ln_choose(it.size, it.rare)).sum();
    // The tail is at most the chance of this table, times the number of tables that there are.
    if is_rare(ways - ln_choose(all, rare) + ln_choose(rare + strata.len() - 1, rare)) {
        true
    } else if rare <= MOST_PERMUTED {
        is_most_extreme(&strata, rare, ways, tests * UNLIKELY_ODDS as usize)
    } else {
        is_rare(ln_pearson_tail(&strata, rare as f64 / all as f64))
    }
}

#[derive(Clone, Copy, Default)]
struct Stratum {
    size: usize,
    rare: usize,
}

/// Whether all of `permutations` give a likelier table than the one whose logarithm of ways is
/// `observed`. For an honest file the search ends after a few.
fn is_most_extreme(strata: &[Stratum], rare: usize, observed: f64, permutations: usize) -> bool {
    let members = |(stratum, place): (&Stratum, u32)| std::iter::repeat_n(place, stratum.size);
    let mut places: Vec<u32> = strata.iter().zip(0..).flat_map(members).collect();
    let mut counts = vec![0; strata.len()];
    // The same few counts come up again and again, and their logarithms are most of the work.
    // Strata of one size share a row of them, which is filled as it is needed.
    let (mut rows, mut known) = (foldhash::HashMap::default(), Vec::new());
    let mut new_row = |size: usize| {
        let start = known.len();
        known.push(0.0);
        known.resize(start + 1 + size.min(rare), f64::NAN);
        start
    };
    let starts: Vec<usize> =
        strata.iter().map(|it| *rows.entry(it.size).or_insert_with(|| new_row(it.size))).collect();
    let mut rng = aided_core::Seed::new(0).child("unevenness").stream(0);
    (0..permutations).all(|_| {
        for drawn in 0..rare {
            let pick = rng.random_range(drawn as u32..places.len() as u32);
            places.swap(drawn, pick as usize);
            counts[places[drawn] as usize] += 1;
        }
        let ways = |&place: &u32| {
            let (place, count) = (place as usize, std::mem::take(&mut counts[place as usize]));
            let ways = &mut known[starts[place] + count];
            if ways.is_nan() {
                *ways = ln_choose(strata[place].size, count);
            }
            *ways
        };
        places[..rare].iter().map(ways).sum::<f64>() > observed + TOLERANCE
    })
}

fn ln_pearson_tail(strata: &[Stratum], share: f64) -> f64 {
    let is_small = |pool: &Stratum| pool.size as f64 * share < LEAST_EXPECTED;
    let add = |a: Stratum, b: Stratum| Stratum { size: a.size + b.size, rare: a.rare + b.rare };
    let (mut pools, mut open) = (Vec::new(), Stratum::default());
    for &stratum in strata {
        open = add(open, stratum);
        if !is_small(&open) {
            pools.push(std::mem::take(&mut open));
        }
    }
    let last = add(pools.pop().unwrap_or_default(), open);
    pools.push(last);
    let term = |pool: &Stratum| {
        let expected = pool.size as f64 * share;
        (pool.rare as f64 - expected).powi(2) / (expected * (1.0 - share))
    };
    ln_chi_squared_tail(pools.iter().map(term).sum(), pools.len() - 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_strata_give_fishers_test() {
        for (size, marked) in [(30, 20), (200, 60), (5_000, 2_000)] {
            let chance = |first: usize| {
                let ways = ln_choose(size, first) + ln_choose(size, marked - first);
                (ways - ln_choose(2 * size, marked)).exp()
            };
            for first in 0..marked / 2 {
                let tail = 2.0 * (0..=first).map(chance).sum::<f64>();
                let strata = [first, marked - first].map(|count| [size - count, count]);
                // Random permutations can fall on either side when the tail is close to the level.
                if !(1e-4..8e-3).contains(&tail) {
                    assert_eq!(is_uneven(strata, 1), tail < 1e-3, "{first} of {marked}");
                }
            }
        }
    }

    #[test]
    fn chance_seldom_looks_uneven_however_sparse_the_strata_are() {
        let mut rng = aided_core::Seed::new(1).stream(0);
        for (strata, chance) in [(5, 0.3), (200, 0.01), (200, 0.5)] {
            let mut stratum = |place: usize| {
                let size = 1 + place % 20;
                let marked = (0..size).filter(|_| rng.random_bool(chance)).count();
                [size - marked, marked]
            };
            let alarms = (0..2_000).filter(|_| is_uneven((0..strata).map(&mut stratum), 1));
            assert!(alarms.count() <= 10, "{strata} strata at {chance}");
        }
    }
}
