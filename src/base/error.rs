//! The one error type: where, what is wrong, and what to do about it.

use std::fmt;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Bad input or a failed read or write. Its text names the file, the line, the cause and the fix.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    file: Option<String>,
    line: Option<u64>,
    cause: String,
    details: Vec<String>,
    fix: Option<String>,
}

impl Error {
    pub(crate) fn new(cause: impl Into<String>) -> Self {
        Self { file: None, line: None, cause: cause.into(), details: Vec::new(), fix: None }
    }

    /// Names the file, unless code nearer to the fault already has.
    pub(crate) fn in_file(mut self, file: impl fmt::Display) -> Self {
        self.file.get_or_insert_with(|| file.to_string());
        self
    }

    /// Names the line (from 1), unless code nearer to the fault already has.
    pub(crate) fn at_line(mut self, line: u64) -> Self {
        self.line.get_or_insert(line);
        self
    }

    /// Adds a line below the cause, such as one of several bad rows.
    pub(crate) fn detail(mut self, detail: impl Into<String>) -> Self {
        self.details.push(detail.into());
        self
    }

    pub(crate) fn fix(mut self, fix: impl Into<String>) -> Self {
        self.fix = Some(fix.into());
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        use crate::base::wording::printable;
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(out, "{}, line {line}: ", printable(file))?,
            (Some(file), None) => write!(out, "{}: ", printable(file))?,
            (None, Some(line)) => write!(out, "line {line}: ")?,
            (None, None) => {}
        }
        write!(out, "{}", printable(&self.cause))?;
        for detail in &self.details {
            write!(out, "\n  {}", printable(detail))?;
        }
        match &self.fix {
            Some(fix) => write!(out, "\n  fix: {}", printable(fix)),
            None => Ok(()),
        }
    }
}

impl std::error::Error for Error {}

impl From<aided_sim::Invalid> for Error {
    fn from(invalid: aided_sim::Invalid) -> Self {
        Self::new(invalid.cause).fix(invalid.fix)
    }
}

impl From<std::io::Error> for Error {
    fn from(cause: std::io::Error) -> Self {
        Self::new(cause.to_string())
    }
}
