//! `aided table`.

use std::path::{Path, PathBuf};

use super::output::print_with;
use super::{DONE, Status};
use crate::base::error::Result;
use crate::base::files::{self, RunFiles};
use crate::engine::AuditResults;
use crate::render::paper::{self, MOST_DECIMALS, TableFormat};

/// Write every row of an audit as a table for a paper, with Monte Carlo errors
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  aided table results --columns bias,rmse,coverage --out table.tex"
)]
pub(super) struct Args {
    /// An audit's results.json or its folder; - for standard input
    results: PathBuf,
    /// The columns of results.csv to show, after the swept parameters and the method
    #[arg(long, value_name = "A,B,..", value_delimiter = ',')]
    columns: Vec<String>,
    /// What to write [default: latex if --out ends in .tex, or else markdown]
    #[arg(long)]
    format: Option<TableFormat>,
    /// Decimals in each figure [default: enough for two digits of a column's largest error]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(..=i64::from(MOST_DECIMALS)))]
    decimals: Option<u8>,
    /// Write the tables here, and not to standard output
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

pub(super) fn run(args: Args) -> Result<Status> {
    let results = AuditResults::read(&args.results)?;
    let path = Path::new(&results.grid.source);
    let beside = path.parent().filter(|_| path.ends_with("results.json")).map(AuditResults::files);
    RunFiles::default()
        .reads_or_stdin("the results", Some(path))
        .reads("the results", beside.into_iter().flatten())
        .writes("--out", &args.out, paper::is_tables)
        .refuse_overwrite()?;
    let is_tex = args.out.as_ref().and_then(|out| out.extension()).is_some_and(|end| end == "tex");
    let format = args.format.or(is_tex.then_some(TableFormat::Latex)).unwrap_or_default();
    let columns: Vec<_> = args.columns.iter().map(|name| name.trim().to_owned()).collect();
    let tables = paper::tables(&results, &columns, args.decimals, format)?;
    match &args.out {
        Some(path) => files::write(path, tables),
        None => print_with(|out| out.write_all(tables.as_bytes())),
    }
    .map(|()| DONE)
}
