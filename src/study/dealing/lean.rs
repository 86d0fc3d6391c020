//! How far a split or an order is from what chance gives. No PASS rests on these tests. They tell a
//! file that looks unsound from one that is only too small, and check what a user has declared.

use super::Aspect;
use crate::measure::chance::{is_beyond_chance, is_unlikely, ln_chi_squared_tail};
use crate::study::Study;
use crate::study::counting::SuitePart;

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
    has: [bool; 2],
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
        let (count, times) = match aspect {
            Aspect::Split => (study.layout.cases.len(), &[][..]),
            Aspect::Order => (STAGES, study.times()),
        };
        let (mut places, mut own) = (vec![Place::default(); count], Vec::new());
        let (mut people, mut decisions, mut alike, mut compared) = (0.0, 0.0, 0.0, 0.0);
        for person in study.decisions.people() {
            own.clear();
            // What earlier people left in this person's places, and in the aided ones among them.
            let (mut aided, mut in_all, mut in_aided, mut is_compared) = (0.0, 0.0, 0.0, false);
            for (at, decision) in (person.start..).zip(person.decisions) {
                let place = match times.get(at) {
                    _ if !matches!(part, SuitePart::All) && !study.is_in(part, at) => continue,
                    None => decision.case,
                    Some(time) if time.is_nan() => continue,
                    Some(time) => ((time * STAGES as f32) as u32).min(STAGES as u32 - 1),
                };
                let (earlier, side) = (&places[place as usize], u32::from(decision.is_aided()));
                (aided, in_all) = (aided + f64::from(side), in_all + earlier.excess);
                in_aided += f64::from(side) * earlier.excess;
                is_compared |= earlier.variance > 0.0;
                own.push((place, side));
            }
            let share = aided / own.len() as f64;
            if !(share > 0.0 && share < 1.0) {
                continue;
            }
            // Under either kind of chance, a plan is as likely to go with all earlier ones as against them.
            if is_compared {
                let is_alike = in_aided - share * in_all > 1e-9;
                (alike, compared) = (alike + f64::from(u8::from(is_alike)), compared + 1.0);
            }
            (people, decisions) = (people + 1.0, decisions + own.len() as f64);
            let variance = (share * (1.0 - share)).max(LEAST_VARIANCE);
            for &(place, side) in &own {
                let place = &mut places[place as usize];
                place.excess += f64::from(side) - share;
                place.variance += variance;
                place.has[side as usize & 1] = true;
            }
        }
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
        let is_apart =
            is_total && tosses >= FEWEST_TOSSES && places.iter().all(|it| it.has != [true; 2]);
        let of_people = match is_total {
            true => of_decisions.max(if is_apart { Surprise::Unlikely } else { Surprise::None }),
            false => of_decisions.min(Surprise::of(ln_chance_of_heads(alike, compared))),
        };
        Self { of_decisions, of_people }
    }
}

/// Chernoff's bound on so many heads or more, when some of the fair tosses were tails.
fn ln_chance_of_heads(heads: f64, tosses: f64) -> f64 {
    let part = |count: f64| count * libm::log(2.0 * count / tosses);
    if 2.0 * heads > tosses { -part(heads) - part(tosses - heads) } else { 0.0 }
}
