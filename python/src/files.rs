//! The functions that take a table.

use std::path::PathBuf;

use aided::engine::{self, AssignOptions, Options, PlanOptions, Policy};
use aided::interval::{self, Confidence};
use aided::render;
use pyo3::prelude::*;

use crate::error::{Error, raised};
use crate::outcome::Outcome;
use crate::tables::Source;
use crate::worker;

/// The name and the value of each flag.
type Flags = Vec<(String, String)>;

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
    fn policy(&self) -> Result<Policy, aided::Error> {
        match self {
            Self::Path { path } => Policy::read(path),
            Self::Text { text } => Policy::parse(text),
        }
    }
}

/// The flags, over the settings of a policy if there is one.
fn options(flags: Flags, policy: Option<Document>) -> Result<Options, aided::Error> {
    let mut options = Options::default();
    for (name, value) in flags {
        match &*name {
            "confidence" => options.confidence = Some(value.parse()?),
            "method" => options.method = Some(value.parse()?),
            _ => options = options.set(&name, value)?,
        }
    }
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
    flags: Flags,
) -> PyResult<Outcome> {
    Outcome::new(worker::run(py, None, |_| engine::report(data, &options(flags, policy)?))?)
}

#[pyfunction]
pub fn gate(
    py: Python<'_>,
    data: Source,
    policy: Document,
    receipt: Option<PathBuf>,
    verbose: bool,
    flags: Flags,
) -> PyResult<Outcome> {
    let options = options(flags, None).map_err(raised)?;
    let has_receipt = receipt.is_some();
    let report = match (policy, receipt) {
        (policy, None) => {
            worker::run(py, None, move |_| engine::gate(data, &policy.policy()?, &options))
        }
        (Document::Path { path }, Some(receipt)) => {
            worker::run(py, None, move |_| engine::gate_with_receipt(data, path, &options, receipt))
        }
        (Document::Text { .. }, Some(_)) => {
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
    threads: Option<usize>,
    flags: Flags,
) -> PyResult<Outcome> {
    Outcome::new(worker::run(py, threads, move |_| {
        let set = |request: PlanOptions, (name, value): &(String, String)| request.set(name, value);
        let mut request = flags.iter().try_fold(PlanOptions::default(), set)?;
        request.pilot = pilot.map(Into::into);
        engine::plan(&request)
    })?)
}

#[pyclass(frozen, module = "aided._native")]
pub struct Assignment(engine::Assignment);

#[pymethods]
impl Assignment {
    fn csv(&self) -> PyResult<String> {
        let mut sheet = Vec::new();
        self.0.write_csv(&mut sheet)?;
        Ok(String::from_utf8(sheet)?)
    }

    fn remarks(&self) -> Vec<String> {
        self.0.remarks()
    }

    fn write_sheets(&self, py: Python<'_>, folder: PathBuf) -> PyResult<Vec<String>> {
        py.detach(|| self.0.write_sheets(folder)).map_err(raised)
    }
}

#[pyfunction]
pub fn assign(
    py: Python<'_>,
    cases: Source,
    names: Vec<String>,
    flags: Flags,
) -> PyResult<Assignment> {
    worker::run(py, None, move |_| {
        let set =
            |request: AssignOptions, (name, value): &(String, String)| request.set(name, value);
        let mut request = flags.iter().try_fold(AssignOptions::default(), set)?;
        request.names = names;
        engine::assign(cases, &request).map(Assignment)
    })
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
