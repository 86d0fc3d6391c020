//! Tells whether people decide better with an AI system than without it, and audits its own intervals.

mod cli;
mod defer;
mod error;
pub mod escalate;
mod examples;
mod files;
mod gate;
pub mod interval;
mod kind;
mod note;
mod render;
mod report;
mod study;
mod table;
mod wording;
mod yaml;

pub use cli::run;
pub use error::Error;
