//! Metrics, their measured values, and the verdicts that follow from them.

mod bar;
pub(crate) mod chance;
mod evidence;
mod measured;
mod metric;
mod rule;
mod verdict;

pub use self::bar::Bar;
pub(crate) use self::evidence::{
    Declarations, Evidence, Forecast, IntervalOptions, Source, Summary, after_the_fact,
};
pub use self::measured::Measure;
pub(crate) use self::metric::{Decides, Entry, Metric};
pub(crate) use self::rule::Rule;
pub use self::rule::Ruling;
pub use self::verdict::{Hold, Verdict};
