//! The functions that take a grid or its results.

use std::path::PathBuf;

use aided::engine::{
    self, AuditOptions, AuditResults, GridSource, Like, Selection, Verifications, VerifyOptions,
    WorstCaseOptions,
};
use aided::interval::Confidence;
use pyo3::prelude::*;

use crate::callers::Run;
use crate::error::raised;
use crate::files::{self, Document};
use crate::flags::Flags;
use crate::outcome::Outcome;
use crate::tables::{Source, TextColumns, text_columns};
use crate::worker;

impl From<Document> for GridSource {
    fn from(grid: Document) -> Self {
        match grid {
            Document::Path { path } => Self::Named(path),
            Document::Text { text } => Self::Text(text),
        }
    }
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct AuditFlags {
    seed: Option<u64>,
    replications: Option<u64>,
    until_resolved: bool,
    cell: Option<String>,
    out: Option<PathBuf>,
    extend: bool,
    estimates: Option<PathBuf>,
    measures: Option<String>,
}

/// A grid, or a table with its policy and the flags for reading it.
#[derive(FromPyObject)]
pub enum GridOrTable {
    Grid(Document),
    Like(Source, Option<Document>, Flags),
}

#[pyfunction]
pub fn audit(py: Python<'_>, grid: GridOrTable, flags: AuditFlags, run: Run) -> PyResult<Outcome> {
    Outcome::of_audit(worker::run(py, run.threads, move |caller| {
        let mut options = AuditOptions::default();
        (options.seed, options.replications) = (flags.seed, flags.replications);
        (options.cell, options.out, options.extend) = (flags.cell, flags.out, flags.extend);
        (options.estimates, options.until_resolved) = (flags.estimates, flags.until_resolved);
        options.measures = flags.measures.map(|name| name.parse()).transpose()?;
        options.run = run.options(caller);
        match grid {
            GridOrTable::Grid(grid) => engine::audit(grid, &options),
            GridOrTable::Like(data, policy, reading) => {
                let policy = policy.as_ref().map(Document::policy).transpose()?;
                engine::audit(
                    Like::new(data, policy.as_ref(), &files::options(reading, None)?),
                    &options,
                )
            }
        }
    })?)
}

#[pyfunction]
pub fn simulate(
    py: Python<'_>,
    grid: Document,
    cell: String,
    replication: u64,
    seed: Option<u64>,
    run: Run,
) -> PyResult<TextColumns> {
    worker::run(py, run.threads, move |caller| {
        let mut options = AuditOptions::default();
        (options.seed, options.run) = (seed, run.options(caller));
        let study = engine::simulate(grid, &cell, replication, &options)?;
        Ok(text_columns(&study))
    })
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct VerifyFlags {
    cell: Option<String>,
    sample: Option<usize>,
    fresh: bool,
    seed: Option<u64>,
    like: Option<Source>,
    commands_in: Option<PathBuf>,
}

#[pyfunction]
pub fn verify(
    py: Python<'_>,
    paths: Vec<PathBuf>,
    flags: VerifyFlags,
    run: Run,
) -> PyResult<Outcome> {
    Outcome::new(worker::run(py, run.threads, move |caller| {
        let mut options = VerifyOptions::default();
        options.cells = flags
            .cell
            .map(Selection::Cell)
            .or(flags.sample.map(Selection::Sample))
            .unwrap_or_default();
        (options.fresh, options.seed, options.like) =
            (flags.fresh, flags.seed, flags.like.map(Into::into));
        (options.commands_in, options.run) = (flags.commands_in, run.options(caller));
        let files = paths.iter().map(|path| engine::verify(path, &options));
        Ok(Verifications::from(files.collect::<Result<Vec<_>, _>>()?.concat()))
    })?)
}

#[pyfunction]
pub fn worst_case(
    py: Python<'_>,
    method: String,
    people: u32,
    confidence: f64,
    least_share: Option<f64>,
    run: Run,
) -> PyResult<Outcome> {
    Outcome::new(worker::run(py, run.threads, move |caller| {
        let mut options = WorstCaseOptions::default();
        (options.method, options.people, options.least_share) = (method, people, least_share);
        (options.confidence, options.run) = (Confidence::new(confidence)?, run.options(caller));
        engine::worst_case(&options)
    })?)
}

#[pyfunction]
pub fn read_results(py: Python<'_>, path: PathBuf) -> PyResult<Outcome> {
    Outcome::of_audit(py.detach(|| AuditResults::read(path)).map_err(raised)?)
}

#[pyfunction]
pub fn compare(py: Python<'_>, old: &Outcome, new: &Outcome) -> PyResult<Outcome> {
    let (old, new) = (old.audit()?, new.audit()?);
    Outcome::new(py.detach(|| engine::compare(old, new)).map_err(raised)?)
}
