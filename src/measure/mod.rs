//! Metrics, their measured values, and the verdicts that follow from them.

mod bar;
pub(crate) mod chance;
mod measured;
mod metric;
mod verdict;

pub(crate) use self::bar::Bar;
pub(crate) use self::measured::Measure;
pub(crate) use self::metric::{Decides, Entry, Metric};
pub(crate) use self::verdict::{Hold, Verdict};
