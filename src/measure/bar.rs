//! The line that an interval must clear.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Metric, Verdict};
use crate::base::error::{Error, Result};
use crate::interval::{Interval, Scale};

/// The level that an interval must clear.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Bar {
    /// The metric must be at least this.
    Minimum(f64),
    /// The metric must be at most this.
    Maximum(f64),
}

impl Bar {
    /// At most one of the two, and within the metric's range.
    pub(crate) fn new(
        minimum: Option<f64>,
        maximum: Option<f64>,
        metric: &Metric,
    ) -> Result<Option<Self>> {
        Self::within(minimum, maximum, metric, metric.range)
    }

    /// As [`Self::new`], for a rule whose values lie in another range than the metric's own.
    pub(crate) fn within(
        minimum: Option<f64>,
        maximum: Option<f64>,
        metric: &Metric,
        Scale { least, most }: Scale,
    ) -> Result<Option<Self>> {
        let bar = match (minimum, maximum) {
            (None, None) => return Ok(None),
            (Some(level), None) => Self::Minimum(level),
            (None, Some(level)) => Self::Maximum(level),
            (Some(_), Some(_)) => {
                return Err(Error::new("both `minimum` and `maximum` are given")
                    .fix("write one entry for each"));
            }
        };
        if !(least..=most).contains(&bar.level()) {
            let cause = format!(
                "a `{}` of {} is outside the range of `{}`",
                bar.key(),
                bar.level(),
                metric.name
            );
            return Err(Error::new(cause)
                .fix(format!("give a number from {least} to {most}; 5 points are 0.05")));
        }
        Ok(Some(bar))
    }

    pub(crate) fn level(self) -> f64 {
        let (Self::Minimum(level) | Self::Maximum(level)) = self;
        level
    }

    pub(crate) fn key(self) -> &'static str {
        match self {
            Self::Minimum(_) => "minimum",
            Self::Maximum(_) => "maximum",
        }
    }

    #[inline]
    pub(crate) fn judge(self, Interval { lower, upper }: Interval) -> Verdict {
        let (met, broken) = match self {
            Self::Minimum(level) => (lower >= level, upper < level),
            Self::Maximum(level) => (upper <= level, lower > level),
        };
        match (met, broken) {
            (_, true) => Verdict::Fail,
            (true, false) => Verdict::Pass,
            (false, false) => Verdict::InsufficientEvidence,
        }
    }

    pub(crate) fn explain(self, metric: &Metric, interval: Interval) -> String {
        let place = match (self.judge(interval), self) {
            (Verdict::Pass, Self::Minimum(_)) => "is wholly at or above",
            (Verdict::Pass, Self::Maximum(_)) => "is wholly at or below",
            (Verdict::Fail, Self::Minimum(_)) => "is wholly below",
            (Verdict::Fail, Self::Maximum(_)) => "is wholly above",
            _ => "lies on both sides of",
        };
        format!("The interval {place} the {} of {}.", self.key(), metric.unit().level(self.level()))
    }
}

impl fmt::Display for Bar {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Minimum(level) => write!(out, "at least {level}"),
            Self::Maximum(level) => write!(out, "at most {level}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bound_on_the_bar_passes_but_never_fails() {
        use Verdict::{Fail, InsufficientEvidence as Open, Pass};
        let interval = Interval { lower: 0.25, upper: 0.5 };
        for (level, at_least, at_most) in [
            (0.2, Pass, Fail),
            (0.25, Pass, Open),
            (0.3, Open, Open),
            (0.5, Open, Pass),
            (0.6, Fail, Pass),
        ] {
            assert_eq!(
                (Bar::Minimum(level).judge(interval), Bar::Maximum(level).judge(interval)),
                (at_least, at_most)
            );
        }
        let broken = Interval { lower: f64::NAN, upper: f64::NAN };
        assert_eq!(
            (Bar::Minimum(0.0).judge(broken), Bar::Maximum(0.0).judge(broken)),
            (Open, Open)
        );
    }

    #[test]
    fn the_reason_says_where_the_interval_lies() {
        let metric = &Metric {
            name: "rate",
            meaning: "any rate",
            range: crate::interval::Scale::RATE,
            methods: &[crate::interval::Method::Exact],
            approximate: &[],
            comparators: &[],
            decides: crate::measure::Decides::Yes,
            terms: &[],
        };
        for (bar, place) in [
            (Bar::Minimum(0.2), "is wholly at or above the minimum of 20%"),
            (Bar::Minimum(0.6), "is wholly below the minimum of 60%"),
            (Bar::Maximum(0.6), "is wholly at or below the maximum of 60%"),
            (Bar::Maximum(0.2), "is wholly above the maximum of 20%"),
            (Bar::Maximum(0.3), "lies on both sides of the maximum of 30%"),
        ] {
            let reason = bar.explain(metric, Interval { lower: 0.25, upper: 0.5 });
            assert_eq!(reason, format!("The interval {place}."));
        }
    }
}
