//! Notes on the interval of a study's main metric.

use super::Study;
use super::answer::USEFUL_WIDTH;
use super::catalogue::Entry;
use super::doubts::AbsentRows;
use crate::base::error::Result;
use crate::base::note::Note;
use crate::base::wording::counted;
use crate::interval::Interval;
use crate::measure::{IntervalOptions, Measure};

impl Study {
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
        let interval = self.measure_with(gain, options, &[], Some(&unmet))?.interval();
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
}

pub(super) fn too_wide(measure: &Measure) -> Option<Note> {
    let width = measure.interval().map(|it| it.upper - it.lower).filter(|&it| it > USEFUL_WIDTH)?;
    let remedy = match measure.estimate_range.is_some_and(|[low, high]| high - low >= USEFUL_WIDTH)
    {
        true => {
            "The missing decisions alone make it so wide, and more people would not help. Try to recover them."
        }
        false => "A plan with this study as its pilot finds how many people you need.",
    };
    let message = format!(
        "The interval for the gain of people like these is {width:.2} wide, which is too wide to settle most rules. {remedy}"
    );
    Some(Note::new("too_wide", message))
}
