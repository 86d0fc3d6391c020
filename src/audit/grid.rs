//! A grid with its defaults filled in, as results store it.

use std::collections::HashMap;
use std::path::PathBuf;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Parameters;
use crate::base::error::{Error, ErrorKind, Result};
use crate::interval::Confidence;
use crate::measure::{Bar, Decides, Metric};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Grid {
    pub name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub about: Option<String>,
    pub seed: u64,
    /// The top level's settings. Each block holds the ones that it runs with.
    pub world: String,
    pub replications: u64,
    pub confidence: Confidence,
    /// How far above its limit a claim may be and still be upheld; by default it follows the limit.
    pub margin: Option<f64>,
    pub blocks: Vec<GridBlock>,
    /// What to call the grid in errors and in commands to paste.
    #[serde(skip)]
    pub source: String,
    /// Where outside methods run.
    #[serde(skip)]
    pub folder: PathBuf,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct GridBlock {
    pub name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub about: Option<String>,
    pub world: String,
    pub replications: u64,
    pub confidence: Confidence,
    pub base: Parameters,
    pub sweep: IndexMap<String, Vec<Value>>,
    pub intervals: Vec<IntervalCheck>,
    /// Where each parameter was written.
    #[serde(skip)]
    pub(super) lines: HashMap<String, u64>,
}

/// One entry of `intervals`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct IntervalCheck {
    pub metric: String,
    /// Empty until the world has filled in its default.
    #[serde(default)]
    pub method: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expect: Option<Expect>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub minimum: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub maximum: Option<f64>,
    /// For a claim on a rate or a mean, where the world does not set it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub limit: Option<f64>,
    /// An outside method: the program and its arguments.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub command: Option<Vec<String>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub input: Option<MethodInput>,
    /// The seconds that an outside method may take for one study.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub timeout: Option<f64>,
    /// Whether `method` names a method that the caller registered.
    #[serde(skip)]
    pub is_callers: bool,
    /// A mark that the world wants shown with the method.
    #[serde(skip)]
    pub guarantee: Option<&'static str>,
    #[serde(skip)]
    pub line: Option<u64>,
}

/// What a grid expects of a method.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Expect {
    /// Its claim is upheld in every cell.
    Holds,
    /// Its claim is refuted in some cell.
    Fails,
}

/// What an outside method is sent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum MethodInput {
    #[default]
    Gains,
    Rows,
}

impl Grid {
    pub(crate) fn set_replications(&mut self, replications: u64) {
        self.replications = replications;
        self.blocks.iter_mut().for_each(|block| block.replications = replications);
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
        let limit = check.limit.map(|limit| format!(", limit {limit}"));
        check.bar().map(|bar| format!(", {bar}")).or(limit)
    }
}

impl IntervalCheck {
    /// Whether a program or a caller takes the interval, and the world only supplies the study.
    pub(crate) fn is_outside(&self) -> bool {
        self.command.is_some() || self.is_callers
    }

    pub(crate) fn bar(&self) -> Option<Bar> {
        self.minimum.map(Bar::Minimum).or(self.maximum.map(Bar::Maximum))
    }

    /// Completes a check on the coverage of a catalogued metric.
    pub(crate) fn complete_for(&mut self, metric: &Metric) -> Result<()> {
        Bar::new(self.minimum, self.maximum, metric)?;
        if self.limit.is_some() {
            return Err(Error::new("the limit on an interval's misses follows from `confidence`")
                .fix("remove `limit`"));
        }
        if self.method.is_empty() {
            self.method =
                if self.command.is_some() { "outside" } else { metric.methods[0].name() }.into();
        }
        let own = crate::interval::Method::among(
            &self.method,
            &[metric.methods, metric.comparators].concat(),
        );
        match (own, self.is_outside()) {
            (Ok(method), true) => {
                Err(Error::new(format!("`{}` is a built-in method", method.name()))
                    .fix("give the outside method another name"))
            }
            (Err(unknown), false) => Err(unknown),
            _ => Ok(()),
        }
    }

    /// As [`Self::complete_for`], in a world that knows the truth only of metrics that can decide.
    pub(crate) fn complete_for_deciding(&mut self, metric: &Metric) -> Result<()> {
        if metric.decides == Decides::Never {
            return Err(Error::new(format!(
                "`{}` only describes, so it makes no claim to audit",
                metric.name
            ))
            .fix("`aided metrics` shows which metrics decide"));
        }
        if self.is_outside() {
            return Err(Error::new("this world takes no outside method").fix("remove `command`"));
        }
        self.complete_for(metric)
    }

    /// The part of validation that no world changes.
    pub(super) fn validate(&self) -> Result<()> {
        let (cause, fix) = if self.command.is_none()
            && (self.input.is_some() && !self.is_callers || self.timeout.is_some())
        {
            ("`input` and `timeout` are for an outside method", "add `command`, or remove them")
        } else if self.command.as_ref().is_some_and(Vec::is_empty) {
            ("`command` is empty", "list the program and its arguments, as in [python3, mine.py]")
        } else if self.timeout.is_some_and(|seconds| !(0.001..=86_400.0).contains(&seconds)) {
            ("`timeout` is out of range", "give seconds, from 0.001 to 86400")
        } else if self.limit.is_some_and(|limit| !(0.0..=1.0).contains(&limit)) {
            ("`limit` is out of range", "give a number from 0 to 1")
        } else {
            return Ok(());
        };
        Err(Error::new(cause).fix(fix))
    }
}
