//! What each measure would be with endless people, worked out from the chances alone.

use super::parameters::{Design, Parameters};
use super::population::{Chances, HEAVY_SHARE, Population, Profile, light_load};
use crate::{Condition, Output};

/// A share of some set of decisions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rate {
    AccuracyWith,
    AccuracyWithout,
    SystemAccuracy,
    Agreement,
    OverReliance,
    UnderReliance,
    SwitchToRight,
    SwitchToWrong,
}

/// Something that a study sets out to learn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantity {
    Gain,
    GainWhen(Output),
    GainInStudy,
    GainBetween,
    OverSystem,
    ExcessOverReliance,
    Pooled(Rate),
    PerPerson(Rate),
    Seconds(Condition),
    /// The pairs of an outcome and a claim that have no variant above.
    Of(Outcome, StudyClaim),
}

/// What is counted of a person's decisions in one condition.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Accuracy,
    Sensitivity,
    Specificity,
    Score,
    Auc,
}

/// Whom and what a metric speaks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StudyClaim {
    /// The gain of new people like these, on these cases.
    OverPeople,
    /// The same, from separate groups.
    Between,
    /// The gain of these people on these cases.
    InStudy,
    /// The gain of these people on new cases like these.
    ForTeam,
    /// The gain of new people on new cases.
    InGeneral,
    /// One condition alone, for new people on these cases.
    Alone(Condition),
}

impl Quantity {
    /// Its outcome and claim, if it is a plain comparison or a plain level of an outcome.
    pub const fn outcome_and_claim(self) -> Option<(Outcome, StudyClaim)> {
        let claim = match self {
            Self::Of(outcome, claim) => return Some((outcome, claim)),
            Self::Gain => StudyClaim::OverPeople,
            Self::GainBetween => StudyClaim::Between,
            Self::GainInStudy => StudyClaim::InStudy,
            Self::PerPerson(Rate::AccuracyWith) => StudyClaim::Alone(Condition::With),
            Self::PerPerson(Rate::AccuracyWithout) => StudyClaim::Alone(Condition::Without),
            _ => return None,
        };
        Some((Outcome::Accuracy, claim))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Truth {
    Fixed(f64),
    /// It differs from study to study: see [`Sample::gain_of_these_people`](super::Sample).
    GainOfPeopleDrawn,
}

/// `None` when the design cannot measure the quantity.
pub(super) fn of(
    quantity: Quantity,
    parameters: &Parameters,
    population: &Population,
) -> Option<Truth> {
    let design = parameters.design;
    let within_people = matches!(design, Design::Crossed | Design::BeforeAfter);
    let mean = |value: &dyn Fn(&Chances, Output) -> f64, only: Option<Output>| {
        pooled(population, |case, output| {
            (f64::from(only.is_none_or(|only| only == output)), value(case, output))
        })
    };
    // In a crossed study each condition needs a case of its own.
    let gain_when = |output| {
        let enough = population.cases_with(output) > u32::from(design == Design::Crossed);
        mean(&Chances::gain, Some(output)).filter(|_| within_people && enough)
    };
    let value = match quantity {
        Quantity::Gain => mean(&Chances::gain, None).filter(|_| within_people),
        Quantity::GainWhen(output) => gain_when(output),
        Quantity::GainInStudy => {
            return (design == Design::Crossed).then_some(Truth::GainOfPeopleDrawn);
        }
        Quantity::GainBetween => {
            mean(&Chances::gain, None).filter(|_| design == Design::BetweenPeople)
        }
        Quantity::OverSystem => {
            mean(&|case, output| case.right_with(output) - f64::from(output == Output::Right), None)
                .filter(|_| !design.is_independent())
        }
        // With two labels, matching a wrong output is the only way to be wrong about it.
        Quantity::ExcessOverReliance => gain_when(Output::Wrong).map(|gain| 0.0 - gain),
        Quantity::Pooled(rate) | Quantity::PerPerson(rate)
            if rate.is_switch() && !design.has_pairs() =>
        {
            None
        }
        Quantity::PerPerson(_) if design.is_independent() => None,
        Quantity::PerPerson(rate) if rate.is_switch() => {
            switch_per_person(rate, parameters, population)
        }
        // Whether a person meets the other situations does not depend on their kind.
        Quantity::Pooled(rate) | Quantity::PerPerson(rate) => {
            pooled(population, |case, output| rate.on(case, output))
        }
        Quantity::Of(..) => None,
        Quantity::Seconds(condition) => {
            Some(median_seconds(parameters, condition)).filter(|&time| time > 0.0)
        }
    };
    value.map(Truth::Fixed)
}

pub(super) fn median_seconds(parameters: &Parameters, condition: Condition) -> f64 {
    parameters.seconds * if condition == Condition::With { parameters.time_ratio } else { 1.0 }
}

impl Rate {
    pub fn is_switch(self) -> bool {
        matches!(self, Self::SwitchToRight | Self::SwitchToWrong)
    }

    /// The chance that a case enters the denominator, and that it then counts.
    fn on(self, case: &Chances, output: Output) -> (f64, f64) {
        let (right, wrong) =
            (f64::from(output == Output::Right), f64::from(output == Output::Wrong));
        let aided = case.right_with(output);
        match self {
            Self::AccuracyWith => (1.0, aided),
            Self::AccuracyWithout => (1.0, case.alone),
            Self::SystemAccuracy => (1.0, right),
            Self::Agreement => (1.0, right * aided + wrong * (1.0 - aided)),
            Self::OverReliance => (wrong, 1.0 - aided),
            Self::UnderReliance => (right, 1.0 - aided),
            Self::SwitchToRight => (right * (1.0 - case.alone), case.follow),
            Self::SwitchToWrong => (wrong * case.alone, case.follow),
        }
    }
}

pub(super) fn weighted_mean(terms: impl Iterator<Item = (f64, f64)>) -> Option<f64> {
    let (weight, sum) =
        terms.fold((0.0, 0.0), |(all, sum), (weight, value)| (all + weight, sum + weight * value));
    // Rounding keeps a truth of exactly 0 or 1 from being missed by the last digit of a sum.
    (weight > 0.0).then(|| ((sum / weight * 1e13).round() / 1e13).clamp(-1.0, 1.0))
}

fn pooled(population: &Population, term: impl Fn(&Chances, Output) -> (f64, f64)) -> Option<f64> {
    let term = &term;
    weighted_mean(population.profiles.iter().flat_map(|profile| {
        profile.cases.iter().zip(&population.outputs).map(move |(case, &output)| {
            let (weight, value) = term(case, output);
            (profile.share * weight, value)
        })
    }))
}

/// A person has a switch rate only if they met its situation, which depends on their skill. So each
/// profile is weighted by its chance of meeting it at least once.
fn switch_per_person(rate: Rate, parameters: &Parameters, population: &Population) -> Option<f64> {
    let term = |profile: &Profile| {
        let cases = || {
            profile
                .cases
                .iter()
                .zip(&population.outputs)
                .map(|(case, &output)| rate.on(case, output))
        };
        let misses: Vec<_> = cases().map(|(enters, _)| 1.0 - enters).collect();
        let mut no_pair: f64 = misses.iter().product();
        if parameters.workload > 1.0 {
            let light = mean_product_of_subsets(&misses, light_load(parameters));
            no_pair = HEAVY_SHARE * no_pair + (1.0 - HEAVY_SHARE) * light;
        }
        Some((profile.share * (1.0 - no_pair), weighted_mean(cases())?))
    };
    weighted_mean(population.profiles.iter().filter_map(term))
}

/// The mean, over all subsets of `size` factors, of their product.
fn mean_product_of_subsets(factors: &[f64], size: usize) -> f64 {
    let mut means = vec![1.0; size + 1];
    for (seen, factor) in (1..).zip(factors) {
        for chosen in (1..=size.min(seen)).rev() {
            let includes_newest = chosen as f64 / seen as f64;
            means[chosen] = includes_newest * factor * means[chosen - 1]
                + (1.0 - includes_newest) * means[chosen];
        }
    }
    means[size]
}
