//! What keeps a study from a claim, and what its interval leaves out.

use aided_core::{Condition, Outcome, Output, Quantity, Records, StudyClaim, Tally};

use super::Level;
use crate::base::wording::counted;
use crate::interval::Method;
use crate::measure::chance::{is_unlikely, ln_chi_squared_tail};
use crate::measure::{Measure, Term};
use crate::study::Study;
use crate::study::catalogue::Entry;
use crate::study::design::Design;

const NO_RANGE: &str = "A guarantee for a score needs its range, chosen before the data was seen. Give --score-range LOW:HIGH.";

impl Study {
    /// Why the study cannot give `entry` by `method`, if it cannot.
    pub(crate) fn cannot_measure(
        &self,
        Entry { metric, quantity }: &Entry,
        method: Method,
    ) -> Option<&str> {
        let (outcome, claim) = quantity.outcome_and_claim().unzip();
        let outcome = outcome.unwrap_or(Outcome::Accuracy);
        if let Some(lack) =
            self.why_unrecorded(outcome).filter(|_| !matches!(quantity, Quantity::Seconds(_)))
        {
            return Some(lack);
        }
        let measured = &self.decisions.measurements;
        let has_condition = |side: usize| self.layout.cases.iter().any(|case| case.rows[side] > 0);
        let knows_an_output = || {
            let is_shown = |tally: &Tally, output| tally.answers(Condition::With, output) != [0; 4];
            self.tallies
                .iter()
                .any(|tally| is_shown(tally, Output::Right) || is_shown(tally, Output::Wrong))
        };
        Some(match (outcome.reads(), claim, self.design.misfit(metric)) {
            _ if outcome.needs(true) && !measured.is_positive.contains(&true) => {
                "No case is positive. Check --positive and any filter, or add positive cases."
            }
            _ if outcome.needs(false) && !measured.is_positive.contains(&false) => {
                "No case is negative. Check --positive and any filter, or add negative cases."
            }
            (_, Some(StudyClaim::InStudy | StudyClaim::ForTeam | StudyClaim::InGeneral), _)
                if self.from_file.is_totals =>
            {
                "This metric needs a row for each case, and this file has one total for each person."
            }
            (.., Some(misfit)) => misfit.reason(),
            _ if metric.rests_on(Term::ShownOutputs) && !knows_an_output() => {
                "No decision was made with a known output."
            }
            (_, Some(StudyClaim::InGeneral), _) if !(has_condition(0) && has_condition(1)) => {
                "This metric needs decisions in both conditions."
            }
            (Records::Scores, ..) if measured.score_range.is_none() && !method.is_approximate() => {
                NO_RANGE
            }
            _ => return None,
        })
    }

    /// Whether everybody has the same suite and the same rule for the split. Only then does chance
    /// alone decide who lacks a class, so that they can be left out.
    pub(crate) fn deals_alike(&self) -> bool {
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
}

impl Level {
    /// Says how many people and decisions a measure of these `levels` leaves out.
    pub(crate) fn add_counts(
        measure: &mut Measure,
        claim: StudyClaim,
        levels: impl Iterator<Item = [Self; 2]>,
    ) {
        let Some(people) = measure.people else { return };
        let sides = match claim {
            StudyClaim::Alone(condition) => condition as usize..condition as usize + 1,
            _ => 0..2,
        };
        let (mut present, mut missing) = (0, 0);
        for own in levels {
            let own = &own[sides.clone()];
            // An approximate method drops somebody whose decisions are all missing, though they did
            // meet the situation. They are counted with the missing decisions.
            let is_silent = measure.approximate
                && own.iter().any(|it| it.count > 0 && it.known.is_none())
                && own.iter().all(|it| it.count > 0 || !it.has_condition);
            present += u64::from(own.iter().any(|it| it.has_condition) && !is_silent);
            missing += own.iter().map(|level| u64::from(level.missing)).sum::<u64>();
        }
        measure.people_left_out = Some(present.saturating_sub(people));
        measure.missing = (missing > 0).then_some(missing);
        if let Some(caveat) = measure.caveat.as_mut().filter(|_| missing > 0) {
            *caveat += &format!(
                " It leaves out {}.",
                counted(missing, "missing decision", "missing decisions")
            );
        }
    }
}
