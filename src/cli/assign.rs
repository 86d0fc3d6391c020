//! `aided assign`.

use std::path::PathBuf;

use super::file_args::with_files_of;
use super::input_flags::InputFlags;
use super::output::{print_with, remark};
use super::{DONE, Status};
use crate::base::error::{Error, Result};
use crate::base::files::{self, RunFiles};
use crate::base::wording::counted;
use crate::kinds::study::Assignment;
use crate::table::Table;

/// Draw each person's random split and order, as a sheet to fill in
#[derive(clap::Args)]
#[command(after_help = "Example:\n  aided assign cases.csv --people 40 --seed 7 --out sheet.csv")]
pub(super) struct Args {
    /// A table with the column `case`, and usually `reference` and `output`; - for standard input
    cases_file: PathBuf,
    /// How many people will take part
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    people: u32,
    /// Choose it before looking at any split, and keep it with the study's records
    #[arg(long, value_name = "N")]
    seed: u64,
    /// Write the sheet here, and not to standard output; never overwrites
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    input: InputFlags<false>,
}

pub(super) fn run(args: Args) -> Result<Status> {
    with_files_of(&args.input.0, RunFiles::default())
        .reads_or_stdin("the cases", Some(&args.cases_file))
        .writes("--out", &args.out)
        .refuse_overwrite()?;
    if let Some(path) = args.out.as_ref().filter(|path| files::would_replace(path)) {
        let error = Error::new("it exists already, and may hold decisions");
        return Err(error.in_file(path.display()).fix("choose another name"));
    }
    let options = args.input.0.for_reader();
    let cases = Table::read(&args.cases_file, &options)?.with_joins(&options)?;
    let assignment = Assignment::new(cases, &options)?;
    match &args.out {
        Some(path) => files::write_with(path, |out| assignment.write(args.people, args.seed, out))?,
        None => print_with(|out| assignment.write(args.people, args.seed, out))?,
    }
    let (people, cases) = (counted(args.people.into(), "person", "people"), assignment.cases());
    let blanks =
        if assignment.has_references() { "`decision`" } else { "`decision` and `reference`" };
    remark(&format!("Assigned {cases} cases to each of {people}. Fill in {blanks}."));
    remark(
        "The sheet is for the organiser: show people the output on `with` rows only, and no reference.",
    );
    Ok(DONE)
}
