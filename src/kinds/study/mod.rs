//! Decisions made with and without the output.

mod accuracy;
mod analysis;
mod answer;
mod assign;
mod catalogue;
mod claims;
mod counted;
mod decisions;
mod design;
mod doubts;
mod estimator;
mod evidence;
mod example;
mod file;
mod file_world;
mod forecast;
mod guards;
mod layout;
mod narrower;
mod pilot;
mod reader_world;
mod sheet;
mod summary;
mod tallies;
mod team_example;
mod team_world;
mod values;
mod versus;
mod workflow;
mod world;

pub(crate) use self::analysis::Study;
pub(crate) use self::answer::{answer_to_rules, speaks_for};
pub use self::assign::Assignment;
pub(crate) use self::assign::{Draw, Showing, read_names};
pub(crate) use self::catalogue::{CATALOGUE, Entry, entries_for, entry, entry_of};
pub use self::design::StudyDesign;
pub(crate) use self::design::{DeclaredDesign, Design};
pub(crate) use self::example::EXAMPLE;
pub(crate) use self::file::{
    Arms, Loss, OutcomeOptions, ScoreRange, StudyFile, StudyOptions, with_returned_sheets,
};
pub(crate) use self::pilot::Pilot;
pub(crate) use self::reader_world::ReaderSimulator;
pub(crate) use self::summary::{Facts, Person};
pub(crate) use self::team_example::TEAM_EXAMPLE;
pub(crate) use self::team_world::TeamSimulator;
pub(crate) use self::workflow::{Workflow, serves as workflow_serves};
pub(crate) use self::world::StudySimulator;
