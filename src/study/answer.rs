//! Which claim a study can best support, and its main finding in words.

use aided_core::{Outcome, Quantity, Records, StudyClaim};
use indexmap::IndexMap;

use super::Study;
use super::catalogue::{Entry, entry, entry_of};
use super::design::Design;
use super::summary::Facts;
use crate::base::wording::capitalised;
use crate::interval::{Confidence, Interval, Method};
use crate::measure::{Answer, Bar, Measure, Metric, Ruling, Unit, Verdict};
use crate::table::quoted;

/// No bar worth setting can be settled by an interval wider than this share of its outcome's range.
pub(super) const USEFUL_WIDTH: f64 = 0.5;

type Measures = IndexMap<String, Measure>;

pub(crate) fn speaks_for(quantity: Quantity) -> Option<&'static str> {
    Some(match quantity {
        Quantity::Pooled(_) | Quantity::Seconds(_) => return None,
        Quantity::GainInStudy | Quantity::Of(_, StudyClaim::InStudy) => {
            "these very people, on these cases"
        }
        Quantity::Of(_, StudyClaim::ForTeam) => "these very people, on new cases like these",
        Quantity::Of(_, StudyClaim::InGeneral) => "new people like these, on new cases like these",
        _ => "people like these, on these cases",
    })
}

/// For each main outcome that the study has, the name of the metric to lead with.
pub(super) fn leads(study: &Study, measures: &Measures) -> Vec<String> {
    let outcomes = Outcome::of_all_cases();
    let outcomes = outcomes.filter(|&outcome| study.why_unrecorded(outcome).is_none());
    outcomes
        .filter_map(|outcome| Some(lead(study, outcome, measures)?.metric.name.into()))
        .collect()
}

/// The claim over people, unless it is too wide to settle anything and a narrower claim is not.
fn lead(study: &Study, outcome: Outcome, measures: &Measures) -> Option<&'static Entry> {
    let usual = if study.design == Design::BetweenPeople {
        StudyClaim::Between
    } else {
        StudyClaim::OverPeople
    };
    let found = |claim| {
        entry_of(outcome, claim).and_then(|entry| Some((entry, measures.get(entry.metric.name)?)))
    };
    let (over_people, measure) = found(usual)?;
    let span = study.units(over_people.quantity).range.most;
    let is_narrow = |it: Interval| it.upper - it.lower <= USEFUL_WIDTH * span;
    let is_telling =
        measure.interval().is_some_and(|it| is_narrow(it) || it.lower > 0.0 || it.upper < 0.0);
    if is_telling
        || measure.hold.as_ref().is_some_and(|hold| hold.verdict() == Verdict::ManualReview)
    {
        return Some(over_people);
    }
    let is_useful = |(_, measure): &(_, &Measure)| {
        (measure.can_decide() || outcome == Outcome::Auc && is_only_approximate(measure))
            && measure.interval().is_some_and(is_narrow)
    };
    let mut others = [StudyClaim::ForTeam, StudyClaim::InStudy, StudyClaim::InGeneral]
        .into_iter()
        .filter_map(found);
    Some(others.find(is_useful).map_or(over_people, |found| found.0))
}

fn is_only_approximate(measure: &Measure) -> bool {
    measure.hold.as_ref().is_some_and(|hold| hold.codes() == ["approximate"])
}

pub(super) fn answer(facts: &Facts, measures: &Measures, confidence: Confidence) -> Answer {
    const NO_COMPARISON: &str = "This file cannot show what the output does";
    let entry = facts.lead_entry();
    let (outcome, claim) =
        entry.quantity.outcome_and_claim().unwrap_or((Outcome::Accuracy, StudyClaim::OverPeople));
    let gain = measures.get(entry.metric.name);
    let Some((gain, estimate, interval)) =
        gain.and_then(|it| Some((it, it.estimate?, it.interval()?)))
    else {
        let reason =
            gain.filter(|_| outcome != Outcome::Accuracy).and_then(|it| it.reason.as_ref());
        let usual = || format!("{NO_COMPARISON}: it needs decisions both with it and without.");
        let text = reason.map_or_else(usual, |reason| format!("{NO_COMPARISON}. {reason}"));
        return Answer::plain(text);
    };
    let [up, down, either] = facts.effects(outcome);
    let unclear = format!("It is not yet clear whether {either}");
    let (finding, bar) = if interval.lower > 0.0 {
        (capitalised(&up), Bar::Minimum(0.0))
    } else if interval.upper < 0.0 {
        (capitalised(&down), Bar::Maximum(0.0))
    } else {
        (unclear.clone(), Bar::Minimum(0.0))
    };
    let figures = facts.gain_in_figures(
        &entry.metric,
        (estimate, interval),
        None,
        gain.approximate,
        confidence,
    );
    let mut text = format!("{finding}: {figures}.");
    text.extend(gain.speaks_for.iter().map(|whom| format!(" This speaks for {whom}.")));
    let usual =
        gain.other_methods.get(&Method::T).map(|it| Interval { lower: it.lower, upper: it.upper });
    let why = usual
        .and_then(|usual| gain.why_wider(usual, bar, facts.unit_of(&entry.metric), confidence));
    text.extend(why.filter(|_| interval.upper >= 0.0).map(|sentences| format!(" {sentences}")));
    if outcome == Outcome::Accuracy && estimate > 0.0 {
        text.extend(class_that_falls(facts, claim, measures, confidence));
    }
    let if_held = format!("This file cannot show whether {either}: {figures}.");
    let if_short = Some(format!(
        "{unclear}: {figures}, but a more cautious reading of the file does not confirm that."
    ));
    let mut claim = Answer::claim(&entry.metric, bar);
    // The words of the answer credit the second look as well as the output.
    claim.declared.second_look = true;
    Answer { text, claims: vec![claim], if_held, if_short }
}

/// The answer of a gate. It is about the rule that sets the verdict, with that rule's own claim, method,
/// rows and bar. It is `None` for another kind of file, and if that rule has no interval.
pub(crate) fn answer_to_rules(
    rulings: &[Ruling],
    facts: &Facts,
    confidence: Confidence,
) -> Option<String> {
    let ruling = rulings.iter().rev().max_by_key(|ruling| ruling.verdict)?;
    let entry = entry(&ruling.metric).ok()?;
    let figures = facts.figures_of(ruling, confidence).filter(|_| ruling.lower.is_some())?;
    let [met, broken] = match gain_of(&ruling.metric).filter(|_| ruling.versus.is_empty()) {
        Some((outcome, _)) => {
            let [up, down, _] = facts.effects(outcome);
            match ruling.bar {
                Bar::Minimum(0.0) => [up, down],
                Bar::Maximum(0.0) => [down, up],
                bar if facts.is_before_and_after() => sides_of(
                    "the difference between a second look with the output and a first look without it",
                    bar,
                    facts.unit_of(&entry.metric),
                ),
                bar => sides_of("the difference", bar, facts.unit_of(&entry.metric)),
            }
        }
        None => sides_of(&quoted(&ruling.metric), ruling.bar, facts.unit_of(&entry.metric)),
    };
    let finding = match ruling.verdict {
        Verdict::Pass => format!("The study shows that {met}"),
        Verdict::Fail => format!("The study shows that {broken}"),
        Verdict::InsufficientEvidence => format!("It is not yet clear whether {met}"),
        Verdict::ManualReview => format!("This file cannot show whether {met}"),
    };
    let whom = speaks_for(entry.quantity).filter(|_| ruling.held_by.is_empty());
    let whom = whom.map_or(String::new(), |whom| format!(" This speaks for {whom}."));
    Some(format!("{finding}{}: {figures}.{whom}", ruling.scope()))
}

/// That `subject` meets the bar, and that it breaks it.
fn sides_of(subject: &str, bar: Bar, unit: Unit) -> [String; 2] {
    let sides =
        if matches!(bar, Bar::Minimum(_)) { ["at least", "below"] } else { ["at most", "above"] };
    sides.map(|side| format!("{subject} is {side} {}", unit.level(bar.level())))
}

/// The outcome and the claim of a metric that sets the two conditions against each other.
pub(crate) fn gain_of(metric: &str) -> Option<(Outcome, StudyClaim)> {
    entry(metric)
        .ok()?
        .quantity
        .outcome_and_claim()
        .filter(|it| !matches!(it.1, StudyClaim::Alone(_)))
}

impl Facts {
    pub(crate) fn unit_of(&self, metric: &Metric) -> Unit {
        if self.is_score_seconds && metric.name.starts_with("score") {
            Unit::Seconds
        } else {
            metric.unit()
        }
    }

    /// What a rule measured, as part of a sentence.
    pub(crate) fn figures_of(&self, ruling: &Ruling, confidence: Confidence) -> Option<String> {
        let metric = &entry(&ruling.metric).ok()?.metric;
        match ruling
            .shown_interval()
            .filter(|_| ruling.versus.is_empty() && gain_of(metric.name).is_some())
        {
            Some(interval) => {
                let arms = ruling.with.as_deref().zip(ruling.without.as_deref());
                Some(self.gain_in_figures(
                    metric,
                    (ruling.estimate?, interval),
                    arms,
                    ruling.method.is_approximate(),
                    confidence,
                ))
            }
            None => ruling.in_figures(self.unit_of(metric), confidence),
        }
    }

    /// Such as "accuracy was 5.0 points higher with the output than without it (95% interval 1.0 to 9.0)".
    fn gain_in_figures(
        &self,
        metric: &Metric,
        (estimate, interval): (f64, Interval),
        arms: Option<(&str, &str)>,
        is_approximate: bool,
        confidence: Confidence,
    ) -> String {
        let (unit, outcome) =
            (self.unit_of(metric), gain_of(metric.name).map_or(Outcome::Accuracy, |it| it.0));
        let subject = if unit == Unit::Seconds { "a decision" } else { outcome.in_words() };
        let arms = arms.map_or("the output than without it".into(), |(with, without)| {
            format!("{} than with {}", quoted(with), quoted(without))
        });
        let ((change, span), approximate) =
            (unit.change(estimate, interval), if is_approximate { "approximate " } else { "" });
        format!(
            "{subject} was {change} with {arms} ({approximate}{} interval {span})",
            confidence.percent()
        )
    }

    /// What the output does if the outcome rises, if it falls, and if it moves either way.
    fn effects(&self, outcome: Outcome) -> [String; 3] {
        // A score can be better when it is higher or when it is lower, and only its owner knows which.
        let (alone, compared) = match outcome.reads() {
            Records::Scores if self.is_score_seconds => (
                ["makes people slower", "makes people faster", "changes their speed"],
                ["takes longer than", "takes less time than", "takes another time than"],
            ),
            Records::Scores => (
                ["raises the score", "lowers the score", "changes the score"],
                ["scores higher than", "scores lower than", "scores otherwise than"],
            ),
            _ => (
                ["helps", "harms", "helps"],
                ["does better than", "does worse than", "does better than"],
            ),
        };
        match self.is_before_and_after() {
            true => compared
                .map(|it| format!("a second look with the output {it} a first look without it")),
            false => alone.map(|it| format!("the output {it}")),
        }
    }
}

/// A gain in accuracy can hide a loss on the rarer class.
fn class_that_falls(
    facts: &Facts,
    claim: StudyClaim,
    measures: &Measures,
    confidence: Confidence,
) -> Option<String> {
    [Outcome::Sensitivity, Outcome::Specificity].into_iter().find_map(|outcome| {
        let entry = entry_of(outcome, claim)?;
        let loss = measures.get(entry.metric.name).filter(|it| it.can_decide())?;
        let interval = loss.interval().filter(|it| it.upper < 0.0)?;
        Some(format!(
            " But {}.",
            facts.gain_in_figures(
                &entry.metric,
                (loss.estimate?, interval),
                None,
                loss.approximate,
                confidence
            )
        ))
    })
}
