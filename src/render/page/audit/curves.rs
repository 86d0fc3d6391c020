//! A block's figures against each parameter that it sweeps.

use super::sweep::{Parameter, Sweep, grouped, only};
use super::words;
use crate::audit::{Finding, Row};
use crate::render::chart::{Axis, Figure, Plot, Point, Series, Tone, Unit};

/// More intervals than this are merged, method by method.
const MOST_LINES: usize = 6;

/// With two parameters, the first gets a chart for each of its values if it has no more than this.
const MOST_FACETS: usize = 3;

/// Lines that keep this near each other look like one.
const SAME_PLACE: f64 = 0.001;

/// The rows behind one line.
struct Line<'a> {
    name: String,
    tone: Tone,
    rows: Vec<&'a Row>,
    labelled: bool,
}

/// A value and its band.
type Banded = (f64, Option<(f64, f64)>);

/// Rows under their names. Lines keep their methods' colours, unless two would share one.
fn lines<'a>(sweep: &Sweep<'_>, rows: &[&'a Row], name: impl Fn(&Row) -> String) -> Vec<Line<'a>> {
    let groups = grouped(rows, name);
    let by_method = groups.len() == grouped(rows, |row| sweep.tone(&row.method).class()).len();
    let line = |(index, (name, rows)): (usize, (String, Vec<&'a Row>))| {
        let tone = if by_method { sweep.tone(&rows[0].method) } else { Tone::nth(index) };
        Line { name, tone, rows, labelled: false }
    };
    groups.into_iter().enumerate().map(line).collect()
}

/// `read` turns the rows that share a value of the parameter into one point.
fn plot(
    x: &Parameter<'_>,
    y: Axis,
    lines: &[Line<'_>],
    read: impl Fn(&[&Row]) -> Option<Banded>,
) -> Plot {
    let (mut drawn, numbers) = (Vec::<Series>::new(), x.numbers());
    for (place, line) in lines.iter().enumerate() {
        // At a name, the dots of several lines stand side by side.
        let shift = 0.6 * ((place as f64 + 0.5) / lines.len() as f64 - 0.5);
        let point = |(index, rows): (usize, Vec<&Row>)| {
            let (y, band) = read(&rows)?;
            let x = numbers.as_ref().map_or(index as f64 + shift, |numbers| numbers[index]);
            Some(Point { x, y, band })
        };
        let groups = grouped(&line.rows, |row| x.index_of(row));
        let mut points: Vec<_> = groups.into_iter().filter_map(point).collect();
        points.sort_by(|a, b| a.x.total_cmp(&b.x));
        let series =
            Series::new(&line.name, line.tone, points).labelled(line.labelled && numbers.is_some());
        drawn.push(series.over(&drawn, SAME_PLACE));
    }
    drawn
        .into_iter()
        .fold(Plot::new(x.axis(), y), if numbers.is_some() { Plot::line } else { Plot::dots })
}

/// Such as "Each point is the worst over people and cases. ", or nothing if each is one cell.
fn merged(how: &str, sweep: &Sweep<'_>, x: &Parameter<'_>, metrics: bool) -> String {
    let others = sweep.parameters.iter().map(|it| it.name).filter(|name| *name != x.name);
    match &others.chain(metrics.then_some("metrics")).collect::<Vec<_>>()[..] {
        [] => String::new(),
        [one] => format!("Each point is the {how} over {one}. "),
        [most @ .., last] => {
            format!("Each point is the {how} over {} and {last}. ", most.join(", "))
        }
    }
}

fn bands(sweep: &Sweep<'_>) -> String {
    let replications = words::replications(&sweep.rows);
    format!("Each cell has {replications} simulations. The band shows their 95% Monte Carlo error.")
}

/// What the block claims, against each parameter.
pub(super) fn claims(sweep: &Sweep<'_>) -> Vec<Figure> {
    let (intervals, others) = (sweep.claiming(true), sweep.claiming(false));
    let mut figures = Vec::new();
    match &sweep.parameters[..] {
        _ if intervals.is_empty() => {}
        [first, x] if first.values.len() <= MOST_FACETS => {
            let facets = (0..first.values.len()).map(|index| Some((first, index)));
            figures.extend(facets.map(|facet| coverage(sweep, &intervals, x, facet)));
            figures.push(coverage(sweep, &intervals, first, None));
        }
        all => figures.extend(all.iter().map(|x| coverage(sweep, &intervals, x, None))),
    }
    for rows in grouped(&others, |row| &row.metric).values() {
        figures.extend(sweep.parameters.iter().map(|x| measured(sweep, rows, x)));
    }
    figures
}

/// A `facet` keeps to one value of another parameter, on the same scale as its other values.
fn coverage(
    sweep: &Sweep<'_>,
    rows: &[&Row],
    x: &Parameter<'_>,
    facet: Option<(&Parameter<'_>, usize)>,
) -> Figure {
    let floor = rows.iter().filter_map(|row| row.coverage_lower).fold(1.0, f64::min);
    let shown = |row: &&Row| facet.is_none_or(|(other, index)| other.index_of(row) == index);
    let rows = &rows.iter().copied().filter(shown).collect::<Vec<_>>();
    let metric = only(rows.iter().map(|row| &row.metric));
    let crowded = grouped(rows, |row| (&row.metric, &row.method)).len() > MOST_LINES;
    let mut lines = lines(sweep, rows, |row| match metric.is_some() || crowded {
        true => row.label(),
        false => format!("{} by {}", row.metric, row.label()),
    });
    if let Some(refuted) =
        Row::worst(rows.iter().copied()).filter(|row| row.finding == Finding::Refuted)
    {
        for line in &mut lines {
            line.labelled = line.rows.iter().any(|row| std::ptr::eq(*row, refuted));
        }
    }
    let lowest = |rows: &[&Row]| {
        let read = |row: &&Row| Some((row.coverage?, row.coverage_lower.zip(row.coverage_upper)));
        rows.iter().filter_map(read).min_by(|a, b| a.0.total_cmp(&b.0))
    };
    let confidence = sweep.block.confidence;
    let label = metric.map_or("coverage".into(), |metric| format!("coverage of {metric}"));
    let plot = plot(x, Axis::new(label, Unit::Percent).including(&[floor, 1.0]), &lines, lowest)
        .level(&format!("the stated {}", confidence.percent()), confidence.level());
    let (scope, merged) = match facet {
        Some((other, index)) => {
            let metrics = if metric.is_none() && crowded {
                "Each point is the lowest over metrics. "
            } else {
                ""
            };
            (format!(" ({} {})", other.name, other.values[index]), metrics.into())
        }
        None => (String::new(), merged("lowest", sweep, x, metric.is_none() && crowded)),
    };
    let name = format!("{}-coverage-by-{}{scope}", sweep.block.name, x.name);
    let title = format!("How often intervals cover the truth, by {}{scope}", x.name);
    Figure::new(&name, title, plot).caption(merged + &bands(sweep))
}

/// A rate or a mean against its limit. Where limits differ, it is the distance from the limit.
fn measured(sweep: &Sweep<'_>, rows: &[&Row], x: &Parameter<'_>) -> Figure {
    let (metric, limit) = (&rows[0].metric, only(rows.iter().map(|row| row.limit)));
    let read = |rows: &[&Row]| {
        let row = Row::worst(rows.iter().copied().filter(|row| row.measured.is_some()))?;
        let from = if limit.is_some() { 0.0 } else { row.limit };
        let band = row.measured_lower.zip(row.measured_upper);
        Some((row.measured? - from, band.map(|(lower, upper)| (lower - from, upper - from))))
    };
    let y = match limit {
        Some(_) => Axis::new(metric, Unit::Percent).including(&[0.0]),
        None => Axis::new(format!("{metric} less its limit, in points"), Unit::Points),
    };
    let plot = plot(x, y, &lines(sweep, rows, |row| row.label()), read);
    let name = format!("{}-{metric}-by-{}", sweep.block.name, x.name);
    let title = format!("{metric} against its limit, by {}", x.name);
    Figure::new(&name, title, plot.level("the limit", limit.unwrap_or(0.0)))
        .caption(merged("worst", sweep, x, false) + &bands(sweep))
}

/// Width and pass rate against people, or else against the first parameter that is a number.
pub(super) fn costs(sweep: &Sweep<'_>) -> Vec<Figure> {
    let numeric = || sweep.parameters.iter().filter(|it| it.numbers().is_some());
    let Some(x) = numeric().find(|it| it.name == "people").or(numeric().next()) else {
        return Vec::new();
    };
    let mean = |get: fn(&Row) -> Option<f64>| {
        move |rows: &[&Row]| {
            let values: Vec<_> = rows.iter().filter_map(|row| get(row)).collect();
            Some((values.iter().sum::<f64>() / values.len() as f64, None))
        }
    };
    // Metrics have their own scales, so each chart keeps to the first that has its figure.
    let of_first = |has: fn(&Row) -> bool| {
        let rows: Vec<_> = sweep.rows.iter().copied().filter(|row| has(row)).collect();
        grouped(&rows, |row| &row.metric).into_iter().next()
    };
    let figure = |what: &str, title: &str, plot, remark: &str| {
        let name = format!("{}-{what}-by-{}", sweep.block.name, x.name);
        Figure::new(&name, format!("{title}, by {}", x.name), plot)
            .caption(merged("mean", sweep, x, false) + remark)
    };
    let width = of_first(|row| row.mean_width.is_some()).map(|(metric, rows)| {
        let y = Axis::new(format!("mean width for {metric}"), Unit::Number).including(&[0.0]);
        let lines = lines(sweep, &rows, |row| row.label());
        let plot = plot(x, y, &lines, mean(|row| row.mean_width));
        figure(
            "width",
            "How wide the intervals are",
            plot,
            "A narrow interval is better only if it also covers the truth often enough.",
        )
    });
    let passes = of_first(|row| row.pass_rate.is_some()).map(|(metric, rows)| {
        let bar = |row: &Row| sweep.block.intervals.get(row.interval).and_then(|check| check.bar());
        let name = |row: &Row| {
            format!("{}, {}", row.label(), bar(row).map_or(String::new(), |bar| bar.to_string()))
        };
        let y = Axis::new(format!("pass rate for {metric}"), Unit::Percent).including(&[0.0, 1.0]);
        let plot = plot(x, y, &lines(sweep, &rows, name), mean(|row| row.pass_rate));
        figure(
            "pass-rate",
            "How often a rule passes",
            plot,
            "The other studies fail, or stay undecided.",
        )
    });
    width.into_iter().chain(passes).collect()
}
