//! Each result as text for a terminal.

pub(crate) mod audit;
pub(crate) mod comparison;
mod deferral;
mod escalation;
mod experts;
mod live_run;
pub(crate) mod metrics;
pub(crate) mod plan;
pub(crate) mod report;
mod routing;
pub(crate) mod verification;
pub(crate) mod worst_case;

/// A share as a percentage, or a dash when there is none.
fn percent(share: Option<f64>) -> String {
    share.map_or("-".into(), |share| format!("{:.1}%", 100.0 * share))
}
