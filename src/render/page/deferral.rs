//! The benchmark's results as a page.

use crate::defer::benchmark::results::{BenchmarkResults, Cost, ErrorRates};
use crate::render::chart::{Axis, Figure, Intervals, Plot, Series, Span, Tone, Unit};
use crate::render::page::Page;

impl BenchmarkResults {
    pub(crate) fn page(&self) -> Page {
        let subject = format!("Deferral benchmark: {}", self.about.source);
        let mut page = Page::new(subject, self.headline());
        page.paragraph(self.setting()).heading("Cost").figures([self.costs(), self.savings()]);
        page.heading("Teams and groups");
        page.figures((self.teams.len() > 1).then(|| self.by_team())).figures(self.by_group());
        page.heading("Figures");
        for listing in self.tables() {
            page.table(listing);
        }
        page.heading("Notes").bullets(self.caveats()).source("Seed", self.about.seed.to_string());
        page
    }

    /// A policy has one colour throughout.
    fn tone(&self, name: &str) -> Tone {
        const TONES: [Tone; 6] =
            [Tone::Grey, Tone::Sky, Tone::Red, Tone::Green, Tone::Blue, Tone::Purple];
        TONES[self.policies.iter().position(|policy| policy.name == name).unwrap_or(0)]
    }

    fn span(&self, policy: &str, cost: &Cost, figures: String) -> Span {
        Span {
            label: policy.into(),
            estimate: Some(cost.cost),
            bounds: cost.cost_lower.zip(cost.cost_upper),
            figures,
            tone: self.tone(policy),
        }
    }

    fn costs(&self) -> Figure {
        let spans = self
            .policies
            .iter()
            .map(|it| self.span(&it.name, &it.cost, format!("{:.1}", it.cost.cost)));
        let axis = Axis::new("cost", Unit::Number).including(&[0.0]);
        Figure::new("cost", "Cost of each policy", Intervals::new(axis, spans.collect())).caption(
            format!(
                "These are means over the seeds, with {} intervals. Lower is better.",
                self.confidence.percent()
            ),
        )
    }

    fn savings(&self) -> Figure {
        let against_random = self.differences.iter().filter(|it| it.baseline == "random");
        let spans = against_random
            .map(|it| self.span(&it.policy, &it.cost, format!("{:+.1}", it.cost.cost)));
        let chart = Intervals::new(Axis::new("difference in cost", Unit::Signed), spans.collect());
        Figure::new("against random", "Against random assignment", chart.reference("random", 0.0))
            .caption(
                "Each policy meets the same cases and capacities, so the differences are paired.",
            )
    }

    fn by_team(&self) -> Figure {
        let names = (1..=self.teams.len()).map(|number| number.to_string()).collect();
        let mut plot = Plot::new(Axis::named("team", names), Axis::new("cost", Unit::Number));
        for (policy, shift) in [("random", -0.12), ("ova", 0.0), ("deccaf", 0.12)] {
            let points = self.teams.iter().zip(0..).filter_map(|(team, number)| {
                let Cost { cost, cost_lower, cost_upper, .. } =
                    team.ranking.iter().find(|it| it.name == policy)?.cost;
                Some((
                    f64::from(number) + shift,
                    cost,
                    cost_lower.unwrap_or(cost),
                    cost_upper.unwrap_or(cost),
                ))
            });
            plot = plot.dots(Series::new(policy, self.tone(policy), points));
        }
        Figure::new("teams", "Cost in each team", plot)
            .caption("A lead that changes from team to team may not hold in yours.")
    }

    fn by_group(&self) -> Option<Figure> {
        let group = self.about.protected.as_ref()?;
        let policies = || self.policies.iter().filter(|policy| policy.name != "reject_all");
        let names = policies().map(|policy| policy.name.clone()).collect();
        let bars = |name: &str, tone, shift: f64, rate: fn(&ErrorRates) -> Option<f64>| {
            let points = policies()
                .zip(0..)
                .filter_map(|(it, x)| Some((f64::from(x) + shift, rate(&it.rates)?)));
            Series::new(name, tone, points)
        };
        let plot = Plot::new(
            Axis::named("policy", names),
            Axis::new("false-positive rate", Unit::Percent),
        )
        .bars(bars(group, Tone::Amber, -0.18, |rates| rates.false_positive_rate_protected), 0.36)
        .bars(bars("the others", Tone::Grey, 0.18, |rates| rates.false_positive_rate_others), 0.36);
        let figure = Figure::new("groups", "False positives by group", plot);
        Some(figure.caption("The protected group is the left bar of each pair."))
    }
}
