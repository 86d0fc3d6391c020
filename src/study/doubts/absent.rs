//! Decisions that the table shows to have lost their rows.

use aided_core::{Answer, Encounter, Output, Tally};

use super::gaps_in_order;
use crate::base::wording::counted;
use crate::measure::{Alternative, Assumption, Doubt, Term};
use crate::study::decisions::{Decisions, PersonRows};
use crate::study::design::Design;
use crate::study::layout::Layout;
use crate::table::Flag;

/// Nobody is taken to have lost more than so many cases for each one that they have. Past that,
/// nothing can be decided anyway.
const MOST_LOST_FOR_EACH: u32 = 100;

/// The decisions that each person seems to have lost. It is empty when nobody has lost any.
#[derive(Clone, Debug, Default)]
pub(crate) struct AbsentRows {
    people: Vec<Lost>,
    /// How the table shows it, each as a clause.
    signs: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Lost {
    /// By condition.
    singles: [u32; 2],
    /// Single decisions whose condition is not known.
    either: u32,
    pairs: u32,
}

impl Lost {
    /// The single decisions by condition, if so many halves of those of no known condition were aided.
    fn singles_with(&self, halves_aided: u32) -> [u32; 2] {
        let aided = (self.either * halves_aided).div_ceil(2);
        [self.singles[0] + self.either - aided, self.singles[1] + aided]
    }
}

/// What a file shows one person to lack.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Lacking {
    /// The gaps in their order.
    pub gaps: u32,
    /// The cases that others met and they did not.
    pub cases: u32,
}

impl AbsentRows {
    /// `in_file` stands in for what the table shows, if that is only some rows of a file.
    pub(crate) fn shown_by(
        decisions: &Decisions,
        layout: &Layout,
        in_file: Option<&[Lacking]>,
    ) -> Self {
        let (design, cases) = (layout.design(), layout.cases_met().count());
        let lacking = in_file.map_or_else(
            || {
                let positions = decisions.people().map(|person| person.positions);
                let gaps = if layout.is_in_turn { None } else { gaps_in_order(positions) };
                let gaps = gaps.unwrap_or_default();
                let is_complete = layout.encounters == decisions.people().len() * cases;
                let of = |(place, person): (usize, PersonRows<'_>)| Lacking {
                    gaps: gaps.get(place).copied().unwrap_or(0),
                    cases: if is_complete { 0 } else { (cases - person.by_case().count()) as u32 },
                };
                decisions.people().enumerate().map(of).collect()
            },
            Vec::from,
        );
        let (mut people, mut affected) = (Vec::new(), [0; 2]);
        for (person, Lacking { gaps, cases }) in decisions.people().zip(lacking) {
            let counts = [cases, if gaps > 0 { cases_lost(person, gaps, design) } else { 0 }];
            affected = [0, 1].map(|sign| affected[sign] + u64::from(counts[sign] > 0));
            let most = MOST_LOST_FOR_EACH.saturating_mul(person.decisions.len() as u32);
            let (count, mut lost) = (counts[0].max(counts[1]).min(most), Lost::default());
            *match design {
                Design::BeforeAfter | Design::Crossover => &mut lost.pairs,
                Design::BetweenPeople => &mut lost.singles[usize::from(person.aided() > 0)],
                Design::Crossed | Design::Sparse | Design::Mixed => &mut lost.either,
            } = count;
            people.push(lost);
        }
        let signs = [
            format!(
                "{} cases that others had",
                counted(affected[0], "person lacks", "people lack")
            ),
            format!("`order` has gaps for {}", counted(affected[1], "person", "people")),
        ];
        let signs =
            Vec::from_iter(signs.into_iter().zip(affected).filter(|it| it.1 > 0).map(|it| it.0));
        if signs.is_empty() { Self::default() } else { Self { people, signs } }
    }

    pub(crate) fn doubt(&self) -> Option<Doubt> {
        (!self.signs.is_empty()).then(|| Doubt {
            code: "rows_absent",
            term: Term::NothingAbsent,
            alternative: Alternative::Assume(Assumption::AbsentRowsAreMissing),
            cause: format!("Rows may have been lost: {}.", self.signs.join(", and ")),
            supposing: "the absent rows count as missing decisions".into(),
            next_step: Flag::switch("absent-by-design")
                .answers("Were those decisions never asked for?")
                + " If not, restore them, or give the organiser's sheet with --assigned.",
            looks_sound: false,
        })
    }

    /// `tallies` with the lost decisions added as missing ones, once for each of `outputs` that they
    /// could have had. Those of no known condition are tried in each condition, and half in each.
    pub(crate) fn fills(&self, tallies: &[Tally], outputs: &[Output]) -> Vec<Vec<Tally>> {
        let fill = |(halves_aided, &output): (u32, &Output)| {
            let mut tallies = tallies.to_vec();
            for (tally, lost) in tallies.iter_mut().zip(&self.people) {
                let (singles, missing) = (lost.singles_with(halves_aided), Some(Answer::Missing));
                tally.add_many(Encounter { output, without: missing, with: None }, singles[0]);
                tally.add_many(Encounter { output, without: None, with: missing }, singles[1]);
                tally.add_many(Encounter { output, without: missing, with: missing }, lost.pairs);
            }
            tallies
        };
        self.halves()
            .flat_map(|halves| outputs.iter().map(move |output| (halves, output)))
            .map(fill)
            .collect()
    }

    /// For each way to place them that [`Self::fills`] tries, each person's lost decisions by condition.
    pub(crate) fn losses(&self) -> impl Iterator<Item = Vec<[u32; 2]>> {
        let of =
            |lost: &Lost, halves| lost.singles_with(halves).map(|singles| singles + lost.pairs);
        self.halves().map(move |halves| self.people.iter().map(|lost| of(lost, halves)).collect())
    }

    fn halves(&self) -> std::ops::Range<u32> {
        0..if self.people.iter().any(|lost| lost.either > 0) { 3 } else { 1 }
    }
}

/// The cases that a person's `gaps` stand for.
fn cases_lost(person: PersonRows<'_>, gaps: u32, design: Design) -> u32 {
    let mut pairs = (1..person.positions.len())
        .filter(|&at| person.decisions[at - 1].case == person.decisions[at].case);
    let pairs_take_two = pairs.any(|at| person.positions[at - 1] != person.positions[at]);
    if !design.has_pairs() || !pairs_take_two {
        return gaps;
    }
    // The absent partner of a lone decision is already missing, and explains one gap.
    let lone = person.by_case().filter(|encounter| encounter.len() == 1).count() as u32;
    gaps.saturating_sub(lone).div_ceil(2)
}
