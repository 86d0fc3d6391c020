//! Proposals and their reviewers.
