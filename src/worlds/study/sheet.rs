//! A simulated study as the file that its plan and its mistake would leave.

use aided_core::{Answer, Condition, Output, Records, Row};
use aided_sim::study::{Arrangement, DrawnStudy, Mistake, Parameters, StudyWorld};

use crate::table::Columns;

/// What to call people, cases, and the positive and the negative label.
pub(crate) struct Vocabulary {
    pub person: &'static str,
    pub case: &'static str,
    pub labels: [&'static str; 2],
}

/// One line of the file.
#[derive(Clone, Copy)]
struct Line<'a> {
    row: &'a Row,
    is_positive: bool,
    /// Whether the mistake changes how it is written.
    is_marked: bool,
    number: Option<f64>,
}

impl Vocabulary {
    pub(crate) const PLAIN: Self = Self { person: "p", case: "c", labels: ["yes", "no"] };

    pub(crate) fn columns(&self, world: &StudyWorld, study: &DrawnStudy) -> Columns {
        let Parameters { mistake, plan, records, seconds, .. } = *world.parameters();
        let once = study.rows.iter().enumerate().map(|(place, row)| Line {
            row,
            is_positive: world.is_positive(study, row.case),
            is_marked: study.marked.get(place) == Some(&true),
            number: study.numbers.get(place).copied().filter(|number| !number.is_nan()),
        });
        let lines: Vec<Line<'_>> = match mistake {
            // Only the second copy of a row is miswritten.
            Mistake::TwoIds => {
                let first = once.clone().map(|line| Line { is_marked: false, ..line });
                first.chain(once.filter(|line| line.is_marked)).collect()
            }
            _ => once.collect(),
        };
        let each =
            |cell: &dyn Fn(Line<'_>) -> String| Vec::from_iter(lines.iter().map(|&it| cell(it)));
        let number = |number: Option<f64>| number.map_or(String::new(), |it| it.to_string());
        let person = |Line { row, is_marked, .. }: Line<'_>| match mistake {
            Mistake::TwoIds => format!("{}{}", if is_marked { "0" } else { "" }, row.person + 1),
            _ => format!("{}{}", self.person, row.person + 1),
        };
        let order = if mistake == Mistake::OrderUnread { "trial" } else { "order" };
        let mut columns = Columns::new()
            .with("person", each(&person))
            .with("case", each(&|it| format!("{}{}", self.case, it.row.case + 1)))
            .with("condition", lines.iter().map(|it| condition_name(it.row.condition)))
            .with("decision", each(&|it| self.decision(mistake, it)))
            .with("reference", each(&|it| self.label(mistake, it, true)))
            .with("output", each(&|it| self.label(mistake, it, it.row.output == Output::Right)))
            .with(order, lines.iter().map(|it| it.row.order));
        type Cell<'a> = &'a dyn Fn(Line<'_>) -> String;
        let further: [(bool, &str, Cell<'_>); 5] = [
            (seconds > 0.0, "seconds", &|it| number(it.row.seconds)),
            (records == Records::Scores, "score", &|it| number(it.number)),
            (records == Records::Ratings, "rating", &|it| number(it.number)),
            (mistake == Mistake::StoppedEarly, "completed", &|it| {
                if it.is_marked { "no" } else { "yes" }.into()
            }),
            (plan == Arrangement::PracticeRounds, "phase", &|it| {
                if it.row.is_practice { "practice" } else { "main" }.into()
            }),
        ];
        for (_, name, cell) in further.into_iter().filter(|column| column.0) {
            columns = columns.with(name, each(cell));
        }
        columns
    }

    /// The right or the wrong answer to a line's case, as a reference or an output is written.
    fn label(&self, mistake: Mistake, line: Line<'_>, is_right: bool) -> String {
        match mistake {
            Mistake::Ratings => u8::from(line.is_positive == is_right).to_string(),
            Mistake::Estimates => (amount(line.row) + if is_right { 0 } else { 500 }).to_string(),
            _ => self.labels[usize::from(line.is_positive != is_right)].into(),
        }
    }

    fn decision(&self, mistake: Mistake, line: Line<'_>) -> String {
        let is_right = line.row.answer == Answer::Right;
        let either =
            |yes: &str, no: &str| if line.is_positive == is_right { yes } else { no }.to_owned();
        match (mistake, line.is_marked) {
            _ if line.row.answer == Answer::Missing => String::new(),
            (Mistake::YAndYes, true) => either("Y", "N"),
            (Mistake::TimeoutWord, true) => "timeout".into(),
            // One answer in five is less than sure. A sure "no" is a 1, which is how references say "yes".
            (Mistake::Ratings, true) if line.row.order.is_multiple_of(5) => either("4", "2"),
            (Mistake::Ratings, true) => either("5", "1"),
            (Mistake::Estimates, true) => (amount(line.row) + 1).to_string(),
            _ => self.label(mistake, line, is_right),
        }
    }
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
