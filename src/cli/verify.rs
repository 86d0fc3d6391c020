//! `aided verify`.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::Status;
use super::output::{print_json, print_text};
use super::running::Running;
use crate::audit::{Progress, Runner, Selection, Shard, Stored, Verification};
use crate::base::SCHEMA;
use crate::base::error::Result;
use crate::base::files::RunFiles;
use crate::base::wording::{counted, thousands};
use crate::measure::Verdict;
use crate::render::terminal::{Text, style_of};

/// Run stored results again, and name each figure that differs
#[derive(clap::Args)]
#[command(after_help = "Example:\n  aided verify results/headline/results.json\n\n\
    Exit status: 0 the same, 1 a figure differs, 2 bad input, 3 drawn by another generator")]
pub(super) struct Args {
    /// A results.json, its folder, or a folder of such folders
    #[arg(required = true)]
    results: Vec<PathBuf>,
    /// Draw only this cell again; the other rows are checked against their own counts
    #[arg(long, value_name = "ID")]
    cell: Option<String>,
    /// Draw only so many cells of each file again, evenly spaced; the rest are checked likewise
    #[arg(long, value_name = "N", conflicts_with = "cell", value_parser = clap::value_parser!(u32).range(1..))]
    sample: Option<u32>,
    /// Where outside methods run [default: the current folder]
    #[arg(long, value_name = "DIR", requires = "allow_commands")]
    commands_in: Option<PathBuf>,
    #[command(flatten)]
    running: Running,
}

pub(super) fn run(args: Args) -> Result<Status> {
    let paths: Vec<_> = args.results.iter().flat_map(|place| Stored::find(place)).collect();
    RunFiles::default().reads("the results", &paths).refuse_overwrite()?;
    let files = paths.iter().map(|path| verify(path, &args)).collect::<Result<Vec<_>>>()?;
    let verdict =
        files.iter().map(|file| file.verdict).max().unwrap_or(Verdict::InsufficientEvidence);
    if args.running.json {
        print_json(
            &json!({ "schema": SCHEMA, "kind": "verification", "verdict": verdict, "files": files }),
        )?;
    } else {
        print_text(&describe(&files))?;
    }
    Ok(verdict.exit_status())
}

fn verify(path: &Path, args: &Args) -> Result<Verification> {
    let stored = Stored::read(path)?;
    if let Some(verification) = stored.out_of_reach()? {
        return Ok(verification);
    }
    let schedule = stored.schedule(args.commands_in.clone().unwrap_or_default())?;
    let selection = args
        .cell
        .clone()
        .map(Selection::Cell)
        .or(args.sample.map(|size| Selection::Sample(size as usize)));
    let jobs = selection.unwrap_or(Selection::All).jobs(&schedule)?;
    let mut progress = Progress::new(&schedule, Shard::WHOLE);
    let runner = Runner::new(&schedule, &jobs, args.running.allow_commands)?;
    args.running.run(&schedule.grid, &runner, &mut progress, None)?;
    stored.verify(&schedule, &progress)
}

fn describe(files: &[Verification]) -> Text {
    let mut text = Text::default();
    for Verification { file, verdict, cells, cells_run, differences, reason } in files {
        let extent = format!("{cells_run} of its {}", counted(*cells as u64, "cell", "cells"));
        let finding = match (reason, (differences.listed.len() + differences.not_listed) as u64) {
            (Some(reason), _) => format!("{file} cannot be run again. {reason}"),
            (None, 0) if cells_run < cells => format!(
                "every figure of {file} came out the same, in {extent}. The other cells were not drawn again, but agree with their own counts."
            ),
            (None, 0) => format!("every figure of {file} came out the same, in {extent}."),
            (None, count) => format!(
                "{} in {file}, running {extent}.",
                counted(count, "difference", "differences")
            ),
        };
        text.styled(style_of(*verdict), &format!("{}: {finding}", verdict.name()));
        for difference in &differences.listed {
            text.bullet(difference);
        }
        if differences.not_listed > 0 {
            text.bullet(&format!("and {} more.", thousands(differences.not_listed as u64)));
        }
    }
    text
}
