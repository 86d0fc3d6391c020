//! `aided simulate`.

use std::path::PathBuf;

use super::output::print_with;
use super::{DONE, Status};
use crate::base::error::Result;
use crate::base::files::{self, RunFiles};
use crate::engine::{self, RunOptions};

/// Write one simulated study of a grid, as a file that `report` reads
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  aided simulate headline --cell 3f42dcdec80f --replication 13 | aided report -"
)]
pub(super) struct Args {
    /// A grid file, the name of a shipped grid, or stored results
    grid: String,
    /// The cell's id, from the results, or a block and parameters as in '{BLOCK: {people: 6}}'
    #[arg(long, value_name = "ID")]
    cell: String,
    /// Which study, counted from 0
    #[arg(long, value_name = "N")]
    replication: u64,
    /// In place of the grid's own seed
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Write the study here, and not to standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Let the grid start the program that its outside world names
    #[arg(long)]
    allow_commands: bool,
}

pub(super) fn run(args: Args) -> Result<Status> {
    let outputs = RunFiles::default().creates("--out", &args.out);
    let mut run = RunOptions::default();
    run.allow_commands = args.allow_commands;
    let study = (&*args.cell, args.replication);
    let file = engine::simulate_csv(&(&*args.grid).into(), args.seed, study, &run, outputs)?;
    let is_own = |old: &str| shape(old) == shape(&String::from_utf8_lossy(&file));
    RunFiles::default().writes("--out", &args.out, is_own).refuse_overwrite()?;
    match &args.out {
        Some(path) => files::write(path, file)?,
        None => print_with(|out| out.write_all(&file))?,
    }
    Ok(DONE)
}

/// What every study of one world has in common: the first columns, and how the first row's ids are
/// spelled. A study has no mark of its own, since it must read as any other file does.
fn shape(file: &str) -> Vec<String> {
    let cells = file.lines().zip([6, 2]).flat_map(|(line, cells)| line.split(',').take(cells));
    cells.map(|cell| cell.replace(|letter: char| letter.is_ascii_digit(), "")).collect()
}
