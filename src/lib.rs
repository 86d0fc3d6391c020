//! Tells whether people decide better with an AI system than without it, and audits its own intervals.

mod audit;
mod base;
mod cli;
mod defer;
mod engine;
pub mod escalate;
pub mod interval;
mod kinds;
mod measure;
mod plan;
mod render;
mod table;

pub use base::error::Error;
pub use cli::run;
