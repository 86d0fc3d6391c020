//! One .xlsx workbook for each person and round.

use foldhash::HashSet;
use rust_xlsxwriter::{DataValidation, Formula, XlsxError};

use super::visibility::Shown;
use super::{Assignment, DIGEST_COLUMN, Task, answers, layout};
use crate::base::error::{Error, Result};
use crate::base::spreadsheet::{new_workbook, text_format};
use crate::base::wording::thousands;
use crate::table::{BadRows, listed, quoted};

const MOST_WORKBOOKS: usize = 10_000;
/// A cell of a workbook holds no more.
const MOST_CHARACTERS: usize = 32_767;

/// People's sheets, ready to be made.
pub(crate) struct Workbooks<'a> {
    assignment: &'a Assignment,
    shown: Vec<Shown<'a>>,
    answers: Vec<&'a str>,
}

impl<'a> Workbooks<'a> {
    pub(crate) fn new(assignment: &'a Assignment) -> Result<Self> {
        let Assignment { people, list, schedule, showing, .. } = assignment;
        if people.len() * schedule.rounds() > MOST_WORKBOOKS {
            return Err(Error::new(format!(
                "that would be more than {} sheets",
                thousands(MOST_WORKBOOKS as u64)
            ))
            .fix("leave out --sheets, and load the organiser's sheet into a survey tool"));
        }
        let answers = answers::offered(showing, list)?;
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
        Ok(Self { assignment, shown, answers })
    }

    /// A name for each workbook that is safe in any folder, and differs from the others in any letter case.
    pub(crate) fn file_names(&self) -> Vec<String> {
        let (rounds, mut taken) = (self.assignment.schedule.rounds(), HashSet::default());
        let of_person = |name: &String| {
            let words: Vec<&str> =
                name.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty()).collect();
            let mut stem: String = words.join("-").chars().take(50).collect();
            while stem.is_empty() || is_device(&stem) || !taken.insert(stem.to_lowercase()) {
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
    pub(crate) fn contents(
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
        let Assignment { list, schedule, has_arms, seal, .. } = self.assignment;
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
                    &schedule.arms.names[task.arm]
                } else {
                    ["alone", "with the AI"][task.arm]
                }
            };
            columns.push(("how to decide", each(&how)));
        }
        columns
            .extend(seal.iter().map(|[_, digest]| (DIGEST_COLUMN, vec![&**digest; tasks.len()])));
        columns.push(("decision", each(&|task| answer(task).unwrap_or_default())));

        let mut workbook = new_workbook()?;
        let sheet = workbook.add_worksheet().set_name("cases")?;
        layout::fill(sheet, &columns)?;
        if !self.answers.is_empty() {
            let choices = DataValidation::new()
                .allow_list_formula(Formula::new(format!(
                    "=answers!$A$1:$A${}",
                    self.answers.len()
                )))
                .set_error_message("Choose an answer from the list.")?;
            let last = columns.len() as u16 - 1;
            sheet.add_data_validation(1, last, tasks.len() as u32, last, &choices)?;
            workbook
                .add_worksheet()
                .set_name("answers")?
                .set_hidden(true)
                .write_column_with_format(0, 0, self.answers.iter().copied(), &text_format())?;
        }
        workbook.save_to_buffer()
    }

    pub(super) fn remarks(&self) -> Vec<String> {
        let names = |is_always: bool| {
            let shown = self
                .shown
                .iter()
                .filter(move |it| it.in_arms.iter().all(|&seen| seen) == is_always);
            listed(shown.map(|it| it.name), 12)
        };
        let list = &self.assignment.list;
        let too_long = (0..list.table.rows())
            .filter(|&row| !self.shown.iter().all(|it| layout::fits_a_row(it.column.text(row))));
        let hidden = list.others.iter().map(|column| column.name());
        let hidden = listed(hidden.filter(|name| self.shown.iter().all(|it| it.name != *name)), 12);
        let remarks = [
            ("With every case, people see", names(true), "."),
            ("Only in an aided condition, they see", names(false), "."),
            (
                "They never see the reference, nor",
                hidden,
                ". Name the columns to show with --show and --show-with-output.",
            ),
            (
                "A row is too small to show all the text of",
                listed(too_long.map(|row| list.case.text(row)), 5),
                ", since Excel makes none taller than 409 points. Split the text over several columns, or tell people to read it in the formula bar.",
            ),
            ("They choose among", listed(&self.answers, 12), "."),
        ];
        let remarks = remarks.into_iter().filter(|remark| !remark.1.is_empty());
        let unlisted = self
            .answers
            .is_empty()
            .then(|| "People type their answers, since the cases share no short list of labels. To offer a list, give --answers.".into());
        remarks.map(|(start, names, end)| format!("{start} {names}{end}")).chain(unlisted).collect()
    }
}

/// Windows keeps these names for devices, whatever ending they have.
fn is_device(stem: &str) -> bool {
    let (stem, is_numbered) = (stem.to_lowercase(), |rest: &str| {
        rest.chars().count() == 1 && rest.starts_with(char::is_numeric)
    });
    ["con", "prn", "aux", "nul"].contains(&&*stem)
        || ["com", "lpt"].iter().any(|port| stem.strip_prefix(port).is_some_and(is_numbered))
}
