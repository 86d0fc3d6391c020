//! The true value of each outcome under each claim, as a finite sum of chances.

use super::{Member, Records, Recruiting, TeamDesign, TeamParameters, TeamStudy, TeamWorld};
use crate::Condition;
use crate::study::truth::weighted_mean;
use crate::study::{Outcome, StudyClaim, Suite};

impl TeamParameters {
    /// Whether these studies record the outcome, and are drawn as the claim supposes.
    pub fn has_truth(&self, outcome: Outcome, claim: StudyClaim) -> bool {
        let is_recorded = match outcome {
            Outcome::Score => self.records == Records::Scores,
            Outcome::Auc => self.records == Records::Ratings,
            Outcome::Accuracy | Outcome::Sensitivity | Outcome::Specificity => true,
        };
        let are_apart = self.design == TeamDesign::BetweenPeople;
        let draws_people = self.recruiting == Recruiting::Random;
        let draws_cases = self.suite == Suite::Resampled;
        is_recorded
            && match claim {
                StudyClaim::OverPeople => draws_people && !are_apart,
                StudyClaim::Between => draws_people && are_apart,
                StudyClaim::InStudy => self.design == TeamDesign::Crossed,
                StudyClaim::ForTeam => draws_cases && !are_apart,
                StudyClaim::InGeneral => draws_people && draws_cases,
                StudyClaim::Alone(_) => draws_people,
            }
    }
}

impl TeamWorld {
    /// The value for endless people on endless cases. It is NaN if the suite lacks a class that it needs.
    pub fn truth(&self, outcome: Outcome, claim: StudyClaim) -> f64 {
        self.mean(outcome, claim, &self.everybody(), &self.every_case())
    }

    fn everybody(&self) -> Vec<(f64, Member)> {
        let (profiles, contrary) =
            (&self.people_and_suite.population.profiles, self.parameters.contrary);
        let sorts = profiles.iter().enumerate().flat_map(|(profile, it)| {
            [(1.0 - contrary, false), (contrary, true)]
                .map(|(share, is_contrary)| (it.share * share, Member { profile, is_contrary }))
        });
        sorts.filter(|sort| sort.0 > 0.0).collect()
    }

    fn every_case(&self) -> Vec<u32> {
        (0..self.parameters.cases).collect()
    }

    /// Each of `people` comes after their weight.
    fn mean(
        &self,
        outcome: Outcome,
        claim: StudyClaim,
        people: &[(f64, Member)],
        cases: &[u32],
    ) -> f64 {
        let terms =
            cases.iter().filter(|&&case| self.parameters.counts(outcome, case)).flat_map(|&case| {
                people.iter().map(move |&(weight, member)| {
                    let level = |condition| self.level(member, case, condition);
                    match claim {
                        StudyClaim::Alone(condition) => (weight, level(condition)),
                        _ => (weight, level(Condition::With) - level(Condition::Without)),
                    }
                })
            });
        weighted_mean(terms).unwrap_or(f64::NAN)
    }
}

impl TeamStudy<'_> {
    /// The value for the people and the cases that `claim` speaks for.
    pub fn truth(&self, outcome: Outcome, claim: StudyClaim) -> f64 {
        let people = match claim {
            StudyClaim::InStudy | StudyClaim::ForTeam => {
                self.people.iter().map(|&it| (1.0, it)).collect()
            }
            _ => self.world.everybody(),
        };
        match claim {
            StudyClaim::ForTeam | StudyClaim::InGeneral => {
                self.world.mean(outcome, claim, &people, &self.world.every_case())
            }
            _ => self.world.mean(outcome, claim, &people, &self.suite),
        }
    }
}
