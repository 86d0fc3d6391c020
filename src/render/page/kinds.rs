//! What each kind of file adds to its report's page.

use super::{Page, study};
use crate::engine::{Facts, Report};

/// Adds the kind's own headings and charts, between the rules and the measures.
pub(super) fn add_charts(page: &mut Page, report: &Report) {
    match &report.facts {
        Facts::Study(facts) => study::add_charts(page, facts, report),
        Facts::Review(facts) => crate::kinds::review::add_charts(page, facts, report),
        Facts::Labels(facts) => crate::kinds::labels::add_charts(page, facts),
    }
}
