//! Rows that add up to given counts, for a study that was drawn as counts.

use aided_core::{Answer, Condition, Encounter, Output, Rng, Tally};
use rand::seq::SliceRandom;

use super::cases::Meeting;

const ANSWERS: [Answer; 4] =
    [Answer::Right, Answer::SameError, Answer::OtherError, Answer::Missing];

/// Deals one person's encounters at random to the cases with that output, and shuffles their order.
pub(super) fn meetings(
    person: u32,
    tally: &Tally,
    paired: bool,
    outputs: &[Output],
    rng: &mut Rng,
) -> Vec<Meeting> {
    let mut meetings = Vec::new();
    for output in [Output::Right, Output::Wrong] {
        let mut encounters = Vec::new();
        let mut repeat = |without, with, count: u32| {
            encounters
                .extend(std::iter::repeat_n(Encounter { output, without, with }, count as usize));
        };
        for answer in ANSWERS {
            if paired {
                for (second, count) in ANSWERS.into_iter().zip(tally.second_answers(output, answer))
                {
                    repeat(Some(answer), Some(second), count);
                }
            } else {
                repeat(
                    Some(answer),
                    None,
                    tally.answers(Condition::Without, output)[answer as usize],
                );
                repeat(None, Some(answer), tally.answers(Condition::With, output)[answer as usize]);
            }
        }
        encounters.shuffle(rng);
        let cases = (0..).zip(outputs).filter(|(_, found)| **found == output);
        meetings.extend(cases.zip(encounters).map(|((case, _), encounter)| Meeting {
            person,
            case,
            encounter,
        }));
    }
    meetings.shuffle(rng);
    meetings
}
