//! The options that only a label sheet has.

use std::num::NonZeroU32;

use serde::Deserialize;
use strum::{Display, EnumString, VariantNames};

use crate::table::{List, ReadOptions};

#[derive(Clone, Debug, Default)]
pub(crate) struct SheetOptions {
    pub read: ReadOptions,
    /// The columns that rows are filtered or split on, which are no raters' in a wide sheet.
    pub selected_on: Vec<String>,
    /// Whether the user said that no label is a code for a missing answer.
    pub has_no_missing_codes: bool,
    pub multi_label: bool,
    pub label_separator: Option<String>,
    pub raters: Option<List>,
    pub models: Option<List>,
    pub within: Option<u32>,
    pub scale: Option<List>,
    pub level: Option<Level>,
    pub gates: Option<List>,
    pub exclusive: Vec<List>,
    pub max_labels: Option<NonZeroU32>,
    pub max_raters: Option<NonZeroU32>,
    pub max_group_size: Option<NonZeroU32>,
}

/// The distance between two labels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Display, EnumString, VariantNames)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Level {
    Nominal,
    Ordinal,
    Linear,
    #[strum(to_string = "interval", serialize = "quadratic")]
    #[serde(alias = "quadratic")]
    Interval,
    Ratio,
}

impl AsMut<ReadOptions> for SheetOptions {
    fn as_mut(&mut self) -> &mut ReadOptions {
        &mut self.read
    }
}
