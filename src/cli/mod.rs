//! The command line. Each subcommand parses, calls the library and renders.

mod assign;
mod audit;
mod check;
mod compare;
mod completions;
mod defer;
mod escalate;
mod experts;
mod exports;
mod file_args;
mod gate;
mod init;
mod input_flags;
mod merge;
mod metrics;
mod output;
mod plan;
mod reference;
mod render;
mod report;
mod running;
#[cfg(feature = "serve")]
mod serve;
mod showing;
mod simulate;
mod table;
mod threads;
mod verify;
mod worst_case;

use std::ffi::OsString;
use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::base::error::Result;

/// The exit status of a command that ran to its end.
type Status = u8;
const DONE: Status = 0;
const BAD_INPUT: Status = 2;
const CRASHED: Status = 101;

/// Tells whether people decide better with an AI system than without it, and audits its own intervals
#[derive(Parser)]
#[command(name = "aided", version, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Init(init::Args),
    Check(check::Args),
    Report(report::Args),
    Gate(gate::Args),
    Plan(Box<plan::Args>),
    Assign(assign::Args),
    #[cfg(feature = "serve")]
    Serve(Box<serve::Args>),
    Audit(audit::Args),
    Simulate(simulate::Args),
    Verify(verify::Args),
    Compare(compare::Args),
    Table(table::Args),
    Merge(merge::Args),
    WorstCase(worst_case::Args),
    Experts(experts::Args),
    Defer(defer::Args),
    Escalate(escalate::Args),
    Render(render::Args),
    Reference(reference::Args),
    Metrics(metrics::Args),
    Completions(completions::Args),
    /// The same three commands, under the name that Oloproof's scripts use
    #[command(subcommand, hide = true)]
    HumanAi(HumanAi),
}

#[derive(Subcommand)]
enum HumanAi {
    Check(check::Args),
    Report(report::Args),
    Gate(gate::Args),
}

/// Runs the command line on `arguments`, the first of which is the program's name.
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> ExitCode {
    let arguments: Vec<OsString> = arguments.into_iter().map(Into::into).collect();
    exports::remember_command(&arguments);
    crate::base::files::remove_on_interrupt();
    // The reader of Parquet panics on some damaged files, and that becomes an ordinary error.
    let report_panic = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if std::thread::current().name() != Some(crate::table::PARQUET_THREAD) {
            report_panic(panic);
        }
    }));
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
        Err(_) => CRASHED,
    })
}

fn dispatch(command: Command) -> Result<Status> {
    match command {
        Command::Init(args) => init::run(args),
        Command::Check(args) | Command::HumanAi(HumanAi::Check(args)) => check::run(args),
        Command::Report(args) | Command::HumanAi(HumanAi::Report(args)) => report::run(args),
        Command::Gate(args) | Command::HumanAi(HumanAi::Gate(args)) => gate::run(args),
        Command::Assign(args) => assign::run(args),
        #[cfg(feature = "serve")]
        Command::Serve(args) => serve::run(*args),
        Command::Metrics(args) => metrics::run(args),
        Command::Reference(args) => reference::run(args),
        Command::Render(args) => render::run(args),
        Command::Completions(args) => completions::run(args),
        Command::Plan(args) => plan::run(*args),
        Command::Audit(args) => audit::run(args),
        Command::Simulate(args) => simulate::run(args),
        Command::Verify(args) => verify::run(args),
        Command::Compare(args) => compare::run(args),
        Command::Table(args) => table::run(args),
        Command::Merge(args) => merge::run(args),
        Command::WorstCase(args) => worst_case::run(args),
        Command::Experts(args) => experts::run(args),
        Command::Defer(args) => defer::run(args),
        Command::Escalate(args) => escalate::run(args),
    }
}
