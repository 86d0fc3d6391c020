//! Simulating many studies to see how often each interval keeps its promise.
//!
//! A [`Grid`] is laid out as a [`Schedule`] of cells. The runner adds each replication's
//! [`TrialOutcome`] to integer sums, which do not depend on threads, shards or stops. The sums then
//! become [`AuditResults`].

mod cell_parameters;
mod check;
mod compare;
mod corrections;
mod difference;
mod drawing;
mod estimates;
mod extend;
mod file_world;
mod finding;
mod folder;
mod gate;
mod grid;
mod grid_file;
mod judge;
mod kind_fields;
mod layout;
mod looks;
mod outside;
mod own_method;
mod paired;
mod performance;
mod program;
mod progress;
mod recount;
mod redraw;
mod registry;
mod results;
mod row;
mod runner;
mod schedule;
mod setting;
mod shipped;
mod statistic;
mod store;
mod stored;
mod sums;
mod table;
mod two_sample;
mod verification;
mod verify;
mod world;
pub(crate) mod worst_case;

pub use self::check::Expect;
pub(crate) use self::check::{IntervalCheck, MethodInput};
pub use self::compare::{Change, Comparison, RowName, compare};
pub(crate) use self::difference::differences;
pub(crate) use self::file_world::{FileSimulator, FileWorld};
pub use self::finding::Finding;
pub(crate) use self::gate::{GateOutcome, Gates};
pub(crate) use self::grid::{Grid, GridBlock};
pub(crate) use self::looks::{LookedAt, Looks};
pub(crate) use self::outside::unboxed;
pub use self::own_method::{CallerError, IntervalMethod, MethodAnswer, SimulatedStudy};
pub use self::paired::Paired;
pub use self::performance::{Measures, Performance};
pub(crate) use self::program::Programs;
pub use self::program::small_seed;
pub(crate) use self::progress::{Progress, Shard};
pub(crate) use self::redraw::Redrawn;
pub(crate) use self::registry::{OutsideWorld, Registry};
pub use self::results::{AuditResults, Expectation};
pub use self::row::Row;
pub(crate) use self::runner::{Keeping, PIECE_SECONDS, ReplayedRow, Runner, Watcher};
pub(crate) use self::schedule::{MOST_REPLICATIONS, Schedule};
pub(crate) use self::shipped::SHIPPED;
pub(crate) use self::statistic::{Observed, STATISTICS, Statistic};
pub(crate) use self::store::Store;
pub(crate) use self::stored::Stored;
pub(crate) use self::table::{flatten, plain};
pub use self::verification::{Differences, Provisos, Verification};
pub use self::verify::Selection;
pub use self::world::Parameters;
pub(crate) use self::world::{
    Cell, Claim, Description, Disclosure, Refusal, Simulator, TrialOutcome, Trials,
    parse_parameters,
};

#[cfg(test)]
mod tests;
