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
        type Cell<'a> = &'a dyn Fn(&Row) -> String;
        let each = |cell: Cell<'_>| Vec::from_iter(study.rows.iter().map(cell));
        let number = |number: Option<f64>| number.map_or(String::new(), |it| it.to_string());
        let label = |row: &Row, is_right| {
            self.labels[usize::from(world.is_positive(study, row.case) != is_right)]
        };
        let person = numbered(study, |row| row.person, |person| self.person(world, person));
        let case = numbered(study, |row| row.case, |case| format!("{}{}", self.case, case + 1));
        let order = numbered(study, |row| row.order, |order| order.to_string());
        let mut columns = Columns::new()
            .with_texts("person", study.rows.iter().map(|row| &person[row.person as usize]))
            .with_texts("case", study.rows.iter().map(|row| &case[row.case as usize]))
            .with_texts("condition", study.rows.iter().map(|row| condition_name(row.condition)));
        columns = with_labels(columns, &study.rows, &label, &|_, row| {
            label(row, row.answer == Answer::Right)
        })
        .with_texts("order", study.rows.iter().map(|row| &order[row.order as usize]));
        if seconds > 0.0 {
            columns = columns.with_texts("seconds", each(&|row| number(row.seconds)));
        }
        if records != Records::Answers {
            let name = if records == Records::Scores { "score" } else { "rating" };
            let numbers =
                study.numbers.iter().map(|&it| number(Some(it).filter(|it| !it.is_nan())));
            columns = columns.with_texts(name, numbers);
        }
        let unless_among = |people: &[u32], row: &Row| {
            if people.binary_search(&row.person).is_ok() { "no" } else { KEPT.1 }.into()
        };
        let group = |row: &Row| {
            let of_person = groups.group_of(Grouped::People, row.person, people);
            let group = of_person.or(groups.group_of(Grouped::Cases, row.case, cases));
            format!("g{}", group.unwrap_or(0) + 1)
        };
        let further: [(bool, &str, Cell<'_>); 5] = [
            (plan == Arrangement::Pairs, "pair", &|row| pair_of(row).to_string()),
            (lost.leaves == Trace::Note, "completed", &|row| unless_among(&study.incomplete, row)),
            (export::is_marked(selected), KEPT.0, &|row| unless_among(&study.left_out, row)),
            (
                groups.count > 0,
                if groups.of == Grouped::People { "site" } else { "template" },
                &group,
            ),
            (plan == Arrangement::PracticeRounds, "phase", &|row| {
                if row.is_practice { "practice" } else { "main" }.into()
            }),
        ];
        let further = further.into_iter().filter(|column| column.0);
        further.fold(columns, |columns, (_, name, cell)| columns.with_texts(name, each(cell)))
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
        let export = Export::new(garbled, &columns.texts("person"), is_among, rng);
        let is_yes = |row: &Row, is_right| world.is_positive(study, row.case) == is_right;
        if garbled.how == Garbling::Rated {
            let label = |row: &Row, is_right| u8::from(is_yes(row, is_right)).to_string();
            // One answer in five is less than sure. A sure "no" is a 1, which is how references say "yes".
            let rating = |place: usize, row: &Row| {
                let (is_right, doubt) =
                    (row.answer == Answer::Right, u8::from(row.order.is_multiple_of(5)));
                match export.marks[place] {
                    true => if is_yes(row, is_right) { 5 - doubt } else { 1 + doubt }.to_string(),
                    false => label(row, is_right),
                }
            };
            columns = with_labels(columns, rows, &label, &rating);
        } else if garbled.how == Garbling::Estimated {
            let label =
                |row: &Row, is_right| (amount(row) + if is_right { 0 } else { 500 }).to_string();
            let estimate = |place: usize, row: &Row| match row.answer == Answer::Right {
                true => (amount(row) + u32::from(export.marks[place])).to_string(),
                false => label(row, false),
            };
            columns = with_labels(columns, rows, &label, &estimate);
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

/// The text of each number from 0 to the greatest that a row has, which many rows then share.
fn numbered(
    study: &DrawnStudy,
    number: fn(&Row) -> u32,
    text: impl Fn(u32) -> String,
) -> Vec<String> {
    (0..=study.rows.iter().map(number).max().unwrap_or(0)).map(text).collect()
}

/// Sets the columns that hold labels. `label` gives the right or the wrong answer to a row's case,
/// and `decision` what was answered in the row with this place.
fn with_labels<T: AsRef<str> + Default>(
    columns: Columns,
    rows: &[Row],
    label: &dyn Fn(&Row, bool) -> T,
    decision: &dyn Fn(usize, &Row) -> T,
) -> Columns {
    let answer = |(place, row): (usize, &Row)| match row.answer {
        Answer::Missing => T::default(),
        _ => decision(place, row),
    };
    columns
        .with_texts("decision", rows.iter().enumerate().map(answer))
        .with_texts("reference", rows.iter().map(|row| label(row, true)))
        .with_texts("output", rows.iter().map(|row| label(row, row.output == Output::Right)))
}

/// Under the plan `pairs`, a person's cases come two by two.
pub(super) fn pair_of(row: &Row) -> u32 {
    row.order.div_ceil(2)
}

/// The number that an estimate of this case should come to.
fn amount(row: &Row) -> u32 {
    1_000 * (row.case + 1)
}

pub(super) fn condition_name(condition: Condition) -> &'static str {
    match condition {
        Condition::With => "with",
        Condition::Without => "without",
    }
}
