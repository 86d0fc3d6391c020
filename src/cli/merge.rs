//! `aided merge`.

use std::path::PathBuf;

use super::Status;
use super::audit::show_stored;
use super::exports::VerdictFiles;
use crate::base::error::Result;
use crate::engine::{self, RunOptions};

/// Join the shards of an audit into the results that one run would give
#[derive(clap::Args)]
#[command(after_help = "Example:\n  aided merge shards --out results")]
pub(super) struct Args {
    /// Shard files, or folders that hold them
    #[arg(required = true, value_name = "SHARD")]
    shards: Vec<PathBuf>,
    /// Write results.json and results.csv here
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Print JSON in place of text
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    files: VerdictFiles,
}

pub(super) fn run(args: Args) -> Result<Status> {
    let results = engine::merge(&args.shards, &args.out, args.files.run_files())?;
    show_stored(&results, &RunOptions::default(), &args.files, args.json, |page| page)
}
