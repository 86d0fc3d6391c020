//! What an audit of worlds like a file found, in a few sentences and a chart for each rule.

use crate::audit::{AuditResults, LikeRule, Row};
use crate::base::wording::percent;
use crate::render::chart::{Axis, Figure, Plot, Point, Series, Tone, Unit};
use crate::worlds::like::{RULE, WORLDS};

/// Of the methods that a metric has, the first two of these are those that its field would use.
const USUAL: [&str; 5] = ["naive", "obuchowski_rockette", "t", "wilson", "exact"];

/// The rows of one rule.
struct RuleRows<'a> {
    rule: &'a LikeRule,
    rows: Vec<&'a Row>,
}

fn rules(results: &AuditResults) -> impl Iterator<Item = RuleRows<'_>> {
    let rules = results.grid.like.iter().flat_map(|like| &like.rules).map(|rule| {
        let is_own = |row: &&Row| row.parameter(RULE).is_some_and(|it| *it == *rule.id);
        RuleRows { rule, rows: results.results.iter().filter(is_own).collect() }
    });
    rules.filter(|it| !it.rows.is_empty())
}

/// A paragraph for each rule.
pub(super) fn answers(results: &AuditResults) -> impl Iterator<Item = String> {
    rules(results).map(|own| {
        let RuleRows { rule, rows } = &own;
        let has = |method: &&str| rows.iter().any(|row| row.method == *method);
        let usual = Vec::from_iter(USUAL.into_iter().filter(has).take(2));
        let default = &*rows[0].method;
        let promised = percent(1.0 - results.grid.confidence.level());
        let name = if rule.id == rule.metric {
            String::new()
        } else {
            format!(" in the rule `{}`", rule.id)
        };
        let mut sentences = Vec::new();
        for method in usual.iter().copied().chain(Some(default).filter(|it| !usual.contains(it))) {
            let subject = match sentences.is_empty() {
                true if !usual.is_empty() => format!(
                    "In studies like this one, the usual interval for `{}`{name} (`{method}`)",
                    rule.metric
                ),
                true => format!("In studies like this one, `{method}` for `{}`{name}", rule.metric),
                false if method == default => format!("`{method}`, which a gate uses,"),
                false => format!("`{method}`"),
            };
            let promise = if sentences.is_empty() {
                format!(" where it promises {promised}")
            } else {
                String::new()
            };
            sentences
                .extend(own.doings(method, &promise).map(|doings| format!("{subject} {doings}.")));
        }
        let gate = rows.iter().find(|row| row.is_gated()).and_then(|row| row.pass_rate);
        sentences
            .extend(gate.map(|rate| format!("The gate passes {} of placebos.", percent(rate))));
        sentences.join(" ")
    })
}

impl RuleRows<'_> {
    fn row(&self, world: &str, method: &str) -> Option<&Row> {
        self.rows
            .iter()
            .copied()
            .find(|row| (&*row.block, &*row.method) == (world, method) && !row.is_gated())
    }

    /// Such as "misses the truth in 9.0% of them, …".
    fn doings(&self, method: &str, promise: &str) -> Option<String> {
        let [resampled, placebo, harmed] = WORLDS.map(|world| self.row(world.0, method));
        let misses = |row: Option<&Row>| Some(percent(1.0 - row?.coverage?));
        let passes = |row: Option<&Row>| Some(percent(row?.pass_rate?));
        let mut parts = Vec::from_iter([
            misses(resampled).map(|rate| format!("misses the truth {rate} of the time{promise}")),
            passes(resampled).zip(self.rule.bar).map(|(rate, bar)| format!("passes the bar of {bar} in {rate} of studies")),
            passes(placebo).map(|rate| format!("passes {rate} of placebos")),
            misses(harmed).map(|rate| format!("misses {rate} of the time if there is harm that a study of this size can overlook")),
        ].into_iter().flatten());
        let last = parts.pop()?;
        Some(if parts.is_empty() { last } else { format!("{}, and {last}", parts.join(", ")) })
    }
}

/// For each rule, how often each method misses in each world.
pub(super) fn figures(results: &AuditResults) -> impl Iterator<Item = Figure> {
    rules(results).map(|own| {
        let methods =
            indexmap::IndexSet::<_>::from_iter(own.rows.iter().map(|row| row.method.clone()));
        let y = Axis::new("studies in which the interval misses the truth", Unit::Percent)
            .including(&[0.0]);
        let mut plot = Plot::new(Axis::named("method", methods.iter().cloned().collect()), y);
        for (place, (world, _)) in WORLDS.into_iter().enumerate() {
            let point = |(index, method): (usize, &String)| {
                let (row, x) = (own.row(world, method)?, index as f64 + 0.2 * (place as f64 - 1.0));
                Some(Point::from((
                    x,
                    1.0 - row.coverage?,
                    1.0 - row.coverage_upper?,
                    1.0 - row.coverage_lower?,
                )))
            };
            let tone = [Tone::Blue, Tone::Green, Tone::Red][place];
            plot = plot.dots(Series::new(
                world.replace('_', " "),
                tone,
                methods.iter().enumerate().filter_map(point),
            ));
        }
        let plot = plot.level("what it promises", 1.0 - results.grid.confidence.level());
        let title = format!(
            "How often each interval for {} misses, in studies like this one",
            own.rule.metric
        );
        Figure::new(&format!("like-{}", own.rule.id), title, plot)
            .caption("Each point is shown with its 95% Monte Carlo error.")
            .wide()
    })
}
