//! The arguments that `check`, `report` and `gate` share.

use std::path::PathBuf;

use super::input_flags::InputFlags;
use super::output::{print_json, print_text};
use crate::base::error::Result;
use crate::base::files::RunFiles;
use crate::engine::{Options, Policy, Report};
use crate::interval::{Confidence, MeanMethod};
use crate::render::text;

#[derive(clap::Args)]
pub(super) struct FileArgs {
    /// CSV, TSV, JSON lines, JSON or .xlsx, gzipped or not; - for standard input
    pub file: PathBuf,
    /// The chance that each interval covers the truth [default: the policy's, or 0.95]
    #[arg(long, value_name = "LEVEL")]
    confidence: Option<Confidence>,
    /// The interval for means: betting (the default) or gaffke
    #[arg(long)]
    method: Option<MeanMethod>,
    /// Print JSON in place of text
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    input: InputFlags,
}

impl FileArgs {
    /// Refuses a run in which one of `outputs` is the file or the policy.
    pub fn refuse_overwrite(&self, policy: Option<&PathBuf>, outputs: RunFiles) -> Result<()> {
        outputs
            .reads_or_stdin("the input", Some(&self.file))
            .reads("the policy", policy)
            .refuse_overwrite()
    }

    /// The flags, over the settings of the policy at `policy` if there is one.
    pub fn options(&self, policy: Option<&PathBuf>) -> Result<Options> {
        let mut flags = self.input.0.clone();
        (flags.confidence, flags.method) = (self.confidence, self.method);
        Ok(policy
            .map(Policy::read)
            .transpose()?
            .iter()
            .fold(flags, |flags, policy| flags.over(policy)))
    }
}

pub(super) fn print_report(report: &Report, json: bool) -> Result<()> {
    if json { print_json(report) } else { print_text(&text::report::report(report)) }
}
