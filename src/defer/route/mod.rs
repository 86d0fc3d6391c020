//! Giving new cases to real people and a classifier, by what their past decisions show.

mod capacities;
mod history;
mod new_cases;

use std::io::{self, Write};

use rayon::prelude::*;
use serde::Serialize;

use self::history::History;
use self::new_cases::NewCases;
use super::assignment;
use super::case_table::CaseTable;
use super::classifier::opinions;
use super::model::{Quality, Target};
use super::staffed::CLASSIFIER;
use super::team::{Team, Trees};
use super::team_model::{PastDecision, TeamModel};
use super::track_record::TrackRecord;
use crate::base::SCHEMA;
use crate::base::error::Result;
use crate::base::note::Note;
use crate::base::spreadsheet::CsvWriter;
use crate::table::{Table, listed};

/// One past decision in this many is held out, to choose the size of the model and to test it.
const HELD_OUT: usize = 5;
/// The model can learn little about a person with fewer past decisions.
const FEW_DECISIONS: usize = 50;
/// A model with a lower AUC hardly tells right decisions from wrong ones.
const WEAK_AUC: f64 = 0.55;

/// What the user says of the past cases and of the people.
pub(crate) struct RouteChoices<'a> {
    /// The columns of who decided each past case, and of what they decided.
    pub expert: &'a str,
    pub decision: &'a str,
    pub capacities: &'a [String],
}

#[derive(Serialize)]
pub(crate) struct Routing {
    pub schema: u32,
    pub kind: &'static str,
    /// The files of the past cases and of the new ones.
    pub source: String,
    pub routed: String,
    pub past_decisions: usize,
    pub score: Option<String>,
    pub threshold: Option<f64>,
    pub false_positive_cost: f64,
    /// What the models expect the new cases to cost, and what they would if the classifier took all.
    pub expected_cost: f64,
    pub expected_cost_model_only: f64,
    /// How well the model of the people foretells the decisions that were held out.
    pub team_model: Option<Quality>,
    /// The people, and then the classifier.
    pub deciders: Vec<Decider>,
    pub assignments: Vec<Assignment>,
    pub notes: Vec<Note>,
}

#[derive(Serialize)]
pub(crate) struct Decider {
    pub name: String,
    pub capacity: usize,
    pub assigned: usize,
    /// None for a classifier that was trained on the past cases, since they would flatter it.
    pub past: Option<TrackRecord>,
}

#[derive(Serialize)]
pub(crate) struct Assignment {
    pub case: String,
    pub decider: String,
    /// The classifier's decision, for a case that it keeps.
    pub decision: Option<String>,
    pub expected_cost: f64,
}

impl Routing {
    pub(crate) fn of(
        past: &Table,
        new: &Table,
        mut team: Team,
        choices: &RouteChoices<'_>,
    ) -> Result<Self> {
        let find = |name, flag: &str| {
            past.find_or(
                name,
                &format!("--route learns from real decisions; name this column with {flag}"),
            )
        };
        let columns = [find(choices.expert, "--expert")?, find(choices.decision, "--decision")?];
        team.roles.ignore.extend(columns.map(|column| column.name().to_owned()));
        let data = CaseTable::read(past, &team.roles)?;
        let history = History::read(past, columns, &data)?;
        let cases = NewCases::read(new, &data, &team.roles)?;
        let (people, count) = (history.people.len(), cases.ids.len());
        let share = team.testing[0].share_of_people(people);
        let capacities = capacities::capacities(choices.capacities, &history.people, count, share)?;

        let (inputs, cost) = (data.model_inputs(), team.false_positive_cost);
        let all: Vec<usize> = (0..data.ids.len()).collect();
        let classifier = opinions(&data, &team, (&inputs, &all), (&cases.columns, count))?;
        let (model, team_model) = learn(&data, &team, &inputs, &history)?;
        let chances = model.of_members(&cases.columns, count);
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
        let chosen: Vec<_> =
            assignment::optimal(count, &quotas, worth).into_iter().map(turned).collect();

        let name =
            |place: usize| history.people.get(place).map_or(CLASSIFIER, String::as_str).to_owned();
        let decider = |place: usize| {
            let own = history.decisions.iter().filter(|it| it.1 == place);
            let own = own.map(|&(case, _, said)| (data.cases.labels[case], said));
            Decider {
                name: name(place),
                capacity: capacities[place],
                assigned: chosen.iter().filter(|&&it| it == place).count(),
                past: match place < people {
                    true => Some(TrackRecord::of(own, cost)),
                    false => data.record_of_classifier(cost),
                },
            }
        };
        let assignment = |(case, id): (usize, String)| Assignment {
            case: id,
            decider: name(chosen[case]),
            decision: (chosen[case] == people)
                .then(|| data.label_names[usize::from(classifier[case].says_positive)].clone()),
            expected_cost: expected_cost(case, chosen[case]),
        };
        let deciders: Vec<_> = (0..=people).map(decider).collect();
        let notes = [&data.notes, new.notes(), &warnings(&deciders[..people], team_model)].concat();
        Ok(Self {
            schema: SCHEMA,
            kind: "routing",
            source: data.name.clone(),
            routed: new.name().into(),
            past_decisions: history.decisions.len(),
            score: data.score.clone(),
            threshold: data.threshold,
            false_positive_cost: cost,
            expected_cost: (0..count).map(|case| expected_cost(case, chosen[case])).sum(),
            expected_cost_model_only: (0..count).map(|case| expected_cost(case, people)).sum(),
            team_model,
            deciders,
            assignments: cases.ids.into_iter().enumerate().map(assignment).collect(),
            notes,
        })
    }

    const HEADER: &str = "case,decider,decision,expected_cost";

    /// Whether [`Self::write_csv`] wrote the file that starts so.
    pub(crate) fn is_csv(start: &str) -> bool {
        start.lines().next() == Some(Self::HEADER)
    }

    pub(crate) fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut csv = CsvWriter::new(out);
        csv.row(Self::HEADER.split(','))?;
        for Assignment { case, decider, decision, expected_cost } in &self.assignments {
            let decision = decision.as_deref().unwrap_or_default();
            csv.row([case, decider, decision, &format!("{expected_cost:.6}")])?;
        }
        csv.finish()
    }
}

/// The model of the people, at whichever of three sizes best foretells the held-out decisions, and
/// how well it did on them. A large model overfits a short history.
fn learn(
    data: &CaseTable,
    team: &Team,
    inputs: &[Vec<f64>],
    history: &History,
) -> Result<(TeamModel, Option<Quality>)> {
    let past = |&(case, seat, said): &(usize, usize, bool)| {
        let label = data.cases.labels[case];
        PastDecision {
            case,
            seat,
            was_right: Target::new(said == label, label, team.false_positive_cost),
        }
    };
    let all: Vec<_> = history.decisions.iter().map(past).collect();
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

fn warnings(people: &[Decider], quality: Option<Quality>) -> Vec<Note> {
    let is_new = |it: &&Decider| {
        it.assigned > 0 && it.past.as_ref().is_some_and(|past| past.cases < FEW_DECISIONS)
    };
    let new: Vec<_> = people.iter().filter(is_new).map(|person| &person.name).collect();
    let few = (!new.is_empty()).then(|| {
        let message = format!(
            "Fewer than {FEW_DECISIONS} past decisions are known for {}, which is too few to tell how \
             they differ from the others.",
            listed(new, 8)
        );
        Note::new("few_decisions", message)
    });
    let weak = quality.and_then(|it| it.auc).filter(|&auc| auc < WEAK_AUC).map(|_| {
        let message = "The model can hardly tell when a person will be right, so it has little reason \
                       to give a case to one person and not to another.";
        Note::new("weak_team_model", message)
    });
    few.into_iter().chain(weak).collect()
}
