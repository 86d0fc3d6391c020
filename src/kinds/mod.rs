//! The kinds of file. Each has a reader, a typed table, a catalogue of metrics and a world.

pub(crate) mod labels;
pub(crate) mod review;
pub(crate) mod study;
