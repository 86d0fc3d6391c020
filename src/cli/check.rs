//! `aided check`.

use std::path::PathBuf;

use super::file_args::FileArgs;
use super::output::{print_json, print_text};
use super::{DONE, Status};
use crate::base::error::Result;
use crate::base::files::RunFiles;
use crate::engine;
use crate::render::page;

/// Say what a file is and what it can answer
#[derive(clap::Args)]
#[command(after_help = "Example:\n  aided check decisions.csv")]
pub(super) struct Args {
    /// Also check this policy, and read the file by its `input:` settings
    #[arg(long, value_name = "FILE")]
    policy: Option<PathBuf>,
    #[command(flatten)]
    input: FileArgs,
}

pub(super) fn run(Args { policy, input }: Args) -> Result<Status> {
    let found = engine::check(input.data(), &input.options(policy.as_ref(), RunFiles::default)?)?;
    if input.json { print_json(&found) } else { print_text(&page::file_check::text(&found)) }?;
    Ok(DONE)
}
