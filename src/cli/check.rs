//! `aided check`.

use std::path::PathBuf;

use super::output::{print_json, print_text};
use super::reading::{Reading, Rules};
use super::{DONE, Status};
use crate::base::error::Result;
use crate::base::files::RunFiles;
use crate::render::report_text;

/// Say what a file is and what it can answer
#[derive(clap::Args)]
#[command(after_help = "Example:\n  aided check decisions.csv")]
pub(super) struct Args {
    /// Also check this policy, and read the file by its `input:` settings
    #[arg(long, value_name = "FILE")]
    policy: Option<PathBuf>,
    #[command(flatten)]
    reading: Reading,
}

pub(super) fn run(args: Args) -> Result<Status> {
    args.reading.refuse_overwrite(args.policy.as_ref(), RunFiles::default())?;
    let mut report = args.reading.report(args.policy.as_ref(), Rules::Ignore)?;
    if args.reading.json {
        report.drop_metrics();
        print_json(&report)?;
    } else {
        print_text(&report_text::check(&report))?;
    }
    Ok(DONE)
}
