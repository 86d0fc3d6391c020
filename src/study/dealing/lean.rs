//! How far a split or an order is from what chance gives. No PASS rests on these tests. They tell a
//! file that looks unsound from one that is only too small, and check what a user has declared.

use super::Aspect;
use crate::measure::chance::{is_beyond_chance, is_unlikely, ln_chi_squared_tail};
use crate::study::Study;
use crate::study::counting::SuitePart;
use crate::study::decisions::{Decision, PersonRows};

/// An order is looked at in so many stages, which show blocks in twos and in fours.
const STAGES: usize = 8;
/// With very unequal shares the χ² tail is too light, so no decision counts as less variable than this.
const LEAST_VARIANCE: f64 = 1.0 / 6.0;
/// So many fair tosses all fall one way about once in a thousand times.
const FEWEST_TOSSES: f64 = 10.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Surprise {
    None,
    /// Chance gives it about once in a thousand studies.
    Unlikely,
    /// Once in a million.
    Plain,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Lean {
    /// If chance acted on each decision.
    pub of_decisions: Surprise,
    /// If it only gave each person one of two opposite plans, as with forms or blocks.
    pub of_people: Surprise,
}

/// One case, or one stage of the work.
#[derive(Clone, Copy, Default)]
struct Place {
    /// The aided decisions, less the sum of each person's own aided share.
    excess: f64,
    variance: f64,
    aided: f64,
    all: f64,
}

/// The plans of the people so far.
#[derive(Default)]
struct Plans {
    places: Vec<Place>,
    people: f64,
    decisions: f64,
    /// The people who shared a place with an earlier one, and those of them whose plans went with the earlier ones.
    compared: f64,
    alike: f64,
}

impl Plans {
    /// One person's `visits` are places, each with their aided decisions there and all of them.
    #[inline]
    fn add(&mut self, visits: impl Iterator<Item = (usize, [f64; 2])> + Clone) {
        // What earlier people left in this person's places, and in the aided ones among them.
        let [mut aided, mut all, mut in_aided, mut in_all, mut earlier] = [0.0; 5];
        for (place, [own_aided, own]) in visits.clone() {
            let Place { excess, variance, .. } = self.places[place];
            (aided, all, earlier) = (aided + own_aided, all + own, earlier + own * variance);
            (in_aided, in_all) = (in_aided + own_aided * excess, in_all + own * excess);
        }
        let share = aided / all;
        if !(share > 0.0 && share < 1.0) {
            return;
        }
        // Under either kind of chance, a plan is as likely to go with all earlier ones as against them.
        if earlier > 0.0 {
            self.alike += f64::from(u8::from(in_aided - share * in_all > 1e-9));
            self.compared += 1.0;
        }
        (self.people, self.decisions) = (self.people + 1.0, self.decisions + all);
        let variance = (share * (1.0 - share)).max(LEAST_VARIANCE);
        for (place, [own_aided, own]) in visits {
            let place = &mut self.places[place];
            (place.excess, place.variance) =
                (place.excess + (own_aided - own * share), place.variance + own * variance);
            (place.aided, place.all) = (place.aided + own_aided, place.all + own);
        }
    }
}

impl Surprise {
    fn of(ln_chance: f64) -> Self {
        match ln_chance {
            it if is_beyond_chance(it) => Self::Plain,
            it if is_unlikely(it) => Self::Unlikely,
            _ => Self::None,
        }
    }
}

impl Lean {
    pub(super) fn of(study: &Study, part: SuitePart, aspect: Aspect) -> Self {
        let count = if aspect == Aspect::Split { study.layout.cases.len() } else { STAGES };
        let mut plans = Plans { places: vec![Place::default(); count], ..Plans::default() };
        let mut own = Vec::new();
        for person in study.decisions.people() {
            let visit = |it: &Decision| (it.case as usize, [u8::from(it.is_aided()).into(), 1.0]);
            let of_stage = |counts: &[u32; 2]| [counts[0].into(), counts[1].into()];
            match (aspect, part) {
                (Aspect::Split, SuitePart::All) => plans.add(person.decisions.iter().map(visit)),
                (Aspect::Order, SuitePart::All) if study.layout.is_in_turn => {
                    plans.add(stages_in_turn(person.decisions).iter().map(of_stage).enumerate())
                }
                _ => {
                    let own = places_in(study, part, person, &mut own).iter();
                    let own = own.map(|&at| (at, &study.decisions.all()[at]));
                    match aspect {
                        Aspect::Split => plans.add(own.map(|it| visit(it.1))),
                        Aspect::Order => {
                            plans.add(stages(own, study.times()).iter().map(of_stage).enumerate())
                        }
                    }
                }
            }
        }
        let Plans { mut places, people, decisions, compared, alike } = plans;
        places.retain(|place| place.variance > 0.0);
        // Each person's excesses sum to zero, which costs a degree of freedom and leaves the mean as it is.
        let squares: f64 = places.iter().map(|it| it.excess * it.excess / it.variance).sum();
        let ln_chance = ln_chi_squared_tail(
            squares * (1.0 - people / f64::max(decisions, 1.0)),
            places.len().saturating_sub(1),
        );
        let of_decisions = Surprise::of(ln_chance);
        let is_total = compared > 0.0 && alike == compared;
        // The first decision in each place sets its condition, and each person's share fixes one more.
        let tosses = decisions - places.len() as f64 - compared;
        let is_apart = is_total
            && tosses >= FEWEST_TOSSES
            && places.iter().all(|it| it.aided == 0.0 || it.aided == it.all);
        let of_people = match is_total {
            true => of_decisions.max(if is_apart { Surprise::Unlikely } else { Surprise::None }),
            false => of_decisions.min(Surprise::of(ln_chance_of_heads(alike, compared))),
        };
        Self { of_decisions, of_people }
    }
}

/// The places of one person's decisions in `part`. Each is written and then kept or not, so that no
/// branch depends on chance.
fn places_in<'a>(
    study: &Study,
    part: SuitePart,
    person: PersonRows<'_>,
    room: &'a mut Vec<usize>,
) -> &'a [usize] {
    let mut kept = 0;
    room.resize(person.decisions.len(), 0);
    for at in person.start..person.start + person.decisions.len() {
        room[kept] = at;
        kept += usize::from(study.is_in(part, at));
    }
    &room[..kept]
}

/// For each stage, how many of these decisions were aided, and how many there are. Each comes with its
/// place among the `times`.
fn stages<'a>(
    decisions: impl Iterator<Item = (usize, &'a Decision)>,
    times: &[f32],
) -> [[u32; 2]; STAGES] {
    let mut stages = [[0; 2]; STAGES];
    for (at, decision) in decisions.filter(|it| !times[it.0].is_nan()) {
        let [aided, all] =
            &mut stages[((times[at] * STAGES as f32) as u32 as usize).min(STAGES - 1)];
        (*aided, *all) = (*aided + u32::from(decision.is_aided()), *all + 1);
    }
    stages
}

/// As [`stages`], for all of one person's decisions, when they stand in the order of time.
fn stages_in_turn(decisions: &[Decision]) -> [[u32; 2]; STAGES] {
    // A decision belongs to the stage in which its middle lies.
    let start = |stage: usize| (stage * decisions.len() + STAGES / 2 - 1) / STAGES;
    std::array::from_fn(|stage| {
        let own = &decisions[start(stage)..start(stage + 1)];
        [own.iter().map(|it| u32::from(it.is_aided())).sum(), own.len() as u32]
    })
}

/// Chernoff's bound on so many heads or more, when some of the fair tosses were tails.
fn ln_chance_of_heads(heads: f64, tosses: f64) -> f64 {
    let part = |count: f64| count * libm::log(2.0 * count / tosses);
    if 2.0 * heads > tosses { -part(heads) - part(tosses - heads) } else { 0.0 }
}

#[cfg(test)]
mod tests {
    use aided_core::{Answer, Condition, Output};

    use super::super::balance::times;
    use super::*;
    use crate::study::decisions::Decisions;

    #[test]
    fn decisions_in_turn_get_the_times_and_stages_that_sorting_gives() {
        for count in 1..100_u32 {
            let decision = |case: u32| Decision {
                case,
                condition: [Condition::Without, Condition::With][(case * case / 3 % 2) as usize],
                output: Output::Right,
                answer: Answer::Right,
                is_stray: false,
            };
            let (all, positions) = (0..count).map(|at| (decision(at), f64::from(at + 5))).unzip();
            let decisions = Decisions::new(all, vec![count], positions);
            let sorted = times(&decisions, false);
            assert!(decisions.are_in_turn());
            assert_eq!(times(&decisions, true), sorted);
            let expected = stages(decisions.all().iter().enumerate(), &sorted);
            assert_eq!(stages_in_turn(decisions.all()), expected, "{count}");
        }
    }
}
