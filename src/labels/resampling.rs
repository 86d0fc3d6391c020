//! New label sheets from the items of one sheet, or from its groups if it has them.

use std::ops::Range;

use aided_core::Rng;
use rand::seq::SliceRandom;

use super::evidence::{LabelSheet, SelectedMarks};
use super::marks::{Mark, NO_LABEL, RaterRole};
use crate::measure::{Metric, Pick, Placebo, Resampling};
use crate::table::Columns;

/// Of two labels, the one that each gives: the first person, the other people, a model, and the key.
const EXTREMES: [[usize; 4]; 5] =
    [[0, 0, 0, 0], [0, 0, 1, 0], [0, 1, 1, 0], [1, 1, 0, 1], [0, 1, 0, 0]];

impl LabelSheet {
    /// The marks of each unit, in the order of their items. A unit's number is its place here.
    fn marks_by_unit(&self) -> &[Vec<Mark>] {
        self.by_unit.get_or_init(|| {
            let mut marks = self.selected.marks.clone();
            marks.sort_by_key(|mark| mark.unit);
            marks.chunk_by(|a, b| a.unit == b.unit).map(<[Mark]>::to_vec).collect()
        })
    }

    /// Gives every rating of one item the label that an extreme has for its rater.
    fn made_extreme(&self, item: &[Mark], extreme: [usize; 4]) -> Vec<Mark> {
        let scheme = &self.context.scheme;
        let first = scheme.gates.first().copied().unwrap_or(0);
        let other = (0..self.context.labels.len() as u32)
            .rfind(|it| *it != first && !scheme.gates.contains(it));
        let first_person = item
            .iter()
            .map(|it| it.rater)
            .find(|&it| scheme.roles[it as usize] == RaterRole::Human);
        let rating = |marks: &[Mark]| {
            let place = match scheme.roles[marks[0].rater as usize] {
                RaterRole::Human => usize::from(Some(marks[0].rater) != first_person),
                RaterRole::Model => 2,
                RaterRole::Key => 3,
            };
            Mark { label: [first, other.unwrap_or(first)][extreme[place]], ..marks[0] }
        };
        item.chunk_by(is_one_rating).map(rating).collect()
    }

    fn of_other(&self, marks: Vec<Mark>) -> Self {
        let selected =
            SelectedMarks { marks, blanks: Vec::new(), models: self.selected.models.clone() };
        Self::new(self.context.clone(), selected, Vec::new(), Vec::new())
    }
}

fn is_one_rating(a: &Mark, b: &Mark) -> bool {
    (a.item, a.rater, a.run) == (b.item, b.rater, b.run)
}

impl Resampling for LabelSheet {
    /// The unit with the most marks comes first, since it is the likeliest to count.
    fn units(&self, _: &Metric) -> Vec<Vec<u32>> {
        let units = self.marks_by_unit();
        let mut numbers = Vec::from_iter(0..units.len() as u32);
        numbers.sort_by_key(|&unit| std::cmp::Reverse(units[unit as usize].len()));
        vec![numbers]
    }

    fn extremes(&self, _: &Metric) -> Range<usize> {
        0..EXTREMES.len()
    }

    fn of_units(&self, picks: &[Pick]) -> Self {
        let (mut marks, mut items) = (Vec::with_capacity(self.rows()), 0..);
        for (unit, (old, extreme)) in (0..).zip(picks.iter().map(|pick| pick.parts())) {
            let own = self.marks_by_unit()[old as usize].chunk_by(|a, b| a.item == b.item);
            for (old, item) in own.zip(&mut items) {
                let changed = extreme.map(|it| self.made_extreme(old, EXTREMES[it]));
                marks.extend(changed.as_deref().unwrap_or(old).iter().map(|&it| Mark {
                    item,
                    unit,
                    ..it
                }));
            }
        }
        self.of_other(marks)
    }

    fn placebo(_: &Metric) -> Placebo {
        Placebo::ByChance
    }

    /// Each rater gives the same labels as before, and takes no notice of the item.
    fn dealt_again(&self, rng: &mut Rng, _: bool) -> Self {
        let ratings = || self.selected.marks.chunk_by(is_one_rating);
        let mut given = vec![Vec::new(); self.context.scheme.roles.len()];
        ratings().for_each(|rating| given[rating[0].rater as usize].push(rating));
        given.iter_mut().for_each(|own| own.shuffle(rng));
        let dealt = ratings().flat_map(|rating| {
            let labels = given[rating[0].rater as usize].pop().unwrap_or(rating);
            labels.iter().map(|it| Mark { label: it.label, ..rating[0] })
        });
        self.of_other(dealt.collect())
    }

    fn rows(&self) -> usize {
        self.selected.marks.len()
    }

    fn columns(&self) -> Columns {
        let (all, scheme) = (|| self.selected.marks.iter(), &self.context.scheme);
        let label = |it: &Mark| {
            if it.label == NO_LABEL { String::new() } else { format!("label-{}", it.label + 1) }
        };
        let columns = Columns::new()
            .with("item", all().map(|it| it.item + 1))
            .with("rater", all().map(|it| format!("r{}", it.rater + 1)))
            .with("label", all().map(label))
            .with(
                "role",
                all().map(|it| ["human", "model", "key"][scheme.roles[it.rater as usize] as usize]),
            )
            .with("run", all().map(|it| it.run + 1));
        if scheme.has_groups { columns.with("group", all().map(|it| it.unit + 1)) } else { columns }
    }
}
