//! The decisions that real people made on past cases.

use indexmap::IndexMap;

use crate::base::error::{Error, Result};
use crate::defer::case_table::CaseTable;
use crate::defer::staffed::CLASSIFIER;
use crate::table::{BadRows, Column, Table, fold, listed, quoted};

/// A column with more names than this is more likely to hold ids of cases.
const MOST_PEOPLE: usize = 200;

pub(super) struct History {
    /// In the order of their first decision.
    pub people: Vec<String>,
    /// Each case that a person decided, that person's place, and whether they said positive.
    pub decisions: Vec<(usize, usize, bool)>,
}

impl History {
    /// A row with neither a name nor a decision, or with the name `classifier`, went to no person.
    pub(super) fn read(
        table: &Table,
        [expert, decision]: [&Column; 2],
        data: &CaseTable,
    ) -> Result<Self> {
        let labels = data.label_names.each_ref().map(|name| fold(name));
        let (mut people, mut decisions) = (IndexMap::new(), Vec::new());
        let mut bad = BadRows::default();
        for row in 0..table.rows() {
            let (name, said) = (expert.text(row), decision.text(row));
            match (fold(name), labels.iter().position(|label| *label == fold(said))) {
                (key, _) if key == CLASSIFIER || name.is_empty() && said.is_empty() => {}
                _ if name.is_empty() => bad.add(table.line(row), || {
                    let cause =
                        format!("there is a decision, but {} is empty", quoted(expert.name()));
                    (cause, "name the person, or write `classifier` if the model decided")
                }),
                (_, None) => bad.add(table.line(row), || {
                    let cause = match said {
                        "" => format!("the decision of {} is missing", quoted(name)),
                        _ => format!("the decision {} is not one of the labels", quoted(said)),
                    };
                    let labels = listed(&data.label_names, 2);
                    (
                        cause,
                        format!(
                            "write one of {labels}, or leave both the person and the decision empty"
                        ),
                    )
                }),
                (key, Some(label)) => {
                    let person = people.entry(key);
                    decisions.push((row, person.index(), label == 1));
                    person.or_insert_with(|| name.to_owned());
                }
            }
        }
        bad.finish(table.name())?;
        let column = quoted(expert.name());
        let cause = match people.len() {
            0 => format!("{column} names nobody"),
            1..=MOST_PEOPLE => {
                return Ok(Self { people: people.into_values().collect(), decisions });
            }
            _ => format!("{column} names more than {MOST_PEOPLE} people"),
        };
        Err(Error::new(cause)
            .in_file(table.name())
            .fix("give --expert the column that says who decided each case"))
    }
}
