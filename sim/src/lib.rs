//! Seeded worlds that know their own truth.
//!
//! This package is internal to `aided`: any release may change it. It cannot see the intervals that
//! it is used to audit, and works out every truth from its parameters alone.

mod draw;
pub mod experts;
pub mod labels;
pub mod mistakes;
pub mod readers;
pub mod review;
pub mod streams;
pub mod study;
mod wide_stream;
