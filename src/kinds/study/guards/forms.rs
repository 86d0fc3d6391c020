//! Fixed forms, which bias a metric that counts only part of the suite.
//!
//! A person's gain then sets one form's cases against another's. The mean over people weights the
//! forms alike, whereas the truth weights each by its number of such cases.

use aided_sim::Output;

use super::finding::Finding;
use crate::kinds::study::decisions::{Decisions, PersonRows};
use crate::measure::SuitePart;

/// `earlier` has what the guards on the split have found.
pub(super) fn check(decisions: &Decisions, earlier: &[Finding]) -> Vec<Finding> {
    if !earlier
        .iter()
        .any(|it| matches!(it, Finding::SplitsRepeat | Finding::SplitNotRandom { same: false, .. }))
    {
        return Vec::new();
    }
    let classes = &decisions.measurements.is_positive;
    let is_in = |part, place: usize| match part {
        SuitePart::Positives => classes.get(place) == Some(&true),
        SuitePart::Negatives => classes.get(place) == Some(&false),
        SuitePart::RightOutputs => decisions.all()[place].output == Output::Right,
        SuitePart::WrongOutputs => decisions.all()[place].output == Output::Wrong,
    };
    let is_uneven = |&part: &SuitePart| {
        let counts = |person: PersonRows<'_>| {
            let mut counts = [0; 2];
            for (place, decision) in (person.start..).zip(person.decisions) {
                counts[decision.condition as usize] += u32::from(is_in(part, place));
            }
            counts
        };
        let mut people = decisions.people().map(counts);
        people.next().is_some_and(|first| people.any(|other| other != first))
    };
    let parts = [
        SuitePart::Positives,
        SuitePart::Negatives,
        SuitePart::RightOutputs,
        SuitePart::WrongOutputs,
    ];
    let uneven: Vec<_> = parts.into_iter().filter(is_uneven).collect();
    let rated = (!decisions.measurements.ratings.is_empty()).then_some(Finding::RatedInForms);
    (!uneven.is_empty()).then_some(Finding::UnevenForms(uneven)).into_iter().chain(rated).collect()
}
