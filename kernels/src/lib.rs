//! The loops in which an audit spends its time. Each gives the same bits on every processor.
//!
//! They are a package of their own so that tests can have them fully optimised, without the wait of
//! optimising everything else. It is internal to `aided`: any release may change it.

pub mod betting;
pub mod gaffke;
mod groups;
pub mod lanes;
pub mod matrix;
pub mod root;
pub mod sinkhorn;
pub mod waves;

pub use groups::{Group, group, merge_equal};

/// Bounds are moved outward by this share of their size, which is more than the solvers' error.
pub const OUTWARD: f64 = 1e-11;

/// A solver reached the cap on its steps, or met a value that is no number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unsettled;

pub type Result<T> = std::result::Result<T, Unsettled>;
