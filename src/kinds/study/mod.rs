//! Decisions made with and without the output.

mod assign;
mod catalogue;
mod estimator;
mod evidence;
mod file;
mod forecast;
mod pilot;
mod sheet;
mod summary;
mod terms;
mod values;
mod world;

pub(crate) use self::assign::Assignment;
pub(crate) use self::catalogue::{CATALOGUE, entry};
pub(crate) use self::file::StudyFile;
pub(crate) use self::pilot::Pilot;
pub(crate) use self::sheet::{Vocabulary, write_sheet};
pub(crate) use self::summary::{Facts, Person};
pub(crate) use self::world::WORLD;
