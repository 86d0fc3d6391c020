//! Items and their raters.
