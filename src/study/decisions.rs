//! The typed table in which a file and a simulated study meet. It holds no text.

use std::num::NonZeroU32;
use std::ops::Range;

use aided_core::{Answer, Condition, Output, Row};

use crate::interval::Scale;

/// What one person decided on one case, in one condition.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Decision {
    /// Cases are numbered from 0, with few numbers unused.
    pub case: u32,
    pub condition: Condition,
    /// The two decisions of a pair have the same output.
    pub output: Output,
    pub answer: Answer,
    /// Whether its label is one that no reference or output uses.
    pub is_stray: bool,
}

/// The decisions of a study, person by person.
///
/// Where a person decided a case in both conditions, the two decisions stand side by side with the
/// unaided one first. Nobody decided a case twice in one condition.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Decisions {
    all: Vec<Decision>,
    /// For each person, where their decisions end in `all`.
    ends: Vec<u32>,
    /// When each decision was made, on any rising scale, and NaN where that is unknown. It is
    /// empty when the study records no order.
    positions: Vec<f64>,
    /// For each condition, the time that each decision took, and NaN where that is unknown. Both
    /// are empty when the study records no times.
    seconds: [Vec<f64>; 2],
    pub(crate) measurements: Measurements,
}

/// What a study records of each decision beside its answer, in the order of the table. A list is
/// empty when the study has no such column, and NaN stands for a missing number.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Measurements {
    pub is_positive: Vec<bool>,
    pub scores: Vec<f64>,
    pub ratings: Vec<f64>,
    /// The number of the pair of cases in which a coin chose the decision's condition.
    pub pairs: Vec<Option<NonZeroU32>>,
    /// No score is outside it.
    pub score_range: Option<Scale>,
}

/// The decisions of one person.
#[derive(Clone, Copy)]
pub(crate) struct PersonRows<'a> {
    pub decisions: &'a [Decision],
    /// One for each decision, or empty when the study records no order.
    pub positions: &'a [f64],
    /// The place of the first decision among all those of the study.
    pub start: usize,
}

impl Decision {
    pub(super) fn is_aided(self) -> bool {
        self.condition == Condition::With
    }
}

impl Decisions {
    /// `ends` has where each person's decisions end. Without an order, `positions` is empty.
    pub(super) fn new(all: Vec<Decision>, ends: Vec<u32>, positions: Vec<f64>) -> Self {
        Self { all, ends, positions, ..Self::default() }
    }

    pub(crate) fn with_capacity(decisions: usize) -> Self {
        Self::new(Vec::with_capacity(decisions), Vec::new(), Vec::with_capacity(decisions))
    }

    /// The rows of a simulated study, which come person by person.
    pub(crate) fn simulated(rows: &[Row]) -> Self {
        let decision = |&Row { case, condition, output, answer, .. }: &Row| Decision {
            case,
            condition,
            output,
            answer,
            is_stray: false,
        };
        let mut ends = Vec::new();
        let mut later = rows;
        while let Some(first) = later.first() {
            later = &later[later.partition_point(|it| it.person == first.person)..];
            ends.push((rows.len() - later.len()) as u32);
        }
        let (mut positions, mut is_timed) = (vec![0.0; rows.len()], false);
        let all = rows.iter().zip(&mut positions).map(|(row, position)| {
            (*position, is_timed) = (row.order.into(), is_timed | row.seconds.is_some());
            decision(row)
        });
        let mut decisions = Self::new(all.collect(), ends, positions);
        if is_timed {
            decisions.set_seconds(|at, _| rows[at].seconds.unwrap_or(f64::NAN));
        }
        decisions
    }

    /// Gives each decision the time that `seconds` finds from its place and its answer.
    pub(super) fn set_seconds(&mut self, seconds: impl Fn(usize, Answer) -> f64) {
        for (at, decision) in self.all.iter().enumerate() {
            self.seconds[decision.condition as usize].push(seconds(at, decision.answer));
        }
    }

    /// Adds a decision of the newest person. Either every decision has a `position` or none has.
    #[inline]
    pub(crate) fn push(&mut self, decision: Decision, position: Option<f64>) {
        self.all.push(decision);
        self.positions.extend(position);
    }

    pub(crate) fn end_person(&mut self) {
        self.ends.push(self.all.len() as u32);
    }

    /// Whether everybody's positions count up by 1 from one start, as they do in most files.
    pub(super) fn are_in_turn(&self) -> bool {
        let Some(start) = self.positions.first().filter(|it| it.is_finite()) else { return false };
        self.people().all(|PersonRows { positions, .. }| {
            // It does not stop at the first that does not, so that it can compare several at once.
            let steps = positions.iter().zip(positions.iter().skip(1));
            steps.fold(positions.first() == Some(start), |all, (a, b)| all & (b - a == 1.0))
        })
    }

    pub(super) fn with_strays_as(&self, answer: Answer) -> Self {
        let mut decisions = self.clone();
        let strays = decisions.all.iter_mut().filter(|decision| decision.is_stray);
        strays.for_each(|decision| decision.answer = answer);
        decisions
    }

    pub(super) fn all(&self) -> &[Decision] {
        &self.all
    }

    pub(super) fn position(&self, place: usize) -> Option<f64> {
        self.positions.get(place).copied()
    }

    pub(super) fn seconds(&self) -> &[Vec<f64>; 2] {
        &self.seconds
    }

    pub(super) fn people(&self) -> impl ExactSizeIterator<Item = PersonRows<'_>> + Clone {
        (0..self.ends.len()).map(|person| {
            let rows = self.rows_of(person);
            PersonRows {
                start: rows.start,
                positions: self.positions.get(rows.clone()).unwrap_or_default(),
                decisions: &self.all[rows],
            }
        })
    }

    fn rows_of(&self, person: usize) -> Range<usize> {
        let start = person.checked_sub(1).map_or(0, |earlier| self.ends[earlier]);
        start as usize..self.ends[person] as usize
    }
}

impl<'a> PersonRows<'a> {
    /// The one decision or the pair that this person made on each case.
    pub(super) fn by_case(self) -> impl Iterator<Item = &'a [Decision]> {
        self.decisions.chunk_by(|a, b| a.case == b.case)
    }

    pub(super) fn aided(self) -> usize {
        self.decisions.iter().filter(|decision| decision.is_aided()).count()
    }
}

/// Runs two passes over so many `rows`, side by side if they are enough to be worth a second thread.
pub(super) fn both<A: Send, B: Send>(
    rows: usize,
    first: impl FnOnce() -> A + Send,
    second: impl FnOnce() -> B + Send,
) -> (A, B) {
    if rows > 50_000 { rayon::join(first, second) } else { (first(), second()) }
}

/// Sorts things by their positions. Most are numbered without a gap, so each is first put where its
/// number says, which leaves the sort nothing to do.
pub(super) fn sort_by_position<T>(things: &mut [(f64, T)]) {
    let least =
        things.iter().fold(f64::INFINITY, |least, it| if it.0 < least { it.0 } else { least });
    let place = |thing: &(f64, T)| (thing.0 - least) as u32 as usize;
    for at in 0..things.len() {
        let mut to = place(&things[at]);
        while things.get(to).is_some_and(|there| place(there) != to) {
            things.swap(at, to);
            to = place(&things[at]);
        }
    }
    things.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
}
