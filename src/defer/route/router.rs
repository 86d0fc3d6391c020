//! Learning from some past cases, and giving other cases to whoever looks best.

use rayon::prelude::*;

use super::history::History;
use crate::base::error::Result;
use crate::defer::assignment;
use crate::defer::case_table::CaseTable;
use crate::defer::classifier::opinions;
use crate::defer::model::{Quality, Target};
use crate::defer::team::{Team, Trees};
use crate::defer::team_model::{PastDecision, TeamModel};

/// One past decision in this many is held out, to choose the size of the model and to test it.
const HELD_OUT: usize = 5;

/// All that is known of the past cases.
pub(super) struct Past {
    pub data: CaseTable,
    pub team: Team,
    pub inputs: Vec<Vec<f64>>,
    pub history: History,
}

/// Where one case goes.
pub(super) struct Route {
    /// A person's place, or the one after them for the classifier.
    pub decider: usize,
    pub classifier_says: bool,
    /// As the models see it.
    pub expected_cost: f64,
}

impl Past {
    /// Routes so many `cases` by what the `known` past cases show, which are in rising order. It also
    /// tells how well the model of the people foretells decisions.
    pub(super) fn route(
        &self,
        known: &[usize],
        cases @ (columns, count): (&[Vec<f64>], usize),
        capacities: &[usize],
    ) -> Result<(Vec<Route>, Option<Quality>)> {
        let (people, cost) = (self.history.people.len(), self.team.false_positive_cost);
        let classifier = opinions(&self.data, &self.team, (&self.inputs, known), cases)?;
        let (model, quality) = learn(self, |case| known.binary_search(&case).is_ok())?;
        let chances = model.of_members(columns, count);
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
        Ok((chosen.into_iter().enumerate().map(route).collect(), quality))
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
