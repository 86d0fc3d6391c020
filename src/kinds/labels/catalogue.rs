//! The metrics of a label sheet.

use crate::interval::{Method, Scale};
use crate::measure::{Decides, Entry, Metric, Term};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Quantity {
    HumanF1,
    HumanAgreement,
    Cohen,
    Fleiss,
    Alpha,
    Gwet,
    ModelF1,
    RunStability,
    KeyDisputed,
    MissedGates,
    FalseGates,
    VerdictDisagreement,
    Chao1,
    UnseenShare,
    NewLabel,
    NewLabelByGroup,
}

/// In the order of [`Quantity`].
pub(crate) static CATALOGUE: [Entry<Quantity>; 16] = {
    use Quantity::*;
    [
        define("human_f1", "micro-F1 between people", HumanF1),
        define("human_agreement", "pairs of people who match exactly", HumanAgreement),
        define("cohen_kappa", "beyond chance, for two people", Cohen),
        define("fleiss_kappa", "beyond chance, for any number", Fleiss),
        define("krippendorff_alpha", "agreement beyond chance, by distance", Alpha),
        define("gwet_ac1", "beyond chance, for uneven labels", Gwet),
        define("model_f1", "micro-F1 of the model against the key", ModelF1),
        define("run_stability", "same marks in every run of the model", RunStability),
        define("key_disputed", "all others agree against the key", KeyDisputed),
        define("missed_gate_rate", "the key's gates that the model missed", MissedGates),
        define("false_gate_rate", "gates by the model where the key has none", FalseGates),
        define("verdict_disagreement", "pairs of people who differ on gating", VerdictDisagreement),
        define("chao1", "labels that there are, seen or not", Chao1),
        define("unseen_share", "chance that the next mark is a new label", UnseenShare),
        define("new_label_risk", "bound on a new label in the next item", NewLabel),
        define(
            "new_label_risk_by_group",
            "bound on a new label in the next group",
            NewLabelByGroup,
        ),
    ]
};

const fn define(name: &'static str, meaning: &'static str, quantity: Quantity) -> Entry<Quantity> {
    use Quantity::*;
    let (range, methods, decides): (_, &[Method], _) = match quantity {
        Cohen | Fleiss | Alpha | Gwet => (Scale::DIFFERENCE, &[Method::Wilson], Decides::IfAllowed),
        Chao1 => (Metric::AMOUNT, &[Method::Described], Decides::Never),
        UnseenShare => (Scale::RATE, &[Method::Described], Decides::Never),
        NewLabel | NewLabelByGroup => (Scale::RATE, &[Method::RuleOfThree], Decides::Never),
        _ => (Scale::RATE, Method::FOR_MEANS, Decides::Yes),
    };
    // A report falls back on it when the largest unit is not declared, so audits can name it.
    let comparators: &[Method] =
        if matches!(decides, Decides::Yes) { &[Method::Wilson] } else { &[] };
    let terms: &[Term] = match quantity {
        HumanF1 | HumanAgreement | Cohen | Fleiss | Alpha | Gwet | VerdictDisagreement => {
            &[Term::PeopleAnswered]
        }
        ModelF1 | RunStability | MissedGates | FalseGates => &[Term::ModelsAnswered],
        KeyDisputed => &[Term::PeopleAnswered, Term::ModelsAnswered],
        Chao1 | UnseenShare | NewLabel | NewLabelByGroup => &[],
    };
    Entry {
        metric: Metric {
            name,
            meaning,
            range,
            methods,
            approximate: &[],
            comparators,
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
