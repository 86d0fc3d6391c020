//! Synthetic experts on a table, the benchmark of rules that hand cases to them, and the routing of
//! new cases to real people.

mod assignment;
pub(crate) mod benchmark;
pub(crate) mod case_table;
mod classifier;
mod example;
pub(crate) mod experts;
mod model;
pub(crate) mod route;
pub(crate) mod staffed;
pub(crate) mod team;
mod team_model;
pub(crate) mod track_record;

pub(crate) use example::{EXAMPLE, ROUTING_EXAMPLE};

/// The mean, unless there is nothing to average.
pub(crate) fn mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let (count, sum) = values.into_iter().fold((0_u64, 0.0), |(n, sum), x| (n + 1, sum + x));
    (count > 0).then(|| sum / count as f64)
}
