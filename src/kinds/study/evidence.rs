//! A study as evidence: its measures, and what more people would add.

use aided_sim::Condition;
use aided_sim::study::Quantity;
use rayon::prelude::*;

use super::Study;
use super::catalogue::{CATALOGUE, Entry, entries_for, entry, terms};
use super::estimator::Estimator;
use super::forecast::{MOST_PEOPLE, people_needed};
use super::summary::Facts;
use super::terms::{Design, Terms};
use super::values::{Count, gains};
use crate::base::error::Result;
use crate::base::note::Note;
use crate::base::wording::thousands;
use crate::interval::{Interval, Method};
use crate::measure::{
    Bar, Evidence, Forecast, Hold, IntervalOptions, Measure, Metric, Summary, Verdict,
};

/// No bar worth setting can be settled by an interval wider than this.
const USEFUL_WIDTH: f64 = 0.5;

impl Evidence for Study {
    type Facts = Facts;

    fn summarise(&self, options: IntervalOptions) -> Result<Summary<Facts>> {
        let mut metrics =
            self.measure_all(&CATALOGUE.each_ref().map(|entry| &entry.metric), options)?;
        let others = |(entry, measure)| self.add_other_methods(entry, measure, options);
        let measures: Vec<_> = CATALOGUE.iter().zip(metrics.values_mut()).collect();
        measures.into_par_iter().try_for_each(others)?;
        let facts = Facts::of(self);
        let main = facts.main_entry();
        let mut notes = self.notes();
        notes.extend(self.too_wide(main.quantity, &metrics[main.metric.name], options)?);
        let answer = facts.answer(&metrics, options.confidence);
        Ok(Summary { facts, answer, metrics, notes })
    }

    fn measure(&self, metric: &Metric, options: IntervalOptions) -> Result<Measure> {
        let (quantity, tail) = (entry(metric.name)?.quantity, options.confidence.tail());
        let measure = self.measure_by(quantity, metric.method(options.method), tail)?;
        Ok(Measure { hold: self.hold_on(quantity, options), ..measure })
    }

    fn forecast(
        &self,
        metric: &Metric,
        options: IntervalOptions,
        bar: Bar,
    ) -> Result<Option<Forecast>> {
        let (quantity, tail) = (entry(metric.name)?.quantity, options.confidence.tail());
        let measure = self.measure_by(quantity, metric.method(options.method), tail)?;
        let settles = |interval| bar.judge(interval) != Verdict::InsufficientEvidence;
        let people_needed = people_needed((quantity, &measure), &self.tallies, tail, settles)?;
        let [low, high] = measure.estimate_range.unwrap_or_default();
        let advice = match people_needed.map(thousands) {
            Some(people) if measure.method == Method::Betting => format!(
                "About {people} people in all, if they behave like these, would settle it. They may be added to this study."
            ),
            Some(people) => format!(
                "A fresh study of about {people} people like these would settle it. `{}` allows one look, so do not add \
                 to this one.",
                measure.method.name()
            ),
            None if low < high && (low..=high).contains(&bar.level()) => {
                "Missing decisions alone leave it open, so no number of people would settle it: recover them.".into()
            }
            None => format!("The estimate is so near the bar that {} people would not settle it.", thousands(MOST_PEOPLE)),
        };
        Ok(Some(Forecast { people_needed, advice }))
    }
}

impl Study {
    /// The gain of each person who decided in both conditions.
    pub(crate) fn gains(&self) -> Vec<f64> {
        gains(&self.tallies).collect()
    }

    fn add_other_methods(
        &self,
        entry: &Entry,
        measure: &mut Measure,
        options: IntervalOptions,
    ) -> Result<()> {
        for &other in entry.metric.methods.iter().filter(|&&other| other != measure.method) {
            let interval =
                self.measure_by(entry.quantity, other, options.confidence.tail())?.interval();
            measure.other_methods.extend(interval.map(|interval| (other, interval.into())));
        }
        Ok(())
    }

    fn measure_by(&self, quantity: Quantity, method: Method, tail: f64) -> Result<Measure> {
        if let Some(reason) = self.cannot_measure(quantity) {
            return Ok(Measure::undefined(method, reason));
        }
        let seconds = self.decisions.seconds();
        let mut estimator = Estimator::new(quantity, method, tail)?;
        estimator.push(&self.tallies, seconds)?;
        let mut measure = match estimator.finish()?[0] {
            Some(found) => Measure {
                estimate_range: Some(found.fills),
                ..Measure::new(method, found.point, found.interval)
            },
            None if matches!(quantity, Quantity::Seconds(_)) => {
                Measure::undefined(method, "No decision has a time.")
            }
            None => Measure::undefined(method, "Nobody made a decision in this situation."),
        };
        match quantity {
            Quantity::Pooled(rate) => {
                let count = Count::pooled(rate, &self.tallies);
                (measure.count, measure.total, measure.missing) =
                    (Some(count.hits), Some(count.decided), Some(count.unsure()));
            }
            Quantity::Seconds(condition) => {
                let times = &seconds[condition as usize];
                let missing = times.iter().filter(|time| time.is_nan()).count() as u64;
                (measure.total, measure.missing) =
                    (Some(times.len() as u64 - missing), Some(missing));
                measure.estimate_range = None;
            }
            Quantity::GainBetween | Quantity::GainInStudy => {
                measure.people = Some(self.tallies.len() as u64)
            }
            _ => {
                measure.people = Some(estimator.people() as u64);
                measure.people_left_out = Some((self.tallies.len() - estimator.people()) as u64);
            }
        }
        Ok(measure)
    }

    fn cannot_measure(&self, quantity: Quantity) -> Option<&'static str> {
        let has_both = |tally| {
            [Condition::With, Condition::Without]
                .iter()
                .all(|&side| Count::right(tally, side).size() > 0)
        };
        let knows_an_output = || {
            let outputs = [aided_sim::Output::Right, aided_sim::Output::Wrong];
            self.tallies.iter().any(|tally| {
                outputs.iter().any(|&output| tally.answers(Condition::With, output) != [0; 4])
            })
        };
        let Terms { comparison, needs_output, needs_pairs, .. } = terms(quantity);
        match quantity {
            Quantity::GainBetween => (self.design != Design::BetweenPeople)
                .then_some("It is for separate groups, and here some people have both conditions."),
            Quantity::GainInStudy if self.design != Design::Crossed => {
                Some("It needs a crossed design.")
            }
            _ if comparison.is_some() && !self.tallies.iter().any(has_both) => {
                Some("Nobody has both conditions.")
            }
            _ if needs_output && !knows_an_output() => {
                Some("No decision was made with a known output.")
            }
            _ if needs_pairs && !matches!(self.design, Design::BeforeAfter | Design::Mixed) => {
                Some("It needs cases decided before and after the output.")
            }
            _ => None,
        }
    }

    fn hold_on(&self, quantity: Quantity, options: IntervalOptions) -> Option<Hold> {
        let hold = |quantity| self.hold(terms(quantity), options.declared.cases_assigned_at_random);
        match quantity {
            Quantity::Seconds(_) => {
                Some(Hold::manual_review("Times describe a study and decide nothing."))
            }
            Quantity::Pooled(rate) => {
                let twin = entries_for(&[Quantity::PerPerson(rate)])
                    .find(|twin| hold(twin.quantity).is_none());
                hold(quantity).map(|held| match twin {
                    Some(twin) => {
                        held.and(&format!("A rule on `{}` can decide.", twin.metric.name))
                    }
                    None => held,
                })
            }
            _ => hold(quantity),
        }
    }

    fn too_wide(
        &self,
        quantity: Quantity,
        measure: &Measure,
        options: IntervalOptions,
    ) -> Result<Option<Note>> {
        let width = |interval: Interval| interval.upper - interval.lower;
        let Some(now) = measure.interval().map(width).filter(|&now| now > USEFUL_WIDTH) else {
            return Ok(None);
        };
        let tail = options.confidence.tail();
        let people_needed = people_needed((quantity, measure), &self.tallies, tail, |then| {
            width(then) <= USEFUL_WIDTH
        })?;
        let remedy = match people_needed.map(thousands) {
            Some(people) => format!("{people} people with the same mix of gains would bring it to {USEFUL_WIDTH}."),
            None => "Missing decisions alone make it that wide, so more people would not help: recover them.".into(),
        };
        let message = format!(
            "The gain's interval is {now:.2} wide, too wide to settle any bar worth setting. {remedy}"
        );
        Ok(Some(Note { people_needed, ..Note::new("too_wide", message) }))
    }
}
