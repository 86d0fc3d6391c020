//! What `verify` found.

use super::Page;
use crate::audit::{FreshTest, Provisos, Verification};
use crate::base::wording::{counted, thousands};
use crate::measure::Verdict;
use crate::render::outline::{ON_TRUST, listing_settings};

pub(crate) fn text(files: &[Verification]) -> String {
    Vec::from_iter(files.iter().map(|found| lay_out(found).text())).join("\n")
}

fn lay_out(found: &Verification) -> Page {
    let file = format!("{}{}", if found.receipt { "the receipt " } else { "" }, found.file);
    // A verdict leads only if it is both recorded and reproduced.
    let (shown, lead) = match (found.verdict, found.recorded_verdict) {
        (Verdict::Pass, Some(recorded)) => {
            (recorded, format!("{}: {file} records this verdict, and is true.", recorded.name()))
        }
        (verdict, recorded) => {
            let recorded = recorded.map_or("no valid verdict", Verdict::name);
            (verdict, format!("NOT REPRODUCED: {file} records {recorded}."))
        }
    };
    let more = found.differences.not_listed as u64;
    let more = (more > 0).then(|| format!("and {} more.", thousands(more)));
    let mut page = Page::saying(lead, Some(shown));
    page.remark(finding(found))
        .bullets(found.differences.listed.iter().cloned().chain(more))
        .provisos(provisos(&found.provisos));
    page
}

fn finding(found: &Verification) -> String {
    let Verification { receipt, cells, cells_run, differences, reason, .. } = found;
    let extent = format!("{cells_run} of its {}", counted(*cells as u64, "cell", "cells"));
    let count = (differences.listed.len() + differences.not_listed) as u64;
    let unlike = counted(count, "difference", "differences");
    let extent = match (found.searches_run, found.searches) {
        (_, 0) => extent,
        (run, all) => {
            let searches = format!("{run} of its {}", counted(all as u64, "search", "searches"));
            if *cells == 0 { searches } else { format!("{extent} and {searches}") }
        }
    };
    if let Some(FreshTest { seed, expectations, simulations }) = found.fresh {
        let (tested, studies) =
            (counted(expectations as u64, "expectation", "expectations"), thousands(simulations));
        let outcome = match (reason, count) {
            (Some(reason), _) => reason.clone(),
            (None, 0) => "They agree with what it records.".into(),
            (None, _) => format!("That shows {unlike}."),
        };
        let of_searches = match (found.searches, found.searches_run) {
            (0, _) => String::new(),
            (_, 0) => " Each search was tested in the worst world that it found. To search anew, run the audit with another --seed.".into(),
            (_, run) => format!(
                " Each search was tested in the worst world that it found, and {} made again with a tenth of the budget.",
                counted(run as u64, "was", "were")
            ),
        };
        return format!(
            "Its {tested} got {studies} fresh simulations, with --seed {seed}. {outcome}{of_searches}"
        );
    }
    match (reason, count) {
        (Some(reason), _) => reason.clone(),
        (None, 0) if *receipt => {
            "Its files are unchanged, and gating them again gives the verdicts that it records."
                .into()
        }
        (None, _) if *receipt => format!("Checking it and its files shows {unlike}."),
        (None, 0) if cells_run < cells || found.searches_run < found.searches => format!(
            "Every figure came out the same, in {extent}. The other cells were not drawn again, but agree with their own counts."
        ),
        (None, 0) => format!("Every figure came out the same, in {extent}."),
        (None, _) => format!("Running {extent} shows {unlike}."),
    }
}

fn provisos(
    Provisos { declarations, filters, rows_dropped, seal, overrides }: &Provisos,
) -> Vec<String> {
    let declared = listing_settings(ON_TRUST, declarations);
    let filtered = listing_settings("The verdict is on the rows that pass these filters", filters);
    declared
        .into_iter()
        .chain(filtered.filter(|_| rows_dropped.is_empty()))
        .chain(rows_dropped.iter().chain(seal).chain(overrides).cloned())
        .collect()
}
