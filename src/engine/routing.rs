//! Fitting a router once, and routing with it as often as cases come.

use super::{Columns, Data, Options};
use crate::base::error::Result;
pub use crate::defer::route::Router;
use crate::defer::route::{Past, Routing};
use crate::defer::team::{Team, TeamChoices};

/// What the columns of the past cases are. Each field is a flag of `aided defer --route`. Start from [`Default`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RouterOptions {
    /// The column of true labels. By default it is `label`.
    pub label: Option<String>,
    /// The positive label, unless it is 1, true or yes.
    pub positive: Option<String>,
    /// The column that names who decided. By default it is `expert`.
    pub expert: Option<String>,
    /// The column of what they decided. By default it is `decision`.
    pub decision: Option<String>,
    /// The column of your model's probabilities. Without one, a classifier is trained.
    pub score: Option<String>,
    /// The score from which your model calls a case positive. By default it is 0.5.
    pub threshold: Option<f64>,
    /// The columns that are not features.
    pub ignore: Vec<String>,
    /// The cost of a false positive, where a false negative costs 1.
    pub false_positive_cost: Option<f64>,
}

impl Router {
    /// Learns from past cases, each with its true label and with the decision of whoever had it.
    pub fn fit(past: impl Into<Data>, options: &RouterOptions) -> Result<Self> {
        let RouterOptions {
            label,
            positive,
            expert,
            decision,
            score,
            threshold,
            ignore,
            false_positive_cost,
        } = options.clone();
        let choices = TeamChoices {
            file: None,
            label,
            positive,
            ignore: &ignore,
            score,
            threshold,
            false_positive_cost,
            seed: None,
        };
        let columns =
            [expert.as_deref().unwrap_or("expert"), decision.as_deref().unwrap_or("decision")];
        Self::of(&Past::read(
            &past.into().read(&Options::default().for_reader())?,
            Team::chosen(choices, true)?,
            columns,
        )?)
    }

    /// The columns `case`, `decider`, `decision` and `expected_cost` for new cases. Each of
    /// `capacities` is `N` or `NAME=N`, as for `--capacity`.
    pub fn route(&self, cases: impl Into<Data>, capacities: &[String]) -> Result<Columns> {
        let (cases, mut text) = (cases.into().read(&Options::default().for_reader())?, Vec::new());
        Routing::by(self, &cases, capacities)?.write_csv(&mut text)?;
        Ok(Columns::from_csv(&text)?)
    }
}
