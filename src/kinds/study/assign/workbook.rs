//! One .xlsx workbook for each person and round.

use std::path::{Path, PathBuf};

use foldhash::HashSet;
use rust_xlsxwriter::{
    DataValidation, DocProperties, ExcelDateTime, Format, FormatAlign, FormatBorder, Formula,
    ProtectionOptions, Workbook, Worksheet, XlsxError,
};

use super::visibility::Shown;
use super::{Assignment, Task};
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::base::wording::{counted, thousands};
use crate::table::{BadRows, listed, quoted};

const MOST_WORKBOOKS: usize = 10_000;
/// A cell of a workbook holds no more.
const MOST_CHARACTERS: usize = 32_767;
const WIDEST_COLUMN: usize = 60;
/// Both are in points.
const LINE_HEIGHT: f64 = 16.0;
const TALLEST_ROW: f64 = 409.0;
const ANSWER_COLOUR: u32 = 0xFF_F8DC;

/// People's sheets, ready to be made.
pub(in crate::kinds::study) struct Workbooks<'a> {
    assignment: &'a Assignment,
    shown: Vec<Shown<'a>>,
    answers: Vec<&'a str>,
}

impl Assignment {
    /// Writes a workbook for each person and round into `folder`, and never over another file. It
    /// returns what the organiser should know about them, in whole sentences.
    pub fn write_sheets(&self, folder: impl AsRef<Path>) -> Result<Vec<String>> {
        let (workbooks, folder) = (Workbooks::new(self)?, folder.as_ref());
        let paths: Vec<PathBuf> =
            workbooks.file_names().iter().map(|name| folder.join(name)).collect();
        if let Some(taken) = paths.iter().find(|path| path.symlink_metadata().is_ok()) {
            let error =
                Error::new("it exists already and may hold decisions, so no sheet was written");
            return Err(error.in_file(taken.display()).fix("choose another folder"));
        }
        for (path, bytes) in paths.iter().zip(workbooks.contents(|_, _| None)) {
            files::write(path, bytes?)?;
        }
        let written = format!(
            "Wrote {} in {}.",
            counted(paths.len() as u64, "sheet", "sheets"),
            folder.display()
        );
        Ok([written].into_iter().chain(workbooks.remarks()).collect())
    }
}

impl<'a> Workbooks<'a> {
    pub(in crate::kinds::study) fn new(assignment: &'a Assignment) -> Result<Self> {
        let Assignment { people, list, schedule, showing, .. } = assignment;
        if people.len() * schedule.rounds() > MOST_WORKBOOKS {
            return Err(Error::new(format!(
                "that would be more than {} sheets",
                thousands(MOST_WORKBOOKS as u64)
            ))
            .fix("leave out --sheets, and load the organiser's sheet into a survey tool"));
        }
        let (shown, mut bad) = (showing.columns(list, &schedule.arms)?, BadRows::default());
        for column in shown.iter().map(|it| it.column).chain([&list.case]) {
            for (row, _) in column
                .filled()
                .filter(|(row, _)| column.text(*row).encode_utf16().count() > MOST_CHARACTERS)
            {
                bad.add(column.line(row), || {
                    let cause = format!(
                        "{} is longer than the {} characters that a cell holds",
                        quoted(column.name()),
                        thousands(MOST_CHARACTERS as u64)
                    );
                    (cause, "shorten it, or give a link in its place")
                });
            }
        }
        bad.finish(list.table.name())?;
        Ok(Self { assignment, shown, answers: showing.answers(list)? })
    }

    /// A name for each workbook that is safe in any folder, and differs from the others in any letter case.
    pub(in crate::kinds::study) fn file_names(&self) -> Vec<String> {
        let (rounds, mut taken) = (self.assignment.schedule.rounds(), HashSet::default());
        let of_person = |name: &String| {
            let words: Vec<&str> =
                name.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty()).collect();
            let mut stem: String = words.join("-").chars().take(50).collect();
            while stem.is_empty() || !taken.insert(stem.to_lowercase()) {
                stem += &format!("_{}", taken.len() + 1);
            }
            (1..=rounds).map(move |round| match rounds {
                1 => format!("{stem}.xlsx"),
                _ => format!("{stem}-round-{round}.xlsx"),
            })
        };
        self.assignment.people.iter().flat_map(of_person).collect()
    }

    /// The bytes of each workbook. `answer` gives what a person has already decided in a task, if anything.
    pub(in crate::kinds::study) fn contents(
        &self,
        answer: impl Fn(usize, Task) -> Option<&'a str> + Copy,
    ) -> impl Iterator<Item = Result<Vec<u8>>> {
        let Assignment { people, schedule, .. } = self.assignment;
        people.iter().enumerate().flat_map(move |(person, name)| {
            schedule.tasks(person).into_iter().map(move |tasks| {
                self.workbook(name, &tasks, |task| answer(person, task)).map_err(|cause| {
                    Error::new(format!("cannot make the sheet of {}: {cause}", quoted(name)))
                        .fix("use fewer cases or columns, or a shorter name")
                })
            })
        })
    }

    fn workbook(
        &self,
        person: &str,
        tasks: &[Task],
        answer: impl Fn(Task) -> Option<&'a str>,
    ) -> Result<Vec<u8>, XlsxError> {
        let Assignment { list, schedule, has_arms, .. } = self.assignment;
        let each = |cell: &dyn Fn(Task) -> &'a str| {
            tasks.iter().map(|&task| cell(task)).collect::<Vec<_>>()
        };
        let orders: Vec<String> = tasks.iter().map(|task| task.order.to_string()).collect();
        let mut columns = vec![
            ("person", vec![person; tasks.len()]),
            ("order", orders.iter().map(String::as_str).collect()),
            ("case", each(&|task| list.case.text(task.case))),
        ];
        for Shown { name, column, in_arms } in
            self.shown.iter().filter(|it| tasks.iter().any(|task| it.in_arms[task.arm]))
        {
            columns.push((
                name,
                each(&|task| if in_arms[task.arm] { column.text(task.case) } else { "" }),
            ));
        }
        // With no output on the sheet, nothing else would tell people when to use the system.
        if list.output.is_none() {
            let how = |task: Task| {
                if *has_arms {
                    &schedule.arms[task.arm]
                } else {
                    ["alone", "with the AI"][task.arm]
                }
            };
            columns.push(("how to decide", each(&how)));
        }
        columns.push(("decision", each(&|task| answer(task).unwrap_or_default())));

        let mut workbook = Workbook::new();
        // A fixed date keeps the bytes the same for the same seed.
        workbook.set_properties(
            &DocProperties::new().set_creation_datetime(&ExcelDateTime::from_ymd(2000, 1, 1)?),
        );
        let sheet = workbook.add_worksheet().set_name("cases")?;
        fill(sheet, &columns)?;
        if !self.answers.is_empty() {
            let choices = DataValidation::new()
                .allow_list_formula(Formula::new(format!(
                    "=answers!$A$1:$A${}",
                    self.answers.len()
                )))
                .set_error_message("Choose an answer from the list.")?;
            let last = columns.len() as u16 - 1;
            sheet.add_data_validation(1, last, tasks.len() as u32, last, &choices)?;
            workbook.add_worksheet().set_name("answers")?.set_hidden(true).write_column(
                0,
                0,
                self.answers.iter().copied(),
            )?;
        }
        workbook.save_to_buffer()
    }

    fn remarks(&self) -> Vec<String> {
        let names = |is_always: bool| {
            let shown = self
                .shown
                .iter()
                .filter(move |it| it.in_arms.iter().all(|&seen| seen) == is_always);
            listed(shown.map(|it| it.name), 12)
        };
        let hidden = self.assignment.list.others.iter().map(|column| column.name());
        let hidden = listed(hidden.filter(|name| self.shown.iter().all(|it| it.name != *name)), 12);
        let remarks = [
            ("With every case, people see", names(true), "."),
            ("Only in an aided condition, they see", names(false), "."),
            (
                "They never see the reference, nor",
                hidden,
                ". Name the columns to show with --show and --show-with-output.",
            ),
            ("They choose among", listed(&self.answers, 12), "."),
        ];
        let remarks = remarks.into_iter().filter(|remark| !remark.1.is_empty());
        let unlisted = self
            .answers
            .is_empty()
            .then(|| "People type their answers freely. To offer a list, give --answers.".into());
        remarks.map(|(start, names, end)| format!("{start} {names}{end}")).chain(unlisted).collect()
    }
}

/// Every cell is written as text, so nothing can run as a formula or turn into a date. Only the last
/// column can be edited, though no password guards the rest.
fn fill(sheet: &mut Worksheet, columns: &[(&str, Vec<&str>)]) -> Result<(), XlsxError> {
    let text = Format::new().set_num_format("@").set_text_wrap().set_align(FormatAlign::Top);
    let heading = text.clone().set_bold().set_border_bottom(FormatBorder::Thin);
    let answer = text
        .clone()
        .set_unlocked()
        .set_background_color(ANSWER_COLOUR)
        .set_border(FormatBorder::Hair);
    for (place, (name, cells)) in (0u16..=u16::MAX).zip(columns) {
        let format = if usize::from(place) + 1 == columns.len() { &answer } else { &text };
        sheet.write_string_with_format(0, place, *name, &heading)?;
        sheet.write_column_with_format(1, place, cells.iter().copied(), format)?;
        let longest =
            cells.iter().chain([name]).map(|cell| cell.chars().count()).max().unwrap_or(0);
        let least = if format == &answer { 16 } else { 0 };
        sheet.set_column_width(place, longest.clamp(least, WIDEST_COLUMN) as f64 + 3.0)?;
    }
    // Not every spreadsheet program makes a row tall enough for text that wraps.
    for (row, place) in (1..).zip(0..columns[0].1.len()) {
        let lines = columns.iter().map(|(_, cells)| lines_of(cells[place])).max().unwrap_or(1);
        if lines > 1 {
            sheet.set_row_height(row, (LINE_HEIGHT * lines as f64).min(TALLEST_ROW))?;
        }
    }
    let may_resize = ProtectionOptions {
        format_columns: true,
        format_rows: true,
        ..ProtectionOptions::default()
    };
    sheet.set_landscape().set_print_fit_to_pages(1, 0).set_repeat_rows(0, 0)?;
    sheet.set_freeze_panes(1, 0)?.protect_with_options(&may_resize);
    Ok(())
}

/// About how many lines a text takes in the widest column.
fn lines_of(text: &str) -> usize {
    text.lines().map(|line| line.chars().count().div_ceil(WIDEST_COLUMN).max(1)).sum()
}
