//! How many people would settle a rule on the gain, as `plan` would say with the study as its pilot.

use aided_core::StudyClaim;

use super::{Options, PlanOptions};
use crate::base::error::Result;
use crate::interval::Confidence;
use crate::measure::{Bar, PlannedSize, Readings, Ruling};
use crate::plan::{Goal, MOST_CASES, Plan, Question};
use crate::study::{Pilot, Study, StudyFile};
use crate::table::Flag;

/// A study of more people than this would take seconds to plan.
const MOST_PLANNED: f64 = 4_000.0;

/// It is `None` for a rule whose plan would keep the gate waiting, and where no larger study would do.
pub(super) fn planned_size(
    study: &Study,
    ruling: &Ruling,
    confidence: Confidence,
) -> Result<Option<PlannedSize>> {
    let Some((design, people, cases)) = study.plain_size() else { return Ok(None) };
    let question = Question::new(None, Some(design), false)?;
    // An interval narrows with the root of the number of people, and must end short of the bar.
    let [estimate, lower, upper] =
        [ruling.estimate, ruling.lower, ruling.upper].map(Option::unwrap_or_default);
    let narrowing = (upper - lower) / 2.0 / (estimate - ruling.bar.level()).abs();
    let is_quick = ruling.metric == question.entry.metric.name
        && ruling.method.for_means().is_some()
        && f64::from(people) * narrowing * narrowing <= MOST_PLANNED
        && (2..=MOST_CASES).contains(&cases);
    let Some(Ok(pilot)) = is_quick.then(|| Pilot::new(study, question.outcome())) else {
        return Ok(None);
    };
    let request = PlanOptions::default();
    let scenario = request.scenario_from(question, Some(pilot))?;
    if scenario.validate(question).is_err() {
        return Ok(None);
    }
    let (minimum, maximum) = match ruling.bar {
        Bar::Minimum(level) => (Some(level), None),
        Bar::Maximum(level) => (None, Some(level)),
    };
    let goal = Goal { minimum, maximum, power: request.power, confidence, seed: request.seed };
    let plan = Plan::for_one_look(question, &scenario, ruling.method, goal, cases)?;
    let assumes = format!(
        "That assumes {cases} cases for each person, and that the true gain is {:.1} points, as estimated here.",
        100.0 * plan.gain
    );
    let needed = plan.people.or(plan.people_to_fail).filter(|&needed| needed > people);
    Ok(needed.map(|needed| PlannedSize { people: needed.into(), power: goal.power, assumes }))
}

/// The command that plans for an open rule with this study as the pilot, if `plan` can do that.
pub(super) fn plan_command(
    file: &Readings<StudyFile>,
    ruling: &Ruling,
    options: &Options,
) -> Option<String> {
    let read = &file.options().read;
    // `plan` has a `--missing` of its own, and cannot read standard input a second time.
    let is_readable = read.flags.iter().all(|flag| flag.name != "missing")
        && file.table().digests().iter().all(|it| std::path::Path::new(&it.name).is_file());
    if !(is_readable && ruling.filters.is_empty() && ruling.versus.is_empty()) {
        return None;
    }
    let metric = Some(ruling.metric.clone());
    let request = PlanOptions { options: options.clone(), metric, ..PlanOptions::default() };
    let pilot =
        Pilot::new(&file.whole().ok()?.evidence, request.question(None).ok()?.outcome()).ok()?;
    let question = request.question(Some(&pilot)).ok()?;
    let people = (question.claim() == Some(StudyClaim::ForTeam)).then_some(pilot.people);
    request.scenario_from(question, Some(pilot)).ok()?.validate(question).ok()?;
    let bar = if matches!(ruling.bar, Bar::Minimum(_)) { "minimum" } else { "maximum" };
    let confidence = options.confidence.filter(|it| *it != Confidence::default());
    let own = [Flag::new("metric", &ruling.metric), Flag::new(bar, ruling.bar.level())].into_iter();
    let own = own.chain(people.map(|people| Flag::new("people", people)));
    let own = own.chain(confidence.map(|it| Flag::new("confidence", it.level())));
    let flags = read.flags.iter().filter(|flag| flag.name != "by").cloned().chain(own);
    Some(flags.fold(format!("aided plan {}", file.table().arguments()), |line, flag| {
        format!("{line} {flag}")
    }))
}
