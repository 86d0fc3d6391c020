//! What `aided init --example experts` writes.

use super::case_table::generated_rows;
use crate::base::example::Example;

pub(crate) const EXAMPLE: Example = Example {
    name: "experts",
    story: "12,000 generated fraud alerts, and a team of twelve synthetic analysts for them",
    files: || {
        // No generated cell needs quotes.
        let table: String = generated_rows(12_000).iter().map(|row| row.join(",") + "\n").collect();
        let team = include_bytes!("../../examples/experts/team.yaml");
        Ok(vec![("alerts.csv".into(), table.into()), ("team.yaml".into(), team.into())])
    },
    next: &[
        "aided experts alerts.csv --team team.yaml --out team --html experts.html",
        "aided defer alerts.csv --team team.yaml --html deferral.html",
    ],
};
