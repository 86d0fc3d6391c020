//! The quick way to fill values: from each person's counts of right and wrong answers.

use aided_core::{Answer, Condition, Output, Quantity, Rate, RightAnswers, Tally};
use multiversion::multiversion;

use super::{Fills, Values};
use crate::interval::{Method, serfling};
use crate::study::catalogue::range;
use crate::study::counts::{Count, as_float, difference};

/// What is known of one study.
#[derive(Clone, Copy)]
pub(crate) enum Counted<'a> {
    /// The times are those of each condition, with NaN for a missing one.
    Tallies(&'a [Tally], &'a [Vec<f64>; 2]),
    /// These serve only where [`Counted::needs_only_right_answers`].
    RightAnswers(&'a RightAnswers),
}

impl Counted<'_> {
    pub(crate) fn needs_only_right_answers(quantity: Quantity, method: Method) -> bool {
        quantity == Quantity::Gain && method.for_means().is_some() || method == Method::Serfling
    }
}

impl Values {
    /// Fills in what `method` reads of `quantity`. Call [`Self::forget`] before another study.
    pub(crate) fn count(&mut self, quantity: Quantity, method: Method, study: Counted<'_>) {
        (self.scale, self.is_of_two_groups) = (range(quantity), quantity == Quantity::GainBetween);
        let (tallies, seconds) = match study {
            Counted::Tallies(tallies, seconds) => (tallies, seconds),
            Counted::RightAnswers(answers) => return self.count_right_answers(method, answers),
        };
        let rates = [Rate::AccuracyWith, Rate::AccuracyWithout];
        if self.is_of_two_groups {
            self.scale = range(Quantity::PerPerson(Rate::AccuracyWith));
        }
        match (method, quantity) {
            (_, Quantity::Pooled(rate)) => self.pooled[0] = Count::pooled(rate, tallies),
            (Method::Naive, _) => self.pooled = rates.map(|rate| Count::pooled(rate, tallies)),
            (_, Quantity::Seconds(condition)) => {
                self.own.known.clone_from(&seconds[condition as usize])
            }
            (Method::T | Method::Bootstrap, Quantity::GainBetween) => {
                self.own.set_known(shares(rates[0], tallies));
                self.others.set_known(shares(rates[1], tallies));
            }
            (Method::T | Method::Bootstrap, Quantity::PerPerson(rate)) => {
                self.own.set_known(shares(rate, tallies))
            }
            (Method::T | Method::Bootstrap, _) => self.own.set_known(gains(tallies)),
            _ if self.filled.replace(quantity) == Some(quantity) => {}
            (_, Quantity::GainBetween) => {
                self.own.count(Quantity::PerPerson(rates[0]), tallies);
                self.others.count(Quantity::PerPerson(rates[1]), tallies);
            }
            (_, Quantity::GainInStudy) => {
                self.own.count(Quantity::Gain, tallies);
                let size = |tally, condition| Count::right(tally, condition).size() as u32;
                self.add_splits(
                    tallies
                        .iter()
                        .map(|it| [size(it, Condition::Without), size(it, Condition::With)]),
                );
            }
            _ => self.own.count(quantity, tallies),
        }
    }

    fn count_right_answers(&mut self, method: Method, answers: &RightAnswers) {
        if self.filled.replace(Quantity::Gain).is_none() {
            let Fills { low, high, .. } = &mut self.own;
            low.resize(answers.of_people.len(), 0.0);
            fill_whole_gains(answers, low);
            high.clone_from(low);
            self.own.settle();
        }
        if method == Method::Serfling {
            let [without, with] = answers.decisions;
            self.split_variance =
                answers.of_people.len() as f64 * serfling::variance_proxy(with, without);
        }
    }
}

impl Fills {
    /// Leaves both lists empty for a quantity that is no mean over people.
    fn count(&mut self, quantity: Quantity, tallies: &[Tally]) {
        self.low.resize(tallies.len(), 0.0);
        self.high.resize(tallies.len(), 0.0);
        match quantity {
            Quantity::Gain => fill_gains(tallies, &mut self.low, &mut self.high),
            Quantity::GainWhen(output) => {
                self.keep(tallies, |tally| difference_on(tally, output, Answer::Right))
            }
            Quantity::ExcessOverReliance => {
                self.keep(tallies, |tally| difference_on(tally, Output::Wrong, Answer::SameError))
            }
            Quantity::OverSystem => self.keep(tallies, over_system),
            Quantity::PerPerson(rate) => self.keep(tallies, |tally| {
                let [low, high] = Count::of(rate, tally).fills();
                let share =
                    |(hits, trials)| (trials > 0).then_some(as_float(hits) / as_float(trials));
                [share(low), share(high)]
            }),
            Quantity::GainInStudy
            | Quantity::GainBetween
            | Quantity::Pooled(_)
            | Quantity::Seconds(_)
            | Quantity::Of(..) => self.keep(&[], |_| [None; 2]),
        }
        self.settle();
    }

    /// Each value is written whether or not it exists, and then kept or not, so that no branch
    /// depends on chance.
    #[inline(always)]
    fn keep(&mut self, tallies: &[Tally], value: impl Fn(&Tally) -> [Option<f64>; 2]) {
        let (lows, highs, mut kept) = (&mut self.low[..], &mut self.high[..], [0; 2]);
        for [low, high] in tallies.iter().map(value) {
            (lows[kept[0]], highs[kept[1]]) = (low.unwrap_or(0.0), high.unwrap_or(0.0));
            kept = [kept[0] + usize::from(low.is_some()), kept[1] + usize::from(high.is_some())];
        }
        self.low.truncate(kept[0]);
        self.high.truncate(kept[1]);
    }
}

#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl", "x86_64+avx2"))]
fn fill_whole_gains(answers: &RightAnswers, gains: &mut [f64]) {
    // As in `difference`, there is one division. Signed counts convert in SIMD lanes, and unsigned ones do not.
    let [alone, aided] = answers.decisions.map(f64::from);
    for (gain, &[without, with]) in gains.iter_mut().zip(&answers.of_people) {
        *gain =
            (f64::from(with as i32) * alone - f64::from(without as i32) * aided) / (aided * alone);
    }
}

/// A few people's counts are gathered, and then divided side by side.
#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl", "x86_64+avx2"))]
fn fill_gains(tallies: &[Tally], low: &mut [f64], high: &mut [f64]) {
    const AT_ONCE: usize = 8;
    for ((tallies, low), high) in
        tallies.chunks(AT_ONCE).zip(low.chunks_mut(AT_ONCE)).zip(high.chunks_mut(AT_ONCE))
    {
        let (mut with, mut without) = ([[0; 4]; AT_ONCE], [[0; 4]; AT_ONCE]);
        for (at, tally) in tallies.iter().enumerate().take(AT_ONCE) {
            (with[at], without[at]) =
                (tally.all_answers(Condition::With), tally.all_answers(Condition::Without));
        }
        let (mut least, mut most) = ([0.0; AT_ONCE], [0.0; AT_ONCE]);
        for at in 0..AT_ONCE {
            [least[at], most[at]] = difference(
                Count::among(with[at], Answer::Right),
                Count::among(without[at], Answer::Right),
            );
        }
        low.copy_from_slice(&least[..tallies.len()]);
        high.copy_from_slice(&most[..tallies.len()]);
    }
}

/// A person is left out if chance gave one of their conditions no case with this output. A person
/// who lacks a whole condition stays in, because those who left may be the ones who were harmed.
#[inline(always)]
fn difference_on(tally: &Tally, output: Output, hit: Answer) -> [Option<f64>; 2] {
    let on_output = |condition| Count::among(tally.answers(condition, output), hit);
    let (with, without) = (on_output(Condition::With), on_output(Condition::Without));
    let lacks = |condition| Count::right(tally, condition).size() == 0;
    let counts = (with.size() > 0) & (without.size() > 0)
        | lacks(Condition::With)
        | lacks(Condition::Without);
    let [least, most] = difference(with, without);
    [counts.then_some(least), counts.then_some(most)]
}

#[inline(always)]
fn over_system(tally: &Tally) -> [Option<f64>; 2] {
    let [right, wrong] = [Output::Right, Output::Wrong]
        .map(|output| Count::among(tally.answers(Condition::With, output), Answer::Right));
    let shown = (right + wrong).fills();
    shown.map(|(hits, trials)| {
        (trials > 0).then(|| (as_float(hits) - as_float(right.size())) / as_float(trials))
    })
}

/// Each person's rate on the decisions that they made.
fn shares(rate: Rate, tallies: &[Tally]) -> impl Iterator<Item = f64> {
    tallies.iter().filter_map(move |tally| Count::of(rate, tally).share())
}

/// Each person's gain on the decisions that they made, as comparators and outside methods see it.
pub(crate) fn gains(tallies: &[Tally]) -> impl Iterator<Item = f64> {
    tallies.iter().filter_map(|tally| {
        let [with, without] = [Condition::With, Condition::Without]
            .map(|condition| Count::right(tally, condition).as_decided());
        (with.decided > 0 && without.decided > 0).then(|| difference(with, without)[0])
    })
}
