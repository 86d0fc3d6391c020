//! `aided gate`.

use std::path::PathBuf;

use super::Status;
use super::exports::VerdictFiles;
use super::file_args::{FileArgs, print_report};
use super::output::print_text;
use crate::base::error::Result;
use crate::engine::{self, Verdict};
use crate::render::page;

/// Decide each rule of a policy, and exit with the worst verdict
#[derive(clap::Args)]
#[command(after_help = "Example:\n  aided gate decisions.csv --policy policy.yaml\n\n\
    Exit status: 0 PASS, 1 FAIL, 2 bad input, 3 INSUFFICIENT_EVIDENCE, 4 MANUAL_REVIEW")]
pub(super) struct Args {
    /// The rules, as YAML [default: the sealed ones]
    #[arg(long, value_name = "FILE")]
    policy: Option<PathBuf>,
    /// Also print every measure and every note
    #[arg(long, short)]
    verbose: bool,
    #[command(flatten)]
    input: FileArgs,
    #[command(flatten)]
    files: VerdictFiles,
    /// Write a receipt, which `aided verify` can check later
    #[arg(long, value_name = "FILE")]
    receipt: Option<PathBuf>,
}

pub(super) fn run(Args { policy, verbose, input, files, receipt }: Args) -> Result<Status> {
    let outputs = || files.run_files().writes("--receipt", &receipt, engine::is_receipt);
    let (rules, data, flags) =
        (input.policy(policy.as_ref(), outputs)?, input.data(), input.flags());
    let report = match (policy.zip(rules), &receipt) {
        (Some((path, _)), Some(receipt)) => engine::gate_with_receipt(data, path, &flags, receipt),
        (Some((_, rules)), None) => engine::gate(data, &rules, &flags),
        (None, _) => engine::gate_as_sealed(data, &flags, receipt.as_deref()),
    }?;
    files.write(|| Ok(page::report::page(&report)))?;
    match verbose || input.json {
        true => print_report(&report, input.json, true)?,
        false => print_text(&page::report::verdict(&report, receipt.is_some()))?,
    }
    Ok(report.verdict.unwrap_or(Verdict::InsufficientEvidence).exit_status())
}
