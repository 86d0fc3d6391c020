//! The main finding of a label sheet, in words.

use super::catalogue::Quantity::{self, Alpha, HumanF1, ModelF1};
use super::summary::{Facts, Measures, estimate};
use crate::base::wording::counted;
use crate::interval::{Confidence, Interval};
use crate::table::quoted;

/// The answer, and the two metrics that it rests on.
pub(super) fn answer(
    metrics: &Measures,
    facts: &Facts,
    confidence: Confidence,
) -> (String, [Quantity; 2]) {
    let [people, with_person, _] = Quantity::of_judges(facts.multi_label);
    match on_judges(metrics, facts, confidence).filter(|_| estimate(metrics, ModelF1).is_none()) {
        Some(answer) => (answer, [people, with_person]),
        None => (on_key(metrics, facts, confidence), [HumanF1, ModelF1]),
    }
}

/// An estimate, and the same in words with its interval.
fn figures(metrics: &Measures, quantity: Quantity, level: Confidence) -> Option<(f64, String)> {
    let measure = metrics.get(quantity.metric().name)?;
    let span = measure.interval().map(|Interval { lower, upper }| {
        format!(" ({} interval {lower:.2} to {upper:.2})", level.percent())
    });
    Some((measure.estimate?, format!("{:.2}{}", measure.estimate?, span.unwrap_or_default())))
}

fn on_judges(metrics: &Measures, facts: &Facts, confidence: Confidence) -> Option<String> {
    let [people, with_person, lead] = Quantity::of_judges(facts.multi_label);
    let rate = |measures, quantity| {
        let (_, figures) = figures(measures, quantity, confidence)?;
        Some(match (facts.multi_label, facts.within) {
            (true, _) => format!("at a mean F1 of {figures}"),
            (_, Some(steps)) => {
                format!(
                    "to within {} at a rate of {figures}",
                    counted(steps.into(), "step", "steps")
                )
            }
            _ => format!("at a rate of {figures}"),
        })
    };
    let mut judges = facts.ranked_judges();
    judges.retain(|judge| estimate(judge.1, with_person).is_some());
    let ((name, best), count) = (judges.first()?, judges.len());
    let best = rate(best, with_person)?;
    let judged = match count {
        1 => format!("The model {} agrees with a person {best}.", quoted(name)),
        _ => format!("The best of {count} models, {}, agrees with a person {best}.", quoted(name)),
    };
    let Some(between) = rate(metrics, people) else {
        return Some(format!(
            "{judged} No two people rated one item, so nothing shows how well a second person would do."
        ));
    };
    let model = if count == 1 { "the model" } else { "the weakest model" };
    let comparison = metrics[lead.metric().name].interval().map(|Interval { lower, upper }| {
        let points = |lead: f64| format!("{:.1}", 100.0 * lead.abs());
        let (low, high) = (points(lower), points(upper));
        let finding = match (lower > 0.0, upper < 0.0) {
            (true, _) => format!("does better than a second person, by {low} to {high} points"),
            (_, true) => format!("does worse than a second person, by {high} to {low} points"),
            _ => format!(
                "may do up to {low} points worse than a second person, or up to {high} better"
            ),
        };
        format!(" On the same items, {model} {finding}.")
    });
    Some(format!("{judged} Two people agree {between}.{}", comparison.unwrap_or_default()))
}

fn on_key(metrics: &Measures, facts: &Facts, confidence: Confidence) -> String {
    let scored = facts.by_model.values().filter(|it| estimate(it, ModelF1).is_some());
    let model = match facts.models {
        ..=1 => "The model",
        models if (scored.count() as u64) < models => "The weakest model that has a score",
        _ => "The weakest model",
    };
    match (figures(metrics, HumanF1, confidence), figures(metrics, ModelF1, confidence)) {
        (Some((people, between)), Some((score, against))) => {
            let meaning = match (score > people, facts.best_person().filter(|it| it.f1 >= score)) {
                (true, Some(best)) => &format!(
                    "That is more than people match each other, but {} matches the key at {:.2}, \
                     so a person can do as well.",
                    quoted(&best.person),
                    best.f1
                ),
                (true, None) => {
                    "That is more than people match each other. It shows that the model follows \
                     this key, and not that the model or the key is right."
                }
                (false, _) => "That is no more than people match each other.",
            };
            format!(
                "People agree with each other at a micro-F1 of {between}. {model} matches the key \
                 at {against}. {meaning}"
            )
        }
        (Some((_, between)), None) => {
            let beyond = estimate(metrics, Alpha).map(|alpha| {
                format!(" Krippendorff's alpha is {alpha:.2}, where 0 is chance and 1 is perfect agreement.")
            });
            let beyond = beyond.unwrap_or_default();
            format!("People agree with each other at a micro-F1 of {between}.{beyond}")
        }
        (None, Some((_, against))) => format!(
            "{model} matches the key at a micro-F1 of {against}. No two people rated one item, so \
             nothing shows how far the key can be trusted."
        ),
        (None, None) => "This sheet cannot show whether the labels can be trusted. That takes two \
                         people on the same items, or a model beside a person or a key."
            .into(),
    }
}
