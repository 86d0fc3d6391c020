//! Two ways to give a batch's cases to deciders who each have a quota.
//!
//! `chance(case, decider)` is the estimated chance of a right decision. The answer is a decider for
//! each case.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Each case in turn goes to the likeliest to be right of those with room, until all are full.
pub(super) fn greedy(quotas: &[usize], chance: impl Fn(usize, usize) -> f64) -> Vec<usize> {
    let mut room = quotas.to_vec();
    let choose = |case| {
        let open = (0..room.len()).rev().filter(|&decider| room[decider] > 0);
        let best = open.max_by(|&a, &b| chance(case, a).total_cmp(&chance(case, b)))?;
        room[best] -= 1;
        Some(best)
    };
    (0..quotas.iter().sum()).map_while(choose).collect()
}

/// The assignment with the greatest summed chance. The quotas must have room for all the `cases`.
///
/// This is min-cost flow by successive shortest paths. Deciders are few and cases many, so the
/// graph has a node for each decider alone: the edge j → k is the cheapest move of one of j's cases.
pub(super) fn optimal(
    cases: usize,
    quotas: &[usize],
    chance: impl Fn(usize, usize) -> f64,
) -> Vec<usize> {
    let working: Vec<usize> = (0..quotas.len()).filter(|&decider| quotas[decider] > 0).collect();
    // Whole numbers make ties exact, so rounding cannot make a cycle look profitable.
    let cost = |case, decider| (1e9 * (1.0 - chance(case, decider))).round() as i64;
    let costs = (0..cases).flat_map(|case| working.iter().map(move |&decider| (case, decider)));
    let size = working.len();
    let mut flow = Flow {
        size,
        costs: costs.map(|(case, decider)| cost(case, decider)).collect(),
        room: working.iter().map(|&decider| quotas[decider]).collect(),
        holder: vec![usize::MAX; cases],
        moves: vec![BinaryHeap::new(); size * size],
    };
    (0..cases).for_each(|case| flow.insert(case));
    flow.holder.into_iter().map(|holder| working[holder]).collect()
}

struct Flow {
    size: usize,
    /// By case, then decider.
    costs: Vec<i64>,
    room: Vec<usize>,
    holder: Vec<usize>,
    /// For each pair of deciders, the cost of moving each case. The top case is always still held;
    /// those that have left are dropped as they surface.
    moves: Vec<BinaryHeap<Reverse<(i64, usize)>>>,
}

impl Flow {
    fn insert(&mut self, case: usize) {
        let size = self.size;
        let mut distance = self.costs[case * size..][..size].to_vec();
        // The decider from whom each is reached, and the case that moves.
        let mut via: Vec<Option<(usize, usize)>> = vec![None; size];
        // The assignment so far is optimal, so going on from a decider with room never pays.
        let mut pending: Vec<bool> = self.room.iter().map(|&room| room == 0).collect();
        for _ in 0..size {
            for from in 0..size {
                if !std::mem::take(&mut pending[from]) {
                    continue;
                }
                for (to, moves) in self.moves[from * size..][..size].iter().enumerate() {
                    if let Some(&Reverse((cost, moved))) = moves.peek()
                        && distance[from] + cost < distance[to]
                    {
                        distance[to] = distance[from] + cost;
                        via[to] = Some((from, moved));
                        pending[to] = self.room[to] == 0;
                    }
                }
            }
            if !pending.contains(&true) {
                break;
            }
        }
        let open = (0..size).filter(|&decider| self.room[decider] > 0);
        let mut to = open.min_by_key(|&decider| distance[decider]).expect("quotas cover the cases");
        self.room[to] -= 1;
        for _ in 0..size {
            let Some((from, moved)) = via[to] else { break };
            self.give(moved, to);
            self.forget_departed(from);
            to = from;
        }
        self.give(case, to);
    }

    fn give(&mut self, case: usize, decider: usize) {
        self.holder[case] = decider;
        let costs = &self.costs[case * self.size..][..self.size];
        for other in (0..self.size).filter(|&other| other != decider) {
            let cost = costs[other] - costs[decider];
            self.moves[decider * self.size + other].push(Reverse((cost, case)));
        }
    }

    fn forget_departed(&mut self, decider: usize) {
        for moves in &mut self.moves[decider * self.size..][..self.size] {
            while moves.peek().is_some_and(|&Reverse((_, case))| self.holder[case] != decider) {
                moves.pop();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use aided_core::Seed;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use rand::RngExt;

    use super::*;

    fn brute_force(room: &mut [usize], chances: &[Vec<f64>]) -> f64 {
        let Some((first, rest)) = chances.split_first() else { return 0.0 };
        let mut best = f64::MIN;
        for decider in 0..room.len() {
            if room[decider] > 0 {
                room[decider] -= 1;
                best = best.max(first[decider] + brute_force(room, rest));
                room[decider] += 1;
            }
        }
        best
    }

    fn loads(assignment: &[usize], deciders: usize) -> Vec<usize> {
        (0..deciders).map(|who| assignment.iter().filter(|&&given| given == who).count()).collect()
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1), cases: 1000, ..Default::default()
        })]

        #[test]
        fn the_optimum_equals_brute_force_and_no_quota_is_broken(
            seats in prop::collection::vec(0..5_usize, 0..9),
            // Few levels make many ties.
            levels in prop::sample::select(vec![1, 4, 1000]),
            seed: u64,
        ) {
            let mut rng = Seed::new(seed).stream(0);
            let mut chance = |_| f64::from(rng.random_range(0..=levels)) / f64::from(levels);
            let chances: Vec<Vec<_>> = seats.iter().map(|_| (0..5).map(&mut chance).collect()).collect();
            let quotas = loads(&seats, 5);
            let best = optimal(seats.len(), &quotas, |case, who| chances[case][who]);
            let total: f64 = best.iter().zip(&chances).map(|(&who, row)| row[who]).sum();
            prop_assert!((total - brute_force(&mut quotas.clone(), &chances)).abs() < 1e-9);
            prop_assert_eq!(&loads(&best, 5), &quotas);
            // With seats to spare, some stay empty.
            let fewer = &chances[..seats.len() * 2 / 3];
            let best = optimal(fewer.len(), &quotas, |case, who| fewer[case][who]);
            let total: f64 = best.iter().zip(fewer).map(|(&who, row)| row[who]).sum();
            prop_assert!((total - brute_force(&mut quotas.clone(), fewer)).abs() < 1e-9);
            prop_assert_eq!(&loads(&greedy(&quotas, |case, who| chances[case][who]), 5), &quotas);
        }
    }

    #[test]
    fn greed_takes_the_first_case_and_the_optimum_looks_ahead() {
        let chance = |case: usize, who: usize| [[0.9, 0.8], [0.9, 0.1]][case][who];
        assert_eq!(
            (greedy(&[1, 1], chance), optimal(2, &[1, 1], chance)),
            (vec![0, 1], vec![1, 0])
        );
    }
}
