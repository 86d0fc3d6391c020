//! The claims whose unit is a person: over people, between groups, and of the very people in a study.

use aided_sim::Condition;

use super::observations::Level;
use super::{Bounded, Unmeasured};
use crate::base::error::Result;
use crate::interval::obuchowski_rockette::{Jackknife, VarianceAnalysis};
use crate::interval::{Interval, MeanSolver, Method, Scale, joint, serfling};
use crate::kinds::study::estimator::{between_groups, tail_of_each_group};

const NOBODY: &str = "Nobody made a decision that this metric counts.";

/// One value for each person of a group.
pub(crate) struct PersonValues {
    /// For the lower bound, and for the upper.
    pub fills: [Vec<f64>; 2],
    /// On the decisions that were made, as approximate methods take them.
    pub known: Vec<f64>,
    pub scale: Scale,
}

impl PersonValues {
    /// Each person's gain. `is_left_out_by_chance` says that it is sound to leave out somebody whom
    /// the split left with no case that counts. Otherwise their gain is missing.
    pub(super) fn gains(levels: &[[Level; 2]], is_left_out_by_chance: bool) -> Self {
        let lacks_a_class = |sides: &[Level; 2]| {
            sides.iter().all(|it| it.has_condition) && sides.iter().any(|it| it.count == 0)
        };
        let kept =
            || levels.iter().filter(|sides| !(is_left_out_by_chance && lacks_a_class(sides)));
        let gain = |sides: &[Level; 2], bound: usize| match lacks_a_class(sides) {
            true => [-1.0, 1.0][bound],
            false => sides[1].fills[bound] - sides[0].fills[1 - bound],
        };
        Self {
            fills: [0, 1].map(|bound| kept().map(|sides| gain(sides, bound)).collect()),
            known: levels
                .iter()
                .filter_map(|[without, with]| Some(with.known? - without.known?))
                .collect(),
            scale: Scale::DIFFERENCE,
        }
    }

    /// The level of each person who has `condition`.
    pub(super) fn levels(
        levels: &[[Level; 2]],
        condition: Condition,
        is_left_out_by_chance: bool,
    ) -> Self {
        let own = || levels.iter().map(|sides| sides[condition as usize]);
        let kept = || own().filter(|it| it.count > 0 || it.has_condition && !is_left_out_by_chance);
        Self {
            fills: [0, 1].map(|bound| kept().map(|level| level.fills[bound]).collect()),
            known: own().filter_map(|level| level.known).collect(),
            scale: Scale::RATE,
        }
    }

    /// The same values, if they are known to lie in a `narrowed` range.
    pub(super) fn within(mut self, narrowed: Option<Scale>) -> Self {
        if let Some(scale) = narrowed {
            self.scale = scale;
            self.fills.iter_mut().for_each(|values| scale.clamp_all(values));
        }
        self
    }

    fn means(&self) -> [f64; 2] {
        self.fills.each_ref().map(|values| values.iter().sum::<f64>() / values.len() as f64)
    }

    fn is_empty(&self) -> bool {
        self.fills.iter().any(Vec::is_empty)
    }

    pub(super) fn bound(&self, method: Method, tail: f64) -> Result<Result<Bounded, Unmeasured>> {
        if self.is_empty() {
            return Ok(Err(NOBODY.into()));
        }
        let Some(method) = method.for_means() else { return Ok(student(&[(self, 1.0)], tail)) };
        let interval =
            MeanSolver::new(method, tail).interval(&self.fills[0], &self.fills[1], self.scale)?;
        Ok(Ok(Bounded { fills: self.means(), interval, people: self.fills[0].len(), se: None }))
    }

    /// The mean of these people less that of `others`, who are independent of them.
    pub(crate) fn bound_less(
        &self,
        others: &Self,
        method: Method,
        tail: f64,
    ) -> Result<Result<Bounded, Unmeasured>> {
        if self.is_empty() || others.is_empty() {
            return Ok(Err(
                "In one of the two groups, nobody made a decision that this metric counts.".into(),
            ));
        }
        let interval = match (method, method.for_means()) {
            (Method::T, _) => return Ok(student(&[(self, 1.0), (others, -1.0)], tail)),
            (_, Some(method)) => {
                let mut solver = MeanSolver::new(method, tail_of_each_group(tail));
                let mut of =
                    |group: &Self| solver.interval(&group.fills[0], &group.fills[1], group.scale);
                between_groups(of(self)?, of(others)?)
            }
            (_, None) => {
                let [own, other] = [self, others].map(|group| {
                    group.fills.each_ref().map(|values| {
                        values.iter().map(|&it| group.scale.above_least(it)).collect::<Vec<_>>()
                    })
                });
                let Interval { lower, upper } =
                    joint::interval([&own[0], &own[1]], [&other[0], &other[1]], tail)?;
                let span = self.scale.most - self.scale.least;
                Interval { lower: span * lower, upper: span * upper }
            }
        };
        let (own, other) = (self.means(), others.means());
        let people = self.fills[0].len() + others.fills[0].len();
        Ok(Ok(Bounded {
            fills: [own[0] - other[1], own[1] - other[0]],
            interval,
            people,
            se: None,
        }))
    }
}

/// Student's interval for one group, or Welch's for the sum of two. Each group comes with its sign.
fn student(groups: &[(&PersonValues, f64)], tail: f64) -> Result<Bounded, Unmeasured> {
    let signed = |&(group, sign): &(&PersonValues, f64)| {
        let mut people = Jackknife::new(0);
        group.known.iter().for_each(|value| people.add_person(sign * value, []));
        people
    };
    let found = VarianceAnalysis::of(
        &groups.iter().map(signed).collect::<Vec<_>>(),
        0,
        Scale::UNBOUNDED,
        tail,
    );
    let found =
        found.ok_or("`t` needs two people or more in each group, and values that differ.")?;
    let people = groups.iter().map(|group| group.0.known.len()).sum();
    Ok(Bounded {
        fills: [found.estimate; 2],
        interval: found.interval(),
        people,
        se: Some(found.se),
    })
}

/// Serfling's bound. Given how many of the cases that count were aided, the split among them is
/// still uniform, so their counts take the place of the whole suite's.
pub(super) fn in_study(levels: &[[Level; 2]], tail: f64) -> Bounded {
    let (fills, people) = (PersonValues::gains(levels, false).means(), levels.len());
    let split = levels.iter().filter(|sides| sides.iter().all(|it| it.count > 0));
    let proxy =
        split.map(|[without, with]| serfling::variance_proxy(with.count, without.count)).sum();
    // Somebody who lacks a condition has no split to vouch for the other one.
    let unvouched = |bound: usize| -> f64 {
        let lacking = levels.iter().filter(|sides| sides.iter().any(|it| !it.has_condition));
        lacking
            .map(|[without, with]| {
                [-1.0, 1.0][bound] - (with.fills[bound] - without.fills[1 - bound])
            })
            .sum()
    };
    let fills = [0, 1].map(|bound| fills[bound] + unvouched(bound) / people as f64);
    let reach = serfling::half_width(proxy, people as f64, tail);
    Bounded {
        fills,
        interval: Interval { lower: fills[0] - reach, upper: fills[1] + reach },
        people,
        se: None,
    }
}
