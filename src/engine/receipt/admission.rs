//! The shipped audit that admits each method.

use serde::Serialize;

use crate::engine::{Kind, Report};
use crate::interval::Method;

/// The output of `sha256sum` in `results/`. The results are too large to build into the program.
const DIGESTS: &str = include_str!("../../../grids/results.sha256");

#[derive(PartialEq, Serialize)]
pub(super) struct Admission<'a> {
    metric: &'a str,
    method: Method,
    grid: &'static str,
    /// Of that grid's published `results.json`.
    results_sha256: Option<&'static str>,
}

impl<'a> Admission<'a> {
    pub(super) fn of(report: &'a Report) -> Vec<Self> {
        let grid = match report.kind() {
            Kind::Study => "admission",
            Kind::Review => "review",
            Kind::Labels => "labels",
        };
        let file = format!("  {grid}/results.json");
        let results_sha256 = DIGESTS.lines().find_map(|line| line.strip_suffix(&file));
        let mut all = Vec::new();
        for rule in &report.rules {
            let admission =
                Self { metric: &rule.metric, method: rule.method, grid, results_sha256 };
            if !all.contains(&admission) {
                all.push(admission);
            }
        }
        all
    }
}
