//! `aided gate`.

use std::path::PathBuf;

use super::Status;
use super::exports::VerdictFiles;
use super::file_args::{FileArgs, print_report};
use crate::base::error::Result;
use crate::engine::{self, Policy, Verdict};
use crate::render::page;

/// Decide each rule of a policy, and exit with the worst verdict
#[derive(clap::Args)]
#[command(after_help = "Example:\n  aided gate decisions.csv --policy policy.yaml\n\n\
    Exit status: 0 PASS, 1 FAIL, 2 bad input, 3 INSUFFICIENT_EVIDENCE, 4 MANUAL_REVIEW")]
pub(super) struct Args {
    /// The rules, as YAML
    #[arg(long, value_name = "FILE")]
    policy: PathBuf,
    #[command(flatten)]
    input: FileArgs,
    #[command(flatten)]
    files: VerdictFiles,
}

pub(super) fn run(Args { policy, input, files }: Args) -> Result<Status> {
    input.refuse_overwrite(Some(&policy), files.run_files())?;
    let report = engine::gate(&input.file, &Policy::read(&policy)?, &input.options(None)?)?;
    files.write(|| Ok(page::report::page(&report)))?;
    print_report(&report, input.json)?;
    Ok(report.verdict.unwrap_or(Verdict::InsufficientEvidence).exit_status())
}
