//! The world `label_file`: each drawn sheet as the text that its plan or its mistake would leave.

use std::num::NonZeroU32;

use aided_core::Seed;
use aided_sim::labels::GATE;
use aided_sim::labels::file::{
    Arrangement, DrawnSheet, LabelFileWorld, Mistake, Parameters, Rater,
};

use super::{numbered_label, value};
use crate::audit::{self, Description, IntervalCheck, Promise, Refusal, parse_parameters};
use crate::base::error::Result;
use crate::labels::catalogue::{CATALOGUE, Quantity};
use crate::labels::{SheetFile, SheetOptions};
use crate::measure::{Entry, Metric};
use crate::table::{Columns, List};
use crate::worlds::World;

impl World for LabelFileWorld {
    type Source = SheetFile;
    type Drawn = DrawnSheet;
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
        truth_of(self, check.catalogued?).map(|_| Promise::Coverage)
    }

    fn size(&self) -> (u32, u64) {
        (self.parameters().items, 4 * u64::from(self.parameters().items))
    }

    fn draw(&self, seed: &Seed, replication: u64) -> DrawnSheet {
        self.draw(&mut seed.stream(replication))
    }

    fn truth(&self, _: &DrawnSheet, metric: &Metric) -> f64 {
        truth_of(self, metric).unwrap_or(f64::NAN)
    }

    fn columns(&self, sheet: &DrawnSheet) -> Columns {
        columns(self, sheet)
    }

    fn options(&self, sheet: &DrawnSheet) -> SheetOptions {
        let sound = self.sound();
        // `--gates` may name only a label that somebody gave.
        let mut ratings = sheet.items.iter().flat_map(|item| &item.ratings);
        let has_gate = ratings.any(|(_, labels)| labels >> GATE & 1 == 1);
        SheetOptions {
            multi_label: sound.multi_label,
            gates: has_gate.then(|| List(vec![numbered_label(GATE)])),
            max_labels: NonZeroU32::new(sound.labels),
            // With no roles, the model and the key count as people.
            max_raters: NonZeroU32::new(sound.people + if sheet.has_roles { 0 } else { 2 }),
            ..SheetOptions::default()
        }
    }
}

fn truth_of(world: &LabelFileWorld, metric: &Metric) -> Option<f64> {
    match Entry::find(&CATALOGUE, metric.name).ok()?.quantity {
        // The model is run once, and the truth of a dispute depends on who rated the item.
        Quantity::RunStability | Quantity::KeyDisputed => None,
        quantity => value(world.truth(), world.sound().people, quantity),
    }
}

/// A rater's name and role.
fn identity(rater: Rater) -> (&'static str, &'static str) {
    match rater {
        Rater::Person(number) => (["ann", "bob", "cy"][number as usize], "human"),
        Rater::Model => ("model", "model"),
        Rater::SecondModel => ("new-model", "model"),
        Rater::Key => ("key", "key"),
    }
}

fn columns(world: &LabelFileWorld, sheet: &DrawnSheet) -> Columns {
    let Parameters { plan, mistake, labels, .. } = *world.parameters();
    let names: Vec<String> = (0..labels).map(numbered_label).collect();
    let name = |bits: u64| names.get(bits.trailing_zeros() as usize).map_or("", String::as_str);
    if matches!(plan, Arrangement::Wide | Arrangement::Rotating | Arrangement::NoKey)
        || matches!(
            mistake,
            Mistake::ModelBlank
                | Mistake::RaterSkips
                | Mistake::JudgeBlank
                | Mistake::LonePersonSkips
        )
    {
        let items = Columns::new().with("item", 1..=sheet.items.len());
        return sheet.items[0].ratings.iter().enumerate().fold(
            items,
            |columns, (place, rating)| {
                let cells = sheet.items.iter().map(|item| name(item.ratings[place].1));
                columns.with(identity(rating.0).0, cells)
            },
        );
    }
    let mut rows = Vec::new();
    for (item, drawn) in sheet.items.iter().enumerate() {
        for &(rater, bits) in &drawn.ratings {
            let given = (0..labels).map(|label| bits & 1 << label).filter(|&bit| bit != 0);
            rows.extend(given.chain((bits == 0).then_some(0)).map(|bit| (item, rater, bit)));
        }
    }
    let mut columns = Columns::new()
        .with("item", rows.iter().map(|row| row.0 + 1))
        .with("rater", rows.iter().map(|row| identity(row.1).0))
        .with("label", rows.iter().map(|row| name(row.2)));
    if sheet.has_roles {
        columns = columns.with("role", rows.iter().map(|row| identity(row.1).1));
    }
    let marks =
        |yes, no| rows.iter().map(move |row| if sheet.items[row.0].is_marked { yes } else { no });
    match (world.batch_size(), plan, mistake) {
        (Some(size), ..) => columns.with("batch", rows.iter().map(|row| row.0 as u32 / size + 1)),
        (_, Arrangement::TwoSites, _) => columns.with("site", marks("south", "north")),
        (_, _, Mistake::Adjudicated | Mistake::JudgeAdjudicated) => {
            columns.with("adjudicated", marks("yes", "no"))
        }
        _ => columns,
    }
}
