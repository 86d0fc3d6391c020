//! The metrics of a review log.

use crate::interval::{Method, Scale};
use crate::measure::{Decides, Entry, Metric, Term};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Quantity {
    Overrides,
    Catches,
    ErrorsBefore,
    ErrorsAfter,
    Agreement,
    Kappa,
    Seconds,
    CostPerReview,
    CostPerError,
}

/// In the order of [`Quantity`].
pub(crate) static CATALOGUE: [Entry<Quantity>; 9] = {
    use Quantity::*;
    [
        define("override_rate", "proposals edited or rejected", Overrides),
        define("catch_rate", "planted errors overridden", Catches),
        define("pre_gate_error_rate", "wrong proposals", ErrorsBefore),
        define("post_gate_error_rate", "wrong proposals that were approved", ErrorsAfter),
        define("reviewer_agreement", "same action by two reviewers", Agreement),
        define("reviewer_kappa", "reviewers' agreement beyond chance", Kappa),
        define("seconds", "median time of a review", Seconds),
        define("cost_per_review", "mean cost of a review", CostPerReview),
        define("cost_per_error_avoided", "cost of stopping one real error", CostPerError),
    ]
};

const fn define(name: &'static str, meaning: &'static str, quantity: Quantity) -> Entry<Quantity> {
    let (range, methods, decides): (_, &[Method], _) = match quantity {
        Quantity::Kappa => (Scale::DIFFERENCE, &[Method::Wilson], Decides::IfAllowed),
        Quantity::Seconds => (Metric::AMOUNT, &[Method::OrderStatistic], Decides::Never),
        Quantity::CostPerReview | Quantity::CostPerError => {
            (Metric::AMOUNT, &[Method::Described], Decides::Never)
        }
        // A log grows and is gated again and again, which only a bet allows.
        _ => (Scale::RATE, &[Method::Betting, Method::Exact], Decides::Yes),
    };
    let terms: &[Term] = match quantity {
        Quantity::Overrides | Quantity::Agreement | Quantity::Kappa => &[Term::KnownSequence],
        Quantity::Catches => &[Term::KnownSequence, Term::PlantedLikeReal],
        Quantity::ErrorsBefore => &[Term::SampleOfAll, Term::ErrorsChecked],
        Quantity::ErrorsAfter => &[
            Term::SampleOfAll,
            Term::ErrorsChecked,
            Term::KnownSequence,
            Term::ApprovalsOfTheOriginal,
        ],
        Quantity::Seconds | Quantity::CostPerReview | Quantity::CostPerError => &[],
    };
    Entry {
        metric: Metric {
            name,
            meaning,
            range,
            methods,
            approximate: &[],
            comparators: &[],
            decides,
            terms,
        },
        quantity,
    }
}

impl Quantity {
    pub(crate) fn metric(self) -> &'static Metric {
        &CATALOGUE[self as usize].metric
    }
}
