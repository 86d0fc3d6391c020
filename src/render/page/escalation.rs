//! A replay as a page. Proved policies stand on the left, and those only measured on the right.

use crate::base::wording::thousands;
use crate::escalate::policy::Policy;
use crate::escalate::replay::{MeanRates, PolicyResults, Replay};
use crate::render::chart::{Axis, Figure, Plot, Series, Tone, Unit};
use crate::render::page::Page;

/// A mean and its standard error.
type Pick = fn(&MeanRates) -> (f64, Option<f64>);

const RISK: Pick = |rates| (rates.risk, rates.risk_se);
const QUERY_RATE: Pick = |rates| (rates.query_rate, rates.query_rate_se);
const MODEL_ERROR: Pick = |rates| (rates.model_error, rates.model_error_se);

/// The policies that share a chart.
struct Side<'a> {
    mark: &'static str,
    outcomes: Vec<&'a PolicyResults>,
}

impl Replay {
    pub(crate) fn page(&self) -> Page {
        let mut page = Page::new(format!("Escalation: {}", self.source), self.headline());
        // The AI alone never asks, and its risk would flatten every scale.
        let charted: Vec<_> = self.policies.iter().filter(|it| it.name != Policy::AiOnly).collect();
        let sides = [("proved", true), ("only measured", false)].map(|(mark, proved)| Side {
            mark,
            outcomes: charted.iter().copied().filter(|it| it.name.is_proved() == proved).collect(),
        });
        let sides = || sides.iter().filter(|side| !side.outcomes.is_empty());

        page.paragraph(self.setting()).heading("What each policy costs");
        page.figures(sides().map(|side| self.trade_off(side, &charted)));
        page.heading("Learning over time");
        for (name, pick, level) in [
            ("Query rate", QUERY_RATE, None),
            ("Risk", RISK, Some(self.plan.tolerance)),
            ("Model error", MODEL_ERROR, None),
        ] {
            let windows = charted.iter().flat_map(|outcome| &outcome.windows);
            let highest = windows.map(|window| pick(&window.rates).0).fold(0.0, f64::max);
            let axis = Axis::new(name.to_lowercase(), Unit::Percent).including(&[0.0, highest]);
            page.figures(sides().map(|side| self.course(side, name, pick, axis.clone(), level)));
        }
        page.heading("Figures");
        for listing in self.tables() {
            page.table(listing);
        }
        page.heading("Notes").bullets(self.caveats()).source("Seed", self.plan.seed.to_string());
        page
    }

    fn trade_off(&self, side: &Side, all: &[&PolicyResults]) -> Figure {
        let axis = |name, pick: Pick| {
            let values: Vec<_> = all.iter().map(|outcome| pick(&outcome.overall).0).collect();
            Axis::new(name, Unit::Percent).including(&[0.0]).including(&values)
        };
        let mut plot = Plot::new(axis("risk", RISK), axis("query rate", QUERY_RATE));
        for (place, outcome) in side.outcomes.iter().enumerate() {
            let point = [(outcome.overall.risk, outcome.overall.query_rate)];
            plot = plot.dots(Series::new(key(outcome.name), Tone::nth(place), point));
        }
        let title = format!("Query rate against risk: {}", side.mark);
        Figure::new(&title, &title, plot.upright("tolerance", self.plan.tolerance)).caption(
            "Each dot is a mean over all cases. The best policy is the lowest dot to the left of the tolerance.",
        )
    }

    fn course(
        &self,
        side: &Side,
        name: &str,
        pick: Pick,
        axis: Axis,
        level: Option<f64>,
    ) -> Figure {
        let mut plot = Plot::new(Axis::new("cases so far", Unit::Count).including(&[0.0]), axis);
        for (place, outcome) in side.outcomes.iter().enumerate() {
            let points = outcome.windows.iter().map(|window| {
                let (mean, error) = pick(&window.rates);
                let error = error.unwrap_or(0.0);
                (window.last_case as f64, mean, mean - error, mean + error)
            });
            let series = Series::new(key(outcome.name), Tone::nth(place), points);
            plot = plot.line(series.dashed(outcome.negative_control));
        }
        let plot = level.into_iter().fold(plot, |plot, level| plot.level("tolerance", level));
        let title = format!("{name} over time: {}", side.mark);
        let window = thousands(self.plan.window as u64);
        Figure::new(&title, &title, plot).caption(format!(
            "Each point covers the latest {window} cases. The band is one standard error each way."
        ))
    }
}

fn key(policy: Policy) -> String {
    format!("{}{}", policy.name(), if policy.is_control() { " (control)" } else { "" })
}
