//! The families of mistakes in keeping a label sheet, and the settings that have names.

use aided_core::Invalid;
use serde::{Deserialize, Serialize};

use crate::mistakes::{
    Among, Garbled, Garbling, Lost, LostOutcome, Selected, Selector, Trace, set_by_name,
};

/// The size of a batch of items at a strength of 1.
pub(super) const LARGEST_BATCH: u32 = 20;
const COLUMNS: [&str; 4] = ["item", "rater", "label", "role"];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Mistakes {
    pub raters: Raters,
    pub lost: Lost,
    pub groups: Batches,
    pub garbled: Garbled,
    pub selected: Selected,
}

/// Who rates, beside one person and a model, and how.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Raters {
    pub key: bool,
    pub second_person: bool,
    /// A second model, which only guesses.
    pub guesser: bool,
    /// Whether each gives a set of labels.
    pub multi_label: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Batches {
    /// So many items in a row are easy or hard together, and share a value of the column `batch`.
    pub size: u32,
}

/// A setting of [`Mistakes`] with one number left open, which is its `strength`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mistake {
    None,
    NoRowNoLabel,
    ModelBlank,
    DeadModel,
    RaterSkips,
    RaterSkipsRows,
    Adjudicated,
    NoRole,
    BatchUnread,
    JudgeBlank,
    LonePersonSkips,
    JudgeAdjudicated,
}

impl Default for Raters {
    fn default() -> Self {
        Self { key: true, second_person: true, guesser: false, multi_label: false }
    }
}

impl Mistakes {
    /// These, with what a named mistake stands for.
    pub(super) fn with(mut self, named: Mistake, strength: f64) -> Result<Self, Invalid> {
        use Mistake::*;
        let Self { raters, lost, groups, garbled, selected } = &mut self;
        raters.key &= !matches!(named, JudgeBlank | LonePersonSkips | JudgeAdjudicated);
        raters.second_person &= named != LonePersonSkips;
        raters.guesser |= named == DeadModel;
        raters.multi_label |= named == NoRowNoLabel;
        let mut lose = |among, outcome, leaves| {
            set_by_name(lost, Lost { chance: strength, among, outcome, leaves, ..Lost::default() })
        };
        let marked = |among| Selected { chance: strength, by: Selector::Rule, among };
        match named {
            None => Ok(()),
            NoRowNoLabel => lose(Among::Model, LostOutcome::Empty, Trace::Gap),
            ModelBlank | JudgeBlank => lose(Among::Model, LostOutcome::Wrong, Trace::Blank),
            DeadModel => lose(Among::Guesser, LostOutcome::Any, Trace::Blank),
            RaterSkips | LonePersonSkips => lose(Among::People, LostOutcome::Wrong, Trace::Blank),
            RaterSkipsRows => lose(Among::People, LostOutcome::Wrong, Trace::Gap),
            Adjudicated => set_by_name(selected, marked(Among::People)),
            JudgeAdjudicated => set_by_name(selected, marked(Among::Model)),
            NoRole => {
                let (column, how) = ("role".into(), Garbling::Dropped);
                set_by_name(garbled, Garbled { column, how, share: strength, ..Garbled::default() })
            }
            BatchUnread => {
                let size = (strength * f64::from(LARGEST_BATCH)).round().max(1.0);
                set_by_name(&mut groups.size, size as u32)
            }
        }?;
        let roles = [Among::People, Among::Model, Among::Key, Among::Guesser];
        self.lost.validate(&roles)?;
        self.garbled.validate(&COLUMNS, &roles)?;
        self.selected.validate(&roles[..2])?;
        Invalid::unless_within("groups.size", self.groups.size, 0..=1_000).map(|()| self)
    }
}
