//! The items to look at again, and how the raters stand to each other.

use foldhash::HashMap;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::catalogue::Quantity;
use super::evidence::SheetContext;
use super::marks::{Item, RaterRole, Rating, SortedMarks};
use super::panel::Panel;

/// More than this many cannot be read in a matrix.
const MOST_IN_MATRIX: usize = 12;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Disputed {
    pub item: String,
    pub key: Vec<String>,
    pub others: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Unstable {
    pub item: String,
    pub model: String,
    pub runs: Vec<Vec<String>>,
}

/// An item on which some models agree with none of the people.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Outvoted {
    pub item: String,
    /// Each person's labels.
    pub people: Vec<Vec<String>>,
    /// The labels of each such model.
    pub models: IndexMap<String, Vec<String>>,
}

/// An item to which one rater gave labels that exclude each other.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Clash {
    pub item: String,
    pub rater: String,
    pub labels: Vec<String>,
}

/// One person's micro-F1 against the key, on the items that both rated.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct KeyScore {
    pub person: String,
    pub f1: f64,
    pub items: u64,
}

/// Micro-F1 between the busiest raters, on the items that both rated.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct AgreementMatrix {
    pub raters: Vec<String>,
    pub roles: Vec<RaterRole>,
    /// Null for two who share no item.
    pub f1: Vec<Vec<Option<f64>>>,
}

impl SheetContext {
    fn item_name(&self, item: Item<'_>) -> String {
        self.item.values().get(item.first().item).into()
    }

    fn names(&self, labels: impl Iterator<Item = u32>) -> Vec<String> {
        labels.map(|label| self.labels[label as usize].clone()).collect()
    }

    pub(super) fn disputed(&self, sheet: SortedMarks<'_>) -> Vec<Disputed> {
        let disputed = |item: Item<'_>| {
            let [others, key] =
                [item.dispute()??, item.key()?].map(|rating| self.names(rating.labels()));
            Some(Disputed { item: self.item_name(item), key, others })
        };
        sheet.items().filter_map(disputed).collect()
    }

    /// The items with the most such models come first, and among those the ones with most people.
    pub(super) fn outvoted(&self, sheet: SortedMarks<'_>) -> Vec<Outvoted> {
        let [_, with_person, _] = Quantity::of_judges(self.scheme.multi_label);
        let (mut panel, mut all) = (Panel::new(self.scheme.likeness(with_person)), Vec::new());
        for item in sheet.items().filter(|item| item.by(RaterRole::Model).next().is_some()) {
            let panel = panel.seat(item.by(RaterRole::Human));
            let is_alone = |&model: &Rating<'_>| panel.size() > 0 && panel.total(model) == 0.0;
            let named = |model: Rating<'_>| {
                (self.raters[model.rater() as usize].clone(), self.names(model.labels()))
            };
            let models: IndexMap<_, _> =
                item.by(RaterRole::Model).filter(is_alone).map(named).collect();
            if !models.is_empty() {
                let people = item.by(RaterRole::Human).map(|it| self.names(it.labels())).collect();
                all.push(Outvoted { item: self.item_name(item), people, models });
            }
        }
        all.sort_by_key(|one| std::cmp::Reverse((one.models.len(), one.people.len())));
        all
    }

    /// The busiest person comes first.
    pub(super) fn key_scores(&self, sheet: SortedMarks<'_>) -> Vec<KeyScore> {
        let mut sums = std::collections::BTreeMap::<u32, ([f64; 2], u64)>::new();
        for (item, key) in sheet.items().filter_map(|item| Some((item, item.key()?))) {
            for rating in item.by(RaterRole::Human) {
                let ([shared, all], items) = sums.entry(rating.rater()).or_default();
                let overlap = rating.overlap(key);
                (*shared, *all, *items) = (*shared + overlap[0], *all + overlap[1], *items + 1);
            }
        }
        let score = |(rater, ([shared, all], items)): (u32, ([f64; 2], u64))| {
            let person = self.raters[rater as usize].clone();
            (all > 0.0).then(|| KeyScore { person, f1: shared / all, items })
        };
        let mut scores: Vec<KeyScore> = sums.into_iter().filter_map(score).collect();
        scores.sort_by_key(|score| std::cmp::Reverse(score.items));
        scores
    }

    pub(super) fn unstable(&self, sheet: SortedMarks<'_>) -> Vec<Unstable> {
        let mut all = Vec::new();
        for item in sheet.items() {
            for (model, runs) in
                item.repeated_runs().filter(|(_, runs)| !Rating::are_alike(runs.clone()))
            {
                let runs = runs.map(|run| self.names(run.labels())).collect();
                all.push(Unstable {
                    item: self.item_name(item),
                    model: self.raters[model as usize].clone(),
                    runs,
                });
            }
        }
        all
    }

    pub(super) fn clashes(&self, sheet: SortedMarks<'_>) -> Vec<Clash> {
        let mut all = Vec::new();
        for (item, exclusive) in
            sheet.items().flat_map(|item| self.exclusive.iter().map(move |labels| (item, labels)))
        {
            for (_, mut runs) in item.runs() {
                let given = |rating: Rating<'_>| {
                    exclusive.iter().copied().filter(|&label| rating.has(label)).collect::<Vec<_>>()
                };
                all.extend(runs.find(|&run| given(run).len() > 1).map(|run| Clash {
                    item: self.item_name(item),
                    rater: self.raters[run.rater() as usize].clone(),
                    labels: self.names(given(run).into_iter()),
                }));
            }
        }
        all
    }

    /// `workloads` has the number of items for each rater.
    pub(super) fn matrix(
        &self,
        sheet: SortedMarks<'_>,
        workloads: &HashMap<u32, u64>,
    ) -> AgreementMatrix {
        let role = |rater: &u32| self.scheme.roles[*rater as usize];
        let mut raters: Vec<u32> = workloads.keys().copied().collect();
        raters.sort_by_key(|rater| (std::cmp::Reverse((role(rater), workloads[rater])), *rater));
        raters.truncate(MOST_IN_MATRIX);
        raters.sort_by_key(|rater| (role(rater), *rater));
        let (mut sums, mut present) =
            (vec![vec![[0.0; 2]; raters.len()]; raters.len()], Vec::new());
        for item in sheet.items() {
            present.clear();
            present.extend(item.ratings().filter_map(|(_, rating)| {
                Some((raters.iter().position(|&rater| rater == rating.rater())?, rating))
            }));
            for &(row, first) in &present {
                for &(column, second) in present.iter().filter(|other| other.0 < row) {
                    let [shared, all] = first.overlap(second);
                    sums[row][column] = [sums[row][column][0] + shared, sums[row][column][1] + all];
                }
            }
        }
        let f1 = |row: usize, column: usize| {
            let [shared, all] = sums[row.max(column)][row.min(column)];
            (all > 0.0).then(|| shared / all)
        };
        AgreementMatrix {
            f1: (0..raters.len())
                .map(|row| (0..raters.len()).map(|column| f1(row, column)).collect())
                .collect(),
            roles: raters.iter().map(role).collect(),
            raters: raters.iter().map(|&rater| self.raters[rater as usize].clone()).collect(),
        }
    }
}
