//! Metrics, their measured values, and the verdicts that follow from them.

mod answer;
mod bar;
pub(crate) mod chance;
mod doubt;
mod evidence;
mod guard;
mod judging;
mod measured;
mod metric;
mod options;
mod readings;
mod resampling;
mod rule;
mod selection;
pub(crate) mod sign_flips;
mod term;
pub(crate) mod unevenness;
mod verdict;
mod weighing;

pub(crate) use self::answer::Answer;
pub use self::bar::Bar;
pub(crate) use self::doubt::{Alternative, Assumption, Doubt, Rereading};
pub(crate) use self::evidence::{Evidence, NarrowerClaim, PlannedSize, Reading, Source, Summary};
pub(crate) use self::guard::{Excuse, Guard, Luck};
pub use self::measured::Measure;
pub(crate) use self::measured::ReaderAnalysis;
pub(crate) use self::metric::{Decides, Entry, Metric};
pub(crate) use self::options::{Declarations, IntervalOptions};
pub(crate) use self::readings::Readings;
pub(crate) use self::resampling::{Pick, Placebo, Resampling};
pub(crate) use self::rule::Rule;
pub use self::rule::{OtherReading, Ruling};
pub(crate) use self::selection::{Difference, RowSelection, Unselected};
pub(crate) use self::term::{SuitePart, Term};
pub use self::verdict::{Hold, Verdict};
