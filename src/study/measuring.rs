//! One metric of one study: its method, its values, their interval, and what that leaves out.

use std::borrow::Cow;

use aided_core::{Outcome, Output, Quantity, StudyClaim, Tally};

use super::bound::Found;
use super::catalogue::Entry;
use super::claims::{Level, Units};
use super::counts::Count;
use super::design::Design;
use super::doubts::{AbsentRows, left_out};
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
        let absent = assumed.contains(&Assumption::AbsentRowsAreMissing).then_some(&self.absent);
        self.measure_with(entry, options, assumed, absent)
    }

    /// The same, with the interval widened to cover whatever the `absent` decisions were.
    pub(super) fn measure_with(
        &self,
        entry: &Entry,
        options: IntervalOptions,
        assumed: &[Assumption],
        absent: Option<&AbsentRows>,
    ) -> Result<Measure> {
        let (quantity, tail) = (entry.quantity, options.confidence.tail());
        let chosen = options.method.filter(|method| entry.metric.audited().contains(method));
        let method = chosen.unwrap_or_else(|| self.usual_method(entry));
        if let Some(reason) = self.cannot_measure(entry, method) {
            return Ok(Measure::undefined(method, reason));
        }
        let (people, units) = (self.people(quantity, assumed), self.units(quantity));
        let narrowed = self.narrowed_range(quantity, assumed);
        let bound = |people: &People<'_>| self.bound(people, quantity, method, narrowed, tail);
        let by_case = self.bound_by_case(&people, (method, chosen.is_some()), tail, assumed)?;
        let takes_missing = by_case.is_none() && !method.is_approximate();
        let (method, found) = by_case.map_or_else(|| bound(&people).map(|it| (method, it)), Ok)?;
        let mut measure = units.measure(method, found);
        self.add_counts(&mut measure, quantity, &people);
        measure.speaks_for = measure.estimate.and(answer::speaks_for(quantity)).map(String::from);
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
                measure.widen_by(
                    reach.map(
                        |it| if is_bounded { units.span * it.max(0.0) } else { f64::INFINITY },
                    ),
                );
            }
        }
        Ok(measure)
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
        *approximate.unwrap_or(&entry.metric.methods[0])
    }

    pub(super) fn people(&self, quantity: Quantity, assumed: &[Assumption]) -> People<'_> {
        let are_strays_missing = assumed.contains(&Assumption::StrayLabelsAreMissing);
        if let Quantity::Of(outcome, claim) = quantity {
            let levels = match are_strays_missing {
                true => self.observed(outcome, assumed).levels().into(),
                false => self.levels(outcome).into(),
            };
            return People::Levels(outcome, claim, levels);
        }
        let mut tallies = match are_strays_missing {
            true => {
                self.from_file.tallies(&self.decisions.with_strays_missing(), &self.layout).0.into()
            }
            false => Cow::from(&self.tallies[..]),
        };
        if assumed.contains(&Assumption::LeftOutAreMissing) {
            left_out::fill(tallies.to_mut());
        }
        People::Tallies(tallies)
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
