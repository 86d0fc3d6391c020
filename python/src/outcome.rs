//! A result of the engine, and the forms in which Python can ask for it.

use std::sync::Arc;

use aided::engine::AuditResults;
use aided::render::{self, ResultPage, Shown, TableFormat};
use pyo3::prelude::*;
use serde::Serialize;

use crate::callers::Run;
use crate::error::{Error, raised};
use crate::worker;

#[pyclass(frozen, module = "aided._native")]
pub struct Outcome {
    /// What `--json` prints.
    #[pyo3(get)]
    json: String,
    shown: Arc<dyn Shown + Send + Sync>,
    /// What is printed in place of the whole text.
    short_text: Option<String>,
    audit: Option<Arc<AuditResults>>,
}

fn json(value: &impl Serialize) -> PyResult<String> {
    serde_json::to_string(value).map_err(|cause| Error::new_err(cause.to_string()))
}

impl Outcome {
    pub fn new(result: impl Shown + Serialize + Send + Sync + 'static) -> PyResult<Self> {
        Ok(Self { json: json(&result)?, shown: Arc::new(result), short_text: None, audit: None })
    }

    pub fn printing(self, short_text: Option<String>) -> Self {
        Self { short_text, ..self }
    }

    pub fn of_audit(results: AuditResults) -> PyResult<Self> {
        let (results, mut json) = (Arc::new(results), Vec::new());
        results.write_json(&mut json)?;
        let json = String::from_utf8(json)?;
        Ok(Self { json, shown: results.clone(), short_text: None, audit: Some(results) })
    }

    pub fn audit(&self) -> PyResult<&AuditResults> {
        self.audit.as_deref().ok_or_else(|| Error::new_err("this is not the results of an audit"))
    }
}

#[pymethods]
impl Outcome {
    /// Opens a pickle.
    #[new]
    fn restored(json: String, text: String, is_audit: bool) -> PyResult<Self> {
        let audit = is_audit.then(|| serde_json::from_str(&json).map(Arc::new)).transpose();
        let audit = audit.map_err(|cause| Error::new_err(cause.to_string()))?;
        Ok(Self { json, shown: Arc::new(Printed(text)), short_text: None, audit })
    }

    fn __getnewargs__(&self) -> (&str, String, bool) {
        (&self.json, self.text(), self.audit.is_some())
    }

    fn text(&self) -> String {
        self.short_text.clone().unwrap_or_else(|| self.shown.text())
    }

    fn page(&self, py: Python<'_>, run: Run) -> PyResult<Page> {
        let shown = self.shown.clone();
        let page = worker::run(py, run.threads, move |caller| {
            Ok(shown.page(&run.options(caller)).map(formats))
        })?;
        page.ok_or_else(|| Error::new_err("this result has no page"))
    }

    /// The rows of an audit as results.csv has them, in JSON.
    fn flat_rows(&self) -> PyResult<String> {
        json(&self.audit()?.flat_rows().collect::<Vec<_>>())
    }

    fn tables(&self, columns: Vec<String>, decimals: Option<u8>, latex: bool) -> PyResult<String> {
        let format = if latex { TableFormat::Latex } else { TableFormat::Markdown };
        render::tables(self.audit()?, &columns, decimals, format).map_err(raised)
    }
}

/// A result's page as HTML, Markdown and JUnit, and its charts.
type Page = (String, String, Option<String>, Vec<(String, String)>);

fn formats(page: ResultPage) -> Page {
    (page.html(), page.markdown(), page.junit(), page.charts().collect())
}

/// What is left to show of a result that was pickled.
struct Printed(String);

impl Shown for Printed {
    fn text(&self) -> String {
        self.0.clone()
    }
}
