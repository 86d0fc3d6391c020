//! What people may see of each case, and the answers that they may give.

use std::collections::BTreeSet;

use super::cases::CaseList;
use crate::base::error::{Error, Result};
use crate::base::wording::unknown;
use crate::kinds::study::file::likely_names;
use crate::table::{BadRows, Column, fold, listed, name_key, quoted};

/// A longer list of answers is no help, and where each case has its own it gives the references away.
const MOST_ANSWERS: usize = 50;
const FEW_ANSWERS: usize = 10;

/// A column with one of these words in its name may give the reference away.
const OF_REFERENCE: [&str; 9] =
    ["reference", "truth", "gold", "correct", "right", "wrong", "error", "solution", "key"];
/// A column with one of these words in its name is taken to come from the system.
const OF_SYSTEM: [&str; 14] = [
    "ai",
    "model",
    "system",
    "llm",
    "output",
    "prediction",
    "predicted",
    "confidence",
    "probability",
    "explanation",
    "rationale",
    "score",
    "suggestion",
    "recommendation",
];

/// What the organiser says about people's sheets. Empty lists leave it to the defaults.
#[derive(Clone, Debug, Default)]
pub(crate) struct Showing {
    pub answers: Vec<String>,
    pub always: Vec<String>,
    /// Each is `COLUMN`, or `COLUMN:ARM` for one arm alone.
    pub with_output: Vec<String>,
}

/// A column of people's sheets.
pub(super) struct Shown<'a> {
    pub name: &'a str,
    pub column: &'a Column,
    /// By arm, whether it may be seen.
    pub in_arms: Vec<bool>,
}

impl Showing {
    /// The columns that people see, the output last. The reference is never among them.
    pub(super) fn columns<'a>(
        &self,
        list: &'a CaseList,
        arms: &[String],
    ) -> Result<Vec<Shown<'a>>> {
        let find = |name: &str| {
            let place =
                list.others.iter().position(|column| name_key(column.name()) == name_key(name));
            place.ok_or_else(|| {
                let names: Vec<&str> = list.others.iter().map(Column::name).collect();
                unknown("column to show", name, &names).in_file(list.table.name())
            })
        };
        let aided = || (0..arms.len()).map(|arm| arm > 0).collect::<Vec<_>>();
        let mut said: Vec<Option<Vec<bool>>> = vec![None; list.others.len()];
        for name in &self.always {
            said[find(name)?] = Some(vec![true; arms.len()]);
        }
        for written in &self.with_output {
            match written.rsplit_once(':').filter(|_| find(written).is_err()) {
                None => said[find(written)?] = Some(aided()),
                Some((name, arm)) => {
                    let names: Vec<&str> = arms.iter().map(String::as_str).collect();
                    let place = names.iter().position(|it| fold(it) == fold(arm.trim()));
                    let place = place.ok_or_else(|| unknown("arm", arm, &names))?;
                    said[find(name)?].get_or_insert(vec![false; arms.len()])[place] = true;
                }
            }
        }
        let by_default = |column: &Column| match self.always.is_empty() {
            true if resembles(column, "reference", &OF_REFERENCE, list.reference.as_ref()) => None,
            true if resembles(column, "output", &OF_SYSTEM, list.output.as_ref()) => Some(aided()),
            true => Some(vec![true; arms.len()]),
            false => None,
        };
        let others = list.others.iter().zip(said).filter_map(|(column, said)| {
            Some(Shown {
                name: column.name(),
                column,
                in_arms: said.or_else(|| by_default(column))?,
            })
        });
        let output =
            list.output.iter().map(|column| Shown { name: "output", column, in_arms: aided() });
        Ok(others.chain(output).collect())
    }

    /// The answers to choose from. It is empty if they are too many to list.
    pub(super) fn answers<'a>(&'a self, list: &'a CaseList) -> Result<Vec<&'a str>> {
        let labels = list.reference.iter().chain(&list.output);
        if self.answers.is_empty() {
            // Sorting keeps the order of the list from telling which label came first.
            let used = labels.flat_map(|column| column.values().iter()).filter(|it| !it.is_empty());
            let used: BTreeSet<&str> = used.collect();
            let most = (list.table.rows() / 2).clamp(FEW_ANSWERS, MOST_ANSWERS);
            return Ok(if (2..=most).contains(&used.len()) {
                used.into_iter().collect()
            } else {
                Vec::new()
            });
        }
        if self.answers.len() < 2 || self.answers.iter().any(String::is_empty) {
            return Err(Error::new("--answers needs two answers or more")
                .fix("list them with commas between"));
        }
        let mut bad = BadRows::default();
        for column in labels {
            for (row, _) in column
                .filled()
                .filter(|(row, _)| !self.answers.iter().any(|it| it == column.text(*row)))
            {
                bad.add(column.line(row), || {
                    let (label, answers) = (quoted(column.text(row)), listed(&self.answers, 12));
                    (
                        format!("{label} is not among the answers, which are {answers}"),
                        "add it to --answers, or spell it as there",
                    )
                });
            }
        }
        bad.finish(list.table.name())?;
        Ok(self.answers.iter().map(String::as_str).collect())
    }
}

/// Whether `column` may hold the same as `field`, to judge by its name or by its cells.
fn resembles(column: &Column, field: &str, words: &[&str], known: Option<&Column>) -> bool {
    let name = column.name().to_lowercase();
    let is_named =
        name.split(|letter: char| !letter.is_alphanumeric()).any(|word| words.contains(&word))
            || likely_names(field).any(|likely| name_key(likely) == name_key(&name));
    // A text of its own for each case goes with any labels, so only values that repeat can tell.
    let is_a_copy = |known: &Column| {
        let repeats = column.values().len() < column.codes().len();
        let is_equal =
            || (0..column.codes().len()).all(|row| fold(column.text(row)) == fold(known.text(row)));
        is_equal()
            || repeats
                && known.values().len() > 1
                && column.is_constant_within(known)
                && known.is_constant_within(column)
    };
    is_named || known.is_some_and(is_a_copy)
}
