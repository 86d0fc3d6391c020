//! `aided defer`.

use std::path::PathBuf;

use clap::value_parser;

use super::experts::TableAndTeam;
use super::exports::PageFiles;
use super::output::{print_json, print_text, progress_bar};
use super::{DONE, Status};
use crate::base::error::Result;
use crate::defer::benchmark::{Benchmark, own};
use crate::interval::Confidence;
use crate::table::{ReadOptions, Table};

/// Compare rules that hand cases to experts who have limited capacity
///
/// It trains a classifier and models of synthetic experts, then scores full rejection, the model
/// alone, random assignment, OvA and DeCCaF. With no table, it runs FiFAR's benchmark on a
/// generated table of fraud alerts.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  aided defer loans.csv --label defaulted --false-positive-cost 0.2"
)]
pub(super) struct Args {
    #[command(flatten)]
    input: TableAndTeam,

    /// Score your own `case,decider` file too, on the capacities that `aided experts` writes
    #[arg(long, value_name = "FILE", conflicts_with_all = ["teams", "team_size"])]
    assignment: Option<PathBuf>,

    /// Teams to draw from the experts [default: 3, or as the team file says]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1000))]
    teams: Option<u16>,

    /// Experts in a team [default: 10, or as the team file says]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1000))]
    team_size: Option<u16>,

    /// Training sets and capacities to draw for each team [default: 3, or as the team file says]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1000))]
    seeds: Option<u16>,

    /// The level of the intervals
    #[arg(long, value_name = "LEVEL", default_value = "0.95")]
    confidence: Confidence,

    /// Print JSON in place of text
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    pages: PageFiles,
}

pub(super) fn run(args: Args) -> Result<Status> {
    let files = args.pages.run_files().reads_or_stdin("the assignment", args.assignment.as_ref());
    args.input.refuse_overwrite(files)?;
    let results = args.input.threads.run(|| {
        let mut staffed = args.input.staffed()?;
        let team = &mut staffed.team;
        team.teams = args.teams.map_or(team.teams, usize::from);
        team.team_size = args.team_size.map(usize::from).or(team.team_size);
        team.seeds = args.seeds.map_or(team.seeds, usize::from);
        let benchmark = match &args.assignment {
            Some(path) => {
                let own = own::read(&Table::read(path, &ReadOptions::default())?, &staffed)?;
                Benchmark::beside(&staffed, own)
            }
            None => Benchmark::new(&staffed)?,
        };
        let progress = progress_bar(benchmark.steps());
        progress.tick();
        let results = benchmark.run(args.confidence, || progress.inc(1));
        progress.finish_and_clear();
        results
    })?;
    args.pages.write(|| Ok(results.page()))?;
    if args.json { print_json(&results) } else { print_text(&results.text()) }.map(|()| DONE)
}
