//! Values as groups of equal ones, so that the cost of a bound follows the number of distinct values.

use super::Scale;

const MOST_SORTED_AS_THEY_ARE: usize = 8;

/// Equal values.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Group {
    pub value: f64,
    pub count: f64,
}

/// Lists `values` as rising groups.
pub(crate) fn group(values: &[f64], groups: &mut Vec<Group>) {
    groups.clear();
    match values.len() {
        ..=MOST_SORTED_AS_THEY_ARE => {
            groups.extend(values.iter().map(|&value| Group { value, count: 1.0 }))
        }
        _ => gather(values, groups),
    }
    groups.sort_unstable_by(|a, b| a.value.total_cmp(&b.value));
    merge_equal(groups);
}

/// Gains take few distinct values, so a small cache of where each was last seen leaves little to sort.
fn gather(values: &[f64], groups: &mut Vec<Group>) {
    const CACHE_BITS: u32 = 10;
    let mut last_seen = [0u32; 1 << CACHE_BITS];
    for &value in values {
        let hash = (value.to_bits() ^ value.to_bits() >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let place = &mut last_seen[(hash >> (64 - CACHE_BITS)) as usize];
        match groups.get_mut(*place as usize) {
            Some(group) if group.value == value => group.count += 1.0,
            _ => {
                *place = groups.len() as u32;
                groups.push(Group { value, count: 1.0 });
            }
        }
    }
}

fn merge_equal(groups: &mut Vec<Group>) {
    groups.dedup_by(|later, first| {
        let same = later.value == first.value;
        first.count += if same { later.count } else { 0.0 };
        same
    });
}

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
