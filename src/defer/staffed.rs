//! A table with its experts, their decisions and their batches: what both commands start from.

use std::collections::BTreeMap;
use std::ops::Range;

use aided_core::{Rng, Seed};
use aided_sim::experts::{Batch, Expert, Impossible, Inputs};
use rand::RngExt;
use rayon::prelude::*;
use serde::Serialize;

use super::case_table::CaseTable;
use super::team::{Capacity, Team};
use crate::base::error::{Error, Result};
use crate::base::wording::{counted, thousands};
use crate::table::Table;

/// Each takes nine bytes of memory.
const MAX_DECISIONS: usize = 200_000_000;
/// The name of the decider that is no expert.
pub(super) const CLASSIFIER: &str = "classifier";

pub(crate) struct StaffedTable {
    pub data: CaseTable,
    pub team: Team,
    pub seed: Seed,
    pub experts: Vec<TeamMember>,
    /// The first so many cases set the experts' scales and intercepts.
    pub fitting: usize,
    pub training: Range<usize>,
    pub test: Range<usize>,
}

pub(crate) struct TeamMember {
    pub name: String,
    pub group: String,
    pub parameters: Expert,
    /// For each case.
    pub error_probabilities: Vec<f64>,
    pub decisions: Vec<bool>,
}

/// The fields that both commands' results share.
#[derive(Serialize)]
pub(crate) struct About {
    pub source: String,
    pub cases: usize,
    pub fitting_rows: usize,
    pub training_rows: usize,
    pub test_rows: usize,
    pub label: String,
    /// The label's value that counts as positive.
    pub positive: String,
    pub score: Option<String>,
    /// Set when the score is the classifier.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub threshold: Option<f64>,
    /// Such as "age is at least 50".
    pub protected: Option<String>,
    pub false_positive_cost: f64,
    pub seed: u64,
}

impl StaffedTable {
    /// The team's experts for `table`, or for a generated table of fraud alerts.
    pub(crate) fn on(table: Option<Table>, mut team: Team) -> Result<Self> {
        let data = match table {
            Some(table) => CaseTable::read(&table, &team.roles)?,
            None => CaseTable::generated(&mut team.roles)?,
        };
        Self::new(data, team)
    }

    pub(crate) fn new(data: CaseTable, team: Team) -> Result<Self> {
        let (fitting, training, test) = split(&data, &team)?;
        let inputs = Inputs::learn(&data.cases, fitting);
        let seed = Seed::new(team.seed);
        let groups = team.groups(&data)?;
        let seats: Vec<_> = groups.iter().flat_map(|g| (0..g.count).map(move |n| (g, n))).collect();
        if seats.len() * data.ids.len() > MAX_DECISIONS {
            let cause = format!(
                "the experts would make over {} decisions",
                thousands(MAX_DECISIONS as u64)
            );
            return Err(Error::new(cause)
                .in_file(&team.name)
                .fix("use fewer experts or fewer rows"));
        }
        let members = seats.par_iter().map(|&(group, number)| {
            let name = format!("{}_{}", group.name, number + 1);
            let own = seed.child(&format!("group {}", group.name));
            let parameters =
                group.distributions.draw(&inputs, own, number as u64).map_err(|why| {
                    let error = explain(why, &name).in_file(&team.name);
                    group.line.into_iter().fold(error, Error::at_line)
                })?;
            let error_probabilities = parameters.error_probabilities(&inputs);
            let mut rng = own.child("decisions").stream(number as u64);
            let decisions = decide(&data.cases.labels, &error_probabilities, &mut rng);
            Ok(TeamMember {
                name,
                group: group.name.clone(),
                parameters,
                error_probabilities,
                decisions,
            })
        });
        // Gathered first, so that the error reported does not depend on the threads.
        let experts = members.collect::<Vec<_>>().into_iter().collect::<Result<_>>()?;
        Ok(Self { data, team, seed, experts, fitting, training, test })
    }

    pub(super) fn about(&self) -> About {
        About {
            source: self.data.name.clone(),
            cases: self.data.ids.len(),
            fitting_rows: self.fitting,
            training_rows: self.training.len(),
            test_rows: self.test.len(),
            label: self.data.label.clone(),
            positive: self.data.label_names[1].clone(),
            score: self.data.score.clone(),
            threshold: self.data.threshold,
            protected: self.data.protected.clone(),
            false_positive_cost: self.team.false_positive_cost,
            seed: self.team.seed,
        }
    }

    pub(super) fn training_batches(
        &self,
        size: usize,
        team: usize,
        seed: usize,
    ) -> Result<Vec<Batch>> {
        let purpose = format!("training {team} {seed}");
        self.batches(&self.team.training, self.training.clone(), size, 1.0, &purpose)
    }

    pub(super) fn test_batches(
        &self,
        size: usize,
        team: usize,
        seed: usize,
        setting: usize,
    ) -> Result<Vec<Batch>> {
        let (rate, purpose) = (
            self.team.testing[setting].share_of_people(size),
            format!("test {team} {seed} {setting}"),
        );
        self.batches(&self.team.testing[setting], self.test.clone(), size, rate, &purpose)
    }

    /// The training set: each case that went to a person, and that person's place in the team.
    pub(super) fn history(
        &self,
        batches: &[Batch],
        team: usize,
        seed: usize,
    ) -> Vec<(usize, usize)> {
        let mut rng = self.seed.child(&format!("dealing {team}")).stream(seed as u64);
        let mut history = Vec::new();
        for batch in batches {
            let dealt = batch.cases.iter().copied().zip(batch.deal(&mut rng));
            history.extend(dealt.filter(|&(_, seat)| seat + 1 < batch.quotas.len()));
        }
        history.sort_unstable();
        history
    }

    /// The name of an expert, or past the last of them the classifier's.
    pub(super) fn decider(&self, place: usize) -> &str {
        self.experts.get(place).map_or(CLASSIFIER, |expert| &expert.name)
    }

    fn batches(
        &self,
        capacity: &Capacity,
        cases: Range<usize>,
        size: usize,
        default_rate: f64,
        purpose: &str,
    ) -> Result<Vec<Batch>> {
        let staffing =
            capacity.staffing(size, default_rate).map_err(|e| e.in_file(&self.team.name))?;
        let mut periods = BTreeMap::<u32, Vec<usize>>::new();
        for case in cases {
            periods
                .entry(self.data.periods.get(case).copied().unwrap_or(0))
                .or_default()
                .push(case);
        }
        Ok(staffing.batches(
            &periods.into_values().collect::<Vec<_>>(),
            size,
            self.seed.child(purpose),
        ))
    }
}

/// One pass over the cases: each label, flipped with its probability.
pub(super) fn decide(labels: &[bool], error_probabilities: &[f64], rng: &mut Rng) -> Vec<bool> {
    let cases = labels.iter().zip(error_probabilities);
    cases.map(|(&label, &error)| label != (rng.random::<f64>() < error)).collect()
}

/// The fitting, training and test cases.
fn split(data: &CaseTable, team: &Team) -> Result<(usize, Range<usize>, Range<usize>)> {
    let rows = data.ids.len();
    let test = team.test_rows.unwrap_or(match team.training_rows {
        Some(training) => rows.saturating_sub(training).max(1),
        None => rows.div_ceil(5),
    });
    let training = team.training_rows.unwrap_or(rows.saturating_sub(test).max(1));
    let fitting = team.fitting_rows.unwrap_or(rows);
    let needed = fitting.max(training.saturating_add(test));
    if needed > rows {
        let has = counted(rows as u64, "row", "rows");
        return Err(Error::new(format!(
            "it has {has}, and {} are needed",
            thousands(needed as u64)
        ))
        .in_file(&data.name)
        .fix("lower `fitting_rows`, `training_rows` or `test_rows` in the team file"));
    }
    if let Some(absent) =
        [false, true].into_iter().find(|l| !data.cases.labels[..fitting].contains(l))
    {
        let value = &data.label_names[usize::from(absent)];
        return Err(Error::new(format!(
            "none of the first {fitting} rows has the label `{value}`"
        ))
        .in_file(&data.name)
        .fix("shuffle the rows, or raise `fitting_rows`"));
    }
    Ok((fitting, 0..training, training..training + test))
}

fn explain(why: Impossible, expert: &str) -> Error {
    match why {
        Impossible::Cost { cost, least, most } => Error::new(format!(
            "{expert} drew a cost of {cost:.4}, which no allowed error rates give"
        ))
        .detail(format!("on this table they give costs from {least:.4} to {most:.4}"))
        .fix("keep `cost` in that range with `min` and `max`, or widen the rates' bounds"),
        Impossible::Rate { rate, consistency } => Error::new(format!(
            "{expert} cannot reach an error rate of {rate:.4} at a consistency of {consistency:.1}"
        ))
        .fix("lower `consistency`; 5 to 30 is usual"),
    }
}
