//! The team file: what the columns mean, who the experts are, and how work is shared out.

mod capacity;
mod choices;
mod group;

pub(crate) use self::choices::TeamChoices;

use serde::Deserialize;

pub(crate) use self::capacity::Capacity;
use self::group::{GroupFile, NamedGroup};
use super::case_table::CaseTable;
use crate::base::error::{Error, Result};
use crate::base::yaml::{self, Spanned, line_of};

const VERSION: u32 = 1;
pub(crate) const FIFAR: &str = include_str!("../../../examples/experts/fifar.yaml");

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct TeamFile {
    version: Option<Spanned<u32>>,
    label: Option<String>,
    positive: Option<String>,
    id: Option<String>,
    score: Option<String>,
    threshold: Option<Spanned<f64>>,
    period: Option<String>,
    protected: Option<Spanned<ProtectedFile>>,
    categorical: Vec<String>,
    ignore: Vec<String>,
    false_positive_cost: Option<Spanned<f64>>,
    seed: Option<u64>,
    fitting_rows: Option<Spanned<usize>>,
    training_rows: Option<Spanned<usize>>,
    test_rows: Option<Spanned<usize>>,
    base: Option<Spanned<GroupFile>>,
    groups: Vec<Spanned<GroupFile>>,
    training: capacity::CapacityFile,
    testing: Vec<capacity::CapacityFile>,
    benchmark: BenchmarkFile,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ProtectedFile {
    column: String,
    is: Option<String>,
    at_least: Option<f64>,
    below: Option<f64>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct BenchmarkFile {
    teams: Option<Spanned<usize>>,
    team_size: Option<Spanned<usize>>,
    seeds: Option<Spanned<usize>>,
    classifier: TreesFile,
    expert_model: TreesFile,
    team_model: TreesFile,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct TreesFile {
    trees: Option<Spanned<usize>>,
    depth: Option<Spanned<usize>>,
    learning_rate: Option<Spanned<f64>>,
}

/// A team file, checked as far as it can be without the table.
pub(crate) struct Team {
    pub name: String,
    pub roles: ColumnRoles,
    pub false_positive_cost: f64,
    pub seed: u64,
    pub fitting_rows: Option<usize>,
    pub training_rows: Option<usize>,
    pub test_rows: Option<usize>,
    pub training: Capacity,
    /// At least one.
    pub testing: Vec<Capacity>,
    pub teams: usize,
    pub team_size: Option<usize>,
    pub seeds: usize,
    pub models: Models,
    base: Option<Spanned<GroupFile>>,
    groups: Vec<Spanned<GroupFile>>,
}

/// What the table's columns are for. The rest are features.
pub(crate) struct ColumnRoles {
    pub label: Option<String>,
    pub positive: Option<String>,
    pub id: Option<String>,
    pub score: Option<String>,
    /// With one, the score is the classifier.
    pub threshold: Option<f64>,
    pub period: Option<String>,
    pub protected: Option<(String, Membership)>,
    pub categorical: Vec<String>,
    pub ignore: Vec<String>,
}

/// Who is in the protected group.
pub(crate) enum Membership {
    Is(String),
    AtLeast(f64),
    Below(f64),
}

pub(crate) struct Models {
    pub classifier: Trees,
    pub expert: Trees,
    pub team: Trees,
}

#[derive(Clone, Copy)]
pub(crate) struct Trees {
    pub trees: usize,
    pub depth: usize,
    pub learning_rate: f64,
}

/// The value of `key`, if it is given, which must lie from `least` to `most`.
fn within<T: Copy + PartialOrd + std::fmt::Display>(
    key: &str,
    value: &Option<Spanned<T>>,
    least: T,
    most: T,
) -> Result<Option<T>> {
    match value {
        Some(given) if !(least..=most).contains(&given.value) => {
            Err(Error::new(format!("`{key}` is {}", given.value))
                .at_line(line_of(given))
                .fix(format!("give a value from {least} to {most}")))
        }
        _ => Ok(value.as_ref().map(|given| given.value)),
    }
}

impl Team {
    pub(crate) const FALSE_POSITIVE_COSTS: (f64, f64) = (1e-6, 1e6);

    /// Parses `text`, which came from the file `name`. Every key has a default.
    pub(crate) fn parse(text: &str, name: &str) -> Result<Self> {
        let file: Option<TeamFile> = yaml::parse(text, name)?;
        Self::check(file.unwrap_or_default(), name).map_err(|error| error.in_file(name))
    }

    fn check(file: TeamFile, name: &str) -> Result<Self> {
        if let Some(version) = file.version.filter(|version| version.value != VERSION) {
            return Err(Error::new(format!("the file has version {}", version.value))
                .at_line(line_of(&version))
                .fix(format!("this release reads version {VERSION}")));
        }
        let rows = |key, value| within(key, value, 1, u32::MAX as usize);
        let (benchmark, (least, most)) = (file.benchmark, Self::FALSE_POSITIVE_COSTS);
        let mut testing = Vec::new();
        for setting in &file.testing {
            testing.extend(std::iter::repeat_n(setting.check()?, setting.draws()?));
        }
        if testing.is_empty() {
            testing.push(Capacity::default());
        }
        Ok(Self {
            name: name.into(),
            false_positive_cost: within(
                "false_positive_cost",
                &file.false_positive_cost,
                least,
                most,
            )?
            .unwrap_or(1.0),
            seed: file.seed.unwrap_or(1),
            fitting_rows: rows("fitting_rows", &file.fitting_rows)?,
            training_rows: rows("training_rows", &file.training_rows)?,
            test_rows: rows("test_rows", &file.test_rows)?,
            training: file.training.check_once()?,
            testing,
            teams: within("teams", &benchmark.teams, 1, 1000)?.unwrap_or(3),
            team_size: within("team_size", &benchmark.team_size, 1, 1000)?,
            seeds: within("seeds", &benchmark.seeds, 1, 1000)?.unwrap_or(3),
            models: Models {
                classifier: benchmark.classifier.check(100, 3)?,
                expert: benchmark.expert_model.check(100, 3)?,
                team: benchmark.team_model.check(200, 6)?,
            },
            roles: ColumnRoles {
                label: file.label,
                positive: file.positive,
                id: file.id,
                score: file.score,
                threshold: within("threshold", &file.threshold, 0.0, 1.0)?,
                period: file.period,
                protected: file.protected.map(membership).transpose()?,
                categorical: file.categorical,
                ignore: file.ignore,
            },
            base: file.base,
            groups: file.groups,
        })
    }

    /// Each group with the base's settings filled in, and its features found in `data`.
    pub(super) fn groups(&self, data: &CaseTable) -> Result<Vec<NamedGroup>> {
        group::resolve(self.base.as_ref(), &self.groups, data, self.false_positive_cost)
            .map_err(|error| error.in_file(&self.name))
    }
}

fn membership(protected: Spanned<ProtectedFile>) -> Result<(String, Membership)> {
    let line = line_of(&protected);
    let ProtectedFile { column, is, at_least, below } = protected.value;
    match (is, at_least, below) {
        (Some(value), None, None) => Ok((column, Membership::Is(value))),
        (None, Some(bar), None) => Ok((column, Membership::AtLeast(bar))),
        (None, None, Some(bar)) => Ok((column, Membership::Below(bar))),
        _ => Err(Error::new("`protected` needs just one of `is`, `at_least` and `below`")
            .at_line(line)
            .fix("write {column: sex, is: Female} or {column: age, at_least: 50}")),
    }
}

impl TreesFile {
    fn check(&self, trees: usize, depth: usize) -> Result<Trees> {
        Ok(Trees {
            trees: within("trees", &self.trees, 1, 10_000)?.unwrap_or(trees),
            depth: within("depth", &self.depth, 1, 16)?.unwrap_or(depth),
            learning_rate: within("learning_rate", &self.learning_rate, 0.0001, 1.0)?
                .unwrap_or(0.1),
        })
    }
}
