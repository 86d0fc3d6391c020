//! The settings that say what a study's outcomes are.

use std::fmt;
use std::str::FromStr;

use serde::Deserialize;
use strum::{Display, EnumString, VariantNames};

use crate::interval::Scale;

/// A larger score could overflow when it is squared and summed.
pub(super) const LARGEST_SCORE: f64 = 1e100;

#[derive(Clone, Debug, Default)]
pub(crate) struct OutcomeOptions {
    pub positive: Option<String>,
    pub score_range: Option<ScoreRange>,
    pub clip: bool,
    pub loss: Option<Loss>,
}

/// How a numeric decision is scored against its reference.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Display, EnumString, VariantNames)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Loss {
    Absolute,
    Squared,
}

/// One `LOW:HIGH`.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "WrittenRange")]
pub(crate) struct ScoreRange(pub(crate) Scale);

impl ScoreRange {
    /// Whether it is too wide to be meant for shares. A share can pass 1, but hardly 10.
    pub(super) fn is_beyond_shares(self) -> bool {
        self.0.most - self.0.least >= 10.0
    }
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "write LOW:HIGH or [LOW, HIGH], such as [0, 120]")]
enum WrittenRange {
    Text(String),
    Ends([f64; 2]),
}

impl TryFrom<WrittenRange> for ScoreRange {
    type Error = String;

    fn try_from(written: WrittenRange) -> Result<Self, String> {
        match written {
            WrittenRange::Text(text) => text.parse(),
            WrittenRange::Ends([least, most]) => format!("{least}:{most}").parse(),
        }
    }
}

impl FromStr for ScoreRange {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let number =
            |text: &str| text.trim().parse().ok().filter(|it: &f64| it.abs() <= LARGEST_SCORE);
        let ends = text.split_once(':').and_then(|(least, most)| number(least).zip(number(most)));
        let ends = ends.filter(|(least, most)| most - least >= LARGEST_SCORE.recip());
        let (least, most) = ends.ok_or("write LOW:HIGH with LOW below HIGH, such as 0:120")?;
        Ok(Self(Scale { least, most }))
    }
}

impl fmt::Display for ScoreRange {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}:{}", self.0.least, self.0.most)
    }
}
