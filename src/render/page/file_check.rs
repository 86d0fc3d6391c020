//! What `check` shows: what the file is and what it can answer, without any result.

use indexmap::{IndexMap, IndexSet};

use super::Page;
use crate::engine::FileCheck;

pub(crate) fn text(found: &FileCheck) -> String {
    let report = &found.report;
    let mut page = Page::saying(report.outline().description, None);
    if report.can_decide.is_empty() {
        page.paragraph("No rule can be decided on it.");
    }
    page.heading("A rule on these metrics can be decided").remark(report.can_decide.join(", "));
    let mut obstacles: IndexMap<&str, Vec<&str>> = IndexMap::new();
    for (name, reason) in found.cannot_decide() {
        let first_sentence = reason.split_inclusive(". ").next().unwrap_or(reason).trim_end();
        obstacles.entry(first_sentence).or_default().push(name);
    }
    page.heading("A rule on these cannot be decided").bullets(
        obstacles
            .iter()
            .map(|(reason, names)| format!("{}: {reason}", by_outcome(names).join(", "))),
    );
    if let Some(by) = &report.by {
        let groups = report.groups.iter();
        page.heading(format!("Groups by {by}"))
            .bullets(groups.map(|(value, it)| format!("{value}: {}", it.outline().description)));
    }
    page.heading("Notes").bullets(report.note_lines()).text()
}

/// The names, with one entry in place of all the metrics of an outcome that the file does not record.
fn by_outcome(names: &[&str]) -> Vec<String> {
    let entry = |&name: &&str| {
        let outcome = name.split('_').next().unwrap_or(name);
        let is_whole = ["difference", "with_per_person"]
            .iter()
            .all(|claim| names.contains(&&*format!("{outcome}_{claim}")));
        if is_whole && outcome != "accuracy" { format!("{outcome}_*") } else { name.into() }
    };
    names.iter().map(entry).collect::<IndexSet<_>>().into_iter().collect()
}
