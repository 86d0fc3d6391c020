//! Tells whether people decide better with an AI system than without it, and audits its own intervals.
//!
//! Start with [`engine`], which has a function for each command. [`interval`] bounds a mean or a
//! rate, and [`escalate`] chooses the cases that a person must see. The command line and `render` are
//! the default feature `cli`, which a library can turn off.

#![warn(missing_docs)]
// Much of the crate's private code serves only the command line.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod assign;
mod audit;
mod base;
#[cfg(feature = "cli")]
mod cli;
mod defer;
pub mod engine;
pub mod escalate;
pub mod interval;
mod labels;
mod measure;
mod plan;
#[cfg(feature = "cli")]
pub mod render;
mod review;
#[cfg(feature = "serve")]
mod serve;
mod store;
mod study;
mod table;
mod worlds;

pub use base::error::{Error, ErrorKind};
#[cfg(feature = "cli")]
pub use cli::run;
