//! Simulating many studies to see how often each interval keeps its promise.
//!
//! A [`Grid`] is laid out as a [`Schedule`] of cells. The runner adds each replication's
//! [`TrialOutcome`] to integer sums, which do not depend on threads, shards or stops. The sums then
//! become [`AuditResults`].

mod findings;
mod grid;
mod run;
mod search;
mod stored;
pub(crate) mod worst_case;

pub use self::findings::compare::{Change, Comparison, RowName, compare};
pub use self::findings::finding::Finding;
pub use self::findings::judge::Expectation;
pub use self::findings::paired::Paired;
pub use self::findings::performance::Performance;
pub use self::findings::results::AuditResults;
pub use self::findings::row::Row;
pub(crate) use self::findings::statistic::{Observed, STATISTICS, Statistic};
pub use self::grid::check::Expect;
pub(crate) use self::grid::check::{IntervalCheck, MethodInput, Through};
pub(crate) use self::grid::layout::MOST_REPLICATIONS;
pub(crate) use self::grid::likeness::{LikeRule, Likeness};
pub(crate) use self::grid::looks::{LookedAt, Looks};
pub use self::grid::measures::Measures;
pub(crate) use self::grid::schedule::{Part, Schedule};
pub(crate) use self::grid::shipped::SHIPPED;
pub(crate) use self::grid::{Grid, GridBlock};
pub(crate) use self::run::gate::Gates;
pub use self::run::outcome::MethodError;
pub(crate) use self::run::outcome::{GateOutcome, Promise, TrialOutcome};
pub(crate) use self::run::outside::unboxed;
pub use self::run::own_method::{CallerError, IntervalMethod, MethodAnswer, SimulatedStudy};
pub(crate) use self::run::program::Programs;
pub use self::run::program::small_seed;
pub(crate) use self::run::progress::{Progress, Shard};
pub(crate) use self::run::redraw::Redrawn;
pub(crate) use self::run::registry::{OutsideWorld, Registry};
pub(crate) use self::run::runner::{Keeping, PIECE_SECONDS, ReplayedRow, Runner, Watcher};
pub use self::run::world::Parameters;
pub(crate) use self::run::world::{
    Cell, Description, Disclosure, Refusal, Simulator, Trials, parameters_of, parse_parameters,
};
pub use self::search::{FoundWorld, Search, SearchError, SearchFinding, Side, Slice, SlicePoint};
pub(crate) use self::stored::Stored;
pub(crate) use self::stored::difference::differences;
pub(crate) use self::stored::store::Store;
pub(crate) use self::stored::table::{flatten, plain};
pub use self::stored::verification::{Differences, FreshTest, Provisos, Verification};
pub use self::stored::verify::Selection;
pub use self::worst_case::{Population, WorstCase};

#[cfg(test)]
mod tests;
