//! The random split and order that a crossed study needs, as a sheet to fill in.

use std::io::{self, Write};

use aided_sim::{Condition, Seed};
use rand::seq::SliceRandom;

use super::sheet::condition_name;
use crate::base::error::{Error, Result};
use crate::base::spreadsheet::CsvWriter;
use crate::table::{BadRows, Column, Field, ReadOptions, Table, name_key, quoted};

const FIELDS: [Field; 3] = [
    Field::required("case", &["case_id"], &["id", "item", "item_id"]),
    Field::optional("reference", &["reference_answer"], &[]),
    Field::optional("output", &["system_output", "model_output"], &[]),
];
const OWN_COLUMNS: [&str; 5] = ["person", "order", "case", "condition", "decision"];

pub(crate) struct Assignment {
    case: Column,
    /// What the list says about each case, which every row of the sheet repeats.
    carried: Vec<(String, Option<Column>)>,
}

impl Assignment {
    pub(crate) fn new(table: Table, options: &ReadOptions) -> Result<Self> {
        let binding = table.bind(&FIELDS, options)?;
        let table = binding.filtered(table, &options.filters)?;
        let case = binding.column(&table, "case")?;
        check_cases(&table, &case)?;
        let mut carried = vec![("reference".to_owned(), binding.field(&table, "reference")?)];
        carried
            .extend(binding.field(&table, "output")?.map(|output| ("output".into(), Some(output))));
        for (name, column) in table.header().iter().zip(table.columns()) {
            if FIELDS.iter().any(|field| binding.source(&table, field.name) == Some(name)) {
                continue;
            }
            let clashes = |taken: &str| name_key(taken) == name_key(name);
            if OWN_COLUMNS.into_iter().any(clashes)
                || carried.iter().any(|(taken, _)| clashes(taken))
            {
                let error =
                    Error::new(format!("the sheet needs the column {} for itself", quoted(name)));
                return Err(error
                    .in_file(table.name())
                    .fix("rename or remove that column in the list of cases"));
            }
            column.require_calculated()?;
            carried.push((name.clone(), Some(column.clone())));
        }
        Ok(Self { case, carried })
    }

    pub(crate) fn cases(&self) -> usize {
        self.case.codes().len()
    }

    pub(crate) fn has_references(&self) -> bool {
        self.carried[0].1.is_some()
    }

    /// Each person has a stream of their own, so asking for more people leaves the earlier ones as they were.
    pub(crate) fn write(&self, people: u32, seed: u64, out: &mut dyn Write) -> io::Result<()> {
        let mut sheet = CsvWriter::new(out);
        sheet.row(
            OWN_COLUMNS.into_iter().chain(self.carried.iter().map(|(name, _)| name.as_str())),
        )?;
        let seed = Seed::new(seed).child("assign");
        for person in 1..=people {
            let (name, mut rng) = (format!("p{person}"), seed.stream(person.into()));
            let mut cases: Vec<_> = (0..self.cases()).collect();
            let condition =
                |place| if place < self.cases() / 2 { Condition::With } else { Condition::Without };
            let mut conditions: Vec<_> = (0..self.cases()).map(condition).collect();
            cases.shuffle(&mut rng);
            conditions.shuffle(&mut rng);
            for (order, (row, condition)) in (1u64..).zip(cases.into_iter().zip(conditions)) {
                let own =
                    [&name, &order.to_string(), self.case.text(row), condition_name(condition), ""];
                let carried = self
                    .carried
                    .iter()
                    .map(|(_, column)| column.as_ref().map_or("", |column| column.text(row)));
                sheet.row(own.into_iter().chain(carried))?;
            }
        }
        sheet.finish()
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
