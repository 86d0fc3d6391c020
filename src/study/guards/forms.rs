//! Fixed forms, which bias a metric that counts only part of the suite.
//!
//! A person's gain then sets one form's cases against another's. The mean over people weights the
//! forms alike, whereas the truth weights each by its number of such cases.

use aided_core::Output;

use super::split::on_split;
use crate::measure::{Excuse, Guard, SuitePart, Term};
use crate::study::decisions::{Decisions, PersonRows};

pub(super) fn check(decisions: &Decisions) -> impl Iterator<Item = Guard> {
    let classes = &decisions.measurements.is_positive;
    let is_in = |part, place: usize| match part {
        SuitePart::Positives => classes.get(place) == Some(&true),
        SuitePart::Negatives => classes.get(place) == Some(&false),
        SuitePart::RightOutputs => decisions.all()[place].output == Output::Right,
        SuitePart::WrongOutputs => decisions.all()[place].output == Output::Wrong,
    };
    let is_uneven = |&(part, _): &(SuitePart, &str)| {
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
        (SuitePart::Positives, "positive cases"),
        (SuitePart::Negatives, "negative cases"),
        (SuitePart::RightOutputs, "right outputs"),
        (SuitePart::WrongOutputs, "wrong outputs"),
    ];
    let uneven = parts.into_iter().filter(is_uneven);
    let (terms, names): (Vec<_>, Vec<_>) = uneven.map(|it| (Term::EvenForms(it.0), it.1)).unzip();
    let uneven = (!terms.is_empty()).then(|| {
        let cause = format!(
            "People were given fixed forms that differ in their number of {}, which biases a metric on those cases alone.",
            names.join(", ")
        );
        on_split("uneven_forms", &cause, &terms).unless(Excuse::AsDealt)
    });
    let rated = (!decisions.measurements.ratings.is_empty()).then(|| {
        let cause = "People were given fixed forms, so their AUCs compare only the cases within each half of a form, and may be biased.";
        on_split("rated_in_forms", cause, &[Term::NoForms])
    });
    uneven.into_iter().chain(rated)
}
