//! Review logs: is the human gate still a gate?

mod autonomy;
mod catalogue;
mod evidence;
mod file;
mod item;
mod notes;
mod summary;
mod tally;
mod world;

pub(crate) use self::autonomy::{Oversight, Stakes, Supervision};
pub(crate) use self::catalogue::{CATALOGUE, Quantity};
pub(crate) use self::file::{FIELDS, LogFile, LogOptions};
pub(crate) use self::summary::{Facts, Part};
pub(crate) use self::world::{EXAMPLE, ReviewSimulator};
