//! The families of mistakes in keeping a review log, and the settings that have names.

use aided_core::Invalid;
use serde::{Deserialize, Serialize};

use crate::mistakes::{Among, Garbled, Lost, Selected, Selector, set_by_name};

/// The size of a batch of planted errors at a strength of 1.
const LARGEST_BATCH: f64 = 20.0;
const COLUMNS: [&str; 6] = ["item", "reviewer", "action", "planted", "error", "time"];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Mistakes {
    pub lost: Lost,
    pub lean: LeaningPlanting,
    pub groups: Batches,
    pub second_look: FurtherReviews,
    pub garbled: Garbled,
    pub selected: Selected,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LeaningPlanting {
    /// The chance that a planted error goes to the first reviewer, and not to one drawn by lot.
    pub reviewer: f64,
    /// The chance that it comes in the first of eight weeks, and not at a random time.
    pub early: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Batches {
    /// One reviewer gets this many planted errors at a time. With 0 they come singly.
    pub size: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FurtherReviews {
    /// The chance that a checker who misses nothing sees an item later the same day, and is listed
    /// first. The log then has only dates.
    pub listed_first: f64,
    /// The chance that a rejected proposal is later approved. Only this mistake moves the truth.
    pub overturns: f64,
    /// The chance that a first review is there again, under another spelling of the reviewer's name.
    pub repeats: f64,
}

/// A setting of [`Mistakes`] with one number left open, which is its `strength`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mistake {
    None,
    Reopened,
    PlantedOneReviewer,
    PlantedFirstWeek,
    PlantedInBatches,
    TiedDates,
    FinallyApproved,
    SelfAgreement,
}

impl Mistakes {
    /// These, with what a named mistake stands for.
    pub(super) fn with(mut self, named: Mistake, strength: f64) -> Result<Self, Invalid> {
        let Self { lean, groups, second_look, selected, .. } = &mut self;
        match named {
            Mistake::None => Ok(()),
            Mistake::Reopened => set_by_name(
                selected,
                Selected { chance: strength, by: Selector::Rule, among: Among::All },
            ),
            Mistake::PlantedOneReviewer => set_by_name(&mut lean.reviewer, strength),
            Mistake::PlantedFirstWeek => set_by_name(&mut lean.early, strength),
            Mistake::PlantedInBatches => {
                set_by_name(&mut groups.size, (strength * LARGEST_BATCH).round() as u32)
            }
            Mistake::TiedDates => set_by_name(&mut second_look.listed_first, strength),
            Mistake::FinallyApproved => set_by_name(&mut second_look.overturns, strength),
            Mistake::SelfAgreement => set_by_name(&mut second_look.repeats, strength),
        }?;
        let items = [Among::Planted, Among::Real];
        self.lost.validate(&items)?;
        self.garbled.validate(&COLUMNS, &items)?;
        self.selected.validate(&[])?;
        for (name, chance) in [
            ("lean.reviewer", self.lean.reviewer),
            ("lean.early", self.lean.early),
            ("second_look.listed_first", self.second_look.listed_first),
            ("second_look.overturns", self.second_look.overturns),
            ("second_look.repeats", self.second_look.repeats),
        ] {
            Invalid::unless_within(name, chance, 0.0..=1.0)?;
        }
        Ok(self)
    }
}
