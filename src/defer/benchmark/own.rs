//! A user's own assignment, held against the capacities that `aided experts` writes.

use std::collections::HashMap;

use crate::base::error::{Error, Result};
use crate::base::wording::{counted, nearest};
use crate::defer::staffed::StaffedTable;
use crate::table::{BadRows, Table, listed, quoted};

const SHOWN: usize = 20;
const SAME_FILES: &str = "use the files of `aided experts` with the same table, team file and seed";

/// The decider of each test case: an expert's place, or past the last of them the classifier.
pub(crate) fn read(table: &Table, staffed: &StaffedTable) -> Result<Vec<usize>> {
    let (cases, deciders) = (table.find("case")?, table.find("decider")?);
    let ids = &staffed.data.ids[staffed.test.clone()];
    let places: HashMap<&str, usize> = ids.iter().map(String::as_str).zip(0..).collect();
    let names: Vec<&str> =
        (0..=staffed.experts.len()).map(|place| staffed.decider(place)).collect();
    let mut assigned = vec![None; ids.len()];
    let mut bad = BadRows::default();
    for row in 0..table.rows() {
        let (case, decider) = (cases.text(row), deciders.text(row));
        // An id that a spreadsheet would run is written with an apostrophe before it.
        let place = places.get(case).or_else(|| places.get(case.strip_prefix('\'')?));
        let line = table.line(row);
        match (place, names.iter().position(|name| *name == decider)) {
            (None, _) => {
                bad.add(line, || (format!("{} is not a test case", quoted(case)), SAME_FILES))
            }
            (_, None) => bad.add(line, || {
                let near = nearest(decider, &names).map(|name| format!("did you mean `{name}`?"));
                let fix = near.unwrap_or("name an expert, or `classifier`".into());
                (format!("{} is not a decider", quoted(decider)), fix)
            }),
            (Some(&place), Some(decider)) => {
                if assigned[place].replace(decider).is_some() {
                    bad.add(line, || {
                        (format!("case {} is assigned twice", quoted(case)), "keep one row")
                    });
                }
            }
        }
    }
    bad.finish(table.name())?;

    let missing: Vec<_> =
        ids.iter().zip(&assigned).filter(|it| it.1.is_none()).map(|it| it.0).collect();
    if !missing.is_empty() {
        let count = counted(missing.len() as u64, "test case has", "test cases have");
        return Err(Error::new(format!("{count} no decider: {}", listed(missing, 5)))
            .in_file(table.name())
            .fix("add a row for every case of test.csv"));
    }
    let assigned: Vec<usize> = assigned.into_iter().flatten().collect();
    check_capacities(&assigned, staffed).map_err(|error| error.in_file(table.name()))?;
    Ok(assigned)
}

fn check_capacities(assigned: &[usize], staffed: &StaffedTable) -> Result<()> {
    let size = staffed.experts.len();
    let first_number = staffed.training_batches(size, 0, 0)?.len() + 1;
    let mut faults = Vec::new();
    for (batch, number) in staffed.test_batches(size, 0, 0, 0)?.iter().zip(first_number..) {
        let mut loads = vec![0; size + 1];
        batch.cases.iter().for_each(|case| loads[assigned[case - staffed.test.start]] += 1);
        for (place, (&load, &quota)) in loads.iter().zip(&batch.quotas).enumerate() {
            if load != quota {
                let (name, load) = (staffed.decider(place), counted(load as u64, "case", "cases"));
                faults
                    .push(format!("batch {number}: {name} has {load}, and a capacity of {quota}"));
            }
        }
    }
    if faults.is_empty() {
        return Ok(());
    }
    let error =
        Error::new(format!("it breaks {}", counted(faults.len() as u64, "capacity", "capacities")));
    let fix = format!("give each decider exactly what capacities.csv says; {SAME_FILES}");
    Err(faults.into_iter().take(SHOWN).fold(error, Error::detail).fix(fix))
}
