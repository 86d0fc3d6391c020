//! Filling the gaps of a sheet with the labels that push a metric furthest one way.

use super::gaps::Gaps;
use crate::labels::catalogue::Quantity;
use crate::labels::coefficients::Distance;
use crate::labels::marks::{Item, Mark, NO_LABEL, RaterRole, Rating, SortedMarks};
use crate::measure::{Assumption, Term};

/// Makes up the ratings that a sheet lacks, each as like the rating that it will be set against
/// as it can be, or as unlike.
pub(crate) struct Filler<'a> {
    sheet: SortedMarks<'a>,
    quantity: Quantity,
    /// The two most common labels, or else labels that nobody used.
    common: [u32; 2],
    /// Nobody used this label or any above it.
    unused: u32,
}

impl<'a> Filler<'a> {
    /// `labels` is how many different labels the file has.
    pub(crate) fn new(sheet: SortedMarks<'a>, quantity: Quantity, labels: usize) -> Self {
        let mut counts: Vec<(usize, u32)> = (0..labels as u32).map(|label| (0, label)).collect();
        for mark in sheet.marks.iter().filter(|mark| mark.label != NO_LABEL) {
            counts[mark.label as usize].0 += 1;
        }
        counts.sort_unstable();
        let unused = labels as u32;
        let common = [unused, unused + 1].map(|spare| counts.pop().map_or(spare, |label| label.1));
        Self { sheet, quantity, common, unused }
    }

    /// The marks that the metric reads, with the `gaps` filled that `assumed` speaks of.
    pub(crate) fn filled(&self, gaps: &Gaps, assumed: &[Assumption], is_alike: bool) -> Vec<Mark> {
        let metric = self.quantity.metric();
        let is_read = |mark: &&Mark| match self.sheet.scheme.roles[mark.rater as usize] {
            RaterRole::Human => metric.rests_on(Term::PeopleAnswered),
            RaterRole::Model | RaterRole::Key => metric.rests_on(Term::ModelsAnswered),
        };
        let mut marks = Vec::with_capacity(self.sheet.marks.len());
        marks.extend(self.sheet.marks.iter().filter(is_read));
        if assumed.contains(&Assumption::PeopleSkippedTheWorst) {
            for gaps in gaps.people.chunk_by(|a, b| a.item == b.item) {
                let item = self.sheet.item(gaps[0].item);
                self.fill(item, item.by(RaterRole::Human).next(), gaps, is_alike, &mut marks);
            }
        }
        if assumed.contains(&Assumption::ModelsSkippedTheWorst) {
            if self.quantity == Quantity::RunStability {
                for gaps in gaps.runs.chunk_by(|a, b| (a.item, a.rater) == (b.item, b.rater)) {
                    let item = self.sheet.item(gaps[0].item);
                    self.fill(item, item.of(gaps[0].rater).next(), gaps, is_alike, &mut marks);
                }
            } else {
                for item in self.sheet.items().filter(|item| item.has_key()) {
                    for &rater in
                        gaps.of_key.by_model.keys().filter(|&&it| item.of(it).next().is_none())
                    {
                        let gap = Mark { rater, ..*item.first() };
                        self.fill(item, item.key(), &[gap], is_alike, &mut marks);
                    }
                }
            }
        }
        // The marks are a few sorted runs, which the stable sort only has to merge.
        marks.sort();
        marks
    }

    /// Adds a rating for each of `gaps`, set against `given`. With no such rating, the first gap
    /// gets the most common label, and the others are set against that.
    fn fill(
        &self,
        item: Item<'_>,
        given: Option<Rating<'_>>,
        gaps: &[Mark],
        is_alike: bool,
        marks: &mut Vec<Mark>,
    ) {
        let key = item.key().filter(|_| self.quantity == Quantity::KeyDisputed);
        let given = key.or(given);
        let own: Vec<u32> = given.map_or(vec![self.common[0]], |rating| rating.labels().collect());
        // A key is disputed only if all others say the same, so the gap joins any who differ from it.
        let dissent = key.and_then(|key| item.ratings().find(|(_, other)| !other.is_like(key)));
        let other = match dissent {
            _ if is_alike => own.clone(),
            Some((_, rating)) => rating.labels().collect(),
            None => self.unlike(&own),
        };
        for (place, gap) in gaps.iter().enumerate() {
            let labels = if place == 0 && given.is_none() { &own } else { &other };
            let labels = labels.iter().copied().chain(labels.is_empty().then_some(NO_LABEL));
            marks.extend(labels.map(|label| Mark { label, ..*gap }));
        }
    }

    fn unlike(&self, labels: &[u32]) -> Vec<u32> {
        use Quantity::*;
        let scheme = self.sheet.scheme;
        match (self.quantity, &scheme.distance, &scheme.gates[..]) {
            (MissedGates | FalseGates | VerdictDisagreement, _, gates @ [gate, ..]) => {
                let is_gated = labels.iter().any(|label| gates.contains(label));
                vec![if is_gated { self.unused } else { *gate }]
            }
            _ if scheme.multi_label => (self.unused..).take(labels.len().max(1)).collect(),
            (HumanAgreement, ..) if scheme.leeway.is_some() => vec![self.unused + 2],
            (Cohen | Alpha, Distance::Ordered(_, at), _) => {
                let distance = |label: &u32| (at[*label as usize] - at[labels[0] as usize]).abs();
                Vec::from_iter((0..self.unused).max_by(|a, b| distance(a).total_cmp(&distance(b))))
            }
            _ => vec![self.common[usize::from(labels[0] == self.common[0])]],
        }
    }
}
