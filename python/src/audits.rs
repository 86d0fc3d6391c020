//! The functions that take a grid or its results.

use std::path::PathBuf;

use aided::engine::{
    self, AuditOptions, AuditResults, GridSource, Selection, Verifications, VerifyOptions,
};
use pyo3::prelude::*;

use crate::callers::Run;
use crate::error::raised;
use crate::files::Document;
use crate::outcome::Outcome;
use crate::tables::{TextColumns, text_columns};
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
    cell: Option<String>,
    out: Option<PathBuf>,
    extend: bool,
    estimates: Option<PathBuf>,
    measures: Option<String>,
}

#[pyfunction]
pub fn audit(py: Python<'_>, grid: Document, flags: AuditFlags, run: Run) -> PyResult<Outcome> {
    Outcome::of_audit(worker::run(py, run.threads, move |caller| {
        let mut options = AuditOptions::default();
        (options.seed, options.replications) = (flags.seed, flags.replications);
        (options.cell, options.out, options.extend) = (flags.cell, flags.out, flags.extend);
        options.estimates = flags.estimates;
        options.measures = flags.measures.map(|name| name.parse()).transpose()?;
        options.run = run.options(caller);
        engine::audit(grid, &options)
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

#[pyfunction]
pub fn verify(
    py: Python<'_>,
    paths: Vec<PathBuf>,
    cell: Option<String>,
    sample: Option<usize>,
    commands_in: Option<PathBuf>,
    run: Run,
) -> PyResult<Outcome> {
    Outcome::new(worker::run(py, run.threads, move |caller| {
        let mut options = VerifyOptions::default();
        options.cells =
            cell.map(Selection::Cell).or(sample.map(Selection::Sample)).unwrap_or_default();
        (options.commands_in, options.run) = (commands_in, run.options(caller));
        let files = paths.iter().map(|path| engine::verify(path, &options));
        Ok(Verifications::from(files.collect::<Result<Vec<_>, _>>()?.concat()))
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
