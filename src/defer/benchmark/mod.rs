//! Five ways to share cases between a classifier and a team, over teams, seeds and capacities.
//!
//! The design is that of the FiFAR benchmark (Alves, Leitão, Jesus, Sampaio, Liébana, Saleiro,
//! Figueiredo and Bizarro).

pub(crate) mod own;
pub(crate) mod results;

use aided_sim::experts::Batch;
use rand::seq::SliceRandom;
use rayon::prelude::*;

use self::results::BenchmarkResults;
use super::assignment;
use super::classifier::{Classifier, Opinion};
use super::model::{Model, Quality, Target, select};
use super::staffed::StaffedTable;
use super::team_model::{PastDecision, TeamModel};
use crate::base::error::{Error, Result};
use crate::interval::Confidence;

/// In the order of [`Run::mistakes`]. The last is there only when the user brings it.
const POLICIES: [&str; 6] = ["reject_all", "model_only", "random", "ova", "deccaf", "assignment"];

pub(crate) struct Benchmark<'a> {
    staffed: &'a StaffedTable,
    /// Each team's experts.
    teams: Vec<Vec<usize>>,
    /// The user's decider for each test case.
    own: Option<Vec<usize>>,
}

/// The wrong decisions of one policy on the test cases.
#[derive(Clone, Copy, Default)]
struct Mistakes {
    false_negatives: u32,
    /// Outside the protected group, and inside it.
    false_positives: [u32; 2],
}

/// One team with one seed.
struct Run {
    /// By capacity setting, then policy.
    mistakes: Vec<Vec<Mistakes>>,
    /// One for each expert.
    ova: Vec<Quality>,
    deccaf: Vec<Quality>,
}

/// What every run shares.
struct CommonInputs {
    /// What the models of experts see of every case: features, and then the score.
    columns: Vec<Vec<f64>>,
    /// The same, for the test cases.
    test_columns: Vec<Vec<f64>>,
    /// For each test case.
    classifier: Vec<Opinion>,
}

impl<'a> Benchmark<'a> {
    pub(crate) fn new(staffed: &'a StaffedTable) -> Result<Self> {
        let experts = staffed.experts.len();
        let size = staffed.team.team_size.unwrap_or(experts.min(10));
        if size > experts {
            return Err(Error::new(format!(
                "a team of {size} cannot be drawn from {experts} experts"
            ))
            .in_file(&staffed.team.name)
            .fix("lower the team size, or raise a group's `count`"));
        }
        let draw = |number: usize| {
            let mut members: Vec<usize> = (0..experts).collect();
            members.shuffle(&mut staffed.seed.child("teams").stream(number as u64));
            members.truncate(size);
            members.sort_unstable();
            members
        };
        let count = if size == experts { 1 } else { staffed.team.teams };
        Ok(Self { staffed, teams: (0..count).map(draw).collect(), own: None })
    }

    /// Every expert in one team, on the very batches and capacities that `aided experts` writes.
    pub(crate) fn beside(staffed: &'a StaffedTable, own: Vec<usize>) -> Self {
        Self { staffed, teams: vec![(0..staffed.experts.len()).collect()], own: Some(own) }
    }

    /// How many times `run` will tick.
    pub(crate) fn steps(&self) -> u64 {
        (self.teams.len() * self.staffed.team.seeds) as u64
    }

    pub(crate) fn run(
        &self,
        confidence: Confidence,
        tick: impl Fn() + Sync,
    ) -> Result<BenchmarkResults> {
        let staffed = self.staffed;
        let (training, test): (Vec<_>, Vec<_>) =
            (staffed.training.clone().collect(), staffed.test.clone().collect());
        let columns = staffed.data.model_inputs();
        let test_columns = select(&columns, &test);
        let classifier = Classifier::fit(&staffed.data, &staffed.team, &columns, &training)?
            .opinions(&test_columns, test.len());
        let probabilities: Vec<_> = classifier.iter().map(|opinion| opinion.probability).collect();
        let label = |&case: &usize| self.target(case, staffed.data.cases.labels[case]);
        let quality = Quality::of(&probabilities, test.iter().map(label));
        let shared = CommonInputs { columns, test_columns, classifier };

        let seeds = staffed.team.seeds;
        let run = |number: usize| {
            self.run_one(&shared, number / seeds, number % seeds).inspect(|_| tick())
        };
        let runs: Vec<_> =
            (0..self.teams.len() * seeds).into_par_iter().with_max_len(1).map(run).collect();
        Ok(BenchmarkResults::new(
            self,
            &runs.into_iter().collect::<Result<Vec<_>>>()?,
            quality,
            confidence,
        ))
    }

    fn target(&self, case: usize, outcome: bool) -> Target {
        Target::new(
            outcome,
            self.staffed.data.cases.labels[case],
            self.staffed.team.false_positive_cost,
        )
    }

    fn was_right(&self, case: usize, expert: usize) -> Target {
        let decision = self.staffed.experts[expert].decisions[case];
        self.target(case, decision == self.staffed.data.cases.labels[case])
    }

    fn run_one(&self, shared: &CommonInputs, team: usize, seed: usize) -> Result<Run> {
        let (staffed, members) = (self.staffed, &self.teams[team]);
        let history =
            staffed.history(&staffed.training_batches(members.len(), team, seed)?, team, seed);
        let ova = self.one_model_each(shared, members, &history)?;
        let deccaf = self.one_model_for_all(shared, members, &history)?;
        let quality = |chances: &[Vec<f64>]| -> Vec<Quality> {
            let targets =
                |expert| staffed.test.clone().map(move |case| self.was_right(case, expert));
            chances
                .iter()
                .zip(members)
                .map(|(p, &expert)| Quality::of(p, targets(expert)))
                .collect()
        };

        let (settings, draw) = match self.own {
            Some(_) => (1, 0),
            None => (staffed.team.testing.len(), seed),
        };
        let mistakes = |setting: usize| {
            let batches = staffed.test_batches(members.len(), team, draw, setting)?;
            let purpose = format!("random policy {team} {seed}");
            let mut rng = staffed.seed.child(&purpose).stream(setting as u64);
            let chance = |chances: &[Vec<f64>], batch: &Batch, place: usize, decider: usize| {
                let case = batch.cases[place] - staffed.test.start;
                chances
                    .get(decider)
                    .map_or(shared.classifier[case].chance_right, |expert| expert[case])
            };
            let assignments = [
                vec![members.len(); staffed.test.len()],
                self.assign(&batches, |batch| batch.deal(&mut rng)),
                self.assign(&batches, |b| {
                    assignment::greedy(&b.quotas, |i, j| chance(&ova, b, i, j))
                }),
                self.assign(&batches, |b| {
                    assignment::optimal(b.cases.len(), &b.quotas, |i, j| chance(&deccaf, b, i, j))
                }),
            ];
            let scored = assignments.iter().chain(&self.own).map(|deciders| {
                self.count_mistakes(|place| match members.get(deciders[place]) {
                    Some(&expert) => staffed.experts[expert].decisions[staffed.test.start + place],
                    None => shared.classifier[place].says_positive,
                })
            });
            Ok(std::iter::once(self.count_mistakes(|_| true)).chain(scored).collect())
        };
        let mistakes = (0..settings).map(mistakes).collect::<Result<_>>()?;
        Ok(Run { mistakes, ova: quality(&ova), deccaf: quality(&deccaf) })
    }

    /// OvA: each member's chance of being right on each test case, learned from their own cases.
    fn one_model_each(
        &self,
        shared: &CommonInputs,
        members: &[usize],
        history: &[(usize, usize)],
    ) -> Result<Vec<Vec<f64>>> {
        let fit = |(seat, &expert): (usize, &usize)| {
            let cases: Vec<_> =
                history.iter().filter(|row| row.1 == seat).map(|row| row.0).collect();
            let targets: Vec<_> = cases.iter().map(|&case| self.was_right(case, expert)).collect();
            let trees = self.staffed.team.models.expert;
            let model = Model::fit(trees, &select(&shared.columns, &cases), &targets)?;
            Ok(model.predict(&shared.test_columns, self.staffed.test.len()))
        };
        members.iter().enumerate().map(fit).collect()
    }

    /// DeCCaF: the same chances from one model, which is told who decided.
    fn one_model_for_all(
        &self,
        shared: &CommonInputs,
        members: &[usize],
        history: &[(usize, usize)],
    ) -> Result<Vec<Vec<f64>>> {
        let past = |&(case, seat): &(usize, usize)| PastDecision {
            case,
            seat,
            was_right: self.was_right(case, members[seat]),
        };
        let history: Vec<_> = history.iter().map(past).collect();
        let trees = self.staffed.team.models.team;
        let model = TeamModel::fit(trees, &shared.columns, &history, members.len())?;
        Ok(model.of_members(&shared.test_columns, self.staffed.test.len()))
    }

    /// A decider for each test case, from one for each case of each batch.
    fn assign(&self, batches: &[Batch], mut rule: impl FnMut(&Batch) -> Vec<usize>) -> Vec<usize> {
        let mut deciders = vec![0; self.staffed.test.len()];
        for batch in batches {
            for (case, decider) in batch.cases.iter().zip(rule(batch)) {
                deciders[case - self.staffed.test.start] = decider;
            }
        }
        deciders
    }

    fn count_mistakes(&self, says_positive: impl Fn(usize) -> bool) -> Mistakes {
        let mut mistakes = Mistakes::default();
        for (place, case) in self.staffed.test.clone().enumerate() {
            match (self.staffed.data.cases.labels[case], says_positive(place)) {
                (true, false) => mistakes.false_negatives += 1,
                (false, true) => mistakes.false_positives[self.staffed.data.group_of(case)] += 1,
                _ => {}
            }
        }
        mistakes
    }
}
