//! The parameters of the study world, and which of them make sense together.

use aided_core::{Invalid, Outcome, Records};
use serde::{Deserialize, Serialize};

use super::dealt::{Arrangement, Grouped, Mistake, Mistakes};
use super::kinds::{Mix, PersonKind, PersonKinds};
use super::population::right_outputs;
use crate::mistakes::validate_strength;

const MOST_PEOPLE: u32 = 1_000_000;
const MOST_CASES: u32 = 100_000;
const MOST_KINDS: usize = 64;
const MOST_ENCOUNTERS: u64 = 100_000_000;
/// A study that is drawn decision by decision is held in memory, once for each thread.
const MOST_ENCOUNTERS_DEALT: u64 = 1_000_000;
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
    pub kinds: PersonKinds,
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
    pub plan: Arrangement,
    pub mistake: Mistake,
    pub strength: f64,
    #[serde(flatten)]
    pub mistakes: Mistakes,
    /// The share of the suite that is positive.
    pub prevalence: f64,
    pub recruiting: Recruiting,
    /// Whether the study is analysed as one in which people could only keep or adopt.
    pub keep_or_adopt: bool,
    /// The share of people who always contradict the output, which that workflow would forbid.
    pub contrary: f64,
    /// A score has the chance of a right answer as its mean. The rating of a positive case beats that
    /// of a negative one with that chance.
    pub records: Records,
    /// The standard deviation of one score around its mean. Scores run from 0 to 1.
    pub noise: f64,
    /// Whether to draw each decision even where counts would do, so that every claim has a truth.
    #[serde(skip)]
    pub draws_each_decision: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Recruiting {
    /// Each person's kind is drawn by itself.
    Random,
    /// Each kind gets its share of the places, as nearly as whole people allow.
    InProportion,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Design {
    Crossed,
    BeforeAfter,
    BetweenPeople,
    /// Each case is decided in both conditions, and neither decision bears on the other.
    Crossover,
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
            kinds: PersonKinds::Named(Mix::OneInFive),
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
            plan: Arrangement::Halves,
            mistake: Mistake::None,
            strength: 1.0,
            mistakes: Mistakes::default(),
            prevalence: 0.5,
            recruiting: Recruiting::Random,
            keep_or_adopt: false,
            contrary: 0.0,
            records: Records::Answers,
            noise: 0.2,
            draws_each_decision: false,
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

    /// Whether everybody decides the whole fixed suite in both conditions, by chance and without practice.
    pub(super) fn has_fair_work(&self) -> bool {
        matches!(self.design, Design::Crossed | Design::BeforeAfter)
            && (self.split, self.order, self.suite) == (Split::Random, Order::Random, Suite::Fixed)
            && (self.practice, self.workload) == (0.0, 1.0)
    }

    /// Whether studies are dealt and drawn decision by decision, which any design and plan allow.
    /// Otherwise they are drawn as counts, or case by case into counts, which is much quicker.
    pub fn is_dealt(&self) -> bool {
        let usual = Self::default();
        let is_plain = (self.plan, self.mistake, self.recruiting, self.records)
            == (usual.plan, usual.mistake, usual.recruiting, usual.records)
            && (self.prevalence, self.contrary, self.keep_or_adopt)
                == (usual.prevalence, 0.0, false);
        let is_of_crossed = self.practice > 0.0 || self.suite != Suite::Fixed;
        self.draws_each_decision
            || !is_plain
            || self.mistakes != usual.mistakes
            || self.design == Design::Crossover
            || self.design != Design::Crossed && is_of_crossed
    }

    /// The share of right outputs among the cases that `outcome` counts. A small suite can only come
    /// near to `system_accuracy`.
    pub fn output_accuracy(&self, outcome: Outcome) -> f64 {
        let right = right_outputs(self.system_accuracy, self.cases);
        let counted =
            |cases: u32| (0..cases).filter(|&case| self.counts(outcome, case)).count() as f64;
        counted(right) / counted(self.cases).max(1.0)
    }

    /// A negative case's rating is the same for everybody, so an AUC follows the positive cases alone.
    pub(super) fn counts(&self, outcome: Outcome, case: u32) -> bool {
        let is_positive = self.is_positive(case);
        outcome.counts(is_positive) && (is_positive || outcome.reads() != Records::Ratings)
    }

    /// Positive cases are spread evenly over the suite, and so over right and wrong outputs.
    pub(super) fn is_positive(&self, case: u32) -> bool {
        let so_far = |cases: u32| (f64::from(cases) * self.prevalence).round();
        so_far(case + 1) > so_far(case)
    }

    pub(super) fn validate(&self) -> Result<(), Invalid> {
        let fewest_cases = if self.design == Design::Crossed { 2 } else { 1 };
        Invalid::unless_within(
            "people",
            self.people,
            if self.is_dealt() { 1 } else { 2 }..=MOST_PEOPLE,
        )?;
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
            ("prevalence", self.prevalence, 0.001..=0.999),
            ("contrary", self.contrary, 0.0..=1.0),
            ("noise", self.noise, 0.001..=0.5),
        ] {
            Invalid::unless_within(name, value, range)?;
        }
        let kinds = self.kinds.list();
        if !self.kinds.are_experts() {
            validate_kinds(&kinds)?;
        }
        self.validate_size(kinds.len())?;
        self.validate_design()?;
        self.validate_dealing()
    }

    fn validate_dealing(&self) -> Result<(), Invalid> {
        validate_strength(self.strength, self.mistake != Mistake::None)?;
        let groups = self.mistakes.groups;
        if groups.of == Grouped::Cases && groups.alike > 0.0 && self.suite == Suite::Fixed {
            let cause = "cases of a group can be alike only if they are drawn";
            return Err(Invalid::new("groups.alike", cause, "add `suite: resampled`"));
        } else if self.keep_or_adopt && self.design != Design::BeforeAfter {
            let cause = "`keep_or_adopt` has no meaning in this design";
            return Err(Invalid::new("keep_or_adopt", cause, "use `design: before_after`"));
        }
        let only_for_counts = [
            ("design", self.design.is_independent(), "use a design in which people repeat"),
            ("split", self.split != Split::Random, "use `mistake: easy_split`"),
            ("order", self.order != Order::Random, "use `mistake: mostly_blocked`"),
            ("workload", self.workload > 1.0, "use `plan: uneven_workloads`"),
            (
                "missing_when",
                self.missing_when != MissingWhen::Random,
                "use `mistake: rows_timed_out`",
            ),
            ("seconds", self.seconds > 0.0, "use `records: scores`"),
        ];
        match only_for_counts.into_iter().find(|it| it.1 && self.is_dealt()) {
            Some((name, _, fix)) => {
                let cause = format!(
                    "this `{name}` does not apply to a study that is drawn decision by decision"
                );
                Err(Invalid::new(name, cause, fix))
            }
            None => Ok(()),
        }
    }

    fn validate_size(&self, kinds: usize) -> Result<(), Invalid> {
        let profiles = kinds
            * if self.spread > 0.0 { super::population::SPREAD_LEVELS.len().pow(2) } else { 1 };
        let most = if self.is_dealt() { MOST_ENCOUNTERS_DEALT } else { MOST_ENCOUNTERS };
        let cause = if u64::from(self.people) * u64::from(self.cases) > most {
            format!("people × cases is above {most}")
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
            ("practice", self.practice > 0.0 && independent),
            ("suite", self.suite != Suite::Fixed && independent),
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

fn validate_kinds(kinds: &[PersonKind]) -> Result<(), Invalid> {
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
