//! `training` and `testing` in the team file.

use aided_sim::experts::Staffing;
use serde::Deserialize;

use super::within;
use crate::base::error::{Error, Result};
use crate::base::yaml::{Spanned, line_of};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct CapacityFile {
    batch_size: Option<Spanned<usize>>,
    deferral_rate: Option<Spanned<String>>,
    variation: Option<Spanned<f64>>,
    variation_per_batch: bool,
    absent: Option<Spanned<usize>>,
    absent_per_batch: bool,
    draws: Option<Spanned<usize>>,
}

/// How work is shared out, in a team whose size is not yet known.
#[derive(Clone, Copy, Default)]
pub(crate) struct Capacity {
    batch_size: Option<usize>,
    deferral_rate: Option<f64>,
    variation: f64,
    variation_per_batch: bool,
    /// With its line.
    absent: (usize, u64),
    absent_per_batch: bool,
}

impl CapacityFile {
    pub(super) fn check(&self) -> Result<Capacity> {
        Ok(Capacity {
            batch_size: within("batch_size", &self.batch_size, 1, u32::MAX as usize)?,
            deferral_rate: self.deferral_rate.as_ref().map(rate).transpose()?,
            variation: within("variation", &self.variation, 0.0, 100.0)?.unwrap_or(0.0),
            variation_per_batch: self.variation_per_batch,
            absent: self.absent.as_ref().map_or((0, 1), |absent| (absent.value, line_of(absent))),
            absent_per_batch: self.absent_per_batch,
        })
    }

    /// For training, which is drawn once for each seed.
    pub(super) fn check_once(&self) -> Result<Capacity> {
        match &self.draws {
            Some(draws) => Err(Error::new("`draws` is for the settings under `testing`")
                .at_line(line_of(draws))
                .fix("for more training sets, raise `seeds` under `benchmark`")),
            None => self.check(),
        }
    }

    /// How many settings of this kind there are.
    pub(super) fn draws(&self) -> Result<usize> {
        Ok(within("draws", &self.draws, 1, 1000)?.unwrap_or(1))
    }
}

/// A share such as 0.9 or 10/11.
fn rate(text: &Spanned<String>) -> Result<f64> {
    let (above, below) = text.value.split_once('/').unwrap_or((&text.value, "1"));
    let number = |part: &str| part.trim().parse::<f64>().unwrap_or(f64::NAN);
    Some(number(above) / number(below)).filter(|rate| (0.0..=1.0).contains(rate)).ok_or_else(|| {
        Error::new(format!("`deferral_rate` is {}", text.value))
            .at_line(line_of(text))
            .fix("give the share of cases that people take, from 0 to 1, such as 0.9 or 10/11")
    })
}

impl Capacity {
    /// The share of the cases that people take. Unless the file sets it, the classifier takes as
    /// many as one person.
    pub(crate) fn share_of_people(&self, team_size: usize) -> f64 {
        self.deferral_rate.unwrap_or(team_size as f64 / (team_size + 1) as f64)
    }

    pub(crate) fn staffing(&self, team_size: usize, default_rate: f64) -> Result<Staffing> {
        let (absent, line) = self.absent;
        if absent >= team_size {
            return Err(Error::new(format!(
                "with {absent} absent, a team of {team_size} has nobody left"
            ))
            .at_line(line)
            .fix("lower `absent`, or make the team larger"));
        }
        Ok(Staffing {
            batch_size: self.batch_size,
            deferral_rate: self.deferral_rate.unwrap_or(default_rate),
            variation: self.variation,
            variation_per_batch: self.variation_per_batch,
            absent,
            absent_per_batch: self.absent_per_batch,
        })
    }
}
