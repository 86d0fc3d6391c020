//! A crossed study as it is really planned, run and exported. Its people and cases, and so its
//! truths, are those of [`StudyWorld`].

mod mistake;
mod plan;

use rand::{Rng as _, RngExt};
use serde::{Deserialize, Serialize};

pub use self::mistake::Mistake;
use self::mistake::Slip;
pub use self::plan::Plan;
use self::plan::{Dealer, Task};
use super::population::Profile;
use super::{Kinds, Quantity, Row, StudyWorld, Truth};
use crate::draw::{Table, Tables, happens};
use crate::{Answer, Condition, Invalid, Rng};

/// Every row of a file is held in memory as text, once for each thread.
const MOST_ROWS: u64 = 1_000_000;

/// Defaults never change: they stay out of a cell's id, so a change would move stored results.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Parameters {
    pub people: u32,
    pub cases: u32,
    pub system_accuracy: f64,
    pub kinds: Kinds,
    pub spread: f64,
    pub difficulty: f64,
    pub practice: f64,
    pub plan: Plan,
    pub mistake: Mistake,
    /// From 0 to 1. Each [`Mistake`] says what it means.
    pub strength: f64,
}

impl Default for Parameters {
    fn default() -> Self {
        let super::Parameters { people, cases, system_accuracy, kinds, .. } = Default::default();
        Self {
            people,
            cases,
            system_accuracy,
            kinds,
            spread: 0.0,
            difficulty: 0.0,
            practice: 0.0,
            plan: Plan::Halves,
            mistake: Mistake::None,
            strength: 1.0,
        }
    }
}

pub struct StudyFileWorld {
    parameters: Parameters,
    sound: StudyWorld,
    tables: Tables,
    profile_table: Table,
}

/// One drawn file.
pub struct DrawnFile {
    pub rows: Vec<Row>,
    /// For each row, whether the mistake changes how it is written.
    pub marked: Vec<bool>,
    /// The mean expected gain of everybody who took part, on the cases that they were dealt.
    pub gain_of_these_people: f64,
}

impl StudyFileWorld {
    pub fn new(parameters: Parameters) -> Result<Self, Invalid> {
        let Parameters { people, cases, system_accuracy, spread, difficulty, practice, .. } =
            parameters;
        Invalid::unless_within("strength", parameters.strength, 0.0..=1.0)?;
        if u64::from(people) * u64::from(cases) > MOST_ROWS {
            let cause = format!("people × cases is above {MOST_ROWS}");
            return Err(Invalid::new("cases", cause, "use fewer people or cases"));
        }
        if parameters.mistake == Mistake::None && parameters.strength != 1.0 {
            let cause = "`strength` has no meaning without a mistake";
            return Err(Invalid::new("strength", cause, "add `mistake`, or leave `strength` out"));
        }
        let sound = StudyWorld::new(super::Parameters {
            people,
            cases,
            system_accuracy,
            kinds: parameters.kinds.clone(),
            spread,
            difficulty,
            practice,
            ..Default::default()
        })?;
        let shares: Vec<_> = sound.population.profiles.iter().map(|it| it.share).collect();
        let mut tables = Tables::default();
        Ok(Self { profile_table: tables.weighted(0, &shares), tables, parameters, sound })
    }

    pub fn parameters(&self) -> &Parameters {
        &self.parameters
    }

    /// What a study without the mistake would measure, if a crossed one can.
    pub fn truth(&self, quantity: Quantity) -> Option<Truth> {
        self.sound.truth(quantity)
    }

    pub fn draw(&self, rng: &mut Rng) -> DrawnFile {
        let Parameters { people, cases, plan, mistake, strength, .. } = self.parameters;
        let (dealer, mut tasks, mut own) = (Dealer::new(plan, cases, rng), Vec::new(), Vec::new());
        let rows = Vec::with_capacity(people as usize * cases as usize);
        let mut file = DrawnFile { rows, marked: Vec::new(), gain_of_these_people: 0.0 };
        let mut left_of_share = (strength * f64::from(people)).round() as u32;
        for person in 0..people {
            let index = self.tables.draw(self.profile_table, rng.next_u32());
            let profile = &self.sound.population.profiles[index as usize];
            let is_in_share = rng.random_range(0..people - person) < left_of_share;
            left_of_share -= u32::from(is_in_share);
            let slip = Slip { mistake, strength, is_in_share, is_harmed: profile.gain < 0.0 };
            dealer.deal(person as usize, rng, &mut tasks);
            slip.alter_plan(&mut tasks, cases, rng);
            let gain = self.work(person, profile, &tasks, rng, &mut own);
            file.gain_of_these_people += gain / f64::from(people);
            file.marked.extend(slip.alter_rows(&mut own, rng));
            file.rows.append(&mut own);
        }
        file
    }

    /// Adds one person's decisions to `rows`, and returns their expected gain on the cases that count.
    fn work(
        &self,
        person: u32,
        profile: &Profile,
        tasks: &[Task],
        rng: &mut Rng,
        rows: &mut Vec<Row>,
    ) -> f64 {
        let Parameters { cases, practice, plan, .. } = self.parameters;
        let rounds = plan.practice_rounds(cases);
        let (counted, mut gain) = (tasks.len() as f64 - f64::from(rounds), 0.0);
        for (&Task { case, is_aided }, step) in tasks.iter().zip(0u32..) {
            let chances = profile.cases[case as usize];
            let output = self.sound.population.outputs[case as usize];
            let chance = step.checked_sub(rounds).map_or(0.5, |step| {
                gain += chances.gain(output) / counted;
                // Skill passes through its usual level halfway, so practice leaves the truth as it is.
                let learned = practice * (f64::from(step) / (counted - 1.0) - 0.5);
                let aided = chances.right_with(output) + (1.0 - chances.follow) * learned;
                [chances.alone + learned, aided][usize::from(is_aided)]
            });
            let answers = [Answer::error_of_two_labels(output), Answer::Right];
            let answer = answers[usize::from(happens(chance, rng))];
            let condition = [Condition::Without, Condition::With][usize::from(is_aided)];
            rows.push(Row {
                person,
                case,
                condition,
                output,
                answer,
                order: step + 1,
                seconds: None,
            });
        }
        gain
    }
}

#[cfg(test)]
mod tests;
