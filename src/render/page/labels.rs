//! The charts of a label sheet.

use super::report::{axis, span};
use crate::engine::Report;
use crate::labels::{AgreementMatrix, Facts, Quantity};
use crate::render::chart::{
    Axis, Figure, HeatMap, Intervals, Plot, Series, Span, Stroke, Tile, Tone, Unit,
};
use crate::render::outline::labels::Rank;
use crate::render::page::Page;

/// A longer curve is thinned to about this many steps.
const MOST_STEPS: usize = 300;
/// The charts show only the best models, and leave the others to the JSON.
const MOST_JUDGES: usize = 40;

pub(super) fn add_charts(page: &mut Page, facts: &Facts, report: &Report) {
    let mut ranks = facts.ranks(report);
    let mut models = 0;
    ranks.retain(|rank| {
        models += usize::from(rank.model.is_some());
        rank.model.is_none() || models <= MOST_JUDGES
    });
    page.heading("The models beside the people")
        .figures(ranking(facts, &ranks))
        .figures(leads(facts, &ranks));
    page.heading("Raters and labels")
        .figures(matrix(facts))
        .figures(curve(facts).filter(|_| !facts.has_fixed_labels));
}

fn ranking(facts: &Facts, ranks: &[Rank<'_>]) -> Option<Figure> {
    let metric = Quantity::of_judges(facts.multi_label)[1].metric();
    let row = |rank: &Rank<'_>| {
        let span = span(rank.name, metric, rank.agreement?)?;
        Some(if rank.model.is_some() { span } else { Span { tone: Tone::Ink, ..span } })
    };
    let spans: Vec<_> = ranks.iter().filter_map(row).collect();
    let label = if facts.multi_label { "F1 with a person" } else { "agreement with a person" };
    let caption = "The best comes first. If the intervals of two models overlap, their true order may \
                   be the other way round.";
    (!spans.is_empty()).then(|| {
        let chart = Intervals::new(axis(label, metric), spans);
        Figure::new("judges", "Agreement with a person", chart).caption(caption).wide()
    })
}

fn leads(facts: &Facts, ranks: &[Rank<'_>]) -> Option<Figure> {
    let metric = Quantity::of_judges(facts.multi_label)[2].metric();
    let row = |rank: &Rank<'_>| span(rank.name, metric, rank.model?.get(metric.name)?);
    let spans: Vec<_> = ranks.iter().filter_map(row).collect();
    let caption = "Each model is compared with the people on the same items. Left of the line, it \
                   agrees with a person less than a second person does.";
    (!spans.is_empty()).then(|| {
        let chart =
            Intervals::new(axis(metric.name, metric), spans).reference("a second person", 0.0);
        Figure::new("judges-lead", "Lead over a second person", chart).caption(caption).wide()
    })
}

fn matrix(facts: &Facts) -> Option<Figure> {
    let AgreementMatrix { raters, f1, .. } = &facts.matrix;
    let mut tiles = Vec::new();
    for (row, values) in f1.iter().enumerate() {
        let known =
            values.iter().enumerate().filter_map(|(column, value)| Some((column, (*value)?)));
        tiles.extend(known.map(|(column, value)| Tile {
            row,
            column,
            tone: Tone::Blue,
            strength: value,
            text: format!("{value:.2}"),
        }));
    }
    let everybody = facts.people + facts.models + u64::from(facts.has_key);
    let mut caption = String::from(
        "Micro-F1 of each pair, on the items that both rated. A blank pair shares no item.",
    );
    if everybody > raters.len() as u64 {
        caption += &format!(
            " Only {} raters are shown: the key, models, then the busiest people.",
            raters.len()
        );
    }
    let key = [0.0, 0.5, 1.0].map(|value| (Tone::Blue, value, format!("F1 {value}"))).into();
    let chart = HeatMap {
        row_label: "rater".into(),
        rows: raters.clone(),
        column_label: "against".into(),
        columns: raters.clone(),
        tiles,
        key,
    };
    (!chart.tiles.is_empty())
        .then(|| Figure::new("agreement", "Agreement between raters", chart).caption(caption))
}

fn curve(facts: &Facts) -> Option<Figure> {
    let (curve, last) = (&facts.label_curve, facts.label_curve.last()?);
    let mut corners = vec![(0.0, 0.0)];
    for &[items, labels] in curve.iter().step_by(curve.len().div_ceil(MOST_STEPS)).chain([last]) {
        corners
            .extend([(items as f64, corners[corners.len() - 1].1), (items as f64, labels as f64)]);
    }
    let stroke = |ends: &[(f64, f64)]| Stroke {
        from: ends[0],
        to: ends[1],
        width: 2.0,
        opacity: 1.0,
        tip: format!("{} labels after {} items", ends[1].1, ends[1].0),
    };
    let plot = Plot::new(
        Axis::new("items, in the order of the file", Unit::Count),
        Axis::new("labels seen", Unit::Count),
    )
    .strokes("", Tone::Blue, corners.windows(2).map(stroke).collect())
    .dots(Series::new("", Tone::Blue, [(last[0] as f64, last[1] as f64)]));
    let source = if facts.has_key { "the key" } else { "any rater" };
    let caption = format!(
        "Labels given by {source}. While the curve still climbs, more labels are likely to come."
    );
    Some(Figure::new("labels-seen", "Labels seen", plot).caption(caption))
}
