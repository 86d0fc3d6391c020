//! The metrics of a study. From its entry here, a metric appears in reports, gates and audits.

use aided_core::{Condition, Outcome, Output, Quantity, Rate, Records, StudyClaim};

use super::workflow;
use crate::base::error::Result;
use crate::interval::{Method, Scale};
use crate::measure::{Decides, Metric, Term};

pub(crate) type Entry = crate::measure::Entry<Quantity>;

#[rustfmt::skip]
pub(crate) static CATALOGUE: [Entry; 52] = {
    use {Outcome::*, Quantity::*, Rate::*, StudyClaim::*};
    [
        define("accuracy_difference", "gain in accuracy from the output", Gain),
        define("accuracy_difference_between", "aided group's accuracy less the other's", GainBetween),
        define("accuracy_difference_in_study", "gain of these very people", GainInStudy),
        define("accuracy_over_system", "aided accuracy less the system's own", OverSystem),
        define("gain_when_output_right", "gain where the output is right", GainWhen(Output::Right)),
        define("gain_when_output_wrong", "gain where the output is wrong", GainWhen(Output::Wrong)),
        define("excess_over_reliance", "errors copied from the output", ExcessOverReliance),
        define("accuracy_with_per_person", "right with the output", PerPerson(AccuracyWith)),
        define("accuracy_without_per_person", "right without the output", PerPerson(AccuracyWithout)),
        define("agreement_per_person", "agrees with the output", PerPerson(Agreement)),
        define("over_reliance_per_person", "follows a wrong output", PerPerson(OverReliance)),
        define("under_reliance_per_person", "rejects a right output", PerPerson(UnderReliance)),
        define("switch_to_right_per_person", "errors mended by a right output", PerPerson(SwitchToRight)),
        define("switch_to_wrong_per_person", "right answers lost to a wrong output", PerPerson(SwitchToWrong)),
        define("accuracy_with", "accuracy with the output, pooled", Pooled(AccuracyWith)),
        define("accuracy_without", "accuracy without the output, pooled", Pooled(AccuracyWithout)),
        define("system_accuracy", "accuracy of the outputs shown", Pooled(SystemAccuracy)),
        define("agreement", "agrees with the output, pooled", Pooled(Agreement)),
        define("over_reliance", "follows a wrong output, pooled", Pooled(OverReliance)),
        define("under_reliance", "rejects a right output, pooled", Pooled(UnderReliance)),
        define("switch_to_right", "errors mended, pooled", Pooled(SwitchToRight)),
        define("switch_to_wrong", "right answers lost, pooled", Pooled(SwitchToWrong)),
        define("seconds_with", "median time with the output", Seconds(Condition::With)),
        define("seconds_without", "median time without the output", Seconds(Condition::Without)),
        define("accuracy_difference_for_team", "gain of these people on new cases", Of(Accuracy, ForTeam)),
        define("accuracy_difference_in_general", "gain of new people on new cases", Of(Accuracy, InGeneral)),
        define("sensitivity_difference", "gain in sensitivity from the output", Of(Sensitivity, OverPeople)),
        define("sensitivity_difference_between", "gain in sensitivity between groups", Of(Sensitivity, Between)),
        define("sensitivity_difference_in_study", "gain in sensitivity of these people", Of(Sensitivity, InStudy)),
        define("sensitivity_difference_for_team", "gain in sensitivity of these people on new cases", Of(Sensitivity, ForTeam)),
        define("sensitivity_difference_in_general", "gain in sensitivity of new people on new cases", Of(Sensitivity, InGeneral)),
        define("sensitivity_with_per_person", "sensitivity with the output", Of(Sensitivity, Alone(Condition::With))),
        define("sensitivity_without_per_person", "sensitivity without the output", Of(Sensitivity, Alone(Condition::Without))),
        define("specificity_difference", "gain in specificity from the output", Of(Specificity, OverPeople)),
        define("specificity_difference_between", "gain in specificity between groups", Of(Specificity, Between)),
        define("specificity_difference_in_study", "gain in specificity of these people", Of(Specificity, InStudy)),
        define("specificity_difference_for_team", "gain in specificity of these people on new cases", Of(Specificity, ForTeam)),
        define("specificity_difference_in_general", "gain in specificity of new people on new cases", Of(Specificity, InGeneral)),
        define("specificity_with_per_person", "specificity with the output", Of(Specificity, Alone(Condition::With))),
        define("specificity_without_per_person", "specificity without the output", Of(Specificity, Alone(Condition::Without))),
        define("score_difference", "change in score from the output", Of(Score, OverPeople)),
        define("score_difference_between", "change in score between groups", Of(Score, Between)),
        define("score_difference_in_study", "change in score of these people", Of(Score, InStudy)),
        define("score_difference_for_team", "change in score of these people on new cases", Of(Score, ForTeam)),
        define("score_difference_in_general", "change in score of new people on new cases", Of(Score, InGeneral)),
        define("score_with_per_person", "mean score with the output", Of(Score, Alone(Condition::With))),
        define("score_without_per_person", "mean score without the output", Of(Score, Alone(Condition::Without))),
        define("auc_difference", "gain in AUC from the output", Of(Auc, OverPeople)),
        define("auc_difference_between", "gain in AUC between groups", Of(Auc, Between)),
        define("auc_difference_in_general", "gain in AUC of new people on new cases", Of(Auc, InGeneral)),
        define("auc_with_per_person", "AUC with the output", Of(Auc, Alone(Condition::With))),
        define("auc_without_per_person", "AUC without the output", Of(Auc, Alone(Condition::Without))),
    ]
};

const fn define(name: &'static str, meaning: &'static str, quantity: Quantity) -> Entry {
    use Method::*;
    let (methods, approximate): (&[Method], &[Method]) =
        match (quantity, quantity.outcome_and_claim()) {
            (Quantity::Pooled(_), _) => (&[Exact], &[]),
            (Quantity::Seconds(_), _) => (&[OrderStatistic], &[]),
            (_, None) => (Method::FOR_MEANS, &[]),
            (_, Some((outcome, claim))) => match (outcome, claim) {
                (_, StudyClaim::OverPeople | StudyClaim::Alone(_)) => (Method::FOR_MEANS, &[T]),
                (_, StudyClaim::Between) => (&[Joint, Betting, Gaffke, Bold], &[T]),
                (_, StudyClaim::InStudy) => (&[Serfling, Tuned], &[]),
                // The cases' terms differ in their means, which a bet allows and `gaffke` does not.
                (_, StudyClaim::ForTeam) => (&[Betting, Bold, Tuned], &[]),
                (Outcome::Auc, StudyClaim::InGeneral) => (&[ObuchowskiRockette], &[]),
                (_, StudyClaim::InGeneral) => (&[TwoWay], &[ObuchowskiRockette]),
            },
        };
    let decides = match quantity {
        Quantity::Pooled(_) => Decides::IfIndependent,
        Quantity::Seconds(_) => Decides::Never,
        Quantity::Of(Outcome::Auc, StudyClaim::InGeneral) => Decides::IfAllowed,
        _ => Decides::Yes,
    };
    let comparators: &[Method] =
        if matches!(quantity, Quantity::Gain) { &[Naive, Bootstrap] } else { &[] };
    let (range, terms) = (range(quantity), terms(quantity));
    Entry {
        metric: Metric { name, meaning, range, methods, approximate, comparators, decides, terms },
        quantity,
    }
}

pub(super) const fn range(quantity: Quantity) -> Scale {
    match quantity {
        Quantity::Of(outcome, _) if matches!(outcome.reads(), Records::Scores) => Scale::UNBOUNDED,
        Quantity::Pooled(_) | Quantity::PerPerson(_) | Quantity::Of(_, StudyClaim::Alone(_)) => {
            Scale::RATE
        }
        Quantity::Seconds(_) => Metric::AMOUNT,
        _ => Scale::DIFFERENCE,
    }
}

/// The entry for an outcome and a claim, if the outcome has that claim.
pub(crate) fn entry_of(outcome: Outcome, claim: StudyClaim) -> Option<&'static Entry> {
    CATALOGUE.iter().find(|entry| entry.quantity.outcome_and_claim() == Some((outcome, claim)))
}

pub(crate) fn entry(name: &str) -> Result<&'static Entry> {
    Entry::find(&CATALOGUE, name)
}

/// The entry of a quantity that the catalogue is known to list.
pub(super) fn entry_for(quantity: Quantity) -> &'static Entry {
    entries_for(&[quantity]).next().expect("the catalogue lists this quantity")
}

/// The entries for these quantities, in the order given.
pub(crate) fn entries_for(quantities: &[Quantity]) -> impl Iterator<Item = &'static Entry> {
    quantities
        .iter()
        .filter_map(|&quantity| CATALOGUE.iter().find(|entry| entry.quantity == quantity))
}

/// The terms decide which guards and doubts apply.
#[rustfmt::skip]
const fn terms(quantity: Quantity) -> &'static [Term] {
    use {Quantity::*, Rate::*, StudyClaim::*, Term::*};
    if let Some((_, claim)) = quantity.outcome_and_claim() {
        return match claim {
            OverPeople if workflow::serves(quantity) => &[BothConditions, WithinPeople, SeveralPeople, OneDesign, FairSplit, FairOrder, KeptOrAdopted],
            OverPeople => &[BothConditions, WithinPeople, SeveralPeople, OneDesign, FairSplit, FairOrder],
            InStudy => &[BothConditions, WithinPeople, OneDesign, FairSplit, FairOrder, IndependentDecisions],
            ForTeam => &[BothConditions, WithinPeople, EverybodyInBoth, OneDesign, FairSplit, FairOrder, NoPeriodEffect, CasesAsUnits],
            InGeneral => &[BothConditions, SeveralPeople, OneDesign, AlikeGroups, FairSplit, FairOrder, CasesAsUnits],
            Between => &[BothConditions, SeparateGroups, AlikeGroups],
            Alone(_) => &[FairSplit, FairOrder],
        };
    }
    match quantity {
        GainWhen(_) => &[BothConditions, WithinPeople, SeveralPeople, OneDesign, FairSplit, FairOrder, ShownOutputs, HiddenOutputs],
        ExcessOverReliance => &[BothConditions, WithinPeople, SeveralPeople, OneDesign, FairSplit, FairOrder, ShownOutputs, HiddenOutputs, RealAnswers],
        OverSystem => &[FairSplit, FairOrder, ShownOutputs],
        PerPerson(rate) | Pooled(rate) => match rate {
            AccuracyWith | AccuracyWithout => &[FairSplit, FairOrder],
            SystemAccuracy => &[FairSplit, ShownOutputs],
            Agreement | OverReliance | UnderReliance => &[FairSplit, FairOrder, ShownOutputs, RealAnswers],
            SwitchToRight | SwitchToWrong => &[BothConditions, WithinPeople, SeveralPeople, OneDesign, Pairs, ShownOutputs, RealAnswers],
        },
        Seconds(_) | Gain | GainInStudy | GainBetween | Of(..) => &[],
    }
}
