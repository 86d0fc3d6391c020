//! One metric of one study: its method, its values, their interval, and what that leaves out.

use std::borrow::Cow;

use aided_core::{Answer, Outcome, Output, Quantity, StudyClaim, Tally};

use super::bound::Found;
use super::catalogue::Entry;
use super::claims::{Level, Units};
use super::counts::Count;
use super::design::Design;
use super::doubts::AbsentRows;
use super::groups::Members;
use super::values::{Counted, Values, gains};
use super::{Study, answer};
use crate::base::error::Result;
use crate::interval::{Method, Scale};
use crate::measure::{Assumption, IntervalOptions, Measure, Term};

/// What is known of each person. A measure of right and wrong answers needs only their tallies.
#[derive(Clone)]
pub(super) enum People<'a> {
    Tallies(Cow<'a, [Tally]>),
    Levels(Outcome, StudyClaim, Cow<'a, [[Level; 2]]>),
}

impl Study {
    /// The gain of each person who decided in both conditions.
    pub(crate) fn gains(&self) -> Vec<f64> {
        gains(&self.tallies).collect()
    }

    /// The interval of these people, before any guard is heard.
    pub(super) fn measure_alone(
        &self,
        entry: &Entry,
        options: IntervalOptions,
        assumed: &[Assumption],
    ) -> Result<Measure> {
        let (quantity, tail) = (entry.quantity, options.confidence.tail());
        let chosen = options.method.filter(|method| entry.metric.audited().contains(method));
        let method = chosen.unwrap_or_else(|| self.usual_method(entry));
        if let Some(reason) = self.cannot_measure(entry, method) {
            return Ok(Measure::undefined(method, reason));
        }
        let (people, units) = (self.people(quantity, assumed), self.units(quantity));
        let narrowed = self.narrowed_range(quantity, assumed);
        let bound = |people: &People<'_>| {
            self.bound(&self.in_groups(people, quantity, assumed), quantity, method, narrowed, tail)
        };
        let by_case =
            self.bound_by_case((quantity, &people), (method, chosen.is_some()), tail, assumed)?;
        let takes_missing = by_case.is_none() && !method.is_approximate();
        let (method, found) = by_case.map_or_else(|| bound(&people).map(|it| (method, it)), Ok)?;
        let mut measure = units.measure(method, found);
        self.add_counts(&mut measure, quantity, &people);
        measure.speaks_for = measure.estimate.and(answer::speaks_for(quantity)).map(String::from);
        if self.grouping(Members::People, assumed).is_some()
            && Members::People.are_drawn_for(quantity)
        {
            (measure.people, measure.people_left_out) =
                (measure.people.and(Some(self.tallies.len() as u64)), None);
        }
        let plain = measure.interval();
        let balanced = match assumed.iter().fold([false; 2], Assumption::add_balance) {
            [false, false] => None,
            over => self.balanced(entry, &measure, (over, assumed), tail)?,
        };
        let absent = assumed.contains(&Assumption::AbsentRowsAreMissing).then_some(&self.absent);
        for filled in absent.iter().flat_map(|absent| people.with_lost(absent, entry)) {
            if takes_missing {
                measure.widen_to(&units.measure(method, bound(&filled)?));
            } else if let Ok(found) = found {
                // A lost row's case is not known, and an approximate method passes over what is
                // missing. So these bounds move as far as the lost rows could move the estimate.
                let values = self.values(&filled, quantity, Method::Betting);
                let [least, most] = values.estimate_range();
                let reach = [found.fills[0] - least, most - found.fills[1]];
                let is_bounded = units.range.most.is_finite();
                let mut moved = units.measure(method, Ok(found));
                moved.widen_by(
                    reach.map(
                        |it| if is_bounded { units.span * it.max(0.0) } else { f64::INFINITY },
                    ),
                );
                measure.widen_to(&moved);
            }
        }
        if assumed.contains(&Assumption::SecondLookHelps) {
            self.take_off_second_look(entry, &mut measure, tail)?;
        }
        if let (Some(plain), Some(balanced), Some(doubted)) = (plain, balanced, measure.interval())
        {
            // It gives way as far as the other doubts have moved the plain reading.
            (measure.lower, measure.upper) = (Some(balanced.lower), Some(balanced.upper));
            measure.widen_by([plain.lower - doubted.lower, doubted.upper - plain.upper]);
        }
        Ok(measure)
    }

    /// What an answer with an unknown label is assumed to be, if it is not simply wrong.
    pub(super) fn strays_as(assumed: &[Assumption]) -> Option<Answer> {
        let ways = [
            (Assumption::StrayLabelsAreMissing, Answer::Missing),
            (Assumption::StrayLabelsAreRight, Answer::Right),
        ];
        ways.into_iter().find(|way| assumed.contains(&way.0)).map(|way| way.1)
    }

    /// Where people come in groups, each group as if it were one person.
    pub(super) fn in_groups<'a>(
        &self,
        people: &'a People<'_>,
        quantity: Quantity,
        assumed: &[Assumption],
    ) -> People<'a> {
        let grouping = self
            .grouping(Members::People, assumed)
            .filter(|_| Members::People.are_drawn_for(quantity));
        match people {
            People::Tallies(tallies) => People::Tallies(
                grouping.map_or(tallies[..].into(), |it| it.gather(tallies, Tally::joined).into()),
            ),
            People::Levels(outcome, claim, levels) => {
                let join =
                    |a: [Level; 2], b: [Level; 2]| [0, 1].map(|side| a[side].joined(b[side]));
                People::Levels(
                    *outcome,
                    *claim,
                    grouping.map_or(levels[..].into(), |it| it.gather(levels, join).into()),
                )
            }
        }
    }

    /// A mean over people, as it stood when only the first so many of them had arrived.
    pub(super) fn measure_of_first(
        &self,
        count: usize,
        entry: &Entry,
        method: Method,
        tail: f64,
    ) -> Result<Measure> {
        let quantity = entry.quantity;
        let people = match quantity {
            Quantity::Of(outcome, claim) => {
                let levels = self.levels(outcome);
                People::Levels(outcome, claim, levels[..count.min(levels.len())].into())
            }
            _ => People::Tallies(self.tallies[..count.min(self.tallies.len())].into()),
        };
        let found =
            self.bound(&people, quantity, method, self.narrowed_range(quantity, &[]), tail)?;
        Ok(self.units(quantity).measure(method, found))
    }

    /// A score with no range has only the approximate methods.
    pub(super) fn usual_method(&self, entry: &Entry) -> Method {
        let has_range = self.units(entry.quantity).range.most.is_finite();
        let approximate = entry.metric.approximate.first().filter(|_| !has_range);
        let usual =
            if self.suits_tuned(entry.quantity) { Method::Tuned } else { entry.metric.methods[0] };
        approximate.copied().unwrap_or(usual)
    }

    pub(super) fn people(&self, quantity: Quantity, assumed: &[Assumption]) -> People<'_> {
        let strays = Self::strays_as(assumed);
        match (quantity, strays) {
            (Quantity::Of(outcome, claim), None) => {
                People::Levels(outcome, claim, self.levels(outcome).into())
            }
            (Quantity::Of(outcome, claim), _) => {
                People::Levels(outcome, claim, self.observed(outcome, assumed).levels().into())
            }
            (_, None) => People::Tallies(self.tallies[..].into()),
            (_, Some(answer)) => People::Tallies(
                self.from_file
                    .tallies(&self.decisions.with_strays_as(answer), &self.layout)
                    .0
                    .into(),
            ),
        }
    }

    /// Each person's value. The claims about new cases have those of the claim over people.
    pub(super) fn values(&self, people: &People<'_>, quantity: Quantity, method: Method) -> Values {
        match people {
            People::Tallies(tallies) => {
                let mut values = Values::default();
                values.count(quantity, method, Counted::Tallies(tallies, self.decisions.seconds()));
                values
            }
            People::Levels(outcome, claim, levels) => {
                let are_apart =
                    *claim == StudyClaim::InGeneral && self.design == Design::BetweenPeople;
                let claim = if are_apart { StudyClaim::Between } else { *claim };
                let scale =
                    self.observed(*outcome, &[]).range().map_or(Scale::UNBOUNDED, |_| Scale::RATE);
                Values::of_levels(levels, claim, scale, self.deals_alike())
            }
        }
    }

    fn bound(
        &self,
        people: &People<'_>,
        quantity: Quantity,
        method: Method,
        narrowed: Option<Scale>,
        tail: f64,
    ) -> Result<Found> {
        let mut values = self.values(people, quantity, method);
        narrowed
            .filter(|_| method.for_means().is_some())
            .into_iter()
            .for_each(|it| values.narrow_to(it));
        values.bound(method, tail)
    }

    pub(super) fn units(&self, quantity: Quantity) -> Units {
        let Quantity::Of(outcome, claim) = quantity else {
            return Units::unscaled(super::catalogue::range(quantity));
        };
        let level = Units::of_level(self.observed(outcome, &[]).range());
        if matches!(claim, StudyClaim::Alone(_)) { level } else { level.of_difference() }
    }

    /// Says how many decisions or people the measure rests on, and how many it lacks.
    fn add_counts(&self, measure: &mut Measure, quantity: Quantity, people: &People<'_>) {
        match (quantity, people) {
            (Quantity::Pooled(rate), People::Tallies(tallies)) => {
                let count = Count::pooled(rate, tallies);
                (measure.count, measure.total, measure.missing) =
                    (Some(count.hits), Some(count.decided), Some(count.unsure()));
                measure.people = None;
            }
            (Quantity::Seconds(condition), _) => {
                let times = &self.decisions.seconds()[condition as usize];
                let missing = times.iter().filter(|time| time.is_nan()).count() as u64;
                (measure.total, measure.missing) =
                    (Some(times.len() as u64 - missing), Some(missing));
                (measure.people, measure.estimate_range) = (None, None);
            }
            (_, People::Levels(_, claim, levels)) => {
                Level::add_counts(measure, *claim, levels.iter().copied())
            }
            (_, People::Tallies(tallies)) => match quantity.outcome_and_claim() {
                Some((_, claim)) => {
                    Level::add_counts(measure, claim, tallies.iter().map(Level::of_tally))
                }
                None => {
                    let people = *measure.people.get_or_insert(0);
                    measure.people_left_out = Some(tallies.len() as u64 - people);
                }
            },
        }
    }
}

impl People<'_> {
    /// These people with their lost decisions as missing ones, once for each way to place those.
    fn with_lost(&self, absent: &AbsentRows, entry: &Entry) -> Vec<People<'static>> {
        match self {
            Self::Tallies(tallies) => {
                let outputs: &[Output] = match entry.metric.rests_on(Term::ShownOutputs) {
                    true => &[Output::Right, Output::Wrong],
                    false => &[Output::Unknown],
                };
                absent
                    .fills(tallies, outputs)
                    .into_iter()
                    .map(|it| People::Tallies(it.into()))
                    .collect()
            }
            Self::Levels(outcome, claim, levels) => {
                let fill = |losses: Vec<[u32; 2]>| {
                    let mut levels = levels.to_vec();
                    for (sides, lost) in levels.iter_mut().zip(losses) {
                        *sides = [0, 1].map(|side| sides[side].with_missing(lost[side]));
                    }
                    People::Levels(*outcome, *claim, levels.into())
                };
                absent.losses().map(fill).collect()
            }
        }
    }
}
