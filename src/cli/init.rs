//! `aided init`.

use std::path::{Path, PathBuf};

use clap::builder::PossibleValuesParser;

use super::output::print_text;
use super::{DONE, Status};
use crate::base::error::Result;
use crate::base::wording::unknown;
use crate::render::page::Page;
use crate::worlds::EXAMPLES;

/// Write an example to try. It never overwrites a file
#[derive(clap::Args)]
#[command(after_help = "Example:\n  aided init my-study")]
pub(super) struct Args {
    /// The folder to write in
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// The example to write
    #[arg(long, value_name = "NAME", default_value = EXAMPLES[0].name)]
    #[arg(value_parser = PossibleValuesParser::new(EXAMPLES.iter().map(|example| example.name)))]
    example: String,
}

pub(super) fn run(args: Args) -> Result<Status> {
    let example = EXAMPLES.iter().find(|example| example.name == args.example);
    let example = example.ok_or_else(|| unknown("example", &args.example, &[]))?;
    let names = example.write_in(&args.dir)?;
    // A folder stands for all the files in it.
    let mut names: Vec<&str> =
        names.iter().filter_map(|name| name.split_inclusive('/').next()).collect();
    names.dedup();
    let last = names.pop().unwrap_or_default();
    let names =
        if names.is_empty() { last.into() } else { format!("{} and {last}", names.join(", ")) };
    let mut page = Page::saying(format!("Wrote {names}: {}.", example.story), None);
    page.paragraph("Next:");
    if args.dir != Path::new(".") {
        page.command(format!("cd {}", crate::table::shell_word(&args.dir.to_string_lossy())));
    }
    print_text(&example.next.iter().copied().fold(&mut page, Page::command).text())?;
    Ok(DONE)
}
