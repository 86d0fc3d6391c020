//! The results of a grid, and their two files.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::finding::Trial;
use super::sums::Sums;
use super::world::fields;
use super::{Check, Claim, Expect, Finding, Grid, Parameters, Progress, Row, Schedule};
use crate::error::Result;
use crate::gate::Verdict;
use crate::render::spreadsheet::CsvWriter;
use crate::wording::{counted, some_of, thousands};

/// It holds no time, host or program version, so that equal runs give equal bytes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Results {
    pub schema: u32,
    pub kind: String,
    pub generator: u32,
    pub verdict: Verdict,
    pub grid: Grid,
    pub expectations: Vec<Expectation>,
    pub results: Vec<Row>,
}

/// One `expect`, judged over the cells of its block.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Expectation {
    pub block: String,
    pub metric: String,
    pub method: String,
    pub expect: Expect,
    pub verdict: Verdict,
    pub upheld: u64,
    pub unresolved: u64,
    pub refuted: u64,
}

impl Expectation {
    fn judge<'a>(check: &Check, rows: impl Iterator<Item = &'a Row>) -> Option<Self> {
        let (expect, rows) = (check.expect?, rows.collect::<Vec<_>>());
        let count = |finding| rows.iter().filter(|row| row.finding == finding).count() as u64;
        let verdict = match (expect, rows.iter().map(|row| row.finding).max()?) {
            (Expect::Holds, Finding::Upheld) | (Expect::Fails, Finding::Refuted) => Verdict::Pass,
            (Expect::Holds, Finding::Refuted) | (Expect::Fails, Finding::Upheld) => Verdict::Fail,
            (_, Finding::Unresolved) => Verdict::InsufficientEvidence,
        };
        let (block, metric, method) =
            (rows[0].block.clone(), check.metric.clone(), check.method.clone());
        let [upheld, unresolved, refuted] =
            [Finding::Upheld, Finding::Unresolved, Finding::Refuted].map(count);
        Some(Self { block, metric, method, expect, verdict, upheld, unresolved, refuted })
    }
}

impl Results {
    /// The results of the jobs that have run. Rows are judged as part of the whole grid.
    pub(crate) fn new(schedule: &Schedule, progress: &Progress) -> Result<Self> {
        let grid = &schedule.grid;
        let rows_in_grid = schedule.jobs.iter().map(|job| job.rows.len()).sum();
        let mut results = Vec::new();
        for (job, sums) in schedule.jobs.iter().zip(&progress.sums) {
            let has_run = |(_, sums): &(_, &Sums)| sums.replications > 0;
            for (&(interval, claim), sums) in job.rows.iter().zip(sums).filter(has_run) {
                let limit = match claim {
                    Claim::Coverage => schedule.block(job).confidence.tail(),
                    Claim::RateAtMost(limit) | Claim::MeanAtMost(limit) => limit,
                };
                results.push(Row::new(
                    schedule,
                    job,
                    interval,
                    &Trial { claim, sums, limit, margin: grid.margin, rows_in_grid },
                )?);
            }
        }
        let mut expectations = Vec::new();
        for block in &grid.blocks {
            for (at, check) in block.intervals.iter().enumerate() {
                expectations.extend(Expectation::judge(
                    check,
                    results.iter().filter(|row| row.interval == at && row.block == block.name),
                ));
            }
        }
        let verdict = expectations
            .iter()
            .map(|expectation| expectation.verdict)
            .max()
            .unwrap_or(Verdict::Pass);
        let (schema, generator) = (crate::render::SCHEMA, aided_sim::GENERATOR);
        Ok(Self {
            schema,
            kind: "audit".into(),
            generator,
            verdict,
            grid: grid.clone(),
            expectations,
            results,
        })
    }

    /// The rows, cell by cell.
    pub(crate) fn cells(&self) -> impl Iterator<Item = &[Row]> {
        self.results.chunk_by(|a, b| (&a.block, &a.cell_id) == (&b.block, &b.cell_id))
    }

    /// The answer in a sentence.
    pub(crate) fn headline(&self) -> String {
        let studies =
            self.cells().fold(0u64, |studies, rows| studies.saturating_add(rows[0].replications));
        let cells = counted(self.cells().count() as u64, "cell", "cells");
        let extent = format!("{} simulations in {cells}", thousands(studies));
        if self.expectations.is_empty() {
            return format!(
                "Measured {extent}. The grid expects nothing, so there is nothing to fail."
            );
        }
        let alike = self
            .expectations
            .iter()
            .filter(|expectation| expectation.verdict == self.verdict)
            .count();
        let outcome = match self.verdict {
            Verdict::Pass => "met",
            Verdict::Fail => "broken",
            Verdict::InsufficientEvidence | Verdict::ManualReview => "left open",
        };
        let which = some_of(alike, self.expectations.len(), "expectation");
        let verb = if alike == 1 { "is" } else { "are" };
        format!("{}: {which} {verb} {outcome}, over {extent}.", self.verdict.name())
    }

    /// One line for each block, expectation and row, so that the file stays small and diffs stay readable.
    pub(crate) fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        write_outline(&Value::Object(fields(self)), 0, out)?;
        writeln!(out)
    }

    /// Every figure of every row, with one column for each parameter.
    pub(super) fn table(&self) -> (Vec<String>, Vec<Vec<String>>) {
        let flatten = |row: &Row| {
            let mut flat = fields(row);
            flat.shift_remove("cell");
            flat.extend(row.cell.clone());
            flat
        };
        let rows: Vec<_> = self.results.iter().map(flatten).collect();
        let header: indexmap::IndexSet<_> =
            rows.iter().flat_map(Parameters::keys).cloned().collect();
        let cells = |row: &Parameters| {
            header.iter().map(|name| row.get(name).map_or(String::new(), plain)).collect()
        };
        (header.iter().cloned().collect(), rows.iter().map(cells).collect())
    }

    /// The files that hold the results in `folder`.
    pub(crate) fn files(folder: &Path) -> [PathBuf; 2] {
        ["results.csv", "results.json"].map(|name| folder.join(name))
    }

    pub(crate) fn save(&self, folder: &Path) -> Result<()> {
        crate::files::write_with(&folder.join("results.csv"), |out| {
            let ((header, rows), mut csv) = (self.table(), CsvWriter::new(out));
            std::iter::once(header).chain(rows).try_for_each(|row| csv.row(row))?;
            csv.finish()
        })?;
        crate::files::write_with(&folder.join("results.json"), |out| self.write_json(out))
    }
}

/// A value without JSON's quotes; empty for null.
pub(super) fn plain(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

fn write_outline(value: &Value, depth: usize, out: &mut dyn Write) -> io::Result<()> {
    let indent = "  ".repeat(depth);
    let separator = |at: usize| if at == 0 { "" } else { "," };
    match value {
        Value::Object(fields) => {
            write!(out, "{{")?;
            for (at, (name, value)) in fields.iter().enumerate() {
                write!(out, "{}\n{indent}  \"{name}\": ", separator(at))?;
                write_outline(value, depth + 1, out)?;
            }
            write!(out, "\n{indent}}}")
        }
        Value::Array(items) => {
            write!(out, "[")?;
            for (at, item) in items.iter().enumerate() {
                write!(out, "{}\n{indent}  {item}", separator(at))?;
            }
            write!(out, "\n{indent}]")
        }
        other => write!(out, "{other}"),
    }
}
