//! `aided reference`.

use clap::builder::PossibleValuesParser;

use super::output::print_text;
use super::{DONE, Status};
use crate::base::error::Result;
use crate::render::page::reference;

/// Look up metrics, settings, notes, the team file, or the parameters of a world
#[derive(clap::Args)]
#[command(after_help = "Example:\n  aided reference settings\n  aided reference study")]
pub(super) struct Args {
    /// What to list [default: everything]
    #[arg(value_parser = PossibleValuesParser::new(reference::topics()))]
    topic: Option<String>,
}

pub(super) fn run(Args { topic }: Args) -> Result<Status> {
    let topics = topic.map_or_else(reference::topics, |it| vec![it]);
    print_text(&Vec::from_iter(topics.iter().map(|it| reference::text(it))).join("\n"))
        .map(|()| DONE)
}
