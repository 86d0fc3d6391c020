//! The cases to be routed, with the inputs that the models know from the past cases.

use aided_sim::experts::{Feature, Values};
use foldhash::HashMap;

use crate::base::error::Result;
use crate::defer::case_table::{CaseTable, ids};
use crate::defer::team::ColumnRoles;
use crate::table::{Column, Table, features, fold};

pub(super) struct NewCases {
    pub ids: Vec<String>,
    /// In the order of [`CaseTable::model_inputs`].
    pub columns: Vec<Vec<f64>>,
}

impl NewCases {
    pub(super) fn read(table: &Table, past: &CaseTable, roles: &ColumnRoles) -> Result<Self> {
        let fix = format!(
            "add it, since it is a feature in {}; if it is not known until a case has been decided, \
             give it to --ignore",
            past.name
        );
        let mut columns = Vec::new();
        for feature in &past.cases.features {
            columns.extend(like(feature, table.find_or(&feature.name, &fix)?)?);
        }
        if let Some(score) = &past.score {
            columns.push(match past.threshold {
                Some(_) => features::probabilities(table, table.find(score)?, "score")?,
                None => table.find(score)?.numbers()?,
            });
        }
        Ok(Self { ids: ids(table, roles.id_column(table)?)?, columns })
    }
}

/// `column` as the inputs that `past` became. A category that is new sets none of them.
fn like(past: &Feature, column: &Column) -> Result<Vec<Vec<f64>>> {
    let Values::Categorical { codes, names } = &past.values else {
        return Ok(vec![column.numbers()?]);
    };
    let exact: HashMap<&str, usize> = names.iter().map(String::as_str).zip(0..).collect();
    let folded: HashMap<String, usize> = names.iter().map(|name| fold(name)).zip(0..).collect();
    let known = |text| exact.get(text).or_else(|| folded.get(&fold(text))).copied();
    let past_codes: Vec<_> = column.values().iter().map(known).collect();
    let input = |category| {
        column
            .codes()
            .iter()
            .map(|&it| f64::from(past_codes[it as usize] == Some(category)))
            .collect()
    };
    Ok(features::common_categories(codes, names.len()).into_iter().map(input).collect())
}
