//! `aided plan`.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use strum::VariantNames;

use super::exports::PageFiles;
use super::file_args::{with_files_of, with_tables};
use super::input_flags::InputFlags;
use super::output::{print_json, print_text};
use super::threads::Threads;
use super::{DONE, Status};
use crate::base::error::Result;
use crate::engine::{self, Data, PlanOptions, StudyDesign};
use crate::interval::{Confidence, Method};
use crate::render::{page, text};

const ASSUMED: &str = "What to assume";

/// Find how many people or cases a study needs, by simulating it
#[derive(clap::Args)]
#[command(after_help = "Example:\n  aided plan --gain 0.1 --spread 0.15 --minimum 0\n  \
    aided plan --gain 0.1 --people 10 --design before_after --metric accuracy_difference_for_team\n  \
    aided plan pilot.csv --cases 20,40")]
#[command(allow_negative_numbers = true)]
#[command(group = clap::ArgGroup::new("source").args(["pilot", "gain", "mix"]).required(true).multiple(true))]
pub(super) struct Args {
    /// A pilot study, in one file or several, which supplies whatever the flags below do not set
    pilot: Vec<PathBuf>,
    /// The metric of your rule [default: accuracy_difference]
    #[arg(long, value_name = "NAME")]
    metric: Option<String>,
    /// The design of the study [default: the pilot's, or the first that can measure the metric]
    #[arg(id = "planned_design", long = "design", value_name = "DESIGN", value_parser = design_parser())]
    design: Option<StudyDesign>,
    /// The people that you have. The plan then finds the cases or, with --cases, the chance of a PASS
    #[arg(long, value_name = "N")]
    people: Option<u32>,
    /// The cases for each person: one number, or several with commas [default: 10,20,30,50,100]
    #[arg(long, value_name = "N", value_delimiter = ',')]
    cases: Vec<u32>,
    /// The level that the metric must reach
    #[arg(long, default_value_t = 0.0)]
    minimum: f64,
    /// The level that the metric must not exceed, in place of --minimum
    #[arg(long, conflicts_with = "minimum")]
    maximum: Option<f64>,
    /// The chance of a verdict that you want
    #[arg(long, default_value_t = 0.8)]
    power: f64,
    /// Plan for this method alone, such as betting, bold or gaffke
    #[arg(long)]
    method: Option<Method>,
    /// The mean gain that you expect. Write 10 points as 0.1, and a score in its own units
    #[arg(long, help_heading = ASSUMED)]
    gain: Option<f64>,
    /// The standard deviation of people's true gains [default: 0.1; 0.03 for an AUC; 3% of a score's range]
    #[arg(long, help_heading = ASSUMED)]
    spread: Option<f64>,
    /// People's level without the output [default: 0.7; 0.8 for an AUC; the middle of a score's range]
    #[arg(long, help_heading = ASSUMED)]
    baseline: Option<f64>,
    /// A named mix of people: one_in_five, no_effect, all_alike, rare_harm or rubber_stamp
    #[arg(long, value_name = "NAME", conflicts_with_all = ["pilot", "gain", "spread", "baseline"], help_heading = ASSUMED)]
    mix: Option<String>,
    /// The share of decisions that will be missing [default: 0]
    #[arg(long, help_heading = ASSUMED)]
    missing: Option<f64>,
    /// The share of cases on which the output is right [default: 0.7]
    #[arg(long, value_name = "SHARE", help_heading = ASSUMED)]
    system_accuracy: Option<f64>,
    /// The share of cases that are positive [default: 0.5]
    #[arg(long, value_name = "SHARE", help_heading = ASSUMED)]
    prevalence: Option<f64>,
    /// The standard deviation of one score around its mean [default: 20% of its range]
    #[arg(long, help_heading = ASSUMED)]
    noise: Option<f64>,
    /// For a score or an AUC, the standard deviation of the gain from case to case [default: 10% of its range]
    #[arg(long, value_name = "SPREAD", help_heading = ASSUMED)]
    case_spread: Option<f64>,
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

pub(super) fn design_parser() -> impl TypedValueParser<Value = StudyDesign> {
    PossibleValuesParser::new(StudyDesign::VARIANTS).try_map(|name| name.parse())
}

pub(super) fn run(args: Args) -> Result<Status> {
    let files = with_tables("the pilot", &args.pilot, args.files.run_files())?;
    with_files_of(&args.input.0, files).refuse_overwrite()?;
    let Args { gain, spread, baseline, missing, mix, minimum, power, cases, seed, .. } = args;
    let Args {
        metric,
        design,
        people,
        maximum,
        system_accuracy,
        prevalence,
        noise,
        case_spread,
        ..
    } = args;
    let (pilot, mut options) =
        ((!args.pilot.is_empty()).then_some(Data::Files(args.pilot)), args.input.0);
    (options.confidence, options.method) = (Some(args.confidence), args.method);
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
        metric,
        design,
        people,
        maximum,
        system_accuracy,
        prevalence,
        noise,
        case_spread,
    };
    let plans = args.threads.run(|| engine::plan(&request))?;
    args.files.write(|| Ok(page::plan::page(&plans)))?;
    if args.json { print_json(&plans) } else { print_text(&text::plan::plans(&plans)) }?;
    Ok(DONE)
}
