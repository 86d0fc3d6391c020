//! `aided defer`.

use std::path::{Path, PathBuf};

use clap::value_parser;

use super::experts::TableAndTeam;
use super::exports::PageFiles;
use super::output::{print_json, print_text, progress_bar};
use super::{DONE, Status};
use crate::base::error::Result;
use crate::base::files;
use crate::defer::benchmark::{Benchmark, own};
use crate::defer::route::{RouteChoices, Routing};
use crate::interval::Confidence;
use crate::table::{ReadOptions, Table};

/// Share cases between a classifier and people who can each take only so many
///
/// With --route, it learns from real people's past decisions and says who should decide each new
/// case. Otherwise it simulates experts for the table, and compares the cost of five ways to share
/// the cases. With no table, it runs the FiFAR benchmark on generated fraud alerts.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  aided defer loans.csv --label defaulted --score risk --false-positive-cost 0.2\n  \
    aided defer past.csv --label defaulted --score risk --route new.csv --capacity 40 --out who.csv"
)]
pub(super) struct Args {
    #[command(flatten)]
    input: TableAndTeam,

    /// Also score an assignment of your own: `case` and `decider` for the files that `aided experts` wrote
    #[arg(long, value_name = "FILE", conflicts_with_all = ["teams", "team_size"])]
    assignment: Option<PathBuf>,

    /// How many teams to draw from the experts [default: 3, or as the team file says]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1000))]
    teams: Option<u16>,

    /// How many experts a team has [default: 10, or as the team file says]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1000))]
    team_size: Option<u16>,

    /// How many training sets and capacities to draw for each team [default: 3, or as the team file says]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1000))]
    seeds: Option<u16>,

    /// The confidence level of the intervals
    #[arg(long, value_name = "LEVEL", default_value = "0.95")]
    confidence: Confidence,

    /// Print JSON in place of text
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    pages: PageFiles,

    #[command(flatten)]
    routing: RouteFlags,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Routing new cases to real people")]
struct RouteFlags {
    /// Assign the new cases of this file; the table must say who decided each past case, and how
    #[arg(long, value_name = "FILE", requires = "table")]
    #[arg(conflicts_with_all = ["assignment", "teams", "team_size", "seeds"])]
    route: Option<PathBuf>,

    /// The column that names who decided each past case
    #[arg(long, value_name = "COLUMN", default_value = "expert", requires = "route")]
    expert: String,

    /// The column of their decisions
    #[arg(long, value_name = "COLUMN", default_value = "decision", requires = "route")]
    decision: String,

    /// The most new cases that a person may get: N for everybody, or NAME=N with commas between;
    /// the classifier takes the rest [default: an even share]
    #[arg(long, value_name = "[NAME=]N", value_delimiter = ',', requires = "route")]
    capacity: Vec<String>,

    /// Declare that a lot chose who decided each past case, so that the saving can be measured
    #[arg(long, requires = "route")]
    dealt_by_lot: bool,

    /// Write each new case and its decider to this CSV file
    #[arg(long, value_name = "FILE", requires = "route")]
    out: Option<PathBuf>,
}

pub(super) fn run(args: Args) -> Result<Status> {
    let files = args.pages.run_files().reads_or_stdin("the assignment", args.assignment.as_ref());
    let files = files.reads_or_stdin("the new cases", args.routing.route.as_ref());
    args.input.refuse_overwrite(files.writes("--out", &args.routing.out, Routing::is_csv))?;
    if let Some(new) = &args.routing.route {
        return route(&args, new);
    }
    let results = args.input.threads.run(|| {
        let mut staffed = args.input.staffed()?;
        let team = &mut staffed.team;
        team.teams = args.teams.map_or(team.teams, usize::from);
        team.team_size = args.team_size.map(usize::from).or(team.team_size);
        team.seeds = args.seeds.map_or(team.seeds, usize::from);
        let benchmark = match &args.assignment {
            Some(path) => {
                let plain =
                    ReadOptions { encoding: args.input.reading.encoding, ..Default::default() };
                let own = own::read(&Table::read(path, &plain)?, &staffed)?;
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
    if args.json { print_json(&results) } else { print_text(&results.page().text()) }.map(|()| DONE)
}

fn route(args: &Args, new: &Path) -> Result<Status> {
    let RouteFlags { expert, decision, capacity, out, .. } = &args.routing;
    let routing = args.input.threads.run(|| {
        let (past, team) = args.input.read()?;
        let past = past.expect("--route requires a table");
        let choices = RouteChoices {
            expert,
            decision,
            capacities: capacity,
            is_dealt_by_lot: args.routing.dealt_by_lot,
            confidence: args.confidence,
        };
        Routing::of(&past, &args.input.reading.table(new)?, team, &choices)
    })?;
    if let Some(path) = out {
        files::write_with(path, |out| routing.write_csv(out))?;
    }
    args.pages.write(|| Ok(routing.page()))?;
    if args.json {
        return print_json(&routing).map(|()| DONE);
    }
    let mut page = routing.page();
    page.paragraph(match out {
        Some(path) => format!("Each case and its decider were written to {}.", path.display()),
        None => "Add --out FILE to write each case and its decider as CSV.".into(),
    });
    print_text(&page.text()).map(|()| DONE)
}
