//! `aided audit`.

use std::path::PathBuf;

use serde_json::json;

use super::exports::{self, VerdictFiles};
use super::file_args::{with_files_of, with_tables};
use super::input_flags::{InputFlags, hide_if_for_reading};
use super::output::{print_json, print_text, print_with, remark};
use super::running::Running;
use super::{DONE, Status};
use crate::audit::{GateOutcome, ReplayedRow, SHIPPED, Shard, TrialOutcome, plain};
use crate::base::SCHEMA;
use crate::base::error::{Error, Result};
use crate::base::files::RunFiles;
use crate::engine::{
    self, Audit, AuditOptions, AuditResults, Data, GridSource, Like, Measures, Policy, RunOptions,
    Settings,
};
use crate::interval::Confidence;
use crate::render::outline::Listing;
use crate::render::page::Page;
use crate::render::page::audit::{AuditRun, page, text};
use crate::table::shell_word;

/// Simulate many studies, and measure how often each interval covers the truth
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  aided audit\n  aided audit my-grid.yaml --out results\n  aided audit --like decisions.csv\n\n\
    Exit status: 0 PASS, 1 FAIL, 2 bad input, 3 INSUFFICIENT_EVIDENCE"
)]
#[command(mut_args(hide_if_for_reading))]
pub(super) struct Args {
    /// A grid file, or the name of a shipped grid
    #[arg(default_value = SHIPPED[0].0)]
    grid: String,
    /// In place of a grid, audit worlds that are made from your own file. It takes the flags of `report` for reading
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = ["grid", "list"])]
    like: Vec<PathBuf>,
    /// With --like, audit the rules of this policy, and read the file as it says
    #[arg(long, value_name = "FILE", requires = "like")]
    policy: Option<PathBuf>,
    /// With --like, the chance that each interval covers the truth [default: the policy's, or 0.95]
    #[arg(long, value_name = "LEVEL", requires = "like")]
    confidence: Option<Confidence>,
    /// List the shipped grids
    #[arg(long, conflicts_with_all = ["grid", "out", "cell", "estimates"])]
    #[arg(conflicts_with_all = exports::FLAGS)]
    list: bool,
    /// Write results.json and results.csv here, saving work on the way so that a stopped run resumes
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Keep what the finished run in --out drew, and draw only the replications and cells that it lacks
    #[arg(long, requires = "out", conflicts_with_all = ["shard", "estimates"])]
    extend: bool,
    /// Write a CSV file with a row for each replication and interval
    #[arg(long, value_name = "FILE", conflicts_with = "replication", help_heading = exports::HEADING)]
    estimates: Option<PathBuf>,
    /// In place of the grid's own: basic, standard, or all, which adds bias-eliminated coverage
    #[arg(long, value_name = "SET")]
    measures: Option<Measures>,
    /// Run part I of N, from 1, for `aided merge` to join
    #[arg(long, value_name = "I/N", requires = "out", conflicts_with_all = exports::FLAGS)]
    shard: Option<Shard>,
    /// Studies in each cell, in place of the grid's own number
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=1_000_000_000_000))]
    replications: Option<u64>,
    /// Stop each row as soon as its finding is settled
    #[arg(long, conflicts_with = "extend")]
    until_resolved: bool,
    /// In place of the grid's own seed
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Run only this cell: its id, or a block and parameters as in '{BLOCK: {people: 6}}'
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
    #[command(flatten)]
    input: InputFlags,
}

impl Args {
    /// The grid, and the files of this run that the engine does not know of.
    fn source(&self) -> Result<(GridSource, RunFiles)> {
        let mut options = self.input.0.clone();
        if self.like.is_empty() {
            return match options.flags().first() {
                Some((flag, _)) => {
                    Err(Error::new(format!("--{} is for reading the file of --like", flag.name))
                        .fix("add --like FILE, or set it in the grid"))
                }
                None => Ok((GridSource::from(&*self.grid), self.files.run_files())),
            };
        }
        let policy = self.policy.as_ref().map(Policy::read).transpose()?;
        options.confidence = self.confidence;
        let settings = policy.iter().fold(options.clone(), |options, policy| options.over(policy));
        let files =
            with_files_of(&settings, self.files.run_files().reads("the policy", &self.policy));
        let like = Like::new(Data::files(&self.like), policy.as_ref(), &options);
        Ok((like.into(), with_tables("the input", &self.like, files)?))
    }
}

pub(super) fn run(args: Args) -> Result<Status> {
    let Args { seed, replications, running, files, .. } = &args;
    if args.list {
        return list(running.json);
    }
    let (cell, out) = (args.cell.clone(), args.out.clone());
    let options = AuditOptions {
        seed: *seed,
        replications: *replications,
        until_resolved: args.until_resolved,
        cell,
        out,
        extend: args.extend,
        estimates: args.estimates.clone(),
        measures: args.measures,
        run: running.options(),
    };
    let (source, run_files) = args.source()?;
    let mut audit = Audit::new(&source, &options, args.shard, run_files)?;
    if let (Some(cell), Some(replication)) = (&args.cell, args.replication) {
        return one_study(&audit.replay(replication)?, cell, replication, running.json);
    }
    if args.dry_run {
        audit.saved_work(&|_| {})?;
        return print_text(&Page::saying("The audit is ready to run.", None).text()).map(|()| DONE);
    }
    let progress = running.watch(|observe| audit.run(observe))?;
    if let Some(shard) = args.shard {
        let file =
            audit.finish(&progress)?.map(|path| path.display().to_string()).unwrap_or_default();
        return match running.json {
            true => print_json(
                &json!({ "schema": SCHEMA, "kind": "shard_done", "shard": shard, "file": file }),
            ),
            false => {
                let done = format!(
                    "Shard {shard} is finished, in {file}. `aided merge` joins the shards."
                );
                print_text(&Page::saying(done, None).text())
            }
        }
        .map(|()| DONE);
    }
    let mut results = audit.results(&progress)?;
    if !args.like.is_empty() {
        // No command can name such a grid but by its stored results.
        let Some(folder) = &args.out else {
            return show(&results, [None, None], &options.run, files, running.json, |page| page);
        };
        results.grid.source = folder.join("results.json").display().to_string();
        return show_stored(&results, &options.run, files, running.json, |page| page);
    }
    let grid = results.grid_argument(seed.is_some());
    let mut command = format!("aided audit {grid}");
    command.extend(replications.map(|count| format!(" --replications {count}")));
    command.extend(args.measures.map(|set| format!(" --measures {}", plain(&json!(set)))));
    command.extend(args.until_resolved.then_some(" --until-resolved"));
    command.extend(args.cell.iter().map(|id| format!(" --cell {}", shell_word(id))));
    show(&results, [grid, command].map(Some), &options.run, files, running.json, |page| page)
}

/// Shows results that are in the file which their grid's `source` names.
pub(super) fn show_stored(
    results: &AuditResults,
    run: &RunOptions,
    files: &VerdictFiles,
    json: bool,
    add_sources: impl FnOnce(Page) -> Page,
) -> Result<Status> {
    let grid = results.grid_argument(false);
    let command = format!("aided verify {grid}");
    show(results, [grid, command].map(Some), run, files, json, add_sources)
}

/// `grid` is how a command names the grid, and `command` gives these results again.
fn show(
    results: &AuditResults,
    [grid, command]: [Option<String>; 2],
    run: &RunOptions,
    files: &VerdictFiles,
    json: bool,
    add_sources: impl FnOnce(Page) -> Page,
) -> Result<Status> {
    if let Some(earlier) = &results.earlier_results {
        let (folder, earlier) = (earlier.parent().unwrap_or(earlier).display(), earlier.display());
        remark(&format!("{folder} held other results, which were moved to {earlier}."));
    }
    files.write(|| {
        let commands = [grid.clone(), command];
        let shown = AuditRun::new(results, commands, &run.registry, run.allow_commands);
        Ok(add_sources(page(results, &shown)))
    })?;
    match json {
        true => print_with(|out| results.write_json(out)),
        false => print_text(&text(results, grid.as_deref())),
    }?;
    Ok(results.verdict.exit_status())
}

fn list(json: bool) -> Result<Status> {
    let grids = engine::shipped_grids()?;
    if json {
        print_json(&json!({ "schema": SCHEMA, "kind": "grids", "grids": grids }))?;
    } else {
        let rows: Vec<_> = grids
            .into_iter()
            .map(|it| vec![it.name.into(), it.cells.to_string(), it.about])
            .collect();
        let title = "Run any of these grids with `aided audit NAME`.";
        let listing = Listing::new("", &["name", "cells", ""], rows);
        print_text(&Page::saying(title, None).table(listing).text())?;
    }
    Ok(DONE)
}

fn one_study(
    replays: &[ReplayedRow<'_>],
    cell: &str,
    replication: u64,
    json: bool,
) -> Result<Status> {
    let (mut entries, mut rows) = (Vec::new(), Vec::new());
    for replay in replays {
        let check = &replay.block.intervals[replay.interval];
        let (figures, words) = match replay.outcomes[0] {
            TrialOutcome::Interval { truth, interval, .. }
            | TrialOutcome::OneSided { truth, interval } => {
                let estimate = match replay.outcomes[0] {
                    TrialOutcome::Interval { estimate, .. } => Some(estimate),
                    _ => None,
                };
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
            TrialOutcome::Looks { truth, estimate, interval, missed, people } => {
                let (lower, upper, covered) =
                    (interval.lower, interval.upper, missed == [false; 2]);
                let how = if covered { "every look covers" } else { "a look misses" };
                (
                    json!({ "truth": truth, "estimate": estimate, "lower": lower, "upper": upper, "covered": covered, "people": people }),
                    format!("{lower:.6} to {upper:.6} at {people} people; {how} {truth:.6}"),
                )
            }
            TrialOutcome::Gate(GateOutcome {
                truth,
                interval,
                verdict,
                is_held,
                is_rule_false,
                ..
            }) => {
                let (lower, upper) = interval.map(|it| (it.lower, it.upper)).unzip();
                let span = interval.map(|it| format!(" on {:.6} to {:.6}", it.lower, it.upper));
                let how = if is_rule_false { "breaks" } else { "meets" };
                (
                    json!({ "truth": truth, "lower": lower, "upper": upper, "verdict": verdict, "held": is_held, "false_rule": is_rule_false }),
                    format!(
                        "{}{}; {truth:.6} {how} the bar",
                        verdict.name(),
                        span.unwrap_or_default()
                    ),
                )
            }
            TrialOutcome::Failed => {
                let error = replay.first_error.clone().unwrap_or_default();
                (
                    json!({ "lower": null, "upper": null, "error": error }),
                    format!("failed with `{error}`"),
                )
            }
            TrialOutcome::Undefined => (
                json!({ "lower": null, "upper": null, "reason": "This study gives no result." }),
                "undefined".into(),
            ),
            TrialOutcome::Event(happened) => (
                json!({ "event": happened }),
                if happened { "happened" } else { "did not happen" }.into(),
            ),
            TrialOutcome::Value(value) => (json!({ "value": value }), format!("{value:.6}")),
        };
        let mut entry =
            json!({ "block": replay.block.name, "metric": check.metric, "method": check.method });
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
    if json {
        print_json(
            &json!({ "schema": SCHEMA, "kind": "replication", "cell_id": cell, "replication": replication, "results": entries }),
        )?;
    } else {
        let title = format!("Replication {replication} of cell {cell} came out as follows.");
        let listing = Listing::new("", &["block", "metric", "method", "outcome"], rows);
        print_text(&Page::saying(title, None).table(listing).text())?;
    }
    Ok(DONE)
}
