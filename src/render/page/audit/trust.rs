//! Which methods an audit upheld, in a few sentences.

use std::collections::HashSet;

use indexmap::{IndexMap, IndexSet};

use super::sweep::grouped;
use crate::audit::{AuditResults, Expect, Finding, MethodError, Row, SearchFinding};
use crate::base::wording::{counted, percent, thousands};
use crate::render::page::Page;

/// Which methods were upheld everywhere, and how far the others fell.
pub(super) fn trust(results: &AuditResults) -> Vec<String> {
    let mut sentences = Vec::new();
    let mut methods: IndexMap<String, Vec<&Row>> = IndexMap::new();
    results
        .results
        .iter()
        .filter(|row| !row.is_gated())
        .for_each(|row| methods.entry(row.label()).or_default().push(row));
    for (finding, label) in [
        (Finding::Upheld, "These methods kept their promise in every cell"),
        (Finding::Refuted, "These broke it in at least one cell"),
        (Finding::Unresolved, "These need more replications before the audit can tell"),
    ] {
        let name = |(method, rows): (&String, &Vec<&Row>)| {
            let lowest = rows
                .iter()
                .filter(|row| row.finding == Finding::Refuted)
                .filter_map(|row| row.coverage)
                .reduce(f64::min);
            let fall = lowest
                .map_or(String::new(), |lowest| format!(" (coverage fell to {})", percent(lowest)));
            (rows.iter().map(|row| row.finding).max() == Some(finding))
                .then(|| format!("{method}{fall}"))
        };
        let names: Vec<_> = methods.iter().filter_map(name).collect();
        if !names.is_empty() {
            sentences.push(format!("{label}: {}.", names.join(", ")));
        }
    }
    sentences.extend(without_result(results));
    let failed = Vec::from_iter(results.results.iter().filter(|row| row.errors > 0));
    for (method, rows) in grouped(&failed, Row::label) {
        let errors = rows.iter().map(|row| row.errors).fold(0, u64::saturating_add);
        sentences.extend(rows[0].first_error.iter().map(|MethodError { replication, message }| {
            let (studies, cell) = (counted(errors, "study", "studies"), &rows[0].cell_id);
            format!("{method} failed in {studies}, which count against upholding it. The first error was `{message}`, in cell {cell}, replication {replication}.")
        }));
    }
    let searched = |finding| {
        let methods = results.searches.iter().filter(move |it| it.finding == finding);
        IndexSet::<_>::from_iter(methods.map(|it| {
            if ["wrong_pass", "false_hold"].contains(&&*it.claim) {
                format!("{} through the gate", it.method)
            } else {
                it.method.clone()
            }
        }))
    };
    let refuted = searched(SearchFinding::Refuted);
    let others = &searched(SearchFinding::NotFound) - &refuted;
    for (label, methods) in [
        ("A search found a counter-example to", refuted),
        ("It proves nothing, but no search found a counter-example to", others),
    ] {
        sentences.extend(
            (!methods.is_empty())
                .then(|| format!("{label}: {}.", Vec::from_iter(methods).join(", "))),
        );
    }
    sentences
}

/// How many studies each method left without an interval. A method can look better than it is by
/// giving none where it would miss.
fn without_result(results: &AuditResults) -> Option<String> {
    let mut methods: IndexMap<String, [u64; 2]> = IndexMap::new();
    for row in &results.results {
        let [undefined, all] = methods.entry(row.label()).or_default();
        *undefined = undefined.saturating_add(row.undefined);
        *all = all.saturating_add(row.replications);
    }
    let counts = methods.iter().filter(|(_, [undefined, _])| *undefined > 0);
    let counts: Vec<_> = counts
        .map(|(method, &[undefined, all])| {
            format!("{} of {} by {method}", thousands(undefined), thousands(all))
        })
        .collect();
    let lacking = Row::what_is_undefined(&results.results)?;
    Some(format!(
        "Some studies gave {lacking}, and are left out of the findings: {}.",
        counts.join("; ")
    ))
}

/// The worst that the gate did in the cells that are expected to hold.
pub(super) fn trust_in_gate(page: &mut Page, results: &AuditResults) {
    let entries = results.grid.blocks.iter().flat_map(|block| {
        let expected =
            block.intervals.iter().enumerate().filter(|it| it.1.expect == Some(Expect::Holds));
        expected.map(move |(at, _)| (&block.name, at))
    });
    let entries: HashSet<_> = entries.collect();
    let most = |claim: &str, what: &str| {
        let rows = results
            .results
            .iter()
            .filter(|row| row.claim == claim && entries.contains(&(&row.block, row.interval)));
        let most = rows.filter_map(|row| row.measured).reduce(f64::max)?;
        Some(format!("{what} at most {} of files", percent(most)))
    };
    let parts = [most("wrong_pass", "wrongly passes"), most("false_hold", "falsely holds")];
    let parts: Vec<_> = parts.into_iter().flatten().collect();
    if !parts.is_empty() {
        page.remark(format!(
            "In the cells that are expected to hold, the gate {}.",
            parts.join(", and ")
        ));
    }
}
