//! Decisions made with and without the output.

mod accuracy;
mod analysis;
mod answer;
mod assign;
mod catalogue;
mod claims;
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
mod pilot;
mod reader_world;
mod sheet;
mod summary;
mod tallies;
mod values;
mod versus;
mod world;

pub(crate) use self::analysis::Study;
pub(crate) use self::assign::Assignment;
pub(crate) use self::catalogue::{CATALOGUE, entries_for, entry, entry_of};
pub(crate) use self::design::{DeclaredDesign, Design};
pub(crate) use self::example::EXAMPLE;
pub(crate) use self::file::{Loss, OutcomeOptions, ScoreRange, StudyFile, StudyOptions};
pub(crate) use self::pilot::Pilot;
pub(crate) use self::reader_world::ReaderSimulator;
pub(crate) use self::summary::{Facts, Person};
pub(crate) use self::world::StudySimulator;
