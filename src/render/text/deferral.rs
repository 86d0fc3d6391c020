//! The benchmark's results as text.

use super::percent;
use crate::base::wording::{counted, thousands};
use crate::defer::benchmark::results::{BenchmarkResults, Cost, CostDifference};
use crate::render::outline::Listing;
use crate::render::terminal::Text;

fn listing(title: &str, header: &[&str], rows: impl Iterator<Item = Vec<String>>) -> Listing {
    let header = header.iter().map(|&name| name.into()).collect();
    Listing { title: title.into(), header, rows: rows.collect() }
}

fn interval(cost: &Cost) -> String {
    match (cost.cost_lower, cost.cost_upper) {
        (Some(lower), Some(upper)) if lower < upper => format!("{lower:.1} to {upper:.1}"),
        _ => "-".into(),
    }
}

impl BenchmarkResults {
    /// The answer, in a sentence.
    pub(in crate::render) fn headline(&self) -> String {
        let cost = |name: &str| self.policies.iter().find(|p| p.name == name).map(|p| p.cost.cost);
        let mut ranked: Vec<_> = self.policies.iter().collect();
        ranked.sort_by(|a, b| a.cost.cost.total_cmp(&b.cost.cost));
        let [best, second, ..] = ranked[..] else { return "No policy was run.".into() };
        let mut answer = format!("{} costs least: {:.1}", best.name, best.cost.cost);
        if let Some(random) = cost("random").filter(|&random| random > best.cost.cost) {
            let saving = 100.0 * (1.0 - best.cost.cost / random);
            answer += &format!(", which is {saving:.0}% less than handing cases out at random");
        }
        let between = |it: &&CostDifference| {
            [&best.name, &second.name].iter().all(|name| [&it.policy, &it.baseline].contains(name))
        };
        let lead = self.differences.iter().find(between).map(|difference| &difference.cost);
        if !lead
            .is_some_and(|it| it.cost_lower > Some(0.0) || it.cost_upper.is_some_and(|u| u < 0.0))
        {
            answer += &format!(". These runs do not tell it apart from {}", second.name);
        }
        answer + "."
    }

    /// What was run.
    pub(in crate::render) fn setting(&self) -> String {
        format!(
            "Cost is false negatives + {} × false positives, on {} of {}. It is the mean over {} of {}, \
             {} and {}. Models were trained on {} cases.",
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
        )
    }

    pub(in crate::render) fn tables(&self) -> Vec<Listing> {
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
            listing("Policies", &header, policies),
            listing("Paired differences", &["policies", "cost", &level], differences),
            listing("Teams", &["team", "cheapest first"], teams),
            listing("Models", &["model", "predicts", "AUC", "calibration error"], models),
        ]
    }

    pub(in crate::render) fn caveats(&self) -> Vec<String> {
        let mut caveats: Vec<_> = self.notes.iter().map(|note| note.message.clone()).collect();
        caveats.extend(self.about.protected.iter().map(|group| {
            format!(
                "`protected` and `others` are false-positive rates where {group}, and elsewhere."
            )
        }));
        caveats.push(if self.seeds > 1 {
            "Intervals are approximate. They cover the shuffles and capacities that a seed draws, \
             and not other cases, experts or teams."
                .into()
        } else {
            "One seed gives no interval. Raise --seeds.".into()
        });
        caveats
    }

    pub(crate) fn text(&self) -> Text {
        Text::comparison(&self.headline(), &self.setting(), &self.tables(), &self.caveats())
    }
}
