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
    ModelHuman,
    ModelLessHuman,
    HumanItemF1,
    ModelHumanItemF1,
    ModelLessHumanItemF1,
    Chao1,
    UnseenShare,
    NewLabel,
    NewLabelByGroup,
}

/// In the order of [`Quantity`].
pub(crate) static CATALOGUE: [Entry<Quantity>; 21] = {
    use Quantity::*;
    [
        define("human_f1", "micro-F1 between people", HumanF1),
        define("human_agreement", "pairs of people who match", HumanAgreement),
        define("cohen_kappa", "agreement beyond chance, two people", Cohen),
        define("fleiss_kappa", "agreement beyond chance, many people", Fleiss),
        define("krippendorff_alpha", "agreement beyond chance, any scale", Alpha),
        define("gwet_ac1", "the same, when one label dominates", Gwet),
        define("model_f1", "micro-F1 of the model against the key", ModelF1),
        define("run_stability", "same labels in every run of the model", RunStability),
        define("key_disputed", "all others agree against the key", KeyDisputed),
        define("missed_gate_rate", "the key's gates that the model missed", MissedGates),
        define("false_gate_rate", "gates by the model where the key has none", FalseGates),
        define("verdict_disagreement", "pairs of people who differ on gating", VerdictDisagreement),
        define("model_human_agreement", "people whom the model matches", ModelHuman),
        define(
            "model_less_human_agreement",
            "the model's lead over a second person",
            ModelLessHuman,
        ),
        define("human_item_f1", "F1 between people, item by item", HumanItemF1),
        define("model_human_item_f1", "F1 of the model with a person", ModelHumanItemF1),
        define(
            "model_less_human_item_f1",
            "the model's lead in F1 over a person",
            ModelLessHumanItemF1,
        ),
        define("chao1", "estimated number of labels in all", Chao1),
        define("unseen_share", "chance that the next label is a new one", UnseenShare),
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
        ModelLessHuman | ModelLessHumanItemF1 => {
            (Scale::DIFFERENCE, Method::FOR_MEANS, Decides::Yes)
        }
        _ => (Scale::RATE, Method::FOR_MEANS, Decides::Yes),
    };
    // A report falls back on it when the largest unit is not declared, so audits can name it.
    let comparators: &[Method] =
        if matches!(decides, Decides::Yes) { &[Method::Wilson] } else { &[] };
    let terms: &[Term] = match quantity {
        HumanF1 | HumanAgreement | HumanItemF1 | Cohen | Fleiss | Alpha | Gwet
        | VerdictDisagreement => &[Term::PeopleAnswered, Term::UsualPanel],
        ModelF1 | MissedGates | FalseGates => &[Term::ModelsAnswered, Term::KeyAnswered],
        RunStability => &[Term::ModelsAnswered],
        ModelHuman | ModelLessHuman | ModelHumanItemF1 | ModelLessHumanItemF1 => &[
            Term::PeopleAnswered,
            Term::UsualPanel,
            Term::ModelsBesidePeople,
            Term::JudgeReadsItems,
        ],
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

    /// The people's own agreement, a model's with a person, and the second less the first, in the
    /// form that suits the sheet.
    pub(crate) fn of_judges(multi_label: bool) -> [Self; 3] {
        match multi_label {
            true => [Self::HumanItemF1, Self::ModelHumanItemF1, Self::ModelLessHumanItemF1],
            false => [Self::HumanAgreement, Self::ModelHuman, Self::ModelLessHuman],
        }
    }

    /// Whether it sets a model against people, and so needs no key.
    pub(crate) fn is_of_judge(self) -> bool {
        self.metric().rests_on(Term::ModelsBesidePeople)
    }

    /// Whether it takes the people's own agreement away from the model's.
    pub(super) fn is_lead(self) -> bool {
        matches!(self, Self::ModelLessHuman | Self::ModelLessHumanItemF1)
    }

    /// Whether it gives part of the credit to sets of labels that overlap.
    pub(super) fn is_item_f1(self) -> bool {
        matches!(self, Self::HumanItemF1 | Self::ModelHumanItemF1 | Self::ModelLessHumanItemF1)
    }
}
