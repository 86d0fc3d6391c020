//! The two-way bound against NumPy, against the permanent itself, and against hostile worlds.

use aided_kernels::betting::{Each, fraction};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;

#[rustfmt::skip]
const TABLE: [f64; 24] = [
    1.0, 1.0, 0.0, 1.0, 1.0, 1.0,
    1.0, 0.0, 0.0, 1.0, 0.5, 1.0,
    1.0, 1.0, 1.0, 1.0, 0.0, 1.0,
    0.5, 1.0, 0.0, 1.0, 1.0, 1.0,
];

fn logs(table: &[f64], columns: usize, mean: f64) -> Each {
    log_capitals(table, mean.recip(), &mut vec![[1.0; GAMBLERS]; columns]).unwrap().0
}

#[test]
fn capitals_and_bounds_match_numpy_whichever_way_the_table_is_turned() {
    let found = logs(&TABLE, 6, 0.4);
    for (at, expected) in
        [(0, 0.16181273952423317), (9, 1.2994333389993595), (19, 2.1492213421661943)]
    {
        assert!((found[at] - expected).abs() < 1e-10);
    }
    let turned: Vec<f64> = (0..24).map(|at| TABLE[at % 4 * 6 + at / 4]).collect();
    for (table, columns) in [(&TABLE[..], 6), (&turned, 4)] {
        let Interval { lower, upper } = interval([table; 2], columns, 0.025).unwrap();
        assert!(
            (lower - 0.20149061018597123).abs() < 1e-8 && (upper - 0.9630121582731266).abs() < 1e-8
        );
    }
}

/// The mean, over all ways to give each row a column of its own, of the product of those cells.
fn mean_over_pairings(table: &[f64], columns: usize, taken: u32) -> f64 {
    if table.is_empty() {
        return 1.0;
    }
    let free = (0..columns).filter(|column| taken >> column & 1 == 0);
    let rest = |column: usize| {
        table[column] * mean_over_pairings(&table[columns..], columns, taken | 1 << column)
    };
    free.clone().map(rest).sum::<f64>() / free.count() as f64
}

#[test]
fn the_capital_never_exceeds_the_mean_over_pairings() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for _ in 0..300 {
        let columns = rng.random_range(1..7);
        let (rows, ones) = (rng.random_range(1..=columns), rng.random_range(0.1..0.9));
        let table: Vec<f64> =
            (0..rows * columns).map(|_| f64::from(u8::from(rng.random_bool(ones)))).collect();
        let mean = rng.random_range(0.05..1.0);
        for (at, log_capital) in logs(&table, columns, mean).into_iter().enumerate() {
            let factors: Vec<f64> =
                table.iter().map(|y| 1.0 - fraction(at) + fraction(at) * y / mean).collect();
            assert!(log_capital.exp() <= mean_over_pairings(&factors, columns, 0) * (1.0 + 1e-9));
        }
    }
}

/// People are of two kinds and so are cases, and a value is fixed by the two kinds. These are the
/// strongest effects that people and cases can have, and the chance of a miss is an exact sum.
#[test]
fn no_world_of_two_kinds_of_people_and_cases_breaks_the_bound() {
    let binomial = |all: usize, some: usize, chance: f64| {
        let ways = (0..some).map(|at| (all - at) as f64 / (at + 1) as f64).product::<f64>();
        ways * chance.powi(some as i32) * (1.0 - chance).powi((all - some) as i32)
    };
    let shares: Vec<f64> = (0..=40).map(|step| f64::from(step) / 40.0).collect();
    let (tail, mut worst) = (0.1, 0.0f64);
    for (people, cases) in [(3, 3), (4, 12), (10, 10)] {
        // All tables of 0, ½ and 1, up to swapping the kinds.
        let patterns =
            (0..81).map(|code| [1, 3, 9, 27].map(|place| f64::from(code / place % 3) / 2.0));
        for values in patterns.filter(|values| values[1..].iter().all(|other| *other <= values[0]))
        {
            let draws = (0..=people).flat_map(|some| (0..=cases).map(move |others| (some, others)));
            let lower = |(rare_people, rare_cases): (usize, usize)| {
                let value = |at: usize| {
                    values[2 * usize::from(at / cases < rare_people)
                        + usize::from(at % cases < rare_cases)]
                };
                let table: Vec<f64> = (0..people * cases).map(value).collect();
                (rare_people, rare_cases, lower_bound(&table, cases, tail).unwrap())
            };
            let bounds: Vec<_> = draws.map(lower).collect();
            for (&p, &q) in shares.iter().flat_map(|p| shares.iter().map(move |q| (p, q))) {
                let weights = [(1.0 - p) * (1.0 - q), (1.0 - p) * q, p * (1.0 - q), p * q];
                let truth: f64 =
                    weights.iter().zip(values).map(|(weight, value)| weight * value).sum();
                let misses = bounds.iter().filter(|bound| bound.2 > truth);
                worst = worst.max(
                    misses.map(|it| binomial(people, it.0, p) * binomial(cases, it.1, q)).sum(),
                );
            }
        }
    }
    assert!(0.01 < worst && worst <= tail, "{worst}");
}
