//! Review logs: is the human gate still a gate?

mod autonomy;
mod catalogue;
mod charts;
mod evidence;
mod file;
mod item;
mod notes;
mod summary;
mod tally;
mod world;

pub(crate) use self::autonomy::{Oversight, Stakes};
pub(crate) use self::catalogue::CATALOGUE;
pub(crate) use self::charts::add_charts;
pub(crate) use self::file::{FIELDS, LogFile};
pub(crate) use self::summary::Facts;
pub(crate) use self::world::{EXAMPLE, WORLD};
