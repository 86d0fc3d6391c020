//! How the intervals of a report or a rule are to be taken.

use crate::interval::{Confidence, Method};

/// How intervals are to be taken.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct IntervalOptions {
    pub confidence: Confidence,
    /// For the metrics that take it. The others keep their default.
    pub method: Option<Method>,
    pub declared: Declarations,
}

/// What the author of a rule vouches for, which no file can show.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Declarations {
    pub cases_assigned_at_random: bool,
    pub allow_approximate: bool,
    /// The rule is meant to have a bar that no value can break.
    pub cannot_fail: bool,
    pub no_period_effect: bool,
    /// The workflow that ships has a second look too.
    pub second_look: bool,
}
