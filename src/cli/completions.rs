//! `aided completions`.

use clap::CommandFactory;
use clap_complete::Shell;

use super::output::print_with;
use super::{Cli, DONE, Status};
use crate::base::error::Result;

/// Print a script that completes commands and flags in your shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  \
    aided completions bash > ~/.local/share/bash-completion/completions/aided")]
pub(super) struct Args {
    /// The shell to write it for
    shell: Shell,
}

pub(super) fn run(args: Args) -> Result<Status> {
    // The generator panics when a write fails, so it gets a buffer and not the pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "aided", &mut script);
    print_with(|out| out.write_all(&script))?;
    Ok(DONE)
}
