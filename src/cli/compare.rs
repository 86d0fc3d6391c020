//! `aided compare`.

use std::path::PathBuf;

use super::Status;
use super::output::{print_json, print_text};
use crate::base::error::Result;
use crate::base::files::RunFiles;
use crate::engine::{self, AuditResults};
use crate::render::page;

/// Tell whether two runs of an audit differ by more than Monte Carlo error
#[derive(clap::Args)]
#[command(after_help = "Example:\n  aided compare results/before results/after\n\n\
    Exit status: 0 they agree, 1 a figure changed, 2 bad input, 3 the new run lacks rows of the old")]
pub(super) struct Args {
    /// The earlier results.json, or its folder
    old: PathBuf,
    /// The later results.json, or its folder; - for standard input
    new: PathBuf,
    /// Print JSON in place of text
    #[arg(long)]
    json: bool,
}

pub(super) fn run(Args { old, new, json }: Args) -> Result<Status> {
    let (old, new) = (AuditResults::read(old)?, AuditResults::read(new)?);
    RunFiles::default()
        .reads("the results", [&old.grid.source, &new.grid.source])
        .refuse_overwrite()?;
    let comparison = engine::compare(&old, &new)?;
    if json { print_json(&comparison) } else { print_text(&page::comparison::text(&comparison)) }?;
    Ok(comparison.verdict.exit_status())
}
