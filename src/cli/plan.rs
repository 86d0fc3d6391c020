//! `aided plan`.

use std::path::PathBuf;

use super::exports::PageFiles;
use super::output::{print_json, print_text};
use super::threads::Threads;
use super::{DONE, Status};
use crate::base::error::Result;
use crate::interval::{Confidence, Method};
use crate::kinds::study::{Pilot, StudyFile};
use crate::plan::{Assumption, Goal, Guess, Plans, text};
use crate::render::page;
use crate::table::{Settings, Table};

const USUAL: Guess = Guess { gain: 0.0, spread: 0.1, baseline: 0.7, missing: 0.0 };

/// Find how many people a study needs, by simulating it
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  aided plan --gain 0.1 --spread 0.15 --minimum 0\n  aided plan pilot.csv --cases 20,40"
)]
#[command(allow_negative_numbers = true)]
#[command(group = clap::ArgGroup::new("people").args(["pilot", "gain", "mix"]).required(true).multiple(true))]
pub(super) struct Args {
    /// A pilot study, from which to take what the flags below do not set
    pilot: Option<PathBuf>,
    /// The mean gain in accuracy that you expect; 10 points are 0.1
    #[arg(long, value_parser = within(-1.0, 1.0))]
    gain: Option<f64>,
    /// The standard deviation of people's true gains [default: 0.1]
    #[arg(long, value_parser = within(0.0, 0.5))]
    spread: Option<f64>,
    /// Accuracy without the output [default: 0.7]
    #[arg(long, value_parser = within(0.0, 1.0))]
    baseline: Option<f64>,
    /// The share of decisions that will be missing [default: 0]
    #[arg(long, value_parser = within(0.0, 1.0))]
    missing: Option<f64>,
    /// A named mix of people: one_in_five, no_effect, all_alike, rare_harm or rubber_stamp
    #[arg(long, value_name = "NAME", conflicts_with_all = ["pilot", "gain", "spread", "baseline"])]
    mix: Option<String>,
    /// The bar that `accuracy_difference` must clear
    #[arg(long, default_value_t = 0.0, value_parser = within(-1.0, 1.0))]
    minimum: f64,
    /// The chance of a verdict that you want
    #[arg(long, default_value_t = 0.8, value_parser = within(0.1, 0.99))]
    power: f64,
    /// Cases a person: one number, or several with commas
    #[arg(long, value_name = "N", value_delimiter = ',', default_value = "10,20,30,50,100")]
    #[arg(value_parser = clap::value_parser!(u32).range(2..=2000))]
    cases: Vec<u32>,
    /// Plan for this method alone: betting or gaffke
    #[arg(long, value_parser = |name: &str| Method::among(name, Method::FOR_MEANS))]
    method: Option<Method>,
    /// The chance that the interval covers the truth
    #[arg(long, value_name = "LEVEL", default_value = "0.95")]
    confidence: Confidence,
    /// The seed of the simulations
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    threads: Threads,
    /// Print JSON in place of text
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    files: PageFiles,
}

fn within(least: f64, most: f64) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        text.parse()
            .ok()
            .filter(|number| (least..=most).contains(number))
            .ok_or(format!("give a number from {least} to {most}"))
    }
}

pub(super) fn run(args: Args) -> Result<Status> {
    args.files.run_files().reads_or_stdin("the pilot", args.pilot.as_ref()).refuse_overwrite()?;
    let goal = Goal {
        minimum: args.minimum,
        power: args.power,
        confidence: args.confidence,
        seed: args.seed,
    };
    let methods = if args.method.is_some() { args.method.as_slice() } else { Method::FOR_MEANS };
    let plans = args.threads.run(|| Plans::new(assumption(&args)?, goal, methods, &args.cases))?;
    args.files.write(|| Ok(page::plan::page(&plans)))?;
    if args.json { print_json(&plans) } else { print_text(&text::plans(&plans)) }?;
    Ok(DONE)
}

fn assumption(args: &Args) -> Result<Assumption> {
    let guess = |known: Guess| Guess {
        gain: args.gain.unwrap_or(known.gain),
        spread: args.spread.unwrap_or(known.spread),
        baseline: args.baseline.unwrap_or(known.baseline),
        missing: args.missing.unwrap_or(known.missing),
    };
    match (&args.mix, &args.pilot) {
        (Some(name), _) => Assumption::of_mix(name, guess(USUAL).missing),
        (None, None) => Assumption::of_guess(guess(USUAL)),
        (None, Some(path)) => {
            let study =
                StudyFile::new(Table::read(path, &args.settings)?, &args.settings)?.study(&[])?;
            let pilot = Pilot::new(&study).map_err(|error| error.in_file(path.display()))?;
            Ok(Assumption::of_guess(guess(Guess::from(&pilot)))?.drawn_from(&pilot))
        }
    }
}
