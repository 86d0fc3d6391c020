//! A plan for the terminal, and the words that its page shares.

use crate::base::wording::{counted, thousands};
use crate::kinds::study::StudyDesign;
use crate::plan::{Asked, Finds, OtherPlan, Plan, Plans};
use crate::render::outline::Listing;
use crate::render::terminal::Text;

/// The first sentence quotes the row nearest to this many cases.
const USUAL_CASES: u32 = 30;

fn people(people: u32) -> String {
    counted(people.into(), "person", "people")
}

fn chance(plan: &Plan) -> String {
    let error = plan.power_se.map_or(String::new(), |error| format!(" ± {:.1}", 100.0 * error));
    plan.power.map_or(String::new(), |power| format!("{:.1}%{error}", 100.0 * power))
}

impl Plans {
    pub(crate) fn question(&self) -> Asked {
        let (design, workflow, finds, people) = Default::default();
        self.asked.clone().unwrap_or(Asked {
            metric: "accuracy_difference".into(),
            design,
            workflow,
            finds,
            people,
        })
    }

    fn all(&self) -> impl Iterator<Item = &Plan> + Clone {
        self.plans.iter().chain(&self.more_plans)
    }

    /// The plans of each method.
    pub(crate) fn by_method(&self) -> Vec<&[Plan]> {
        let lists = [&self.plans, &self.more_plans].into_iter();
        lists.flat_map(|plans| plans.chunk_by(|a, b| a.method == b.method)).collect()
    }

    pub(crate) fn headline(&self) -> String {
        let Asked { metric, finds, people: given, .. } = self.question();
        let cases =
            self.all().map(|plan| plan.cases).min_by_key(|cases| cases.abs_diff(USUAL_CASES));
        let quoted =
            || self.all().filter(|plan| finds == Finds::Cases || Some(plan.cases) == cases);
        let figure = |plan: &Plan| {
            let figure = match (finds, plan.people?) {
                (Finds::People, needed) => people(needed),
                (Finds::Cases, _) => format!("{} cases", thousands(plan.cases.into())),
                (Finds::Power, _) => format!("{:.0}%", 100.0 * plan.power?),
            };
            Some(format!("{figure} by `{}`", plan.method.name()))
        };
        let figures = quoted().filter_map(figure).collect::<Vec<_>>().join(", or ");
        let (cases, given) =
            (thousands(cases.unwrap_or_default().into()), people(given.unwrap_or_default()));
        let (rule, power) = (format!("`{metric}` is {}", self.goal.bar()), 100.0 * self.goal.power);
        match (finds, quoted().find_map(|plan| plan.reason.as_ref()).filter(|_| figures.is_empty()))
        {
            (Finds::People, Some(reason)) => {
                format!("{reason} The aim was to show that {rule}, with {cases} cases a person.")
            }
            (_, Some(reason)) => format!("{reason} The aim was to show that {rule}."),
            (Finds::People, _) => format!(
                "To show with a chance of {power:.0}% that {rule}, on {cases} cases a person, you need {figures}."
            ),
            (Finds::Cases, _) => format!(
                "To show with a chance of {power:.0}% that {rule}, with {given}, you need {figures}."
            ),
            (Finds::Power, _) => format!(
                "With {given} and {cases} cases, the chance of showing that {rule} is {figures}."
            ),
        }
    }

    /// What a PASS takes, and what a FAIL takes. There is a row for each method and number of cases.
    pub(crate) fn tables(&self) -> Vec<Listing> {
        let (finds, confidence) = (self.question().finds, self.goal.confidence.percent());
        let may_stop = self.all().any(|plan| plan.mean_people.is_some());
        let mut plans: Vec<&Plan> = self.all().collect();
        plans.sort_by_key(|plan| (finds != Finds::Cases).then_some(plan.cases));
        let table = |title: String, needed: fn(&Plan) -> Option<u32>, columns: usize| {
            let row = |plan: &&Plan| {
                let count =
                    |number: Option<u32>| number.map_or("-".into(), |it| thousands(it.into()));
                let cases =
                    count((finds != Finds::Cases || needed(plan).is_some()).then_some(plan.cases));
                let mean =
                    plan.mean_people.map_or(String::new(), |mean| thousands(mean.round() as u64));
                [plan.method.name().into(), cases, count(needed(plan)), chance(plan), mean]
                    [..columns]
                    .to_vec()
            };
            let header =
                ["method", "cases a person", "people", "chance", "mean people, stopping early"];
            plans.iter().any(|plan| needed(plan).is_some()).then(|| Listing {
                title: format!("{title}, at {confidence} confidence"),
                header: header[..columns].iter().map(|&name| name.into()).collect(),
                rows: plans.iter().map(row).collect(),
            })
        };
        let title = |verdict: &str| match finds {
            Finds::People => format!("People needed for a {verdict}"),
            Finds::Cases => format!("Cases needed for a {verdict}"),
            Finds::Power => format!("The chance of a {verdict}"),
        };
        let passing = table(title("PASS"), |plan| plan.people, 4 + usize::from(may_stop));
        passing.into_iter().chain(table(title("FAIL"), |plan| plan.people_to_fail, 3)).collect()
    }

    /// The claims and designs that could be met, when the one that was asked for cannot.
    pub(crate) fn other_ways(&self) -> Option<(&'static str, Vec<String>)> {
        let way = |OtherPlan { flags, speaks_for, plan }: &OtherPlan| {
            let (people, cases) =
                (people(plan.people.unwrap_or_default()), thousands(plan.cases.into()));
            format!(
                "With `{flags}`, you need {people} and {cases} cases. That claim is about {speaks_for}."
            )
        };
        let ways: Vec<_> = self.alternatives.iter().map(way).collect();
        (!ways.is_empty()).then_some(("What could be shown instead", ways))
    }

    /// What to know when reading the tables.
    pub(crate) fn remarks(&self) -> Vec<String> {
        let Asked { metric, design, workflow, finds, .. } = self.question();
        let has = |test: fn(&Plan) -> bool| self.all().any(test);
        let (is_met, is_for_team) =
            (has(|plan| plan.people.is_some()), metric.ends_with("_for_team"));
        let remarks = [
            (
                is_met && design == StudyDesign::BetweenPeople,
                "The number of people counts both groups together.",
            ),
            (
                has(|plan| plan.power_se.is_some()),
                "The figure after ± is the standard error of the simulation.",
            ),
            (
                has(|plan| plan.mean_people.is_some()),
                "Where a mean is given, you may run the gate after each new person and stop at the first verdict. The other methods allow one look at the data.",
            ),
            (
                has(|plan| plan.people.is_some() && plan.method.is_approximate()),
                "`t` and `obuchowski_rockette` are approximate. A rule on them needs `allow_approximate: true`.",
            ),
            (
                is_met && workflow.is_some(),
                "The tool that people use must enforce `keep_or_adopt`. The sheets of `aided assign` do not.",
            ),
            (
                is_met && is_for_team,
                "This claim is about these very people, on new cases. It allows one look, so fix the number of cases beforehand.",
            ),
            (
                is_met && is_for_team && design == StudyDesign::Crossover,
                "In a crossover, its rule needs `no_period_effect: true`.",
            ),
            (
                is_met && finds == Finds::People && !is_for_team,
                "If your team has a fixed size, give --people to see what it can show.",
            ),
            (
                is_met || !self.alternatives.is_empty(),
                "Choose the claim and the method before you see any data.",
            ),
        ];
        let remarks =
            remarks.into_iter().filter(|remark| remark.0).map(|remark| remark.1.to_owned());
        let dash = |plan: &Plan| {
            Some(format!(
                "The table has a dash for `{}`. {}",
                plan.method.name(),
                plan.reason.as_ref()?
            ))
        };
        let dashes =
            self.by_method().into_iter().filter_map(|plans| plans.iter().rev().find_map(dash));
        dashes.filter(|_| is_met).chain(remarks).collect()
    }
}

pub(crate) fn plans(plans: &Plans) -> Text {
    let mut text = Text::default();
    text.heading(&plans.headline()).paragraph(&plans.assumption);
    for table in plans.tables() {
        text.heading(&table.title).table(&table.header, &table.rows);
    }
    let mut bullets = plans.remarks();
    if let Some((title, ways)) = plans.other_ways() {
        text.heading(title);
        bullets.splice(..0, ways);
    }
    for bullet in bullets {
        text.bullet(&bullet);
    }
    text
}
