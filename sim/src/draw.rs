//! Draws that take one 32-bit word and compare integers, so that every machine agrees on them.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use rand::Rng;

const WORDS: u64 = 1 << 32;

/// True with this chance, to a resolution of 2⁻³².
#[inline(always)]
pub fn happens(chance: f64, rng: &mut impl Rng) -> bool {
    // This is the test of a `Threshold`, without the slow conversion of the chance.
    f64::from(rng.next_u32()) + 1.0 <= chance * WORDS as f64
}

/// A chance, as the number of words that make it happen.
#[derive(Clone, Copy)]
pub struct Threshold(i64);

impl Threshold {
    #[inline(always)]
    pub fn of(chance: f64) -> Self {
        Self((chance * WORDS as f64) as i64)
    }

    #[inline(always)]
    pub fn is_met(self, rng: &mut impl Rng) -> bool {
        self.is_met_by(rng.next_u32())
    }

    #[inline(always)]
    pub fn is_met_by(self, word: u32) -> bool {
        i64::from(word) < self.0
    }
}

/// A distribution on small whole numbers, kept in a [`Tables`].
#[derive(Clone, Copy, Debug)]
pub struct Table {
    start: u32,
    shift: u32,
}

/// A slice of the words, split between two outcomes.
#[derive(Clone, Copy)]
struct Slot {
    cut: u32,
    /// The outcome below the cut, and the other.
    outcomes: [u16; 2],
}

/// Walker's alias tables, side by side in one allocation.
#[derive(Default)]
pub struct Tables {
    slots: Vec<Slot>,
    binomials: HashMap<(u32, u64), Table>,
}

impl Tables {
    #[inline]
    pub fn draw(&self, table: Table, word: u32) -> u32 {
        let slot = &self.slots[(table.start + (word >> table.shift)) as usize];
        slot.outcomes[usize::from(word >= slot.cut)].into()
    }

    /// Adds a table that gives `first + i` in proportion to `weights[i]`. Outcomes must fit 16 bits.
    pub fn weighted(&mut self, first: u32, weights: &[f64]) -> Table {
        let size = weights.len().next_power_of_two().max(2);
        let capacity = WORDS / size as u64;
        let mut words = apportion(weights);
        words.resize(size, 0);
        let table = Table { start: self.slots.len() as u32, shift: capacity.trailing_zeros() };
        let outcomes =
            |below: usize, above: usize| [below, above].map(|own| (first + own as u32) as u16);
        let mut slots: Vec<_> =
            (0..size).map(|own| Slot { cut: 0, outcomes: outcomes(own, own) }).collect();
        let (mut short, mut long): (Vec<_>, Vec<_>) =
            (0..size).partition(|&at| words[at] < capacity);
        while let (Some(taker), Some(&giver)) = (short.pop(), long.last()) {
            slots[taker].cut = (taker as u64 * capacity + words[taker]) as u32;
            slots[taker].outcomes = outcomes(taker, giver);
            words[giver] -= capacity - words[taker];
            if words[giver] < capacity {
                short.extend(long.pop());
            }
        }
        self.slots.extend(slots);
        table
    }

    pub fn binomial(&mut self, trials: u32, chance: f64) -> Table {
        let key = (trials, chance.to_bits());
        if let Some(&table) = self.binomials.get(&key) {
            return table;
        }
        let mode = ((f64::from(trials + 1) * chance) as u32).min(trials);
        let rise = |k: u32| f64::from(trials - k) * chance / (f64::from(k + 1) * (1.0 - chance));
        let (first, weights) = outward_from(mode, 0..=trials, rise);
        let table = self.weighted(first, &weights);
        self.binomials.insert(key, table);
        table
    }

    /// A binomial table for each number of trials from 0 to `most`.
    pub fn binomials(&mut self, most: u32, chance: f64) -> Vec<Table> {
        (0..=most).map(|trials| self.binomial(trials, chance)).collect()
    }
}

/// The chances that a sample of `drawn` from `total` holds `first`, `first + 1`, … of the `marked`.
pub fn hypergeometric(total: u32, marked: u32, drawn: u32) -> (u32, Vec<f64>) {
    let support = (marked + drawn).saturating_sub(total)..=marked.min(drawn);
    let mode = (u64::from(drawn + 1) * u64::from(marked + 1) / u64::from(total + 2)) as u32;
    let rise = |k: u32| {
        f64::from(marked - k) * f64::from(drawn - k)
            / (f64::from(k + 1) * f64::from(total + k + 1 - marked - drawn))
    };
    outward_from(mode, support, rise)
}

/// A unimodal distribution from `rise(k)` = P(k + 1) / P(k), without the tails that no word reaches.
fn outward_from(
    mode: u32,
    support: RangeInclusive<u32>,
    rise: impl Fn(u32) -> f64,
) -> (u32, Vec<f64>) {
    const NEGLIGIBLE: f64 = 1e-11;
    let mut weights = vec![1.0];
    let mut weight = 1.0;
    for k in (*support.start()..mode).rev() {
        weight /= rise(k);
        if weight < NEGLIGIBLE {
            break;
        }
        weights.push(weight);
    }
    let first = mode + 1 - weights.len() as u32;
    weights.reverse();
    weight = 1.0;
    for k in mode..*support.end() {
        weight *= rise(k);
        if weight < NEGLIGIBLE {
            break;
        }
        weights.push(weight);
    }
    let total: f64 = weights.iter().sum();
    (first, weights.iter().map(|weight| weight / total).collect())
}

/// Shares out all 2³² words. Rounding the running total keeps each share within one word.
fn apportion(weights: &[f64]) -> Vec<u64> {
    let total: f64 = weights.iter().sum();
    let (mut running, mut given) = (0.0, 0);
    let share = |weight: &f64| {
        running += weight;
        let before = std::mem::replace(&mut given, (running / total * WORDS as f64).round() as u64);
        given - before
    };
    weights.iter().map(share).collect()
}

#[cfg(test)]
mod tests {
    use statrs::distribution::{Binomial, Discrete, Hypergeometric};

    use super::*;

    /// The exact chance of each outcome, by counting the words that lead to it.
    fn chances(tables: &Tables, table: Table, outcomes: usize) -> Vec<f64> {
        let capacity = 1u64 << table.shift;
        let mut words = vec![0; outcomes + (WORDS / capacity) as usize];
        for index in 0..WORDS / capacity {
            let slot = tables.slots[table.start as usize + index as usize];
            let below = u64::from(slot.cut).saturating_sub(index * capacity);
            words[usize::from(slot.outcomes[0])] += below;
            words[usize::from(slot.outcomes[1])] += capacity - below;
        }
        assert!(words[outcomes..].iter().all(|&count| count == 0));
        words.iter().map(|&count| count as f64 / WORDS as f64).collect()
    }

    #[test]
    fn a_chance_happens_on_the_words_that_meet_its_threshold() {
        let rng = || aided_core::Seed::new(1).stream(0);
        let word = f64::from(rng().next_u32());
        for words in [-1.0, 0.0, word, word + 0.5, word + 1.0, 2e10, f64::NAN] {
            let chance = words / WORDS as f64;
            assert_eq!(happens(chance, &mut rng()), Threshold::of(chance).is_met(&mut rng()));
        }
    }

    #[test]
    fn binomial_tables_hold_the_binomial() {
        let mut tables = Tables::default();
        for (trials, chance) in [(0, 0.3), (1, 0.5), (15, 0.97), (500, 0.07), (9, 0.0), (9, 1.0)] {
            let table = tables.binomial(trials, chance);
            let found = chances(&tables, table, trials as usize + 1);
            let exact = Binomial::new(chance, trials.into()).unwrap();
            for k in 0..=trials {
                assert!(
                    (found[k as usize] - exact.pmf(k.into())).abs() < 1e-9,
                    "{trials} {chance} {k}"
                );
            }
        }
    }

    #[test]
    fn hypergeometric_chances_are_exact() {
        for (total, marked, drawn) in [(30, 21, 15), (2, 2, 1), (7, 0, 3), (100, 70, 50)] {
            let (first, found) = hypergeometric(total, marked, drawn);
            let exact = Hypergeometric::new(total.into(), marked.into(), drawn.into()).unwrap();
            for (k, chance) in (first..).zip(found) {
                assert!(
                    (chance - exact.pmf(k.into())).abs() < 1e-10,
                    "{total} {marked} {drawn} {k}"
                );
            }
        }
    }
}
