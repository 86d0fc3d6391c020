//! The first simulations of the worst cells, one by one.

use super::summary::one_study;
use super::sweep::Sweep;
use super::{AuditRun, standing};
use crate::audit::{Redrawn, Row, TrialOutcome};
use crate::render::chart::{Axis, Figure, Plot, Series, Stroke, Tone, Unit};
use crate::render::page::Page;

/// The name and the title of each chart, in the order of [`AuditRun::redrawn`].
const CHARTS: [(&str, &str); 2] = [
    ("worst-cell", "The worst of all"),
    ("worst-cell-expected-to-hold", "The worst cell among those that are expected to hold"),
];

pub(super) fn add<'a>(page: &mut Page, sweeps: &[Sweep<'_>], run: &'a AuditRun<'a>) {
    let Some(Redrawn { row: worst, .. }) = run.redrawn.first() else { return };
    let intervals = worst.coverage.is_some();
    page.heading("The worst cell, study by study");
    let named = |(drawn, (name, title)): (_, (&str, &'static str))| (drawn, name.to_owned(), title);
    let rival =
        |drawn: &'a Redrawn<'a>| (drawn, format!("zip-{}", drawn.row.method), "The same studies");
    let mut charts: Vec<_> = run.redrawn.iter().zip(CHARTS).map(named).collect();
    charts.splice(1..1, run.rivals.iter().map(rival));
    // The methods of one cell share a scale, so that their widths can be compared by eye.
    let is_beside = |row: &Row| (&row.cell_id, &row.metric) == (&worst.cell_id, &worst.metric);
    let beside = charts.iter().map(|chart| chart.0).filter(|drawn| is_beside(drawn.row));
    let bounds = beside.flat_map(|drawn| drawn.outcomes.iter().flatten()).filter_map(around_truth);
    let span = bounds.fold([0.0, 0.0], |[least, most]: [f64; 2], (lower, upper)| {
        [least.min(lower), most.max(upper)]
    });
    for (Redrawn { row, outcomes }, name, title) in charts {
        let Some(sweep) = sweeps.iter().find(|sweep| sweep.block.name == row.block) else {
            continue;
        };
        let story =
            format!("In the block {}, at {}, {}.", row.block, sweep.place(row), standing(row));
        let title = format!("{title}: {}", row.label());
        match outcomes {
            Ok(outcomes) => {
                let span = if is_beside(row) { span } else { [0.0; 2] };
                let (plot, remark) =
                    if intervals { zip(row, outcomes, span) } else { values(row, outcomes) };
                page.figure(Figure::new(&name, title, plot).caption(format!("{story} {remark}")))
            }
            Err(why) => {
                let why = why.to_string().replace("\n ", ";");
                page.paragraph(format!("{title}. {story} It was not drawn again: {why}."))
            }
        };
    }
    if let Some(replication) = worst.first_miss.filter(|_| intervals) {
        let verb = if run.grid.is_some() { "writes" } else { "is" };
        page.paragraph(format!(
            "This {verb} the first study in which the worst cell's interval missed the truth:"
        ))
        .command(one_study(run.grid.as_deref(), &worst.cell_id, replication));
    }
}

/// An interval's bounds, less its truth.
fn around_truth(outcome: &TrialOutcome) -> Option<(f64, f64)> {
    match outcome {
        TrialOutcome::Interval { truth, interval, .. }
        | TrialOutcome::Looks { truth, interval, .. } => {
            Some((interval.lower - truth, interval.upper - truth))
                .filter(|(lower, upper)| (upper - lower).is_finite())
        }
        _ => None,
    }
}

/// Intervals around their truths, ranked by how near they come to missing (Morris and others, 2019).
fn zip(row: &Row, outcomes: &[TrialOutcome], span: [f64; 2]) -> (Plot, String) {
    let mut drawn = Vec::new();
    for (replication, outcome) in outcomes.iter().enumerate() {
        if let TrialOutcome::Interval { interval, .. } | TrialOutcome::Looks { interval, .. } =
            outcome
            && let Some((lower, upper)) = around_truth(outcome)
        {
            let nearness = (lower + upper).abs() / (upper - lower).max(1e-12);
            let tip = format!(
                "replication {replication}: {:.4} to {:.4}",
                interval.lower, interval.upper
            );
            drawn.push((nearness, (lower, upper), tip));
        }
    }
    drawn.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (mut covers, mut misses) = (Vec::new(), Vec::new());
    for ((_, (lower, upper), tip), rank) in drawn.into_iter().zip((1..).map(f64::from)) {
        let missed = lower > 0.0 || upper < 0.0;
        let (strokes, opacity) = if missed { (&mut misses, 1.0) } else { (&mut covers, 0.6) };
        strokes.push(Stroke { from: (lower, rank), to: (upper, rank), width: 1.3, opacity, tip });
    }
    let when = if row.looks_from.is_some() { " at their last look" } else { "" };
    let remark = format!("Of its first {} studies, {} missed{when}.", outcomes.len(), misses.len());
    let x = Axis::new(format!("{}, less its truth", row.metric), Unit::Signed).including(&span);
    let plot = Plot::new(x, Axis::new("studies, from best centred to worst", Unit::Count))
        .strokes("covers", Tone::Blue, covers)
        .strokes("misses", Tone::Red, misses);
    (plot.upright("the truth", 0.0), remark)
}

fn values(row: &Row, outcomes: &[TrialOutcome]) -> (Plot, String) {
    let points = (0..).map(f64::from).zip(outcomes).filter_map(|(number, outcome)| match outcome {
        TrialOutcome::Value(value) => Some((number, *value)),
        _ => None,
    });
    let y = Axis::new(&row.metric, Unit::Percent).including(&[0.0]);
    let plot = Plot::new(Axis::new("replication", Unit::Count), y)
        .dots(Series::new("one simulation", Tone::Blue, points))
        .level("the limit on their mean", row.limit);
    (plot, format!("These are its first {} simulations.", outcomes.len()))
}
