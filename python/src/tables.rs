//! Data frames as columns of text, and columns of text as Python values.

use std::path::PathBuf;

use aided::engine::{Columns, Data};
use arrow_array::RecordBatchReader;
use arrow_array::ffi_stream::RecordBatchStreamReader;
use arrow_schema::ArrowError;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyCapsule, PyDict};
use serde_json::Value;

use crate::cells::spelled;
use crate::error::{Error, raised};

/// The name and the cells of each column.
pub type TextColumns = Vec<(String, Vec<String>)>;

/// A table that was read through the Arrow interface. Its cells never become Python objects.
#[pyclass(frozen, module = "aided._native")]
pub struct ArrowTable(TextColumns);

#[pymethods]
impl ArrowTable {
    #[getter]
    fn names(&self) -> Vec<&str> {
        self.0.iter().map(|(name, _)| name.as_str()).collect()
    }
}

/// A table in memory, as `aided._tables.in_memory` gives it.
#[derive(FromPyObject)]
pub enum InMemory {
    Arrow(Py<ArrowTable>),
    Text(TextColumns),
}

impl From<InMemory> for Columns {
    fn from(table: InMemory) -> Self {
        let add = |all: Self, (name, cells): &(String, Vec<String>)| all.with(name, cells);
        match &table {
            InMemory::Arrow(table) => table.get().0.iter().fold(Self::new(), add),
            InMemory::Text(columns) => columns.iter().fold(Self::new(), add),
        }
    }
}

#[derive(FromPyObject)]
pub enum Source {
    Table(InMemory),
    Files(Vec<PathBuf>),
}

impl From<Source> for Data {
    fn from(source: Source) -> Self {
        match source {
            Source::Table(table) => Self::Columns(table.into()),
            Source::Files(paths) => Self::Files(paths),
        }
    }
}

/// Reads what `__arrow_c_stream__` returned. `booleans` are the words for false and true.
#[pyfunction]
pub fn read_arrow(stream: &Bound<'_, PyCapsule>, booleans: [String; 2]) -> PyResult<ArrowTable> {
    let unread = |cause: ArrowError| Error::new_err(format!("the table cannot be read: {cause}"));
    let pointer = stream.pointer_checked(Some(c"arrow_array_stream"))?;
    // SAFETY: A capsule of this name holds an ArrowArrayStream. `from_raw` moves it out and leaves
    // a released one, which the capsule's destructor passes over.
    let reader = unsafe { RecordBatchStreamReader::from_raw(pointer.as_ptr().cast()) };
    let reader = reader.map_err(unread)?;
    let mut columns: TextColumns =
        reader.schema().fields().iter().map(|field| (field.name().clone(), Vec::new())).collect();
    for batch in reader {
        for ((_, cells), array) in columns.iter_mut().zip(batch.map_err(unread)?.columns()) {
            cells.extend(stream.py().detach(|| spelled(array, &booleans)).map_err(unread)?);
            stream.py().check_signals()?;
        }
    }
    Ok(ArrowTable(columns))
}

pub fn text_columns(table: &Columns) -> TextColumns {
    table.iter().map(|(name, cells)| (name.into(), cells.into())).collect()
}

#[pyfunction]
pub fn write_table(py: Python<'_>, table: InMemory, path: PathBuf) -> PyResult<()> {
    py.detach(|| Columns::from(table).write(path)).map_err(raised)
}

/// A dict with a list for each column, of numbers or booleans where all its cells are such.
pub fn typed_columns<'py>(py: Python<'py>, table: &Columns) -> PyResult<Bound<'py, PyDict>> {
    let object = |value: &Value| match value {
        Value::Bool(truth) => truth.into_py_any(py),
        Value::String(text) => text.into_py_any(py),
        _ => match value.as_i64() {
            Some(whole) => whole.into_py_any(py),
            None => value.as_f64().into_py_any(py),
        },
    };
    let columns = PyDict::new(py);
    for (name, values) in table.typed() {
        columns.set_item(name, values.iter().map(object).collect::<PyResult<Vec<_>>>()?)?;
    }
    Ok(columns)
}

/// Columns of text as numbers, booleans, text and None.
#[pyfunction]
pub fn typed(py: Python<'_>, table: InMemory) -> PyResult<Bound<'_, PyDict>> {
    typed_columns(py, &table.into())
}
