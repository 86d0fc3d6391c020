//! `aided worst-case`.

use super::Status;
use super::output::{print_json, print_text};
use crate::base::error::{Error, Result};
use crate::engine::{self, WorstCaseOptions};
use crate::interval::Confidence;
use crate::render::page;

/// Search for the population in which a method's interval misses most often
#[derive(clap::Args)]
#[command(after_help = "Example:\n  aided worst-case --method gaffke --people 10\n\n\
    Exit status: 0 no side misses more than it may, 1 one does, 2 bad input, 3 the method gave errors")]
pub(super) struct Args {
    /// betting, bold, gaffke, t or bootstrap; with --command, a name of your own [default: betting]
    #[arg(long)]
    method: Option<String>,
    /// A program that is the method, as in 'python3 mine.py'
    #[arg(long)]
    command: Option<String>,
    /// People in each study
    #[arg(long, value_name = "N", default_value_t = 10)]
    people: u32,
    /// The least share of people with each gain [default: 0.05, and then 0.0001 if that finds no fault]
    #[arg(long, value_name = "SHARE")]
    least_share: Option<f64>,
    /// The chance that the interval should cover the truth
    #[arg(long, value_name = "LEVEL", default_value = "0.95")]
    confidence: Confidence,
    /// Print JSON in place of text
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args) -> Result<Status> {
    let Args { people, least_share, confidence, .. } = args;
    let split = |line: String| {
        shlex::split(&line).ok_or_else(|| Error::new("--command has an open quote").fix("close it"))
    };
    let (command, usual) = (args.command.map(split).transpose()?, WorstCaseOptions::default());
    let method =
        args.method.unwrap_or(if command.is_some() { "outside".into() } else { usual.method });
    let found = engine::worst_case(&WorstCaseOptions {
        method,
        command,
        people,
        least_share,
        confidence,
        ..usual
    })?;
    if args.json { print_json(&found) } else { print_text(&page::worst_case::text(&found)) }?;
    Ok(found.verdict.exit_status())
}
