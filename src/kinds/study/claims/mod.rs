//! The metrics that are an outcome and a claim, measured from each decision's value.
//!
//! The work is done in [0, 1], and a score's bounds are scaled back to its units at the end. The
//! guaranteed intervals for accuracy over people come from tallies instead, which audits draw directly.

mod auc;
mod coverage;
mod general;
mod limits;
mod observations;
mod people;
mod team;
mod units;

use std::borrow::Cow;

use aided_sim::Condition;
use aided_sim::study::{Outcome, Quantity, StudyClaim};

use self::general::TwoWayTable;
pub(super) use self::observations::Level;
use self::observations::Observed;
pub(super) use self::people::PersonValues;
use self::units::Bounded;
pub(super) use self::units::Units;
use super::Study;
use crate::base::error::Result;
use crate::interval::Method;
use crate::interval::obuchowski_rockette::{VarianceAnalysis, VarianceParts};
use crate::measure::{Assumption, Measure, ReaderAnalysis};

/// Why there is no interval, in whole sentences.
pub(super) type Unmeasured = Cow<'static, str>;

impl Study {
    /// Why the study cannot give `outcome`, if it cannot.
    pub(super) fn lack(&self, outcome: Outcome) -> Option<&str> {
        let measured = &self.decisions.measurements;
        let is_absent = match outcome {
            Outcome::Accuracy => false,
            Outcome::Sensitivity | Outcome::Specificity => measured.is_positive.is_empty(),
            Outcome::Score => measured.scores.is_empty(),
            Outcome::Auc => measured.ratings.is_empty() || measured.is_positive.is_empty(),
        };
        self.from_file.lacks[outcome as usize]
            .as_deref()
            .or(is_absent.then_some("The study does not record what this metric counts."))
    }

    /// Each person's level of an outcome that the study has, without the output and with it.
    pub(super) fn levels(&self, outcome: Outcome) -> &[[Level; 2]] {
        self.levels[outcome as usize].get_or_init(|| self.observed(outcome, &[]).levels())
    }

    /// Each person's ROC curves, without the output and with it.
    pub(super) fn roc_curves(&self) -> Vec<[Vec<(f64, f64)>; 2]> {
        let mut curves = Vec::new();
        let of = |own: &[_]| [Condition::Without, Condition::With].map(|it| auc::curve(own, it));
        self.observed(Outcome::Auc, &[]).for_each_person(|own, _| curves.push(of(own)));
        curves
    }

    /// With no `method`, it takes the one that suits the study best.
    pub(super) fn measure_claim(
        &self,
        (outcome, claim): (Outcome, StudyClaim),
        method: Option<Method>,
        tail: f64,
        assumed: &[Assumption],
    ) -> Result<Measure> {
        let observed = self.observed(outcome, assumed);
        let is_bounded = observed.range().is_some();
        let usual = match claim {
            StudyClaim::InGeneral if outcome == Outcome::Auc || !is_bounded => {
                Method::ObuchowskiRockette
            }
            StudyClaim::InGeneral => Method::TwoWay,
            StudyClaim::InStudy => Method::Serfling,
            StudyClaim::OverPeople | StudyClaim::Between | StudyClaim::Alone(_) if !is_bounded => {
                Method::T
            }
            StudyClaim::Between if self.from_file.is_contrast => Method::Joint,
            _ => Method::Betting,
        };
        let (is_chosen, mut method) = (method.is_some(), method.unwrap_or(usual));
        if let Some(reason) = self.cannot_claim(outcome, claim, method) {
            return Ok(Measure::undefined(method, reason));
        }
        let levels = if observed.are_strays_missing {
            observed.levels().into()
        } else {
            Cow::from(self.levels(outcome))
        };
        let table = (method == Method::TwoWay).then(|| TwoWayTable::new(observed));
        let found = match (claim, table) {
            (StudyClaim::OverPeople | StudyClaim::Alone(_) | StudyClaim::Between, _) => {
                self.bound_over_people(&levels, (outcome, claim), (method, tail), assumed)?
            }
            (StudyClaim::InStudy, _) => Ok(people::in_study(&levels, tail)),
            (StudyClaim::ForTeam, _) => {
                team::bound(observed, &levels, method.for_means().unwrap_or_default(), tail)?
            }
            (StudyClaim::InGeneral, Some(Ok(table))) => Ok(table.bound(tail)?),
            (StudyClaim::InGeneral, Some(Err(reason))) if is_chosen => Err(reason),
            (StudyClaim::InGeneral, _) => {
                method = Method::ObuchowskiRockette;
                let found = general::analyse(observed, [-1.0, 1.0], tail);
                found.map(|(it, people)| Bounded { fills: [it.estimate; 2], interval: it.interval(), people, se: Some(it.se) }).ok_or_else(|| {
                    "This method needs at least two people whose results differ. Each must have a case of each class in each condition.".into()
                })
            }
        };
        let units = self.units(outcome, claim);
        let mut measure = units.measure(method, found);
        self.count_what_is_left_out(&mut measure, claim, &levels);
        if assumed.contains(&Assumption::AbsentRowsAreMissing) {
            let has_filled = claim != StudyClaim::InGeneral
                && !matches!(claim, StudyClaim::Alone(_))
                && !method.is_approximate();
            let reach = if is_bounded {
                self.reach_of_absent(claim, &levels, has_filled)
            } else {
                [f64::INFINITY; 2]
            };
            measure.widen_by(reach.map(|reach| reach * units.span));
        }
        Ok(measure)
    }

    /// The measure as it stood when only the first so many `people` had arrived.
    pub(super) fn measure_of_first(
        &self,
        people: usize,
        (outcome, claim): (Outcome, StudyClaim),
        (method, tail): (Method, f64),
    ) -> Result<Measure> {
        let levels = &self.levels(outcome)[..people];
        let found = self.bound_over_people(levels, (outcome, claim), (method, tail), &[])?;
        Ok(self.units(outcome, claim).measure(method, found))
    }

    /// For the claims whose unit is a person.
    fn bound_over_people(
        &self,
        levels: &[[Level; 2]],
        (outcome, claim): (Outcome, StudyClaim),
        (method, tail): (Method, f64),
        assumed: &[Assumption],
    ) -> Result<Result<Bounded, Unmeasured>> {
        let group = |condition| PersonValues::levels(levels, condition, self.deals_alike());
        match claim {
            StudyClaim::Alone(condition) => group(condition).bound(method, tail),
            StudyClaim::Between => {
                group(Condition::With).bound_less(&group(Condition::Without), method, tail)
            }
            _ => {
                let narrowed = self.narrowed_range(Quantity::Of(outcome, claim), assumed);
                PersonValues::gains(levels, self.deals_alike()).within(narrowed).bound(method, tail)
            }
        }
    }

    /// The Obuchowski-Rockette analysis of the gain, and of each condition alone.
    pub(super) fn reader_analysis(&self, outcome: Outcome, tail: f64) -> Option<ReaderAnalysis> {
        let observed = self.observed(outcome, &[]);
        let of = |weights, units: Units| {
            Some(units.analysis(general::analyse(observed, weights, tail)?.0))
        };
        let level = Units::of_level(observed.range());
        let difference = of([-1.0, 1.0], level.of_difference())?;
        Some(ReaderAnalysis {
            difference,
            with: of([0.0, 1.0], level),
            without: of([1.0, 0.0], level),
        })
    }

    /// The analysis of the gain in [0, 1], the parts of its variance, and the people that it counts.
    pub(super) fn variance_parts(
        &self,
        outcome: Outcome,
    ) -> Option<(VarianceAnalysis, VarianceParts, usize)> {
        general::variance_parts(self.observed(outcome, &[]))
    }

    /// Each person's value, for a claim that is a mean over people, and the units of those values.
    pub(super) fn person_values(
        &self,
        (outcome, claim): (Outcome, StudyClaim),
        method: Method,
    ) -> Result<(PersonValues, Units), Unmeasured> {
        self.cannot_claim(outcome, claim, method).map_or(Ok(()), Err)?;
        let values = match claim {
            StudyClaim::Alone(condition) => {
                PersonValues::levels(self.levels(outcome), condition, self.deals_alike())
            }
            _ => PersonValues::gains(self.levels(outcome), self.deals_alike()),
        };
        Ok((values, self.units(outcome, claim)))
    }

    pub(super) fn units(&self, outcome: Outcome, claim: StudyClaim) -> Units {
        let level = Units::of_level(self.observed(outcome, &[]).range());
        if matches!(claim, StudyClaim::Alone(_)) { level } else { level.of_difference() }
    }

    fn observed(&self, outcome: Outcome, assumed: &[Assumption]) -> Observed<'_> {
        Observed {
            study: self,
            outcome,
            are_strays_missing: assumed.contains(&Assumption::StrayLabelsAreMissing),
        }
    }
}
