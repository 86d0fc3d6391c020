//! The note on an interval that is too wide to be of use.

use super::answer::USEFUL_WIDTH;
use crate::base::note::Note;
use crate::measure::Measure;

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
