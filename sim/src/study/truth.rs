//! What each measure would be with endless people, worked out from the chances alone.

use aided_core::{Condition, Outcome, Output, Quantity, Rate, StudyClaim};

use super::parameters::{Design, Parameters, Recruiting, Suite};
use super::population::{Chances, HEAVY_SHARE, Population, Profile, light_load};
use aided_core::Records;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Truth {
    Fixed(f64),
    /// It differs from study to study: see [`StudyWorld::truth_in`](super::StudyWorld::truth_in).
    OfEachStudy,
}

/// `None` when the design cannot measure the quantity.
pub(super) fn of(
    quantity: Quantity,
    parameters: &Parameters,
    population: &Population,
) -> Option<Truth> {
    let design = parameters.design;
    if let Some((outcome, claim)) = quantity.outcome_and_claim().filter(|_| parameters.is_dealt()) {
        return of_claim((outcome, claim), parameters, population);
    }
    // The truths of reliance are those of people who are drawn by chance and can follow the output.
    let is_as_counted = (parameters.recruiting, parameters.suite)
        == (Recruiting::Random, Suite::Fixed)
        && parameters.contrary == 0.0
        && design != Design::Crossover;
    if parameters.is_dealt() && !is_as_counted {
        return None;
    }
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
            return (design == Design::Crossed).then_some(Truth::OfEachStudy);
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
        // Who meets the situation of a switch depends on how many cases they have.
        Quantity::PerPerson(rate) if rate.is_switch() && !parameters.plan.deals_every_case() => {
            None
        }
        Quantity::PerPerson(rate) if rate.is_switch() => {
            switch_per_person(rate, parameters, population)
        }
        // Whether a person meets the other situations does not depend on their kind.
        Quantity::Pooled(rate) | Quantity::PerPerson(rate) => {
            pooled(population, |case, output| chances_of(rate, case, output))
        }
        Quantity::Of(..) => None,
        Quantity::Seconds(condition) => {
            Some(median_seconds(parameters, condition)).filter(|&time| time > 0.0)
        }
    };
    value.map(Truth::Fixed)
}

/// The truth in a study that is dealt, if it records the outcome and is drawn as the claim supposes.
fn of_claim(
    (outcome, claim): (Outcome, StudyClaim),
    parameters: &Parameters,
    population: &Population,
) -> Option<Truth> {
    let Parameters { design, plan, records, recruiting, suite, cases, .. } = *parameters;
    let is_recorded = [records, Records::Answers].contains(&outcome.reads());
    let are_apart = design == Design::BetweenPeople;
    let (draws_people, draws_cases) = (recruiting == Recruiting::Random, suite == Suite::Resampled);
    let is_as_supposed = match claim {
        StudyClaim::OverPeople => draws_people && !are_apart,
        StudyClaim::Between => draws_people && are_apart,
        StudyClaim::InStudy => {
            design == Design::Crossed && (outcome == Outcome::Accuracy || plan.deals_every_case())
        }
        StudyClaim::ForTeam => draws_cases && !are_apart,
        StudyClaim::InGeneral => draws_people && draws_cases,
        StudyClaim::Alone(_) => draws_people,
    };
    let is_fixed = match claim {
        StudyClaim::InStudy | StudyClaim::ForTeam => false,
        StudyClaim::InGeneral => true,
        _ => !draws_cases,
    };
    let fixed =
        || mean_over((outcome, claim), (parameters, population), &population.shares(), 0..cases);
    (is_recorded && is_as_supposed)
        .then(|| if is_fixed { Truth::Fixed(fixed()) } else { Truth::OfEachStudy })
}

/// The level or the gain on these `cases`, with a weight for each sort of person. It is NaN if the
/// outcome counts none of them.
pub(super) fn mean_over(
    (outcome, claim): (Outcome, StudyClaim),
    (parameters, population): (&Parameters, &Population),
    weights: &[f64],
    cases: impl Iterator<Item = u32>,
) -> f64 {
    let terms = cases.filter(|&case| parameters.counts(outcome, case)).flat_map(|case| {
        let output = population.outputs[case as usize];
        population.profiles.iter().zip(weights).map(move |(profile, &weight)| {
            let chances = profile.cases[case as usize];
            match claim {
                StudyClaim::Alone(condition) => (weight, chances.right_in(condition, output)),
                _ => (weight, chances.gain(output)),
            }
        })
    });
    weighted_mean(terms).unwrap_or(f64::NAN)
}

pub(super) fn median_seconds(parameters: &Parameters, condition: Condition) -> f64 {
    parameters.seconds * if condition == Condition::With { parameters.time_ratio } else { 1.0 }
}

/// The chance that a case enters the denominator, and that it then counts.
fn chances_of(rate: Rate, case: &Chances, output: Output) -> (f64, f64) {
    let (right, wrong) = (f64::from(output == Output::Right), f64::from(output == Output::Wrong));
    let aided = case.right_with(output);
    match rate {
        Rate::AccuracyWith => (1.0, aided),
        Rate::AccuracyWithout => (1.0, case.alone),
        Rate::SystemAccuracy => (1.0, right),
        Rate::Agreement => (1.0, right * aided + wrong * (1.0 - aided)),
        Rate::OverReliance => (wrong, 1.0 - aided),
        Rate::UnderReliance => (right, 1.0 - aided),
        Rate::SwitchToRight => (right * (1.0 - case.alone), case.follow),
        Rate::SwitchToWrong => (wrong * case.alone, case.follow),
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
                .map(|(case, &output)| chances_of(rate, case, output))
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
