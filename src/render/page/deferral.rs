//! The benchmark's results.

use super::{Page, percent};
use crate::base::wording::{counted, thousands};
use crate::defer::benchmark::results::{BenchmarkResults, Cost, CostDifference, ErrorRates};
use crate::render::chart::{Axis, Figure, Intervals, Plot, Series, Span, Tone, Unit};
use crate::render::outline::Listing;

fn interval(cost: &Cost) -> String {
    match (cost.cost_lower, cost.cost_upper) {
        (Some(lower), Some(upper)) if lower < upper => format!("{lower:.1} to {upper:.1}"),
        _ => "-".into(),
    }
}

pub(super) fn classifier_sentence(score: Option<&str>, threshold: Option<f64>) -> String {
    match score.zip(threshold) {
        Some((score, threshold)) => format!(
            "The classifier is your model, which calls a case positive when {score} is at least {threshold}."
        ),
        None => "The classifier was trained on the features.".into(),
    }
}

impl BenchmarkResults {
    /// The least and the most that `policy` saves against `baseline`, if there is an interval.
    fn saving(&self, policy: &str, baseline: &str) -> Option<(f64, f64)> {
        let between = |policy: &str, baseline: &str| {
            let found = self
                .differences
                .iter()
                .find(|it| it.policy == policy && it.baseline == baseline)?;
            found.cost.cost_lower.zip(found.cost.cost_upper)
        };
        between(baseline, policy).or(between(policy, baseline).map(|(low, high)| (-high, -low)))
    }

    /// The answer, which claims a lead only where the interval of the difference shows one.
    fn headline(&self) -> String {
        let mut ranked: Vec<_> = self.policies.iter().map(|it| (&*it.name, it.cost.cost)).collect();
        ranked.sort_by(|a, b| a.1.total_cmp(&b.1));
        let [(best, cost), others @ ..] = &ranked[..] else { return "No policy was run.".into() };
        let lead = |other: &str| self.saving(best, other).filter(|saving| saving.0 > 0.0);
        let level: Vec<_> =
            others.iter().map(|it| it.0).filter(|other| lead(other).is_none()).collect();
        let mut answer = match level.split_last() {
            None => format!("{best} costs least, at {cost:.1}."),
            Some((last, rest)) => format!(
                "These runs cannot tell whether {best} costs less than {}{}{last}. Its mean cost is the lowest, at {cost:.1}.",
                rest.join(", "),
                if rest.is_empty() { "" } else { " or " }
            ),
        };
        let random = others.iter().find(|it| it.0 == "random");
        if let Some(((_, random), (least, most))) = random.zip(lead("random")) {
            answer += &format!(
                " That is {:.0}% less than handing cases out at random (a saving of {least:.1} to {most:.1}, at {} confidence).",
                100.0 * (1.0 - cost / random),
                self.confidence.percent()
            );
        }
        answer
    }

    /// What was run.
    fn setting(&self) -> String {
        format!(
            "Cost is false negatives + {} × false positives, on {} of {}. It is the mean over {} of {}, \
             {} and {}. The models learned from {} other cases. {}",
            self.about.false_positive_cost,
            counted(self.about.test_rows as u64, "test case", "test cases"),
            self.about.source,
            counted(self.teams.len() as u64, "team", "teams"),
            counted(
                self.teams.first().map_or(0, |team| team.experts.len()) as u64,
                "expert",
                "experts"
            ),
            counted(self.seeds as u64, "seed", "seeds"),
            counted(self.capacity_settings as u64, "capacity setting", "capacity settings"),
            thousands(self.about.training_rows as u64),
            classifier_sentence(self.about.score.as_deref(), self.about.threshold),
        )
    }

    fn tables(&self) -> Vec<Listing> {
        let level = format!("{} interval", self.confidence.percent());
        let mut header = vec!["policy", "cost", &level, "false negatives", "false positives"];
        header.extend(self.about.protected.iter().flat_map(|_| ["protected", "others"]));
        let policies = self.policies.iter().map(|policy| {
            let mut row = vec![policy.name.clone(), format!("{:.1}", policy.cost.cost)];
            row.push(interval(&policy.cost));
            let rates = [
                policy.rates.false_negative_rate,
                policy.rates.false_positive_rate,
                policy.rates.false_positive_rate_protected,
                policy.rates.false_positive_rate_others,
            ];
            row.extend(rates.map(percent).into_iter().take(header.len() - 3));
            row
        });
        let shown = self.differences.iter().filter(|it| it.baseline != "reject_all");
        let differences = shown.map(|CostDifference { policy, baseline, cost }| {
            vec![format!("{policy} - {baseline}"), format!("{:+.1}", cost.cost), interval(cost)]
        });
        let teams = self.teams.iter().zip(1..).map(|(team, number)| {
            let ranking = team.ranking.iter().map(|it| format!("{} {:.1}", it.name, it.cost.cost));
            vec![format!("{number}"), ranking.collect::<Vec<_>>().join(", ")]
        });
        let models = self.models.iter().map(|model| {
            vec![
                model.name.clone(),
                if model.name == "classifier" { "the label" } else { "whether an expert is right" }
                    .into(),
                model.quality.auc.map_or("-".into(), |auc| format!("{auc:.3}")),
                format!("{:.3}", model.quality.calibration_error),
            ]
        });
        vec![
            Listing::new("Policies", &header, policies),
            Listing::new(
                "Differences in cost on the same cases",
                &["policies", "cost", &level],
                differences,
            ),
            Listing::new("Teams", &["team", "cheapest first"], teams),
            Listing::new("Models", &["model", "predicts", "AUC", "calibration error"], models),
        ]
    }

    fn caveats(&self) -> Vec<String> {
        let mut caveats: Vec<_> = self.notes.iter().map(|note| note.message.clone()).collect();
        caveats.push(
            "reject_all calls every case positive, and model_only leaves all to the classifier. ova \
             gives each case in turn to the best decider who has room, and deccaf finds the best \
             assignment for a whole batch."
                .into(),
        );
        caveats.extend(self.about.protected.iter().map(|group| {
            format!(
                "`protected` is the false-positive rate where {group}, and `others` is that rate elsewhere."
            )
        }));
        caveats.push(if self.seeds > 1 {
            "The intervals are approximate. They show how much the costs vary from seed to seed, and \
             say nothing about other cases, experts or teams."
                .into()
        } else {
            "One seed gives no interval, so no lead can be told from chance. Raise --seeds.".into()
        });
        caveats
    }
}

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
