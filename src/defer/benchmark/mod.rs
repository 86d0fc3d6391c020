//! Five ways to share cases between a classifier and a team, over teams, seeds and capacities.

mod assignment;
mod model;
pub(crate) mod own;
pub(crate) mod results;

use aided_sim::experts::Batch;
use rand::seq::SliceRandom;
use rayon::prelude::*;

use self::model::{Model, Quality, Target};
use self::results::Results;
use super::world::World;
use crate::base::error::{Error, Result};
use crate::interval::Confidence;
use crate::table::features::one_hot;

/// In the order of [`Run::mistakes`]. The last is there only when the user brings it.
const POLICIES: [&str; 6] = ["reject_all", "model_only", "random", "ova", "deccaf", "assignment"];

pub(crate) struct Benchmark<'a> {
    world: &'a World,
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
struct Shared {
    /// What the models of experts see of every case: features, and then the score.
    columns: Vec<Vec<f64>>,
    /// The same, for the test cases.
    test_columns: Vec<Vec<f64>>,
    /// The classifier's probability of a positive on each test case.
    classifier: Vec<f64>,
}

impl<'a> Benchmark<'a> {
    pub(crate) fn new(world: &'a World) -> Result<Self> {
        let experts = world.experts.len();
        let size = world.team.team_size.unwrap_or(experts.min(10));
        if size > experts {
            return Err(Error::new(format!(
                "a team of {size} cannot be drawn from {experts} experts"
            ))
            .in_file(&world.team.name)
            .fix("lower the team size, or raise a group's `count`"));
        }
        let draw = |number: usize| {
            let mut members: Vec<usize> = (0..experts).collect();
            members.shuffle(&mut world.seed.child("teams").stream(number as u64));
            members.truncate(size);
            members.sort_unstable();
            members
        };
        let count = if size == experts { 1 } else { world.team.teams };
        Ok(Self { world, teams: (0..count).map(draw).collect(), own: None })
    }

    /// Every expert in one team, on the very batches and capacities that `aided experts` writes.
    pub(crate) fn beside(world: &'a World, own: Vec<usize>) -> Self {
        Self { world, teams: vec![(0..world.experts.len()).collect()], own: Some(own) }
    }

    /// How many times `run` will tick.
    pub(crate) fn steps(&self) -> u64 {
        (self.teams.len() * self.world.team.seeds) as u64
    }

    pub(crate) fn run(&self, confidence: Confidence, tick: impl Fn() + Sync) -> Result<Results> {
        let world = self.world;
        let (training, test): (Vec<_>, Vec<_>) =
            (world.training.clone().collect(), world.test.clone().collect());
        let numeric = world.data.cases.features.iter().flat_map(one_hot);
        let mut columns: Vec<_> = numeric.map(|(_, values)| values).collect();
        let label = |&case: &usize| self.target(case, world.data.cases.labels[case]);
        let targets: Vec<_> = training.iter().map(label).collect();
        let classifier =
            Model::fit(world.team.models.classifier, &select(&columns, &training), &targets)?
                .predict(&select(&columns, &test), test.len());
        let quality = Quality::of(&classifier, test.iter().map(label));
        columns.extend(world.data.cases.score.clone());
        let shared = Shared { test_columns: select(&columns, &test), columns, classifier };

        let seeds = world.team.seeds;
        let run = |number: usize| {
            self.run_one(&shared, number / seeds, number % seeds).inspect(|_| tick())
        };
        let runs: Vec<_> =
            (0..self.teams.len() * seeds).into_par_iter().with_max_len(1).map(run).collect();
        Ok(Results::new(self, &runs.into_iter().collect::<Result<Vec<_>>>()?, quality, confidence))
    }

    fn target(&self, case: usize, outcome: bool) -> Target {
        let positive = self.world.data.cases.labels[case];
        Target { outcome, weight: if positive { 1.0 } else { self.world.team.false_positive_cost } }
    }

    fn was_right(&self, case: usize, expert: usize) -> Target {
        let decision = self.world.experts[expert].decisions[case];
        self.target(case, decision == self.world.data.cases.labels[case])
    }

    fn run_one(&self, shared: &Shared, team: usize, seed: usize) -> Result<Run> {
        let (world, members) = (self.world, &self.teams[team]);
        let history =
            world.history(&world.training_batches(members.len(), team, seed)?, team, seed);
        let ova = self.one_model_each(shared, members, &history)?;
        let deccaf = self.one_model_for_all(shared, members, &history)?;
        let quality = |chances: &[Vec<f64>]| -> Vec<Quality> {
            let targets = |expert| world.test.clone().map(move |case| self.was_right(case, expert));
            chances
                .iter()
                .zip(members)
                .map(|(p, &expert)| Quality::of(p, targets(expert)))
                .collect()
        };

        let (settings, draw) = match self.own {
            Some(_) => (1, 0),
            None => (world.team.testing.len(), seed),
        };
        let mistakes = |setting: usize| {
            let batches = world.test_batches(members.len(), team, draw, setting)?;
            let purpose = format!("random policy {team} {seed}");
            let mut rng = world.seed.child(&purpose).stream(setting as u64);
            let chance = |chances: &[Vec<f64>], batch: &Batch, place: usize, decider: usize| {
                let case = batch.cases[place] - world.test.start;
                let own = shared.classifier[case];
                chances.get(decider).map_or(own.max(1.0 - own), |expert| expert[case])
            };
            let assignments = [
                vec![members.len(); world.test.len()],
                self.assign(&batches, |batch| batch.deal(&mut rng)),
                self.assign(&batches, |b| {
                    assignment::greedy(&b.quotas, |i, j| chance(&ova, b, i, j))
                }),
                self.assign(&batches, |b| {
                    assignment::optimal(&b.quotas, |i, j| chance(&deccaf, b, i, j))
                }),
            ];
            let scored = assignments.iter().chain(&self.own).map(|deciders| {
                self.count_mistakes(|place| match members.get(deciders[place]) {
                    Some(&expert) => world.experts[expert].decisions[world.test.start + place],
                    None => shared.classifier[place] >= 0.5,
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
        shared: &Shared,
        members: &[usize],
        history: &[(usize, usize)],
    ) -> Result<Vec<Vec<f64>>> {
        let fit = |(seat, &expert): (usize, &usize)| {
            let cases: Vec<_> =
                history.iter().filter(|row| row.1 == seat).map(|row| row.0).collect();
            let targets: Vec<_> = cases.iter().map(|&case| self.was_right(case, expert)).collect();
            let trees = self.world.team.models.expert;
            let model = Model::fit(trees, &select(&shared.columns, &cases), &targets)?;
            Ok(model.predict(&shared.test_columns, self.world.test.len()))
        };
        members.iter().enumerate().map(fit).collect()
    }

    /// DeCCaF: the same chances from one model, which is told who decided.
    fn one_model_for_all(
        &self,
        shared: &Shared,
        members: &[usize],
        history: &[(usize, usize)],
    ) -> Result<Vec<Vec<f64>>> {
        let cases: Vec<_> = history.iter().map(|row| row.0).collect();
        let mut columns = select(&shared.columns, &cases);
        let seats = 0..members.len();
        columns.extend(
            seats.clone().map(|s| history.iter().map(|row| f64::from(row.1 == s)).collect()),
        );
        let targets: Vec<_> =
            history.iter().map(|&(case, seat)| self.was_right(case, members[seat])).collect();
        let model = Model::fit(self.world.team.models.team, &columns, &targets)?;

        let rows = self.world.test.len();
        let predict = |seat: usize| {
            let mut columns = shared.test_columns.clone();
            columns.extend(seats.clone().map(|other| vec![f64::from(other == seat); rows]));
            model.predict(&columns, rows)
        };
        Ok(seats.clone().map(predict).collect())
    }

    /// A decider for each test case, from one for each case of each batch.
    fn assign(&self, batches: &[Batch], mut rule: impl FnMut(&Batch) -> Vec<usize>) -> Vec<usize> {
        let mut deciders = vec![0; self.world.test.len()];
        for batch in batches {
            for (case, decider) in batch.cases.iter().zip(rule(batch)) {
                deciders[case - self.world.test.start] = decider;
            }
        }
        deciders
    }

    fn count_mistakes(&self, says_positive: impl Fn(usize) -> bool) -> Mistakes {
        let mut mistakes = Mistakes::default();
        for (place, case) in self.world.test.clone().enumerate() {
            match (self.world.data.cases.labels[case], says_positive(place)) {
                (true, false) => mistakes.false_negatives += 1,
                (false, true) => mistakes.false_positives[self.world.data.group_of(case)] += 1,
                _ => {}
            }
        }
        mistakes
    }
}

fn select(columns: &[Vec<f64>], cases: &[usize]) -> Vec<Vec<f64>> {
    columns.iter().map(|column| cases.iter().map(|&case| column[case]).collect()).collect()
}
