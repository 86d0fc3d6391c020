//! Decisions made with and without the output.

mod file;
mod terms;
