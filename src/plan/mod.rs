//! How many people a study needs, found by simulating studies of each size.

mod assumption;
mod search;

use aided_sim::study::{Parameters, Quantity, Rate, StudyWorld, Truth};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub(crate) use self::assumption::{Guess, Scenario};
use self::search::{MOST_PEOPLE, Search};
use crate::base::error::Result;
use crate::base::wording::thousands;
use crate::interval::{Confidence, Method};
use crate::measure::Verdict;

/// A gain this near the bar is on it.
const SAME_GAIN: f64 = 1e-9;

/// What the study is to show, and how surely.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Goal {
    pub minimum: f64,
    #[serde(rename = "target_power")]
    pub power: f64,
    pub confidence: Confidence,
    pub seed: u64,
}

/// How many people a study needs, for each method and number of cases.
///
/// It serialises to the JSON that `aided plan --json` prints.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Plans {
    pub(crate) schema: u32,
    pub(crate) kind: String,
    #[serde(flatten)]
    pub(crate) goal: Goal,
    /// Who the people are taken to be, in whole sentences.
    pub assumption: String,
    /// One for each method and number of cases.
    pub plans: Vec<Plan>,
}

/// How many people one method needs, with one number of cases.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Plan {
    /// The method of the interval.
    pub method: Method,
    /// The cases that each person decides.
    pub cases: u32,
    /// The true gain of the assumed people.
    pub gain: f64,
    /// The fewest people whose chance of a PASS is at least the target, beyond Monte Carlo error.
    pub people: Option<u32>,
    /// The share of simulated studies of that size that passed.
    pub power: Option<f64>,
    /// The Monte Carlo standard error of `power`.
    pub power_se: Option<f64>,
    /// The studies of that size that were simulated.
    pub replications: Option<u64>,
    /// When the gain is below the bar, the people who would show that with the same chance.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub people_to_fail: Option<u32>,
    /// Why there is no number of `people`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

impl Plans {
    pub(crate) fn new(
        assumption: Scenario,
        goal: Goal,
        methods: &[Method],
        cases: &[u32],
    ) -> Result<Self> {
        let settings: Vec<_> = methods
            .iter()
            .flat_map(|&method| cases.iter().map(move |&cases| (method, cases)))
            .collect();
        let plan = |&(method, cases): &_| {
            Plan::new(Parameters { cases, ..assumption.parameters.clone() }, method, goal)
        };
        let plans = settings.par_iter().map(plan).collect::<Result<_>>()?;
        Ok(Self {
            schema: crate::base::SCHEMA,
            kind: "plan".into(),
            goal,
            assumption: assumption.description,
            plans,
        })
    }
}

impl Plan {
    fn new(parameters: Parameters, method: Method, goal: Goal) -> Result<Self> {
        let world = StudyWorld::new(parameters.clone())?;
        let [with, without] = [Rate::AccuracyWith, Rate::AccuracyWithout].map(|rate| {
            match world.truth(Quantity::Pooled(rate)) {
                Some(Truth::Fixed(accuracy)) => accuracy,
                _ => f64::NAN,
            }
        });
        // With endless people, the bounds close in on the two fills of the missing decisions.
        let gain = ((with - without) * 1e12).round() / 1e12;
        let (low, high) =
            (gain - parameters.missing * (1.0 + gain), gain + parameters.missing * (1.0 - gain));
        let search =
            |verdict| Search { parameters: &parameters, method, goal, verdict }.fewest_people();
        let mut plan = Self {
            method,
            cases: parameters.cases,
            gain,
            people: None,
            power: None,
            power_se: None,
            replications: None,
            people_to_fail: None,
            reason: None,
        };
        if low > goal.minimum + SAME_GAIN {
            match search(Verdict::Pass)? {
                Some(found) => {
                    let power = found.power();
                    (plan.people, plan.replications) =
                        (Some(found.people), Some(found.replications));
                    (plan.power, plan.power_se) = (
                        Some(power),
                        Some((power * (1.0 - power) / found.replications as f64).sqrt()),
                    );
                }
                None => {
                    plan.reason = Some(format!(
                        "It would take more than {} people.",
                        thousands(MOST_PEOPLE.into())
                    ))
                }
            }
            return Ok(plan);
        }
        let obstacle = if gain > goal.minimum + SAME_GAIN {
            "missing decisions alone could take the gain below the minimum".into()
        } else {
            format!("the gain of {gain:.4} is not above the minimum of {}", goal.minimum)
        };
        plan.reason = Some(format!("No number of people will do: {obstacle}."));
        if high < goal.minimum - SAME_GAIN {
            plan.people_to_fail = search(Verdict::Fail)?.map(|found| found.people);
        }
        Ok(plan)
    }
}
