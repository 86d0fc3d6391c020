//! The results of a grid, and their two files.

use std::io::{self, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::finding::Trial;
use super::schedule::Job;
use super::sums::Sums;
use super::world::fields;
use super::{Check, Claim, Expect, Finding, Grid, Parameters, Progress, Schedule};
use crate::error::Result;
use crate::gate::Verdict;
use crate::interval::exact;
use crate::render::spreadsheet::CsvWriter;
use crate::wording::{counted, thousands};

/// Each side of the 95% intervals that show the Monte Carlo error of a row's own figures.
const DISPLAY_TAIL: f64 = 0.025;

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

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Row {
    pub block: String,
    /// `coverage`, `rate_at_most` or `mean_at_most`.
    pub claim: String,
    pub cell_id: String,
    pub cell: Parameters,
    /// The entry's place in its block's `intervals`.
    pub interval: usize,
    pub metric: String,
    pub method: String,
    pub limit: f64,
    pub truth: Option<f64>,
    pub replications: u64,
    pub undefined: u64,
    pub lower_misses: u64,
    pub upper_misses: u64,
    pub coverage: Option<f64>,
    pub coverage_lower: Option<f64>,
    pub coverage_upper: Option<f64>,
    pub mean_width: Option<f64>,
    pub width_se: Option<f64>,
    pub bias: Option<f64>,
    pub bias_se: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pass_rate: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fail_rate: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub undecided_rate: Option<f64>,
    /// The rate or the mean, for those two claims.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub measured: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub measured_lower: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub measured_upper: Option<f64>,
    pub first_miss: Option<u64>,
    pub finding: Finding,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replications_needed: Option<u64>,
    /// Why a figure is null.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

/// Ten decimals: all that the fixed-point sums hold.
fn tidy(figure: f64) -> f64 {
    (figure * 1e10).round() / 1e10 + 0.0
}

impl Row {
    fn new(schedule: &Schedule, job: &Job, interval: usize, trial: &Trial<'_>) -> Result<Self> {
        let (block, sums) = (schedule.block(job), trial.sums);
        let (check, defined, finding) =
            (&block.intervals[interval], sums.defined(), trial.finding()?);
        let is_coverage = trial.claim == Claim::Coverage;
        let of_coverage =
            |figure: Option<f64>| figure.filter(|_| is_coverage && defined > 0).map(tidy);
        let of_others =
            |figure: Option<f64>| figure.filter(|_| !is_coverage && defined > 0).map(tidy);
        let of_all =
            |count: u64| check.bar().map(|_| tidy(count as f64 / sums.replications as f64));
        let covered = defined - sums.lower_misses - sums.upper_misses;
        let coverage = exact::interval(covered, defined, DISPLAY_TAIL)?;
        let measured = trial.bounds(1.0, DISPLAY_TAIL, DISPLAY_TAIL)?;
        let (claim, value) = match trial.claim {
            Claim::Coverage => ("coverage", None),
            Claim::RateAtMost(_) => ("rate_at_most", Some(sums.events as f64 / defined as f64)),
            Claim::MeanAtMost(_) => ("mean_at_most", sums.error.mean(defined)),
        };
        let reason = match (defined, is_coverage) {
            (0, _) => Some("No replication gave a result."),
            (_, false) => Some("This claim is not about an interval."),
            (1, true) => Some("One replication has no standard error."),
            _ => None,
        };
        Ok(Self {
            block: block.name.clone(),
            claim: claim.into(),
            cell_id: job.id.clone(),
            cell: job.parameters.clone(),
            interval,
            metric: check.metric.clone(),
            method: check.method.clone(),
            limit: (trial.limit * 1e16).round() / 1e16,
            truth: of_coverage(sums.truth.mean(defined)),
            replications: sums.replications,
            undefined: sums.undefined,
            lower_misses: sums.lower_misses,
            upper_misses: sums.upper_misses,
            coverage: of_coverage(Some(covered as f64 / defined as f64)),
            coverage_lower: of_coverage(Some(coverage.lower)),
            coverage_upper: of_coverage(Some(coverage.upper)),
            mean_width: of_coverage(sums.width.mean(defined)),
            width_se: of_coverage(sums.width.standard_error(defined)),
            bias: of_coverage(sums.error.mean(defined)),
            bias_se: of_coverage(sums.error.standard_error(defined)),
            pass_rate: of_all(sums.passes),
            fail_rate: of_all(sums.fails),
            undecided_rate: of_all(sums.replications - sums.passes - sums.fails),
            measured: of_others(value),
            measured_lower: of_others(Some(measured.lower)),
            measured_upper: of_others(Some(measured.upper)),
            first_miss: sums.first_miss,
            finding,
            replications_needed: if finding == Finding::Unresolved {
                trial.replications_needed()?
            } else {
                None
            },
            reason: reason.map(Into::into),
        })
    }

    /// What the claim holds against its limit: the worse side's miss rate, the rate, or the mean.
    pub(crate) fn claimed(&self) -> Option<f64> {
        let defined = self.replications.saturating_sub(self.undefined) as f64;
        self.measured
            .or(self.coverage.map(|_| self.lower_misses.max(self.upper_misses) as f64 / defined))
    }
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
        let all = counted(self.expectations.len() as u64, "expectation", "expectations");
        format!("{}: {alike} of {all} {outcome}, over {extent}.", self.verdict.name())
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
