//! Synthetic experts.
