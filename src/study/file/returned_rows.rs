//! Which row of the organiser's sheet each returned row answers.

use foldhash::{HashMap, HashSet};

use crate::base::error::Result;
use crate::base::wording::printable;
use crate::table::{BadRows, Binding, Column, Table, fold, id_key, quoted};

/// The columns by which a row is known, in the returned sheets or in the organiser's.
pub(super) struct Keys {
    pub person: Column,
    pub case: Column,
    pub order: Option<Column>,
}

impl Keys {
    pub(super) fn of(table: &Table, binding: &Binding) -> Result<Self> {
        let (person, case) = (binding.required(table, "person")?, binding.required(table, "case")?);
        Ok(Self { person, case, order: binding.field(table, "order")? })
    }
}

/// For each returned row, the row of the organiser's sheet that it answers. `is_unaided` is by
/// row of that sheet.
pub(super) fn matches(
    (returned, given): (&Table, &Keys),
    (sheet, planned): (&Table, &Keys),
    is_unaided: &[bool],
) -> Result<Vec<usize>> {
    let mut tasks = HashMap::<[u32; 2], Vec<usize>>::default();
    for (row, (&person, &case)) in
        planned.person.codes().iter().zip(planned.case.codes()).enumerate()
    {
        tasks.entry([person, case]).or_default().push(row);
    }
    let (people, cases) =
        (codes_in(&given.person, &planned.person), codes_in(&given.case, &planned.case));
    let ids = |row: usize| {
        [people[given.person.codes()[row] as usize], cases[given.case.codes()[row] as usize]]
    };
    let with_output: HashSet<usize> =
        returned.column("output").iter().flat_map(|it| it.filled()).map(|it| it.0).collect();
    let seen_with_output: HashSet<_> = with_output.iter().map(|&row| ids(row)).collect();
    let (mut bad, mut answered_by) = (BadRows::default(), vec![None; sheet.rows()]);
    let (mut matches, mut repeated_files) = (Vec::new(), HashSet::default());
    for row in 0..returned.rows() {
        let (line, [person, case]) =
            (returned.line(row), [&given.person, &given.case].map(|it| quoted(it.text(row))));
        let [own, of_case] = ids(row);
        let rows = own
            .zip(of_case)
            .and_then(|(own, of_case)| tasks.get(&[own, of_case]))
            .map_or(&[][..], Vec::as_slice);
        let order = given.order.as_ref().map(|it| it.text(row)).filter(|it| !it.is_empty());
        let is_in_place = |task: &&usize| match order.zip(planned.order.as_ref()) {
            Some((order, planned)) => fold(order) == fold(planned.text(**task)),
            // With no order, the output tells the rounds apart, unless it may have been deleted too.
            None if rows.len() > 1 && seen_with_output.contains(&ids(row)) => {
                is_unaided[**task] != with_output.contains(&row)
            }
            None => true,
        };
        const RESTORE: &str = "restore the row as it was sent, and check that this is the organiser's sheet of the same study";
        let fault = match rows.iter().filter(is_in_place).collect::<Vec<_>>()[..] {
            _ if own.is_none() => (format!("{} has no person {person}", sheet.name()), RESTORE),
            _ if rows.is_empty() => {
                (format!("{} does not give the case {case} to {person}", sheet.name()), RESTORE)
            }
            [] => (
                format!(
                    "{} has the case {case} at another place in the order of {person}",
                    sheet.name()
                ),
                RESTORE,
            ),
            [&task] => match answered_by[task].replace(row).map(|earlier| returned.line(earlier)) {
                None => {
                    matches.push(task);
                    continue;
                }
                Some(earlier) if earlier.file == line.file => (
                    format!("{person} already decided {case} on line {earlier}"),
                    "remove the row that does not count",
                ),
                Some(earlier)
                    if !repeated_files.insert((
                        earlier.file.as_ref().map(|it| it.place),
                        line.file.as_ref().map(|it| it.place),
                    )) =>
                {
                    continue;
                }
                Some(earlier) => (
                    format!(
                        "the sheet of {person} came back twice: {case} is also on line {earlier}"
                    ),
                    "give only one of the two files",
                ),
            },
            _ => (
                format!("{person} has {case} in several rounds, and the row does not say which"),
                "keep the column `order` of the sheets",
            ),
        };
        bad.add(line, || fault);
    }
    bad.finish(returned.name()).map(|()| matches)
}

/// For each value of `given`, its code in `planned`. Another spelling of an id will do, if it has just one.
fn codes_in(given: &Column, planned: &Column) -> Vec<Option<u32>> {
    let exact: HashMap<&str, u32> = planned.values().iter().zip(0..).collect();
    let (mut alike, key) = (HashMap::default(), |id| id_key(&in_any_sheet(id)));
    for (id, code) in planned.values().iter().zip(0..) {
        alike.entry(key(id)).and_modify(|only| *only = None).or_insert(Some(code));
    }
    let code = |id| exact.get(id).copied().or_else(|| *alike.get(&key(id))?);
    given.values().iter().map(code).collect()
}

/// The same for a text in whichever sheet it stood. A workbook has no mark against formulas, so an
/// apostrophe of the text's own is taken for one. Earlier versions spelled control characters out
/// in the organiser's sheet.
pub(super) fn in_any_sheet(text: &str) -> String {
    printable(text.trim_start_matches('\'')).into()
}
