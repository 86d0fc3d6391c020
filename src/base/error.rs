//! The one error type: where, what is wrong, and what to do about it.

use std::fmt;

use super::line::Line;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Bad input or a failed read or write. Its text names the file, the line, the cause and the fix.
///
/// ```
/// use aided::ErrorKind;
/// use aided::engine::Policy;
///
/// let error = Policy::parse("confidence: 0.95\nrulez: []").unwrap_err();
/// assert_eq!((error.kind(), error.line()), (ErrorKind::Policy, Some(2)));
/// assert_eq!(error.suggested_fix(), Some("did you mean `rules`?"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: Option<ErrorKind>,
    file: Option<Box<str>>,
    line: Option<u64>,
    cause: Box<str>,
    /// Further lines of the message, each with the line of the file that it is about.
    details: Vec<(Option<u64>, String)>,
    fix: Option<Box<str>>,
}

/// What an [`Error`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file could not be read or written.
    Io,
    /// The content of a table or of a stored result cannot be used.
    Data,
    /// A policy is not valid, or does not fit the file.
    Policy,
    /// A grid is not valid.
    Grid,
    /// An option or an argument is not valid.
    Setting,
    /// An outside program, or a caller's own method or world, failed.
    External,
}

impl Error {
    /// What the error is about.
    pub fn kind(&self) -> ErrorKind {
        // Any other fault lies in the file that the error names, or else in what the caller asked.
        self.kind.unwrap_or(if self.file.is_some() { ErrorKind::Data } else { ErrorKind::Setting })
    }

    /// The file at fault, as it was named.
    pub fn file(&self) -> Option<&str> {
        self.file.as_deref()
    }

    /// The line at fault, counted from 1. Where several are at fault, it is the first.
    pub fn line(&self) -> Option<u64> {
        self.line.or_else(|| self.details.iter().find_map(|detail| detail.0))
    }

    /// What is wrong, without the file, the line or the fix.
    pub fn message(&self) -> &str {
        &self.cause
    }

    /// What to do about it.
    pub fn suggested_fix(&self) -> Option<&str> {
        self.fix.as_deref()
    }

    pub(crate) fn new(cause: impl Into<String>) -> Self {
        let cause = cause.into().into();
        Self { kind: None, file: None, line: None, cause, details: Vec::new(), fix: None }
    }

    /// Sets the kind, unless code nearer to the fault already has.
    pub(crate) fn of_kind(mut self, kind: ErrorKind) -> Self {
        self.kind.get_or_insert(kind);
        self
    }

    /// Names the file, unless code nearer to the fault already has.
    pub(crate) fn in_file(mut self, file: impl fmt::Display) -> Self {
        self.file.get_or_insert_with(|| file.to_string().into());
        self
    }

    /// Names the line (from 1), unless code nearer to the fault already has. A line of one of
    /// several files names that file too, in place of any name for them all.
    pub(crate) fn at_line(mut self, line: impl Into<Line>) -> Self {
        if self.line.is_none() {
            let Line { file, number } = line.into();
            self.line = Some(number);
            self.file = file.map(|file| (*file.name).into()).or(self.file);
        }
        self
    }

    /// Adds a line below the cause, such as one of several bad rows.
    pub(crate) fn detail(mut self, detail: impl Into<String>) -> Self {
        self.details.push((None, detail.into()));
        self
    }

    /// Adds one of several faults, with its line.
    pub(crate) fn detail_at(mut self, line: &Line, cause: &str) -> Self {
        self.details.push((Some(line.number), format!("line {line}: {cause}")));
        self
    }

    pub(crate) fn fix(mut self, fix: impl Into<String>) -> Self {
        self.fix = Some(fix.into().into());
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
        for (_, detail) in &self.details {
            write!(out, "\n  {}", printable(detail))?;
        }
        match &self.fix {
            Some(fix) => write!(out, "\n  fix: {}", printable(fix)),
            None => Ok(()),
        }
    }
}

impl std::error::Error for Error {}

impl From<aided_core::Invalid> for Error {
    fn from(invalid: aided_core::Invalid) -> Self {
        Self::new(invalid.cause).fix(invalid.fix)
    }
}

impl From<std::io::Error> for Error {
    fn from(cause: std::io::Error) -> Self {
        Self::new(cause.to_string()).of_kind(ErrorKind::Io)
    }
}
