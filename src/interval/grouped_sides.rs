//! The values of an interval as groups of equal ones.

use aided_kernels::{Group, group, merge_equal};

use super::Scale;

/// The groups of both sides of one interval. They are made once, however many methods use them.
#[derive(Default)]
pub(crate) struct GroupedSides {
    sides: [Vec<Group>; 2],
    is_current: bool,
}

impl GroupedSides {
    /// Call this when the values have changed.
    pub(crate) fn forget(&mut self) {
        self.is_current = false;
    }

    /// The distances of `low` from the bottom of `scale`, and those of `high` from its top.
    pub(super) fn of(&mut self, [low, high]: [&[f64]; 2], scale: Scale) -> &[Vec<Group>; 2] {
        if !std::mem::replace(&mut self.is_current, true) {
            let [below, above] = &mut self.sides;
            group(low, below);
            // With nothing missing, both sides have the same values.
            if are_equal(low, high) {
                above.clone_from(below)
            } else {
                group(high, above)
            }
            above.reverse();
            below.iter_mut().for_each(|it| it.value = scale.above_least(it.value));
            above.iter_mut().for_each(|it| it.value = scale.below_most(it.value));
            self.sides.iter_mut().for_each(merge_equal);
        }
        &self.sides
    }
}

/// It does not stop at the first difference, so that it can compare several values at once.
fn are_equal(first: &[f64], second: &[f64]) -> bool {
    first.len() == second.len() && first.iter().zip(second).fold(true, |all, (a, b)| all & (a == b))
}
