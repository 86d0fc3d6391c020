//! Decisions that the table shows to have lost their rows.

use aided_core::{Answer, Encounter, Output, Tally};

use super::gaps_in_order;
use crate::base::wording::counted;
use crate::measure::{Alternative, Assumption, Doubt, Term};
use crate::study::decisions::{Decisions, PersonRows};
use crate::study::design::Design;
use crate::study::layout::Layout;

/// A condition is whole when this share of the people who have it have the same, largest number of cases.
const WHOLE_SHARE: f64 = 0.9;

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

/// What one person has.
#[derive(Clone, Copy)]
struct Workload {
    /// By condition.
    decisions: [u32; 2],
    /// The cases that others met and this person did not.
    unmet: u32,
}

impl AbsentRows {
    /// `gaps` stands in for the gaps in each person's order, if the table has been filtered.
    pub(crate) fn shown_by(decisions: &Decisions, layout: &Layout, gaps: Option<&[u32]>) -> Self {
        let (design, cases) = (layout.design(), layout.cases_met().count());
        let people = decisions.people().len();
        let has_both = design == Design::BetweenPeople || layout.people_with_both == people;
        if layout.encounters == people * cases && has_both {
            return Self::default();
        }
        let workloads = workloads(decisions, layout);
        let mut absent = Self { people: vec![Lost::default(); people], signs: Vec::new() };
        if !design.has_pairs() {
            absent.add_short_condition(&workloads, design);
        }
        let counted = || gaps_in_order(decisions.people().map(|person| person.positions));
        if let Some(gaps) = gaps.map(Vec::from).or_else(counted) {
            let lost =
                decisions.people().zip(gaps).map(|(person, gaps)| cases_lost(person, gaps, design));
            let found = absent.add_cases(&workloads, design, lost);
            absent.add_sign(found, "`order` has gaps for {}");
        }
        // Before and after, a decision with no partner already has a missing one.
        if !has_both && !design.has_pairs() {
            absent.add_lacking_conditions(&workloads);
        }
        if absent.signs.is_empty() { Self::default() } else { absent }
    }

    /// The cases that some people did not meet, if most people met every case.
    pub(crate) fn of_unmet_cases(decisions: &Decisions, layout: &Layout) -> Option<(Self, usize)> {
        let workloads = workloads(decisions, layout);
        let mut absent = Self { people: vec![Lost::default(); workloads.len()], signs: Vec::new() };
        let people = absent.add_cases(&workloads, layout.design(), std::iter::repeat(u32::MAX));
        (people > 0 && 2 * people < workloads.len()).then_some((absent, people))
    }

    pub(crate) fn doubt(&self) -> Option<Doubt> {
        (!self.signs.is_empty()).then(|| Doubt {
            code: "rows_absent",
            term: Term::NothingAbsent,
            alternative: Alternative::Assume(Assumption::AbsentRowsAreMissing),
            cause: format!(
                "Rows seem to be absent: {}. Decisions that get lost are often the wrong ones.",
                self.signs.join(", and ")
            ),
            supposing: "the absent rows count as missing decisions".into(),
            next_step:
                "Restore the rows, or give the organiser's sheet with `--assigned SHEET`. If \
                        those decisions were never asked for, give --absent-by-design."
                    .into(),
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

    /// `sign` has `{}` in the place of the number of people.
    fn add_sign(&mut self, people: usize, sign: &str) {
        if people > 0 {
            self.signs.push(sign.replace("{}", &counted(people as u64, "person", "people")));
        }
    }

    /// Adds the `cases` that each person lost, as far as they have unmet ones and no other sign has
    /// counted them. Returns the number of people who lost any.
    fn add_cases(
        &mut self,
        workloads: &[Workload],
        design: Design,
        cases: impl Iterator<Item = u32>,
    ) -> usize {
        let mut people = 0;
        for ((lost, workload), cases) in self.people.iter_mut().zip(workloads).zip(cases) {
            let cases = cases.min(workload.unmet);
            people += usize::from(cases > 0);
            let new = cases.saturating_sub(lost.singles[0] + lost.singles[1]);
            match design {
                Design::BeforeAfter | Design::Crossover => lost.pairs += new,
                Design::BetweenPeople => {
                    lost.singles[usize::from(workload.decisions[1] > 0)] += new
                }
                Design::Crossed | Design::Sparse | Design::Mixed => lost.either += new,
            }
        }
        people
    }

    /// Finds a condition whose size varies among people, where the other's does not.
    fn add_short_condition(&mut self, workloads: &[Workload], design: Design) {
        let sizes = |side: usize| {
            workloads.iter().map(move |workload| workload.decisions[side]).filter(|&size| size > 0)
        };
        let most = [0, 1].map(|side| sizes(side).max().unwrap_or(0));
        let share_with_most = [0, 1].map(|side| {
            sizes(side).filter(|&size| size == most[side]).count() as f64
                / sizes(side).count() as f64
        });
        for (short, whole, name) in [(0, 1, "without"), (1, 0, "with")] {
            if !(share_with_most[whole] >= WHOLE_SHARE && share_with_most[short] < 1.0) {
                continue;
            }
            // Where few reach the largest size, even they may have lost some.
            let is_ragged = share_with_most[short] < 0.5;
            let full = most[short].max(if is_ragged { most[whole] } else { 0 });
            let mut people = 0;
            for (lost, Workload { decisions, unmet }) in self.people.iter_mut().zip(workloads) {
                let is_comparable = match design {
                    Design::BetweenPeople => decisions[short] > 0,
                    _ => decisions[whole] == most[whole],
                };
                if is_comparable {
                    lost.singles[short] = (full - decisions[short]).min(*unmet);
                    people += usize::from(lost.singles[short] > 0);
                }
            }
            let sign =
                format!("the condition {name} the output has fewer rows than the other for {{}}");
            self.add_sign(people, &sign);
        }
    }

    fn add_lacking_conditions(&mut self, workloads: &[Workload]) {
        let mut people = 0;
        for (lost, workload) in self.people.iter_mut().zip(workloads) {
            if let Some(side) = workload.decisions.iter().position(|&size| size == 0) {
                lost.singles[side] = lost.singles[side].max(1);
                people += 1;
            }
        }
        self.add_sign(people, "one condition has no row at all for {}");
    }
}

fn workloads(decisions: &Decisions, layout: &Layout) -> Vec<Workload> {
    let cases = layout.cases_met().count();
    let workload = |person: PersonRows<'_>| {
        let aided = person.aided();
        Workload {
            decisions: [(person.decisions.len() - aided) as u32, aided as u32],
            unmet: (cases - person.by_case().count()) as u32,
        }
    };
    decisions.people().map(workload).collect()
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
