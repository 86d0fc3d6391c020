//! From a person's tally to their value of each metric, with missing decisions filled both ways.

use aided_sim::study::{Quantity, Rate, RightAnswers};
use aided_sim::{Answer, Answers, Condition, Output, Tally};
use multiversion::multiversion;

/// The decisions in a rate's denominator.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Count {
    pub hits: u64,
    /// The decisions that were made: hits and misses.
    pub decided: u64,
    pub missing: u64,
    /// Pairs whose first decision is missing may not belong in the rate at all. They are counted by
    /// their second decision.
    doubtful_hits: u64,
    doubtful_misses: u64,
    doubtful_missing: u64,
}

impl Count {
    /// A condition that a person never reached counts as one missing decision.
    #[inline(always)]
    fn or_unseen(self) -> Self {
        Self { missing: self.missing + u64::from(self.size() == 0), ..self }
    }

    #[inline(always)]
    fn among(answers: Answers, hit: Answer) -> Self {
        let [right, same_error, other_error, missing] = answers;
        Self {
            hits: answers[hit as usize].into(),
            decided: u64::from(right + same_error + other_error),
            missing: missing.into(),
            ..Self::default()
        }
    }

    #[inline(always)]
    pub(crate) fn right(tally: &Tally, condition: Condition) -> Self {
        Self::among(tally.all_answers(condition), Answer::Right)
    }

    /// A person's decisions with the output and without it, from the right ones and all of each condition.
    #[inline(always)]
    pub(super) fn of_right_answers(right: [u32; 2], all: [u32; 2]) -> [Self; 2] {
        let of = |side: Condition| Self {
            hits: right[side as usize].into(),
            decided: all[side as usize].into(),
            ..Self::default()
        };
        [of(Condition::With), of(Condition::Without)]
    }

    /// Decisions whose output is unknown are in no rate that needs it.
    #[inline(always)]
    pub(super) fn of(rate: Rate, tally: &Tally) -> Self {
        let shown = |output, hit| Self::among(tally.answers(Condition::With, output), hit);
        let second = |output, first, hit| Self::among(tally.second_answers(output, first), hit);
        let with_doubts = |sure: Self, output, hit| {
            let Self { hits, decided, missing, .. } = second(output, Answer::Missing, hit);
            Self {
                doubtful_hits: hits,
                doubtful_misses: decided - hits,
                doubtful_missing: missing,
                ..sure
            }
        };
        match rate {
            Rate::AccuracyWith => Self::right(tally, Condition::With),
            Rate::AccuracyWithout => Self::right(tally, Condition::Without),
            Rate::SystemAccuracy => {
                let [right, wrong] = [Output::Right, Output::Wrong]
                    .map(|output| shown(output, Answer::Right).size());
                Self { hits: right, decided: right + wrong, ..Self::default() }
            }
            Rate::Agreement => {
                shown(Output::Right, Answer::Right) + shown(Output::Wrong, Answer::SameError)
            }
            Rate::OverReliance => shown(Output::Wrong, Answer::SameError),
            Rate::UnderReliance => {
                let alike = shown(Output::Right, Answer::Right);
                Self { hits: alike.decided - alike.hits, ..alike }
            }
            Rate::SwitchToRight => with_doubts(
                second(Output::Right, Answer::OtherError, Answer::Right),
                Output::Right,
                Answer::Right,
            ),
            Rate::SwitchToWrong => with_doubts(
                second(Output::Wrong, Answer::Right, Answer::SameError),
                Output::Wrong,
                Answer::SameError,
            ),
        }
    }

    pub(super) fn pooled(rate: Rate, tallies: &[Tally]) -> Self {
        tallies.iter().fold(Self::default(), |all, tally| all + Self::of(rate, tally))
    }

    #[inline(always)]
    pub(crate) fn size(self) -> u64 {
        self.decided + self.missing
    }

    /// Every decision or pair that could not be counted as a hit or a miss.
    pub(super) fn unsure(self) -> u64 {
        self.missing + self.doubtful_hits + self.doubtful_misses + self.doubtful_missing
    }

    /// Hits and trials with every doubt settled against the rate, and then in its favour.
    #[inline(always)]
    pub(super) fn fills(self) -> [(u64, u64); 2] {
        let (against, favour) = (
            self.doubtful_misses + self.doubtful_missing,
            self.doubtful_hits + self.doubtful_missing,
        );
        [
            (self.hits, self.size() + against),
            (self.hits + self.missing + favour, self.size() + favour),
        ]
    }

    /// The share of hits among the decisions made.
    pub(crate) fn share(self) -> Option<f64> {
        (self.decided > 0).then(|| real(self.hits) / real(self.decided))
    }
}

impl std::ops::Add for Count {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self {
            hits: self.hits + other.hits,
            decided: self.decided + other.decided,
            missing: self.missing + other.missing,
            doubtful_hits: self.doubtful_hits + other.doubtful_hits,
            doubtful_misses: self.doubtful_misses + other.doubtful_misses,
            doubtful_missing: self.doubtful_missing + other.doubtful_missing,
        }
    }
}

/// Converting through the signed type takes one instruction, not six.
#[inline(always)]
fn real(count: u64) -> f64 {
    count as i64 as f64
}

/// The least and the most that one share can exceed another by. There is one division, so that equal
/// fractions give equal numbers and can be grouped.
#[inline(always)]
pub(super) fn difference(with: Count, without: Count) -> [f64; 2] {
    let (with, without) = (with.or_unseen(), without.or_unseen());
    let (aided, alone) = (with.size(), without.size());
    let excess =
        |first: u64, second: u64| (first * alone).wrapping_sub(second * aided) as i64 as f64;
    let (least, most) = (
        excess(with.hits, without.hits + without.missing),
        excess(with.hits + with.missing, without.hits),
    );
    let both = real(aided * alone);
    [least / both, most / both]
}

/// Each person's value for the lower bound, and for the upper. A person who never met the situation
/// has neither. A missing first decision can leave a person with a value for only one bound.
#[derive(Default)]
pub(super) struct Fills {
    pub low: Vec<f64>,
    pub high: Vec<f64>,
}

impl Fills {
    /// Leaves both lists empty for a quantity that is no mean over people.
    pub fn set(&mut self, quantity: Quantity, tallies: &[Tally]) {
        self.low.clear();
        self.high.clear();
        match quantity {
            Quantity::Gain => {
                self.low.resize(tallies.len(), 0.0);
                self.high.resize(tallies.len(), 0.0);
                fill_gains(tallies, &mut self.low, &mut self.high);
            }
            Quantity::GainWhen(output) => {
                self.add(tallies, |tally| difference_on(tally, output, Answer::Right))
            }
            Quantity::ExcessOverReliance => {
                self.add(tallies, |tally| difference_on(tally, Output::Wrong, Answer::SameError))
            }
            Quantity::OverSystem => self.add(tallies, over_system),
            Quantity::PerPerson(rate) => self.add(tallies, |tally| {
                let [low, high] = Count::of(rate, tally).fills();
                let share = |(hits, trials)| (trials > 0).then_some(real(hits) / real(trials));
                [share(low), share(high)]
            }),
            Quantity::GainInStudy
            | Quantity::GainBetween
            | Quantity::Pooled(_)
            | Quantity::Seconds(_)
            | Quantity::Of(..) => {}
        }
    }

    /// The same as [`Self::set`] for the gain.
    pub fn set_gains(&mut self, answers: &RightAnswers) {
        self.low.resize(answers.of_people.len(), 0.0);
        fill_whole_gains(answers, &mut self.low);
        self.high.clone_from(&self.low);
    }

    /// Each value is written whether or not it exists, and then kept or not, so that no branch
    /// depends on chance.
    #[inline(always)]
    fn add(&mut self, tallies: &[Tally], value: impl Fn(&Tally) -> [Option<f64>; 2]) {
        self.low.resize(tallies.len(), 0.0);
        self.high.resize(tallies.len(), 0.0);
        let (lows, highs, mut kept) = (&mut self.low[..], &mut self.high[..], [0; 2]);
        for [low, high] in tallies.iter().map(value) {
            (lows[kept[0]], highs[kept[1]]) = (low.unwrap_or(0.0), high.unwrap_or(0.0));
            kept = [kept[0] + usize::from(low.is_some()), kept[1] + usize::from(high.is_some())];
        }
        self.low.truncate(kept[0]);
        self.high.truncate(kept[1]);
    }

    /// The people who have a value on both sides, at the least.
    pub fn people(&self) -> usize {
        self.low.len().min(self.high.len())
    }

    /// The mean of each fill; NaN for one that is empty.
    pub fn means(&self) -> [f64; 2] {
        [mean(&self.low), mean(&self.high)]
    }
}

/// It keeps four running sums, since one would wait on each addition.
#[inline(always)]
fn mean(values: &[f64]) -> f64 {
    let ((fours, rest), mut sums) = (values.as_chunks::<4>(), [0.0; 4]);
    for four in fours {
        sums = [sums[0] + four[0], sums[1] + four[1], sums[2] + four[2], sums[3] + four[3]];
    }
    sums.iter().chain(rest).sum::<f64>() / values.len() as f64
}

#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl", "x86_64+avx2"))]
fn fill_whole_gains(answers: &RightAnswers, gains: &mut [f64]) {
    for (gain, &right) in gains.iter_mut().zip(&answers.of_people) {
        let [with, without] = Count::of_right_answers(right, answers.decisions);
        *gain = difference(with, without)[0];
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
        (trials > 0).then(|| (real(hits) - real(right.size())) / real(trials))
    })
}

/// Each person's gain on the decisions that they made, as comparators and outside methods see it.
pub(crate) fn gains(tallies: &[Tally]) -> impl Iterator<Item = f64> {
    tallies.iter().filter_map(|tally| {
        let [with, without] = [Condition::With, Condition::Without]
            .map(|condition| Count { missing: 0, ..Count::right(tally, condition) });
        (with.decided > 0 && without.decided > 0).then(|| difference(with, without)[0])
    })
}
