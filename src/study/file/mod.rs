//! From a table to a study.
