//! The gain of new people on new cases, by the two-way bound or by Obuchowski and Rockette's analysis.

use aided_core::{Condition, Outcome, Quantity, StudyClaim};

use super::auc::Placements;
use super::observations::{Observation, Observed, means};
use crate::base::error::Result;
use crate::interval::obuchowski_rockette::{Jackknife, VarianceAnalysis, VarianceParts};
use crate::interval::{Interval, Scale, two_way};
use crate::study::bound::Bounded;
use crate::study::counting::Counting;
use crate::study::design::Design;

/// Each decision as a value y in [0, 1] whose mean is ½ + `slope` × the gain.
pub(super) struct TwoWayTable {
    /// For the lower bound and for the upper, person after person.
    fills: [Vec<f64>; 2],
    cases: usize,
    slope: f64,
}

impl TwoWayTable {
    /// Fails with the reason that the two-way bound does not apply.
    pub(super) fn new(observed: Observed<'_>) -> Result<Self, &'static str> {
        const UNEVEN: &str = "`two_way` needs everybody to meet every case.";
        let study = observed.study;
        let chances = match study.design {
            Design::BeforeAfter | Design::Crossover => None,
            Design::Crossed => Some(aided_chances(observed)?),
            _ => {
                return Err("`two_way` needs a crossed, crossover or before-and-after study.");
            }
        };
        // Somebody who lacks a condition has only missing values.
        let has_both = |aided: &&f64| **aided > 0.0 && **aided < 1.0;
        let slope = chances
            .iter()
            .flatten()
            .filter(has_both)
            .fold(0.5, |least: f64, aided| least.min(aided.min(1.0 - aided)));
        let (mut chances, mut numbers) = (chances.map(Vec::into_iter), Vec::new());
        // For each case, its column. The first person's cases are everybody's.
        let (mut columns, mut cases) = (vec![None; observed.case_numbers()], None);
        let (mut fills, mut is_whole) = ([Vec::new(), Vec::new()], true);
        observed.for_each_person(|own, _| {
            let encounters = || own.chunk_by(|a, b| a.case == b.case);
            let cases = *cases.get_or_insert_with(|| {
                encounters()
                    .enumerate()
                    .inspect(|it| numbers.push(it.1[0].case as usize))
                    .map(|(column, it)| columns[it[0].case as usize] = Some(column))
                    .count()
            });
            is_whole &= encounters().count() == cases;
            if !is_whole {
                return;
            }
            let (start, aided) = (fills[0].len(), chances.as_mut().and_then(Iterator::next));
            let is_known = aided.is_none_or(|aided| has_both(&&aided));
            fills.iter_mut().for_each(|values| values.resize(start + cases, 0.0));
            for encounter in encounters() {
                let weight = match (encounter, aided) {
                    ([_], Some(_)) if !is_known => 1.0,
                    ([one], Some(aided)) => slope / [1.0 - aided, aided][one.condition as usize],
                    ([_, _], None) => 0.5,
                    _ => return is_whole = false,
                };
                let Some(column) = columns[encounter[0].case as usize] else {
                    return is_whole = false;
                };
                for (values, missing) in fills.iter_mut().zip([-0.5, 0.5]) {
                    let centred = |it: &Observation| match it.value.is_nan() || !is_known {
                        true => missing,
                        false => [-1.0, 1.0][it.condition as usize] * (it.value - 0.5),
                    };
                    values[start + column] =
                        0.5 + weight * encounter.iter().map(centred).sum::<f64>();
                }
            }
        });
        let cases = cases.filter(|&cases| is_whole && cases > 0).ok_or(UNEVEN)?;
        let table = Self { fills, cases, slope };
        Ok(if observed.groups.iter().any(Option::is_some) {
            table.of_groups(observed, &numbers)
        } else {
            table
        })
    }

    /// The table of the means of each group of people on each group of cases. `numbers` has the case of each column.
    fn of_groups(self, observed: Observed<'_>, numbers: &[usize]) -> Self {
        let place = |side: usize, members: &mut dyn Iterator<Item = usize>| {
            let mut seen = indexmap::IndexSet::new();
            let places = Vec::from_iter(members.map(|it| {
                seen.insert_full(observed.groups[side].map_or(it, |groups| groups.group_of(it))).0
            }));
            (places, seen.len())
        };
        let (rows, people) = place(0, &mut (0..self.fills[0].len() / self.cases));
        let (columns, cases) = place(1, &mut numbers.iter().copied());
        let fills = self.fills.map(|values| {
            let mut sums = vec![(0.0, 0.0); people * cases];
            for (at, value) in values.iter().enumerate() {
                let cell = &mut sums[rows[at / self.cases] * cases + columns[at % self.cases]];
                *cell = (cell.0 + value, cell.1 + 1.0);
            }
            sums.iter().map(|(sum, size)| sum / size).collect()
        });
        Self { fills, cases, slope: self.slope }
    }

    pub(super) fn bound(&self, tail: f64) -> Result<Bounded> {
        let found = two_way::interval([&self.fills[0], &self.fills[1]], self.cases, tail)?;
        let gain = |mean: f64| (mean - 0.5) / self.slope;
        let fills = self
            .fills
            .each_ref()
            .map(|values| gain(values.iter().sum::<f64>() / values.len() as f64));
        let interval = Interval { lower: gain(found.lower), upper: gain(found.upper) };
        Ok(Bounded::between(fills, interval, self.fills[0].len() / self.cases))
    }
}

/// For each person of a crossed study, the chance that a case which the outcome counts showed the
/// output. Given their own share of such cases, that share is the chance.
fn aided_chances(observed: Observed<'_>) -> Result<Vec<f64>, &'static str> {
    let Observed { study, outcome, .. } = observed;
    let counting = Counting::of(Quantity::Of(outcome, StudyClaim::InGeneral));
    if counting.is_some_and(|it| study.has_forms(it.part)) {
        return Err("`two_way` needs a split that was drawn afresh for each person.");
    }
    // A split can favour a class without changing the chance over all cases.
    let (declared, mut chances) =
        (study.from_file.aided_chance.filter(|_| outcome.class().is_none()), Vec::new());
    observed.for_each_person(|own, _| {
        let aided = own.iter().filter(|it| it.condition == Condition::With).count();
        chances.push(declared.unwrap_or(aided as f64 / own.len() as f64));
    });
    Ok(chances)
}

/// The analysis of a weighted sum of the two conditions, with the weight of the unaided one first.
/// It leaves missing decisions out, and so people with no case of a class that it needs. The number of
/// people comes with it.
///
/// A person's only case of a class cannot be left out, so it adds nothing to the term for cases. Its
/// luck is still in the term for people, through that person's value.
pub(super) fn analyse(
    observed: Observed<'_>,
    weights: [f64; 2],
    tail: f64,
) -> Option<(VarianceAnalysis, usize)> {
    let (jackknives, cases, people) = jackknives(observed, weights);
    let range = observed.range().map_or(Scale::UNBOUNDED, |_| Scale::RATE);
    let range = if weights.contains(&0.0) { range } else { range.of_difference() };
    Some((VarianceAnalysis::of(&jackknives, cases, range, tail)?, people))
}

/// The analysis of the gain of people who had both conditions, and the parts of its variance.
pub(super) fn variance_parts(
    observed: Observed<'_>,
) -> Option<(VarianceAnalysis, VarianceParts, usize)> {
    let (jackknives, cases, people) = jackknives(observed, [-1.0, 1.0]);
    let [both] = &jackknives[..] else { return None };
    let analysis = VarianceAnalysis::of(&jackknives, cases, Scale::UNBOUNDED, 0.025)?;
    Some((analysis, VarianceParts::of(both, &analysis), people))
}

/// One for each separate group, and then the numbers of cases and of people that they hold.
fn jackknives(observed: Observed<'_>, weights: [f64; 2]) -> (Vec<Jackknife>, usize, usize) {
    let conditions = [Condition::Without, Condition::With].into_iter().zip(weights);
    let conditions: Vec<_> = conditions.filter(|it| it.1 != 0.0).collect();
    // Separate groups have one condition each. Otherwise one group has them all.
    let groups =
        conditions.chunks(if observed.study.design == Design::BetweenPeople { 1 } else { 2 });
    let cases = observed.case_numbers();
    let mut jackknives: Vec<_> = groups.clone().map(|_| Jackknife::new(cases)).collect();
    let (mut changes, mut is_met) = (vec![0.0; cases], vec![false; cases]);
    let (mut placements, mut people) = (Placements::default(), 0);
    observed.for_each_person(|own, _| {
        own.iter().for_each(|it| is_met[it.case as usize] |= !it.value.is_nan());
        for (group, jackknife) in groups.clone().zip(&mut jackknives) {
            let value = group.iter().try_fold(0.0, |sum, &(condition, weight)| {
                let add_change = |case: u32, change: f64| changes[case as usize] += weight * change;
                let level = match observed.outcome {
                    Outcome::Auc => {
                        placements.set(own, condition);
                        leave_each_out_of_auc(&placements, add_change)
                    }
                    _ => leave_each_out_of_mean(own, condition, add_change),
                };
                Some(sum + weight * level?)
            });
            let cases = own.chunk_by(|a, b| a.case == b.case).map(|encounter| encounter[0].case);
            let mut taken = cases.map(|case| (case, std::mem::take(&mut changes[case as usize])));
            if let Some(value) = value {
                jackknife.add_person(value, &mut taken);
                people += 1;
            }
            taken.for_each(drop);
        }
    });
    (jackknives, is_met.iter().filter(|met| **met).count(), people)
}

/// One person's AUC. `report` gets each case, and how far the AUC would move without it.
fn leave_each_out_of_auc(placements: &Placements, mut report: impl FnMut(u32, f64)) -> Option<f64> {
    let [negatives, positives] =
        Some(placements.sizes()).filter(|sizes| sizes.iter().all(|&size| size > 0.0))?;
    let auc = placements.pairs_in_order() / (negatives * positives);
    // A negative case is in order with the positives that are not below it.
    for (class, [own, start, step]) in
        [[negatives, 1.0, -1.0 / positives], [positives, 0.0, 1.0 / negatives]]
            .into_iter()
            .enumerate()
    {
        let per_other = if own > 1.0 { (own - 1.0).recip() } else { 0.0 };
        for (&case, below) in placements.cases[class].iter().zip(&placements.below[class]) {
            report(case, (auc - (start + step * below)) * per_other);
        }
    }
    Some(auc)
}

/// One person's mean in `condition`. `report` gets each case, and how far the mean would move without it.
fn leave_each_out_of_mean(
    own: &[Observation],
    condition: Condition,
    mut report: impl FnMut(u32, f64),
) -> Option<f64> {
    let level = means(own)[condition as usize];
    let (mean, others) = (level.known?, f64::from(level.count - level.missing) - 1.0);
    let made = own.iter().filter(|it| it.condition == condition && !it.value.is_nan());
    made.filter(|_| others > 0.0).for_each(|it| report(it.case, (mean - it.value) / others));
    Some(mean)
}
