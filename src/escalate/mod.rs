//! Risk-controlled escalation.
