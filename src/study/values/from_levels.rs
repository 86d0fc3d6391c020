//! The general way to fill values: from each person's level of an outcome in the two conditions.

use aided_core::{Condition, StudyClaim};

use super::{Fills, Values};
use crate::interval::Scale;
use crate::study::claims::Level;

impl Values {
    /// `scale` is the range of one level. `is_left_out_by_chance` says that it is sound to leave out
    /// somebody whom the split left with no case that counts. Otherwise their value is missing.
    pub(crate) fn of_levels(
        levels: &[[Level; 2]],
        claim: StudyClaim,
        scale: Scale,
        is_left_out_by_chance: bool,
    ) -> Self {
        let group = |condition| Self::of(alone(levels, condition, is_left_out_by_chance), scale);
        let of_gains =
            |may_leave_out| Self::of(gains(levels, may_leave_out), scale.of_difference());
        match claim {
            StudyClaim::Alone(condition) => group(condition),
            StudyClaim::Between => group(Condition::With).against(group(Condition::Without)),
            StudyClaim::InStudy => {
                let mut values = of_gains(false);
                values.add_splits(levels.iter().map(|sides| sides.map(|level| level.count)));
                values
            }
            StudyClaim::OverPeople | StudyClaim::ForTeam | StudyClaim::InGeneral => {
                of_gains(is_left_out_by_chance)
            }
        }
    }
}

fn gains(levels: &[[Level; 2]], may_leave_out: bool) -> Fills {
    let lacks_a_class = |sides: &[Level; 2]| {
        sides.iter().all(|it| it.has_condition) && sides.iter().any(|it| it.count == 0)
    };
    let kept = || levels.iter().filter(|sides| !(may_leave_out && lacks_a_class(sides)));
    let gain = |sides: &[Level; 2], bound: usize| match lacks_a_class(sides) {
        true => [-1.0, 1.0][bound],
        false => sides[1].fills[bound] - sides[0].fills[1 - bound],
    };
    Fills::new(
        [0, 1].map(|bound| kept().map(|sides| gain(sides, bound)).collect()),
        levels.iter().filter_map(|[without, with]| Some(with.known? - without.known?)).collect(),
    )
}

/// The level of each person who has `condition`.
fn alone(levels: &[[Level; 2]], condition: Condition, may_leave_out: bool) -> Fills {
    let own = || levels.iter().map(|sides| sides[condition as usize]);
    let kept = || own().filter(|it| it.count > 0 || it.has_condition && !may_leave_out);
    Fills::new(
        [0, 1].map(|bound| kept().map(|level| level.fills[bound]).collect()),
        own().filter_map(|level| level.known).collect(),
    )
}
