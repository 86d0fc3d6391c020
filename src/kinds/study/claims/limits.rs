//! What keeps a study from a claim, and what its interval leaves out.

use aided_sim::Condition;
use aided_sim::study::{Outcome, StudyClaim};

use super::{Level, Unmeasured};
use crate::base::wording::counted;
use crate::interval::Method;
use crate::kinds::study::Study;
use crate::kinds::study::design::Design;
use crate::measure::Measure;
use crate::measure::chance::{is_unlikely, ln_chi_squared_tail};

const NO_RANGE: &str = "A guarantee for a score needs its range, chosen before the data was seen. Give --score-range LOW:HIGH.";

impl Study {
    pub(super) fn cannot_claim(
        &self,
        outcome: Outcome,
        claim: StudyClaim,
        method: Method,
    ) -> Option<Unmeasured> {
        if let Some(lack) = self.lack(outcome) {
            return Some(lack.to_owned().into());
        }
        let classes = &self.decisions.measurements.is_positive;
        let has_both = self.layout.people_with_both > 0;
        let has_condition = |side: usize| self.layout.cases.iter().any(|case| case.rows[side] > 0);
        Some(Unmeasured::from(match (outcome, claim) {
            (Outcome::Sensitivity | Outcome::Auc, _) if !classes.contains(&true) => {
                "No case is positive. Check --positive and any filter, or add positive cases."
            }
            (Outcome::Specificity | Outcome::Auc, _) if !classes.contains(&false) => {
                "No case is negative. Check --positive and any filter, or add negative cases."
            }
            (_, StudyClaim::InStudy | StudyClaim::ForTeam | StudyClaim::InGeneral)
                if self.from_file.is_totals =>
            {
                "This metric needs a row for each case, and this file has one total for each person."
            }
            (_, StudyClaim::Between) if has_both => {
                "This metric is for separate groups, and here some people have both conditions."
            }
            (_, StudyClaim::InStudy) if self.design != Design::Crossed => {
                "This metric needs a crossed design."
            }
            (_, StudyClaim::OverPeople | StudyClaim::ForTeam) if !has_both => {
                "Nobody has both conditions."
            }
            (_, StudyClaim::InGeneral) if !(has_condition(0) && has_condition(1)) => {
                "This metric needs decisions in both conditions."
            }
            (Outcome::Score, _)
                if self.decisions.measurements.score_range.is_none()
                    && !method.is_approximate() =>
            {
                NO_RANGE
            }
            _ => return None,
        }))
    }

    /// Whether everybody has the same suite and the same rule for the split. Only then does chance
    /// alone decide who lacks a class, so that they can be left out.
    pub(super) fn deals_alike(&self) -> bool {
        let (people, cases) =
            (&self.tallies[..self.decisions.people().len()], self.layout.cases_met().count());
        if self.layout.encounters != people.len() * cases {
            return false;
        }
        let aided: Vec<f64> = people
            .iter()
            .map(|tally| f64::from(tally.all_answers(Condition::With).iter().sum::<u32>()))
            .collect();
        let mean = aided.iter().sum::<f64>() / aided.len() as f64;
        // One coin for everybody would spread the counts by this much, and a fixed count by less.
        let variance = mean * (1.0 - mean / cases as f64);
        let spread = aided.iter().map(|count| (count - mean) * (count - mean)).sum::<f64>();
        self.design != Design::Crossed
            || !is_unlikely(ln_chi_squared_tail(spread / variance, aided.len() - 1))
    }

    pub(super) fn count_what_is_left_out(
        &self,
        measure: &mut Measure,
        claim: StudyClaim,
        levels: &[[Level; 2]],
    ) {
        let Some(people) = measure.people else { return };
        let sides = match claim {
            StudyClaim::Alone(condition) => condition as usize..condition as usize + 1,
            _ => 0..2,
        };
        let own = || levels.iter().map(|level| &level[sides.clone()]);
        let missing: u64 = own().flatten().map(|level| u64::from(level.missing)).sum();
        let present = own().filter(|level| level.iter().any(|it| it.has_condition)).count() as u64;
        // Somebody whose decisions are all missing did meet the situation, and is counted with those.
        let answered_none = |level: &Level| level.count > 0 && level.known.is_none();
        let is_silent = |sides: &&[Level]| {
            sides.iter().any(answered_none)
                && sides.iter().all(|it| it.count > 0 || !it.has_condition)
        };
        let silent = own().filter(is_silent).count() as u64 * u64::from(measure.approximate);
        measure.people_left_out = Some(present.saturating_sub(people + silent));
        measure.missing = (missing > 0).then_some(missing);
        if let Some(caveat) = measure.caveat.as_mut().filter(|_| missing > 0) {
            *caveat += &format!(
                " It leaves out {}.",
                counted(missing, "missing decision", "missing decisions")
            );
        }
    }

    /// How far down and up the estimate would move, in [0, 1], if the absent rows went the worst way.
    /// A lost row's case is not known, so each is taken to be one that the outcome counts.
    /// `has_filled` says that the interval already takes a lacking condition as missing.
    pub(super) fn reach_of_absent(
        &self,
        claim: StudyClaim,
        levels: &[[Level; 2]],
        has_filled: bool,
    ) -> [f64; 2] {
        let reach_in = |losses: &[[u32; 2]], side: usize| {
            let (mut reach, mut people) = ([0.0; 2], 0.0f64);
            for (place, sides) in levels.iter().enumerate() {
                let (level, lost) = (sides[side], losses.get(place).map_or(0, |lost| lost[side]));
                people += f64::from(u8::from(level.has_condition || lost > 0));
                let share = f64::from(lost) / f64::from(lost + level.count).max(1.0);
                let room = match level.count {
                    0 => [f64::from(u8::from(!has_filled)); 2],
                    _ => [level.fills[1], 1.0 - level.fills[0]],
                };
                reach = [reach[0] + share * room[0], reach[1] + share * room[1]];
            }
            reach.map(|sum| sum / people.max(1.0))
        };
        let of = |losses: Vec<[u32; 2]>| match claim {
            StudyClaim::Alone(condition) => reach_in(&losses, condition as usize),
            _ => {
                let [without, with] = [0, 1].map(|side| reach_in(&losses, side));
                [with[0] + without[1], with[1] + without[0]]
            }
        };
        self.absent
            .losses()
            .map(of)
            .fold([0.0; 2], |most, reach| [most[0].max(reach[0]), most[1].max(reach[1])])
    }
}
