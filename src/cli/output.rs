//! Results to standard output; progress and remarks to standard error.

use std::io::{self, BufWriter, IsTerminal, Write};

use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::wording::{printable, write_for_screen};

pub(super) fn print_text(text: &str) -> Result<()> {
    let mut out = anstream::stdout().lock();
    settle(out.write_all(text.as_bytes()).and_then(|()| out.flush()))
}

pub(super) fn print_json(document: &impl Serialize) -> Result<()> {
    print_with(|out| {
        serde_json::to_writer_pretty(&mut *out, document)?;
        writeln!(out)
    })
}

pub(super) fn print_with(fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    settle(write_for_screen(&mut out, io::stdout().is_terminal(), fill).and_then(|()| out.flush()))
}

/// A reader who has seen enough, such as `head`, is no failure.
fn settle(outcome: io::Result<()>) -> Result<()> {
    match outcome {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::new(format!("cannot write to standard output: {cause}"))
                .of_kind(ErrorKind::Io))
        }
        _ => Ok(()),
    }
}

/// Says something on standard error that is not part of the result.
pub(super) fn remark(text: &str) {
    // There is nowhere left to report that standard error is closed.
    let _ = writeln!(io::stderr(), "{}", printable(text));
}

/// A bar with the time left. It draws only when standard error is a terminal.
pub(super) fn progress_bar(total: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:40} {percent:>3}%  {eta} left  {msg}");
    ProgressBar::new(total).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}
