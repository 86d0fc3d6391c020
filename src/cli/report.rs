//! `aided report`.

use std::path::PathBuf;

use super::exports::PageFiles;
use super::output::{print_json, print_text};
use super::reading::{Reading, Rules};
use super::{DONE, Status};
use crate::error::Result;
use crate::render::{page, report_text};

/// Give every measure of a file, with its interval; decide nothing
#[derive(clap::Args)]
#[command(after_help = "Example:\n  aided report decisions.csv --method gaffke")]
pub(super) struct Args {
    /// Take the confidence and the `input:` settings from this policy
    #[arg(long, value_name = "FILE")]
    policy: Option<PathBuf>,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    files: PageFiles,
}

pub(super) fn run(args: Args) -> Result<Status> {
    let report = args.reading.report(args.policy.as_ref(), Rules::Ignore)?;
    args.files.write(|| Ok(page::report::page(&report)))?;
    if args.reading.json {
        print_json(&report)
    } else {
        print_text(&report_text::report(&report))
    }?;
    Ok(DONE)
}
