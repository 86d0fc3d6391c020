//! Decisions made with and without the output.

mod analysis;
mod assign;
mod catalogue;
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
mod sheet;
mod summary;
mod tallies;
mod values;
mod world;

pub(crate) use self::analysis::Study;
pub(crate) use self::assign::Assignment;
pub(crate) use self::catalogue::{CATALOGUE, entries_for, entry};
pub(crate) use self::design::Design;
pub(crate) use self::example::EXAMPLE;
pub(crate) use self::file::{StudyFile, StudyOptions};
pub(crate) use self::pilot::Pilot;
pub(crate) use self::summary::{Facts, Person};
pub(crate) use self::world::StudySimulator;
