//! The families of mistakes in running or exporting a study, and the settings that have names.

use aided_core::Invalid;
use serde::{Deserialize, Serialize};

use crate::mistakes::{
    Among, Garbled, Garbling, Lost, LostOutcome, LostPeople, Selected, Trace, set_by_name,
};

const COLUMNS: [&str; 9] =
    ["person", "case", "condition", "decision", "reference", "output", "order", "score", "rating"];

/// Any of them can go with any other, in any design and plan.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Mistakes {
    pub lost: Lost,
    pub lean: LeaningSplit,
    pub ordering: LeaningOrder,
    pub groups: Groups,
    pub second_look: SecondLook,
    pub garbled: Garbled,
    pub selected: Selected,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LeaningSplit {
    pub towards: Favoured,
    /// The chance that a favoured case shows the output, and that another does not.
    pub chance: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Favoured {
    None,
    /// The easier half.
    Easy,
    Positive,
    RightOutput,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LeaningOrder {
    pub pattern: Pattern,
    /// The share of people who have the pattern.
    pub share: f64,
    /// Whether the other people have it too, with the conditions changed over.
    pub others_reversed: bool,
    /// For [`Pattern::Drift`], how much later an aided case comes, as a share of the whole session.
    pub drift: f64,
    /// Practice grows with this power of the time. Below 1, people learn most at the start.
    pub curve: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Pattern {
    None,
    /// The unaided cases come first.
    Blocks,
    /// One aided case, then all the unaided ones, and then the rest.
    WarmUp,
    /// The aided cases come between two halves of the unaided ones.
    Abba,
    Drift,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Groups {
    /// With 0 there are none.
    pub count: u32,
    pub of: Grouped,
    /// The chance that a member is just like the pattern of their group.
    pub alike: f64,
    /// Whether every second group has the output throughout, and the others never.
    pub fix_condition: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Grouped {
    #[default]
    People,
    Cases,
}

/// What deciding a case again does, apart from the output.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SecondLook {
    /// The share of a person's own errors that it mends.
    pub mends: f64,
    /// The share of the score that it takes off, as it would off a time.
    pub saves: f64,
}

/// A setting of [`Mistakes`] with one number left open, which is its `strength`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mistake {
    None,
    RowsTimedOut,
    QuitBeforeAided,
    StoppedEarly,
    WarmUp,
    MostlyBlocked,
    OrderUnread,
    EasySplit,
    YAndYes,
    TimeoutWord,
    Ratings,
    Estimates,
    TwoIds,
}

impl Default for LeaningSplit {
    fn default() -> Self {
        Self { towards: Favoured::None, chance: 1.0 }
    }
}

impl Default for LeaningOrder {
    fn default() -> Self {
        Self { pattern: Pattern::None, share: 1.0, others_reversed: false, drift: 0.2, curve: 1.0 }
    }
}

impl Groups {
    /// The group of the unit in this place among so many, if there are groups `of` such units.
    pub fn group_of(&self, of: Grouped, place: u32, units: u32) -> Option<u32> {
        let group = u64::from(place) * u64::from(self.count) / u64::from(units);
        (self.count > 0 && self.of == of).then_some(group as u32)
    }
}

impl Mistakes {
    /// These, with what a named mistake stands for.
    pub(in crate::study) fn with(mut self, named: Mistake, strength: f64) -> Result<Self, Invalid> {
        use Garbling::{Doubled, Estimated, Rated, Renamed, Respelled, TimedOut};
        let aided = Lost { chance: strength, among: Among::With, ..Lost::default() };
        let harmed = Lost { people: LostPeople::Harmed, together: true, ..aided };
        let order = |pattern| LeaningOrder { pattern, share: strength, ..Default::default() };
        let spoilt = |column: &str, how, among, together| Garbled {
            column: column.into(),
            how,
            share: strength,
            among,
            together,
        };
        let Self { lost, lean, ordering, garbled, .. } = &mut self;
        match named {
            Mistake::None => Ok(()),
            Mistake::RowsTimedOut => {
                set_by_name(lost, Lost { outcome: LostOutcome::Wrong, ..aided })
            }
            Mistake::QuitBeforeAided => {
                set_by_name(lost, Lost { leaves: Trace::Nothing, ..harmed })
            }
            Mistake::StoppedEarly => {
                let (among, after, leaves) = (Among::All, 1.0 / 3.0, Trace::Note);
                set_by_name(lost, Lost { among, after, leaves, ..harmed })
            }
            Mistake::WarmUp => set_by_name(ordering, order(Pattern::WarmUp)),
            Mistake::MostlyBlocked => set_by_name(
                ordering,
                LeaningOrder { others_reversed: true, ..order(Pattern::Blocks) },
            ),
            Mistake::OrderUnread => {
                let renamed = Garbled { share: 1.0, ..spoilt("order", Renamed, Among::All, true) };
                set_by_name(ordering, order(Pattern::Blocks)).and(set_by_name(garbled, renamed))
            }
            Mistake::EasySplit => {
                set_by_name(lean, LeaningSplit { towards: Favoured::Easy, chance: strength })
            }
            Mistake::YAndYes => {
                set_by_name(garbled, spoilt("decision", Respelled, Among::Without, true))
            }
            Mistake::TimeoutWord => {
                set_by_name(garbled, spoilt("decision", TimedOut, Among::With, false))
            }
            Mistake::Ratings => set_by_name(garbled, spoilt("decision", Rated, Among::All, true)),
            Mistake::Estimates => {
                set_by_name(garbled, spoilt("decision", Estimated, Among::Without, false))
            }
            Mistake::TwoIds => set_by_name(garbled, spoilt("person", Doubled, Among::All, true)),
        }?;
        self.validate().map(|()| self)
    }

    fn validate(&self) -> Result<(), Invalid> {
        let conditions = [Among::With, Among::Without];
        self.lost.validate(&conditions)?;
        self.garbled.validate(&COLUMNS, &conditions)?;
        self.selected.validate(&[])?;
        Invalid::unless_within("ordering.curve", self.ordering.curve, 0.05..=20.0)?;
        Invalid::unless_within("groups.count", self.groups.count, 0..=10_000)?;
        [
            ("lean.chance", self.lean.chance),
            ("ordering.share", self.ordering.share),
            ("ordering.drift", self.ordering.drift),
            ("groups.alike", self.groups.alike),
            ("second_look.mends", self.second_look.mends),
            ("second_look.saves", self.second_look.saves),
        ]
        .into_iter()
        .try_for_each(|(name, share)| Invalid::unless_within(name, share, 0.0..=1.0))
    }
}
