//! `assign`, and what it drew.

use std::path::PathBuf;

use aided::engine::{self, AssignOptions};
use pyo3::prelude::*;

use crate::error::raised;
use crate::flags::Flags;
use crate::tables::{Source, TextColumns, text_columns};
use crate::worker;

/// With the cases as they were read and the people's names, these settle every sheet.
const OF_THE_DRAW: [&str; 10] = [
    "seed",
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
    settings: Vec<(String, String)>,
}

#[pymethods]
impl Assignment {
    #[new]
    fn new(py: Python<'_>, cases: Source, names: Vec<String>, flags: Flags) -> PyResult<Self> {
        worker::run(py, None, move |_| {
            let settings = flags.among(&OF_THE_DRAW);
            let set = |request: AssignOptions, name: &str, value: &str| request.set(name, value);
            let mut request = flags.apply(set, |it| &mut it.options)?;
            request.names = names;
            Ok(Self { drawn: engine::assign(cases, &request)?, settings })
        })
    }

    /// A pickle draws the same again, and needs none of the files that were read.
    fn __getnewargs__(&self) -> Arguments {
        (text_columns(&self.drawn.cases()), self.drawn.people().into(), self.settings.clone())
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
