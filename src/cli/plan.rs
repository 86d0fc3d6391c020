//! `aided plan`.

use std::path::PathBuf;

use super::exports::PageFiles;
use super::file_args::with_files_of;
use super::input_flags::InputFlags;
use super::output::{print_json, print_text};
use super::threads::Threads;
use super::{DONE, Status};
use crate::base::error::Result;
use crate::engine::{self, PlanOptions};
use crate::interval::{Confidence, MeanMethod};
use crate::render::{page, text};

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
    #[arg(long)]
    gain: Option<f64>,
    /// The standard deviation of people's true gains [default: 0.1]
    #[arg(long)]
    spread: Option<f64>,
    /// Accuracy without the output [default: 0.7]
    #[arg(long)]
    baseline: Option<f64>,
    /// The share of decisions that will be missing [default: 0]
    #[arg(long)]
    missing: Option<f64>,
    /// A named mix of people: one_in_five, no_effect, all_alike, rare_harm or rubber_stamp
    #[arg(long, value_name = "NAME", conflicts_with_all = ["pilot", "gain", "spread", "baseline"])]
    mix: Option<String>,
    /// The bar that `accuracy_difference` must clear
    #[arg(long, default_value_t = 0.0)]
    minimum: f64,
    /// The chance of a verdict that you want
    #[arg(long, default_value_t = 0.8)]
    power: f64,
    /// Cases a person: one number, or several with commas
    #[arg(long, value_name = "N", value_delimiter = ',', default_value = "10,20,30,50,100")]
    cases: Vec<u32>,
    /// Plan for this method alone: betting or gaffke
    #[arg(long)]
    method: Option<MeanMethod>,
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
    input: InputFlags<false>,
    #[command(flatten)]
    files: PageFiles,
}

pub(super) fn run(args: Args) -> Result<Status> {
    let files = args.files.run_files().reads_or_stdin("the pilot", args.pilot.as_ref());
    with_files_of(&args.input.0, files).refuse_overwrite()?;
    let Args { gain, spread, baseline, missing, mix, minimum, power, cases, seed, .. } = args;
    let (pilot, mut options) = (args.pilot.map(Into::into), args.input.0);
    (options.confidence, options.method) = (Some(args.confidence), args.method.map(Into::into));
    let request = PlanOptions {
        pilot,
        gain,
        spread,
        baseline,
        missing,
        mix,
        minimum,
        power,
        cases,
        seed,
        options,
    };
    let plans = args.threads.run(|| engine::plan(&request))?;
    args.files.write(|| Ok(page::plan::page(&plans)))?;
    if args.json { print_json(&plans) } else { print_text(&text::plan::plans(&plans)) }?;
    Ok(DONE)
}
