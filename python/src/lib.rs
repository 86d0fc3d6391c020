//! The module `aided._native`, which the Python code in `python/aided` wraps and documents.

mod assignment;
mod audits;
mod callers;
mod cells;
mod error;
mod files;
mod flags;
mod outcome;
mod service;
mod tables;
mod worker;

#[pyo3::pymodule]
mod _native {
    use std::ffi::OsString;
    use std::process::ExitCode;

    use pyo3::prelude::*;

    #[pymodule_export]
    use super::assignment::Assignment;
    #[pymodule_export]
    use super::audits::{audit, compare, read_results, simulate, verify, worst_case};
    #[pymodule_export]
    use super::callers::Study;
    #[pymodule_export]
    use super::files::{can_repeat, check, gate, mean, plan, report};
    #[pymodule_export]
    use super::outcome::Outcome;
    #[pymodule_export]
    use super::service::{Escalator, Router};
    #[pymodule_export]
    use super::tables::{ArrowTable, read_arrow, typed, write_table};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Runs the command line, and returns its exit status.
    #[pyfunction]
    fn run(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
        let code = py.detach(|| aided::run(arguments));
        // An `ExitCode` does not give its number back.
        (0..=u8::MAX).find(|&status| ExitCode::from(status) == code).unwrap_or(u8::MAX)
    }
}
