//! The charts of a review log.

use jiff::civil::Date;

use crate::engine::Report;
use crate::render::chart::{Axis, Figure, Plot, Point, Series, Tone, Unit};
use crate::render::page::Page;
use crate::review::{Facts, Quantity};

/// The latest five years.
const MOST_WEEKS: i64 = 260;

pub(super) fn add_charts(page: &mut Page, facts: &Facts, report: &Report) {
    let mondays: Vec<_> = facts
        .by_week
        .iter()
        .filter_map(|(name, part)| Some((name.parse::<Date>().ok()?, part)))
        .collect();
    let [(first, _), .., (last, _)] = mondays[..] else { return };
    let before_last = |monday: Date| last.duration_since(monday).as_hours() / (7 * 24);
    // A week with no review keeps its place.
    let span = before_last(first).min(MOST_WEEKS);
    let name = |week: i64| {
        last.saturating_sub(jiff::SignedDuration::from_hours(7 * 24 * (span - week)))
            .strftime("%-d %b")
            .to_string()
    };
    let plot = |quantity: Quantity, y: Axis, tone| {
        let points: Vec<Point> = mondays
            .iter()
            .filter(|(monday, _)| before_last(*monday) <= span)
            .filter_map(|&(monday, part)| {
                let measure = part.get(quantity)?;
                Some(Point {
                    x: (span - before_last(monday)) as f64,
                    y: measure.estimate?,
                    band: measure.lower.zip(measure.upper),
                })
            })
            .collect();
        let x =
            Axis::named(format!("week (the last began on {last})"), (0..=span).map(name).collect());
        (!points.is_empty())
            .then(|| Plot::new(x, y.including(&[0.0])).line(Series::new("", tone, points)))
    };
    let band = format!("The band is each week's {} interval.", report.confidence.percent());
    let overrides =
        plot(Quantity::Overrides, Axis::new("proposals overridden", Unit::Percent), Tone::Blue);
    let seconds =
        plot(Quantity::Seconds, Axis::new("median seconds per review", Unit::Number), Tone::nth(1));
    page.heading("Are the reviewers still paying attention?")
        .figures(overrides.map(|plot| {
            Figure::new("overrides-by-week", "Overrides by week", plot)
                .caption(format!("Planted errors are left out. {band}"))
        }))
        .figures(seconds.map(|plot| {
            Figure::new("time-by-week", "Time by week", plot).caption(format!(
                "When time and overrides fall together, people may have stopped looking. {band}"
            ))
        }));
}
