//! A report for the terminal.

use crate::base::wording::counted;
use crate::engine::{FileCheck, Report, Verdict};
use crate::render::terminal::{Text, style_of};

/// The notes that name decisions which the user may still be able to get.
const NOTES_TO_ACT_ON: [&str; 2] = ["not_returned", "answers_empty"];

/// The output of `gate`: the verdict, each rule, and what to do next.
pub(crate) fn verdict(report: &Report, has_receipt: bool) -> Text {
    let mut text = rulings(report);
    let (urgent, others): (Vec<_>, Vec<_>) =
        report.notes.iter().partition(|note| NOTES_TO_ACT_ON.contains(&&*note.code));
    for note in urgent {
        text.paragraph(&note.message);
    }
    let step = match report.verdict {
        Some(Verdict::Pass) if has_receipt => {
            "Keep the receipt with its files, so that `aided verify` can check it later."
        }
        Some(Verdict::Pass) => "To keep a record that an auditor can check, use --receipt FILE.",
        Some(Verdict::Fail) => {
            "Mend what the broken rule measures, and then test again on new data."
        }
        Some(Verdict::ManualReview) => {
            "Follow the advice under each MANUAL_REVIEW, and run the gate again."
        }
        Some(Verdict::InsufficientEvidence) | None => {
            "Collect the evidence that each open rule lacks."
        }
    };
    let notes = match others.len() {
        0 => String::new(),
        count => format!(" and {}", counted(count as u64, "note", "notes")),
    };
    text.paragraph(&format!("Next: {step} Add --verbose to see every measure{notes}."));
    if let Some(command) = &report.plan_command {
        text.paragraph("This plans a study that would settle it:").command(command);
    }
    text
}

/// The headline and, for a gate, each rule and what it takes on trust.
fn rulings(report: &Report) -> Text {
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
    text
}

/// The output of `report`, and of `gate --verbose`.
pub(crate) fn report(report: &Report) -> Text {
    let mut text = rulings(report);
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
        text.heading("A rule on these metrics can be decided")
            .indented(&report.can_decide.join(", "));
    }
    let mut obstacles: indexmap::IndexMap<&str, Vec<&str>> = indexmap::IndexMap::new();
    for (name, reason) in found.cannot_decide() {
        obstacles
            .entry(reason.split_inclusive(". ").next().unwrap_or(reason).trim_end())
            .or_default()
            .push(name);
    }
    text.heading("A rule on these cannot be decided");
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
