//! The rows of a file arranged by person, with the two decisions of a pair side by side.

use aided_core::Condition;

/// Where a decision stands: its row and its condition. A wide file has two decisions a row.
#[derive(Clone, Copy, Default)]
pub(super) struct RowSide(u32);

impl RowSide {
    pub(super) fn new(row: usize, condition: Condition) -> Self {
        Self((row as u32) << 1 | condition as u32)
    }

    #[inline]
    pub(super) fn row(self) -> usize {
        (self.0 >> 1) as usize
    }

    /// `Condition as usize`.
    #[inline]
    pub(super) fn side(self) -> usize {
        (self.0 & 1) as usize
    }
}

#[derive(Clone, Default)]
pub(super) struct RowsByPerson {
    pub decisions: Vec<RowSide>,
    /// Each person's code, and where their decisions end.
    pub people: Vec<(u32, usize)>,
}

impl RowsByPerson {
    /// Sorts by counting, which keeps each person's decisions in the order of the file.
    pub(super) fn new(
        decisions: impl Iterator<Item = RowSide> + Clone,
        person_of_row: &[u32],
        people: usize,
    ) -> Self {
        let mut next = vec![0; people];
        decisions.clone().for_each(|decision| next[person_of_row[decision.row()] as usize] += 1);
        let mut total = 0;
        next.iter_mut().for_each(|slot| (*slot, total) = (total, total + *slot));
        let mut sorted = vec![RowSide::default(); total];
        decisions.for_each(|decision| {
            let slot = &mut next[person_of_row[decision.row()] as usize];
            sorted[*slot] = decision;
            *slot += 1;
        });
        Self { decisions: sorted, people: (0..).zip(next).collect() }
    }

    pub(super) fn people(&self) -> impl Iterator<Item = (u32, &[RowSide])> {
        let starts = std::iter::once(0).chain(self.people.iter().map(|person| person.1));
        self.people
            .iter()
            .zip(starts)
            .map(|(&(code, end), start)| (code, &self.decisions[start..end]))
    }

    /// Deals the decisions into `count` groups by their rows. A row with no group is dropped.
    pub(super) fn split(
        &self,
        count: usize,
        group_of_row: impl Fn(usize) -> Option<usize>,
    ) -> Vec<Self> {
        let mut groups = vec![Self::default(); count];
        for (person, decisions) in self.people() {
            for &decision in decisions {
                let Some(group) = group_of_row(decision.row()) else { continue };
                let Self { decisions, people } = &mut groups[group];
                decisions.push(decision);
                match people.last_mut() {
                    Some((last, end)) if *last == person => *end += 1,
                    _ => people.push((person, decisions.len())),
                }
            }
        }
        groups.iter().map(Self::in_order_of_appearance).collect()
    }

    fn in_order_of_appearance(&self) -> Self {
        let mut people: Vec<_> = self.people().collect();
        people.sort_by_cached_key(|(_, decisions)| {
            decisions.iter().map(|decision| decision.row()).min()
        });
        let mut sorted = Self::default();
        for (person, decisions) in people {
            sorted.decisions.extend(decisions);
            sorted.people.push((person, sorted.decisions.len()));
        }
        sorted
    }
}

/// In a file whose rows are not grouped by person, every read misses the cache. Reading a
/// person's cells in a bare loop first lets those misses overlap.
#[inline]
pub(super) fn prefetch(columns: &[&[u32]], decisions: &[RowSide]) {
    let [first, .., last] = decisions else { return };
    if first.row().abs_diff(last.row()) > 16 * decisions.len() {
        for codes in columns.iter().filter(|codes| !codes.is_empty()) {
            std::hint::black_box(
                decisions.iter().fold(0, |sum, decision| sum ^ codes[decision.row()]),
            );
        }
    }
}
