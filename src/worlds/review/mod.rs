//! The world of review logs, as an audit sees it, and the example drawn from it.

mod file;

use std::ops::Range;

use aided_core::{Rng, Seed};
use aided_sim::review::{self as sim, ReviewWorld, Truth};

use crate::audit::{
    Description, IntervalCheck, Parameters, Promise, Refusal, TrialOutcome, parameters_of,
    parse_parameters,
};
use crate::base::error::{Error, Result};
use crate::base::example::{Example, Files};
use crate::interval::{Confidence, Method};
use crate::measure::{Entry, Metric};
use crate::review::catalogue::{CATALOGUE, Quantity};
use crate::review::counts::{CountingRules, ReviewCounts};
use crate::review::file::{LogFile, LogOptions};
use crate::review::item::{Review, Sample, arrange};
use crate::review::notes::Fading;
use crate::table::Columns;
use crate::worlds::{BuiltIn, QuickTrials, World, looks_of};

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

impl BuiltIn for ReviewWorld {
    fn defaults(_: &str) -> Parameters {
        parameters_of(&sim::Parameters::default())
    }

    fn new(_: &str, given: &Parameters) -> Result<Self, Refusal> {
        Ok(Self::new(parse_parameters(given)?)?)
    }

    fn complete(_: &str, check: &mut IntervalCheck) -> Result<()> {
        if ![FALSE_ALARM.0, MISS.0].contains(&&*check.metric) {
            return check.complete_for_deciding(&Entry::find(&CATALOGUE, &check.metric)?.metric);
        }
        if check.bar().is_some() || check.is_outside() || !["", "thirds"].contains(&&*check.method)
        {
            let cause =
                format!("`{}` counts how often a note appears, and has no interval", check.metric);
            return Err(Error::new(cause).fix("give it only `limit` and `expect`"));
        }
        check.method = "thirds".into();
        Ok(())
    }
}

impl World for ReviewWorld {
    type Source = LogFile;
    type Drawn = (Vec<sim::Review>, Truth);
    const UNIT: &str = "item";

    fn describe(&self) -> Description {
        Description::of(self.parameters())
    }

    fn claim(&self, check: &IntervalCheck) -> Option<Promise> {
        let p = self.parameters();
        let note = |limit| Promise::RateAtMost(check.limit.unwrap_or(limit));
        match Entry::find(&CATALOGUE, &check.metric).map(|entry| entry.quantity) {
            Ok(Quantity::Catches) => (p.planted > 0).then_some(Promise::Coverage),
            Ok(Quantity::Agreement) => {
                (p.twice > 0.0 && p.reviewers > 1).then_some(Promise::Coverage)
            }
            // The truth sets first reviews against second ones, as a report does for three or more.
            Ok(Quantity::Kappa) => (p.twice > 0.0 && p.reviewers > 2).then_some(Promise::Coverage),
            Ok(_) => Some(Promise::Coverage),
            Err(_) if check.metric == FALSE_ALARM.0 => (p.fade == 1.0).then(|| note(FALSE_ALARM.1)),
            Err(_) => (p.fade < 1.0).then(|| note(MISS.1)),
        }
    }

    fn size(&self) -> (u32, u64) {
        (self.parameters().items, self.parameters().items.into())
    }

    fn cost(&self, checks: &[&IntervalCheck]) -> f64 {
        let items = self.parameters().items;
        let each = |check: &&IntervalCheck| match check.looks {
            Some(_) => f64::from(items) * (2_000.0 + 10.0 * looks_of(check, items)),
            None => 5_000.0,
        };
        1e-9 * (120.0 * f64::from(items) + checks.iter().map(each).sum::<f64>())
    }

    fn draw(&self, seed: &Seed, replication: u64) -> Self::Drawn {
        let mut reviews = Vec::new();
        let truth = self.draw(&mut seed.stream(replication), &mut reviews);
        (reviews, truth)
    }

    fn truth(&self, (_, truth): &Self::Drawn, metric: &Metric) -> f64 {
        value(truth, metric)
    }

    fn columns(&self, (reviews, _): &Self::Drawn, _: &mut Rng) -> Columns {
        columns(reviews, numbered_category)
    }

    fn options(&self, _: &Self::Drawn) -> LogOptions {
        LogOptions::default()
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
        // A check with no entry is the rate at which `fading_review` errs.
        let entry = |it: &&IntervalCheck| {
            let entry = Entry::find(&CATALOGUE, &it.metric).ok()?;
            Some(Method::among(&it.method, &entry.metric.audited()).map(|method| (entry, method)))
        };
        let entries =
            checks.iter().map(entry).map(Option::transpose).collect::<Result<Vec<_>>>()?;
        let (tail, is_steady) = (confidence.tail(), self.parameters().fade == 1.0);
        Ok(Some(Box::new(move |replications: Range<u64>, record: &mut dyn FnMut(_, _, _)| {
            let (mut drawn, mut reviews) = (Vec::new(), Vec::new());
            for replication in replications {
                let truth = self.draw(&mut seed.stream(replication), &mut drawn);
                reviews.clear();
                reviews.extend(drawn.iter().zip(0..).map(as_read));
                arrange(&mut reviews);
                let counts = ReviewCounts::of(&reviews, Sample::Random, CountingRules::default());
                for (check, entry) in entries.iter().enumerate() {
                    let outcome = match entry {
                        Some((Entry { metric, quantity }, method)) => TrialOutcome::of(
                            &counts.measure(*quantity, *method, tail)?,
                            value(&truth, metric),
                        ),
                        None => TrialOutcome::Event(
                            Fading::find(&reviews, tail)?.is_some() == is_steady,
                        ),
                    };
                    record(check, replication, outcome);
                }
            }
            Ok(())
        })))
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

pub(super) fn value(truth: &Truth, metric: &Metric) -> f64 {
    let Ok(entry) = Entry::find(&CATALOGUE, metric.name) else { return f64::NAN };
    match entry.quantity {
        Quantity::Overrides => truth.override_rate,
        Quantity::Catches => truth.catch_rate,
        Quantity::ErrorsBefore => truth.pre_gate_error_rate,
        Quantity::ErrorsAfter => truth.post_gate_error_rate,
        Quantity::Agreement => truth.reviewer_agreement,
        Quantity::Kappa => truth.reviewer_kappa,
        Quantity::Seconds | Quantity::CostPerReview | Quantity::CostPerError => f64::NAN,
    }
}

fn columns(reviews: &[sim::Review], category: impl Fn(u32) -> String) -> Columns {
    let time = |it: &sim::Review| {
        jiff::Timestamp::from_second((START + it.time) as i64).unwrap_or_default()
    };
    Columns::new()
        .with("item", reviews.iter().map(|it| format!("proposal-{}", it.item + 1)))
        .with("reviewer", reviews.iter().map(|it| format!("reviewer-{}", it.reviewer + 1)))
        .with("action", reviews.iter().map(|it| ["approve", "edit", "reject"][it.action as usize]))
        .with("time", reviews.iter().map(time))
        .with("seconds", reviews.iter().map(|it| it.seconds))
        .with("planted", reviews.iter().map(|it| it.planted))
        .with(
            "error",
            reviews.iter().map(|it| it.error.map(|error| error.to_string()).unwrap_or_default()),
        )
        .with("category", reviews.iter().map(|it| category(it.category)))
}

fn example() -> Result<Files> {
    const CATEGORIES: [&str; 4] = ["tag_ticket", "change_plan", "send_reply", "refund"];
    let world = ReviewWorld::new(sim::Parameters {
        items: 2_400,
        planted: 60,
        error_rates: vec![0.01, 0.02, 0.65, 0.52],
        vigilance: 0.98,
        fade: 0.04,
        haste: 0.12,
        twice: 0.05,
        ..Default::default()
    })?;
    let mut reviews = Vec::new();
    world.draw(&mut Seed::new(1).child("review").stream(0), &mut reviews);
    let mut log = Vec::new();
    columns(&reviews, |category| CATEGORIES[category as usize].into()).write_csv(&mut log)?;
    Ok(vec![
        ("reviews.csv".into(), log),
        ("policy.yaml".into(), include_bytes!("../../../examples/review/policy.yaml").into()),
    ])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::measure::{Evidence, IntervalOptions, Source};

    #[test]
    fn a_look_at_the_first_items_finds_what_a_log_of_them_alone_gives() {
        let parameters = sim::Parameters { items: 300, twice: 0.3, ..Default::default() };
        let (reviews, _) = World::draw(&ReviewWorld::new(parameters).unwrap(), &Seed::new(1), 0);
        let whole = columns(&reviews, numbered_category).to_table(&Default::default()).unwrap();
        let log = |table| LogFile::open(table, &LogOptions::default()).unwrap().evidence(&[]);
        let items = whole.find("item").unwrap().codes();
        let rows = (0..items.len() as u32).filter(|&row| items[row as usize] < 120);
        let part = log(whole.select(&Vec::from_iter(rows))).unwrap();
        let (whole, options) = (log(whole).unwrap(), IntervalOptions::default());
        for Entry { metric, .. } in &CATALOGUE {
            let look = whole.measure_first(120, metric, options).unwrap().unwrap();
            let alone = part.measure(metric, options).unwrap();
            assert_eq!((look.estimate, look.interval()), (alone.estimate, alone.interval()));
        }
        assert!(part.measure(Quantity::Overrides.metric(), options).unwrap().estimate.is_some());
    }
}
