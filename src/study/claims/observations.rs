//! Each decision's value for one outcome, and each person's level of it in the two conditions.

use std::num::NonZeroU32;

use aided_core::{Answer, Condition, Outcome, Records, Tally};

use super::auc::Placements;
use crate::interval::Scale;
use crate::study::Study;
use crate::study::analysis::UnreturnedCase;
use crate::study::counts::Count;
use crate::study::decisions::{Decision, PersonRows};
use crate::study::groups::Grouping;

/// One decision that an outcome counts.
#[derive(Clone, Copy, Debug)]
pub(super) struct Observation {
    pub case: u32,
    pub condition: Condition,
    pub is_positive: bool,
    pub pair: Option<NonZeroU32>,
    /// NaN if it is missing. It lies in [0, 1] unless it is a rating, or a score with no range.
    pub value: f64,
}

/// One person's value of an outcome in one condition.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Level {
    /// Whether the person has any decision in the condition, even one that the outcome does not count.
    pub has_condition: bool,
    /// The decisions that the value rests on, missing ones included. For an AUC it is the size of
    /// the smaller class.
    pub count: u32,
    pub missing: u32,
    /// The least and the most that it could be, whatever the missing decisions were.
    pub fills: [f64; 2],
    /// Its value on the decisions that were made, if there are any.
    pub known: Option<f64>,
}

/// The decisions of a study, seen through one outcome.
#[derive(Clone, Copy)]
pub(crate) struct Observed<'a> {
    pub study: &'a Study,
    pub outcome: Outcome,
    /// What an answer with an unknown label counts as, if not as wrong.
    pub strays: Option<Answer>,
    /// The groups that are in force, of people and of cases.
    pub groups: [Option<&'a Grouping>; 2],
}

impl Observed<'_> {
    /// The values that one person's level can take, in the outcome's own units.
    pub(crate) fn range(self) -> Option<Scale> {
        match self.outcome.reads() {
            Records::Scores => self.study.decisions.measurements.score_range,
            _ => Some(Scale::RATE),
        }
    }

    /// One more than the highest number of a case.
    pub(super) fn case_numbers(self) -> usize {
        let unreturned = self.study.from_file.unreturned.iter().map(|lost| lost.case as usize + 1);
        unreturned.fold(self.study.layout.cases.len(), usize::max)
    }

    /// Calls `visit` for each person with their observations, case by case, and with whether they
    /// have each condition. An absent partner and an unreturned case are missing observations.
    pub(super) fn for_each_person(self, mut visit: impl FnMut(&[Observation], [bool; 2])) {
        let (study, mut own) = (self.study, Vec::new());
        let completes_pairs =
            study.layout.completes_pairs() && study.layout.pairs < study.layout.encounters;
        let (mut people, mut unreturned) =
            (study.decisions.people(), &study.from_file.unreturned[..]);
        for person in 0..study.tallies.len() {
            own.clear();
            if let Some(rows) = people.next() {
                self.add_decisions(rows, &mut own);
            }
            if completes_pairs {
                own = own.chunk_by(|a, b| a.case == b.case).flat_map(with_partner).collect();
            }
            let count = unreturned.partition_point(|lost| lost.person == person);
            for &UnreturnedCase { case, is_positive, encounter, pair, .. } in
                unreturned.split_off(..count).unwrap_or_default()
            {
                // A case of no known class may be one that the outcome counts.
                let is_positive = is_positive.unwrap_or(self.outcome.counts(true));
                let conditions = [
                    encounter.without.and(Some(Condition::Without)),
                    encounter.with.and(Some(Condition::With)),
                ];
                own.extend(conditions.into_iter().flatten().map(|condition| Observation {
                    case,
                    condition,
                    is_positive,
                    pair,
                    value: f64::NAN,
                }));
            }
            let has_condition = [Condition::Without, Condition::With]
                .map(|side| own.iter().any(|it| it.condition == side));
            if let Some(class) = self.outcome.class() {
                own.retain(|it| it.is_positive == class);
            }
            visit(&own, has_condition);
        }
    }

    fn add_decisions(self, rows: PersonRows<'_>, own: &mut Vec<Observation>) {
        let observe = |decision: &Decision| {
            let answer = self.strays.filter(|_| decision.is_stray).unwrap_or(decision.answer);
            let value = if answer == Answer::Missing {
                f64::NAN
            } else {
                f64::from(u8::from(answer == Answer::Right))
            };
            Observation {
                case: decision.case,
                condition: decision.condition,
                is_positive: true,
                pair: None,
                value,
            }
        };
        own.extend(rows.decisions.iter().map(observe));
        let measured = &self.study.decisions.measurements;
        let classes = measured.is_positive.get(rows.start..).unwrap_or_default();
        own.iter_mut().zip(classes).for_each(|(it, &is_positive)| it.is_positive = is_positive);
        let pairs = measured.pairs.get(rows.start..).unwrap_or_default();
        own.iter_mut().zip(pairs).for_each(|(it, &pair)| it.pair = pair);
        let (numbers, range) = match self.outcome.reads() {
            Records::Ratings => (&measured.ratings, None),
            Records::Scores => (&measured.scores, measured.score_range),
            Records::Answers => return,
        };
        for (observation, &number) in own.iter_mut().zip(&numbers[rows.start..]) {
            observation.value =
                range.map_or(number, |range| range.above_least(number).clamp(0.0, 1.0));
        }
    }

    /// Each person's level without the output, and with it.
    pub(crate) fn levels(self) -> Vec<[Level; 2]> {
        let (mut levels, mut placements) = (Vec::new(), Placements::default());
        self.for_each_person(|own, has_condition| {
            let [without, with] = match self.outcome {
                Outcome::Auc => [Condition::Without, Condition::With].map(|condition| {
                    placements.set(own, condition);
                    placements.level()
                }),
                _ => means(own),
            };
            levels.push([
                Level { has_condition: has_condition[0], ..without },
                Level { has_condition: has_condition[1], ..with },
            ]);
        });
        levels
    }
}

/// The two observations of one case, with a missing one in the place of an absent partner.
fn with_partner(encounter: &[Observation]) -> [Observation; 2] {
    [Condition::Without, Condition::With].map(|condition| {
        let absent = Observation { condition, value: f64::NAN, ..encounter[0] };
        encounter.iter().copied().find(|it| it.condition == condition).unwrap_or(absent)
    })
}

/// The mean of one person's observations in each condition.
pub(super) fn means(own: &[Observation]) -> [Level; 2] {
    let (mut sums, mut counts, mut missing) = ([0.0; 2], [0; 2], [0; 2]);
    for observation in own {
        let (side, is_missing) = (observation.condition as usize, observation.value.is_nan());
        sums[side] += if is_missing { 0.0 } else { observation.value };
        counts[side] += 1;
        missing[side] += u32::from(is_missing);
    }
    [0, 1].map(|side| {
        Level::of(
            sums[side],
            [counts[side] - missing[side], counts[side]].map(f64::from),
            counts[side],
            missing[side],
        )
    })
}

impl Level {
    /// A person's accuracy without the output, and with it.
    pub(crate) fn of_tally(tally: &Tally) -> [Self; 2] {
        [Condition::Without, Condition::With].map(|condition| {
            let Count { hits, decided, missing, .. } = Count::right(tally, condition);
            let all = decided + missing;
            let level =
                Self::of(hits as f64, [decided as f64, all as f64], all as u32, missing as u32);
            Self { has_condition: all > 0, ..level }
        })
    }

    /// The level of two people together.
    pub(crate) fn joined(self, other: Self) -> Self {
        let (count, missing) = (self.count + other.count, self.missing + other.missing);
        let mix = |own: f64, others: f64| {
            own + (others - own) * f64::from(other.count) / f64::from(count.max(1))
        };
        Self {
            has_condition: self.has_condition || other.has_condition,
            count,
            missing,
            fills: [0, 1].map(|fill| mix(self.fills[fill], other.fills[fill]).clamp(0.0, 1.0)),
            known: self
                .known
                .zip(other.known)
                .map(|(own, others)| mix(own, others))
                .or(self.known)
                .or(other.known),
        }
    }

    /// The level with `lost` more missing decisions. Each is taken to be one that the outcome counts.
    pub(crate) fn with_missing(self, lost: u32) -> Self {
        let share = f64::from(lost) / f64::from(lost + self.count).max(1.0);
        Self {
            has_condition: self.has_condition || lost > 0,
            count: self.count + lost,
            missing: self.missing + lost,
            fills: [
                self.fills[0] * (1.0 - share),
                (self.fills[1] * (1.0 - share) + share).min(1.0),
            ],
            known: self.known,
        }
    }

    /// From the `sum` of so many `known` values out of `all`, each of which is at most 1.
    pub(super) fn of(sum: f64, [known, all]: [f64; 2], count: u32, missing: u32) -> Self {
        Self {
            has_condition: true,
            count,
            missing,
            fills: if all > 0.0 {
                [sum / all, ((sum + (all - known)) / all).min(1.0)]
            } else {
                [0.0, 1.0]
            },
            known: (known > 0.0).then(|| sum / known),
        }
    }
}
