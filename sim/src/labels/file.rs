//! A label sheet as it is really planned, filled in and exported. Its items and raters, and so its
//! truths, are those of [`LabelWorld`].

use aided_core::{Invalid, Rng};
use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::mistake::LARGEST_BATCH;
pub use super::mistake::{Mistake, Mistakes};
use super::{LabelWorld, Truth};
use crate::draw::happens;
use crate::mistakes::{Among, LostOutcome, Trace, validate_strength};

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
    pub strength: f64,
    #[serde(flatten)]
    pub mistakes: Mistakes,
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
            mistakes: Mistakes::default(),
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
    pub is_at_second_site: bool,
    /// Whether a disagreement on it was settled, which leaves it out of a selection.
    pub is_adjudicated: bool,
}

impl Rater {
    pub fn kind(self) -> Among {
        match self {
            Self::Person(_) => Among::People,
            Self::Model => Among::Model,
            Self::SecondModel => Among::Guesser,
            Self::Key => Among::Key,
        }
    }
}

pub struct LabelFileWorld {
    parameters: Parameters,
    /// Those of the parameters, with what their named mistake stands for.
    mistakes: Mistakes,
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
            ..
        } = parameters;
        Invalid::unless_within("items", items, 20..=100_000)?;

        validate_strength(strength, mistake != Mistake::None)?;
        let mut mistakes = parameters.mistakes.clone().with(mistake, strength)?;
        mistakes.raters.key &= plan != Arrangement::NoKey;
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
                multi_label: mistakes.raters.multi_label,
                group_size: mistakes.groups.size.max(1),
                ..Default::default()
            })
        };
        let sound = with_model(model_accuracy)?;
        let truth = if mistakes.raters.guesser { with_model(0.0)?.truth() } else { sound.truth() };
        Ok(Self { parameters, mistakes, sound, truth })
    }

    pub fn parameters(&self) -> &Parameters {
        &self.parameters
    }

    pub fn mistakes(&self) -> &Mistakes {
        &self.mistakes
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
        let planned = (self.parameters.plan == Arrangement::Batches).then_some(LARGEST_BATCH);
        Some(self.mistakes.groups.size).filter(|&size| size > 0).or(planned)
    }

    pub fn draw(&self, rng: &mut Rng) -> Vec<DrawnItem> {
        let (people, mut ratings) = (self.sound().people, Vec::new());
        self.sound.draw(rng, &mut ratings);
        ratings.retain(|rating| rating.run == 0);
        let named = |rating: &super::Rating| match rating.rater.checked_sub(people) {
            None => (Rater::Person(rating.rater), rating.labels),
            Some(0) => (Rater::Model, rating.labels),
            Some(_) => (Rater::Key, rating.labels),
        };
        let items = ratings.chunks(people as usize + 2);
        items.map(|item| self.as_kept(item.iter().map(named).collect(), rng)).collect()
    }

    /// `ratings` are those of the people, the model and the key, in that order.
    fn as_kept(&self, mut ratings: Vec<(Rater, u64)>, rng: &mut Rng) -> DrawnItem {
        let (plan, Mistakes { raters, lost, selected, .. }) =
            (self.parameters.plan, &self.mistakes);
        let [first, second, model, key] =
            [0, 1, ratings.len() - 2, ratings.len() - 1].map(|place| ratings[place].1);
        // One toss serves whichever of the two mistakes is made, and only both need another.
        let toss = happens(if lost.chance > 0.0 { lost.chance } else { selected.chance }, rng);
        let slips = toss && lost.chance > 0.0;
        let is_looked_at = match lost.chance {
            0.0 => toss,
            _ => selected.chance > 0.0 && happens(selected.chance, rng),
        };
        let is_adjudicated = is_looked_at
            && (selected.among.has(Among::People) && first != second
                || selected.among.has(Among::Model) && first != model);
        if raters.guesser {
            let is_silent =
                slips && (lost.among, lost.outcome) == (Among::Guesser, LostOutcome::Any);
            ratings.push((
                Rater::SecondModel,
                if is_silent { 0 } else { self.sound.rate(0, 0.0, rng) },
            ));
        }
        let has_second =
            raters.second_person && (plan != Arrangement::Subset || happens(RATED_TWICE, rng));
        if matches!(plan, Arrangement::Rotating | Arrangement::NoKey) {
            ratings[rng.random_range(0..3u32) as usize].1 = 0;
        }
        ratings.retain_mut(|(rater, labels)| {
            // The rating that this one is right to match. Of several people, the first loses nothing.
            let standard = match *rater {
                Rater::Person(0) if raters.second_person => return true,
                Rater::Person(0) => model,
                Rater::Person(1) if !has_second => return false,
                Rater::Person(_) if !raters.second_person => return false,
                Rater::Key if !raters.key => return false,
                Rater::Model | Rater::SecondModel if raters.key => key,
                Rater::Key => model,
                _ => first,
            };
            let is_lost = slips
                && lost.among.has(rater.kind())
                && lost.outcome.fits(*labels == standard, *labels == 0);
            *labels = if is_lost { 0 } else { *labels };
            !is_lost || lost.leaves == Trace::Blank
        });
        let is_at_second_site = plan == Arrangement::TwoSites && rng.random();
        DrawnItem { ratings, is_at_second_site, is_adjudicated }
    }
}
