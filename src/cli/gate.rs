//! `aided gate`.

use std::path::PathBuf;

use super::Status;
use super::exports::VerdictFiles;
use super::output::{print_json, print_text};
use super::reading::{Reading, Rules};
use crate::base::error::Result;
use crate::measure::Verdict;
use crate::render::{page, report_text};

/// Decide each rule of a policy, and exit with the worst verdict
#[derive(clap::Args)]
#[command(after_help = "Example:\n  aided gate decisions.csv --policy policy.yaml\n\n\
    Exit status: 0 PASS, 1 FAIL, 2 bad input, 3 INSUFFICIENT_EVIDENCE, 4 MANUAL_REVIEW")]
pub(super) struct Args {
    /// The rules, as YAML
    #[arg(long, value_name = "FILE")]
    policy: PathBuf,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    files: VerdictFiles,
}

pub(super) fn run(args: Args) -> Result<Status> {
    args.reading.refuse_overwrite(Some(&args.policy), args.files.run_files())?;
    let report = args.reading.report(Some(&args.policy), Rules::Decide)?;
    args.files.write(|| Ok(page::report::page(&report)))?;
    if args.reading.json {
        print_json(&report)
    } else {
        print_text(&report_text::report(&report))
    }?;
    Ok(report.verdict.unwrap_or(Verdict::InsufficientEvidence).exit_status())
}
