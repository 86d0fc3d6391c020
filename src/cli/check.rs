//! `aided check`.

use std::path::PathBuf;

use super::file_args::FileArgs;
use super::output::{print_json, print_text, remark};
use super::{DONE, Status};
use crate::base::error::Result;
use crate::base::files::{Batch, RunFiles};
use crate::base::spreadsheet;
use crate::base::wording::counted;
use crate::engine::{FileCheck, OpenFile, Opened};
use crate::render::page;

/// Say what a file is and what it can answer
#[derive(clap::Args)]
#[command(after_help = "Example:\n  aided check decisions.csv")]
pub(super) struct Args {
    /// Also check this policy, and read the file by its `input:` settings
    #[arg(long, value_name = "FILE")]
    policy: Option<PathBuf>,
    /// Write the rows as they were understood, as CSV or .xlsx. It never overwrites a file
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    input: FileArgs,
}

pub(super) fn run(Args { policy, out, input }: Args) -> Result<Status> {
    let options = input.options(policy.as_ref(), || RunFiles::default().creates("--out", &out))?;
    Batch::refuse_taken(&out)?;
    let opened = Opened::new(&input.data(), &options, None)?;
    let file = opened.file();
    if let Some(path) = &out {
        // Rows that cannot be understood are the ones that a user most needs to see.
        let rows = file.as_ref().map_or_else(|_| Ok(opened.table.clone()), OpenFile::understood)?;
        let batch = Batch::default();
        spreadsheet::add_table(&batch, path, rows.lines())?;
        batch.create()?;
        remark(&format!(
            "Wrote {} to {}.",
            counted(rows.rows() as u64, "row", "rows"),
            path.display()
        ));
    }
    let found = FileCheck::new(file?.report(&opened.options)?);
    if input.json { print_json(&found) } else { print_text(&page::file_check::text(&found)) }?;
    Ok(DONE)
}
