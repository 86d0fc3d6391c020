//! The sheets that people filled in, made into a study with the help of the organiser's sheet.

use aided_core::Condition;
use foldhash::{HashMap, HashSet};
use indexmap::{IndexMap, IndexSet};

use super::fields::{self, side_called};
use super::returned_rows::{Keys, in_any_sheet, matches};
use super::{Arms, StudyOptions};
use crate::base::error::{Error, Result};
use crate::base::note::Note;
use crate::base::wording::counted;
use crate::table::{BadRows, Column, Table, fold, listed, name_key, quoted};

/// A note names this many people.
const MOST_NAMED: usize = 20;

/// If `returned` has no conditions, gives a row for each of the organiser's: with the answer if it
/// came back, and with none if it did not. Any other table is left as it is.
pub(crate) fn with_returned_sheets(returned: Table, options: &mut StudyOptions) -> Result<Table> {
    let Some(sheet) = &options.assigned else { return Ok(returned) };
    let returned = without_organisers_sheet(returned)?;
    let Some(binding) = fields::bind_returned(&returned, &options.read)? else {
        return Ok(returned);
    };
    let given = Keys::of(&returned, &binding)?;
    let returned = without_remarks(returned, &given);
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
    let is_unaided = unaided_rows(sheet, options)?;
    let matches = matches((&returned, &given), (sheet, &planned), &is_unaided)?;
    check_copies(&returned, &copies, sheet, &matches)?;
    check_control_is_unaided(&returned, sheet, &matches, &is_unaided)?;

    let is_fixed = |column: &&Column| {
        !is_answer(column)
            && answers.iter().all(|it| name_key(it.name()) != name_key(column.name()))
    };
    let fixed: Vec<&Column> = sheet.columns().iter().filter(is_fixed).collect();
    let notes =
        notes(sheet, &planned, &matches, answers.iter().copied().find(|column| is_answer(column)));
    let spelled =
        |it: &&Column| if is_answer(it) { spelled_as_in(sheet, it) } else { (*it).clone() };
    let answers: Vec<Column> = answers.iter().map(spelled).collect();
    let completed = returned.completed_from(&answers, (sheet, &fixed), &matches, notes);
    options.is_from_sheets = returned.is_of_workbooks();
    // The ids and the order now come from the organiser's sheet, under its names for them.
    options.read.map.retain(|map| !["person", "case", "order"].contains(&&*name_key(&map.field)));
    Ok(completed)
}

/// `returned` without any organiser's sheet that a pattern caught among people's sheets. Of the
/// files, only such a sheet has conditions.
fn without_organisers_sheet(returned: Table) -> Result<Table> {
    let files = returned.columns().iter().find(|column| column.names_files());
    let (Some(files), Some(condition), Some(decision)) =
        (files, returned.column("condition"), returned.column("decision"))
    else {
        return Ok(returned);
    };
    let planning: HashSet<u32> = condition.filled().map(|(row, _)| files.codes()[row]).collect();
    let is_planning = |row: usize| planning.contains(&files.codes()[row]);
    if planning.is_empty() || planning.len() == files.values().len() {
        return Ok(returned);
    } else if let Some((row, _)) = decision.filled().find(|(row, _)| is_planning(*row)) {
        return Err(Error::new(
            "this file has conditions and decisions, so it is no person's sheet",
        )
        .at_line(returned.line(row))
        .fix("give either people's sheets or the organiser's sheet that was filled in"));
    }
    let rows = (0..returned.rows() as u32).filter(|&row| !is_planning(row as usize));
    Ok(returned.select(&Vec::from_iter(rows)).without_column(condition.name()))
}

/// `returned` without what people typed below their tables, which has neither a case nor an order.
fn without_remarks(returned: Table, given: &Keys) -> Table {
    let is_task = |row: &u32| {
        [&given.case].into_iter().chain(&given.order).any(|it| !it.text(*row as usize).is_empty())
    };
    let rows = Vec::from_iter((0..returned.rows() as u32).filter(is_task));
    if rows.is_empty() || rows.len() == returned.rows() { returned } else { returned.select(&rows) }
}

/// For each row of the organiser's sheet, whether it was to be decided without the output.
fn unaided_rows(sheet: &Table, options: &StudyOptions) -> Result<Vec<bool>> {
    let Some(condition) = sheet.column("condition") else { return Ok(vec![false; sheet.rows()]) };
    let [with, without] = [&options.with, &options.without].map(Option::as_deref);
    let control = match &options.arms[..] {
        [] => without,
        names => {
            let named = Arms::new(names, with, without)?.without;
            // Among three arms or more, `without` may be an aided one that another is set against.
            let unnamed = Arms::new(names, None, None).map_or(named, |arms| arms.without);
            Some(&*names[if names.len() > 2 && with.is_some() { unnamed } else { named }])
        }
    };
    let is_control = |text: &str| match control {
        Some(control) if fold(text) == fold(control) => true,
        _ => options.arms.is_empty() && side_called(text) == Some(Condition::Without),
    };
    let is_control: Vec<bool> = condition.values().iter().map(is_control).collect();
    Ok(condition.codes().iter().map(|&code| is_control[code as usize]).collect())
}

/// `answers`, with each label spelled as the organiser's sheet spells it.
fn spelled_as_in(sheet: &Table, answers: &Column) -> Column {
    let labels = ["reference", "output"].into_iter().filter_map(|name| sheet.column(name));
    let labels: IndexSet<&str> = labels.flat_map(|column| column.values().iter()).collect();
    let alike: HashMap<String, &str> = labels.iter().map(|it| (in_any_sheet(it), *it)).collect();
    let spell = |text| match labels.contains(text) {
        true => text,
        false => alike.get(&in_any_sheet(text)).copied().unwrap_or(text),
    };
    let spellings: Vec<&str> = answers.values().iter().map(spell).collect();
    answers.with_texts(|row| spellings[answers.codes()[row] as usize])
}

/// Fails if a sheet shows something else about a case than the organiser's does, as it would if some
/// of its columns had been sorted. An empty cell is one that the person was not to see.
fn check_copies(
    returned: &Table,
    copies: &[&Column],
    sheet: &Table,
    matches: &[usize],
) -> Result<()> {
    // Programs rewrite the ends of lines.
    let gist = |text: &str| {
        let unbroken = [r"\r", r"\n", r"\t", "_x000D_"]
            .iter()
            .fold(in_any_sheet(text), |text, mark| text.replace(mark, ""));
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
    is_unaided: &[bool],
) -> Result<()> {
    let Some(output) = returned.column("output") else { return Ok(()) };
    let mut bad = BadRows::default();
    for (row, _) in output.filled().filter(|(row, _)| is_unaided[matches[*row]]) {
        bad.add(returned.line(row), || {
            (
                format!("the output is shown, but {} has this decision as unaided", sheet.name()),
                "give --assigned the organiser's sheet that was written with these sheets, and --arms as `assign` printed it",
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
