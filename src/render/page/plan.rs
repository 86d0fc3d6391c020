//! The page of `plan`.

use super::{Highlight, Page};
use crate::plan::{Plan, Plans};
use crate::render::chart::{Axis, Figure, Plot, Series, Tone, Unit};

pub(crate) fn page(plans: &Plans) -> Page {
    let goal = plans.goal;
    let mut page = Page::new("Plan for a decision study", plans.headline());
    let highlight = |label: &str, value, remark: &str| Highlight {
        label: label.into(),
        value,
        remark: remark.into(),
    };
    let confidence = format!("at {} confidence", goal.confidence.percent());
    page.paragraph(&plans.assumption).highlights([
        highlight("Assumed gain", assumed_gain(plans), "points of accuracy"),
        highlight("Minimum to clear", Unit::Points.write(goal.minimum), "points of accuracy"),
        highlight("Chance of a verdict", Unit::Percent.write(goal.power), &confidence),
    ]);
    for (verdict, needed) in [
        ("PASS", (|plan| plan.people) as fn(&Plan) -> Option<u32>),
        ("FAIL", |plan| plan.people_to_fail),
    ] {
        if plans.plans.iter().any(|plan| needed(plan).is_some()) {
            page.heading(format!("What a {verdict} takes"))
                .figures(figures(plans, verdict, needed));
        }
    }
    for table in plans.tables() {
        page.table(table);
    }
    page.bullets(plans.remarks()).source("Seed", goal.seed.to_string());
    page
}

/// It can differ with the number of cases, as the output is right on a whole number of them.
fn assumed_gain(plans: &Plans) -> String {
    let gains = || plans.plans.iter().map(|plan| plan.gain);
    let ends = [gains().reduce(f64::min), gains().reduce(f64::max)];
    let mut ends: Vec<_> =
        ends.into_iter().flatten().map(|gain| format!("{:+.1}", 100.0 * gain)).collect();
    ends.dedup();
    ends.join(" to ")
}

fn figures(plans: &Plans, verdict: &str, needed: fn(&Plan) -> Option<u32>) -> [Figure; 2] {
    let figure = |what: &str, title: &str, amount: fn(f64, f64) -> f64| {
        let cases = plans.plans.iter().map(|plan| plan.cases.into());
        let x = Axis::new("cases a person", Unit::Count).at(cases);
        let mut plot = Plot::new(x, Axis::new(what, Unit::Count).including(&[0.0]));
        let methods = plans.plans.chunk_by(|a, b| a.method == b.method);
        for (plans, tone) in methods.zip([Tone::Blue, Tone::Green].into_iter().cycle()) {
            let sizes = plans.iter().filter_map(|plan| Some((plan.cases, needed(plan)?)));
            let mut sizes: Vec<_> = sizes.collect();
            sizes.sort_unstable();
            let point =
                |(cases, people): (u32, u32)| (cases.into(), amount(people.into(), cases.into()));
            let series = Series::new(plans[0].method.name(), tone, sizes.into_iter().map(point));
            plot = plot.line(series.labelled(what == "people"));
        }
        Figure::new(&format!("{what}-to-{verdict}"), format!("{title} for a {verdict}"), plot)
    };
    [
        figure("people", "People needed", |people, _| people)
            .caption("More cases measure each person better, but cannot stand in for more people."),
        figure("decisions", "Decisions needed", |people, cases| people * cases)
            .caption("People times cases: the work that the study asks for."),
    ]
}
