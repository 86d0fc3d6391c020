//! Values as groups of equal ones, so that the cost of a bound follows the number of distinct values.

use multiversion::multiversion;

use super::lanes::one_row_at_a_time;

/// Up to this many values, comparing each with all the others is quicker than sorting.
const MOST_RANKED: usize = 64;

/// Equal values.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Group {
    pub value: f64,
    pub count: f64,
}

/// Lists `values` as rising groups. None of them is NaN.
pub fn group(values: &[f64], groups: &mut Vec<Group>) {
    groups.clear();
    if values.len() <= MOST_RANKED {
        return group_by_rank(values, groups);
    }
    gather(values, groups);
    groups.sort_unstable_by(|a, b| a.value.total_cmp(&b.value));
    merge_equal(groups);
}

/// Equal values have equally many below them, which is the place of their group. No branch depends on a value.
#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl", "x86_64+avx2"))]
fn group_by_rank(values: &[f64], groups: &mut Vec<Group>) {
    const AT_ONCE: usize = 8;
    groups.resize(values.len(), Group { value: 0.0, count: 0.0 });
    for some in values.chunks(AT_ONCE) {
        let (mut own, mut ranks) = ([0.0; AT_ONCE], [0_usize; AT_ONCE]);
        own[..some.len()].copy_from_slice(some);
        for &other in values {
            one_row_at_a_time();
            for at in 0..AT_ONCE {
                ranks[at] += usize::from(other < own[at]);
            }
        }
        for (&value, rank) in some.iter().zip(std::hint::black_box(ranks)) {
            groups[rank] = Group { value, count: groups[rank].count + 1.0 };
        }
    }
    let mut kept = 0;
    for place in 0..values.len() {
        groups[kept] = groups[place];
        kept += usize::from(groups[place].count > 0.0);
    }
    groups.truncate(kept);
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

/// Makes one group of neighbours that have the same value.
pub fn merge_equal(groups: &mut Vec<Group>) {
    groups.dedup_by(|later, first| {
        let same = later.value == first.value;
        first.count += if same { later.count } else { 0.0 };
        same
    });
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    #[test]
    fn groups_are_the_runs_of_the_sorted_values() {
        let (mut rng, mut groups) = (aided_core::Seed::new(1).stream(0), Vec::new());
        for size in 0..2 * MOST_RANKED {
            let steps = [3, 20, 1_000][size % 3];
            let mut values =
                Vec::from_iter((0..size).map(|_| f64::from(rng.random_range(-steps..steps)) / 7.0));
            group(&values, &mut groups);
            values.sort_by(f64::total_cmp);
            let runs = values.chunk_by(|a, b| a == b);
            let expected = runs.map(|run| Group { value: run[0], count: run.len() as f64 });
            assert_eq!(groups, Vec::from_iter(expected));
        }
    }
}
