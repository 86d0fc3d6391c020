//! Review logs: is the human gate still a gate?

mod autonomy;
mod catalogue;
mod counts;
mod doubts;
mod evidence;
mod fields;
mod file;
mod file_world;
mod item;
mod notes;
mod summary;
mod world;

pub(crate) use self::autonomy::{Oversight, Stakes, Supervision};
pub(crate) use self::catalogue::{CATALOGUE, Quantity};
pub(crate) use self::fields::FIELDS;
pub(crate) use self::file::{LogFile, LogOptions};
pub(crate) use self::summary::{Facts, Part};
pub(crate) use self::world::{EXAMPLE, ReviewSimulator};
