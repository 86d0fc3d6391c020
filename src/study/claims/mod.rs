//! Each decision's value for an outcome, and the claims about new cases, which need those values.
//!
//! The work is done in [0, 1], and a score's bounds are scaled back to its units at the end.

mod auc;
mod coverage;
mod general;
mod limits;
mod observations;
mod team;
mod units;

use aided_core::{Condition, Outcome, Quantity, Records, StudyClaim};

use self::general::TwoWayTable;
pub(super) use self::observations::Level;
use self::observations::Observed;
use self::team::Pairs;
pub(super) use self::units::Units;
use super::Study;
use super::bound::{Bounded, Found};
use super::groups::Members;
use super::measuring::People;
use crate::base::error::Result;
use crate::interval::Method;
use crate::interval::obuchowski_rockette::{VarianceAnalysis, VarianceParts};
use crate::measure::{Assumption, ReaderAnalysis};

impl Study {
    /// Why the study cannot give `outcome`, if it cannot.
    pub(super) fn why_unrecorded(&self, outcome: Outcome) -> Option<&str> {
        let measured = &self.decisions.measurements;
        let lacks_numbers = match outcome.reads() {
            Records::Answers => false,
            Records::Scores => measured.scores.is_empty(),
            Records::Ratings => measured.ratings.is_empty(),
        };
        let is_absent = lacks_numbers || outcome.needs_classes() && measured.is_positive.is_empty();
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

    /// Whether `quantity` is a gain in this study, on cases that were dealt in pairs.
    pub(super) fn suits_tuned(&self, quantity: Quantity) -> bool {
        let Some((outcome, StudyClaim::InStudy)) = quantity.outcome_and_claim() else {
            return false;
        };
        self.why_unrecorded(outcome).is_none()
            && Pairs::of(self.observed(outcome, &[])).is_some_and(|it| it.are_whole())
    }

    /// The interval of a claim whose units are cases or pairs, and the method that gave it. It is `None` for any
    /// other claim. A method that was not chosen gives way to one that applies.
    pub(super) fn bound_by_case(
        &self,
        (quantity, people): (Quantity, &People<'_>),
        (method, is_chosen): (Method, bool),
        tail: f64,
        assumed: &[Assumption],
    ) -> Result<Option<(Method, Found)>> {
        if let (Method::Tuned, Some((outcome, StudyClaim::InStudy))) =
            (method, quantity.outcome_and_claim())
        {
            let reason =
                "`tuned` needs cases that were dealt in pairs, as `assign` and `serve` deal them.";
            let pairs = Pairs::of(self.observed(outcome, assumed));
            return Ok(Some((method, pairs.map_or(Ok(Err(reason)), |it| it.bound(tail))?)));
        }
        let People::Levels(outcome, claim, levels) = people else { return Ok(None) };
        let observed = self.observed(*outcome, assumed);
        let table = (method == Method::TwoWay).then(|| TwoWayTable::new(observed));
        Ok(Some(match (claim, table) {
            (StudyClaim::ForTeam, _) => {
                (method, team::on_new_cases(observed, levels, method, tail)?)
            }
            (StudyClaim::InGeneral, Some(Ok(table))) => (method, Ok(table.bound(tail)?)),
            (StudyClaim::InGeneral, Some(Err(reason))) if is_chosen => (method, Err(reason)),
            (StudyClaim::InGeneral, _) if observed.groups.iter().any(Option::is_some) => (
                method,
                Err("Only `two_way` takes groups, and it needs everybody to meet every case."),
            ),
            (StudyClaim::InGeneral, _) => {
                let found = general::analyse(observed, [-1.0, 1.0], tail).map(|(it, people)| {
                    Bounded { se: Some(it.se), ..Bounded::at(it.estimate, it.interval(), people) }
                });
                let reason = "This method needs at least two people whose results differ. Each must have a case of each class in each condition.";
                (Method::ObuchowskiRockette, found.ok_or(reason))
            }
            _ => return Ok(None),
        }))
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

    pub(super) fn observed(&self, outcome: Outcome, assumed: &[Assumption]) -> Observed<'_> {
        Observed {
            study: self,
            outcome,
            strays: Self::strays_as(assumed),
            groups: [Members::People, Members::Cases].map(|it| self.grouping(it, assumed)),
        }
    }
}
