//! The benchmark's runs, summed up.
//!
//! The runs of one seed share nothing random with those of another, once the table, the experts
//! and the teams are fixed. So a seed is the unit of every interval.

use serde::Serialize;

use super::{Benchmark, Mistakes, POLICIES, Run};
use crate::base::SCHEMA;
use crate::base::note::Note;
use crate::defer::mean;
use crate::defer::model::Quality;
use crate::defer::staffed::About;
use crate::interval::student::Student;
use crate::interval::{Confidence, Interval};

#[derive(Serialize)]
pub(crate) struct BenchmarkResults {
    pub schema: u32,
    pub kind: String,
    #[serde(flatten)]
    pub about: About,
    pub seeds: usize,
    pub capacity_settings: usize,
    pub confidence: Confidence,
    pub policies: Vec<PolicyCost>,
    /// Every pair of policies.
    pub differences: Vec<CostDifference>,
    pub teams: Vec<TeamCosts>,
    pub models: Vec<ModelQuality>,
    pub notes: Vec<Note>,
}

/// Mean false negatives + λ · false positives on the test cases, with Student's interval.
#[derive(Serialize)]
pub(crate) struct Cost {
    pub cost: f64,
    pub cost_lower: Option<f64>,
    pub cost_upper: Option<f64>,
    /// Why there is no interval.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

#[derive(Serialize)]
pub(crate) struct PolicyCost {
    pub name: String,
    #[serde(flatten)]
    pub cost: Cost,
    /// The mean cost under each capacity setting.
    pub cost_by_setting: Vec<f64>,
    pub rates: ErrorRates,
}

#[derive(Serialize)]
pub(crate) struct ErrorRates {
    pub false_negative_rate: Option<f64>,
    pub false_positive_rate: Option<f64>,
    pub false_positive_rate_protected: Option<f64>,
    pub false_positive_rate_others: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

/// The cost of `policy` less that of `baseline`, paired by seed.
#[derive(Serialize)]
pub(crate) struct CostDifference {
    pub policy: String,
    pub baseline: String,
    #[serde(flatten)]
    pub cost: Cost,
}

#[derive(Serialize)]
pub(crate) struct TeamCosts {
    pub experts: Vec<String>,
    /// Cheapest first.
    pub ranking: Vec<Ranked>,
}

#[derive(Serialize)]
pub(crate) struct Ranked {
    pub name: String,
    #[serde(flatten)]
    pub cost: Cost,
}

/// For a model of experts, the mean over experts and runs.
#[derive(Serialize)]
pub(crate) struct ModelQuality {
    pub name: String,
    #[serde(flatten)]
    pub quality: Quality,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

impl Cost {
    fn across(seeds: &[f64], confidence: Confidence) -> Self {
        // Measured from the first, equal costs give an interval with no width at all.
        let shifts: Vec<f64> = seeds.iter().map(|cost| cost - seeds[0]).collect();
        let found = Student::new(confidence.tail()).interval(&shifts, None);
        let alike = (seeds.len() > 1).then_some(Interval { lower: 0.0, upper: 0.0 });
        let interval = found.map(|found| found.interval).or(alike);
        Self {
            cost: seeds[0] + mean(shifts).unwrap_or(0.0),
            cost_lower: interval.map(|shift| seeds[0] + shift.lower),
            cost_upper: interval.map(|shift| seeds[0] + shift.upper),
            reason: interval.is_none().then(|| "an interval needs two seeds".into()),
        }
    }
}

impl BenchmarkResults {
    /// `runs` are by team, then seed.
    pub(super) fn new(
        bench: &Benchmark,
        runs: &[Run],
        classifier: Quality,
        confidence: Confidence,
    ) -> Self {
        let staffed = bench.staffed;
        let (seeds, settings) = (staffed.team.seeds, runs[0].mistakes.len());
        let names = &POLICIES[..runs[0].mistakes[0].len()];
        let mean_cost = |mistakes: &mut dyn Iterator<Item = Mistakes>| {
            let lambda = staffed.team.false_positive_cost;
            let cost = |Mistakes { false_negatives, false_positives: [others, protected] }| {
                f64::from(false_negatives) + lambda * f64::from(others + protected)
            };
            mean(mistakes.map(cost)).unwrap_or(0.0)
        };
        let by_seed = |runs: &[Run], policy: usize| -> Vec<f64> {
            let of_seed =
                |seed| runs.iter().skip(seed).step_by(seeds).flat_map(|run| &run.mistakes);
            (0..seeds).map(|seed| mean_cost(&mut of_seed(seed).map(|all| all[policy]))).collect()
        };
        let policy = |(policy, name): (usize, &&str)| PolicyCost {
            name: (*name).into(),
            cost: Cost::across(&by_seed(runs, policy), confidence),
            cost_by_setting: (0..settings)
                .map(|setting| mean_cost(&mut runs.iter().map(|run| run.mistakes[setting][policy])))
                .collect(),
            rates: ErrorRates::of(bench, runs, policy),
        };
        let difference = |(policy, baseline): (usize, usize)| {
            let paired = by_seed(runs, policy).into_iter().zip(by_seed(runs, baseline));
            CostDifference {
                policy: names[policy].into(),
                baseline: names[baseline].into(),
                cost: Cost::across(&paired.map(|(a, b)| a - b).collect::<Vec<_>>(), confidence),
            }
        };
        let pairs =
            (0..names.len()).flat_map(|later| (0..later).map(move |earlier| (later, earlier)));
        let team = |(members, runs): (&Vec<usize>, &[Run])| {
            let ranked = |(policy, name): (usize, &&str)| Ranked {
                name: (*name).into(),
                cost: Cost::across(&by_seed(runs, policy), confidence),
            };
            let mut ranking: Vec<_> = names.iter().enumerate().map(ranked).collect();
            ranking.sort_by(|a, b| a.cost.cost.total_cmp(&b.cost.cost));
            TeamCosts {
                experts: members.iter().map(|&e| staffed.experts[e].name.clone()).collect(),
                ranking,
            }
        };
        Self {
            schema: SCHEMA,
            kind: "deferral".into(),
            about: staffed.about(),
            seeds,
            capacity_settings: settings,
            confidence,
            policies: names.iter().enumerate().map(policy).collect(),
            differences: pairs.map(difference).collect(),
            teams: bench.teams.iter().zip(runs.chunks(seeds)).map(team).collect(),
            models: vec![
                ModelQuality::mean("classifier", &[&classifier]),
                ModelQuality::mean(
                    "ova",
                    &runs.iter().flat_map(|run| &run.ova).collect::<Vec<_>>(),
                ),
                ModelQuality::mean(
                    "deccaf",
                    &runs.iter().flat_map(|run| &run.deccaf).collect::<Vec<_>>(),
                ),
            ],
            notes: staffed
                .data
                .notes
                .iter()
                .cloned()
                .chain(staffed.data.unused_columns())
                .collect(),
        }
    }
}

impl ErrorRates {
    fn of(bench: &Benchmark, runs: &[Run], policy: usize) -> Self {
        let data = &bench.staffed.data;
        let (mut positives, mut negatives) = (0, [0, 0]);
        for case in bench.staffed.test.clone() {
            *(if data.cases.labels[case] {
                &mut positives
            } else {
                &mut negatives[data.group_of(case)]
            }) += 1;
        }
        let rate = |count: fn(Mistakes) -> u32, among: u32| {
            let counts =
                runs.iter().flat_map(|run| &run.mistakes).map(|all| count(all[policy]).into());
            mean(counts).filter(|_| among > 0).map(|count| count / f64::from(among))
        };
        let grouped = data.cases.protected.is_some();
        let reason = match (grouped, positives > 0 && !negatives.contains(&0)) {
            (true, true) => None,
            (false, _) if positives > 0 && negatives[0] > 0 => Some("no protected group is named"),
            _ => Some("the test cases lack a label or a group"),
        };
        Self {
            false_negative_rate: rate(|m| m.false_negatives, positives),
            false_positive_rate: rate(|m| m.false_positives.iter().sum(), negatives.iter().sum()),
            false_positive_rate_protected: rate(|m| m.false_positives[1], negatives[1]),
            false_positive_rate_others: rate(|m| m.false_positives[0], negatives[0])
                .filter(|_| grouped),
            reason: reason.map(String::from),
        }
    }
}

impl ModelQuality {
    fn mean(name: &str, each: &[&Quality]) -> Self {
        let auc = mean(each.iter().filter_map(|quality| quality.auc));
        let calibration_error = mean(each.iter().map(|it| it.calibration_error)).unwrap_or(0.0);
        let reason = auc.is_none().then(|| "every test case had the same outcome".into());
        Self { name: name.into(), quality: Quality { auc, calibration_error }, reason }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interval_is_students() {
        // The 97.5% point on three degrees of freedom is 3.182446, and the standard error 1.080123.
        let cost = Cost::across(&[1.0, 2.0, 3.0, 6.0], Confidence::default());
        assert!((cost.cost_upper.unwrap() - 3.0 - 3.182446 * 1.080123).abs() < 1e-5);
        let alone = Cost::across(&[2.0], Confidence::default());
        assert!(alone.cost_lower.is_none() && alone.reason.is_some());
    }
}
