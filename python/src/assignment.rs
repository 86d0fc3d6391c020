//! `assign`, and what it drew.

use std::path::PathBuf;

use aided::engine::{self, AssignOptions};
use pyo3::prelude::*;

use crate::error::{Error, raised};
use crate::files::Document;
use crate::flags::Flags;
use crate::tables::{Source, TextColumns, text_columns};
use crate::worker;

/// With the cases as they were read and the people's names, these settle every sheet.
const OF_THE_DRAW: [&str; 10] = [
    "cases",
    "design",
    "workflow",
    "arms",
    "with",
    "without",
    "answers",
    "show",
    "show_with_output",
    "show_anyway",
];

type Arguments = (TextColumns, Vec<String>, Vec<(String, String)>);

#[pyclass(frozen, module = "aided._native")]
pub struct Assignment {
    drawn: engine::Assignment,
    /// None if a policy is sealed, since a second draw would have a seal of another day.
    settings: Option<Vec<(String, String)>>,
}

#[pymethods]
impl Assignment {
    #[new]
    #[pyo3(signature = (cases, names, flags, policy = None))]
    fn new(
        py: Python<'_>,
        cases: Source,
        names: Vec<String>,
        flags: Flags,
        policy: Option<Document>,
    ) -> PyResult<Self> {
        worker::run(py, None, move |_| {
            let mut settings = flags.among(&OF_THE_DRAW);
            let set = |request: AssignOptions, name: &str, value: &str| request.set(name, value);
            let mut request = flags.apply(set, |it| &mut it.options)?;
            request.names = names;
            request.policy = policy.map(|it| it.policy()).transpose()?;
            let drawn = engine::assign(cases, &request)?;
            settings.push(("seed".into(), drawn.seed().to_string()));
            Ok(Self { drawn, settings: request.policy.is_none().then_some(settings) })
        })
    }

    /// A pickle draws the same again, and needs none of the files that were read.
    fn __getnewargs__(&self) -> PyResult<Arguments> {
        let settings = self.settings.clone().ok_or_else(|| {
            Error::new_err(
                "a sealed plan is kept by its sheets, so write those in place of a pickle",
            )
        })?;
        Ok((text_columns(&self.drawn.cases()), self.drawn.people().into(), settings))
    }

    fn sheet(&self, py: Python<'_>) -> TextColumns {
        py.detach(|| text_columns(&self.drawn.sheet()))
    }

    fn remarks(&self) -> Vec<String> {
        self.drawn.remarks()
    }

    fn write(&self, py: Python<'_>, out: PathBuf, folder: PathBuf) -> PyResult<Vec<String>> {
        py.detach(|| self.drawn.write(out, folder)).map_err(raised)
    }

    fn write_sheets(&self, py: Python<'_>, folder: PathBuf) -> PyResult<Vec<String>> {
        py.detach(|| self.drawn.write_sheets(folder)).map_err(raised)
    }
}
