//! A report for the terminal.

use crate::engine::{FileCheck, Report};
use crate::render::terminal::{Text, style_of};

/// The output of `report` and of `gate`.
pub(crate) fn report(report: &Report) -> Text {
    let mut text = Text::default();
    match report.verdict {
        Some(verdict) => text.styled(style_of(verdict), &report.headline()),
        None => text.heading(&report.headline()),
    };
    for rule in &report.rules {
        text.styled(
            style_of(rule.verdict),
            &format!("{}  {}: {}", rule.verdict.name(), rule.id, rule.statement()),
        );
        text.indented(&rule.reason);
    }
    for proviso in report.provisos() {
        text.paragraph(&proviso);
    }
    if report.verdict.is_some() {
        text.paragraph(&report.answer);
    }
    let outline = report.outline();
    let cautions = outline.cautions;
    text.paragraph(&outline.description);
    for table in outline.into_tables(report) {
        text.heading(&table.title).table(&table.header, &table.rows);
    }
    notes(&mut text, report);
    text.heading("Keep in mind");
    for caution in cautions {
        text.bullet(caution);
    }
    text
}

/// The output of `check`: what the file is and what it can answer, without any result.
pub(crate) fn check(found: &FileCheck) -> Text {
    let report = &found.report;
    let mut text = Text::default();
    text.heading(&report.outline().description);
    if report.can_decide.is_empty() {
        text.paragraph("No rule can be decided on it.");
    } else {
        text.heading("A rule can be decided on").indented(&report.can_decide.join(", "));
    }
    let mut obstacles: indexmap::IndexMap<&str, Vec<&str>> = indexmap::IndexMap::new();
    for (name, reason) in found.cannot_decide() {
        obstacles
            .entry(reason.split_inclusive(". ").next().unwrap_or(reason).trim_end())
            .or_default()
            .push(name);
    }
    text.heading("Not on");
    for (reason, names) in obstacles {
        text.bullet(&format!("{}: {reason}", by_outcome(&names).join(", ")));
    }
    if let Some(by) = &report.by {
        text.heading(&format!("Groups by {by}"));
        for (value, group) in &report.groups {
            text.bullet(&format!("{value}: {}", group.outline().description));
        }
    }
    notes(&mut text, report);
    text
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
    names.iter().map(entry).collect::<indexmap::IndexSet<_>>().into_iter().collect()
}

fn notes(text: &mut Text, report: &Report) {
    let lines = report.note_lines();
    if !lines.is_empty() {
        text.heading("Notes");
    }
    for line in lines {
        text.bullet(&line);
    }
}
