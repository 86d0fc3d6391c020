//! The other ways in which the typed table of a study can be read.

mod absent;
mod gaps;
pub(super) mod left_out;
mod stray;

pub(super) use self::absent::AbsentRows;
pub(super) use self::gaps::gaps_in_order;
pub(super) use self::stray::StrayLabels;
