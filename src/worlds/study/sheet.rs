//! A simulated study as the file that its plan and its mistake would leave.

use aided_core::{Answer, Condition, Output, Records, Rng, Row};
use aided_sim::mistakes::{Among, Garbling, Trace};
use aided_sim::study::{Arrangement, DrawnStudy, Grouped, Mistakes, Parameters, StudyWorld};

use crate::table::{Columns, Filter};
use crate::worlds::export::{self, Export};

/// The column that marks a selection of people, and its value for those who stay.
const KEPT: (&str, &str) = ("kept", "yes");

/// What to call people, cases, and the positive and the negative label.
pub(crate) struct Vocabulary {
    pub person: &'static str,
    pub case: &'static str,
    pub labels: [&'static str; 2],
}

impl Vocabulary {
    pub(crate) const PLAIN: Self = Self { person: "p", case: "c", labels: ["yes", "no"] };

    /// The file before any column is garbled.
    pub(crate) fn columns(&self, world: &StudyWorld, study: &DrawnStudy) -> Columns {
        let Parameters { plan, records, seconds, people, cases, .. } = *world.parameters();
        let Mistakes { lost, groups, selected, .. } = world.mistakes();
        let (rows, classes) = (study.rows.iter(), classes(world, study));
        let number = |number: Option<f64>| number.map_or(String::new(), |it| it.to_string());
        let label = |row: &Row, is_right| u32::from(classes[row.case as usize] != is_right);
        let mut columns = Columns::new()
            .with_keys("person", rows.clone().map(|row| row.person), |it| self.person(world, it))
            .with_keys("case", rows.clone().map(|row| row.case), |it| {
                format!("{}{}", self.case, it + 1)
            })
            .with_keys("condition", rows.clone().map(|row| row.condition as u32), |it| {
                condition_name([Condition::Without, Condition::With][it as usize])
            });
        let decision = |_, row: &Row| label(row, row.answer == Answer::Right);
        columns = with_labels(columns, &study.rows, label, decision, |it| {
            self.labels[it as usize].into()
        })
        .with_keys("order", rows.clone().map(|row| row.order), |it| it.to_string());
        if seconds > 0.0 {
            columns = columns.with_texts("seconds", rows.clone().map(|row| number(row.seconds)));
        }
        if records != Records::Answers {
            let name = if records == Records::Scores { "score" } else { "rating" };
            let numbers =
                study.numbers.iter().map(|&it| number(Some(it).filter(|it| !it.is_nan())));
            columns = columns.with_texts(name, numbers);
        }
        if plan == Arrangement::Pairs {
            columns = columns.with_keys("pair", rows.clone().map(pair_of), |it| it.to_string());
        }
        for (is_there, name, people) in [
            (lost.leaves == Trace::Note, "completed", &study.incomplete),
            (export::is_marked(selected), KEPT.0, &study.left_out),
        ] {
            if is_there {
                let are_among = rows.clone().map(|row| people.binary_search(&row.person).is_ok());
                columns = columns.with_keys(name, are_among, |it| [KEPT.1, "no"][it as usize]);
            }
        }
        if groups.count > 0 {
            let group = |row: &Row| {
                let of_person = groups.group_of(Grouped::People, row.person, people);
                of_person.or(groups.group_of(Grouped::Cases, row.case, cases)).unwrap_or(0)
            };
            let name = if groups.of == Grouped::People { "site" } else { "template" };
            columns = columns.with_keys(name, rows.clone().map(group), |it| format!("g{}", it + 1));
        }
        if plan == Arrangement::PracticeRounds {
            let phases = rows.map(|row| row.is_practice);
            columns = columns.with_keys("phase", phases, |it| ["main", "practice"][it as usize]);
        }
        columns
    }

    /// The file as it is exported.
    pub(super) fn exported(
        &self,
        world: &StudyWorld,
        study: &DrawnStudy,
        rng: &mut Rng,
    ) -> Columns {
        let (mut columns, garbled, rows) =
            (self.columns(world, study), &world.mistakes().garbled, &study.rows);
        let is_among = |row: usize| {
            garbled.among.has(if rows[row].condition == Condition::With {
                Among::With
            } else {
                Among::Without
            })
        };
        let export = Export::new(garbled, (&columns, "person"), is_among, rng);
        if garbled.how == Garbling::Rated {
            let classes = classes(world, study);
            let is_yes = |row: &Row, is_right| classes[row.case as usize] == is_right;
            let label = |row: &Row, is_right| u32::from(is_yes(row, is_right));
            // One answer in five is less than sure. A sure "no" is a 1, which is how references say "yes".
            let rating = |place: usize, row: &Row| {
                let (is_right, doubt) =
                    (row.answer == Answer::Right, u32::from(row.order.is_multiple_of(5)));
                match export.marks[place] {
                    true if is_yes(row, is_right) => 5 - doubt,
                    true => 1 + doubt,
                    false => label(row, is_right),
                }
            };
            columns = with_labels(columns, rows, label, rating, |it| it.to_string());
        } else if garbled.how == Garbling::Estimated {
            // Each case has an amount of its own, which an answer gives exactly, nearly, or far too high.
            const EXCESSES: [u32; 3] = [0, 1, 500];
            let label = |row: &Row, is_right| 3 * row.case + if is_right { 0 } else { 2 };
            let estimate = |place: usize, row: &Row| match row.answer == Answer::Right {
                true => label(row, true) + u32::from(export.marks[place]),
                false => label(row, false),
            };
            let amount =
                |key: u32| (1_000 * (key / 3 + 1) + EXCESSES[key as usize % 3]).to_string();
            columns = with_labels(columns, rows, label, estimate, amount);
        }
        export.spoil(columns, &["person", "condition"])
    }

    /// The filters with which the file's owner would read it.
    pub(super) fn filters(&self, world: &StudyWorld, study: &DrawnStudy) -> Vec<Filter> {
        let ids = study.left_out.iter().map(|&person| self.person(world, person));
        export::filters(&world.mistakes().selected, KEPT, "person", ids)
    }

    /// Ids that are to be garbled are bare numbers, which a spreadsheet can pad.
    fn person(&self, world: &StudyWorld, person: u32) -> String {
        let start = if world.mistakes().garbled.column == "person" { "" } else { self.person };
        format!("{start}{}", person + 1)
    }
}

/// Whether each case is positive, up to the last that a row has.
pub(super) fn classes(world: &StudyWorld, study: &DrawnStudy) -> Vec<bool> {
    let last = study.rows.iter().map(|row| row.case).max().unwrap_or(0);
    (0..=last).map(|case| world.is_positive(study, case)).collect()
}

/// Sets the columns that hold labels. `label` gives the key of the right or the wrong answer to a
/// row's case, and `decision` that of what was answered in the row with this place.
fn with_labels(
    columns: Columns,
    rows: &[Row],
    label: impl Fn(&Row, bool) -> u32,
    decision: impl Fn(usize, &Row) -> u32,
    text: impl Fn(u32) -> String,
) -> Columns {
    let answer = |(place, row): (usize, &Row)| match row.answer {
        Answer::Missing => 0,
        _ => 1 + decision(place, row),
    };
    let unless_missing = |key: u32| key.checked_sub(1).map_or_else(String::new, &text);
    columns
        .with_keys("decision", rows.iter().enumerate().map(answer), unless_missing)
        .with_keys("reference", rows.iter().map(|row| label(row, true)), &text)
        .with_keys("output", rows.iter().map(|row| label(row, row.output == Output::Right)), &text)
}

/// Under the plan `pairs`, a person's cases come two by two.
pub(super) fn pair_of(row: &Row) -> u32 {
    row.order.div_ceil(2)
}

pub(super) fn condition_name(condition: Condition) -> &'static str {
    match condition {
        Condition::With => "with",
        Condition::Without => "without",
    }
}
