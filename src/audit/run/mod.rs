//! Drawing the replications of a schedule, and adding them up.

pub(super) mod drawing;
pub(super) mod estimates;
pub(super) mod gate;
pub(super) mod moments;
pub(super) mod outcome;
pub(super) mod outside;
pub(super) mod own_method;
pub(super) mod paired_sums;
pub(super) mod program;
pub(super) mod progress;
pub(super) mod redraw;
pub(super) mod registry;
pub(super) mod runner;
pub(super) mod sums;
pub(super) mod world;
