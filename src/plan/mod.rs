//! How many people or cases a study needs, found by simulating studies of each size.

mod assumption;
mod one_method;
mod question;
mod search;
mod simulation;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub(crate) use self::assumption::{Guess, People, Scenario};
pub use self::one_method::Plan;
pub(crate) use self::question::Question;
pub(crate) use self::search::{MOST_CASES, MOST_PEOPLE};
use self::search::{Search, Sought, Tried};
use self::simulation::{Simulation, Size};
use crate::base::error::Result;
use crate::interval::{Confidence, Method};
use crate::measure::{Bar, Verdict};
use crate::study::{StudyDesign, Workflow, speaks_for};

/// What the study is to show, and how surely. It has a minimum or a maximum.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Goal {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub minimum: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub maximum: Option<f64>,
    #[serde(rename = "target_power")]
    pub power: f64,
    pub confidence: Confidence,
    pub seed: u64,
}

impl Goal {
    pub(crate) fn bar(self) -> Bar {
        self.maximum.map_or(Bar::Minimum(self.minimum.unwrap_or_default()), Bar::Maximum)
    }
}

/// What is known of a study's size. A plan finds the rest.
#[derive(Clone, Copy)]
pub(crate) enum Given<'a> {
    Cases(&'a [u32]),
    People(u32),
    Both(u32, &'a [u32]),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Finds {
    #[default]
    People,
    Cases,
    Power,
}

/// What a plan was asked.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Asked {
    pub metric: String,
    pub design: StudyDesign,
    pub workflow: Option<Workflow>,
    pub finds: Finds,
    pub people: Option<u32>,
    /// The ids of the rules, if a policy has several. `metric` is then that of the hardest to pass.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rules: Vec<String>,
}

/// One rule of a policy, with what is assumed about it.
pub(crate) struct PlannedRule {
    pub id: String,
    pub question: Question,
    pub scenario: Scenario,
    pub method: Method,
    pub goal: Goal,
}

impl<'a> Given<'a> {
    fn parts(self) -> (Finds, Option<u32>, &'a [u32]) {
        match self {
            Self::Cases(suites) => (Finds::People, None, suites),
            Self::People(people) => (Finds::Cases, Some(people), &[MOST_CASES]),
            Self::Both(people, suites) => (Finds::Power, Some(people), suites),
        }
    }

    fn sought(self, cases: u32) -> Sought {
        self.parts().1.map_or(Sought::People { cases }, |people| Sought::Cases { people })
    }

    fn plan(self, simulation: Simulation<'_>, cases: u32) -> Result<Plan> {
        match self {
            Self::Both(people, _) => Plan::of_size(simulation, Size { people, cases }),
            _ => Plan::smallest(simulation, self.sought(cases)),
        }
    }
}

/// How many people or cases a study needs, for each method.
///
/// It serialises to the JSON that `aided plan --json` prints.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Plans {
    pub(crate) schema: u32,
    pub(crate) kind: String,
    pub(crate) asked: Asked,
    #[serde(flatten)]
    pub(crate) goal: Goal,
    /// Who the people are taken to be, in whole sentences.
    pub assumption: String,
    /// The seconds that a decision is taken to need.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seconds: Option<f64>,
    /// One for each method and number of cases.
    pub plans: Vec<Plan>,
    /// If the study would be too large, other claims and designs that would not.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub alternatives: Vec<OtherPlan>,
}

/// A plan for another claim or design than the one that was asked for.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct OtherPlan {
    /// The flags of `aided plan` that ask for it.
    pub flags: String,
    /// Whom and what its claim speaks for.
    pub speaks_for: String,
    /// Its size.
    pub plan: Plan,
}

impl Plans {
    /// Brings the JSON of a stored plan up to date.
    pub(crate) fn migrate(stored: &mut serde_json::Map<String, Value>) {
        // The first release planned only for the people of a crossed study.
        let first =
            json!({ "metric": "accuracy_difference", "design": "crossed", "finds": "people" });
        stored.entry("asked").or_insert(first);
        // The plans by `bold` once had a list of their own.
        if let (Some(Value::Array(more)), Some(Value::Array(plans))) =
            (stored.shift_remove("more_plans"), stored.get_mut("plans"))
        {
            plans.extend(more);
        }
    }

    /// The size at which all of `rules`, of which there is at least one, pass in the same study.
    pub(crate) fn together(rules: &[PlannedRule], given: Given<'_>) -> Result<Self> {
        let alone =
            |it: &PlannedRule| Self::new(it.question, &it.scenario, it.goal, &[it.method], given);
        let mut each = Vec::from_iter(
            rules.iter().map(alone).collect::<Result<Vec<_>>>()?.into_iter().zip(rules),
        );
        let shortfall = |plan: &Plan| {
            plan.people.map_or(f64::INFINITY, |it| {
                f64::from(it) * f64::from(plan.cases) - plan.power.unwrap_or(0.0)
            })
        };
        let difficulty = |plans: &Self| plans.plans.iter().map(shortfall).fold(0.0, f64::max);
        let assumed = Vec::from_iter(
            each.iter().map(|(plans, rule)| format!("For `{}`: {}", rule.id, plans.assumption)),
        );
        each.sort_by(|a, b| difficulty(&b.0).total_cmp(&difficulty(&a.0)));
        let simulations = Vec::from_iter(each.iter().map(
            |&(_, PlannedRule { question, scenario, method, goal, .. })| Simulation {
                question: *question,
                scenario,
                method: *method,
                goal: *goal,
                beside: &[],
            },
        ));
        let (mut hardest, all) =
            (each[0].0.clone(), Simulation { beside: &simulations[1..], ..simulations[0] });
        if rules.len() > 1 {
            for (plan, &cases) in
                hardest.plans.iter_mut().zip(given.parts().2).filter(|it| it.0.people.is_some())
            {
                *plan = given.plan(all, cases)?;
            }
            (hardest.assumption, hardest.asked.rules) =
                (assumed.join(" "), each.iter().map(|it| it.1.id.clone()).collect());
        }
        Ok(hardest)
    }

    pub(crate) fn with_hours(mut self, seconds: f64) -> Self {
        let looks = if self.asked.design.repeats_cases() { 2.0 } else { 1.0 };
        for plan in &mut self.plans {
            plan.hours = plan.people.map(|people| {
                f64::from(people) * f64::from(plan.cases) * looks * seconds / 3_600.0
            });
        }
        Self { seconds: Some(seconds), ..self }
    }

    pub(crate) fn new(
        question: Question,
        scenario: &Scenario,
        goal: Goal,
        methods: &[Method],
        given: Given<'_>,
    ) -> Result<Self> {
        scenario.validate(question)?;
        let simulation = |method| Simulation { question, scenario, method, goal, beside: &[] };
        let (finds, people, suites) = given.parts();
        let settings =
            methods.iter().flat_map(|&method| suites.iter().map(move |&cases| (method, cases)));
        let plan = |(method, cases)| given.plan(simulation(method), cases);
        let plans: Vec<Plan> =
            Vec::from_iter(settings).into_par_iter().map(plan).collect::<Result<_>>()?;

        let most_cases = suites.iter().copied().max().unwrap_or(MOST_CASES);
        let is_met = |plan: &Plan| !plan.method.is_approximate() && plan.power >= Some(goal.power);
        let is_met = plans.iter().any(is_met)
            || methods.iter().all(|it| it.is_approximate())
                && plans.iter().any(|it| it.people.is_some());
        let could_pass = simulation(methods[0]).verdict_in_the_limit(most_cases)? == Verdict::Pass;
        let others = question
            .others()
            .into_iter()
            .filter(|other| could_pass && !is_met && scenario.validate(other.0).is_ok());
        let other_plan = |(question, method): (Question, Method)| {
            let search = Search {
                simulation: Simulation { question, ..simulation(method) },
                verdict: Verdict::Pass,
            };
            let found = search.smallest(given.sought(most_cases))?;
            found.map(|found| OtherPlan::new(search.simulation, found)).transpose()
        };
        let alternatives: Result<Vec<_>> =
            Vec::from_iter(others).into_par_iter().map(other_plan).collect();

        let (metric, workflow) = (
            question.entry.metric.name.into(),
            question.keep_or_adopt.then_some(Workflow::KeepOrAdopt),
        );
        Ok(Self {
            schema: crate::base::SCHEMA,
            kind: "plan".into(),
            asked: Asked {
                metric,
                design: question.design,
                workflow,
                finds,
                people,
                rules: Vec::new(),
            },
            seconds: None,
            goal,
            assumption: scenario
                .describe(question, methods.iter().all(|&it| simulation(it).formula().is_some())),
            plans,
            alternatives: alternatives?.into_iter().flatten().collect(),
        })
    }
}

impl OtherPlan {
    fn new(simulation: Simulation<'_>, found: Tried) -> Result<Self> {
        let Simulation { question, method, .. } = simulation;
        Ok(Self {
            flags: format!("{} --method {}", question.flags(), method.name()),
            speaks_for: speaks_for(question.entry.quantity).unwrap_or_default().into(),
            plan: Plan::of(simulation, found)?,
        })
    }
}
