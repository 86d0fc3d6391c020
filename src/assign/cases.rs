//! The list of cases that a study is to use.

use crate::base::error::{Error, Result};
use crate::table::{BadRows, Column, Field, ReadOptions, Table, name_key, quoted};

const FIELDS: [Field; 3] = [
    Field::required("case", &["case_id"], &["id", "item", "item_id"]),
    Field::optional("reference", &["reference_answer"], &[]),
    Field::optional("output", &["system_output", "model_output"], &[]),
];

pub(super) struct CaseList {
    pub table: Table,
    pub case: Column,
    pub reference: Option<Column>,
    pub output: Option<Column>,
    /// Whatever else the list says about each case.
    pub others: Vec<Column>,
}

impl CaseList {
    /// `taken` are the names of the columns that the organiser's sheet adds.
    pub(super) fn new(table: Table, options: &ReadOptions, taken: &[&str]) -> Result<Self> {
        let binding = table.bind(&FIELDS, options)?;
        let table = binding.filtered(table, &options.filters)?;
        let case = binding.column(&table, "case")?;
        check_cases(&table, &case)?;
        let (reference, output) =
            (binding.field(&table, "reference")?, binding.field(&table, "output")?);
        let mut taken: Vec<String> = taken.iter().map(|name| name_key(name)).collect();
        taken.extend(
            ["reference".into()].into_iter().chain(output.as_ref().map(|_| "output".into())),
        );
        let mut others = Vec::new();
        for column in table.columns() {
            let name = column.name();
            if FIELDS.iter().any(|field| binding.source(&table, field.name) == Some(name)) {
                continue;
            }
            if taken.contains(&name_key(name)) {
                let error =
                    Error::new(format!("the sheet needs the column {} for itself", quoted(name)));
                return Err(error
                    .in_file(table.name())
                    .fix("rename or remove that column in the list of cases"));
            }
            column.require_calculated()?;
            taken.push(name_key(name));
            others.push(column.clone());
        }
        Ok(Self { table, case, reference, output, others })
    }
}

fn check_cases(table: &Table, case: &Column) -> Result<()> {
    let (mut bad, mut first_rows) = (BadRows::default(), foldhash::HashMap::default());
    for row in 0..table.rows() {
        let (name, line) = (case.text(row), table.line(row));
        let first = *first_rows.entry(name).or_insert(row);
        if name.is_empty() {
            bad.add(line, || ("`case` is empty".into(), "name every case"));
        } else if first != row {
            bad.add(line, || {
                (
                    format!("{} is already on line {}", quoted(name), table.line(first)),
                    "list each case once",
                )
            });
        }
    }
    bad.finish(table.name())?;
    if table.rows() < 2 {
        return Err(Error::new("one case cannot be split")
            .in_file(table.name())
            .fix("list at least two cases"));
    }
    Ok(())
}
