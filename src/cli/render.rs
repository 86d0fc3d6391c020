//! `aided render`.

use std::path::PathBuf;

use super::exports::VerdictFiles;
use super::output::{print_json, print_text};
use super::{DONE, Status};
use crate::base::error::Result;
use crate::engine::{Document, DocumentContent, RunOptions};
use crate::render::page::{self, Page};

/// Show stored results again, as text or as a page
#[derive(clap::Args)]
#[command(after_help = "Example:\n  aided render results/headline --html headline.html\n\n\
    It decides nothing, so it exits 0 whatever the stored verdict.")]
pub(super) struct Args {
    /// An audit's results.json or its folder, or the JSON of `report`, `gate` or `plan`; - for standard input
    results: PathBuf,
    /// Let a page start an audit's outside methods and worlds, to draw its intervals again
    #[arg(long)]
    allow_commands: bool,
    /// Where outside methods and worlds run [default: the current folder]
    #[arg(long, value_name = "DIR", requires = "allow_commands")]
    commands_in: Option<PathBuf>,
    /// Print JSON in place of text
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    files: VerdictFiles,
}

pub(super) fn run(args: Args) -> Result<Status> {
    let Document { path, sha256, content } = Document::open(&args.results)?;
    let files = args.files.run_files().reads_or_stdin("the results", Some(&path));
    let traced = |mut page: Page| {
        page.is_stored = true;
        page.source("SHA-256 of the stored results", &sha256);
        page
    };
    match content {
        DocumentContent::Audit(mut results) => {
            results.grid.folder = args.commands_in.unwrap_or_default();
            files
                .reads(
                    "the results",
                    path.ends_with("results.json").then(|| path.with_extension("csv")),
                )
                .reads("an outside method", results.grid.command_files())
                .refuse_overwrite()?;
            let mut run = RunOptions::default();
            run.allow_commands = args.allow_commands;
            super::audit::show_stored(&results, &run, &args.files, args.json, traced)?;
        }
        DocumentContent::Plan(plans) => {
            files.refuse_overwrite()?;
            args.files.write(|| Ok(traced(page::plan::page(&plans))))?;
            if args.json { print_json(&plans) } else { print_text(&page::plan::text(&plans)) }?;
        }
        DocumentContent::Report(report) => {
            files.refuse_overwrite()?;
            args.files.write(|| Ok(traced(page::report::page(&report))))?;
            super::file_args::print_report(&report, args.json, true)?;
        }
    }
    Ok(DONE)
}
