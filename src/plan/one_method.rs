//! The size of a study by one method, or why no size will do.

use serde::{Deserialize, Serialize};

use super::search::{MOST_CASES, Search, Sought, Tried};
use super::simulation::{Simulation, Size};
use super::{Goal, Question, Scenario};
use crate::base::error::{Error, Result};
use crate::base::wording::{counted, thousands};
use crate::interval::Method;
use crate::measure::Verdict;

/// The size of a study by one method.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Plan {
    /// The method of the interval.
    pub method: Method,
    /// The cases that each person decides. If they were sought and no number will do, it is the most that was tried.
    pub cases: u32,
    /// The true value of the metric for the assumed people.
    pub gain: f64,
    /// The people of the smallest study whose chance of a PASS is at least the target, beyond Monte
    /// Carlo error. If both people and cases were given, it is those people.
    pub people: Option<u32>,
    /// The chance that a study of that size passes.
    pub power: Option<f64>,
    /// The Monte Carlo standard error of `power`, unless a formula gave it.
    pub power_se: Option<f64>,
    /// The studies of that size that were simulated.
    pub replications: Option<u64>,
    /// For a method that allows several looks, the mean people of a study that stops at its first verdict.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mean_people: Option<f64>,
    /// When the truth breaks the bar, the people who would show that with the same chance.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub people_to_fail: Option<u32>,
    /// The hours of work of all those people together.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hours: Option<f64>,
    /// Why there is no number of `people`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

impl Plan {
    fn unmet(simulation: Simulation<'_>, cases: u32) -> Result<Self> {
        let truth =
            simulation.truth(if simulation.formula().is_some() { MOST_CASES } else { cases })?;
        if truth.is_nan() {
            let name = simulation.question.entry.metric.name;
            return Err(Error::new(format!(
                "a suite of {cases} cases has too few that `{name}` counts"
            ))
            .fix("give more --cases, or check --prevalence and --system-accuracy"));
        }
        let (people, power, power_se, replications, mean_people, people_to_fail, reason) =
            Default::default();
        let (method, gain) = (simulation.method, simulation.in_units(truth));
        Ok(Self {
            method,
            cases,
            gain,
            people,
            power,
            power_se,
            replications,
            mean_people,
            people_to_fail,
            hours: None,
            reason,
        })
    }

    pub(super) fn of(
        simulation: Simulation<'_>,
        Tried { size, power, replications, .. }: Tried,
    ) -> Result<Self> {
        Ok(Self {
            people: Some(size.people),
            power: Some(power),
            power_se: replications.map(|studies| (power * (1.0 - power) / studies as f64).sqrt()),
            replications,
            ..Self::unmet(simulation, size.cases)?
        })
    }

    pub(super) fn of_size(simulation: Simulation<'_>, size: Size) -> Result<Self> {
        Self::of(simulation, Search { simulation, verdict: Verdict::Pass }.at(size)?)
    }

    /// The people that [`Self::smallest`] finds, without the further work of looking as they arrive.
    pub(crate) fn for_one_look(
        question: Question,
        scenario: &Scenario,
        method: Method,
        goal: Goal,
        cases: u32,
    ) -> Result<Self> {
        Self::at_one_look(
            Simulation { question, scenario, method, goal, beside: &[] },
            Sought::People { cases },
        )
    }

    pub(super) fn smallest(simulation: Simulation<'_>, sought: Sought) -> Result<Self> {
        let plan = Self::at_one_look(simulation, sought)?;
        let may_stop = matches!(sought, Sought::People { .. })
            && simulation.question.methods().contains(&Method::Gaffke)
            && simulation.method.allows_many_looks()
            && simulation.beside.is_empty();
        let search = Search { simulation, verdict: Verdict::Pass };
        let enough =
            plan.people.filter(|_| may_stop).map(|people| Size { people, cases: plan.cases });
        Ok(Self { mean_people: enough.map(|size| search.mean_people(size)).transpose()?, ..plan })
    }

    fn at_one_look(simulation: Simulation<'_>, sought: Sought) -> Result<Self> {
        let search = |verdict| Search { simulation, verdict };
        let largest = search(Verdict::Pass).largest(sought);
        let mut plan = Self::unmet(simulation, largest.cases)?;
        let (units, most) = match sought {
            Sought::People { .. } => {
                ("people", format!("{} people", thousands(largest.people.into())))
            }
            Sought::Cases { people } => (
                "cases",
                format!(
                    "{} cases for {}",
                    thousands(largest.cases.into()),
                    counted(people.into(), "person", "people")
                ),
            ),
        };
        let verdict = simulation.verdict_in_the_limit(largest.cases)?;
        if verdict == Verdict::Pass {
            let Some(found) = search(verdict).smallest(sought)? else {
                return Ok(Self {
                    reason: Some(format!("It would take more than {most}.")),
                    ..plan
                });
            };
            return Self::of(simulation, found);
        }
        let (bar, truth) = (simulation.goal.bar(), simulation.truth(largest.cases)?);
        let [within, beyond] =
            if bar.key() == "minimum" { ["above", "below"] } else { ["below", "above"] };
        let obstacle = match simulation.verdict_on(truth, 0.0) {
            Verdict::Pass => {
                format!("missing decisions alone could take the result {beyond} the {}", bar.key())
            }
            _ => format!(
                "the true value of {:.4} is not {within} the {} of {}",
                plan.gain,
                bar.key(),
                bar.level()
            ),
        };
        plan.reason = Some(format!("No number of {units} will do: {obstacle}."));
        if let Some(found) = (verdict == Verdict::Fail)
            .then(|| search(verdict).smallest(sought))
            .transpose()?
            .flatten()
        {
            (plan.people_to_fail, plan.cases) = (Some(found.size.people), found.size.cases);
        }
        Ok(plan)
    }
}
