//! The world `label_file`: each drawn sheet as the text that its plan or its mistake would leave.

use std::num::NonZeroU32;

use aided_core::{Rng, Seed};
use aided_sim::labels::GATE;
use aided_sim::labels::file::{
    Arrangement, DrawnItem, LabelFileWorld, Mistakes, Parameters, Rater,
};
use aided_sim::mistakes::Trace;

use super::{numbered_label, value};
use crate::audit::{
    self, Description, IntervalCheck, Promise, Refusal, parameters_of, parse_parameters,
};
use crate::base::error::Result;
use crate::labels::catalogue::{CATALOGUE, Quantity};
use crate::labels::{SheetFile, SheetOptions};
use crate::measure::{Entry, Metric};
use crate::table::{Columns, List};
use crate::worlds::export::{self, Export};
use crate::worlds::{BuiltIn, World};

/// The column that marks a selection of items, and its value for those that stay.
const AGREED: (&str, &str) = ("adjudicated", "no");

impl BuiltIn for LabelFileWorld {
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

impl World for LabelFileWorld {
    type Source = SheetFile;
    type Drawn = Vec<DrawnItem>;
    const UNIT: &str = "item";

    fn describe(&self) -> Description {
        Description::of(self.parameters())
    }

    fn claim(&self, check: &IntervalCheck) -> Option<Promise> {
        truth_of(self, check.catalogued?).map(|_| Promise::Coverage)
    }

    fn size(&self) -> (u32, u64) {
        (self.parameters().items, 4 * u64::from(self.parameters().items))
    }

    fn draw(&self, seed: &Seed, replication: u64) -> Vec<DrawnItem> {
        self.draw(&mut seed.stream(replication))
    }

    fn truth(&self, _: &Vec<DrawnItem>, metric: &Metric) -> f64 {
        truth_of(self, metric).unwrap_or(f64::NAN)
    }

    fn columns(&self, items: &Vec<DrawnItem>, rng: &mut Rng) -> Columns {
        if is_wide(self) { wide(items) } else { long(self, items, rng) }
    }

    fn may_be_unreadable(&self) -> bool {
        *self.mistakes() != Mistakes::default()
    }

    fn options(&self, items: &Vec<DrawnItem>) -> SheetOptions {
        let (sound, Mistakes { garbled, selected, .. }) = (self.sound(), self.mistakes());
        // `--gates` may name only a label that somebody gave.
        let mut ratings = items.iter().flat_map(|item| &item.ratings);
        let has_gate = ratings.any(|(_, labels)| labels >> GATE & 1 == 1);
        // Where names or roles are garbled, the model and the key may count as people.
        let may_be_people = if ["role", "rater"].contains(&&*garbled.column) { 2 } else { 0 };
        let mut options = SheetOptions {
            multi_label: sound.multi_label,
            gates: has_gate.then(|| List(vec![numbered_label(GATE)])),
            max_labels: NonZeroU32::new(sound.labels),
            max_raters: NonZeroU32::new(sound.people + may_be_people),
            ..SheetOptions::default()
        };
        let ids =
            (1..).zip(items).filter(|it| it.1.is_adjudicated).map(|it: (u32, _)| it.0.to_string());
        options.read.filters = export::filters(selected, AGREED, "item", ids);
        options.selected_on =
            options.read.filters.iter().take(1).map(|it| it.column().into()).collect();
        options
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

/// A column for each rater shows an empty cell best. It has no room for sets, absent rows or other columns.
fn is_wide(world: &LabelFileWorld) -> bool {
    let (plan, Mistakes { raters, lost, groups, garbled, selected }) =
        (world.parameters().plan, world.mistakes());
    let has_blanks = lost.leaves == Trace::Blank;
    let is_wanted = matches!(plan, Arrangement::Wide | Arrangement::Rotating | Arrangement::NoKey)
        || plan == Arrangement::Long && has_blanks;
    let has_more = raters.multi_label
        || raters.guesser
        || groups.size > 0
        || garbled.is_on()
        || selected.is_on();
    is_wanted && !has_more && (has_blanks || lost.chance == 0.0)
}

/// The one label of `bits`, if it has any.
fn label(bits: u64) -> String {
    if bits == 0 { String::new() } else { numbered_label(bits.trailing_zeros()) }
}

fn wide(items: &[DrawnItem]) -> Columns {
    let raters = items[0].ratings.iter().enumerate();
    raters.fold(Columns::new().with("item", 1..=items.len()), |columns, (place, rating)| {
        columns
            .with_texts(identity(rating.0).0, items.iter().map(|item| label(item.ratings[place].1)))
    })
}

fn long(world: &LabelFileWorld, items: &[DrawnItem], rng: &mut Rng) -> Columns {
    let (Parameters { plan, labels, .. }, Mistakes { garbled, selected, .. }) =
        (world.parameters(), world.mistakes());
    let mut rows = Vec::new();
    for (item, drawn) in items.iter().enumerate() {
        for &(rater, bits) in &drawn.ratings {
            let given = (0..*labels).map(|label| bits & 1 << label).filter(|&bit| bit != 0);
            rows.extend(given.chain((bits == 0).then_some(0)).map(|bit| (item, rater, bit)));
        }
    }
    let mut columns = Columns::new()
        .with_keys("item", rows.iter().map(|row| row.0 as u32 + 1), |it| it.to_string())
        .with_texts("rater", rows.iter().map(|row| identity(row.1).0))
        .with_keys("label", rows.iter().map(|row| row.2.trailing_zeros()), |bit| {
            label(1_u64.checked_shl(bit).unwrap_or(0))
        })
        .with_texts("role", rows.iter().map(|row| identity(row.1).1));
    let of_rows = || rows.iter().map(|row| &items[row.0]);
    if let Some(size) = world.batch_size() {
        columns = columns.with("batch", rows.iter().map(|row| row.0 as u32 / size + 1));
    }
    if *plan == Arrangement::TwoSites {
        columns = columns
            .with("site", of_rows().map(|it| if it.is_at_second_site { "south" } else { "north" }));
    }
    if export::is_marked(selected) {
        columns = columns
            .with(AGREED.0, of_rows().map(|it| if it.is_adjudicated { "yes" } else { AGREED.1 }));
    }
    let is_among = |row: usize| garbled.among.has(rows[row].1.kind());
    let export = Export::new(garbled, (&columns, "item"), is_among, rng);
    export.spoil(columns, &["rater"])
}
