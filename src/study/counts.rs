//! The decisions of a tally that a rate counts, with missing ones filled both ways.

use aided_core::{Answer, Answers, Condition, Output, Rate, Tally};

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
    pub(super) fn among(answers: Answers, hit: Answer) -> Self {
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

    /// The same, without the missing decisions.
    pub(super) fn as_decided(self) -> Self {
        Self { missing: 0, ..self }
    }

    /// The share of hits among the decisions made.
    pub(crate) fn share(self) -> Option<f64> {
        (self.decided > 0).then(|| as_float(self.hits) / as_float(self.decided))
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
pub(super) fn as_float(count: u64) -> f64 {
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
    let both = as_float(aided * alone);
    [least / both, most / both]
}
