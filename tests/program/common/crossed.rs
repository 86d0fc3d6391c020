//! A crossed study as rows that a test can change, and the library's answers on it.

use aided::engine::{Columns, Options, Policy, Report, gate};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

#[derive(Clone, Copy)]
pub struct Row {
    pub person: usize,
    pub case: usize,
    pub with: bool,
    pub is_positive: bool,
    pub is_right: Option<bool>,
    pub order: usize,
}

pub fn table(rows: &[Row]) -> Columns {
    let label = |is_yes: bool| if is_yes { "yes" } else { "no" };
    Columns::new()
        .with("person", rows.iter().map(|row| row.person))
        .with("case", rows.iter().map(|row| row.case))
        .with("condition", rows.iter().map(|row| if row.with { "with" } else { "without" }))
        .with(
            "decision",
            rows.iter()
                .map(|row| row.is_right.map_or("", |is_right| label(is_right == row.is_positive))),
        )
        .with("reference", rows.iter().map(|row| label(row.is_positive)))
        // The output is wrong on just the positive cases.
        .with("output", rows.iter().map(|_| "no"))
        .with("order", rows.iter().map(|row| row.order))
}

pub fn options(settings: &[(&str, &str)]) -> Options {
    settings
        .iter()
        .fold(Options::default(), |options, (name, value)| options.set(name, value).unwrap())
}

pub fn decide(table: Columns, rule: &str, settings: &[(&str, &str)]) -> Report {
    gate(table, &Policy::parse(&format!("rules: [{{id: r, {rule}}}]")).unwrap(), &options(settings))
        .unwrap()
}

/// A crossed study in which every third case is positive. `accuracy` may look at the rest of the row.
pub fn crossed(people: usize, cases: usize, seed: u64, accuracy: impl Fn(&Row) -> f64) -> Vec<Row> {
    let (mut rng, mut rows) = (ChaCha8Rng::seed_from_u64(seed), Vec::new());
    for person in 0..people {
        let mut plan = [0; 2].map(|_| (0..cases).collect::<Vec<_>>());
        plan.iter_mut().for_each(|places| places.shuffle(&mut rng));
        for (case, (&place, &order)) in plan[0].iter().zip(&plan[1]).enumerate() {
            let row = Row {
                person,
                case,
                with: place < cases / 2,
                is_positive: case % 3 == 0,
                is_right: None,
                order,
            };
            rows.push(Row { is_right: Some(rng.random_bool(accuracy(&row))), ..row });
        }
    }
    rows
}

pub fn bounds(report: &Report, metric: &str) -> [f64; 2] {
    let measure = report.measure(metric).unwrap();
    [measure.lower.unwrap(), measure.upper.unwrap()]
}

#[track_caller]
pub fn assert_same(found: [f64; 2], expected: [f64; 2]) {
    assert!(
        (0..2).all(|side| (found[side] - expected[side]).abs() < 1e-9),
        "{found:?} {expected:?}"
    );
}
