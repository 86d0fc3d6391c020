//! The team that a run uses: its file or the default, with the flags that override it.

use std::path::Path;

use super::{FIFAR, Team};
use crate::base::error::{Error, Result};
use crate::base::files::read_text;

const THRESHOLD: f64 = 0.5;

pub(crate) struct TeamChoices<'a> {
    pub file: Option<&'a Path>,
    pub label: Option<String>,
    pub positive: Option<String>,
    pub ignore: &'a [String],
    pub score: Option<String>,
    pub threshold: Option<f64>,
    pub false_positive_cost: Option<f64>,
    pub seed: Option<u64>,
}

impl Team {
    /// With neither a team file nor a table, the team is FiFAR's.
    pub(crate) fn chosen(choices: TeamChoices<'_>, has_table: bool) -> Result<Self> {
        let mut team = match choices.file {
            Some(path) => Self::parse(&read_text(path)?, &path.display().to_string())?,
            None if has_table => Self::parse("{}", "the default team")?,
            None => Self::parse(FIFAR, "FiFAR's team")?,
        };
        team.roles.label = choices.label.or(team.roles.label);
        team.roles.positive = choices.positive.or(team.roles.positive);
        if let Some(threshold) = choices.threshold.filter(|it| !(0.0..=1.0).contains(it)) {
            return Err(
                Error::new(format!("--threshold is {threshold}")).fix("give a value from 0 to 1")
            );
        }
        // A team file's `score` alone is only shown to the experts, so there it implies no threshold.
        let implied = choices.score.as_ref().map(|_| THRESHOLD);
        team.roles.threshold = choices.threshold.or(team.roles.threshold).or(implied);
        team.roles.score = choices.score.or(team.roles.score);
        team.roles.ignore.extend_from_slice(choices.ignore);
        team.seed = choices.seed.unwrap_or(team.seed);
        team.false_positive_cost = choices.false_positive_cost.unwrap_or(team.false_positive_cost);
        let (least, most) = Self::FALSE_POSITIVE_COSTS;
        if !(least..=most).contains(&team.false_positive_cost) {
            let cause = format!("--false-positive-cost is {}", team.false_positive_cost);
            return Err(Error::new(cause).fix(format!("give a value from {least} to {most}")));
        }
        Ok(team)
    }
}
