//! The functions that take a table.

use std::path::PathBuf;

use aided::engine::{self, Options, PlanOptions, Policy};
use aided::interval::{self, Confidence};
use aided::render;
use pyo3::prelude::*;

use crate::error::{Error, raised};
use crate::flags::Flags;
use crate::outcome::Outcome;
use crate::tables::Source;
use crate::worker;

/// A policy or a grid.
#[derive(FromPyObject)]
pub enum Document {
    Path {
        #[pyo3(item)]
        path: String,
    },
    Text {
        #[pyo3(item)]
        text: String,
    },
}

impl Document {
    pub fn policy(&self) -> Result<Policy, aided::Error> {
        match self {
            Self::Path { path } => Policy::read(path),
            Self::Text { text } => Policy::parse(text),
        }
    }
}

/// The flags, over the settings of a policy if there is one.
pub fn options(flags: Flags, policy: Option<Document>) -> Result<Options, aided::Error> {
    let set = |mut options: Options, name: &str, value: &str| {
        match name {
            "confidence" => options.confidence = Some(value.parse()?),
            "method" => options.method = Some(value.parse()?),
            _ => return options.set(name, value),
        }
        Ok(options)
    };
    let options = flags.apply(set, |options| options)?;
    policy.map_or(Ok(options.clone()), |policy| Ok(options.over(&policy.policy()?)))
}

#[pyfunction]
pub fn can_repeat(name: &str) -> bool {
    Options::can_repeat(name)
}

#[pyfunction]
pub fn check(
    py: Python<'_>,
    data: Source,
    policy: Option<Document>,
    flags: Flags,
) -> PyResult<Outcome> {
    Outcome::new(worker::run(py, None, |_| engine::check(data, &options(flags, policy)?))?)
}

#[pyfunction]
pub fn report(
    py: Python<'_>,
    data: Source,
    policy: Option<Document>,
    verbose: bool,
    flags: Flags,
) -> PyResult<Outcome> {
    let report = worker::run(py, None, |_| engine::report(data, &options(flags, policy)?))?;
    let short_text = (!verbose).then(|| render::short_report(&report));
    Ok(Outcome::new(report)?.printing(short_text))
}

#[pyfunction]
pub fn gate(
    py: Python<'_>,
    data: Source,
    policy: Option<Document>,
    receipt: Option<PathBuf>,
    verbose: bool,
    flags: Flags,
) -> PyResult<Outcome> {
    let options = options(flags, None).map_err(raised)?;
    let has_receipt = receipt.is_some();
    let report = match (policy, receipt) {
        (None, receipt) => worker::run(py, None, move |_| {
            engine::gate_as_sealed(data, &options, receipt.as_deref())
        }),
        (Some(policy), None) => {
            worker::run(py, None, move |_| engine::gate(data, &policy.policy()?, &options))
        }
        (Some(Document::Path { path }), Some(receipt)) => {
            worker::run(py, None, move |_| engine::gate_with_receipt(data, path, &options, receipt))
        }
        (Some(Document::Text { .. }), Some(_)) => {
            Err(Error::new_err("a receipt names its policy, so give the path of a policy file"))
        }
    }?;
    let short_text = (!verbose).then(|| render::short_verdict(&report, has_receipt));
    Ok(Outcome::new(report)?.printing(short_text))
}

#[pyfunction]
pub fn plan(
    py: Python<'_>,
    pilot: Option<Source>,
    policy: Option<Document>,
    threads: Option<usize>,
    flags: Flags,
) -> PyResult<Outcome> {
    Outcome::new(worker::run(py, threads, move |_| {
        let set = |request: PlanOptions, name: &str, value: &str| request.set(name, value);
        let mut request = flags.apply(set, |it| &mut it.options)?;
        request.pilot = pilot.map(Into::into);
        request.policy = policy.map(|it| it.policy()).transpose()?;
        engine::plan(&request)
    })?)
}

#[pyfunction]
pub fn mean(
    py: Python<'_>,
    values: Vec<f64>,
    least: f64,
    most: f64,
    method: &str,
    confidence: f64,
) -> PyResult<(f64, f64)> {
    let bound =
        || interval::mean(&values, least..=most, method.parse()?, Confidence::new(confidence)?);
    py.detach(bound).map(|found| (found.lower, found.upper)).map_err(raised)
}
