//! The random split and order that a study needs, as a sheet for the organiser and one for each person.

mod cases;
mod names;
mod schedule;
mod visibility;
mod workbook;

use std::io::{self, Write};

use self::cases::CaseList;
pub(crate) use self::names::read_names;
use self::schedule::Schedule;
pub(super) use self::schedule::Task;
pub(crate) use self::visibility::Showing;
pub(super) use self::workbook::Workbooks;
use super::StudyDesign;
use crate::base::error::{Error, Result};
use crate::base::spreadsheet::CsvWriter;
use crate::base::wording::counted;
use crate::table::{ReadOptions, Table};

/// What is to be drawn.
pub(crate) struct Draw<'a> {
    pub people: Vec<String>,
    pub design: StudyDesign,
    pub arms: &'a [String],
    pub seed: u64,
    pub showing: Showing,
}

/// Which cases each person of a study decides, in which condition and in what order.
pub struct Assignment {
    people: Vec<String>,
    list: CaseList,
    schedule: Schedule,
    showing: Showing,
    /// Whether the conditions have names of the organiser's own.
    has_arms: bool,
}

/// The columns that the organiser's sheet starts with.
fn own_columns(design: StudyDesign) -> Vec<&'static str> {
    let round = design.repeats_cases().then_some("round");
    ["person"].into_iter().chain(round).chain(["order", "case", "condition", "decision"]).collect()
}

impl Assignment {
    pub(crate) fn new(table: Table, options: &ReadOptions, draw: Draw<'_>) -> Result<Self> {
        let Draw { people, design, arms, seed, showing } = draw;
        let list = CaseList::new(table, options, &own_columns(design))?;
        let schedule = Schedule::new(design, arms, list.table.rows(), seed)?;
        let (shared, what) = match design {
            StudyDesign::Crossed => (list.table.rows(), "cases"),
            StudyDesign::BetweenPeople => (people.len(), "people"),
            StudyDesign::BeforeAfter | StudyDesign::Crossover => (usize::MAX, ""),
        };
        if shared < schedule.arms.len() {
            return Err(Error::new(format!("there are fewer {what} than conditions"))
                .fix(format!("add {what}")));
        }
        Ok(Self { people, list, schedule, showing, has_arms: !arms.is_empty() })
    }

    /// Writes the organiser's sheet as CSV. It has a row for each decision, with the condition, the
    /// reference and every other column of the list of cases.
    pub fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let (list, design) = (&self.list, self.schedule.design);
        let carried = list.output.iter().map(|column| ("output", Some(column)));
        let carried = carried.chain(list.others.iter().map(|column| (column.name(), Some(column))));
        let carried: Vec<_> =
            [("reference", list.reference.as_ref())].into_iter().chain(carried).collect();
        let mut sheet = CsvWriter::new(out);
        sheet.row(own_columns(design).into_iter().chain(carried.iter().map(|column| column.0)))?;
        for (person, name) in self.people.iter().enumerate() {
            for (round, tasks) in (1u32..).zip(self.schedule.tasks(person)) {
                let round = design.repeats_cases().then(|| round.to_string());
                for Task { order, case, arm } in tasks {
                    let own =
                        [&order.to_string(), list.case.text(case), &self.schedule.arms[arm], ""];
                    let carried =
                        carried.iter().map(|(_, column)| column.map_or("", |it| it.text(case)));
                    sheet.row(
                        [&**name].into_iter().chain(round.as_deref()).chain(own).chain(carried),
                    )?;
                }
            }
        }
        sheet.finish()
    }

    /// What was assigned and what the organiser must see to, in whole sentences.
    pub fn remarks(&self) -> Vec<String> {
        let (people, cases) =
            (counted(self.people.len() as u64, "person", "people"), self.list.table.rows());
        let mut remarks = vec![format!(
            "Assigned {cases} cases to each of {people}, in {}.",
            self.schedule.design.in_words()
        )];
        remarks.extend(match self.schedule.design {
            StudyDesign::BeforeAfter => Some("Round 2 shows the output, so give it to a person only when their round 1 is back.".into()),
            StudyDesign::Crossover => Some("Give out one round at a time, and leave long enough between rounds for people to forget the cases.".into()),
            StudyDesign::Crossed | StudyDesign::BetweenPeople => None,
        });
        if self.list.reference.is_none() {
            remarks.push("The list of cases has no `reference`. Fill it in on the organiser's sheet before you analyse the study.".into());
        }
        remarks
    }

    /// The flags that `gate` needs for this study, each after a space.
    pub(crate) fn flags_for_gate(&self) -> String {
        let design = (self.schedule.design == StudyDesign::Crossover)
            .then(|| " --design crossover".to_owned());
        let arms = self.has_arms.then(|| {
            format!(" --arms {}", crate::table::shell_word(&self.schedule.arms.join(",")))
        });
        design.into_iter().chain(arms).collect()
    }
}
