//! Learning from some past cases, and giving other cases to whoever looks best.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::history::History;
use crate::base::error::Result;
use crate::defer::assignment;
use crate::defer::case_table::CaseTable;
use crate::defer::classifier::Classifier;
use crate::defer::model::{Quality, Target};
use crate::defer::team::{Team, Trees};
use crate::defer::team_model::{PastDecision, TeamModel};
use crate::table::Table;

/// One past decision in this many is held out, to choose the size of the model and to test it.
const HELD_OUT: usize = 5;

/// All that is known of the past cases.
pub(crate) struct Past {
    pub(super) data: CaseTable,
    pub(super) team: Team,
    pub(super) inputs: Vec<Vec<f64>>,
    pub(super) history: History,
}

/// Where one case goes.
pub(super) struct Route {
    /// A person's place, or the one after them for the classifier.
    pub decider: usize,
    pub classifier_says: bool,
    /// As the models see it.
    pub expected_cost: f64,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Models {
    pub classifier: Classifier,
    team: TeamModel,
    /// How well the model of the people foretells the decisions that were held out.
    pub quality: Option<Quality>,
}

impl Past {
    /// `names` are those of the columns of who decided each case, and of what they decided.
    pub(crate) fn read(table: &Table, mut team: Team, names: [&str; 2]) -> Result<Self> {
        let find = |name, flag: &str| {
            table.find_or(
                name,
                &format!("--route learns from real decisions; name this column with {flag}"),
            )
        };
        let columns = [find(names[0], "--expert")?, find(names[1], "--decision")?];
        team.roles.ignore.extend(columns.map(|column| column.name().to_owned()));
        let data = CaseTable::read(table, &team.roles)?;
        Ok(Self {
            history: History::read(table, columns, &data)?,
            inputs: data.model_inputs(),
            data,
            team,
        })
    }

    /// What the `known` cases show, which are in rising order.
    pub(super) fn learn(&self, known: &[usize]) -> Result<Models> {
        let (team, quality) = learn(self, |case| known.binary_search(&case).is_ok())?;
        Ok(Models {
            classifier: Classifier::fit(&self.data, &self.team, &self.inputs, known)?,
            team,
            quality,
        })
    }
}

impl Models {
    /// Routes so many cases, whose inputs are `columns`.
    pub(super) fn route(
        &self,
        columns: &[Vec<f64>],
        count: usize,
        capacities: &[usize],
    ) -> Vec<Route> {
        let (people, cost) = (self.team.seats, self.classifier.false_positive_cost);
        let (classifier, chances) =
            (self.classifier.opinions(columns, count), self.team.of_members(columns, count));
        let expected_cost = |case: usize, decider: usize| {
            let own = classifier[case];
            // Each chance weighs the labels by their costs. This is the mean cost that undoes that.
            let positive =
                if own.says_positive { own.chance_right } else { 1.0 - own.chance_right };
            let stake = cost / (cost * positive + 1.0 - positive);
            stake * (1.0 - chances.get(decider).map_or(own.chance_right, |person| person[case]))
        };
        // The classifier goes first, so that it keeps a case on which no person is better.
        let turned = |place: usize| (place + people) % (people + 1);
        let quotas: Vec<_> = (0..=people).map(|place| capacities[turned(place)]).collect();
        let worth = |case, place| 1.0 - expected_cost(case, turned(place)) / cost.max(1.0);
        let route = |(case, place): (usize, usize)| Route {
            decider: turned(place),
            classifier_says: classifier[case].says_positive,
            expected_cost: expected_cost(case, turned(place)),
        };
        let chosen = assignment::optimal(count, &quotas, worth);
        chosen.into_iter().enumerate().map(route).collect()
    }
}

/// The model of the people, at whichever of three sizes best foretells the held-out decisions, and
/// how well it did on them. A large model overfits a short history.
fn learn(past: &Past, is_known: impl Fn(usize) -> bool) -> Result<(TeamModel, Option<Quality>)> {
    let Past { data, team, inputs, history } = past;
    let decision = |&(case, seat, said): &(usize, usize, bool)| {
        let label = data.cases.labels[case];
        PastDecision {
            case,
            seat,
            was_right: Target::new(said == label, label, team.false_positive_cost),
        }
    };
    let all: Vec<_> = history.decisions.iter().filter(|it| is_known(it.0)).map(decision).collect();
    // People often take cases in turn, so every fifth row could be one person's. Their own turns are counted.
    let mut turns = vec![0_usize; history.people.len()];
    let (held_out, fitted): (Vec<PastDecision>, Vec<_>) = all.iter().partition(|row| {
        turns[row.seat] += 1;
        turns[row.seat].is_multiple_of(HELD_OUT)
    });
    let fit =
        |trees, rows: &[PastDecision]| TeamModel::fit(trees, inputs, rows, history.people.len());
    let targets = || held_out.iter().map(|row| row.was_right);
    let tried = |(divisor, depth): (usize, usize)| {
        let largest = team.models.team;
        let trees = Trees {
            trees: largest.trees.div_ceil(divisor),
            depth: largest.depth.min(depth),
            ..largest
        };
        let chances = fit(trees, &fitted)?.of_decisions(inputs, &held_out);
        let loss =
            |(chance, it): (&f64, Target)| it.weight * (chance - f64::from(it.outcome)).powi(2);
        Ok((chances.iter().zip(targets()).map(loss).sum::<f64>(), trees, chances))
    };
    let sizes = [(5, 2), (3, 4), (1, usize::MAX)].into_par_iter().map(tried);
    let sizes = sizes.collect::<Result<Vec<_>>>()?;
    let (_, trees, chances) =
        sizes.iter().fold(&sizes[0], |best, it| if it.0 < best.0 { it } else { best });
    Ok((fit(*trees, &all)?, (!held_out.is_empty()).then(|| Quality::of(chances, targets()))))
}
