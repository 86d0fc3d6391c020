//! The world of label sheets, as an audit sees it.

pub(super) mod examples;
mod file;

use std::num::NonZeroU32;
use std::ops::Range;

use aided_core::{Rng, Seed};
use aided_sim::labels::{self as sim, GATE, LabelWorld};

use crate::audit::{
    Description, IntervalCheck, Parameters, Promise, Refusal, TrialOutcome, parameters_of,
    parse_parameters,
};
use crate::base::error::{Error, Result};
use crate::interval::{Confidence, Method};
use crate::labels::catalogue::{CATALOGUE, Quantity};
use crate::labels::coefficients::Distance;
use crate::labels::file::SheetFile;
use crate::labels::marks::{Mark, NO_LABEL, RaterRole, Scheme, SortedMarks};
use crate::labels::options::{Level, SheetOptions};
use crate::labels::panel::Leeway;
use crate::measure::{Entry, Metric};
use crate::table::{Columns, List};
use crate::worlds::{BuiltIn, QuickTrials, World, looks_of};

/// The true value of a quantity, if this world has one.
fn truth_of(world: &LabelWorld, quantity: Quantity) -> Option<f64> {
    value(world.truth(), world.parameters().people, quantity)
}

pub(super) fn value(truth: sim::Truth, people: u32, quantity: Quantity) -> Option<f64> {
    Some(match quantity {
        Quantity::HumanF1 => truth.human_f1,
        Quantity::HumanAgreement => truth.human_agreement,
        Quantity::Cohen => Some(truth.kappa).filter(|_| people == 2)?,
        Quantity::Fleiss | Quantity::Alpha => truth.kappa,
        Quantity::Gwet => truth.gwet_ac1?,
        Quantity::ModelF1 => truth.model_f1,
        Quantity::ModelHuman => truth.model_human_agreement,
        Quantity::ModelLessHuman => truth.model_human_agreement - truth.human_agreement,
        Quantity::HumanItemF1 => truth.item_f1?[0],
        Quantity::ModelHumanItemF1 => truth.item_f1?[1],
        Quantity::ModelLessHumanItemF1 => truth.item_f1?[1] - truth.item_f1?[0],
        Quantity::RunStability => truth.run_stability,
        Quantity::KeyDisputed => truth.key_disputed?,
        Quantity::MissedGates => truth.missed_gate_rate,
        Quantity::FalseGates => truth.false_gate_rate,
        Quantity::VerdictDisagreement => truth.verdict_disagreement,
        Quantity::Chao1
        | Quantity::UnseenShare
        | Quantity::NewLabel
        | Quantity::NewLabelByGroup => return None,
    })
}

/// A check's quantity, method and truth, if it applies to this world.
fn target(world: &LabelWorld, check: &IntervalCheck) -> Option<(Quantity, Method, f64)> {
    let Entry { metric, quantity } = Entry::find(&CATALOGUE, &check.metric).ok()?;
    Some((
        *quantity,
        Method::among(&check.method, &metric.audited()).ok()?,
        truth_of(world, *quantity)?,
    ))
}

impl BuiltIn for LabelWorld {
    fn defaults(_: &str) -> Parameters {
        parameters_of(&sim::Parameters::default())
    }

    fn new(_: &str, given: &Parameters) -> Result<Self, Refusal> {
        Ok(Self::new(parse_parameters(given)?)?)
    }

    fn complete(_: &str, check: &mut IntervalCheck) -> Result<()> {
        check.complete_for_deciding(&Entry::find(&CATALOGUE, &check.metric)?.metric)
    }
}

impl World for LabelWorld {
    type Source = SheetFile;
    type Drawn = Vec<Mark>;
    const UNIT: &str = "item";

    fn describe(&self) -> Description {
        Description::of(self.parameters())
    }

    fn claim(&self, check: &IntervalCheck) -> Option<Promise> {
        let quantity = Entry::find(&CATALOGUE, &check.metric).ok()?.quantity;
        truth_of(self, quantity).map(|_| Promise::Coverage)
    }

    fn size(&self) -> (u32, u64) {
        let items = self.parameters().items;
        (items, u64::from(items) * u64::from(self.parameters().people + 2))
    }

    fn cost(&self, checks: &[&IntervalCheck]) -> f64 {
        let (items, ratings) = (self.size().0, self.size().1 as f64);
        let each = |check: &&IntervalCheck| match check.looks {
            Some(_) => 1_000.0 * ratings * looks_of(check, items),
            None => 30_000.0 + 20.0 * ratings,
        };
        1e-9 * (50.0 * ratings + checks.iter().map(each).sum::<f64>())
    }

    fn draw(&self, seed: &Seed, replication: u64) -> Vec<Mark> {
        marks(self, &mut seed.stream(replication))
    }

    fn truth(&self, _: &Vec<Mark>, metric: &Metric) -> f64 {
        let entry = Entry::find(&CATALOGUE, metric.name).ok();
        entry.and_then(|entry| truth_of(self, entry.quantity)).unwrap_or(f64::NAN)
    }

    fn columns(&self, marks: &Vec<Mark>, _: &mut Rng) -> Columns {
        columns(self, marks, "item", numbered_label)
    }

    fn options(&self, marks: &Vec<Mark>) -> SheetOptions {
        let p = self.parameters();
        let within = Some(p.within).filter(|&steps| steps > 0);
        // `--gates` may name only a label that somebody gave.
        let has_gate = marks.iter().any(|mark| mark.label == GATE);
        SheetOptions {
            within,
            scale: within.map(|_| List((0..p.labels).map(numbered_label).collect())),
            level: within.map(|_| Level::Nominal),
            multi_label: p.multi_label,
            gates: has_gate.then(|| List(vec![numbered_label(GATE)])),
            max_labels: NonZeroU32::new(p.labels),
            max_raters: NonZeroU32::new(p.people),
            max_group_size: NonZeroU32::new(p.group_size),
            ..SheetOptions::default()
        }
    }

    fn is_quick(&self, check: &IntervalCheck) -> bool {
        check.looks.is_none()
    }

    fn quick_trials(
        &self,
        &seed: &Seed,
        checks: &[&IntervalCheck],
        confidence: Confidence,
    ) -> Result<Option<Box<dyn QuickTrials + '_>>> {
        let p = self.parameters();
        let scheme = Scheme {
            roles: [
                vec![RaterRole::Human; p.people as usize],
                vec![RaterRole::Model, RaterRole::Key],
            ]
            .concat(),
            multi_label: p.multi_label,
            has_groups: p.group_size > 1,
            distance: Distance::Nominal,
            leeway: (p.within > 0)
                .then(|| Leeway { steps: p.within, places: (0..p.labels.into()).collect() }),
            scale_size: None,
            gates: vec![GATE],
            max_labels: NonZeroU32::new(p.labels),
            max_raters: NonZeroU32::new(p.people),
            max_group_size: NonZeroU32::new(p.group_size),
        };
        let targets: Option<Vec<_>> = checks.iter().map(|check| target(self, check)).collect();
        let targets =
            targets.ok_or_else(|| Error::new("an interval does not apply to this sheet"))?;
        Ok(Some(Box::new(move |replications: Range<u64>, record: &mut dyn FnMut(_, _, _)| {
            for replication in replications {
                let marks = marks(self, &mut seed.stream(replication));
                let sheet = SortedMarks { marks: &marks, scheme: &scheme };
                for (check, &(quantity, method, truth)) in targets.iter().enumerate() {
                    let measure = sheet.measure(quantity, method, confidence.tail())?;
                    record(check, replication, TrialOutcome::of(&measure, truth));
                }
            }
            Ok(())
        })))
    }
}

pub(super) fn numbered_label(label: u32) -> String {
    format!("label-{}", label + 1)
}

pub(super) fn marks(world: &LabelWorld, rng: &mut Rng) -> Vec<Mark> {
    let mut ratings = Vec::new();
    world.draw(rng, &mut ratings);
    let mut marks = Vec::with_capacity(ratings.len());
    for sim::Rating { item, rater, run, mut labels } in ratings {
        let mut add = |label| {
            marks.push(Mark {
                item,
                rater,
                run,
                label,
                row: 0,
                unit: item / world.parameters().group_size,
            })
        };
        if labels == 0 {
            add(NO_LABEL);
        }
        while labels != 0 {
            add(labels.trailing_zeros());
            labels &= labels - 1;
        }
    }
    marks
}

/// `noun` is what the items are called.
pub(super) fn columns(
    world: &LabelWorld,
    marks: &[Mark],
    noun: &str,
    label: impl Fn(u32) -> String,
) -> Columns {
    let p = world.parameters();
    let role = |mark: &Mark| {
        mark.rater.checked_sub(p.people).map(|it| if it == 0 { "model" } else { "key" })
    };
    let rater = |mark: &Mark| role(mark).map_or(format!("person-{}", mark.rater + 1), String::from);
    let label =
        |mark: &Mark| if mark.label == NO_LABEL { String::new() } else { label(mark.label) };
    let columns = Columns::new()
        .with("item", marks.iter().map(|mark| format!("{noun}-{}", mark.item + 1)))
        .with("rater", marks.iter().map(rater))
        .with("label", marks.iter().map(label))
        .with("role", marks.iter().map(|mark| role(mark).unwrap_or("human")))
        .with("run", marks.iter().map(|mark| mark.run + 1));
    match p.group_size {
        ..=1 => columns,
        _ => columns.with("group", marks.iter().map(|mark| format!("group-{}", mark.unit + 1))),
    }
}
