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
use crate::render::page;

/// Find how many people or cases a study needs, by simulating it
#[derive(clap::Args)]
#[command(after_help = "Example:\n  aided plan --gain 0.1 --spread 0.15 --minimum 0\n  \
    aided plan --gain 0.1 --people 10 --design before_after --metric accuracy_difference_for_team\n  \
    aided plan pilot.csv --cases 20,40")]
#[command(allow_negative_numbers = true)]
#[command(group = clap::ArgGroup::new("source").args(["pilot", "plan-gain", "plan-mix"]).required(true).multiple(true))]
#[command(mut_arg("plan-maximum", |flag| flag.conflicts_with("plan-minimum")))]
pub(super) struct Args {
    /// A pilot study, in one file or several, which supplies whatever the flags below do not set
    pilot: Vec<PathBuf>,
    #[command(flatten)]
    settings: InputFlags<true, PlanOptions>,
    /// Plan for this method alone, such as betting, bold or gaffke
    #[arg(long)]
    method: Option<Method>,
    /// The chance that the interval covers the truth
    #[arg(long, value_name = "LEVEL", default_value = "0.95")]
    confidence: Confidence,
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
    let (pilot, mut request) =
        ((!args.pilot.is_empty()).then_some(Data::Files(args.pilot)), args.settings.0);
    (request.pilot, request.options) = (pilot, args.input.0);
    (request.options.confidence, request.options.method) = (Some(args.confidence), args.method);
    let plans = args.threads.run(|| engine::plan(&request))?;
    args.files.write(|| Ok(page::plan::page(&plans)))?;
    if args.json { print_json(&plans) } else { print_text(&page::plan::text(&plans)) }?;
    Ok(DONE)
}
