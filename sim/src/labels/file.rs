//! A label sheet as it is really planned, filled in and exported. Its items and raters, and so its
//! truths, are those of [`LabelWorld`].

use aided_core::{Invalid, Rng};
use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::{LabelWorld, Truth};
use crate::draw::happens;

/// The size of a batch of items at a strength of 1.
const LARGEST_BATCH: f64 = 20.0;
/// The share of items that a second person rates in [`Arrangement::Subset`].
const RATED_TWICE: f64 = 0.3;

/// Defaults never change: they stay out of a cell's id, so a change would move stored results.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Parameters {
    pub items: u32,
    pub labels: u32,
    pub accuracy: f64,
    pub model_accuracy: f64,
    pub key_accuracy: f64,
    pub hard: f64,
    pub plan: Arrangement,
    pub mistake: Mistake,
    /// From 0 to 1. Each [`Mistake`] says what it means.
    pub strength: f64,
}

impl Default for Parameters {
    fn default() -> Self {
        Self {
            items: 200,
            labels: 4,
            accuracy: 0.8,
            model_accuracy: 0.8,
            key_accuracy: 1.0,
            hard: 0.0,
            plan: Arrangement::Long,
            mistake: Mistake::None,
            strength: 1.0,
        }
    }
}

/// Honest ways to keep a sheet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Arrangement {
    /// One row a rating, and everybody rates everything.
    Long,
    /// One column a rater.
    Wide,
    /// The second person rates a random subset, and has no row for the rest.
    Subset,
    /// One column for each of three people, of whom two rate each item.
    Rotating,
    /// A column `batch` numbers every twenty items, which have nothing in common.
    Batches,
    /// A coin sends each item to one of two sites, and the column `site` says which.
    TwoSites,
    /// As `Rotating`, but with no key.
    NoKey,
}

/// Ordinary mistakes, each with what its `strength` means. At a strength of 0 a sheet is sound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mistake {
    None,
    /// Items have sets of labels. The chance that the model's empty set has no row.
    NoRowNoLabel,
    /// The chance that the model leaves a cell empty where it would differ from the key.
    ModelBlank,
    /// A second model only guesses. The chance that it leaves a cell empty.
    DeadModel,
    /// The chance that the second person leaves a cell empty where they would differ from the first.
    RaterSkips,
    /// As `RaterSkips`, but a skipped item leaves no row.
    RaterSkipsRows,
    /// The chance that an item on which people differ says yes in the column `adjudicated`.
    Adjudicated,
    /// The chance that the sheet has no `role` column.
    NoRole,
    /// Items are easy or hard together in batches of this share of twenty, in a column `batch`.
    BatchUnread,
    /// There is no key. The chance that the model leaves a cell empty where it would differ from
    /// the first person.
    JudgeBlank,
    /// There is no key, and one person. The chance that they leave a cell empty where they would
    /// differ from the model.
    LonePersonSkips,
    /// There is no key. The chance that an item on which the model differs from the first person
    /// says yes in the column `adjudicated`.
    JudgeAdjudicated,
}

/// Whose rating it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rater {
    Person(u32),
    Model,
    SecondModel,
    Key,
}

/// The ratings of one item that have a cell. Each has a bit for each label, and none if it is empty.
pub struct DrawnItem {
    pub ratings: Vec<(Rater, u64)>,
    /// Whether it was adjudicated or, with two sites, went to the second.
    pub is_marked: bool,
}

pub struct DrawnSheet {
    pub items: Vec<DrawnItem>,
    pub has_roles: bool,
}

pub struct LabelFileWorld {
    parameters: Parameters,
    sound: LabelWorld,
    truth: Truth,
}

impl LabelFileWorld {
    pub fn new(parameters: Parameters) -> Result<Self, Invalid> {
        let Parameters {
            items,
            labels,
            accuracy,
            model_accuracy,
            key_accuracy,
            hard,
            plan,
            mistake,
            strength,
        } = parameters;
        Invalid::unless_within("items", items, 20..=100_000)?;
        Invalid::unless_within("strength", strength, 0.0..=1.0)?;
        if mistake == Mistake::None && strength != 1.0 {
            let cause = "`strength` has no meaning without a mistake";
            return Err(Invalid::new("strength", cause, "add `mistake`, or leave `strength` out"));
        }
        if mistake != Mistake::None && plan != Arrangement::Long {
            let cause = "a mistake chooses the layout of its sheet";
            return Err(Invalid::new("plan", cause, "leave out `plan` or `mistake`"));
        }
        let batch = if mistake == Mistake::BatchUnread { strength * LARGEST_BATCH } else { 1.0 };
        let with_model = |model_accuracy| {
            LabelWorld::new(super::Parameters {
                items,
                labels,
                accuracy,
                model_accuracy,
                key_accuracy,
                hard,
                tail: 0.0,
                people: if matches!(plan, Arrangement::Rotating | Arrangement::NoKey) {
                    3
                } else {
                    2
                },
                multi_label: mistake == Mistake::NoRowNoLabel,
                group_size: batch.round().max(1.0) as u32,
                ..Default::default()
            })
        };
        let sound = with_model(model_accuracy)?;
        let truth =
            if mistake == Mistake::DeadModel { with_model(0.0)?.truth() } else { sound.truth() };
        Ok(Self { parameters, sound, truth })
    }

    pub fn parameters(&self) -> &Parameters {
        &self.parameters
    }

    /// The sheet as it would be with no mistake.
    pub fn sound(&self) -> &super::Parameters {
        self.sound.parameters()
    }

    /// With two models, it is that of the weaker.
    pub fn truth(&self) -> Truth {
        self.truth
    }

    /// How many items in a row share a value of the column `batch`, if the sheet has one.
    pub fn batch_size(&self) -> Option<u32> {
        match (self.parameters.mistake, self.parameters.plan) {
            (Mistake::BatchUnread, _) => Some(self.sound().group_size),
            (_, Arrangement::Batches) => Some(LARGEST_BATCH as u32),
            _ => None,
        }
    }

    pub fn draw(&self, rng: &mut Rng) -> DrawnSheet {
        let (people, mut ratings) = (self.sound().people, Vec::new());
        self.sound.draw(rng, &mut ratings);
        ratings.retain(|rating| rating.run == 0);
        let named = |rating: &super::Rating| match rating.rater.checked_sub(people) {
            None => (Rater::Person(rating.rater), rating.labels),
            Some(0) => (Rater::Model, rating.labels),
            Some(_) => (Rater::Key, rating.labels),
        };
        let items = ratings.chunks(people as usize + 2);
        let items = items.map(|item| self.as_kept(item.iter().map(named).collect(), rng)).collect();
        let Parameters { mistake, strength, .. } = self.parameters;
        DrawnSheet { items, has_roles: !(mistake == Mistake::NoRole && happens(strength, rng)) }
    }

    /// `ratings` are those of the people, the model and the key, in that order.
    fn as_kept(&self, mut ratings: Vec<(Rater, u64)>, rng: &mut Rng) -> DrawnItem {
        let Parameters { plan, mistake, strength, .. } = self.parameters;
        let (model, key) = (ratings.len() - 2, ratings[ratings.len() - 1].1);
        let (slips, people_differ) = (happens(strength, rng), ratings[0].1 != ratings[1].1);
        let judge_differs = ratings[model].1 != ratings[0].1;
        match (mistake, plan) {
            (Mistake::JudgeBlank, _) if slips && judge_differs => ratings[model].1 = 0,
            (Mistake::LonePersonSkips, _) => {
                ratings.remove(1);
                if slips && judge_differs {
                    ratings[0].1 = 0;
                }
            }
            (Mistake::NoRowNoLabel, _) if slips && ratings[model].1 == 0 => {
                _ = ratings.remove(model)
            }
            (Mistake::ModelBlank, _) if slips && ratings[model].1 != key => ratings[model].1 = 0,
            (Mistake::DeadModel, _) => {
                ratings.push((
                    Rater::SecondModel,
                    if slips { 0 } else { self.sound.rate(0, 0.0, rng) },
                ));
            }
            (Mistake::RaterSkips, _) if slips && people_differ => ratings[1].1 = 0,
            (Mistake::RaterSkipsRows, _) if slips && people_differ => _ = ratings.remove(1),
            (_, Arrangement::Subset) if !happens(RATED_TWICE, rng) => _ = ratings.remove(1),
            (_, Arrangement::Rotating | Arrangement::NoKey) => {
                ratings[rng.random_range(0..3u32) as usize].1 = 0
            }
            _ => {}
        }
        if plan == Arrangement::NoKey
            || matches!(
                mistake,
                Mistake::JudgeBlank | Mistake::LonePersonSkips | Mistake::JudgeAdjudicated
            )
        {
            ratings.pop();
        }
        let is_marked = match plan {
            Arrangement::TwoSites => rng.random(),
            _ if mistake == Mistake::JudgeAdjudicated => slips && judge_differs,
            _ => mistake == Mistake::Adjudicated && slips && people_differ,
        };
        DrawnItem { ratings, is_marked }
    }
}
