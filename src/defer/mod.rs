//! Synthetic experts on a table, and the benchmark of rules that hand cases to them.

pub(crate) mod benchmark;
pub(crate) mod columns;
pub(crate) mod data;
mod example;
pub(crate) mod experts;
pub(crate) mod team;
pub(crate) mod world;

pub(crate) use example::EXAMPLE;

/// A share as a percentage, or a dash when there is none.
pub(crate) fn percent(share: Option<f64>) -> String {
    share.map_or("-".into(), |share| format!("{:.1}%", 100.0 * share))
}

/// The mean, unless there is nothing to average.
fn mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let (count, sum) = values.into_iter().fold((0_u64, 0.0), |(n, sum), x| (n + 1, sum + x));
    (count > 0).then(|| sum / count as f64)
}
