//! The balanced reading: a metric's interval when its decisions have the weights of a [`Balance`].

use aided_core::{Condition, StudyClaim};

use super::balance::Balance;
use crate::base::error::Result;
use crate::interval::{Interval, MeanMethod, MeanSolver, Method, ratio};
use crate::measure::{Assumption, Measure};
use crate::study::Study;
use crate::study::catalogue::Entry;
use crate::study::counting::{Counting, Worth};
use crate::study::groups::Members;

/// The values of one metric, with their weights.
struct Weighted<'a> {
    study: &'a Study,
    counting: Counting,
    values: Vec<f64>,
    balance: &'a Balance,
}

impl Study {
    /// The balanced interval, in the units of the metric. `first` is the plain reading.
    pub(in crate::study) fn balanced(
        &self,
        entry: &Entry,
        first: &Measure,
        (over, assumed): ([bool; 2], &[Assumption]),
        tail: f64,
    ) -> Result<Option<Interval>> {
        let (Some(counting), Some(interval)) = (Counting::of(entry.quantity), first.interval())
        else {
            return Ok(None);
        };
        let (balance, units) = (self.balance(counting.dealt(), over), self.units(entry.quantity));
        if balance.slack >= 1.0 {
            return Ok(Some(Interval { lower: units.range.least, upper: units.range.most }));
        }
        let weighted = Weighted {
            study: self,
            counting,
            values: self.worths(counting.worth, Self::strays_as(assumed)),
            balance,
        };
        let claim = entry.quantity.outcome_and_claim().map_or(StudyClaim::OverPeople, |it| it.1);
        let is_a_difference_of_means = counting.side.is_none() && counting.worth != Worth::Rating;
        let bet = first
            .method
            .for_means()
            .or((first.method == Method::Tuned).then_some(MeanMethod::Betting));
        let own = match (claim, bet.filter(|_| is_a_difference_of_means)) {
            (StudyClaim::InStudy, _) => Some(weighted.in_this_study(tail)),
            (_, Some(method)) => {
                let members =
                    if claim == StudyClaim::ForTeam { Members::Cases } else { Members::People };
                Some(weighted.over_units(members, assumed, &mut MeanSolver::new(method, tail))?)
            }
            _ => None,
        };
        let Interval { lower, upper } = match own {
            Some(own) => Interval { lower: units.span * own.lower, upper: units.span * own.upper },
            None => weighted.moved(
                interval,
                first.estimate_range.unwrap_or([interval.lower, interval.upper]),
                units.span,
            ),
        };
        // A rate speaks for every case, and those without weight could have gone either way.
        let unseen = if counting.side.is_some() { balance.cases_left_out } else { 0.0 };
        let reach =
            (balance.slack + unseen) * units.span * weighted.spread(units.range.most.is_finite());
        Ok(Some(units.range.cut(Interval { lower: lower - reach, upper: upper + reach })))
    }
}

impl Weighted<'_> {
    /// How far a decision speaks for the output, from 0 to 1, when missing ones speak against it and for it.
    fn credits(&self, at: usize) -> [f64; 2] {
        match self.values[at] {
            value if value.is_nan() => [0.0, 1.0],
            value if self.study.decisions.all()[at].is_aided() => [value; 2],
            value => [1.0 - value; 2],
        }
    }

    /// Hoeffding's bound, for decisions that are independent given the plan.
    fn in_this_study(&self, tail: f64) -> Interval {
        let (mut credits, mut total, mut squares) = ([0.0; 2], 0.0, 0.0);
        for (at, weight) in self.balance.weights.iter().enumerate() {
            let own = self.credits(at);
            credits = [credits[0] + weight * own[0], credits[1] + weight * own[1]];
            (total, squares) = (total + weight, squares + weight * weight);
        }
        let reach = (-libm::log(tail) * squares / 2.0).sqrt();
        Interval {
            lower: 2.0 * (credits[0] - reach) / total - 1.0,
            upper: 2.0 * (credits[1] + reach) / total - 1.0,
        }
    }

    /// The usual bet on each person, case or group, with a stake in proportion to its weight.
    fn over_units(
        &self,
        members: Members,
        assumed: &[Assumption],
        solver: &mut MeanSolver,
    ) -> Result<Interval> {
        let (grouping, mut units) = (self.study.grouping(members, assumed), Vec::<[f64; 3]>::new());
        for (person, rows) in self.study.decisions.people().enumerate() {
            for (at, decision) in (rows.start..).zip(rows.decisions) {
                let member =
                    if members == Members::People { person } else { decision.case as usize };
                let unit = grouping.map_or(member, |it| it.group_of(member));
                units.resize(units.len().max(unit + 1), [0.0; 3]);
                let (weight, [low, high], sums) =
                    (self.balance.weights[at], self.credits(at), units[unit]);
                units[unit] = [sums[0] + weight * low, sums[1] + weight * high, sums[2] + weight];
            }
        }
        units.retain(|unit| unit[2] > 0.0);
        let most = units.iter().map(|unit| unit[2]).fold(0.0, f64::max);
        let fills = [0, 1].map(|fill| {
            Vec::from_iter(units.iter().map(|unit| [unit[fill].min(unit[2]), unit[2]]))
        });
        let found = ratio::interval([&fills[0], &fills[1]], most, solver)?;
        Ok(Interval { lower: 2.0 * found.lower - 1.0, upper: 2.0 * found.upper - 1.0 })
    }

    /// For a method that takes no weights: its interval moves as far as the weights move the
    /// estimate, and widens as they add to its variance. `fills` are the ends of its estimate.
    fn moved(&self, first: Interval, fills: [f64; 2], span: f64) -> Interval {
        let (study, mut plain) = (self.study, Vec::with_capacity(self.values.len()));
        for person in study.decisions.people() {
            let rows = || (person.start..).zip(person.decisions);
            let is_dealt = |at| study.is_in(self.counting.dealt(), at);
            let mut sizes = [0.0; 2];
            rows().filter(|it| is_dealt(it.0)).for_each(|it| sizes[it.1.condition as usize] += 1.0);
            plain.extend(rows().map(|(at, it)| {
                if is_dealt(at) { 1.0 / sizes[it.condition as usize] } else { 0.0 }
            }));
        }
        let [(before, usual), (after, own)] =
            [&plain, &self.balance.weights].map(|it| self.estimate(it));
        let (shift, stretch) = (span * (after - before), (own / usual).sqrt().max(1.0));
        if !shift.is_finite() {
            return Interval { lower: f64::NEG_INFINITY, upper: f64::INFINITY };
        }
        Interval {
            lower: fills[0] + shift - stretch * (fills[0] - first.lower),
            upper: fills[1] + shift + stretch * (first.upper - fills[1]),
        }
    }

    /// The metric on the decisions that were made, and its variance if each of them had the variance 1.
    fn estimate(&self, weights: &[f64]) -> (f64, f64) {
        let (study, mut found) = (self.study, (0.0, 0.0));
        let sides = [Condition::Without, Condition::With].into_iter();
        for side in sides.filter(|&side| self.counting.side.is_none_or(|own| own == side)) {
            let (mut sum, mut total, mut squares, mut own) = (0.0, 0.0, 0.0, Vec::new());
            for person in study.decisions.people() {
                let rows = (person.start..)
                    .zip(person.decisions)
                    .filter(|it| it.1.condition == side)
                    .map(|it| it.0);
                own.clear();
                own.extend(rows.filter(|&at| {
                    study.is_in(self.counting.part, at) && !self.values[at].is_nan()
                }));
                let weight: f64 = own.iter().map(|&at| weights[at]).sum();
                let part = match self.counting.worth {
                    Worth::Rating => weight * self.auc(&mut own, weights),
                    _ => own.iter().map(|&at| weights[at] * self.values[at]).sum(),
                };
                if !part.is_nan() {
                    (sum, total) = (sum + part, total + weight);
                    squares += own.iter().map(|&at| weights[at] * weights[at]).sum::<f64>();
                }
            }
            let sign =
                if self.counting.side.is_none() && side == Condition::Without { -1.0 } else { 1.0 };
            found = (found.0 + sign * sum / total, found.1 + squares / (total * total));
        }
        found
    }

    /// The weighted share of pairs of the decisions in these `places` that are in the right order.
    fn auc(&self, places: &mut [usize], weights: &[f64]) -> f64 {
        places.sort_unstable_by(|&a, &b| self.values[a].total_cmp(&self.values[b]));
        let (mut in_order, mut totals) = (0.0, [0.0; 2]);
        for tied in places.chunk_by(|&a, &b| self.values[a] == self.values[b]) {
            let mut own = [0.0; 2];
            tied.iter().for_each(|&at| {
                own[usize::from(self.study.decisions.measurements.is_positive[at])] += weights[at]
            });
            in_order += own[1] * (totals[0] + own[0] / 2.0);
            totals = [totals[0] + own[0], totals[1] + own[1]];
        }
        in_order / (totals[0] * totals[1])
    }

    /// The width of the range of the values. A score with no range has that of those that were seen.
    fn spread(&self, is_bounded: bool) -> f64 {
        let end =
            |further: fn(f64, f64) -> f64| self.values.iter().copied().fold(f64::NAN, further);
        if is_bounded { 1.0 } else { end(f64::max) - end(f64::min) }
    }
}
