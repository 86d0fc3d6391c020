//! The metrics of a study. From its entry here, a metric appears in reports, gates and audits.

use aided_sim::study::{Quantity, Rate};
use aided_sim::{Condition, Output};

use crate::base::error::Result;
use crate::interval::{Method, Scale};
use crate::measure::{Decides, Metric, Term};

pub(crate) type Entry = crate::measure::Entry<Quantity>;

#[rustfmt::skip]
pub(crate) static CATALOGUE: [Entry; 24] = {
    use {Quantity::*, Rate::*};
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
        define("agreement_per_person", "same as the output shown", PerPerson(Agreement)),
        define("over_reliance_per_person", "same as a wrong output shown", PerPerson(OverReliance)),
        define("under_reliance_per_person", "unlike a right output shown", PerPerson(UnderReliance)),
        define("switch_to_right_per_person", "errors mended by a right output", PerPerson(SwitchToRight)),
        define("switch_to_wrong_per_person", "right answers lost to a wrong output", PerPerson(SwitchToWrong)),
        define("accuracy_with", "right with the output, pooled", Pooled(AccuracyWith)),
        define("accuracy_without", "right without the output, pooled", Pooled(AccuracyWithout)),
        define("system_accuracy", "right outputs among those shown", Pooled(SystemAccuracy)),
        define("agreement", "same as the output shown, pooled", Pooled(Agreement)),
        define("over_reliance", "same as a wrong output, pooled", Pooled(OverReliance)),
        define("under_reliance", "unlike a right output, pooled", Pooled(UnderReliance)),
        define("switch_to_right", "errors mended, pooled", Pooled(SwitchToRight)),
        define("switch_to_wrong", "right answers lost, pooled", Pooled(SwitchToWrong)),
        define("seconds_with", "median time with the output", Seconds(Condition::With)),
        define("seconds_without", "median time without the output", Seconds(Condition::Without)),
    ]
};

const fn define(name: &'static str, meaning: &'static str, quantity: Quantity) -> Entry {
    let (methods, decides): (&[Method], _) = match quantity {
        Quantity::Pooled(_) => (&[Method::Exact], Decides::IfIndependent),
        Quantity::Seconds(_) => (&[Method::OrderStatistic], Decides::Never),
        Quantity::GainInStudy => (&[Method::Serfling], Decides::Yes),
        _ => (Method::FOR_MEANS, Decides::Yes),
    };
    let comparators: &[Method] = match quantity {
        Quantity::Gain => &[Method::T, Method::Naive, Method::Bootstrap],
        _ => &[],
    };
    Entry {
        metric: Metric {
            name,
            meaning,
            range: range(quantity),
            methods,
            comparators,
            decides,
            terms: terms(quantity),
        },
        quantity,
    }
}

pub(super) const fn range(quantity: Quantity) -> Scale {
    match quantity {
        Quantity::Pooled(_) | Quantity::PerPerson(_) => Scale::RATE,
        Quantity::Seconds(_) => Metric::AMOUNT,
        _ => Scale::DIFFERENCE,
    }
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
    use {Quantity::*, Rate::*, Term::*};
    match quantity {
        Gain => &[BothConditions, WithinPeople, FairSplit, FairOrder],
        GainInStudy => &[BothConditions, WithinPeople, FairSplit, FairOrder, IndependentDecisions],
        GainBetween => &[BothConditions, SeparateGroups],
        GainWhen(_) => &[BothConditions, WithinPeople, FairSplit, FairOrder, ShownOutputs, HiddenOutputs],
        ExcessOverReliance => &[BothConditions, WithinPeople, FairSplit, FairOrder, ShownOutputs, HiddenOutputs, RealAnswers],
        OverSystem => &[FairSplit, FairOrder, ShownOutputs],
        PerPerson(rate) | Pooled(rate) => match rate {
            AccuracyWith | AccuracyWithout => &[FairSplit, FairOrder],
            SystemAccuracy => &[FairSplit, ShownOutputs],
            Agreement | OverReliance | UnderReliance => &[FairSplit, FairOrder, ShownOutputs, RealAnswers],
            SwitchToRight | SwitchToWrong => &[BothConditions, WithinPeople, Pairs, ShownOutputs, RealAnswers],
        },
        Seconds(_) => &[],
    }
}
