//! What a study is, and each person's own figures.

use aided_core::{Condition, Outcome, Quantity};
use serde::{Deserialize, Serialize};

use super::Study;
use super::catalogue::{Entry, entry, entry_for};
use super::counts::Count;
use super::design::Design;
use crate::base::wording::counted;

/// More curves than this would hide each other.
const MOST_CURVES: usize = 100;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Facts {
    pub design: Design,
    pub people: u64,
    pub cases: u64,
    pub decisions: u64,
    /// For accuracy, AUC and a score, as far as the study has them, the metric that it can best support.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub leads: Vec<String>,
    /// The label of the positive class.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub positive: Option<String>,
    /// Whether the score is the time of a decision, in seconds.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_score_seconds: bool,
    /// For charts; not stored.
    #[serde(skip)]
    pub persons: Vec<Person>,
    /// For each person, without the output and with it, the shares of negative and of positive cases
    /// that they called positive. It is empty if the study has no classes.
    #[serde(skip)]
    pub operating_points: Vec<[Option<RocPoint>; 2]>,
    /// The same for ratings, with a point for each threshold.
    #[serde(skip)]
    pub roc_curves: Vec<[Vec<RocPoint>; 2]>,
}

type RocPoint = (f64, f64);

/// One person's accuracy on the decisions that they made.
#[derive(Clone, Debug)]
pub(crate) struct Person {
    pub name: String,
    pub without: Option<f64>,
    pub with: Option<f64>,
}

impl Facts {
    pub(super) fn of(study: &Study, leads: Vec<String>) -> Self {
        let person = |(name, tally): (&String, _)| {
            let [without, with] =
                [Condition::Without, Condition::With].map(|side| Count::right(tally, side).share());
            let has_accuracy =
                |_: &f64| study.from_file.lacks[Outcome::Accuracy as usize].is_none();
            Person {
                name: name.clone(),
                without: without.filter(has_accuracy),
                with: with.filter(has_accuracy),
            }
        };
        let persons: Vec<_> =
            study.from_file.people.iter().zip(&study.tallies).map(person).collect();
        let mut operating_points = Vec::new();
        if study.why_unrecorded(Outcome::Sensitivity).is_none() {
            let levels =
                study.levels(Outcome::Specificity).iter().zip(study.levels(Outcome::Sensitivity));
            operating_points.extend(levels.map(|(negatives, positives)| {
                [0, 1].map(|side| Some((1.0 - negatives[side].known?, positives[side].known?)))
            }));
        }
        let has_curves =
            study.why_unrecorded(Outcome::Auc).is_none() && persons.len() <= MOST_CURVES;
        Self {
            design: study.design,
            people: study.tallies.len() as u64,
            cases: if study.from_file.is_totals {
                0
            } else {
                study.layout.cases_met().count() as u64
            },
            decisions: study.decisions.all().len() as u64,
            leads,
            positive: study.from_file.positive.clone(),
            is_score_seconds: study.from_file.is_score_seconds,
            persons,
            operating_points,
            roc_curves: if has_curves { study.roc_curves() } else { Vec::new() },
        }
    }

    /// A file of totals has no cases, and so shows no second look at one.
    pub(super) fn is_before_and_after(&self) -> bool {
        self.design == Design::BeforeAfter && self.cases > 0
    }

    pub(crate) fn size(&self) -> String {
        counted(self.people, "person", "people")
    }

    /// The gain in accuracy over people, as this design measures it.
    pub(crate) fn main_entry(&self) -> &'static Entry {
        entry_for(if self.design == Design::BetweenPeople {
            Quantity::GainBetween
        } else {
            Quantity::Gain
        })
    }

    pub(crate) fn lead_entries(&self) -> impl Iterator<Item = &'static Entry> {
        self.leads.iter().filter_map(|name| entry(name).ok())
    }

    /// The metric of the answer. A report of the first release names none, and led with the main one.
    pub(crate) fn lead_entry(&self) -> &'static Entry {
        self.lead_entries().next().unwrap_or(self.main_entry())
    }
}
