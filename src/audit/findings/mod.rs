//! From sums to figures, findings and verdicts.

pub(super) mod compare;
pub(super) mod finding;
pub(super) mod judge;
pub(super) mod paired;
pub(super) mod performance;
pub(super) mod results;
pub(super) mod row;
pub(super) mod statistic;
pub(super) mod two_sample;
