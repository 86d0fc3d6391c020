//! From an interval in [0, 1] to a measure in the units of its outcome.

use super::coverage;
use crate::interval::obuchowski_rockette::VarianceAnalysis;
use crate::interval::{Interval, Method, Scale};
use crate::measure::Measure;
use crate::study::bound::{Bounded, Found};

/// How values in [0, 1] map to an outcome's units.
#[derive(Clone, Copy)]
pub(crate) struct Units {
    offset: f64,
    pub span: f64,
    /// What the metric can be, in those units.
    pub range: Scale,
}

impl Units {
    /// For one condition's level, whose range may not be known.
    pub(crate) fn of_level(range: Option<Scale>) -> Self {
        let (offset, span) =
            range.map_or((0.0, 1.0), |range| (range.least, range.most - range.least));
        Self { offset, span, range: range.unwrap_or(Scale::UNBOUNDED) }
    }

    /// For values that are in their own units already.
    pub(crate) fn unscaled(range: Scale) -> Self {
        Self { offset: 0.0, span: 1.0, range }
    }

    pub(crate) fn of_difference(self) -> Self {
        Self { offset: 0.0, range: self.range.of_difference(), ..self }
    }

    fn of(self, value: f64) -> f64 {
        (self.offset + self.span * value).clamp(self.range.least, self.range.most)
    }

    pub(crate) fn measure(self, method: Method, found: Found) -> Measure {
        let Bounded { estimate, fills, interval, people, se } = match found {
            Ok(found) => found,
            Err(reason) => return Measure::undefined(method, reason),
        };
        let interval = Interval { lower: self.of(interval.lower), upper: self.of(interval.upper) };
        Measure {
            estimate_range: Some(fills.map(|fill| self.of(fill))),
            people: Some(people as u64),
            range: Some(self.range),
            standard_error: se.map(|se| self.span * se),
            caveat: coverage::warning(method, people as u64),
            ..Measure::new(method, self.of(estimate), interval)
        }
    }

    pub(super) fn analysis(self, found: VarianceAnalysis) -> VarianceAnalysis {
        let [estimate, lower, upper] =
            [found.estimate, found.lower, found.upper].map(|it| self.of(it));
        let [people_term, case_term] =
            [found.people_term, found.case_term].map(|it| it * self.span * self.span);
        VarianceAnalysis {
            estimate,
            lower,
            upper,
            people_term,
            case_term,
            se: self.span * found.se,
            ..found
        }
    }
}
