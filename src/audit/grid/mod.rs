//! A grid with its defaults filled in, as results store it.

pub(super) mod cell_parameters;
pub(super) mod check;
pub(super) mod grid_file;
pub(super) mod kind_fields;
pub(super) mod layout;
pub(super) mod likeness;
pub(super) mod looks;
pub(super) mod measures;
pub(super) mod schedule;
pub(super) mod setting;
pub(super) mod shipped;
pub(super) mod span;

use std::collections::HashMap;
use std::path::PathBuf;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use self::span::Span;
use super::{IntervalCheck, Likeness, Measures, Parameters};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::wording::unknown;
use crate::base::yaml;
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
    /// Whether each row stops as soon as its finding is settled.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub until_resolved: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub like: Option<Likeness>,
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
    /// If there are any, the block has no cells, and each entry is searched over these and the sweep.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub(in crate::audit) search: IndexMap<String, Span>,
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
    /// The largest budget that the run leaves a search.
    #[serde(skip)]
    pub(in crate::audit) most_budget: Option<u64>,
    /// Where each parameter was written.
    #[serde(skip)]
    pub(super) lines: HashMap<String, u64>,
}

impl Grid {
    /// A search confirms its worst world on a tenth of its budget, and so on no more than these.
    pub(crate) fn set_replications(&mut self, replications: u64) {
        self.replications = replications;
        for block in &mut self.blocks {
            (block.replications, block.most_budget) = (replications, Some(10 * replications));
        }
    }

    /// Keeps only the cell that is `written` as its block and parameters: `{NAME: {people: 6}}`.
    pub(crate) fn narrow_to(&mut self, written: &str) -> Result<()> {
        let chosen = yaml::parse::<IndexMap<String, Parameters>>(written, "--cell").ok();
        let Some((name, parameters)) =
            chosen.filter(|it| it.len() == 1).and_then(|mut it| it.pop())
        else {
            return Err(Error::new(format!("there is no cell `{written}`"))
                .fix("give its id, or its block and parameters as in {BLOCK: {people: 6}}"));
        };
        let names = Vec::from_iter(self.blocks.iter().map(|block| &*block.name));
        let block = self.blocks.iter().find(|block| block.name == name);
        let block = block.ok_or_else(|| self.locate(unknown("block", &name, &names), None))?;
        self.blocks = vec![block.at(parameters)];
        Ok(())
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
    /// This block with the one cell that has these parameters over its `base`.
    pub(in crate::audit) fn at(&self, parameters: Parameters) -> Self {
        let (sweep, search, lines) = Default::default();
        let mut block = Self { sweep, search, lines, baseline: None, ..self.clone() };
        block.base.extend(parameters);
        block.intervals.iter_mut().for_each(|check| (check.budget, check.line) = (None, None));
        block
    }

    /// The parameters that it searches or sweeps.
    pub(crate) fn varied(&self) -> impl Iterator<Item = &String> {
        self.search.keys().chain(self.sweep.keys())
    }

    /// Places `error` at the line of a parameter.
    pub(in crate::audit) fn blame(&self, parameter: &str, error: Error) -> Error {
        self.lines.get(parameter).into_iter().fold(error, |error, &line| error.at_line(line))
    }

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
