//! The world `study_file`: each drawn study as the text that its mistake would leave.

use std::io::{self, Write};

use aided_sim::study::Row;
use aided_sim::study::file::{DrawnFile, Mistake, Parameters, Plan, StudyFileWorld};
use aided_sim::{Answer, Invalid, Output, Seed};

use super::catalogue::entry;
use super::sheet::condition_name;
use super::world::{seconds_through_gate, value};
use super::{Study, StudyFile, StudyOptions};
use crate::audit::{FileWorld, Gates, TrialOutcome};
use crate::base::error::Result;
use crate::measure::Metric;
use crate::table::Columns;

/// How many times as long the gate takes when a file goes through the reader.
const COST_OF_TEXT: f64 = 10.0;

impl FileWorld for StudyFileWorld {
    const NAME: &str = "study_file";
    const HAS_KINDS: bool = true;
    type Parameters = Parameters;

    fn metric(name: &str) -> Result<&'static Metric> {
        entry(name).map(|entry| &entry.metric)
    }

    fn from_parameters(parameters: Parameters) -> Result<Self, Invalid> {
        Self::new(parameters)
    }

    fn parameters(&self) -> &Parameters {
        self.parameters()
    }

    fn has_truth_of(&self, metric: &Metric) -> bool {
        entry(metric.name).is_ok_and(|entry| self.truth(entry.quantity).is_some())
    }

    fn seconds(&self) -> f64 {
        let parameters = self.parameters();
        let factor = if shows_only_in_text(parameters) { COST_OF_TEXT } else { 1.0 };
        factor * seconds_through_gate(parameters.people, parameters.cases)
    }

    fn write(&self, seed: &Seed, replication: u64, out: &mut dyn Write) -> io::Result<()> {
        columns(self.parameters(), &self.draw(&mut seed.stream(replication))).write_csv(out)
    }

    fn through_gate(
        &self,
        seed: &Seed,
        replication: u64,
        gates: &Gates,
    ) -> Result<Vec<TrialOutcome>> {
        let file = self.draw(&mut seed.stream(replication));
        let truth = |metric: &Metric| {
            let truth = self.truth(entry(metric.name)?.quantity);
            Ok(truth.map_or(f64::NAN, |truth| value(truth, file.gain_of_these_people)))
        };
        if !shows_only_in_text(self.parameters()) && !gates.need_text() {
            return gates.on_evidence(Study::simulated(&file.rows), truth);
        }
        let options = StudyOptions::default();
        let table = columns(self.parameters(), &file).to_table(&options.read)?;
        gates.on_text::<StudyFile>(&table, &options, truth)
    }
}

/// Whether the file has a spelling, a name or a column that the typed table cannot hold.
fn shows_only_in_text(parameters: &Parameters) -> bool {
    use Mistake::*;
    let is_in_the_rows = matches!(
        parameters.mistake,
        None | RowsTimedOut | QuitBeforeAided | WarmUp | MostlyBlocked | EasySplit
    );
    !is_in_the_rows || parameters.plan == Plan::PracticeRounds
}

fn columns(parameters: &Parameters, file: &DrawnFile) -> Columns {
    let Parameters { mistake, plan, cases, .. } = *parameters;
    let once = file.rows.iter().zip(file.marked.iter().copied());
    let rows: Vec<(&Row, bool)> = match mistake {
        // Only the second copy of a row is miswritten.
        Mistake::TwoIds => {
            once.clone().map(|(row, _)| (row, false)).chain(once.filter(|it| it.1)).collect()
        }
        _ => once.collect(),
    };
    let each = |cell: &dyn Fn(&Row, bool) -> String| -> Vec<String> {
        rows.iter().map(|&(row, is_marked)| cell(row, is_marked)).collect()
    };
    let person = |row: &Row, is_marked| match mistake {
        Mistake::TwoIds => format!("{}{}", if is_marked { "0" } else { "" }, row.person + 1),
        _ => format!("p{}", row.person + 1),
    };
    let order = if mistake == Mistake::OrderUnread { "trial" } else { "order" };
    let mut columns = Columns::new()
        .with("person", each(&person))
        .with("case", each(&|row, _| format!("c{}", row.case + 1)))
        .with("condition", rows.iter().map(|(row, _)| condition_name(row.condition)))
        .with("decision", each(&|row, is_marked| decision(mistake, row, is_marked)))
        .with("reference", each(&|row, _| label(mistake, row, true)))
        .with("output", each(&|row, _| label(mistake, row, row.output == Output::Right)))
        .with(order, rows.iter().map(|(row, _)| row.order));
    if mistake == Mistake::StoppedEarly {
        columns =
            columns.with("completed", rows.iter().map(|row| if row.1 { "no" } else { "yes" }));
    }
    if plan == Plan::PracticeRounds {
        let phase =
            |row: &Row| if row.order <= plan.practice_rounds(cases) { "practice" } else { "main" };
        columns = columns.with("phase", rows.iter().map(|(row, _)| phase(row)));
    }
    columns
}

/// Every second case has the reference "yes".
fn says_yes(row: &Row, is_right: bool) -> bool {
    row.case.is_multiple_of(2) == is_right
}

/// The number that an estimate of this case should come to.
fn amount(row: &Row) -> u32 {
    1_000 * (row.case + 1)
}

/// The right or the wrong answer to a row's case, as a reference or an output is written.
fn label(mistake: Mistake, row: &Row, is_right: bool) -> String {
    match mistake {
        Mistake::Ratings => u8::from(says_yes(row, is_right)).to_string(),
        Mistake::Estimates => (amount(row) + if is_right { 0 } else { 500 }).to_string(),
        _ => if says_yes(row, is_right) { "yes" } else { "no" }.into(),
    }
}

fn decision(mistake: Mistake, row: &Row, is_marked: bool) -> String {
    let is_right = row.answer == Answer::Right;
    let either = |yes: &str, no: &str| if says_yes(row, is_right) { yes } else { no }.to_owned();
    match (mistake, is_marked) {
        (Mistake::YAndYes, true) => either("Y", "N"),
        (Mistake::TimeoutWord, true) => "timeout".into(),
        // One answer in five is less than sure. A sure "no" is a 1, which is how references say "yes".
        (Mistake::Ratings, true) if row.order.is_multiple_of(5) => either("4", "2"),
        (Mistake::Ratings, true) => either("5", "1"),
        (Mistake::Estimates, true) => (amount(row) + 1).to_string(),
        _ => label(mistake, row, is_right),
    }
}
