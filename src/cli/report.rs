//! `aided report`.

use std::path::{Path, PathBuf};

use super::exports::PageFiles;
use super::output::{print_json, print_text};
use super::reading::{Reading, Rules};
use super::{DONE, Status};
use crate::base::error::Result;
use crate::base::spreadsheet::CsvWriter;
use crate::render::{page, report_text};
use crate::table::Table;

/// Give every measure of a file, with its interval; decide nothing
#[derive(clap::Args)]
#[command(after_help = "Example:\n  aided report decisions.csv --method gaffke")]
pub(super) struct Args {
    /// Take the confidence and the `input:` settings from this policy
    #[arg(long, value_name = "FILE")]
    policy: Option<PathBuf>,
    /// From a review log, write the overridden items here as CSV, to feed an answer key
    #[arg(long, value_name = "FILE")]
    corrections: Option<PathBuf>,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    files: PageFiles,
}

pub(super) fn run(args: Args) -> Result<Status> {
    let outputs = args.files.run_files().writes("--corrections", &args.corrections);
    args.reading.refuse_overwrite(args.policy.as_ref(), outputs)?;
    let (report, source) = args.reading.report_and_source(args.policy.as_ref(), Rules::Ignore)?;
    if let Some(path) = &args.corrections {
        write_corrections(&source.corrections()?, path)?;
    }
    args.files.write(|| Ok(page::report::page(&report)))?;
    if args.reading.json {
        print_json(&report)
    } else {
        print_text(&report_text::report(&report))
    }?;
    Ok(DONE)
}

fn write_corrections(table: &Table, path: &Path) -> Result<()> {
    crate::base::files::write_with(path, |out| {
        let mut csv = CsvWriter::new(out);
        csv.row(table.header())?;
        (0..table.rows())
            .try_for_each(|row| csv.row(table.columns().iter().map(|column| column.text(row))))?;
        csv.finish()
    })
}
