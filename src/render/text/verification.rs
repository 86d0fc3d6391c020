//! What `verify` found, for the terminal.

use crate::audit::{Provisos, Verification};
use crate::base::wording::{counted, thousands};
use crate::measure::Verdict;
use crate::render::terminal::{Text, style_of};

pub(crate) fn describe(files: &[Verification]) -> Text {
    let mut text = Text::default();
    for found in files {
        let file = format!("{}{}", if found.receipt { "the receipt " } else { "" }, found.file);
        // A verdict leads only if it is both recorded and reproduced.
        let (shown, lead) = match (found.verdict, found.recorded_verdict) {
            (Verdict::Pass, Some(recorded)) => (
                recorded,
                format!("{}: {file} records this verdict, and is true.", recorded.name()),
            ),
            (verdict, recorded) => {
                let recorded = recorded.map_or("no valid verdict", Verdict::name);
                (verdict, format!("NOT REPRODUCED: {file} records {recorded}."))
            }
        };
        text.styled(style_of(shown), &lead).indented(&finding(found));
        for difference in &found.differences.listed {
            text.bullet(difference);
        }
        if found.differences.not_listed > 0 {
            text.bullet(&format!("and {} more.", thousands(found.differences.not_listed as u64)));
        }
        for sentence in provisos(&found.provisos) {
            text.paragraph(&sentence);
        }
    }
    text
}

fn finding(found: &Verification) -> String {
    let Verification { receipt, cells, cells_run, differences, reason, .. } = found;
    let extent = format!("{cells_run} of its {}", counted(*cells as u64, "cell", "cells"));
    let count = (differences.listed.len() + differences.not_listed) as u64;
    let unlike = counted(count, "difference", "differences");
    match (reason, count) {
        (Some(reason), _) => reason.clone(),
        (None, 0) if *receipt => {
            "Its files are unchanged, and gating them again gives the verdicts that it records."
                .into()
        }
        (None, _) if *receipt => format!("Checking it and its files shows {unlike}."),
        (None, 0) if cells_run < cells => format!(
            "Every figure came out the same, in {extent}. The other cells were not drawn again, but agree with their own counts."
        ),
        (None, 0) => format!("Every figure came out the same, in {extent}."),
        (None, _) => format!("Running {extent} shows {unlike}."),
    }
}

fn provisos(Provisos { declarations, filters, rows_dropped, overrides }: &Provisos) -> Vec<String> {
    let sentence = |start: &str, settings: &[String]| {
        let quoted: Vec<_> = settings.iter().map(|it| format!("`{it}`")).collect();
        (!quoted.is_empty()).then(|| format!("{start}: {}.", quoted.join(", ")))
    };
    let declared = sentence("The verdict takes these settings on trust", declarations);
    let filtered = sentence("The verdict is on the rows that pass these filters", filters);
    declared
        .into_iter()
        .chain(filtered.filter(|_| rows_dropped.is_empty()))
        .chain(rows_dropped.iter().chain(overrides).cloned())
        .collect()
}
