//! What `report` and `gate` show, for any kind of file.

use super::{Block, Check, Highlight, Page, labels, review, study, terms};
use crate::base::wording::{capitalised, counted};
use crate::engine::{Facts, Report};
use crate::interval::Interval;
use crate::measure::{Measure, Metric, Ruling, Verdict};
use crate::render::chart::{Axis, Figure, Intervals, Span, Tone, Unit};
use crate::render::shareable::LEFT_OUT;
use crate::study::gain_of;

/// A chart of more groups than this is left to its table.
const MOST_GROUPS: usize = 60;
const MOST_TILES: usize = 4;
/// The notes that name decisions which the user may still be able to get.
const NOTES_TO_ACT_ON: [&str; 2] = ["not_returned", "answers_empty"];

/// Only a report that was just made from its files has a page with names.
pub(crate) fn page(report: &Report) -> Page {
    let without_names = lay_out(&report.shareable(), true);
    match report.input {
        Some(_) => Page { without_names: Some(without_names.into()), ..lay_out(report, true) },
        None => without_names,
    }
}

/// What `report` prints, and `gate --verbose`.
pub(crate) fn text(report: &Report, is_verbose: bool) -> String {
    let mut page = lay_out(report, false);
    if !is_verbose && page.blocks.iter().any(|it| matches!(it, Block::Aside(_))) {
        page.paragraph("Add --verbose to see the other claims and methods.");
    }
    page.text_with_asides(is_verbose)
}

/// What `gate` prints: the verdict, each rule, and what to do next.
pub(crate) fn verdict(report: &Report, has_receipt: bool) -> String {
    let mut page = Page::saying(report.headline(), report.verdict);
    for (place, rule) in report.rules.iter().enumerate() {
        let is_as_before =
            report.rules[..place].last().is_some_and(|last| last.terms == rule.terms);
        let terms = if is_as_before {
            "Its terms are the same.".into()
        } else {
            terms::briefly(&rule.terms)
        };
        page.check(plain_check(rule)).remark(terms);
    }
    page.provisos(report.provisos());
    let (urgent, others): (Vec<_>, Vec<_>) =
        report.notes.iter().partition(|note| NOTES_TO_ACT_ON.contains(&&*note.code));
    for note in urgent {
        page.paragraph(&note.message);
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
            "Answer the question under each MANUAL_REVIEW, or mend the file, and run the gate again."
        }
        Some(Verdict::InsufficientEvidence) | None => {
            "Collect the evidence that each open rule lacks."
        }
    };
    let notes = match others.len() {
        0 => String::new(),
        count => format!(" and {}", counted(count as u64, "note", "notes")),
    };
    page.paragraph(format!("Next: {step} Add --verbose to see every measure{notes}."));
    if let Some(command) = &report.plan_command {
        page.paragraph("This plans a study that would settle it:").command(command);
    }
    page.text()
}

fn lay_out(report: &Report, has_charts: bool) -> Page {
    let outline = report.outline();
    let mut subject = capitalised(report.facts.kind().title());
    subject.extend(report.input.iter().map(|input| format!(": {}", input.name)));
    let mut page = Page::new(subject, report.headline());
    page.verdict = report.verdict;
    if report.verdict.is_some() {
        page.paragraph(&report.answer);
    }
    page.paragraph(&outline.description);
    if has_charts && report.input.is_none() {
        page.provisos(vec![LEFT_OUT.into()]);
    }
    match report.verdict {
        Some(_) => page.highlights(
            report.rules.iter().take(MOST_TILES).filter_map(|rule| tile_of_rule(report, rule)),
        ),
        None => page.highlights(
            outline
                .leading
                .iter()
                .filter(|it| report.is_main(it))
                .filter_map(|metric| tile_of_measure(report, metric)),
        ),
    };

    page.heading("Rules");
    for rule in &report.rules {
        page.check(check(report, rule));
    }
    page.provisos(report.provisos());
    terms::add_table(&mut page, &report.rules);
    page.heading("Notes").bullets(report.note_lines());
    match &report.facts {
        _ if !has_charts => {}
        Facts::Study(facts) => study::add_charts(&mut page, facts, report),
        Facts::Review(facts) => review::add_charts(&mut page, facts, report),
        Facts::Labels(facts) => labels::add_charts(&mut page, facts, report),
    }
    if let Some(by) = &report.by {
        page.heading(format!("Groups by {by}"))
            .figures(outline.leading.iter().filter_map(|metric| groups(report, by, metric)));
    }
    page.heading("Every measure");
    let (cautions, aside) = (outline.cautions, outline.aside(report));
    for table in outline.into_tables(report) {
        page.table(table);
    }
    page.aside(aside);
    if let (Facts::Study(facts), true) = (&report.facts, has_charts) {
        super::claims::add_fold(&mut page, facts, report);
    }
    page.heading("Keep in mind").bullets(cautions.iter().copied());
    for file in report.input.iter().flat_map(|input| &input.digests) {
        let role = if file.is_joined { "Joined table" } else { "Input" };
        page.source(role, &file.name).source("SHA-256", &file.sha256);
    }
    page
}

fn tile_of_measure(report: &Report, metric: &Metric) -> Option<Highlight> {
    let measure = report.metrics.get(metric.name)?;
    let mut tile = tile(report, metric, measure.estimate?, measure.shown_interval());
    if measure.approximate {
        tile.remark += "; approximate";
    } else if measure.hold.is_some() {
        tile.remark += "; cannot decide a rule";
    }
    Some(tile)
}

fn tile_of_rule(report: &Report, rule: &Ruling) -> Option<Highlight> {
    let tile = tile(report, report.metric_of(rule)?, rule.estimate?, rule.shown_interval());
    Some(Highlight { label: format!("{}: {}", rule.id, report.metric_of(rule)?.meaning), ..tile })
}

fn tile(report: &Report, metric: &Metric, estimate: f64, interval: Option<Interval>) -> Highlight {
    let (value, span) = match (report.unit_of(metric), interval) {
        (unit @ crate::measure::Unit::Seconds, Some(interval))
            if gain_of(metric.name).is_some() =>
        {
            let (value, span) = unit.change(estimate, interval);
            (value, Some(span))
        }
        (unit, _) => unit.amount(estimate, interval),
    };
    let remark = span.map_or("no interval".into(), |span| {
        format!("{} interval {span}", report.confidence.percent())
    });
    Highlight { label: capitalised(metric.meaning), value, remark }
}

/// An axis in the units that a metric's rules and tables use.
pub(super) fn axis(label: impl Into<String>, metric: &Metric) -> Axis {
    Axis::new(label, if metric.range.least < 0.0 { Unit::Signed } else { Unit::Number })
}

/// A measure as a row of a chart: grey when it may not decide, and none without an estimate.
pub(super) fn span(label: &str, metric: &Metric, measure: &Measure) -> Option<Span> {
    let tone = if measure.can_decide() { Tone::Blue } else { Tone::Grey };
    Some(row(
        label,
        metric,
        measure.estimate?,
        measure.shown_interval().map(|it| (it.lower, it.upper)),
        tone,
    ))
}

fn row(
    label: &str,
    metric: &Metric,
    estimate: f64,
    bounds: Option<(f64, f64)>,
    tone: Tone,
) -> Span {
    let mut figures = metric.figure(estimate);
    figures.extend(bounds.map(|(lower, upper)| format!(" ({})", metric.span(lower, upper))));
    Span { label: label.into(), estimate: Some(estimate), bounds, figures, tone }
}

fn plain_check(rule: &Ruling) -> Check {
    let (id, reason) = (rule.id.clone(), rule.reason.clone());
    Check { id, statement: rule.statement(), verdict: rule.verdict, reason, figure: None }
}

/// The same, with its chart and its method.
fn check(report: &Report, rule: &Ruling) -> Check {
    let figure = report.metric_of(rule).zip(rule.estimate).map(|(metric, estimate)| {
        let label = format!("{} interval", report.confidence.percent());
        let span = row(
            &label,
            metric,
            estimate,
            rule.lower.zip(rule.upper).filter(|_| !rule.is_too_narrow()),
            Tone::of(rule.verdict),
        );
        // Some of each side of the bar stays in view.
        let level = rule.bar.level();
        let reach = span.bounds.map_or(0.0, |(lower, upper)| 0.15 * (upper - lower));
        let sides =
            [(level - reach).max(metric.range.least), (level + reach).min(metric.range.most)];
        let chart = Intervals::new(axis(metric.meaning, metric).including(&sides), vec![span]);
        let title = format!("{}: {}", rule.id, rule.verdict.name());
        Figure::new(&format!("rule-{}", rule.id), title, chart.against(rule.bar))
            .caption(&rule.reason)
    });
    let mut check = Check { figure, ..plain_check(rule) };
    if rule.lower.is_some() {
        let (method, confidence) = (rule.method.name(), report.confidence.percent());
        check.reason += &format!(" The method is `{method}`, at {confidence} confidence.");
    }
    check
}

fn groups(report: &Report, by: &str, metric: &Metric) -> Option<Figure> {
    let of = |name: &str, report: &Report| {
        span(&format!("{name} ({})", report.facts.size()), metric, report.metrics.get(metric.name)?)
    };
    let mut spans: Vec<_> =
        report.groups.iter().filter_map(|(name, group)| of(name, group)).collect();
    if spans.is_empty() || spans.len() > MOST_GROUPS {
        return None;
    }
    let held = spans.iter().any(|span| span.tone == Tone::Grey);
    spans.extend(of("all together", report).map(|whole| Span {
        tone: if whole.tone == Tone::Grey { Tone::Grey } else { Tone::Ink },
        ..whole
    }));
    let mut chart = Intervals::new(axis(metric.name, metric), spans);
    if metric.range.least < 0.0 {
        chart = chart.reference("", 0.0);
    }
    let title = format!("{}, by {by}", capitalised(metric.meaning));
    let caption = format!(
        "Each {} interval is for one group, with no adjustment for multiple comparisons.{}",
        report.confidence.percent(),
        if held { " A grey interval cannot decide a rule." } else { "" }
    );
    Some(Figure::new(&format!("groups-{}", metric.name), title, chart).caption(caption).wide())
}
