//! `aided report`.

use std::path::PathBuf;

use super::exports::PageFiles;
use super::file_args::{FileArgs, print_report};
use super::output::{print_json, print_text};
use super::{DONE, Status};
use crate::base::error::{Error, Result};
use crate::base::files::{self, RunFiles};
use crate::engine::{OpenFile, Opened};
use crate::escalate::run_report::RunReport;
use crate::render::page;
use crate::table::Table;

/// Give every measure of a file, with its confidence interval
///
/// The file is a decision study, a review log, a label sheet, or the state of `aided escalate --live`.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  aided report decisions.csv --method gaffke")]
pub(super) struct Args {
    /// Take the confidence and the `input:` settings from this policy
    #[arg(long, value_name = "FILE")]
    policy: Option<PathBuf>,
    /// From a review log, write the overridden items here as CSV, to feed an answer key
    #[arg(long, value_name = "FILE", hide_short_help = true)]
    corrections: Option<PathBuf>,
    /// Also print each gain under the other claims and methods
    #[arg(long, short)]
    verbose: bool,
    #[command(flatten)]
    input: FileArgs,
    #[command(flatten)]
    files: PageFiles,
}

pub(super) fn run(Args { policy, corrections, verbose, input, files }: Args) -> Result<Status> {
    let outputs = || files.run_files().creates("--corrections", &corrections);
    let options = input.options(policy.as_ref(), outputs)?;
    if let [state] = &input.paths[..]
        && RunReport::can_read(state)
    {
        if policy.is_some()
            || corrections.is_some()
            || options.method.is_some()
            || !options.for_reader().flags.is_empty()
        {
            return Err(Error::new(
                "this is the state of a live run, and those flags are for tables",
            )
            .in_file(state.display())
            .fix("give only --confidence, --json, --html or --svg"));
        }
        let run = RunReport::read(state, options.confidence.unwrap_or_default())?;
        files.write(|| Ok(run.page()))?;
        return if input.json { print_json(&run) } else { print_text(&run.page().text()) }
            .map(|()| DONE);
    }
    let opened = Opened::new(&input.data(), &options, None)?;
    let file = opened.file()?;
    let report = file.report(&opened.options)?;
    if let Some(path) = &corrections {
        let table = file.corrections()?;
        // Corrections have the columns of their log, and differ from it only in having no approval.
        let is_own = |start: &str| {
            let old = Table::read(path, &Default::default());
            let old = old.and_then(|old| OpenFile::of_table(old, &options.without_filters()));
            start.lines().eq([table.header().join(",")]) || old.is_ok_and(|it| it.is_corrections())
        };
        RunFiles::default().writes("--corrections", [path], is_own).refuse_overwrite()?;
        files::write_with(path, |out| table.write_csv(out))?;
    }
    files.write(|| Ok(page::report::page(&report)))?;
    print_report(&report, input.json, verbose).map(|()| DONE)
}
