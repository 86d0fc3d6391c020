//! `aided audit`.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::exports::{self, VerdictFiles};
use super::output::{print_json, print_text, print_with, remark};
use super::running::Running;
use super::{DONE, Status};
use crate::audit::{
    Grid, Outcome, Progress, Results, Runner, SHIPPED, Schedule, Shard, Store, text,
};
use crate::base::SCHEMA;
use crate::base::error::Result;
use crate::render::page::audit::{Origin, page};
use crate::render::terminal::Text;

/// Simulate many studies, and measure how often each interval covers the truth
#[derive(clap::Args)]
#[command(after_help = "Example:\n  aided audit\n  aided audit my-grid.yaml --out results\n\n\
    Exit status: 0 PASS, 1 FAIL, 2 bad input, 3 INSUFFICIENT_EVIDENCE")]
pub(super) struct Args {
    /// A grid file, or the name of a shipped grid
    #[arg(default_value = SHIPPED[0].0)]
    grid: String,
    /// List the shipped grids
    #[arg(long, conflicts_with_all = ["grid", "out", "cell"])]
    #[arg(conflicts_with_all = exports::FLAGS)]
    list: bool,
    /// Write results.json and results.csv here, saving work on the way so that a stopped run resumes
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Run part I of N, from 1, for `aided merge` to join
    #[arg(long, value_name = "I/N", requires = "out", conflicts_with_all = exports::FLAGS)]
    shard: Option<Shard>,
    /// Studies in each cell, in place of the grid's own number
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=1_000_000_000_000))]
    replications: Option<u64>,
    /// In place of the grid's own seed
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Run only this cell
    #[arg(long, value_name = "ID", conflicts_with = "out")]
    cell: Option<String>,
    /// Print the bounds of this one study of the cell, counted from 0
    #[arg(long, value_name = "N", requires = "cell", value_parser = clap::value_parser!(u64).range(..u64::MAX))]
    #[arg(conflicts_with_all = exports::FLAGS)]
    replication: Option<u64>,
    /// Check the grid, the flags and any saved work, and run nothing
    #[arg(long, conflicts_with_all = ["list", "replication", "json"])]
    dry_run: bool,
    #[command(flatten)]
    running: Running,
    #[command(flatten)]
    files: VerdictFiles,
}

pub(super) fn run(args: Args) -> Result<Status> {
    if args.list {
        return list(args.running.json);
    }
    let mut grid = Grid::load(&args.grid)?;
    let store = args.out.as_ref().map(|folder| Store::new(folder, args.shard));
    let result_files =
        args.out.iter().filter(|_| args.shard.is_none()).flat_map(|out| Results::files(out));
    (args.files.run_files().reads("the grid", [&args.grid]))
        .reads("an outside method", grid.command_files())
        .writes("--out", store.iter().flat_map(Store::files).chain(result_files))
        .refuse_overwrite()?;
    grid.seed = args.seed.unwrap_or(grid.seed);
    args.replications.into_iter().for_each(|replications| grid.set_replications(replications));
    let schedule = Schedule::new(grid)?;
    let jobs = args.cell.as_ref().map_or_else(|| Ok(schedule.all()), |id| schedule.find(id))?;
    let runner = Runner::new(&schedule, &jobs, args.running.allow_commands)?;
    if let (Some(cell), Some(replication)) = (&args.cell, args.replication) {
        return one_study(&runner, &jobs, cell, replication, args.running.json);
    }

    let resumed = store.as_ref().map(|store| store.resume(&schedule)).transpose()?.flatten();
    if args.dry_run {
        return print_text(Text::default().heading("The audit is ready to run.")).map(|()| DONE);
    }
    if resumed.is_some() {
        remark("Resuming from saved work.");
    }
    let mut progress =
        resumed.unwrap_or_else(|| Progress::new(&schedule, args.shard.unwrap_or(Shard::WHOLE)));
    args.running.run(&schedule.grid, &runner, &mut progress, store.as_ref())?;
    if let (Some(shard), Some(store)) = (args.shard, &store) {
        store.finish(&progress)?;
        let file =
            store.finished.as_ref().map(|path| path.display().to_string()).unwrap_or_default();
        if args.running.json {
            print_json(
                &json!({ "schema": SCHEMA, "kind": "shard_done", "shard": shard, "file": file }),
            )?;
        } else {
            print_text(Text::default().heading(&format!(
                "Shard {shard} is finished, in {file}. `aided merge` joins the shards."
            )))?;
        }
        return Ok(DONE);
    }
    let results = Results::new(&schedule, &progress)?;
    args.out.iter().try_for_each(|folder| save(&results, folder))?;
    store.iter().try_for_each(|store| store.finish(&progress))?;
    let grid = results.grid_argument(args.seed.is_some());
    let mut command = format!("aided audit {grid}");
    command.extend(args.replications.map(|count| format!(" --replications {count}")));
    command.extend(args.cell.map(|id| format!(" --cell {id}")));
    let origin = Origin { grid, command, allow_commands: args.running.allow_commands };
    args.files.write(|| Ok(page(&results, &origin)))?;
    show(&results, &origin.grid, args.running.json)
}

/// Writes results to the folder of `--out`, and says where any earlier ones went.
pub(super) fn save(results: &Results, folder: &Path) -> Result<()> {
    if let Some(earlier) = results.save(folder)? {
        let (folder, earlier) = (folder.display(), earlier.display());
        remark(&format!("{folder} held other results, which were moved to {earlier}."));
    }
    Ok(())
}

/// Prints results; `grid` is how a command names their grid.
pub(super) fn show(results: &Results, grid: &str, json: bool) -> Result<Status> {
    if json {
        print_with(|out| results.write_json(out))
    } else {
        print_text(&text::audit(results, grid))
    }?;
    Ok(results.verdict.exit_status())
}

fn list(json: bool) -> Result<Status> {
    let mut grids = Vec::new();
    for (name, text) in SHIPPED {
        let schedule = Schedule::new(Grid::parse(text, name)?)?;
        let about = schedule.grid.about.as_deref().unwrap_or_default();
        grids.push((
            name,
            schedule.all().len(),
            about.split_inclusive(". ").next().unwrap_or_default().trim().to_owned(),
        ));
    }
    if json {
        let grids: Vec<_> = grids
            .iter()
            .map(|(name, cells, about)| json!({ "name": name, "cells": cells, "about": about }))
            .collect();
        print_json(&json!({ "schema": SCHEMA, "kind": "grids", "grids": grids }))?;
    } else {
        let rows: Vec<_> = grids
            .into_iter()
            .map(|(name, cells, about)| vec![name.to_string(), cells.to_string(), about])
            .collect();
        print_text(
            Text::default()
                .heading("Run any of these grids with `aided audit NAME`.")
                .table(&["name", "cells", ""], &rows),
        )?;
    }
    Ok(DONE)
}

fn one_study(
    runner: &Runner<'_>,
    jobs: &[usize],
    cell: &str,
    replication: u64,
    json: bool,
) -> Result<Status> {
    let (mut entries, mut rows) = (Vec::new(), Vec::new());
    for &job in jobs {
        for replay in runner.replay(job, replication..replication + 1)? {
            let check = &replay.block.intervals[replay.interval];
            let (figures, words) = match replay.outcomes[0] {
                Outcome::Interval { truth, estimate, interval } => {
                    let (lower, upper) = (interval.lower, interval.upper);
                    let covered = lower <= truth && truth <= upper;
                    let words = format!(
                        "{lower:.6} to {upper:.6} {} {truth:.6}",
                        if covered { "covers" } else { "misses" }
                    );
                    (
                        json!({ "truth": truth, "estimate": estimate, "lower": lower, "upper": upper, "covered": covered }),
                        words,
                    )
                }
                Outcome::Undefined => (
                    json!({ "lower": null, "upper": null, "reason": "This study gives no result." }),
                    "undefined".into(),
                ),
                Outcome::Event(happened) => (
                    json!({ "event": happened }),
                    if happened { "happened" } else { "did not happen" }.into(),
                ),
                Outcome::Value(value) => (json!({ "value": value }), format!("{value:.6}")),
            };
            let mut entry = json!({ "block": replay.block.name, "metric": check.metric, "method": check.method });
            figures
                .as_object()
                .into_iter()
                .flatten()
                .for_each(|(name, value)| entry[name] = value.clone());
            entries.push(entry);
            rows.push(vec![
                replay.block.name.clone(),
                check.metric.clone(),
                check.method.clone(),
                words,
            ]);
        }
    }
    if json {
        print_json(
            &json!({ "schema": SCHEMA, "kind": "replication", "cell_id": cell, "replication": replication, "results": entries }),
        )?;
    } else {
        let title = format!("Replication {replication} of cell {cell} came out as follows.");
        print_text(
            Text::default().heading(&title).table(&["block", "metric", "method", "outcome"], &rows),
        )?;
    }
    Ok(DONE)
}
