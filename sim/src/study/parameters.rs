//! The parameters of the study world, and which of them make sense together.

use serde::{Deserialize, Serialize};

use super::kinds::{Kind, Kinds, Mix};
use crate::Invalid;

const MOST_PEOPLE: u32 = 1_000_000;
const MOST_CASES: u32 = 100_000;
const MOST_KINDS: usize = 64;
const MOST_ENCOUNTERS: u64 = 100_000_000;
/// Bounds the table of chances, one for each kind and case, once `spread` has multiplied the kinds.
const MOST_CHANCES: usize = 10_000_000;
/// The truth of a switch rate under a workload takes time with the square of the cases.
const MOST_CASES_WITH_WORKLOAD: u32 = 2_000;

/// Defaults never change: they stay out of a cell's id, so a change would move stored results.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Parameters {
    pub design: Design,
    pub people: u32,
    pub cases: u32,
    pub system_accuracy: f64,
    pub kinds: Kinds,
    pub missing: f64,
    pub missing_when: MissingWhen,
    /// How far people vary within a kind, as a share of the room that its chances leave.
    pub spread: f64,
    /// The log odds that the easiest case adds to skill, and the hardest takes away.
    pub difficulty: f64,
    /// One person in ten decides every case, and the rest this many times fewer.
    pub workload: f64,
    /// The median time of a decision; 0 for a study without times.
    pub seconds: f64,
    /// The median time with the output, as a multiple of the time without it.
    pub time_ratio: f64,
    /// The standard deviation of people's log speed.
    pub pace: f64,
    pub split: Split,
    pub order: Order,
    /// The skill gained from a person's first case to their last.
    pub practice: f64,
    pub suite: Suite,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Design {
    Crossed,
    BeforeAfter,
    BetweenPeople,
    /// `people` × `cases` decisions, each by a fresh person on a fresh case.
    Independent,
    /// As `Independent`, with each case decided before and after the output.
    IndependentPairs,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MissingWhen {
    /// Any decision may be lost.
    Random,
    /// Only wrong decisions made with the output are lost.
    Wrong,
    /// Only people whom the output harms leave, and all their aided decisions are lost.
    Harmed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Split {
    Random,
    /// The easier half shows the output.
    ByDifficulty,
    /// People ask for the output on the cases that they would get wrong.
    ByPerson,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Order {
    Random,
    /// All unaided decisions come first.
    Blocked,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Suite {
    Fixed,
    /// Each study draws its cases from the suite with replacement.
    Resampled,
}

impl Default for Parameters {
    fn default() -> Self {
        Self {
            design: Design::Crossed,
            people: 40,
            cases: 30,
            system_accuracy: 0.7,
            kinds: Kinds::Named(Mix::OneInFive),
            missing: 0.0,
            missing_when: MissingWhen::Random,
            spread: 0.0,
            difficulty: 0.0,
            workload: 1.0,
            seconds: 0.0,
            time_ratio: 1.0,
            pace: 0.0,
            split: Split::Random,
            order: Order::Random,
            practice: 0.0,
            suite: Suite::Fixed,
        }
    }
}

impl Design {
    /// Whether each case is decided alone and then again with the output.
    #[inline]
    pub(super) fn has_pairs(self) -> bool {
        matches!(self, Self::BeforeAfter | Self::IndependentPairs)
    }

    pub(super) fn is_independent(self) -> bool {
        matches!(self, Self::Independent | Self::IndependentPairs)
    }
}

impl Parameters {
    /// The one spelling of these parameters that names the cell.
    #[must_use]
    pub fn canonical(&self) -> Self {
        Self { kinds: self.kinds.by_name_if_possible(), ..self.clone() }
    }

    /// Whether the order of cases changes the decisions. If not, it is drawn only when rows are asked for.
    pub(super) fn order_matters(&self) -> bool {
        self.practice > 0.0 || self.order != Order::Random
    }

    pub(super) fn validate(&self) -> Result<(), Invalid> {
        let fewest_cases = if self.design == Design::Crossed { 2 } else { 1 };
        Invalid::unless_within("people", self.people, 2..=MOST_PEOPLE)?;
        Invalid::unless_within("cases", self.cases, fewest_cases..=MOST_CASES)?;
        for (name, value, range) in [
            ("system_accuracy", self.system_accuracy, 0.0..=1.0),
            ("missing", self.missing, 0.0..=1.0),
            ("spread", self.spread, 0.0..=1.0),
            ("difficulty", self.difficulty, 0.0..=20.0),
            ("workload", self.workload, 1.0..=1000.0),
            ("seconds", self.seconds, 0.0..=10_000.0),
            ("time_ratio", self.time_ratio, 0.01..=10.0),
            ("pace", self.pace, 0.0..=2.0),
            ("practice", self.practice, 0.0..=1.0),
        ] {
            Invalid::unless_within(name, value, range)?;
        }
        let kinds = self.kinds.list();
        if !self.kinds.are_experts() {
            validate_kinds(&kinds)?;
        }
        self.validate_size(kinds.len())?;
        self.validate_design()
    }

    fn validate_size(&self, kinds: usize) -> Result<(), Invalid> {
        let profiles = kinds
            * if self.spread > 0.0 { super::population::SPREAD_LEVELS.len().pow(2) } else { 1 };
        let cause = if u64::from(self.people) * u64::from(self.cases) > MOST_ENCOUNTERS {
            format!("people × cases is above {MOST_ENCOUNTERS}")
        } else if profiles * self.cases as usize > MOST_CHANCES {
            format!("{kinds} kinds with `spread` need too much memory for {} cases", self.cases)
        } else if self.workload > 1.0 && self.cases > MOST_CASES_WITH_WORKLOAD {
            format!("`workload` allows at most {MOST_CASES_WITH_WORKLOAD} cases")
        } else {
            return Ok(());
        };
        Err(Invalid::new("cases", cause, "use fewer cases"))
    }

    fn validate_design(&self) -> Result<(), Invalid> {
        let (crossed, independent) = (self.design == Design::Crossed, self.design.is_independent());
        let misfits = [
            ("split", self.split != Split::Random && !crossed),
            ("order", self.order != Order::Random && !crossed),
            ("practice", self.practice > 0.0 && !crossed),
            ("suite", self.suite != Suite::Fixed && !crossed),
            ("workload", self.workload > 1.0 && independent),
            ("pace", self.pace > 0.0 && independent),
        ];
        match misfits.into_iter().find(|(_, misfit)| *misfit) {
            Some((name, _)) => Err(Invalid::new(
                name,
                format!("`{name}` has no meaning in this design"),
                format!("use `design: crossed`, or leave `{name}` out"),
            )),
            None => Ok(()),
        }
    }
}

fn validate_kinds(kinds: &[Kind]) -> Result<(), Invalid> {
    Invalid::unless_within("kinds", kinds.len(), 1..=MOST_KINDS).map_err(|_| {
        Invalid::new(
            "kinds",
            "`kinds` is empty or too long",
            format!("list 1 to {MOST_KINDS} kinds"),
        )
    })?;
    for kind in kinds {
        for (name, chance) in [
            ("share", kind.share),
            ("skill", kind.skill),
            ("follow_right", kind.follow_right),
            ("follow_wrong", kind.follow_wrong),
            ("skill - complacency", kind.skill - kind.complacency),
        ] {
            Invalid::unless_within(name, chance, 0.0..=1.0)
                .map_err(|invalid| Invalid { parameter: "kinds", ..invalid })?;
        }
    }
    let total: f64 = kinds.iter().map(|kind| kind.share).sum();
    if (total - 1.0).abs() > 1e-6 {
        return Err(Invalid::new(
            "kinds",
            format!("the shares add up to {total:.6}"),
            "make them add up to 1",
        ));
    }
    Ok(())
}
