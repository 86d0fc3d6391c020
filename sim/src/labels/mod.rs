//! Items with true labels of known prevalence, and raters of known accuracy.
//!
//! A rater copies the truth with the chance `accuracy`, and otherwise guesses by prevalence; with
//! several labels an item, that happens for each label apart. So every rater uses each label as
//! often as the truth does, and each measure's truth is a finite sum.

pub mod file;
mod mistake;
mod truth;

use aided_core::{Invalid, Rng};
use rand::RngExt;
use serde::{Deserialize, Serialize};

pub use self::truth::Truth;
use crate::draw::happens;

/// The label that keeps an item with a person: the second most common.
pub const GATE: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Parameters {
    pub items: u32,
    /// Items come in groups of this many, which are easy or hard together.
    pub group_size: u32,
    pub labels: u32,
    /// The k-th label's prevalence falls as k to this power.
    pub tail: f64,
    pub multi_label: bool,
    pub people: u32,
    /// The chance that a person leaves an item unrated.
    pub skip: f64,
    pub accuracy: f64,
    pub model_accuracy: f64,
    pub key_accuracy: f64,
    /// The chance that the model's second run repeats its first, and is not drawn afresh.
    pub steadiness: f64,
    /// The share of groups on which people and the model can only guess.
    pub hard: f64,
    /// The labels lie on a scale in order of prevalence, and agree when at most this far apart.
    pub within: u32,
}

impl Default for Parameters {
    fn default() -> Self {
        Self {
            items: 100,
            group_size: 1,
            labels: 4,
            tail: 1.0,
            multi_label: false,
            people: 2,
            skip: 0.0,
            accuracy: 0.8,
            model_accuracy: 0.8,
            key_accuracy: 0.95,
            steadiness: 0.7,
            hard: 0.0,
            within: 0,
        }
    }
}

/// One rater's labels for one item. People are raters 0 and up, then comes the model, then the key.
#[derive(Clone, Copy, Debug)]
pub struct Rating {
    pub item: u32,
    pub rater: u32,
    pub run: u32,
    /// A bit for each label.
    pub labels: u64,
}

pub struct LabelWorld {
    parameters: Parameters,
    prevalence: Vec<f64>,
}

impl LabelWorld {
    pub fn new(parameters: Parameters) -> Result<Self, Invalid> {
        let p = &parameters;
        Invalid::unless_within("items", p.items, 1..=1_000_000)?;
        Invalid::unless_within("group_size", p.group_size, 1..=p.items)?;
        Invalid::unless_within("labels", p.labels, 2..=64)?;
        Invalid::unless_within(
            "within",
            p.within,
            0..=if p.multi_label { 0 } else { p.labels - 2 },
        )?;
        Invalid::unless_within("tail", p.tail, 0.0..=10.0)?;
        Invalid::unless_within("people", p.people, 2..=(10_000_000 / p.items).min(1_000))?;
        for (name, chance) in [
            ("skip", p.skip),
            ("accuracy", p.accuracy),
            ("model_accuracy", p.model_accuracy),
            ("key_accuracy", p.key_accuracy),
            ("steadiness", p.steadiness),
            ("hard", p.hard),
        ] {
            Invalid::unless_within(name, chance, 0.0..=1.0)?;
        }
        let weights: Vec<f64> =
            (1..=p.labels).map(|rank| libm::pow(f64::from(rank), -p.tail)).collect();
        let total: f64 = weights.iter().sum();
        Ok(Self { prevalence: weights.iter().map(|weight| weight / total).collect(), parameters })
    }

    pub fn parameters(&self) -> &Parameters {
        &self.parameters
    }

    /// Replaces `ratings` with one sheet, in order of item, rater and run.
    pub fn draw(&self, rng: &mut Rng, ratings: &mut Vec<Rating>) {
        let p = &self.parameters;
        let mut ease = 1.0;
        ratings.clear();
        for item in 0..p.items {
            if item % p.group_size == 0 {
                ease = if happens(p.hard, rng) { 0.0 } else { 1.0 };
            }
            let truth = self.rate(0, 0.0, rng);
            let mut add = |rater, run, labels| ratings.push(Rating { item, rater, run, labels });
            for person in 0..p.people {
                if !happens(p.skip, rng) {
                    add(person, 0, self.rate(truth, ease * p.accuracy, rng));
                }
            }
            let first = self.rate(truth, ease * p.model_accuracy, rng);
            add(p.people, 0, first);
            add(
                p.people,
                1,
                if happens(p.steadiness, rng) {
                    first
                } else {
                    self.rate(truth, ease * p.model_accuracy, rng)
                },
            );
            add(p.people + 1, 0, self.rate(truth, p.key_accuracy, rng));
        }
    }

    fn rate(&self, truth: u64, accuracy: f64, rng: &mut Rng) -> u64 {
        if self.parameters.multi_label {
            let label = |(label, &prevalence): (usize, &f64)| match happens(accuracy, rng) {
                true => truth & 1 << label,
                false => u64::from(happens(prevalence, rng)) << label,
            };
            return self.prevalence.iter().enumerate().map(label).sum();
        }
        if truth != 0 && happens(accuracy, rng) {
            return truth;
        }
        let mut left: f64 = rng.random();
        let label = self.prevalence.iter().position(|prevalence| {
            left -= prevalence;
            left < 0.0
        });
        1 << label.unwrap_or(0)
    }
}
