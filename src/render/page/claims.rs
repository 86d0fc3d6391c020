//! The charts of a study's arms, of its claims side by side, and of its readers' ROC curves.

use std::collections::BTreeSet;

use aided_core::StudyClaim;

use super::Page;
use super::report::{axis, span};
use crate::engine::Report;
use crate::render::chart::{Axis, Figure, Intervals, Plot, Series, Stroke, Tone, Unit};
use crate::render::outline::comparisons::contrast_rows;
use crate::study::{Facts, Person, entry_of};

/// With more people than this, the lines between their operating points would hide the points.
const MOST_LINKED: usize = 100;
const CONDITIONS: [(&str, Tone); 2] =
    [("without the output", Tone::Grey), ("with the output", Tone::Blue)];
const CLAIMS: [(StudyClaim, &str); 5] = [
    (StudyClaim::InStudy, "these people, these cases"),
    (StudyClaim::ForTeam, "these people, new cases"),
    (StudyClaim::OverPeople, "new people, these cases"),
    (StudyClaim::Between, "new people, these cases"),
    (StudyClaim::InGeneral, "new people, new cases"),
];

pub(super) fn add_charts(page: &mut Page, facts: &Facts, report: &Report) {
    page.heading("Each pair of arms").figures(forests(report));
    page.heading("Positive and negative cases")
        .figures(roc_curves(facts).into_iter().chain(operating_points(facts)));
}

pub(super) fn add_fold(page: &mut Page, facts: &Facts, report: &Report) {
    let figures = Vec::from_iter(claims(facts, report));
    if !figures.is_empty() {
        page.fold("The same gain under other claims".into(), "", figures, false);
    }
}

fn caption(report: &Report, start: &str) -> String {
    format!(
        "{start} The bars are {} intervals. A grey interval is approximate or held for review, so it cannot decide a rule.",
        report.confidence.percent()
    )
}

fn forests(report: &Report) -> impl Iterator<Item = Figure> {
    contrast_rows(report).into_iter().filter_map(|rows| {
        let metric = rows.first()?.metric;
        let spans =
            rows.iter().filter_map(|row| span(&row.label, row.metric, row.measure)).collect();
        let chart = Intervals::new(axis(metric.meaning, metric), spans).reference("", 0.0);
        let figure = Figure::new(
            &format!("contrasts-{}", metric.name),
            format!("{}, for each pair of arms", metric.name),
            chart,
        );
        Some(figure.caption(caption(report, "Each row is one arm less another.")).wide())
    })
}

fn claims(facts: &Facts, report: &Report) -> impl Iterator<Item = Figure> {
    facts.lead_entries().filter_map(|lead| {
        let (outcome, _) = lead.quantity.outcome_and_claim()?;
        let row = |&(claim, label): &(StudyClaim, &str)| {
            let metric = &entry_of(outcome, claim)?.metric;
            span(label, metric, report.metrics.get(metric.name)?)
        };
        let spans = Some(CLAIMS.iter().filter_map(row).collect::<Vec<_>>())
            .filter(|spans| spans.len() > 1)?;
        let name = lead.metric.name.split('_').next()?;
        let chart = Intervals::new(axis("with the output, less without it", &lead.metric), spans)
            .reference("", 0.0);
        let figure = Figure::new(
            &format!("claims-{name}"),
            format!("The difference in {}, under each claim", name.replace("auc", "AUC")),
            chart,
        );
        Some(
            figure
                .caption(caption(
                    report,
                    "A claim about more people or more cases needs more evidence.",
                ))
                .wide(),
        )
    })
}

fn roc_plane() -> Plot {
    let axis = |label| Axis::new(label, Unit::Percent).including(&[0.0, 1.0]);
    let chance =
        Stroke { from: (0.0, 0.0), to: (1.0, 1.0), width: 1.0, opacity: 0.3, tip: "chance".into() };
    Plot::new(axis("negatives called positive"), axis("positives called positive")).strokes(
        "",
        Tone::Ink,
        vec![chance],
    )
}

fn roc_curves(Facts { persons, roc_curves, .. }: &Facts) -> Option<Figure> {
    /// Corners closer together than this cannot be told apart on a page.
    const STEP: f64 = 0.01;
    roc_curves.iter().flatten().find(|curve| !curve.is_empty())?;
    let plot = CONDITIONS.iter().enumerate().fold(roc_plane(), |plot, (side, &(name, tone))| {
        let of = |(person, curves): (&Person, &[Vec<(f64, f64)>; 2])| {
            let mut corners = curves[side].clone();
            corners.dedup_by(|next, kept| next.0 + next.1 < (kept.0 + kept.1 + STEP).min(2.0));
            let stroke = |ends: &[(f64, f64)]| Stroke {
                from: ends[0],
                to: ends[1],
                width: 1.3,
                opacity: 0.7,
                tip: person.name.clone(),
            };
            corners.windows(2).map(stroke).collect::<Vec<_>>()
        };
        plot.strokes(name, tone, persons.iter().zip(roc_curves).flat_map(of).collect())
    });
    let caption = "There is one curve for each person and condition. The nearer it is to the top left, the better the ratings.";
    Some(Figure::new("roc", "Each person's ROC curves", plot).caption(caption))
}

fn operating_points(Facts { persons, operating_points, .. }: &Facts) -> Option<Figure> {
    operating_points.iter().flatten().flatten().next()?;
    let link = |(person, &[from, to]): (&Person, &[Option<(f64, f64)>; 2])| {
        Some(Stroke { from: from?, to: to?, width: 1.0, opacity: 0.5, tip: person.name.clone() })
    };
    let links = persons
        .iter()
        .zip(operating_points)
        .filter(|_| persons.len() <= MOST_LINKED)
        .filter_map(link)
        .collect();
    let plot = CONDITIONS.iter().enumerate().fold(
        roc_plane().strokes("", Tone::Grey, links),
        |plot, (side, &(name, tone))| {
            // Points that would be drawn on each other are drawn once, which bounds the size of the page.
            let on_lattice = |(x, y): (f64, f64)| [x, y].map(|share| (100.0 * share).round() as u8);
            let points: BTreeSet<_> =
                operating_points.iter().filter_map(|points| points[side]).map(on_lattice).collect();
            plot.dots(Series::new(
                name,
                tone,
                points.into_iter().map(|[x, y]| (f64::from(x) / 100.0, f64::from(y) / 100.0)),
            ))
        },
    );
    let caption = "Height is sensitivity, and distance from the right is specificity. A line joins one person's two points.";
    Some(Figure::new("operating-points", "Each person's operating points", plot).caption(caption))
}
