//! `aided verify`.

use std::path::PathBuf;

use super::Status;
use super::output::{print_json, print_text};
use super::running::Running;
use crate::audit::Stored;
use crate::base::error::Result;
use crate::base::files::RunFiles;
use crate::engine::{self, Data, Selection, Verifications, VerifyOptions};
use crate::render::page;

/// Check a gate's receipt or an audit's results by working them out again
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  aided verify results/headline/results.json\n  aided verify results --fresh\n\n\
    Exit status: 0 the same, 1 something differs, 2 bad input, 3 made by another version, or left open\n\
    A true receipt exits 0 whatever verdict it records."
)]
pub(super) struct Args {
    /// A receipt, a results.json, its folder, or a folder of such folders
    #[arg(required = true)]
    results: Vec<PathBuf>,
    /// Simulate only this cell again. The other cells are only checked against their stored counts
    #[arg(long, value_name = "ID")]
    cell: Option<String>,
    /// Simulate only this many cells of each file again. The others are only checked against their stored counts
    #[arg(long, value_name = "N", conflicts_with = "cell", value_parser = clap::value_parser!(u32).range(1..))]
    sample: Option<u32>,
    /// Test each stored expectation again on studies from a new seed, and stop each row once it is settled
    #[arg(long, conflicts_with_all = ["cell", "sample"])]
    fresh: bool,
    /// The seed for --fresh [default: one that is drawn, and printed]
    #[arg(long, value_name = "N", requires = "fresh")]
    seed: Option<u64>,
    /// For the results of `audit --like`, its file [default: where that audit read it]
    #[arg(long, value_name = "FILE")]
    like: Vec<PathBuf>,
    /// Where outside methods and worlds run [default: the current folder]
    #[arg(long, value_name = "DIR", requires = "allow_commands")]
    commands_in: Option<PathBuf>,
    #[command(flatten)]
    running: Running,
}

pub(super) fn run(args: Args) -> Result<Status> {
    let paths: Vec<_> = args.results.iter().flat_map(|place| Stored::find(place)).collect();
    RunFiles::default().reads("the results", &paths).refuse_overwrite()?;
    let sample = args.sample.map(|size| Selection::Sample(size as usize));
    let cells = args.cell.map(Selection::Cell).or(sample).unwrap_or_default();
    let like = (!args.like.is_empty()).then(|| Data::files(&args.like));
    let options = VerifyOptions {
        cells,
        fresh: args.fresh,
        seed: args.seed,
        like,
        commands_in: args.commands_in,
        run: args.running.options(),
    }
    .with_seed()?;
    let verify =
        |path: &PathBuf| args.running.watch(|observe| engine::verify_file(path, &options, observe));
    let found = Verifications::from(paths.iter().map(verify).collect::<Result<Vec<_>>>()?);
    match args.running.json {
        true => print_json(&found),
        false => print_text(&page::verification::text(&found.files)),
    }?;
    Ok(found.verdict.exit_status())
}
