//! `aided merge`.

use std::path::PathBuf;

use super::Status;
use super::exports::VerdictFiles;
use crate::audit::{Progress, Results};
use crate::base::error::Result;
use crate::render::page::audit::{Origin, page};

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
    let (mut schedule, progress) = Progress::merge(&args.shards)?;
    (args.files.run_files().reads("a shard", Progress::shard_paths(&args.shards)?))
        .reads("an outside method", schedule.grid.command_files())
        .writes("--out", Results::files(&args.out))
        .refuse_overwrite()?;
    schedule.grid.source = args.out.join("results.json").display().to_string();
    let results = Results::new(&schedule, &progress)?;
    super::audit::save(&results, &args.out)?;
    let origin = Origin::stored(&results, false);
    args.files.write(|| Ok(page(&results, &origin)))?;
    super::audit::show(&results, &origin.grid, args.json)
}
