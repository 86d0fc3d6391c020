//! `aided render`.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use sha2::{Digest, Sha256};

use super::exports::VerdictFiles;
use super::output::{print_json, print_text};
use super::{DONE, Status};
use crate::audit::{AuditResults, Stored};
use crate::base::SCHEMA;
use crate::base::error::{Error, Result};
use crate::base::files::{parse_json, read_text, read_text_from};
use crate::engine::{Report, RunOptions};
use crate::plan::Plans;
use crate::render::page::{self, Page};
use crate::render::text;

/// Show stored results again, as text or as a page
#[derive(clap::Args)]
#[command(after_help = "Example:\n  aided render results/headline --html headline.html\n\n\
    It decides nothing, so it exits 0 whatever the stored verdict.")]
pub(super) struct Args {
    /// An audit's results.json or its folder, or the JSON of `report`, `gate` or `plan`; - for standard input
    results: PathBuf,
    /// Let a page start an audit's outside method, to draw its intervals again
    #[arg(long)]
    allow_commands: bool,
    /// Where outside methods run [default: the current folder]
    #[arg(long, value_name = "DIR", requires = "allow_commands")]
    commands_in: Option<PathBuf>,
    /// Print JSON in place of text
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    files: VerdictFiles,
}

/// What every JSON document of ours starts with.
#[derive(Deserialize)]
struct Label {
    schema: u32,
    kind: String,
}

const WANTED: &str = "the JSON of `audit`, `report`, `gate` or `plan`";

pub(super) fn run(args: Args) -> Result<Status> {
    let (path, text) = read(&args.results)?;
    let files = args.files.run_files().reads_or_stdin("the results", Some(&path));
    let refuse = |cause: String, fix: &str| Error::new(cause).in_file(path.display()).fix(fix);
    let Label { schema, kind } = parse_json(&text, &path, WANTED)?;
    if schema > SCHEMA {
        return Err(refuse("it is in the format of a later release".into(), "upgrade aided"));
    }
    let traced = |mut page: Page| {
        let digest = hex::encode(Sha256::digest(&text));
        page.source("Stored results", path.display().to_string()).source("SHA-256", digest);
        page
    };
    match kind.as_str() {
        "audit" => {
            let mut results: AuditResults = parse_json(&text, &path, "the results of an audit")?;
            results.grid.source = path.display().to_string();
            results.grid.folder = args.commands_in.unwrap_or_default();
            files
                .reads(
                    "the results",
                    path.ends_with("results.json").then(|| path.with_extension("csv")),
                )
                .reads("an outside method", results.grid.command_files())
                .refuse_overwrite()?;
            let run = RunOptions { allow_commands: args.allow_commands, ..RunOptions::default() };
            super::audit::show_stored(&results, &run, &args.files, args.json, traced)?;
        }
        "plan" => {
            files.refuse_overwrite()?;
            let plans: Plans = parse_json(&text, &path, "a plan")?;
            args.files.write(|| Ok(traced(page::plan::page(&plans))))?;
            if args.json { print_json(&plans) } else { print_text(&text::plan::plans(&plans)) }?;
        }
        _ if serde_json::from_value::<crate::engine::Kind>(kind.as_str().into()).is_ok() => {
            files.refuse_overwrite()?;
            let report: Report = parse_json(&text, &path, "a report")?;
            if report.metrics.is_empty() {
                return Err(refuse(
                    "it holds no measures".into(),
                    "store the JSON of `report`, not of `check`",
                ));
            }
            args.files.write(|| Ok(traced(page::report::page(&report))))?;
            super::file_args::print_report(&report, args.json)?;
        }
        _ => return Err(refuse(format!("`{kind}` cannot be rendered"), &format!("give {WANTED}"))),
    }
    Ok(DONE)
}

/// The file that `place` stands for, and its text.
fn read(place: &Path) -> Result<(PathBuf, String)> {
    if place == Path::new("-") {
        let text = read_text_from(std::io::stdin()).map_err(|error| error.in_file("-"))?;
        return Ok((place.into(), text));
    }
    match &Stored::find(place)[..] {
        [path] => Ok((path.clone(), read_text(path)?)),
        several => Err(Error::new("it holds the results of several audits")
            .in_file(place.display())
            .fix(format!("name one, such as {}", several[0].display()))),
    }
}
