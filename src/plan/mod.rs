//! People and cases needed.
