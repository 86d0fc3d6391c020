//! DeCCaF's model of a team: one model of whether a decision is right, which is told who made it.

use serde::{Deserialize, Serialize};

use super::model::{Model, Target, select};
use super::team::Trees;
use crate::base::error::Result;

/// One person's decision on one case.
#[derive(Clone, Copy)]
pub(super) struct PastDecision {
    pub case: usize,
    /// The person's place in the team.
    pub seat: usize,
    pub was_right: Target,
}

#[derive(Serialize, Deserialize)]
pub(super) struct TeamModel {
    model: Model,
    pub seats: usize,
}

impl TeamModel {
    /// `columns` cover every case that `history` names.
    pub(super) fn fit(
        trees: Trees,
        columns: &[Vec<f64>],
        history: &[PastDecision],
        seats: usize,
    ) -> Result<Self> {
        let targets: Vec<_> = history.iter().map(|row| row.was_right).collect();
        Ok(Self { model: Model::fit(trees, &inputs(columns, history, seats), &targets)?, seats })
    }

    /// For each of these decisions, the chance that it is right.
    pub(super) fn of_decisions(&self, columns: &[Vec<f64>], history: &[PastDecision]) -> Vec<f64> {
        self.model.predict(&inputs(columns, history, self.seats), history.len())
    }

    /// For each member, their chance of being right on each of `rows` cases.
    pub(super) fn of_members(&self, columns: &[Vec<f64>], rows: usize) -> Vec<Vec<f64>> {
        let predict = |seat: usize| {
            let mut columns = columns.to_vec();
            columns.extend((0..self.seats).map(|other| vec![f64::from(other == seat); rows]));
            self.model.predict(&columns, rows)
        };
        (0..self.seats).map(predict).collect()
    }
}

fn inputs(columns: &[Vec<f64>], history: &[PastDecision], seats: usize) -> Vec<Vec<f64>> {
    let mut columns = select(columns, &Vec::from_iter(history.iter().map(|row| row.case)));
    let is_by = |seat| history.iter().map(|row| f64::from(row.seat == seat)).collect();
    columns.extend((0..seats).map(is_by));
    columns
}
