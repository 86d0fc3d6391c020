//! The page of `plan`.

use super::{Highlight, Page};
use crate::plan::{Asked, Finds, Plan, Plans};
use crate::render::chart::{Axis, Figure, Plot, Series, Tone, Unit};

pub(crate) fn page(plans: &Plans) -> Page {
    let (goal, Asked { metric, finds, .. }) = (plans.goal, plans.question());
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
    page.paragraph(assumption(plans)).highlights([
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

/// The assumption without the doubt about its pilot, which may name people.
fn assumption(plans: &Plans) -> String {
    match plans.assumption.split_once(" may mislead. ") {
        Some((start, _)) => format!("{start} may mislead. The output of the command says why."),
        None => plans.assumption.clone(),
    }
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
