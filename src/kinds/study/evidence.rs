//! A study as evidence: its measures, and what more people would add.

use std::borrow::Cow;

use aided_sim::study::Quantity;
use aided_sim::{Condition, Output, Tally};
use rayon::prelude::*;

use super::Study;
use super::catalogue::{CATALOGUE, Entry, entries_for, entry};
use super::design::Design;
use super::doubts::AbsentRows;
use super::estimator::Estimator;
use super::forecast::{MOST_PEOPLE, people_needed};
use super::summary::Facts;
use super::values::{Count, gains};
use crate::base::error::Result;
use crate::base::note::Note;
use crate::base::wording::{counted, thousands};
use crate::interval::{Interval, Method};
use crate::measure::{
    Assumption, Bar, Doubt, Evidence, Forecast, Hold, IntervalOptions, Measure, Metric, Rule,
    Summary, Term, Verdict,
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
        let gain = &metrics[main.metric.name];
        notes.extend(self.uneven_workloads(main, options)?);
        notes.extend(self.too_wide(main.quantity, gain, options)?);
        let answer = facts.answer(&metrics, options.confidence);
        let bar = match gain.interval().filter(|_| gain.can_decide()) {
            Some(interval) if interval.lower > 0.0 => Some(Bar::Minimum(0.0)),
            Some(interval) if interval.upper < 0.0 => Some(Bar::Maximum(0.0)),
            _ => None,
        };
        let caution = "This file cannot yet show whether the output helps.";
        let claim = bar.map(|bar| (Rule::new(&main.metric, bar), caution));
        Ok(Summary { facts, answer, claim, metrics, notes })
    }

    fn doubts(&self) -> &[Doubt] {
        &self.doubts
    }

    fn measure_if(
        &self,
        metric: &Metric,
        options: IntervalOptions,
        assumed: &[Assumption],
    ) -> Result<Measure> {
        let entry = entry(metric.name)?;
        let tallies = match assumed.contains(&Assumption::StrayLabelsAreMissing) {
            true => {
                self.from_file.tallies(&self.decisions.with_strays_missing(), &self.layout).0.into()
            }
            false => Cow::from(&self.tallies),
        };
        let absent = assumed.contains(&Assumption::AbsentRowsAreMissing).then_some(&self.absent);
        let measure = self.measure_with(entry, options, &tallies, absent)?;
        Ok(Measure { hold: self.hold_on(entry, options), ..measure })
    }

    fn forecast(
        &self,
        metric: &Metric,
        options: IntervalOptions,
        bar: Bar,
    ) -> Result<Option<Forecast>> {
        let (entry, tail) = (entry(metric.name)?, options.confidence.tail());
        let (quantity, measure) = (entry.quantity, self.measure_by(entry, options, &self.tallies)?);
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
            let interval = self
                .measure_by(
                    entry,
                    IntervalOptions { method: Some(other), ..options },
                    &self.tallies,
                )?
                .interval();
            measure.other_methods.extend(interval.map(|interval| (other, interval.into())));
        }
        Ok(())
    }

    /// The measure, with its interval widened to cover whatever the `absent` decisions were.
    fn measure_with(
        &self,
        entry: &Entry,
        options: IntervalOptions,
        tallies: &[Tally],
        absent: Option<&AbsentRows>,
    ) -> Result<Measure> {
        let mut measure = self.measure_by(entry, options, tallies)?;
        let outputs: &[Output] = match entry.metric.rests_on(Term::ShownOutputs) {
            true => &[Output::Right, Output::Wrong],
            false => &[Output::Unknown],
        };
        for filled in absent.iter().flat_map(|absent| absent.fills(tallies, outputs)) {
            measure.widen_to(&self.measure_by(entry, options, &filled)?);
        }
        Ok(measure)
    }

    fn measure_by(
        &self,
        entry: &Entry,
        options: IntervalOptions,
        tallies: &[Tally],
    ) -> Result<Measure> {
        let (quantity, tail) = (entry.quantity, options.confidence.tail());
        let method = entry.metric.method(options.method);
        if let Some(reason) = self.cannot_measure(entry) {
            return Ok(Measure::undefined(method, reason));
        }
        let seconds = self.decisions.seconds();
        let mut estimator = Estimator::new(quantity, method, tail)?;
        estimator.push(tallies, seconds)?;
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
                let count = Count::pooled(rate, tallies);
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

    fn cannot_measure(&self, Entry { metric, quantity }: &Entry) -> Option<&'static str> {
        let has_both = |tally| {
            [Condition::With, Condition::Without]
                .iter()
                .all(|&side| Count::right(tally, side).size() > 0)
        };
        let knows_an_output = || {
            let outputs = [Output::Right, Output::Wrong];
            self.tallies.iter().any(|tally| {
                outputs.iter().any(|&output| tally.answers(Condition::With, output) != [0; 4])
            })
        };
        match quantity {
            Quantity::GainBetween => (self.design != Design::BetweenPeople)
                .then_some("It is for separate groups, and here some people have both conditions."),
            Quantity::GainInStudy if self.design != Design::Crossed => {
                Some("It needs a crossed design.")
            }
            _ if metric.rests_on(Term::BothConditions)
                && !metric.rests_on(Term::Pairs)
                && !self.tallies.iter().any(has_both) =>
            {
                Some("Nobody has both conditions.")
            }
            _ if metric.rests_on(Term::ShownOutputs) && !knows_an_output() => {
                Some("No decision was made with a known output.")
            }
            _ if metric.rests_on(Term::Pairs)
                && !matches!(self.design, Design::BeforeAfter | Design::Mixed) =>
            {
                Some("It needs cases decided before and after the output.")
            }
            _ => None,
        }
    }

    fn hold_on(&self, entry: &Entry, options: IntervalOptions) -> Option<Hold> {
        let hold = |entry| self.hold(entry, options.declared.cases_assigned_at_random);
        match entry.quantity {
            Quantity::Seconds(_) => Some(Hold::manual_review(
                "describes_only",
                "Times describe a study and decide nothing.",
            )),
            Quantity::Pooled(rate) => hold(entry).map(|held| {
                match entries_for(&[Quantity::PerPerson(rate)]).find(|twin| hold(twin).is_none()) {
                    Some(twin) => {
                        held.and(&format!("A rule on `{}` can decide.", twin.metric.name))
                    }
                    None => held,
                }
            }),
            _ => hold(entry),
        }
    }

    /// A file cannot tell a light workload from somebody who stopped early, so this holds nothing.
    fn uneven_workloads(&self, gain: &Entry, options: IntervalOptions) -> Result<Option<Note>> {
        let unmet = AbsentRows::of_unmet_cases(&self.decisions, &self.layout);
        let Some((unmet, people)) = unmet.filter(|_| !self.from_file.is_absence_settled) else {
            return Ok(None);
        };
        let interval = self.measure_with(gain, options, &self.tallies, Some(&unmet))?.interval();
        Ok(interval.map(|Interval { lower, upper }| {
            let message = format!(
                "Most people met every case, and {} did not. If the rest of their decisions were lost, \
                 the interval of `{}` is {}. `--assigned SHEET` tells lost decisions from lighter workloads.",
                counted(people as u64, "person", "people"),
                gain.metric.name,
                gain.metric.span(lower, upper),
            );
            Note::new("uneven_workloads", message)
        }))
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
