//! From the typed table to each person's tally, which is all that the intervals need.

use aided_core::{Answer, Encounter, Output, Rate, Tally};

use super::decisions::{Decision, Decisions};
use super::layout::Layout;

const OUTPUTS: [Output; 3] = [Output::Right, Output::Wrong, Output::Unknown];
const ANSWERS: [Answer; 4] =
    [Answer::Right, Answer::SameError, Answer::OtherError, Answer::Missing];
/// The ways that an encounter can go. There are three outputs, and in each condition there are four
/// answers or no decision.
const WAYS: usize = 3 * 5 * 5;
/// A bit for each way. Looking one up is quicker than shifting so wide a number.
const BITS: [u128; WAYS] = {
    let (mut bits, mut way) = ([1; WAYS], 1);
    while way < WAYS {
        (bits[way], way) = (1 << way, way + 1);
    }
    bits
};

/// Each person's tally, and the pooled rates in which a person or a case counts twice.
pub(super) fn tallies(decisions: &Decisions, layout: &Layout) -> (Vec<Tally>, Repeats) {
    let absent = layout.completes_pairs().then_some(Answer::Missing);
    let answer = |index: usize| ANSWERS.get(index).copied().or(absent);
    let ways: [(Encounter, u8); WAYS] = std::array::from_fn(|way| {
        let encounter = Encounter {
            output: OUTPUTS[way / 25],
            without: answer(way / 5 % 5),
            with: answer(way % 5),
        };
        (encounter, denominators(encounter))
    });
    let mut repeats = Repeats::default();
    let mut of_cases = vec![0; layout.cases.len()];
    // One person's encounters by their way.
    let mut counts = [0; WAYS];
    let tallies = decisions.people().map(|person| {
        let (mut present, mut repeated_cases) = (0_u128, 0);
        let mut add = |encounter: &[Decision]| {
            let (way, of_case) = (way(encounter), &mut of_cases[encounter[0].case as usize]);
            let denominators = ways[way].1;
            counts[way] += 1;
            present |= BITS[way];
            repeated_cases |= *of_case & denominators;
            *of_case |= denominators;
        };
        match layout.pairs {
            0 => person.decisions.iter().for_each(|it| add(std::slice::from_ref(it))),
            _ => person.by_case().for_each(add),
        }
        repeats.cases |= repeated_cases;
        let (mut tally, mut of_person) = (Tally::default(), 0);
        while present != 0 {
            let way = present.trailing_zeros() as usize;
            present &= present - 1;
            let ((encounter, denominators), count) = (ways[way], std::mem::take(&mut counts[way]));
            tally.add_many(encounter, count);
            repeats.people |= denominators & if count > 1 { u8::MAX } else { of_person };
            of_person |= denominators;
        }
        tally
    });
    (tallies.collect(), repeats)
}

/// Conditions and answers come in a random order, which defeats branch prediction. So each
/// encounter is turned into a number without branches, and looked up.
#[inline]
fn way(encounter: &[Decision]) -> usize {
    // With no decision the answer is the one after the last, and each decision takes its own off that.
    let step =
        |it: &Decision| (ANSWERS.len() - it.answer as usize) * (5 - 4 * it.condition as usize);
    25 * encounter[0].output as usize + 6 * ANSWERS.len()
        - encounter.iter().map(step).sum::<usize>()
}

/// The decisions that a rate is out of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Denominator {
    With,
    Without,
    RightOutputShown,
    WrongOutputShown,
    /// Pairs with a right output, whose first decision is wrong or missing.
    FirstWrongOutputRight,
    /// Pairs with a wrong output, whose first decision is right or missing.
    FirstRightOutputWrong,
}

/// The denominators in which some person, or some case, counts twice. Each has one bit.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Repeats {
    people: u8,
    cases: u8,
}

impl Repeats {
    /// What counts twice among the decisions that `rate` is out of, if anything does.
    pub(super) fn in_rate(self, rate: Rate) -> Option<&'static str> {
        let denominator = match rate {
            Rate::AccuracyWith | Rate::SystemAccuracy | Rate::Agreement => Denominator::With,
            Rate::AccuracyWithout => Denominator::Without,
            Rate::OverReliance => Denominator::WrongOutputShown,
            Rate::UnderReliance => Denominator::RightOutputShown,
            Rate::SwitchToRight => Denominator::FirstWrongOutputRight,
            Rate::SwitchToWrong => Denominator::FirstRightOutputWrong,
        };
        match [self.people, self.cases].map(|bits| bits >> denominator as u8 & 1 == 1) {
            [true, true] => Some("people and cases"),
            [true, false] => Some("people"),
            [false, true] => Some("cases"),
            [false, false] => None,
        }
    }
}

fn denominators(Encounter { output, without, with }: Encounter) -> u8 {
    let bit = |denominator: Denominator, holds: bool| u8::from(holds) << denominator as u8;
    let [right_shown, wrong_shown] =
        [Output::Right, Output::Wrong].map(|kind| with.is_some() & (output == kind));
    let maybe_right = matches!(without, Some(Answer::Right | Answer::Missing));
    let maybe_wrong = without.is_some() & (without != Some(Answer::Right));
    bit(Denominator::With, with.is_some())
        | bit(Denominator::Without, without.is_some())
        | bit(Denominator::RightOutputShown, right_shown)
        | bit(Denominator::WrongOutputShown, wrong_shown)
        | bit(Denominator::FirstWrongOutputRight, right_shown & maybe_wrong)
        | bit(Denominator::FirstRightOutputWrong, wrong_shown & maybe_right)
}
