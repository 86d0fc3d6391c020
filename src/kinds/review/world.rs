//! The world of review logs, as an audit sees it, and the example drawn from it.

use std::io::{self, Write};
use std::ops::Range;

use aided_sim::Seed;
use aided_sim::review::{self as sim, ReviewWorld, Truth};

use super::catalogue::{CATALOGUE, Quantity};
use super::counts::{CountingRules, ReviewCounts};
use super::file::{LogFile, LogOptions};
use super::item::{Action, Review, Sample, arrange};
use super::notes::Fading;
use crate::audit::{
    Cell, Claim, Description, Disclosure, Gates, IntervalCheck, MethodInput, Parameters, Refusal,
    Simulator, TrialOutcome, Trials, parse_parameters,
};
use crate::base::error::{Error, Result};
use crate::base::example::{Example, Files};
use crate::base::spreadsheet::CsvWriter;
use crate::interval::Confidence;
use crate::measure::Entry;

pub(crate) struct ReviewSimulator;

impl Simulator for ReviewSimulator {
    fn name(&self) -> &str {
        "review"
    }

    fn complete(&self, check: &mut IntervalCheck) -> Result<()> {
        if ![FALSE_ALARM.0, MISS.0].contains(&&*check.metric) {
            return check.complete_for_deciding(&Entry::find(&CATALOGUE, &check.metric)?.metric);
        }
        if check.bar().is_some() || check.is_outside() || !["", "thirds"].contains(&&*check.method)
        {
            return Err(Error::new(format!(
                "`{}` counts how often a note appears, and has no interval",
                check.metric
            ))
            .fix("give it only `limit` and `expect`"));
        }
        check.method = "thirds".into();
        Ok(())
    }

    fn cell(&self, given: &Parameters) -> Result<Box<dyn Cell>, Refusal> {
        Ok(Box::new(ReviewWorld::new(parse_parameters(given)?)?))
    }
}

pub(crate) const EXAMPLE: Example = Example {
    name: "review",
    story: "5 simulated people review an agent's proposals for two months, and look less each week",
    files: example,
    next: &[
        "aided report reviews.csv --policy policy.yaml",
        "aided gate reviews.csv --policy policy.yaml",
    ],
};

/// Monday 6 January 2025, when every simulated log begins.
pub(super) const START: u64 = 1_736_121_600;
/// `fading_review` on a steady team, and its absence on a fading one, with their default limits.
const FALSE_ALARM: (&str, f64) = ("fading_false_alarm", 0.05);
const MISS: (&str, f64) = ("fading_missed", 0.2);

impl Cell for ReviewWorld {
    fn describe(&self) -> Description {
        Description::of(self.parameters(), self.parameters())
    }

    fn claim(&self, check: &IntervalCheck) -> Option<Claim> {
        let p = self.parameters();
        let note = |limit| Claim::RateAtMost(check.limit.unwrap_or(limit));
        match Entry::find(&CATALOGUE, &check.metric).map(|entry| entry.quantity) {
            Ok(Quantity::Catches) => (p.planted > 0).then_some(Claim::Coverage),
            Ok(Quantity::Agreement) => {
                (p.twice > 0.0 && p.reviewers > 1).then_some(Claim::Coverage)
            }
            // The truth sets first reviews against second ones, as a report does for three or more.
            Ok(Quantity::Kappa) => (p.twice > 0.0 && p.reviewers > 2).then_some(Claim::Coverage),
            Ok(_) => Some(Claim::Coverage),
            Err(_) if check.metric == FALSE_ALARM.0 => (p.fade == 1.0).then(|| note(FALSE_ALARM.1)),
            Err(_) => (p.fade < 1.0).then(|| note(MISS.1)),
        }
    }

    fn cost(&self, checks: &[&IntervalCheck]) -> f64 {
        1e-9 * (120.0 * f64::from(self.parameters().items) + 5_000.0 * checks.len() as f64)
    }

    fn rows_in_file(&self) -> Option<u64> {
        Some(self.parameters().items.into())
    }

    fn trials(
        &self,
        seed: &Seed,
        checks: &[&IntervalCheck],
        confidence: Confidence,
    ) -> Result<Box<dyn Trials + '_>> {
        let quantity =
            |check: &&IntervalCheck| Some(Entry::find(&CATALOGUE, &check.metric).ok()?.quantity);
        Ok(Box::new(Logs {
            world: self,
            seed: *seed,
            quantities: checks.iter().map(quantity).collect(),
            tail: confidence.tail(),
        }))
    }

    fn write(&self, seed: &Seed, replication: u64, out: &mut dyn Write) -> io::Result<()> {
        let mut reviews = Vec::new();
        self.draw(&mut seed.stream(replication), &mut reviews);
        write_log(&reviews, numbered_category, out)
    }
}

struct Logs<'a> {
    world: &'a ReviewWorld,
    seed: Seed,
    /// None for the rate at which `fading_review` errs.
    quantities: Vec<Option<Quantity>>,
    tail: f64,
}

impl Trials for Logs<'_> {
    fn run(
        &self,
        replications: Range<u64>,
        record: &mut dyn FnMut(usize, u64, TrialOutcome),
    ) -> Result<()> {
        let (mut drawn, mut reviews) = (Vec::new(), Vec::new());
        for replication in replications {
            let truth = self.world.draw(&mut self.seed.stream(replication), &mut drawn);
            reviews.clear();
            reviews.extend(drawn.iter().zip(0..).map(as_read));
            arrange(&mut reviews);
            let counts = ReviewCounts::of(&reviews, Sample::Random, CountingRules::default());
            for (check, quantity) in self.quantities.iter().enumerate() {
                let outcome = match *quantity {
                    Some(quantity) => TrialOutcome::of(
                        &counts.measure(quantity, self.tail)?,
                        value(&truth, quantity),
                    ),
                    None => TrialOutcome::Event(
                        Fading::find(&reviews, self.tail)?.is_some()
                            == (self.world.parameters().fade == 1.0),
                    ),
                };
                record(check, replication, outcome);
            }
        }
        Ok(())
    }

    fn through_gate(&self, replication: u64, gates: &Gates) -> Result<Vec<TrialOutcome>> {
        let (mut reviews, mut log) = (Vec::new(), Vec::new());
        let truth = self.world.draw(&mut self.seed.stream(replication), &mut reviews);
        write_log(&reviews, numbered_category, &mut log)?;
        gates.on_csv::<LogFile>(&log, &LogOptions::default(), |metric| {
            Ok(value(&truth, Entry::find(&CATALOGUE, metric.name)?.quantity))
        })
    }

    fn disclose(&self, metric: &str, _: MethodInput, replication: u64) -> Result<Disclosure> {
        let truth = self.world.draw(&mut self.seed.stream(replication), &mut Vec::new());
        let truth = value(&truth, Entry::find(&CATALOGUE, metric)?.quantity);
        Ok(Disclosure { gains: Vec::new(), rows: None, truth })
    }
}

fn numbered_category(category: u32) -> String {
    format!("category-{}", category + 1)
}

fn as_read((review, row): (&sim::Review, u32)) -> Review {
    let &sim::Review { item, reviewer, action, time, seconds, planted, error, category } = review;
    let time = (START + time) as f64;
    Review {
        row,
        item,
        reviewer,
        action,
        time,
        seconds,
        planted,
        error,
        category,
        sample: Sample::Random,
        is_tied: false,
        sequel: None,
    }
}

pub(super) fn value(truth: &Truth, quantity: Quantity) -> f64 {
    match quantity {
        Quantity::Overrides => truth.override_rate,
        Quantity::Catches => truth.catch_rate,
        Quantity::ErrorsBefore => truth.pre_gate_error_rate,
        Quantity::ErrorsAfter => truth.post_gate_error_rate,
        Quantity::Agreement => truth.reviewer_agreement,
        Quantity::Kappa => truth.reviewer_kappa,
        Quantity::Seconds | Quantity::CostPerReview | Quantity::CostPerError => f64::NAN,
    }
}

fn write_log(
    reviews: &[sim::Review],
    category: impl Fn(u32) -> String,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut csv = CsvWriter::new(out);
    csv.row(["item", "reviewer", "action", "time", "seconds", "planted", "error", "category"])?;
    for review in reviews {
        csv.row([
            format!("proposal-{}", review.item + 1),
            format!("reviewer-{}", review.reviewer + 1),
            ["approve", "edit", "reject"][review.action as usize].into(),
            jiff::Timestamp::from_second((START + review.time) as i64)
                .map_err(io::Error::other)?
                .to_string(),
            review.seconds.to_string(),
            review.planted.to_string(),
            review.error.map(|error| error.to_string()).unwrap_or_default(),
            category(review.category),
        ])?;
    }
    csv.finish()
}

fn example() -> Result<Files> {
    const CATEGORIES: [&str; 4] = ["tag_ticket", "change_plan", "send_reply", "refund"];
    let world = ReviewWorld::new(sim::Parameters {
        items: 2_400,
        error_rates: vec![0.01, 0.02, 0.65, 0.52],
        vigilance: 0.98,
        fade: 0.04,
        haste: 0.12,
        twice: 0.05,
        ..Default::default()
    })?;
    // The manual walks through a team that catches 6 of 20, so take the first that does.
    let (seed, mut reviews) = (Seed::new(1).child("review"), Vec::new());
    for replication in 0..100 {
        world.draw(&mut seed.stream(replication), &mut reviews);
        let firsts = reviews.chunk_by(|a, b| a.item == b.item).map(|item| item[0]);
        if firsts.filter(|review| review.planted && review.action != Action::Approve).count() == 6 {
            break;
        }
    }
    let mut log = Vec::new();
    write_log(&reviews, |category| CATEGORIES[category as usize].into(), &mut log)
        .map_err(|cause| Error::new(cause.to_string()))?;
    Ok(vec![
        ("reviews.csv".into(), log),
        ("policy.yaml".into(), include_bytes!("../../../examples/review/policy.yaml").into()),
    ])
}
