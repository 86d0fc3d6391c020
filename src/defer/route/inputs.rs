//! Which columns of a case the models read, and how each becomes numbers.

use aided_sim::experts::{Feature, Values};
use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::base::error::Result;
use crate::defer::case_table::{CaseTable, ids};
use crate::table::{Column, Table, features, fold};

#[derive(Serialize, Deserialize)]
pub(super) struct Inputs {
    /// The column that names the cases, if the past ones had one.
    pub id: Option<String>,
    features: Vec<Input>,
    pub score: Option<String>,
    pub threshold: Option<f64>,
}

#[derive(Serialize, Deserialize)]
struct Input {
    column: String,
    /// For a column of categories, each with the place of its own input, if it is common enough to have one.
    categories: Option<Vec<(String, Option<usize>)>>,
}

impl Inputs {
    pub(super) fn of(past: &CaseTable, id: Option<String>) -> Self {
        let input = |Feature { name, values }: &Feature| Input {
            column: name.clone(),
            categories: match values {
                Values::Numeric(_) => None,
                Values::Categorical { codes, names } => {
                    let common = features::common_categories(codes, names.len());
                    Some(
                        names
                            .iter()
                            .enumerate()
                            .map(|(code, name)| {
                                (name.clone(), common.iter().position(|&it| it == code))
                            })
                            .collect(),
                    )
                }
            },
        };
        Self {
            id,
            features: past.cases.features.iter().map(input).collect(),
            score: past.score.clone(),
            threshold: past.threshold,
        }
    }

    /// The ids of new cases, and their inputs in the order of [`CaseTable::model_inputs`].
    pub(super) fn read(&self, table: &Table, past: &str) -> Result<(Vec<String>, Vec<Vec<f64>>)> {
        let fix = format!(
            "add it, since it is a feature in {past}; if it is not known until a case has been decided, give it to --ignore"
        );
        let mut columns = Vec::new();
        for input in &self.features {
            columns.extend(input.numbers(table.find_or(&input.column, &fix)?)?);
        }
        if let Some(score) = &self.score {
            columns.push(match self.threshold {
                Some(_) => features::probabilities(table, table.find(score)?, "score")?,
                None => table.find(score)?.numbers()?,
            });
        }
        let named = self.id.as_ref().and_then(|name| table.column(name));
        Ok((ids(table, named.or(features::id_column(table)))?, columns))
    }
}

impl Input {
    /// A category that is new sets none of the inputs.
    fn numbers(&self, column: &Column) -> Result<Vec<Vec<f64>>> {
        let Some(categories) = &self.categories else { return Ok(vec![column.numbers()?]) };
        let exact =
            HashMap::from_iter(categories.iter().map(|(name, place)| (name.as_str(), *place)));
        let folded =
            HashMap::from_iter(categories.iter().map(|(name, place)| (fold(name), *place)));
        let places = Vec::from_iter(
            column
                .values()
                .iter()
                .map(|text| *exact.get(text).or_else(|| folded.get(&fold(text)))?),
        );
        let input = |place| {
            column.codes().iter().map(|&it| f64::from(places[it as usize] == Some(place))).collect()
        };
        Ok((0..categories.iter().flat_map(|it| it.1).count()).map(input).collect())
    }
}
