//! Worlds that are made from a user's own file.

use std::marker::PhantomData;
use std::sync::Arc;

use aided_core::{Rng, Seed};
use rand::seq::IndexedRandom;
use serde_json::json;

use super::{Adapted, World};
use crate::audit::{
    Cell, Description, Expect, IntervalCheck, Parameters, Promise, Refusal, Simulator, Through,
};
use crate::base::error::{Error, Result};
use crate::interval::{Interval, Method, bootstrap};
use crate::measure::{
    Bar, Decides, Evidence, IntervalOptions, Measure, Metric, Pick, Placebo, Resampling, Source,
    Verdict,
};
use crate::table::Columns;

/// The names of the worlds, and what each is.
pub(crate) const WORLDS: [(&str, &str); 3] = [
    (
        "resampled",
        "The claim's units are drawn from the file with replacement. The truth is the file's own value.",
    ),
    ("placebo", "The results are dealt again by lot, so that nothing but chance is left in them."),
    (
        "unseen_harm",
        "As resampled, with the worst possible results in the share of units that a study of this size misses half the time.",
    ),
];
/// The one parameter of a cell.
pub(crate) const RULE: &str = "rule";
/// A population is copies of the file. It has at most this many, and about this many rows at the most.
const MOST_COPIES: usize = 16;
const MOST_ROWS: usize = 2_000_000;
/// A truth of 0 meets a bar of 0, so a placebo's bar is this far from it.
const NEXT_TO_ZERO: f64 = 1e-6;

/// One cell of one of the worlds.
pub(crate) struct LikeCell {
    pub rule: String,
    pub entries: Vec<IntervalCheck>,
    /// Roughly the processor seconds of one study.
    pub cost: f64,
    make: Box<dyn Fn() -> Box<dyn Cell> + Send + Sync>,
}

pub(crate) struct LikeWorld {
    pub name: &'static str,
    pub cells: Vec<LikeCell>,
}

/// What the studies of a cell are drawn from.
struct Population<E> {
    evidence: E,
    /// Each list of units, with how many a study draws from it. With none, a study is dealt again.
    lists: Vec<(Vec<u32>, usize)>,
    truth: f64,
    /// Of one study.
    rows: usize,
}

struct Drawn<S: Source> {
    population: Arc<Population<S::Evidence>>,
    entries: Vec<IntervalCheck>,
    description: (String, String),
    source: PhantomData<fn() -> S>,
}

/// The cell of each of [`WORLDS`] for one rule, where the rule's claim has one. `names` are the
/// rule's id and the file's digest.
pub(crate) fn cells<S: Source<Evidence: Resampling, Options: Default> + 'static>(
    file: S::Evidence,
    (metric, bar): (&'static Metric, Option<Bar>),
    names: (&str, &str),
) -> Result<[Option<LikeCell>; 3]> {
    let by =
        |method| file.measure(metric, IntervalOptions { method, ..IntervalOptions::default() });
    let usual = by(None)?;
    let Some(value) = usual.estimate.filter(|_| metric.decides != Decides::Never) else {
        let error =
            Error::new(format!("the file gives no interval for `{}` to audit", metric.name));
        return Err(usual.reason.into_iter().fold(error, Error::detail).fix("leave that rule out"));
    };
    let mut methods = Vec::new();
    for method in metric.audited() {
        methods.extend(
            Some(by(Some(method))?).filter(|it| it.method == method && it.interval().is_some()),
        );
    }
    let (units, rows) = (file.units(metric), file.rows());
    let drawn_from = |evidence: S::Evidence| -> Result<_> {
        let lists = evidence.units(metric).into_iter().zip(units.iter().map(Vec::len)).collect();
        let truth = evidence.measure(metric, IntervalOptions::default())?.estimate;
        Ok(truth.map(|truth| Population { evidence, lists, truth, rows }))
    };
    let copies = (MOST_ROWS / rows.max(1)).clamp(1, MOST_COPIES);
    let is_drawn = units.first().is_some_and(|counted| !counted.is_empty());
    let mut harmed = Vec::new();
    for extreme in file.extremes(metric).filter(|_| is_drawn) {
        harmed.extend(drawn_from(file.of_units(&with_harm(&units, copies, extreme)))?);
    }
    let harm = |population: &Population<_>| match bar {
        Some(Bar::Minimum(_)) => value - population.truth,
        Some(Bar::Maximum(_)) => population.truth - value,
        None => (population.truth - value).abs(),
    };
    let harmed =
        harmed.into_iter().filter(|it| harm(it) > 1e-12).max_by(|a, b| harm(a).total_cmp(&harm(b)));
    let resampled = is_drawn.then(|| drawn_from(file.of_units(&copied(&units, 1)))).transpose()?;
    let (placebo, placebo_bar) = match S::Evidence::placebo(metric) {
        Placebo::ByChance if is_drawn => {
            let many = file.of_units(&copied(&units, copies));
            (drawn_from(many.dealt_again(&mut Seed::new(0).stream(0), false))?, bar)
        }
        Placebo::Zero => {
            let bar = match bar {
                Some(Bar::Maximum(_)) => Bar::Maximum(-NEXT_TO_ZERO),
                _ => Bar::Minimum(NEXT_TO_ZERO),
            };
            (Some(Population { evidence: file, lists: Vec::new(), truth: 0.0, rows }), Some(bar))
        }
        Placebo::ByChance | Placebo::Meaningless => (None, None),
    };
    let cell = |population: Option<Population<_>>, bar: Option<Bar>, is_gated: bool| {
        let mut entries = Vec::from_iter(methods.iter().map(|measure| entry(metric, measure, bar)));
        let truth = population.as_ref()?.truth;
        let is_false = bar
            .is_some_and(|bar| bar.judge(Interval { lower: truth, upper: truth }) == Verdict::Fail);
        let method = metric
            .offered()
            .into_iter()
            .find(|&it| it == usual.method)
            .unwrap_or(metric.methods[0]);
        entries.extend((is_gated && is_false).then(|| IntervalCheck {
            method: method.name().into(),
            through: Some(Through::Gate),
            allow_approximate: usual.approximate,
            ..entry(metric, &usual, bar)
        }));
        Some(Drawn::<S>::cell(population?, entries, names)).filter(|cell| !cell.entries.is_empty())
    };
    Ok([
        cell(resampled.flatten(), bar, false),
        cell(placebo, placebo_bar, true),
        cell(harmed, bar, false),
    ])
}

/// A method is expected to hold if it has a guarantee on this file.
fn entry(metric: &'static Metric, measure: &Measure, bar: Option<Bar>) -> IntervalCheck {
    let level = |key| bar.filter(|bar| bar.key() == key).map(Bar::level);
    let is_guaranteed = metric.methods.contains(&measure.method)
        && !measure.approximate
        && !measure.is_too_narrow();
    IntervalCheck {
        metric: metric.name.into(),
        method: measure.method.name().into(),
        expect: is_guaranteed.then_some(Expect::Holds),
        minimum: level("minimum"),
        maximum: level("maximum"),
        catalogued: Some(metric),
        ..IntervalCheck::default()
    }
}

fn copied(lists: &[Vec<u32>], copies: usize) -> Vec<Pick> {
    lists.iter().flat_map(|list| list.repeat(copies)).map(Pick::Unit).collect()
}

/// The units, with enough copies of those that count for whole harmed ones to make up the share q
/// that a study of n misses half the time: (1 − q)ⁿ = ½.
fn with_harm(lists: &[Vec<u32>], most_copies: usize, extreme: usize) -> Vec<Pick> {
    let count = lists[0].len() as f64;
    let for_each_copy = count * libm::expm1(std::f64::consts::LN_2 / count);
    let harmed = |copies: usize| (for_each_copy * copies as f64).round();
    let error = |copies: &usize| (harmed(*copies) / *copies as f64 - for_each_copy).abs();
    let copies = (1..=most_copies).min_by(|a, b| error(a).total_cmp(&error(b))).unwrap_or(1);
    let harmed = vec![Pick::Extreme(lists[0][0], extreme); harmed(copies) as usize];
    [copied(&lists[..1], copies), harmed, copied(&lists[1..], 1)].concat()
}

impl<S: Source<Evidence: Resampling, Options: Default> + 'static> Drawn<S> {
    fn cell(
        population: Population<S::Evidence>,
        entries: Vec<IntervalCheck>,
        (rule, digest): (&str, &str),
    ) -> LikeCell {
        let (population, description) =
            (Arc::new(population), (rule.to_owned(), digest.to_owned()));
        let own = entries.clone();
        let world = move || Self {
            population: population.clone(),
            entries: own.clone(),
            description: description.clone(),
            source: PhantomData,
        };
        let cost = world().cost(&Vec::from_iter(&entries));
        LikeCell {
            rule: rule.into(),
            entries,
            cost,
            make: Box::new(move || Box::new(Adapted(world()))),
        }
    }

    fn evidence(&self, rng: &Rng, is_guarded: bool) -> S::Evidence {
        let (Population { evidence, lists, .. }, rng) = (&*self.population, &mut rng.clone());
        if lists.is_empty() {
            return evidence.dealt_again(rng, is_guarded);
        }
        let picks = lists.iter().flat_map(|(list, count)| std::iter::repeat_n(list, *count));
        evidence.of_units(&Vec::from_iter(
            picks.filter_map(|list| list.choose(rng).copied().map(Pick::Unit)),
        ))
    }
}

impl<S: Source<Evidence: Resampling, Options: Default> + 'static> World for Drawn<S> {
    type Source = S;
    type Drawn = Rng;
    const UNIT: &str = "";

    fn describe(&self) -> Description {
        let parameters = Parameters::from_iter([(RULE.into(), json!(self.description.0))]);
        Description { parameters, identity: json!(self.description).to_string() }
    }

    fn claim(&self, check: &IntervalCheck) -> Option<Promise> {
        self.entries.iter().any(|entry| entry.is_like(check)).then_some(Promise::Coverage)
    }

    fn size(&self) -> (u32, u64) {
        let Population { lists, rows, .. } = &*self.population;
        (lists.first().map_or(0, |list| list.1 as u32), *rows as u64)
    }

    fn seconds_for_a_row(&self) -> f64 {
        1e-7
    }

    fn cost(&self, checks: &[&IntervalCheck]) -> f64 {
        let rows = self.population.rows as f64;
        let each = |check: &&IntervalCheck| match check.method.parse() {
            Ok(Method::TwoWay) => 1e-6 * rows,
            Ok(Method::Joint) => 6e-4,
            Ok(Method::Bootstrap) => bootstrap::RESAMPLES as f64 * 5e-7,
            _ => 3e-5 + 3e-8 * rows,
        };
        self.seconds_for_a_row() * rows + checks.iter().map(each).sum::<f64>()
    }

    fn draw(&self, seed: &Seed, replication: u64) -> Rng {
        seed.stream(replication)
    }

    fn truth(&self, _: &Rng, _: &Metric) -> f64 {
        self.population.truth
    }

    fn columns(&self, drawn: &Rng, _: &mut Rng) -> Columns {
        self.evidence(drawn, false).columns()
    }

    fn options(&self, _: &Rng) -> S::Options {
        S::Options::default()
    }

    fn typed(&self, drawn: &Rng, is_guarded: bool) -> Option<S::Evidence> {
        Some(self.evidence(drawn, is_guarded))
    }
}

impl Simulator for LikeWorld {
    fn name(&self) -> &str {
        self.name
    }

    fn complete(&self, check: &mut IntervalCheck) -> Result<()> {
        let known =
            self.cells.iter().flat_map(|cell| &cell.entries).find(|entry| entry.is_like(check));
        let metric = known.and_then(|entry| entry.catalogued);
        check.catalogued = Some(metric.ok_or_else(|| {
            Error::new(format!("the file gives no `{}` by `{}`", check.metric, check.method))
        })?);
        Ok(())
    }

    fn cell(&self, given: &Parameters) -> Result<Box<dyn Cell>, Refusal> {
        let cell = self.cells.iter().find(|cell| given.get(RULE) == Some(&json!(cell.rule)));
        let error = || Error::new(format!("the world `{}` has no such rule", self.name)).into();
        cell.map(|cell| (cell.make)())
            .ok_or_else(|| Refusal { parameter: RULE.into(), error: error() })
    }
}
