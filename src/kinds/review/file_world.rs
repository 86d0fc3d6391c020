//! The world `review_file`: each drawn log as the text that its plan and its mistake would leave.

use std::io::{self, Write};

use aided_sim::review::file::{Author, LogRow, Mistake, Parameters, Plan, ReviewFileWorld};
use aided_sim::{Invalid, Seed};
use jiff::ToSpan;

use super::catalogue::CATALOGUE;
use super::world::{START, value};
use super::{LogFile, LogOptions};
use crate::audit::{FileWorld, Gates, TrialOutcome};
use crate::base::error::Result;
use crate::measure::{Entry, Metric};
use crate::table::Columns;

impl FileWorld for ReviewFileWorld {
    const NAME: &str = "review_file";
    type Parameters = Parameters;

    fn metric(name: &str) -> Result<&'static Metric> {
        Entry::find(&CATALOGUE, name).map(|entry| &entry.metric)
    }

    fn from_parameters(parameters: Parameters) -> Result<Self, Invalid> {
        Self::new(parameters)
    }

    fn parameters(&self) -> &Parameters {
        self.parameters()
    }

    fn has_truth_of(&self, metric: &Metric) -> bool {
        truth_of(self, metric).is_ok_and(f64::is_finite)
    }

    fn seconds(&self) -> f64 {
        1e-4 + 1.5e-6 * f64::from(self.parameters().items + self.parameters().planted)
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
        let (rows, options) = (self.draw(&mut seed.stream(replication)), LogOptions::default());
        let table = columns(self.parameters(), &rows).to_table(&options.read)?;
        gates.on_text::<LogFile>(&table, &options, |metric| truth_of(self, metric))
    }
}

fn truth_of(world: &ReviewFileWorld, metric: &Metric) -> Result<f64> {
    Ok(value(&world.truth(), Entry::find(&CATALOGUE, metric.name)?.quantity))
}

fn columns(&Parameters { plan, mistake, .. }: &Parameters, rows: &[LogRow]) -> Columns {
    let reviewer = |row: &LogRow| match row.author {
        Author::Reviewer(number) => format!("r{}", number + 1),
        Author::Respelled(number) => format!("R{}", number + 1),
        Author::Checker => "qa".into(),
    };
    let marks = |yes, no| rows.iter().map(move |row| if row.is_marked { yes } else { no });
    let mut columns = Columns::new()
        .with("item", rows.iter().map(|row| row.item + 1))
        .with("reviewer", rows.iter().map(reviewer))
        .with("action", rows.iter().map(|row| if row.rejects { "reject" } else { "approve" }))
        .with("planted", rows.iter().map(|row| row.planted))
        .with("error", rows.iter().map(|row| row.error));
    if plan == Plan::DatesOnly || mistake == Mistake::TiedDates {
        let day = |row: &LogRow| ((START + row.time) / 86_400) as i64;
        let date = |row| jiff::civil::date(1970, 1, 1).saturating_add(day(row).days());
        columns = columns.with("time", rows.iter().map(date));
    } else if plan != Plan::NoTimes {
        columns = columns.with("time", rows.iter().map(|row| START + row.time));
    }
    match (plan, mistake) {
        (Plan::TwoDesks, _) => columns.with("desk", marks("b", "a")),
        (_, Mistake::Reopened) => columns.with("ticket_state", marks("reopened", "closed")),
        _ => columns,
    }
}
