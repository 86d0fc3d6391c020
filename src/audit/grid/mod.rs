//! A grid with its defaults filled in, as results store it.

pub(super) mod cell_parameters;
pub(super) mod check;
pub(super) mod grid_file;
pub(super) mod kind_fields;
pub(super) mod layout;
pub(super) mod looks;
pub(super) mod measures;
pub(super) mod schedule;
pub(super) mod setting;
pub(super) mod shipped;

use std::collections::HashMap;
use std::path::PathBuf;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{IntervalCheck, Measures, Parameters};
use crate::base::error::{Error, ErrorKind, Result};
use crate::interval::Confidence;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Grid {
    pub name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub about: Option<String>,
    pub seed: u64,
    /// The top level's settings. Each block holds the ones that it runs with.
    pub world: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub command: Option<Vec<String>>,
    pub replications: u64,
    pub confidence: Confidence,
    /// How far above its limit a claim may be and still be upheld; by default it follows the limit.
    pub margin: Option<f64>,
    #[serde(default = "Measures::basic", skip_serializing_if = "Measures::is_basic")]
    pub measures: Measures,
    pub blocks: Vec<GridBlock>,
    /// What to call the grid in errors and in commands to paste.
    #[serde(skip)]
    pub source: String,
    /// Where outside methods and worlds run.
    #[serde(skip)]
    pub folder: PathBuf,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct GridBlock {
    pub name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub about: Option<String>,
    pub world: String,
    /// An outside world: the program and its arguments.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub command: Option<Vec<String>>,
    /// The seconds that an outside world may take for one study.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub timeout: Option<f64>,
    pub replications: u64,
    pub confidence: Confidence,
    pub base: Parameters,
    pub sweep: IndexMap<String, Vec<Value>>,
    pub intervals: Vec<IntervalCheck>,
    /// The method that the others are set against, study by study.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub baseline: Option<String>,
    /// Where `command` and `baseline` were written.
    #[serde(skip)]
    pub(super) command_line: Option<u64>,
    #[serde(skip)]
    pub(super) baseline_line: Option<u64>,
    /// The swept parameters of the first cell to which no entry applies.
    #[serde(skip)]
    pub(super) idle_cell: Option<String>,
    /// Where each parameter was written.
    #[serde(skip)]
    pub(super) lines: HashMap<String, u64>,
}

impl Grid {
    pub(crate) fn set_replications(&mut self, replications: u64) {
        self.replications = replications;
        self.blocks.iter_mut().for_each(|block| block.replications = replications);
    }

    /// The error for a `command` that the user has not allowed, if there is one.
    pub(super) fn refuse_command(
        &self,
        command: Option<&[String]>,
        line: Option<u64>,
    ) -> Result<()> {
        let Some(command) = command else { return Ok(()) };
        let error = Error::new(format!("it would start a program: {}", command.join(" ")));
        Err(self.locate(error.fix("if you trust it, add --allow-commands"), line))
    }

    pub(crate) fn locate(&self, error: Error, line: Option<u64>) -> Error {
        line.into_iter().fold(error.in_file(&self.source).of_kind(ErrorKind::Grid), Error::at_line)
    }
}

impl GridBlock {
    /// The words that tell an entry of `intervals` from others with its metric and method, if any.
    pub(crate) fn distinction(&self, entry: usize) -> Option<String> {
        let check = self.intervals.get(entry)?;
        let alike = |other: &&IntervalCheck| {
            (&other.metric, &other.method) == (&check.metric, &check.method)
        };
        self.intervals.iter().filter(alike).nth(1)?;
        Some(check.particulars().iter().map(|words| format!(", {words}")).collect())
    }
}
