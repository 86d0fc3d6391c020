//! The other ways in which the typed table of a study can be read.

mod absent;
mod columns;
mod gaps;
mod second_look;
mod stray;

pub(super) use self::absent::{AbsentRows, Lacking};
pub(super) use self::gaps::gaps_in_order;
pub(super) use self::stray::StrayLabels;
