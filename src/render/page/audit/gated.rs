//! What came of sending files through the gate: the wrong passes, and the honest files held.

use indexmap::IndexMap;
use serde_json::Value;

use super::misses;
use super::sweep::Sweep;
use super::words::meaning;
use crate::audit::{AuditResults, IntervalCheck, Row};
use crate::base::wording::thousands;
use crate::render::chart::{Axis, Figure, Plot, Point, Series, Tone, Unit};
use crate::render::outline::gated::{false_holds, wrong_passes};
use crate::render::page::Page;

/// The parameter in which a world gives the size of a mistake.
const STRENGTH: &str = "strength";
const MOST_CHARTS: usize = 60;

/// Cells that differ in one parameter alone. They may come from several blocks, since a grid
/// expects different things of mild and of strong mistakes.
struct Curve<'a> {
    /// The first of those blocks, and its entry.
    sweep: &'a Sweep<'a>,
    check: &'a IntervalCheck,
    parameter: &'a str,
    points: Vec<(f64, &'a Row)>,
}

pub(super) fn add(page: &mut Page, results: &AuditResults, sweeps: &[Sweep<'_>]) {
    if let Some(table) = wrong_passes(results) {
        page.heading("Mistakes").paragraph(table.key).table(table.listing);
        let curves = curves(sweeps);
        page.figures(curves.iter().take(MOST_CHARTS).map(Curve::figure));
        if curves.len() > MOST_CHARTS {
            page.paragraph(format!(
                "These are the first {MOST_CHARTS} of {} charts.",
                curves.len()
            ));
        }
    }
    if let Some(table) = false_holds(results) {
        page.heading("Honest designs").paragraph(table.key).table(table.listing);
        page.figures(sweeps.iter().filter_map(misses::held));
    }
}

fn curves<'a>(sweeps: &'a [Sweep<'a>]) -> Vec<Curve<'a>> {
    let mut curves = IndexMap::new();
    for sweep in sweeps {
        let numeric = || sweep.parameters.iter().filter(|it| it.numbers().is_some());
        let across = numeric().find(|it| it.name == STRENGTH).or(numeric().next());
        let parameter = across.map_or(STRENGTH, |it| it.name);
        for &row in sweep.rows.iter().filter(|row| row.claim == "wrong_pass") {
            let x = row.parameter(parameter).and_then(Value::as_f64);
            let Some((x, check)) = x.zip(sweep.block.intervals.get(row.interval)) else { continue };
            let mut others = row.cell.to_parameters();
            others.shift_remove(parameter);
            let rule = (&row.metric, &row.method, check.particulars(), row.limit.to_bits());
            let key = (&sweep.block.world, Value::Object(others), rule);
            let new = || Curve { sweep, check, parameter, points: Vec::new() };
            curves.entry(key).or_insert_with(new).points.push((x, row));
        }
    }
    curves.values_mut().for_each(|curve| curve.points.sort_by(|a, b| a.0.total_cmp(&b.0)));
    curves.into_values().filter(|curve| curve.points.len() > 1).collect()
}

impl Curve<'_> {
    fn figure(&self) -> Figure {
        let (block, first) = (self.sweep.block, self.points[0].1);
        let unguarded =
            self.points.iter().filter_map(|&(x, row)| Some((x, row.unguarded_wrong_pass_rate?)));
        let guarded = self.points.iter().filter_map(|&(x, row)| {
            Some(Point {
                x,
                y: row.wrong_pass_rate?,
                band: row.measured_lower.zip(row.measured_upper),
            })
        });
        let x = match Axis::new(meaning(self.parameter), Unit::Number) {
            evenly if self.parameter == STRENGTH => evenly,
            other => other.at(self.points.iter().map(|point| point.0)),
        };
        let plot = Plot::new(
            x,
            Axis::new("wrong passes", Unit::Percent).including(&[0.0, 2.0 * first.limit]),
        )
        .line(Series::new("without the guards", Tone::Red, unguarded).dashed(true))
        .line(Series::new("with them", Tone::Blue, guarded))
        .level("the limit", first.limit);
        let others = self.sweep.parameters.iter().filter(|it| it.name != self.parameter);
        let scope: String =
            others.map(|it| format!(", {} {}", it.name, it.label_of(first))).collect();
        let caption = format!(
            "{} The rule is {} by {}, {}. The band is the 95% error of {} simulations.",
            block.about.as_deref().unwrap_or_default().trim(),
            first.metric,
            first.method,
            self.check.particulars().join(", "),
            thousands(first.replications),
        );
        let name = format!("{}-wrong-passes-by-{}{scope}", block.name, self.parameter);
        Figure::new(&name, format!("{}{scope}", block.name), plot).caption(caption.trim_start())
    }
}
