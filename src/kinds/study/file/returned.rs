//! The sheets that people filled in, made into a study with the help of the organiser's sheet.

use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;

use super::{StudyOptions, fields};
use crate::base::error::Result;
use crate::base::note::Note;
use crate::base::spreadsheet::inert;
use crate::base::wording::counted;
use crate::table::{BadRows, Binding, Column, Table, fold, id_key, listed, name_key, quoted};

/// A note names this many people.
const MOST_NAMED: usize = 20;

/// The columns by which a row is known, in the returned sheets or in the organiser's.
struct Keys {
    person: Column,
    case: Column,
    order: Option<Column>,
}

impl Keys {
    fn of(table: &Table, binding: &Binding) -> Result<Self> {
        let (person, case) = (binding.required(table, "person")?, binding.required(table, "case")?);
        Ok(Self { person, case, order: binding.field(table, "order")? })
    }
}

/// If `returned` has no conditions, gives a row for each of the organiser's: with the answer if it
/// came back, and with none if it did not. Any other table is left as it is.
pub(crate) fn with_returned_sheets(returned: Table, options: &mut StudyOptions) -> Result<Table> {
    let Some(sheet) = &options.assigned else { return Ok(returned) };
    let Some(binding) = fields::bind_returned(&returned, &options.read)? else {
        return Ok(returned);
    };
    let (given, planned) =
        (Keys::of(&returned, &binding)?, Keys::of(sheet, &fields::bind_assigned(sheet, options)?)?);
    let is_key = |column: &Column| {
        [&given.person, &given.case]
            .into_iter()
            .chain(&given.order)
            .any(|key| key.name() == column.name())
    };
    // The organiser's sheet has an empty `decision`, and whatever else it has was fixed beforehand.
    let is_answer = |column: &Column| name_key(column.name()) == "decision";
    let (copies, answers): (Vec<&Column>, Vec<&Column>) =
        returned.columns().iter().filter(|column| !is_key(column)).partition(|column| {
            !is_answer(column) && !column.names_files() && sheet.column(column.name()).is_some()
        });
    let matches = matches(&returned, &given, &planned, sheet)?;
    check_copies(&returned, &copies, sheet, &matches)?;
    check_control_is_unaided(&returned, sheet, &matches, options)?;

    let is_fixed = |column: &&Column| {
        !is_answer(column)
            && answers.iter().all(|it| name_key(it.name()) != name_key(column.name()))
    };
    let fixed: Vec<&Column> = sheet.columns().iter().filter(is_fixed).collect();
    let notes =
        notes(sheet, &planned, &matches, answers.iter().copied().find(|column| is_answer(column)));
    let completed = returned.completed_from(&answers, (sheet, &fixed), &matches, notes);
    options.is_from_sheets = returned.is_of_workbooks();
    // The ids and the order now come from the organiser's sheet, under its names for them.
    options.read.map.retain(|map| !["person", "case", "order"].contains(&&*name_key(&map.field)));
    Ok(completed)
}

/// For each returned row, the row of the organiser's sheet that it answers.
fn matches(returned: &Table, given: &Keys, planned: &Keys, sheet: &Table) -> Result<Vec<usize>> {
    let mut tasks = HashMap::<[u32; 2], Vec<usize>>::default();
    for (row, (&person, &case)) in
        planned.person.codes().iter().zip(planned.case.codes()).enumerate()
    {
        tasks.entry([person, case]).or_default().push(row);
    }
    let (people, cases) =
        (codes_in(&given.person, &planned.person), codes_in(&given.case, &planned.case));
    let (mut bad, mut answered_by) = (BadRows::default(), vec![None; sheet.rows()]);
    let (mut matches, mut repeated_files) = (Vec::new(), HashSet::default());
    for row in 0..returned.rows() {
        let (line, [person, case]) =
            (returned.line(row), [&given.person, &given.case].map(|it| quoted(it.text(row))));
        let (own, of_case) =
            (people[given.person.codes()[row] as usize], cases[given.case.codes()[row] as usize]);
        let rows = own
            .zip(of_case)
            .and_then(|(own, of_case)| tasks.get(&[own, of_case]))
            .map_or(&[][..], Vec::as_slice);
        let is_in_place = |task: &&usize| {
            let orders = given.order.as_ref().zip(planned.order.as_ref());
            orders
                .is_none_or(|(given, planned)| fold(given.text(row)) == fold(planned.text(**task)))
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
    let mut alike = HashMap::default();
    for (id, code) in planned.values().iter().zip(0..) {
        alike.entry(id_key(id)).and_modify(|only| *only = None).or_insert(Some(code));
    }
    let code = |id: &str| {
        exact
            .get(&*inert(id))
            .or(exact.get(id))
            .copied()
            .or_else(|| *alike.get(&id_key(&inert(id)))?)
    };
    given.values().iter().map(code).collect()
}

/// Fails if a sheet shows something else about a case than the organiser's does, as it would if some
/// of its columns had been sorted. An empty cell is one that the person was not to see.
fn check_copies(
    returned: &Table,
    copies: &[&Column],
    sheet: &Table,
    matches: &[usize],
) -> Result<()> {
    // Programs rewrite the ends of lines, which the organiser's sheet spells out.
    let gist = |text: &str| {
        let unbroken = [r"\r", r"\n", r"\t", "_x000D_"]
            .iter()
            .fold(inert(text).into_owned(), |text, mark| text.replace(mark, ""));
        fold(&unbroken.split_whitespace().collect::<String>())
    };
    let mut bad = BadRows::default();
    for copy in copies {
        let original = sheet.find(copy.name())?;
        for (row, _) in copy.filled() {
            let (now, before) = (copy.text(row), original.text(matches[row]));
            if now != before && gist(now) != gist(before) {
                bad.add(returned.line(row), || {
                    let cause = format!("{} is {}, where {} has {}", quoted(copy.name()), quoted(now), sheet.name(), quoted(before));
                    (cause, "restore the case as it was sent, and check that its answer is still on its row")
                });
            }
        }
    }
    bad.finish(returned.name())
}

/// Fails if somebody saw the output where the organiser's sheet says that they did not. Two designs
/// drawn from one seed put the cases in the same order, so nothing else would show such a mix-up.
fn check_control_is_unaided(
    returned: &Table,
    sheet: &Table,
    matches: &[usize],
    options: &StudyOptions,
) -> Result<()> {
    let (Some(output), Some(condition)) = (returned.column("output"), sheet.column("condition"))
    else {
        return Ok(());
    };
    let control = fold(options.arms.first().map_or("without", String::as_str));
    let mut bad = BadRows::default();
    for (row, _) in
        output.filled().filter(|(row, _)| fold(condition.text(matches[*row])) == control)
    {
        bad.add(returned.line(row), || {
            (
                format!("the output is shown, but {} has this decision as unaided", sheet.name()),
                "give --assigned the organiser's sheet that was written with these sheets",
            )
        });
    }
    bad.finish(returned.name())
}

/// Says whose sheets did not come back, and who left answers empty.
fn notes(
    sheet: &Table,
    planned: &Keys,
    matches: &[usize],
    decisions: Option<&Column>,
) -> Vec<Note> {
    let mut is_empty = vec![None; sheet.rows()];
    for (row, &task) in matches.iter().enumerate() {
        is_empty[task] = Some(decisions.is_some_and(|column| column.text(row).is_empty()));
    }
    let note = |code, wanted: Option<bool>, start: &str| {
        let mut counts = IndexMap::<&str, u64>::new();
        for row in (0..sheet.rows()).filter(|&row| is_empty[row] == wanted) {
            *counts.entry(planned.person.text(row)).or_default() += 1;
        }
        let all = counted(counts.values().sum(), "decision counts", "decisions count");
        let message = format!(
            "{start} {}. So {all} as missing, which widens the interval.",
            listed(counts.keys(), MOST_NAMED)
        );
        (!counts.is_empty()).then(|| Note::new(code, message))
    };
    let lost = note("not_returned", None, "A sheet, or some rows of it, did not come back from");
    lost.into_iter()
        .chain(note("answers_empty", Some(true), "Some answers were left empty by"))
        .collect()
}
