//! The world of label sheets, as an audit sees it.

use std::io::{self, Write};
use std::num::NonZeroU32;
use std::ops::Range;

use aided_sim::Seed;
use aided_sim::labels::{self as sim, GATE, LabelWorld};

use super::catalogue::{CATALOGUE, Quantity};
use super::coefficients::Distance;
use super::file::SheetFile;
use super::marks::{Mark, NO_LABEL, RaterRole, Scheme, SortedMarks};
use super::options::{Level, SheetOptions};
use super::panel::Leeway;
use crate::audit::{
    Cell, Claim, Description, Disclosure, Gates, IntervalCheck, MethodInput, Parameters, Refusal,
    Simulator, TrialOutcome, Trials, parse_parameters,
};
use crate::base::error::{Error, Result};
use crate::base::spreadsheet::CsvWriter;
use crate::interval::{Confidence, Method};
use crate::measure::Entry;
use crate::table::List;

pub(crate) struct LabelSimulator;

impl Simulator for LabelSimulator {
    fn name(&self) -> &str {
        "labels"
    }

    fn complete(&self, check: &mut IntervalCheck) -> Result<()> {
        check.complete_for_deciding(&Entry::find(&CATALOGUE, &check.metric)?.metric)
    }

    fn cell(&self, given: &Parameters) -> Result<Box<dyn Cell>, Refusal> {
        Ok(Box::new(LabelWorld::new(parse_parameters(given)?)?))
    }
}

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

impl Cell for LabelWorld {
    fn describe(&self) -> Description {
        Description::of(self.parameters(), self.parameters())
    }

    fn claim(&self, check: &IntervalCheck) -> Option<Claim> {
        let quantity = Entry::find(&CATALOGUE, &check.metric).ok()?.quantity;
        truth_of(self, quantity).map(|_| Claim::Coverage)
    }

    fn cost(&self, checks: &[&IntervalCheck]) -> f64 {
        let ratings = f64::from(self.parameters().items) * f64::from(self.parameters().people + 3);
        1e-9 * (50.0 * ratings + (30_000.0 + 20.0 * ratings) * checks.len() as f64)
    }

    fn rows_in_file(&self) -> Option<u64> {
        Some(u64::from(self.parameters().items) * u64::from(self.parameters().people + 2))
    }

    fn trials(
        &self,
        seed: &Seed,
        checks: &[&IntervalCheck],
        confidence: Confidence,
    ) -> Result<Box<dyn Trials + '_>> {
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
        let targets: Option<_> = checks.iter().map(|check| target(self, check)).collect();
        let targets =
            targets.ok_or_else(|| Error::new("an interval does not apply to this sheet"))?;
        Ok(Box::new(Sheets { world: self, seed: *seed, scheme, targets, tail: confidence.tail() }))
    }

    fn write(&self, seed: &Seed, replication: u64, out: &mut dyn Write) -> io::Result<()> {
        write_sheet(self, &mut seed.stream(replication), "item", numbered_label, out)
    }
}

pub(super) fn numbered_label(label: u32) -> String {
    format!("label-{}", label + 1)
}

struct Sheets<'a> {
    world: &'a LabelWorld,
    seed: Seed,
    scheme: Scheme,
    targets: Vec<(Quantity, Method, f64)>,
    tail: f64,
}

impl Trials for Sheets<'_> {
    fn run(
        &self,
        replications: Range<u64>,
        record: &mut dyn FnMut(usize, u64, TrialOutcome),
    ) -> Result<()> {
        for replication in replications {
            let sheet = SortedMarks {
                marks: &draw(self.world, &mut self.seed.stream(replication)),
                scheme: &self.scheme,
            };
            for (check, &(quantity, method, truth)) in self.targets.iter().enumerate() {
                record(
                    check,
                    replication,
                    TrialOutcome::of(&sheet.measure(quantity, method, self.tail)?, truth),
                );
            }
        }
        Ok(())
    }

    fn through_gate(&self, replication: u64, gates: &Gates) -> Result<Vec<TrialOutcome>> {
        let mut sheet = Vec::new();
        self.world.write(&self.seed, replication, &mut sheet)?;
        // `--gates` may name only a label that somebody gave.
        let marks = draw(self.world, &mut self.seed.stream(replication));
        let has_gate = marks.iter().any(|mark| mark.label == GATE);
        let Scheme { multi_label, max_labels, max_raters, max_group_size, .. } = self.scheme;
        let within = self.scheme.leeway.as_ref().map(|leeway| leeway.steps);
        let labels = (0..self.world.parameters().labels).map(numbered_label);
        let options = SheetOptions {
            within,
            scale: within.map(|_| List(labels.collect())),
            level: within.map(|_| Level::Nominal),
            multi_label,
            gates: has_gate.then(|| List(vec![numbered_label(GATE)])),
            max_labels,
            max_raters,
            max_group_size,
            ..SheetOptions::default()
        };
        gates.on_csv::<SheetFile>(&sheet, &options, |metric| {
            let quantity = Entry::find(&CATALOGUE, metric.name)?.quantity;
            Ok(truth_of(self.world, quantity).unwrap_or(f64::NAN))
        })
    }

    fn disclose(&self, metric: &str, _: MethodInput, _: u64) -> Result<Disclosure> {
        let truth = truth_of(self.world, Entry::find(&CATALOGUE, metric)?.quantity);
        Ok(Disclosure { gains: Vec::new(), rows: None, truth: truth.unwrap_or(f64::NAN) })
    }
}

fn draw(world: &LabelWorld, rng: &mut aided_sim::Rng) -> Vec<Mark> {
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

pub(super) fn write_sheet(
    world: &LabelWorld,
    rng: &mut aided_sim::Rng,
    noun: &str,
    label: impl Fn(u32) -> String,
    out: &mut dyn Write,
) -> io::Result<()> {
    let p = world.parameters();
    let width = if p.group_size > 1 { 6 } else { 5 };
    let mut csv = CsvWriter::new(out);
    csv.row(&["item", "rater", "label", "role", "run", "group"][..width])?;
    for mark in draw(world, rng) {
        let (rater, role) = match mark.rater.checked_sub(p.people) {
            None => (format!("person-{}", mark.rater + 1), "human"),
            Some(0) => ("model".into(), "model"),
            Some(_) => ("key".into(), "key"),
        };
        let label = if mark.label == NO_LABEL { String::new() } else { label(mark.label) };
        let cells = [
            format!("{noun}-{}", mark.item + 1),
            rater,
            label,
            role.into(),
            (mark.run + 1).to_string(),
            format!("group-{}", mark.unit + 1),
        ];
        csv.row(&cells[..width])?;
    }
    csv.finish()
}
