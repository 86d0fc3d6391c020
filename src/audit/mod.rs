//! Simulating many studies to see how often each interval keeps its promise.
//!
//! A [`Grid`] is laid out as a [`Schedule`] of cells. The runner adds each replication's [`Outcome`] to
//! integer sums, which do not depend on threads, shards or stops, and the sums become [`Results`].

mod difference;
mod finding;
mod folder;
mod grid;
mod grid_file;
mod judge;
mod outside;
mod progress;
mod recount;
mod results;
mod row;
mod runner;
mod schedule;
mod settings;
mod shipped;
mod stored;
mod sums;
mod table;
pub(crate) mod text;
mod verify;
mod world;
pub(crate) mod worst_case;

pub(crate) use self::finding::Finding;
pub(crate) use self::grid::{Block, Check, Expect, Grid, Input};
pub(crate) use self::progress::{Progress, Shard, Store};
pub(crate) use self::results::{Expectation, Results};
pub(crate) use self::row::Row;
pub(crate) use self::runner::Runner;
pub(crate) use self::schedule::Schedule;
pub(crate) use self::shipped::SHIPPED;
pub(crate) use self::stored::Stored;
pub(crate) use self::verify::{Selection, Verification};
pub(crate) use self::world::{
    Cell, Claim, Description, Outcome, Parameters, Refusal, Trials, World, parse_parameters,
};

#[cfg(test)]
mod tests;
