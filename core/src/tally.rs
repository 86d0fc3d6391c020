//! One person's counts: where a file and a simulated study meet.

/// Whether the person could see the system's output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Condition {
    Without,
    With,
}

/// The system's answer, held against the reference.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Output {
    Right,
    Wrong,
    Unknown,
}

/// A person's decision, held against the reference and the output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    Right,
    /// Wrong, and equal to the output.
    SameError,
    /// Wrong, and not known to equal the output.
    OtherError,
    Missing,
}

/// One person's meeting with one case, in one condition or both.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encounter {
    pub output: Output,
    pub without: Option<Answer>,
    pub with: Option<Answer>,
}

/// Decisions counted by [`Answer`].
pub type Answers = [u32; 4];

/// All that the measures need to know about one person.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(32))]
pub struct Tally {
    /// By condition, then output.
    decisions: [[Answers; 3]; 2],
    /// By known output, then the answer without it; the answer with it is innermost.
    pairs: [[Answers; 4]; 2],
}

impl Tally {
    #[inline(always)]
    pub fn add(&mut self, encounter: Encounter) {
        let Encounter { output, without, with } = encounter;
        if without.is_some() == with.is_some() {
            return self.add_many(encounter, 1);
        }
        // Chance chose the condition, so a branch on it would be guessed wrong half of the time.
        let answer = std::hint::select_unpredictable(with.is_some(), with, without);
        let answer = answer.unwrap_or(Answer::Missing);
        self.decisions[usize::from(with.is_some())][output as usize][answer as usize] += 1;
    }

    /// Adds `count` encounters that went alike.
    #[inline(always)]
    pub fn add_many(&mut self, Encounter { output, without, with }: Encounter, count: u32) {
        if let Some(answer) = without {
            self.decisions[Condition::Without as usize][output as usize][answer as usize] += count;
        }
        if let Some(answer) = with {
            self.decisions[Condition::With as usize][output as usize][answer as usize] += count;
        }
        if let (Some(first), Some(second), Output::Right | Output::Wrong) = (without, with, output)
        {
            self.pairs[output as usize][first as usize][second as usize] += count;
        }
    }

    /// As [`Self::add_many`], for the first encounters that went this way. Where they are single
    /// decisions the count is only stored, which is quicker than adding to a zero just written.
    #[inline(always)]
    pub fn add_first(&mut self, encounter: Encounter, count: u32) {
        let (condition, answer) = match (encounter.without, encounter.with) {
            (Some(answer), None) => (Condition::Without, answer),
            (None, Some(answer)) => (Condition::With, answer),
            _ => return self.add_many(encounter, count),
        };
        self.decisions[condition as usize][encounter.output as usize][answer as usize] = count;
    }

    /// The counts of two people together.
    #[must_use]
    pub fn joined(mut self, other: Self) -> Self {
        let own = self.decisions.as_flattened_mut().iter_mut().chain(self.pairs.as_flattened_mut());
        let others = other.decisions.as_flattened().iter().chain(other.pairs.as_flattened());
        own.flatten().zip(others.flatten()).for_each(|(own, other)| *own += other);
        self
    }

    /// The decisions in one condition, on cases with such an output.
    #[inline]
    pub fn answers(&self, condition: Condition, output: Output) -> Answers {
        self.decisions[condition as usize][output as usize]
    }

    /// The decisions in one condition, whatever the output.
    #[inline]
    pub fn all_answers(&self, condition: Condition) -> Answers {
        let [right, wrong, unknown] = &self.decisions[condition as usize];
        let sum = |answer: usize| right[answer] + wrong[answer] + unknown[answer];
        [sum(0), sum(1), sum(2), sum(3)]
    }

    /// The second decisions of the pairs with this output and first decision.
    /// Pairs whose output is unknown are not kept.
    #[inline]
    pub fn second_answers(&self, output: Output, first: Answer) -> Answers {
        self.pairs.get(output as usize).map_or([0; 4], |by_first| by_first[first as usize])
    }
}

impl Answer {
    /// The wrong answer of a task with two labels.
    #[inline]
    pub fn error_of_two_labels(output: Output) -> Self {
        if output == Output::Wrong { Self::SameError } else { Self::OtherError }
    }
}
