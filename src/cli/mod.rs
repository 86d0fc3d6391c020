//! The command line. Each subcommand parses, calls the library and renders.

mod defer;
mod escalate;
mod experts;
mod output;

use std::ffi::OsString;
use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::error::Result;

/// The exit status of a command that ran to its end.
type Status = u8;
const DONE: Status = 0;
const BAD_INPUT: Status = 2;

#[derive(Parser)]
#[command(name = "aided", version, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Experts(experts::Args),
    Defer(defer::Args),
    Escalate(escalate::Args),
}

/// Runs the command line on `arguments`, the first of which is the program's name.
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> ExitCode {
    let cli = match Cli::try_parse_from(arguments) {
        Ok(cli) => cli,
        Err(usage) => {
            let _ = usage.print();
            return ExitCode::from(if usage.use_stderr() { BAD_INPUT } else { DONE });
        }
    };
    ExitCode::from(match catch_unwind(AssertUnwindSafe(|| dispatch(cli.command))) {
        Ok(Ok(status)) => status,
        Ok(Err(error)) => {
            let _ = writeln!(std::io::stderr(), "error: {error}");
            BAD_INPUT
        }
        Err(_) => 101,
    })
}

fn dispatch(command: Command) -> Result<Status> {
    match command {
        Command::Experts(args) => experts::run(args),
        Command::Defer(args) => defer::run(args),
        Command::Escalate(args) => escalate::run(args),
    }
}
