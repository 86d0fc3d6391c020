//! Batches of cases, and how many of each batch every decider takes.

use aided_core::{Rng, Seed};
use rand::seq::SliceRandom;

use super::Normal;

/// How work is shared out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Staffing {
    /// At least 1. With none, each period is one batch.
    pub batch_size: Option<usize>,
    /// The share of each batch that people take.
    pub deferral_rate: f64,
    /// The standard deviation of the experts' shares around 1. At 0 they are equal.
    pub variation: f64,
    pub variation_per_batch: bool,
    /// Fewer than the team.
    pub absent: usize,
    pub absent_per_batch: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Batch {
    /// In the order in which they come up.
    pub cases: Vec<usize>,
    /// Exact, one for each expert and then the classifier's. They add up to the batch.
    pub quotas: Vec<usize>,
}

impl Staffing {
    /// Shuffles the cases of each period, and cuts them into batches for a team of `experts`.
    pub fn batches(&self, periods: &[Vec<usize>], experts: usize, seed: Seed) -> Vec<Batch> {
        let mut order = seed.child("order").stream(0);
        let [absences, shares, leftovers] =
            ["absences", "shares", "leftovers"].map(|p| seed.child(p));
        let mut batches = Vec::new();
        for period in periods {
            let mut cases = period.clone();
            cases.shuffle(&mut order);
            for cases in cases.chunks(self.batch_size.unwrap_or(usize::MAX)) {
                let number = batches.len() as u64;
                let unit = |per_batch: bool| if per_batch { number } else { 0 };
                let mut present: Vec<usize> = (0..experts).collect();
                present.shuffle(&mut absences.stream(unit(self.absent_per_batch)));
                present.truncate(experts - self.absent);
                let shares =
                    self.shares(experts, &mut shares.stream(unit(self.variation_per_batch)));
                present.shuffle(&mut leftovers.stream(number));
                let quotas = self.quotas(cases.len(), &present, &shares);
                batches.push(Batch { cases: cases.to_vec(), quotas });
            }
        }
        batches
    }

    fn shares(&self, experts: usize, rng: &mut Rng) -> Vec<f64> {
        (0..experts).map(|_| Normal { mean: 1.0, sd: self.variation }.draw(rng).max(0.0)).collect()
    }

    /// Leftovers go to the first of `present`.
    fn quotas(&self, size: usize, present: &[usize], shares: &[f64]) -> Vec<usize> {
        // The nudge keeps a product such as 0.29 · 100 from falling just short of a whole number.
        let deferred = ((self.deferral_rate * size as f64 * (1.0 + 1e-14)) as usize).min(size);
        let total: f64 = present.iter().map(|&expert| shares[expert]).sum();
        let mut quotas = vec![0; shares.len()];
        for &expert in present {
            let share =
                if total > 0.0 { shares[expert] / total } else { 1.0 / present.len() as f64 };
            quotas[expert] = (deferred as f64 * share) as usize;
        }
        let leftover = deferred - quotas.iter().sum::<usize>();
        present.iter().take(leftover).for_each(|&expert| quotas[expert] += 1);
        quotas.push(size - deferred);
        quotas
    }
}

impl Batch {
    /// A decider for each case, at random within the quotas.
    pub fn deal(&self, rng: &mut Rng) -> Vec<usize> {
        let seats = self.quotas.iter().enumerate();
        let mut deciders: Vec<_> =
            seats.flat_map(|(who, &n)| std::iter::repeat_n(who, n)).collect();
        deciders.shuffle(rng);
        deciders
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const EVEN: Staffing = Staffing {
        batch_size: Some(100),
        deferral_rate: 0.29,
        variation: 0.0,
        variation_per_batch: false,
        absent: 0,
        absent_per_batch: false,
    };

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn quotas_fill_each_batch_exactly(
            (cases, size, percent) in (1..300_usize, 1..120_usize, 0..=100_usize),
            (present, absent) in (1..8_usize, 0..4_usize),
            variation in prop::sample::select(vec![0.0, 0.2, 50.0]),
            seed: u64,
        ) {
            let deferral_rate = percent as f64 / 100.0;
            let staffing = Staffing { batch_size: Some(size), deferral_rate, variation, absent, ..EVEN };
            let periods = [(0..cases / 3).collect(), (cases / 3..cases).collect()];
            let batches = staffing.batches(&periods, present + absent, Seed::new(seed));
            for Batch { cases: members, quotas } in &batches {
                let people = &quotas[..present + absent];
                prop_assert_eq!(quotas.iter().sum::<usize>(), members.len());
                prop_assert_eq!(people.iter().sum::<usize>(), percent * members.len() / 100);
                prop_assert!(people.iter().filter(|&&quota| quota > 0).count() <= present);
                prop_assert!(members.iter().all(|&c| (c < cases / 3) == (members[0] < cases / 3)));
                let most = (percent * members.len() / 100).div_ceil(present);
                prop_assert!(variation > 0.0 || people.iter().all(|&quota| quota <= most));
            }
            let mut all: Vec<_> = batches.into_iter().flat_map(|batch| batch.cases).collect();
            all.sort_unstable();
            prop_assert_eq!(all, (0..cases).collect::<Vec<_>>());
        }
    }

    #[test]
    fn absences_and_shares_are_drawn_once_or_for_each_batch() {
        let quotas = |staffing: Staffing, seed| -> Vec<Vec<usize>> {
            let full = Staffing { deferral_rate: 1.0, ..staffing };
            let batches = full.batches(&[(0..1000).collect()], 6, Seed::new(seed));
            batches.into_iter().map(|batch| batch.quotas).collect()
        };
        let alike = |a: &[usize], b: &[usize]| a.iter().zip(b).all(|(a, b)| a.abs_diff(*b) <= 1);
        let steady = |staffing| quotas(staffing, 1).windows(2).all(|two| alike(&two[0], &two[1]));
        let (away, varied) = (Staffing { absent: 2, ..EVEN }, Staffing { variation: 0.3, ..EVEN });
        assert!(steady(away) && !steady(Staffing { absent_per_batch: true, ..away }));
        assert!(steady(varied) && !steady(Staffing { variation_per_batch: true, ..varied }));
        assert!(!alike(&quotas(varied, 1)[0], &quotas(varied, 2)[0]));
    }
}
