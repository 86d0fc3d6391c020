//! The deferral benchmark.
