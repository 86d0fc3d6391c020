//! `aided worst-case`.

use super::Status;
use super::output::{print_json, print_text};
use crate::audit::worst_case::{METHODS, MOST_PEOPLE, search};
use crate::base::error::Result;
use crate::interval::{Confidence, Method};
use crate::render::page;

/// Search for the population in which a method's interval misses most often
#[derive(clap::Args)]
#[command(after_help = "Example:\n  aided worst-case --method gaffke --people 10\n\n\
    Exit status: 0 no side misses more than it may, 1 one does, 2 bad input")]
pub(super) struct Args {
    /// betting, bold, gaffke, t or bootstrap
    #[arg(long, default_value = "betting", value_parser = |name: &str| Method::among(name, METHODS))]
    method: Method,
    /// People in each study
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u32).range(2..=MOST_PEOPLE.into()))]
    people: u32,
    /// The chance that the interval should cover the truth
    #[arg(long, value_name = "LEVEL", default_value = "0.95")]
    confidence: Confidence,
    /// Print JSON in place of text
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args) -> Result<Status> {
    let found = search(args.method, args.people, args.confidence)?;
    if args.json { print_json(&found) } else { print_text(&page::worst_case::text(&found)) }?;
    Ok(found.verdict.exit_status())
}
