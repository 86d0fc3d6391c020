//! Collects what is wrong with rows, so that one run shows many faults.

use crate::base::error::{Error, Result};
use crate::base::line::Line;
use crate::base::wording::thousands;

const SHOWN: usize = 20;

/// The faults on the twenty lowest lines, in whatever order they are found, and a count of all.
#[derive(Debug, Default)]
pub(crate) struct BadRows {
    first: Vec<Fault>,
    count: u64,
    spans_files: bool,
    /// An error that explains the faults, and is reported in their place.
    cause: Option<Error>,
}

#[derive(Debug)]
struct Fault {
    line: Line,
    cause: String,
    fix: String,
}

impl BadRows {
    /// `describe` gives the cause and the fix. It is called only for a fault that may be shown.
    pub(crate) fn add<F: Into<String>>(
        &mut self,
        line: impl Into<Line>,
        describe: impl FnOnce() -> (String, F),
    ) {
        let line = line.into();
        self.count += 1;
        self.spans_files |= self.first.first().is_some_and(|first| first.line.file != line.file);
        if self.first.get(SHOWN - 1).is_some_and(|last| last.line <= line) {
            return;
        }
        let (cause, fix) = describe();
        // A cell of a joined table is met once for each row that it was given to.
        let is_known = |fault: &Fault| fault.line == line && fault.cause == cause;
        if line.file.is_some() && self.first.iter().any(is_known) {
            self.count -= 1;
            return;
        }
        let place = self.first.partition_point(|fault| fault.line <= line);
        self.first.insert(place, Fault { line, cause, fix: fix.into() });
        self.first.truncate(SHOWN);
    }

    /// If `check` failed, its error is reported in place of the faults.
    pub(super) fn abort_on(&mut self, check: Result<()>) {
        self.cause = self.cause.take().or(check.err());
    }

    /// An error about the file `name`, if there was any fault.
    pub(crate) fn finish(self, name: &str) -> Result<()> {
        self.cause.map_or(Ok(()), Err)?;
        let error = match self.first.as_slice() {
            [] => return Ok(()),
            [only] => Error::new(&only.cause).at_line(only.line.clone()).fix(&only.fix),
            faults => {
                let shown =
                    if self.count > SHOWN as u64 { "; these are the first twenty" } else { "" };
                let others = if self.spans_files { " and those of other files" } else { "" };
                let count = thousands(self.count);
                let mut error = Error::new(format!("{count} faults in its rows{others}{shown}"));
                let mut fixes = Vec::new();
                for Fault { line, cause, fix } in faults {
                    let file = line.file.clone().filter(|_| self.spans_files);
                    error = error.detail_at(&Line { file, ..*line }, cause);
                    if !fixes.contains(&fix.as_str()) {
                        fixes.push(fix);
                    }
                }
                let last = fixes.pop().unwrap_or_default();
                fixes.iter().fold(error, |error, fix| error.detail(format!("fix: {fix}"))).fix(last)
            }
        };
        Err(error.in_file(self.first[0].line.file.as_ref().map_or(name, |file| &file.name)))
    }
}
