//! Intervals that hold for any number of observations. These are the ones that gates and audits use.
//!
//! ```
//! use aided::interval::{Confidence, MeanMethod, mean, rate};
//!
//! let confidence = Confidence::new(0.95)?;
//! let gains = mean(&[0.0; 6], -1.0..=1.0, MeanMethod::Betting, confidence)?;
//! assert!((gains.upper - 0.574991).abs() < 1e-6);
//!
//! let caught = rate(6, 20, confidence)?;
//! assert!((caught.lower - 0.118932).abs() < 1e-6);
//! # Ok::<(), aided::Error>(())
//! ```

pub(crate) mod any_stop;
pub(crate) mod bootstrap;
pub(crate) mod exact;
mod grouped_sides;
pub(crate) mod joint;
pub(crate) mod median;
mod memory;
mod method;
pub(crate) mod naive;
pub(crate) mod obuchowski_rockette;
mod quantile;
pub(crate) mod ratio;
mod scale;
pub(crate) mod serfling;
mod solver;
pub(crate) mod student;
pub(crate) mod tuned;
pub(crate) mod two_way;
pub(crate) mod wilson;

use std::ops::RangeInclusive;

pub(crate) use aided_kernels::{Group, group};
use aided_kernels::{OUTWARD, Unsettled, betting, gaffke, root};
use serde::{Deserialize, Serialize};

pub(crate) use self::grouped_sides::GroupedSides;
pub use self::method::{MeanMethod, Method};
pub(crate) use self::scale::Scale;
pub(crate) use self::solver::MeanSolver;
use crate::base::error::{Error, Result};
use crate::base::yaml::{self, Spanned};

impl From<Unsettled> for Error {
    fn from(_: Unsettled) -> Self {
        Self::new("an interval's solver did not settle")
            .fix("please report this with the input that caused it")
    }
}

/// The chance that an interval covers the truth: at least 0.5, and below 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "f64")]
pub struct Confidence(f64);

impl Confidence {
    /// Fails outside [0.5, 1).
    pub fn new(level: f64) -> Result<Self> {
        if (0.5..1.0).contains(&level) {
            return Ok(Self(level));
        }
        Err(Error::new(format!("`confidence` cannot be {level}"))
            .fix("give a number from 0.5 up to but not including 1, such as 0.95"))
    }

    pub(crate) fn from_yaml(written: &Spanned<serde_json::Value>) -> Result<Self> {
        Self::new(yaml::number("confidence", written)?)
            .map_err(|error| error.at_line(yaml::line_of(written)))
    }

    /// The level, such as 0.95.
    pub fn level(self) -> f64 {
        self.0
    }

    /// The chance that each side may err: α/2.
    pub(crate) fn tail(self) -> f64 {
        (1.0 - self.0) / 2.0
    }

    /// Such as "95%".
    pub(crate) fn percent(self) -> String {
        format!("{}%", (self.0 * 1e14).round() / 1e12)
    }
}

impl Default for Confidence {
    fn default() -> Self {
        Self(0.95)
    }
}

impl TryFrom<f64> for Confidence {
    type Error = Error;

    fn try_from(level: f64) -> Result<Self> {
        Self::new(level)
    }
}

impl std::str::FromStr for Confidence {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::new(
            text.parse().map_err(|_| Error::new("it is not a number").fix("write 95% as 0.95"))?,
        )
    }
}

/// Two bounds, each of which errs with a chance of at most half of 1 − confidence.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Interval {
    /// The truth is at least this.
    pub lower: f64,
    /// The truth is at most this.
    pub upper: f64,
}

/// The interval for the mean of independent `values` that cannot lie outside `range`.
///
/// The range must be known beforehand: reading it off the data voids the guarantee. With no values the
/// interval is the whole range. Fails when a value is outside it.
pub fn mean(
    values: &[f64],
    range: RangeInclusive<f64>,
    method: MeanMethod,
    confidence: Confidence,
) -> Result<Interval> {
    let scale = Scale { least: *range.start(), most: *range.end() };
    if !(scale.most - scale.least).is_normal() || range.is_empty() {
        return Err(Error::new(format!("{range:?} is not a finite range")));
    }
    if let Some(value) = values.iter().find(|value| !range.contains(value)) {
        return Err(Error::new(format!("{value} is outside {range:?}")));
    }
    MeanSolver::new(method, confidence.tail()).interval(values, values, scale)
}

/// The Clopper-Pearson interval for `count` events in `total` independent trials.
///
/// Fails when `count` is above `total`, or `total` above 10¹².
pub fn rate(count: u64, total: u64, confidence: Confidence) -> Result<Interval> {
    if count > total || total > 1_000_000_000_000 {
        return Err(Error::new(format!(
            "there is no interval for {count} events in {total} trials"
        )));
    }
    exact::interval(count, total, confidence.tail())
}

#[cfg(test)]
mod tests;
