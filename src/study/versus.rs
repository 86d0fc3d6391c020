//! A mean over people in one group, less the same mean in another.

use aided_core::{Outcome, StudyClaim};
use foldhash::HashSet;

use super::Study;
use super::catalogue::{Entry, entry_of};
use super::design::Design;
use super::values::Values;
use crate::base::error::Result;
use crate::interval::Method;
use crate::measure::{Assumption, Hold, IntervalOptions, Measure, Metric};

impl Study {
    /// A person who is in both studies, if there is one.
    pub(super) fn shared_person<'a>(&self, other: &'a Self) -> Option<&'a String> {
        let own: HashSet<_> = self.from_file.people.iter().collect();
        other.from_file.people.iter().find(|person| own.contains(person))
    }

    /// The main gain of these people less that of `other`, unless the two share a person.
    pub(super) fn main_difference_from(
        &self,
        other: &Self,
        options: IntervalOptions,
    ) -> Result<Option<(&'static Metric, Measure)>> {
        let outcome = Outcome::of_all_cases().find(|&it| self.why_unrecorded(it).is_none());
        let entry = outcome.and_then(|outcome| entry_of(outcome, StudyClaim::OverPeople));
        let is_apart = self.design != Design::BetweenPeople && self.shared_person(other).is_none();
        let measured = |entry: &'static Entry| {
            Ok((&entry.metric, self.measure_versus(other, entry, options, &[])?))
        };
        let found: Result<_> = entry.filter(|_| is_apart).map(measured).transpose();
        Ok(found?.filter(|found| found.1.estimate.is_some()))
    }

    pub(super) fn measure_versus(
        &self,
        others: &Self,
        entry: &Entry,
        options: IntervalOptions,
        assumed: &[Assumption],
    ) -> Result<Measure> {
        let is_approximate = options.method.unwrap_or(self.usual_method(entry)) == Method::T
            && entry.metric.approximate.contains(&Method::T);
        let method = if is_approximate { Method::T } else { Method::Joint };
        let mut measure = match (self.values_of(entry, method), others.values_of(entry, method)) {
            (Ok(own), Ok(other)) => {
                let found = own.against(other).bound(method, options.confidence.tail())?;
                self.units(entry.quantity).of_difference().measure(method, found)
            }
            (Err(reason), _) | (_, Err(reason)) => Measure::undefined(method, reason),
        };
        if !assumed.is_empty() {
            // Each bound gives way by as much as the assumptions move that of either group alone.
            let options = IntervalOptions { method: None, ..options };
            let reach = |study: &Self| -> Result<[f64; 2]> {
                let (plain, doubted) = (
                    study.measure_alone(entry, options, &[])?,
                    study.measure_alone(entry, options, assumed)?,
                );
                let both = plain.interval().zip(doubted.interval());
                Ok(both.map_or([f64::INFINITY; 2], |(plain, doubted)| {
                    [plain.lower - doubted.lower, doubted.upper - plain.upper]
                }))
            };
            let (own, other) = (reach(self)?, reach(others)?);
            measure.widen_by([own[0] + other[1], own[1] + other[0]].map(|reach| reach.max(0.0)));
        }
        measure.speaks_for = measure
            .estimate
            .map(|_| "people like those of the two groups, each on its own cases".into());
        let holds = [self, others]
            .into_iter()
            .filter_map(|study| study.hold(entry, options.declared, assumed));
        Ok(measure.held(&entry.metric, options, holds.reduce(Hold::along_with)))
    }

    fn values_of(&self, entry: &Entry, method: Method) -> Result<Values, &str> {
        self.cannot_measure(entry, method).map_or(Ok(()), Err)?;
        let values = self.values(
            &self.in_groups(&self.people(entry.quantity, &[]), entry.quantity, &[]),
            entry.quantity,
            method,
        );
        let reason = "`versus` needs a metric with one value for each person.";
        if values.is_of_two_groups { Err(reason) } else { Ok(values) }
    }
}
