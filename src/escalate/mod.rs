//! Chooses which cases a person must see, so that the mistakes that slip through stay under a
//! tolerance, and learns from the person's answers so that it asks less.
//!
//! Start with [`Escalator`].

mod account;
mod basis;
mod care;
pub(crate) mod choices;
mod correction;
mod cross_gate;
mod drift;
mod escalator;
mod example;
pub(crate) mod file;
pub(crate) mod live;
mod normal;
mod opinion;
pub(crate) mod policy;
mod rectifier;
pub(crate) mod replay;
mod rule;
pub(crate) mod run_report;
mod share;
mod split;
mod spot_checks;
mod state;
mod tracking;
pub(crate) mod trial;
mod yardstick;

pub use escalator::{Decision, Escalator};
pub(crate) use example::{DRIFT_EXAMPLE, EXAMPLE};
pub use policy::{Policy, Settings};
