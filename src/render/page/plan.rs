//! A plan.

use super::{Highlight, Page};
use crate::base::wording::{counted, thousands};
use crate::plan::{Asked, Finds, OtherPlan, Plan, Plans};
use crate::render::chart::{Axis, Figure, Plot, Series, Tone, Unit};
use crate::render::outline::Listing;
use crate::study::StudyDesign;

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
    /// The plans of each method.
    fn by_method(&self) -> Vec<&[Plan]> {
        self.plans.chunk_by(|a, b| a.method == b.method).collect()
    }

    fn headline(&self) -> String {
        let Asked { metric, finds, people: given, .. } = self.asked.clone();
        let cases = self
            .plans
            .iter()
            .map(|plan| plan.cases)
            .min_by_key(|cases| cases.abs_diff(USUAL_CASES));
        let quoted =
            || self.plans.iter().filter(|plan| finds == Finds::Cases || Some(plan.cases) == cases);
        let figure = |plan: &Plan| {
            let figure = match (finds, plan.people?) {
                (Finds::People, needed) => people(needed),
                (Finds::Cases, _) => format!("{} cases", thousands(plan.cases.into())),
                (Finds::Power, _) => format!("{:.0}%", 100.0 * plan.power?),
            };
            Some(if self.asked.rules.is_empty() {
                format!("{figure} by `{}`", plan.method.name())
            } else {
                figure
            })
        };
        let figures = quoted().filter_map(figure).collect::<Vec<_>>().join(", or ");
        let (cases, given) =
            (thousands(cases.unwrap_or_default().into()), people(given.unwrap_or_default()));
        let (mut rule, power) =
            (format!("`{metric}` is {}", self.goal.bar()), 100.0 * self.goal.power);
        if !self.asked.rules.is_empty() && !figures.is_empty() {
            rule = "every rule is met".into();
        }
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
    fn tables(&self) -> Vec<Listing> {
        let (finds, confidence) = (self.asked.finds, self.goal.confidence.percent());
        let mut plans: Vec<&Plan> = self.plans.iter().collect();
        plans.sort_by_key(|plan| (finds != Finds::Cases).then_some(plan.cases));
        let table = |title: String, needed: fn(&Plan) -> Option<u32>, columns: usize| {
            let row = |plan: &&Plan| {
                let count =
                    |number: Option<u32>| number.map_or("-".into(), |it| thousands(it.into()));
                let cases =
                    count((finds != Finds::Cases || needed(plan).is_some()).then_some(plan.cases));
                let mean =
                    plan.mean_people.map_or(String::new(), |mean| thousands(mean.round() as u64));
                let hours = plan.hours.map_or(String::new(), |hours| {
                    if hours < 10.0 {
                        format!("{hours:.1}")
                    } else {
                        thousands(hours.round() as u64)
                    }
                });
                [plan.method.name().into(), cases, count(needed(plan)), chance(plan), hours, mean]
                    [..columns]
                    .to_vec()
            };
            let header = [
                "method",
                "cases a person",
                "people",
                "chance",
                "hours of work",
                "mean people, stopping early",
            ];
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
        let passing =
            table(title("PASS"), |plan| plan.people, 6).map(Listing::without_empty_columns);
        passing.into_iter().chain(table(title("FAIL"), |plan| plan.people_to_fail, 3)).collect()
    }

    /// The claims and designs that could be met, when the one that was asked for cannot.
    fn other_ways(&self) -> Option<(&'static str, Vec<String>)> {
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
    fn remarks(&self) -> Vec<String> {
        let Asked { metric, design, workflow, finds, .. } = self.asked.clone();
        let has = |test: fn(&Plan) -> bool| self.plans.iter().any(test);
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
                "`aided serve --design keep_or_adopt` enforces this workflow. The sheets of `aided assign` do not.",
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
        let hours = self.seconds.map(|seconds| format!("The hours are for all the people together, at {seconds} seconds a decision. Set that with --seconds."));
        let hardest = self.asked.rules.first().map(|id| format!("The rule that needs the most is `{id}`, and the table gives its method. The chance is for all the rules at once, and errs low."));
        dashes.chain(hardest).chain(hours).filter(|_| is_met).chain(remarks).collect()
    }
}

/// A page may be shared, so it leaves out a doubt about the pilot, which may name people.
pub(crate) fn page(plans: &Plans) -> Page {
    lay_out(
        plans,
        &match plans.assumption.split_once(" may mislead. ") {
            Some((start, _)) => format!("{start} may mislead. The output of the command says why."),
            None => plans.assumption.clone(),
        },
    )
}

pub(crate) fn text(plans: &Plans) -> String {
    lay_out(plans, &plans.assumption).text()
}

fn lay_out(plans: &Plans, assumption: &str) -> Page {
    let (goal, Asked { metric, finds, .. }) = (plans.goal, plans.asked.clone());
    let mut page = Page::new("Plan for a decision study", plans.headline());
    let highlight = |label: &str, value, remark: &str| Highlight {
        label: label.into(),
        value,
        remark: remark.into(),
    };
    let (unit, units) = match (metric.starts_with("score"), metric.ends_with("_per_person")) {
        (true, _) => (Unit::Number, "in the units of the score"),
        (false, true) => (Unit::Percent, "on average over people"),
        (false, false) => (Unit::Points, "points"),
    };
    let confidence = format!("at {} confidence", goal.confidence.percent());
    page.paragraph(assumption).highlights([
        highlight("Assumed value", assumed_value(plans, unit), units),
        highlight(
            &format!("The rule's {}", goal.bar().key()),
            unit.write(goal.bar().level()),
            units,
        ),
        highlight("Wanted chance of a verdict", Unit::Percent.write(goal.power), &confidence),
    ]);
    for (verdict, needed) in [
        ("PASS", (|plan| plan.people) as fn(&Plan) -> Option<u32>),
        ("FAIL", |plan| plan.people_to_fail),
    ] {
        if finds == Finds::People && plans.plans.iter().any(|plan| needed(plan).is_some()) {
            page.heading(format!("What a {verdict} takes"))
                .figures(figures(plans, verdict, needed));
        }
    }
    for table in plans.tables() {
        page.table(table);
    }
    if let Some((title, ways)) = plans.other_ways() {
        page.heading(title).bullets(ways);
    }
    page.bullets(plans.remarks()).source("Seed", goal.seed.to_string());
    page
}

/// It can differ with the number of cases, as the output is right on a whole number of them.
fn assumed_value(plans: &Plans, unit: Unit) -> String {
    let values = || plans.plans.iter().map(|plan| plan.gain);
    let ends = [values().reduce(f64::min), values().reduce(f64::max)];
    let mut ends: Vec<_> = ends.into_iter().flatten().map(|value| unit.write(value)).collect();
    ends.dedup();
    ends.join(" to ")
}

fn figures(plans: &Plans, verdict: &str, needed: fn(&Plan) -> Option<u32>) -> [Figure; 2] {
    let figure = |what: &str, title: &str, amount: fn(f64, f64) -> f64| {
        let cases = plans.plans.iter().map(|plan| plan.cases.into());
        let x = Axis::new("cases a person", Unit::Count).at(cases);
        let mut plot = Plot::new(x, Axis::new(what, Unit::Count).including(&[0.0]));
        let tones = [Tone::Blue, Tone::Green, Tone::Purple, Tone::Amber];
        for (plans, tone) in plans.by_method().into_iter().zip(tones.into_iter().cycle()) {
            let sizes = plans.iter().filter_map(|plan| Some((plan.cases, needed(plan)?)));
            let mut sizes: Vec<_> = sizes.collect();
            sizes.sort_unstable();
            let point =
                |(cases, people): (u32, u32)| (cases.into(), amount(people.into(), cases.into()));
            plot =
                plot.line(Series::new(plans[0].method.name(), tone, sizes.into_iter().map(point)));
        }
        Figure::new(&format!("{what}-to-{verdict}"), format!("{title} for a {verdict}"), plot)
    };
    [
        figure("people", "People needed", |people, _| people)
            .caption("More cases measure each person better, but cannot stand in for more people."),
        figure("decisions", "Work needed", |people, cases| people * cases)
            .caption("The work that the study asks for is its people times its cases."),
    ]
}
