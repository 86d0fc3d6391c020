//! The file that the worlds of a grid are made from. It names the file, and holds no row of it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::audit::Simulator;
use crate::measure::Bar;
use crate::table::Filters;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Likeness {
    /// As they were given. A table in memory has none.
    pub files: Vec<String>,
    /// Of the rows and columns as they were read, in hex.
    pub sha256: String,
    /// The name and the value of each flag for reading them.
    pub settings: Vec<(String, String)>,
    pub rules: Vec<LikeRule>,
    /// The worlds, once the file has been read.
    #[serde(skip)]
    pub worlds: Vec<Arc<dyn Simulator>>,
}

/// What one cell of each world is about.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct LikeRule {
    pub id: String,
    pub metric: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bar: Option<Bar>,
    #[serde(rename = "where", skip_serializing_if = "<[_]>::is_empty")]
    pub filters: Filters,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    pub versus: Filters,
    /// The arms with the output and without it, where the rule names them.
    pub arms: [Option<String>; 2],
}
