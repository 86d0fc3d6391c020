//! Tells whether people decide better with an AI system than without it, and audits its own intervals.

mod audit;
mod cli;
mod defer;
mod error;
pub mod escalate;
mod examples;
mod files;
mod gate;
pub mod interval;
mod kind;
mod labels;
mod note;
mod plan;
mod render;
mod report;
mod review;
mod study;
mod table;
mod wording;
mod yaml;

pub use cli::run;
pub use error::Error;
