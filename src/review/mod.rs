//! Review logs: is the human gate still a gate?

mod autonomy;
pub(crate) mod catalogue;
pub(crate) mod counts;
mod doubts;
mod evidence;
mod fields;
pub(crate) mod file;
pub(crate) mod item;
pub(crate) mod notes;
mod resampling;
mod summary;

pub(crate) use self::autonomy::{Oversight, Stakes, Supervision};
pub(crate) use self::catalogue::{CATALOGUE, Quantity};
pub(crate) use self::fields::FIELDS;
pub(crate) use self::file::{LogFile, LogOptions};
pub(crate) use self::summary::{Facts, Part};
