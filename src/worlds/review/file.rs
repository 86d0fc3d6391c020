//! The world `review_file`: each drawn log as the text that its plan and its mistake would leave.

use aided_core::Seed;
use aided_sim::review::file::{Arrangement, Author, LogRow, Mistake, Parameters, ReviewFileWorld};
use jiff::ToSpan;

use super::{START, value};
use crate::audit::{self, Description, IntervalCheck, Promise, Refusal, parse_parameters};
use crate::base::error::Result;
use crate::measure::{Entry, Metric};
use crate::review::catalogue::CATALOGUE;
use crate::review::{LogFile, LogOptions};
use crate::table::Columns;
use crate::worlds::World;

impl World for ReviewFileWorld {
    type Source = LogFile;
    type Drawn = Vec<LogRow>;
    const UNIT: &str = "item";

    fn new(_: &str, given: &audit::Parameters) -> Result<Self, Refusal> {
        Ok(Self::new(parse_parameters(given)?)?)
    }

    fn complete(_: &str, check: &mut IntervalCheck) -> Result<()> {
        check.complete_for_deciding(&Entry::find(&CATALOGUE, &check.metric)?.metric)
    }

    fn describe(&self) -> Description {
        Description::of(self.parameters())
    }

    fn claim(&self, check: &IntervalCheck) -> Option<Promise> {
        value(&self.truth(), check.catalogued?).is_finite().then_some(Promise::Coverage)
    }

    fn size(&self) -> (u32, u64) {
        let items = self.parameters().items + self.parameters().planted;
        (items, items.into())
    }

    fn seconds_for_a_row(&self) -> f64 {
        1.5e-6
    }

    fn draw(&self, seed: &Seed, replication: u64) -> Vec<LogRow> {
        self.draw(&mut seed.stream(replication))
    }

    fn truth(&self, _: &Vec<LogRow>, metric: &Metric) -> f64 {
        value(&self.truth(), metric)
    }

    fn columns(&self, rows: &Vec<LogRow>) -> Columns {
        columns(self.parameters(), rows)
    }

    fn options(&self, _: &Vec<LogRow>) -> LogOptions {
        LogOptions::default()
    }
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
    if plan == Arrangement::DatesOnly || mistake == Mistake::TiedDates {
        let day = |row: &LogRow| ((START + row.time) / 86_400) as i64;
        let date = |row| jiff::civil::date(1970, 1, 1).saturating_add(day(row).days());
        columns = columns.with("time", rows.iter().map(date));
    } else if plan != Arrangement::NoTimes {
        columns = columns.with("time", rows.iter().map(|row| START + row.time));
    }
    match (plan, mistake) {
        (Arrangement::TwoDesks, _) => columns.with("desk", marks("b", "a")),
        (_, Mistake::Reopened) => columns.with("ticket_state", marks("reopened", "closed")),
        _ => columns,
    }
}
