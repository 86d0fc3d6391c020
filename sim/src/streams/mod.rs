//! Streams of cases for escalation.
