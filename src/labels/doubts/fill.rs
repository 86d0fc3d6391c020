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
        if assumed.contains(&Assumption::PanelsAreCut) {
            let surplus = self.sheet.items().flat_map(|item| surplus(item, gaps.panel, is_alike));
            let surplus = foldhash::HashSet::from_iter(surplus);
            marks.retain(|mark: &Mark| !surplus.contains(&(mark.item, mark.rater)));
        }
        if assumed.contains(&Assumption::PeopleSkippedTheWorst) {
            for gaps in gaps.people.chunk_by(|a, b| a.item == b.item) {
                let item = self.sheet.item(gaps[0].item);
                let camps = camps(item);
                // People agree least when they fall into two equal camps.
                let [own, others] =
                    [camps.first().map_or(0, Vec::len), camps.iter().skip(1).map(Vec::len).sum()];
                let joining = ((own + others + gaps.len()) / 2).saturating_sub(own).min(gaps.len());
                let joining = if self.quantity == Quantity::KeyDisputed { 0 } else { joining };
                for (gaps, is_alike) in [(&gaps[..joining], true), (&gaps[joining..], is_alike)] {
                    self.fill(item, camps.first().map(|camp| camp[0]), gaps, is_alike, &mut marks);
                }
            }
        }
        if assumed.contains(&Assumption::KeySkippedTheWorst) {
            for gap in &gaps.key {
                let item = self.sheet.item(gap.item);
                self.fill(item, item.by(RaterRole::Model).next(), &[*gap], is_alike, &mut marks);
            }
        }
        if assumed.contains(&Assumption::ModelsSkippedTheWorst) {
            if self.quantity == Quantity::RunStability {
                for gaps in gaps.runs.chunk_by(|a, b| (a.item, a.rater) == (b.item, b.rater)) {
                    let item = self.sheet.item(gaps[0].item);
                    let given = item.of(gaps[0].rater).next();
                    let (first, others) = gaps.split_at(usize::from(given.is_none()));
                    self.fill(item, given, first, true, &mut marks);
                    self.fill(item, given, others, is_alike, &mut marks);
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

    /// Adds a rating for each of `gaps`, set against `given`. With no such rating, they are
    /// set against the most common label.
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
        for gap in gaps {
            let labels = other.iter().copied().chain(other.is_empty().then_some(NO_LABEL));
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
            (ModelF1, ..) => vec![self.unused],
            (HumanAgreement, ..) if scheme.leeway.is_some() => vec![self.unused + 2],
            (Cohen | Alpha, Distance::Ordered(_, at), _) => {
                let distance = |label: &u32| (at[*label as usize] - at[labels[0] as usize]).abs();
                Vec::from_iter((0..self.unused).max_by(|a, b| distance(a).total_cmp(&distance(b))))
            }
            _ => vec![self.common[usize::from(labels[0] == self.common[0])]],
        }
    }
}

/// The people of an item who gave the same labels, the largest such camp first.
fn camps(item: Item<'_>) -> Vec<Vec<Rating<'_>>> {
    let mut people = Vec::from_iter(item.by(RaterRole::Human));
    people.sort_by(|a, b| a.labels().cmp(b.labels()));
    let mut camps = Vec::from_iter(people.chunk_by(|a, b| a.is_like(*b)).map(Vec::from));
    camps.sort_by_key(|camp| std::cmp::Reverse(camp.len()));
    camps
}

/// The item and the rater of each rating to leave out, so that the `size` who stay are as alike as
/// they can be, or as unlike.
fn surplus(item: Item<'_>, size: usize, is_alike: bool) -> Vec<(u32, u32)> {
    if item.by(RaterRole::Human).count() <= size {
        return Vec::new();
    }
    let mut people =
        Vec::from_iter(camps(item).into_iter().flat_map(|camp| camp.into_iter().enumerate()));
    if !is_alike {
        people.sort_by_key(|person| person.0);
    }
    people[size..].iter().map(|person| (item.first().item, person.1.rater())).collect()
}
