//! `aided plan`.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use strum::VariantNames;

use super::exports::PageFiles;
use super::file_args::{with_files_of, with_tables};
use super::input_flags::{InputFlags, OF_A_PILOT, OF_ANY_FILE};
use super::output::{print_json, print_text};
use super::threads::Threads;
use super::{DONE, Status};
use crate::base::error::Result;
use crate::engine::{self, Data, PlanOptions, Policy, StudyDesign};
use crate::interval::{Confidence, Method};
use crate::render::page;

/// Find how many people or cases a study needs, by simulating it
#[derive(clap::Args)]
#[command(after_help = "Example:\n  aided plan --gain 0.1 --spread 0.15 --minimum 0\n  \
    aided plan --policy policy.yaml --gain 0.1 --people 8\n  \
    aided plan pilot.csv --cases 20,40")]
#[command(allow_negative_numbers = true)]
#[command(group = clap::ArgGroup::new("source").args(["pilot", "plan-gain", "plan-score-gain", "plan-mix"]).required(true).multiple(true))]
#[command(mut_arg("plan-maximum", |flag| flag.conflicts_with("plan-minimum")))]
pub(super) struct Args {
    /// A pilot study, in one file or several, which supplies whatever the flags below do not set
    pilot: Vec<PathBuf>,
    #[command(flatten)]
    settings: InputFlags<OF_ANY_FILE, PlanOptions>,
    /// Plan for all the rules of this policy together
    #[arg(long, value_name = "FILE", conflicts_with_all = ["plan-metric", "plan-minimum", "plan-maximum"])]
    policy: Option<PathBuf>,
    /// Plan for this method alone, such as betting, bold or gaffke
    #[arg(long)]
    method: Option<Method>,
    /// The chance that the interval covers the truth [default: the policy's, or 0.95]
    #[arg(long, value_name = "LEVEL", hide_short_help = true)]
    confidence: Option<Confidence>,
    #[command(flatten)]
    threads: Threads,
    /// Print JSON in place of text
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    input: InputFlags<OF_A_PILOT>,
    #[command(flatten)]
    files: PageFiles,
}

pub(super) fn design_parser() -> impl TypedValueParser<Value = StudyDesign> {
    PossibleValuesParser::new(StudyDesign::VARIANTS).try_map(|name| name.parse())
}

pub(super) fn run(args: Args) -> Result<Status> {
    let files = with_tables("the pilot", &args.pilot, args.files.run_files())?;
    with_files_of(&args.input.0, files).reads("the policy", &args.policy).refuse_overwrite()?;
    let (pilot, mut request) =
        ((!args.pilot.is_empty()).then_some(Data::Files(args.pilot)), args.settings.0);
    (request.pilot, request.options) = (pilot, args.input.0);
    (request.options.confidence, request.options.method) = (args.confidence, args.method);
    request.policy = args.policy.map(Policy::read).transpose()?;
    let plans = args.threads.run(|| engine::plan(&request))?;
    args.files.write(|| Ok(page::plan::page(&plans)))?;
    if args.json { print_json(&plans) } else { print_text(&page::plan::text(&plans)) }?;
    Ok(DONE)
}
