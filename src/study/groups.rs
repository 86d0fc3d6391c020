//! People or cases that come in groups, which are then the units of a claim about new ones.

use aided_core::{Answer, Quantity, StudyClaim};

use super::Study;
use super::catalogue::Entry;
use super::counting::{Counting, Worth};
use super::design::Design;
use crate::measure::chance::ln_chance_of_groups;
use crate::measure::{Alternative, Assumption, Doubt, Guard, Term};

/// An unread column with fewer values is more likely to name arms or classes.
const FEWEST_GROUPS: usize = 4;
/// All the unread columns of an honest file together raise a doubt about once in so many files.
const ODDS: f64 = 200.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Members {
    People,
    Cases,
}

/// A column that has one value for each person, or for each case.
#[derive(Clone, Debug)]
pub(crate) struct Grouping {
    pub column: String,
    /// The column's place in its table, unless it is the field `group`.
    pub unread: Option<usize>,
    pub members: Members,
    /// Groups are numbered from 0, with no number unused.
    pub of_member: Vec<u32>,
    pub count: usize,
}

impl Grouping {
    /// Somebody or something that has no row is a group of its own.
    pub(super) fn group_of(&self, member: usize) -> usize {
        self.of_member
            .get(member)
            .map_or_else(|| self.count + member - self.of_member.len(), |&it| it as usize)
    }

    /// Adds up the parts of each group's members.
    pub(super) fn gather<T: Copy>(&self, parts: &[T], add: impl Fn(T, T) -> T) -> Vec<T> {
        let mut groups = vec![None; self.count + parts.len()];
        for (member, &part) in parts.iter().enumerate() {
            let group = &mut groups[self.group_of(member)];
            *group = Some(group.map_or(part, |known| add(known, part)));
        }
        groups.into_iter().flatten().collect()
    }
}

impl Members {
    /// Whether a claim takes them to be drawn one by one.
    pub(super) fn are_drawn_for(self, quantity: Quantity) -> bool {
        match quantity.outcome_and_claim().map(|it| it.1) {
            Some(StudyClaim::InStudy) => false,
            Some(StudyClaim::InGeneral) => true,
            Some(StudyClaim::ForTeam) => self == Self::Cases,
            _ => self == Self::People || matches!(quantity, Quantity::Pooled(_)),
        }
    }
}

impl Study {
    /// The groups of these members that were declared, or else the fewest that are assumed.
    pub(super) fn grouping(&self, members: Members, assumed: &[Assumption]) -> Option<&Grouping> {
        let is_in_force = |it: &&Grouping| {
            it.members == members
                && it.unread.is_none_or(|at| assumed.contains(&Assumption::Grouped(at)))
        };
        self.from_file.groupings.iter().filter(is_in_force).min_by_key(|it| it.count)
    }

    /// The guard on a metric that takes single decisions as its units, where groups are in force.
    pub(super) fn guard_on_groups(
        &self,
        quantity: Quantity,
        assumed: &[Assumption],
    ) -> Option<Guard> {
        let mut in_force = [Members::People, Members::Cases]
            .into_iter()
            .filter_map(|it| self.grouping(it, assumed));
        let message = match quantity {
            Quantity::Pooled(_) => in_force.next().map(|_| "A pooled rate needs independent decisions, and these come in groups."),
            _ if self.is_split_by_case(quantity) => in_force.any(|it| self.fixes_condition(it)).then_some(
                "Whole groups of cases had one condition, and an `_in_study` metric needs a draw for each case. Use a `_for_team` metric.",
            ),
            _ => None,
        };
        Some(Guard::new("units_in_groups", message?, &[Term::NoAlikeGroups]))
    }

    fn is_split_by_case(&self, quantity: Quantity) -> bool {
        self.design == Design::Crossed
            && quantity.outcome_and_claim().is_some_and(|it| it.1 == StudyClaim::InStudy)
    }

    /// Whether each group of people has one condition, or each person has one on each group of cases.
    fn fixes_condition(&self, grouping: &Grouping) -> bool {
        let (mut first, mut repeats) = (vec![None; grouping.count], 0);
        for (person, rows) in self.decisions.people().enumerate() {
            for (place, decision) in rows.decisions.iter().enumerate() {
                let (member, owner, is_new) = match grouping.members {
                    Members::People => (person, 0, place == 0),
                    Members::Cases => (decision.case as usize, person, true),
                };
                match first[grouping.group_of(member)].replace((owner, decision.condition)) {
                    Some((known, condition))
                        if known == owner && condition != decision.condition =>
                    {
                        return false;
                    }
                    Some((known, _)) => repeats += usize::from(known == owner && is_new),
                    None => {}
                }
            }
        }
        // Each repeat agrees half of the time by chance.
        repeats >= 10
    }

    /// A doubt for each unread column that fixes the condition, or whose groups differ in this metric.
    pub(super) fn doubts_on_groups(&self, entry: &Entry) -> Vec<Doubt> {
        let is_suspect = |it: &&Grouping| {
            it.unread.is_some() && (FEWEST_GROUPS..it.of_member.len()).contains(&it.count)
        };
        let suspects = Vec::from_iter(self.from_file.groupings.iter().filter(is_suspect));
        let (quantity, mut results) = (entry.quantity, [None, None]);
        let doubt = |grouping: &&Grouping| {
            let members = grouping.members;
            let are_drawn = members.are_drawn_for(quantity);
            let sign = if (are_drawn || self.is_split_by_case(quantity))
                && self.fixes_condition(grouping)
            {
                "each group has one condition"
            } else {
                let counting = Counting::of(quantity).filter(|_| are_drawn)?;
                let results = results[members as usize]
                    .get_or_insert_with(|| self.results_of(members, counting));
                let ln_chance = ln_chance_of_groups(
                    results.iter().copied().zip(grouping.of_member.iter().copied()),
                );
                (ln_chance < -libm::log(ODDS * suspects.len() as f64))
                    .then_some("their results differ by more than chance explains")?
            };
            let units = if members == Members::People { "people" } else { "cases" };
            Some(Doubt {
                alternative: Alternative::Assume(Assumption::Grouped(grouping.unread?)),
                ..Doubt::of_groups(&grouping.column, units, sign)
            })
        };
        suspects.iter().filter_map(doubt).collect()
    }

    /// Each member's gain or level, less what its conditions give on average. It is NaN if there is none.
    fn results_of(&self, members: Members, counting: Counting) -> Vec<f64> {
        let mut values = self.worths(counting.worth, None::<Answer>);
        let known =
            |values: &[f64], at: usize| self.is_in(counting.part, at) && !values[at].is_nan();
        if counting.worth == Worth::Rating {
            let made = values.iter().filter(|it| !it.is_nan());
            let mean = made.clone().sum::<f64>() / made.count() as f64;
            let classes = &self.decisions.measurements.is_positive;
            values.iter_mut().zip(classes).for_each(|(it, &is_positive)| {
                *it = if is_positive { *it - mean } else { mean - *it }
            });
        }
        let count = if members == Members::People {
            self.decisions.people().len()
        } else {
            self.layout.cases.len()
        };
        let (mut sums, mut all) = (vec![[[0.0; 2]; 2]; count], [[0.0; 2]; 2]);
        for (person, rows) in self.decisions.people().enumerate() {
            for (at, decision) in
                (rows.start..).zip(rows.decisions).filter(|it| known(&values, it.0))
            {
                let member =
                    if members == Members::People { person } else { decision.case as usize };
                for sides in [&mut sums[member], &mut all] {
                    let [sum, size] = &mut sides[decision.condition as usize];
                    (*sum, *size) = (*sum + values[at], *size + 1.0);
                }
            }
        }
        let result = |sides: &[[f64; 2]; 2]| {
            let [without, with] =
                [0, 1].map(|side| sides[side][0] / sides[side][1] - all[side][0] / all[side][1]);
            match counting.side {
                Some(side) => [without, with][side as usize],
                None if with.is_nan() => -without,
                None if without.is_nan() => with,
                None => with - without,
            }
        };
        sums.iter().map(result).collect()
    }
}
