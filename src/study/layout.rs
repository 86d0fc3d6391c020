//! Who met which case in which condition, and the design that this makes.

use super::decisions::Decisions;
use super::design::Design;

/// How often one case was decided.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct CaseCounts {
    /// By condition.
    pub rows: [u32; 2],
    pub people: u32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Layout {
    /// By the number of the case. Nobody met a case whose number is unused.
    pub cases: Vec<CaseCounts>,
    /// How many times a person met a case, whether they decided it once or twice.
    pub encounters: usize,
    /// The encounters in which the case was decided in both conditions.
    pub pairs: usize,
    pub people_with_both: usize,
    /// As [`Decisions::are_in_turn`], which spares the tests of the order any sorting.
    pub is_in_turn: bool,
    pub is_declared_crossover: bool,
    pub is_absent_by_design: bool,
}

impl Layout {
    pub(super) fn of(decisions: &Decisions) -> Self {
        let cases = decisions.all().iter().map(|decision| decision.case + 1).max().unwrap_or(0);
        let cases = vec![CaseCounts::default(); cases as usize];
        let mut layout = Self { cases, is_in_turn: decisions.are_in_turn(), ..Self::default() };
        for person in decisions.people() {
            let (mut last, mut encounters, mut aided) = (u32::MAX, 0, 0);
            for decision in person.decisions {
                let is_new = std::mem::replace(&mut last, decision.case) != decision.case;
                let case = &mut layout.cases[decision.case as usize];
                case.people += u32::from(is_new);
                case.rows[decision.condition as usize] += 1;
                (encounters, aided) =
                    (encounters + usize::from(is_new), aided + decision.condition as usize);
            }
            layout.encounters += encounters;
            layout.people_with_both += usize::from((1..person.decisions.len()).contains(&aided));
        }
        layout.pairs = decisions.all().len() - layout.encounters;
        layout
    }

    /// The cases that somebody met.
    pub(super) fn cases_met(&self) -> impl Iterator<Item = &CaseCounts> {
        self.cases.iter().filter(|case| case.people > 0)
    }

    /// Whether a decision with no partner in the other condition gets a missing one.
    pub(super) fn completes_pairs(&self) -> bool {
        match self.design() {
            Design::Crossover => !self.is_absent_by_design,
            design => design.has_pairs(),
        }
    }

    pub(super) fn design(&self) -> Design {
        if self.people_with_both == 0 {
            Design::BetweenPeople
        } else if self.is_declared_crossover && 2 * self.pairs >= self.encounters {
            Design::Crossover
        } else if self.cases_met().all(|case| case.rows == [1, 1] && case.people == 2) {
            Design::Sparse
        } else if 5 * self.pairs >= 4 * self.encounters {
            Design::BeforeAfter
        } else if self.pairs == 0 {
            Design::Crossed
        } else {
            Design::Mixed
        }
    }
}
