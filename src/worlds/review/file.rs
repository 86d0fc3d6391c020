//! The world `review_file`: each drawn log as the text that its plan and its mistake would leave.

use aided_core::{Rng, Seed};
use aided_sim::mistakes::Among;
use aided_sim::review::file::{Arrangement, Author, LogRow, Mistakes, Parameters, ReviewFileWorld};
use jiff::ToSpan;

use super::{START, value};
use crate::audit::{
    self, Description, IntervalCheck, Promise, Refusal, parameters_of, parse_parameters,
};
use crate::base::error::Result;
use crate::measure::{Entry, Metric};
use crate::review::catalogue::CATALOGUE;
use crate::review::{LogFile, LogOptions};
use crate::table::Columns;
use crate::worlds::export::{self, Export};
use crate::worlds::{BuiltIn, World};

/// The column that marks a selection of items, and its value for those that stay.
const CLOSED: (&str, &str) = ("ticket_state", "closed");

impl BuiltIn for ReviewFileWorld {
    fn defaults(_: &str) -> audit::Parameters {
        parameters_of(&Parameters::default())
    }

    fn new(_: &str, given: &audit::Parameters) -> Result<Self, Refusal> {
        Ok(Self::new(parse_parameters(given)?)?)
    }

    fn complete(_: &str, check: &mut IntervalCheck) -> Result<()> {
        check.complete_for_deciding(&Entry::find(&CATALOGUE, &check.metric)?.metric)
    }
}

impl World for ReviewFileWorld {
    type Source = LogFile;
    type Drawn = Vec<LogRow>;
    const UNIT: &str = "item";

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

    fn columns(&self, rows: &Vec<LogRow>, rng: &mut Rng) -> Columns {
        let (columns, garbled) = (columns(self, rows), &self.mistakes().garbled);
        let is_among = |row: usize| {
            garbled.among.has(if rows[row].planted { Among::Planted } else { Among::Real })
        };
        let export = Export::new(garbled, (&columns, "item"), is_among, rng);
        export.spoil(columns, &["reviewer"])
    }

    fn may_be_unreadable(&self) -> bool {
        *self.mistakes() != Mistakes::default()
    }

    fn options(&self, rows: &Vec<LogRow>) -> LogOptions {
        let items = rows.chunk_by(|a, b| a.item == b.item).map(|item| item[0]);
        let ids = items.filter(|row| row.is_reopened).map(|row| (row.item + 1).to_string());
        let mut options = LogOptions::default();
        options.read.filters = export::filters(&self.mistakes().selected, CLOSED, "item", ids);
        options
    }
}

fn columns(world: &ReviewFileWorld, rows: &[LogRow]) -> Columns {
    let (plan, Mistakes { second_look, selected, .. }) =
        (world.parameters().plan, world.mistakes());
    let reviewer = |row: &LogRow| match row.author {
        Author::Reviewer(number) => format!("r{}", number + 1),
        Author::Respelled(number) => format!("R{}", number + 1),
        Author::Checker => "qa".into(),
    };
    let truth = |key: u32| ["false", "true"][key as usize];
    let mut columns = Columns::new()
        .with("item", rows.iter().map(|row| row.item + 1))
        .with_texts("reviewer", rows.iter().map(reviewer))
        .with_keys("action", rows.iter().map(|row| row.rejects), |it| {
            ["approve", "reject"][it as usize]
        })
        .with_keys("planted", rows.iter().map(|row| row.planted), truth)
        .with_keys("error", rows.iter().map(|row| row.error), truth);
    if plan == Arrangement::DatesOnly || second_look.listed_first > 0.0 {
        let day = |row: &LogRow| ((START + row.time) / 86_400) as i64;
        let date = |row| jiff::civil::date(1970, 1, 1).saturating_add(day(row).days());
        columns = columns.with("time", rows.iter().map(date));
    } else if plan != Arrangement::NoTimes {
        columns = columns.with("time", rows.iter().map(|row| START + row.time));
    }
    if plan == Arrangement::TwoDesks {
        columns = columns
            .with("desk", rows.iter().map(|row| if row.is_at_second_desk { "b" } else { "a" }));
    }
    if export::is_marked(selected) {
        columns = columns.with(
            CLOSED.0,
            rows.iter().map(|row| if row.is_reopened { "reopened" } else { CLOSED.1 }),
        );
    }
    columns
}
