//! The metrics that are measured from tallies: accuracy over people, and reliance on the output.

use std::borrow::Cow;

use aided_sim::study::{Outcome, Quantity};
use aided_sim::{Condition, Output, Tally};

use super::Study;
use super::answer::USEFUL_WIDTH;
use super::catalogue::{Entry, range};
use super::counted::{Buffers, Counted};
use super::design::Design;
use super::doubts::{AbsentRows, left_out};
use super::estimator::Estimator;
use super::forecast::{MOST_PEOPLE, people_needed};
use super::values::{Count, gains};
use crate::base::error::Result;
use crate::base::note::Note;
use crate::base::wording::{counted, thousands};
use crate::interval::{Interval, Scale};
use crate::measure::{Assumption, Bar, Forecast, IntervalOptions, Measure, Term, Verdict};

impl Study {
    /// The gain of each person who decided in both conditions.
    pub(crate) fn gains(&self) -> Vec<f64> {
        gains(&self.tallies).collect()
    }

    pub(super) fn measure_tallies(
        &self,
        entry: &Entry,
        options: IntervalOptions,
        assumed: &[Assumption],
    ) -> Result<Measure> {
        let mut tallies = match assumed.contains(&Assumption::StrayLabelsAreMissing) {
            true => {
                self.from_file.tallies(&self.decisions.with_strays_missing(), &self.layout).0.into()
            }
            false => Cow::from(&self.tallies),
        };
        if assumed.contains(&Assumption::LeftOutAreMissing) {
            left_out::fill(tallies.to_mut());
        }
        let absent = assumed.contains(&Assumption::AbsentRowsAreMissing).then_some(&self.absent);
        self.measure_with(entry, options, &tallies, absent)
    }

    pub(super) fn forecast_tallies(
        &self,
        entry: &Entry,
        options: IntervalOptions,
        bar: Bar,
    ) -> Result<Option<Forecast>> {
        let tail = options.confidence.tail();
        let (quantity, measure) = (entry.quantity, self.measure_by(entry, options, &self.tallies)?);
        let settles = |interval| bar.judge(interval) != Verdict::InsufficientEvidence;
        let people_needed =
            people_needed(self.with_range(quantity), &measure, &self.tallies, tail, settles)?;
        let [low, high] = measure.estimate_range.unwrap_or_default();
        let advice = match people_needed.map(thousands) {
            Some(people) => format!(
                "About {people} people in all would give an even chance of settling it, if they behave like these."
            ),
            None if low < high && (low..=high).contains(&bar.level()) => {
                "The missing decisions alone leave it open, so no number of people would settle it. Try to recover them.".into()
            }
            None => format!("The estimate is so near the bar that {} people would not settle it.", thousands(MOST_PEOPLE)),
        };
        Ok(Some(Forecast { people_needed, advice }))
    }

    fn with_range(&self, quantity: Quantity) -> (Quantity, Scale) {
        (quantity, self.narrowed_range(quantity, &[]).unwrap_or(range(quantity)))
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
        let mut buffers = Buffers::default();
        let mut study = Counted::new(tallies, seconds, &mut buffers);
        estimator.push(&mut study)?;
        let mut measure = match estimator.finish()?[0] {
            Some(found) => Measure {
                estimate_range: Some(found.fills),
                standard_error: found.standard_error,
                ..Measure::new(method, found.point, found.interval)
            },
            None if matches!(quantity, Quantity::Seconds(_)) => {
                Measure::undefined(method, "The file does not say how long any decision took.")
            }
            None => Measure::undefined(
                method,
                "The file has no decision of the kind that this metric counts.",
            ),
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
                measure.people = Some(study.people_in_mean() as u64);
                measure.people_left_out =
                    Some((self.tallies.len() - study.people_in_mean()) as u64);
            }
        }
        Ok(measure)
    }

    pub(super) fn cannot_measure(&self, Entry { metric, quantity }: &Entry) -> Option<&str> {
        if let (Some(lack), false) = (
            &self.from_file.lacks[Outcome::Accuracy as usize],
            matches!(quantity, Quantity::Seconds(_)),
        ) {
            return Some(lack);
        }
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
            Quantity::GainBetween => (self.design != Design::BetweenPeople).then_some(
                "This metric is for separate groups, and here some people have both conditions.",
            ),
            Quantity::GainInStudy if self.design != Design::Crossed => {
                Some("This metric needs a crossed design.")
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
                Some(
                    "This metric needs cases that were decided both before and after the output was seen.",
                )
            }
            _ => None,
        }
    }

    /// A file cannot tell a light workload from somebody who stopped early, so this holds nothing.
    pub(super) fn uneven_workloads(
        &self,
        gain: &Entry,
        options: IntervalOptions,
    ) -> Result<Option<Note>> {
        let unmet = AbsentRows::of_unmet_cases(&self.decisions, &self.layout);
        let Some((unmet, people)) = unmet.filter(|_| !self.from_file.is_absence_settled) else {
            return Ok(None);
        };
        let interval = self.measure_with(gain, options, &self.tallies, Some(&unmet))?.interval();
        Ok(interval.map(|Interval { lower, upper }| {
            let message = format!(
                "Most people met every case, and {} did not. If the rest of their decisions were lost, \
                 the interval of `{}` is {}. To tell lost decisions from lighter workloads, give the organiser's sheet with --assigned.",
                counted(people as u64, "person", "people"),
                gain.metric.name,
                gain.metric.span(lower, upper),
            );
            Note::new("uneven_workloads", message)
        }))
    }

    pub(super) fn too_wide(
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
        let people_needed =
            people_needed(self.with_range(quantity), measure, &self.tallies, tail, |then| {
                width(then) <= USEFUL_WIDTH
            })?;
        let remedy = match people_needed {
            Some(_) => "A plan with this study as its pilot finds how many people you need.",
            None => {
                "The missing decisions alone make it so wide, and more people would not help. Try to recover them."
            }
        };
        let message = format!(
            "The interval for the gain of people like these is {now:.2} wide, which is too wide to settle most rules. {remedy}"
        );
        Ok(Some(Note { people_needed, ..Note::new("too_wide", message) }))
    }
}
