//! A metric as a mean of single decisions, which is how second readings see it.

use aided_core::{Answer, Condition, Outcome, Output, Quantity, Rate, Records, StudyClaim};

use super::Study;

/// The cases that a metric counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SuitePart {
    All,
    Positives,
    Negatives,
    RightOutputs,
    WrongOutputs,
}

impl SuitePart {
    pub(super) const COUNT: usize = 5;
}

/// What a decision is worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Worth {
    Right,
    NotRight,
    CopiesError,
    Agrees,
    LeadOverSystem,
    SystemIsRight,
    Score,
    Rating,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Counting {
    pub part: SuitePart,
    pub worth: Worth,
    /// The one condition that it counts, unless it compares the two.
    pub side: Option<Condition>,
}

impl Counting {
    /// It is `None` for a median, and for a rate of pairs.
    pub(super) fn of(quantity: Quantity) -> Option<Self> {
        use {SuitePart::*, Worth::*};
        let aided = Some(Condition::With);
        let (part, worth, side) = match (quantity, quantity.outcome_and_claim()) {
            (_, Some((outcome, claim))) => (
                outcome
                    .class()
                    .map_or(All, |is_positive| if is_positive { Positives } else { Negatives }),
                match outcome.reads() {
                    Records::Answers => Right,
                    Records::Scores => Score,
                    Records::Ratings => Rating,
                },
                if let StudyClaim::Alone(side) = claim { Some(side) } else { None },
            ),
            (Quantity::GainWhen(Output::Right), _) => (RightOutputs, Right, None),
            (Quantity::GainWhen(_), _) => (WrongOutputs, Right, None),
            (Quantity::ExcessOverReliance, _) => (WrongOutputs, CopiesError, None),
            (Quantity::OverSystem, _) => (All, LeadOverSystem, aided),
            (Quantity::PerPerson(rate) | Quantity::Pooled(rate), _) => match rate {
                Rate::AccuracyWith => (All, Right, aided),
                Rate::AccuracyWithout => (All, Right, Some(Condition::Without)),
                Rate::SystemAccuracy => (All, SystemIsRight, aided),
                Rate::Agreement => (All, Agrees, aided),
                Rate::OverReliance => (WrongOutputs, CopiesError, aided),
                Rate::UnderReliance => (RightOutputs, NotRight, aided),
                Rate::SwitchToRight | Rate::SwitchToWrong => return None,
            },
            _ => return None,
        };
        Some(Self { part, worth, side })
    }

    /// The cases among which the split must be fair. A rate needs no output for unaided decisions,
    /// so they cannot be sorted by it.
    pub(super) fn dealt(self) -> SuitePart {
        let is_by_output = matches!(self.part, SuitePart::RightOutputs | SuitePart::WrongOutputs);
        if is_by_output && self.side.is_some() { SuitePart::All } else { self.part }
    }
}

impl Study {
    /// Whether the decision in this place is on a case of `part`.
    #[inline]
    pub(super) fn is_in(&self, part: SuitePart, place: usize) -> bool {
        let class = || self.decisions.measurements.is_positive.get(place);
        match part {
            SuitePart::All => true,
            SuitePart::Positives => class() == Some(&true),
            SuitePart::Negatives => class() == Some(&false),
            SuitePart::RightOutputs => self.decisions.all()[place].output == Output::Right,
            SuitePart::WrongOutputs => self.decisions.all()[place].output == Output::Wrong,
        }
    }

    /// The value of each decision, and NaN where it is missing. A score with a range is a share of
    /// that. `stray` is what an answer with an unknown label counts as, if not as wrong.
    pub(super) fn worths(&self, worth: Worth, stray: Option<Answer>) -> Vec<f64> {
        let measured = &self.decisions.measurements;
        let of_answers = |value: fn(Answer, Output) -> i8| {
            Vec::from_iter(self.decisions.all().iter().map(|decision| {
                match stray.filter(|_| decision.is_stray).unwrap_or(decision.answer) {
                    Answer::Missing => f64::NAN,
                    answer => value(answer, decision.output).into(),
                }
            }))
        };
        match worth {
            Worth::Right => of_answers(|answer, _| (answer == Answer::Right).into()),
            Worth::NotRight => of_answers(|answer, _| (answer != Answer::Right).into()),
            Worth::CopiesError => of_answers(|answer, _| (answer == Answer::SameError).into()),
            Worth::Agrees => of_answers(|answer, output| agrees(answer, output).into()),
            Worth::LeadOverSystem => of_answers(|answer, output| {
                i8::from(answer == Answer::Right) - i8::from(output == Output::Right)
            }),
            Worth::SystemIsRight => of_answers(|_, output| (output == Output::Right).into()),
            Worth::Rating => measured.ratings.clone(),
            Worth::Score => {
                let range = self.observed(Outcome::Score, &[]).range();
                let share =
                    |&score: &f64| range.map_or(score, |it| it.above_least(score).clamp(0.0, 1.0));
                measured.scores.iter().map(share).collect()
            }
        }
    }
}

pub(super) fn agrees(answer: Answer, output: Output) -> bool {
    answer == Answer::SameError || (answer, output) == (Answer::Right, Output::Right)
}
