//! The engine's errors as Python exceptions.

use pyo3::prelude::*;

pyo3::import_exception!(aided._error, Error);

/// The `aided.Error` that says what `error` says.
pub fn raised(error: aided::Error) -> PyErr {
    let kind = format!("{:?}", error.kind()).to_lowercase();
    let (file, fix) = (error.file().map(String::from), error.suggested_fix().map(String::from));
    Error::new_err((error.to_string(), kind, file, error.line(), fix))
}
