//! Collects what is wrong with rows, so that one run shows many faults.

use crate::base::error::{Error, Result};
use crate::base::wording::thousands;

const SHOWN: usize = 20;

/// The faults on the twenty lowest lines, in whatever order they are found, and a count of all.
#[derive(Debug, Default)]
pub(crate) struct BadRows {
    first: Vec<Fault>,
    count: u64,
    /// An error that explains the faults, and is reported in their place.
    cause: Option<Error>,
}

#[derive(Debug)]
struct Fault {
    line: u64,
    cause: String,
    fix: String,
}

impl BadRows {
    /// `describe` gives the cause and the fix. It is called only for a fault that may be shown.
    pub(crate) fn add<F: Into<String>>(
        &mut self,
        line: u64,
        describe: impl FnOnce() -> (String, F),
    ) {
        self.count += 1;
        if self.first.get(SHOWN - 1).is_some_and(|last| last.line <= line) {
            return;
        }
        let (cause, fix) = describe();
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
            [only] => Error::new(&only.cause).at_line(only.line).fix(&only.fix),
            faults => {
                let shown =
                    if self.count > SHOWN as u64 { "; these are the first twenty" } else { "" };
                let mut error =
                    Error::new(format!("{} faults in its rows{shown}", thousands(self.count)));
                let mut fixes = Vec::new();
                for Fault { line, cause, fix } in faults {
                    error = error.detail_at(*line, cause);
                    if !fixes.contains(&fix.as_str()) {
                        fixes.push(fix);
                    }
                }
                let last = fixes.pop().unwrap_or_default();
                fixes.iter().fold(error, |error, fix| error.detail(format!("fix: {fix}"))).fix(last)
            }
        };
        Err(error.in_file(name))
    }
}
