//! Giving new cases to real people and a classifier, by what their past decisions show.

mod capacities;
mod history;
mod inputs;
mod models;
mod router;
mod saving;

use std::io::{self, Write};

use serde::Serialize;

pub(crate) use self::models::Past;
use self::models::Route;
pub use self::router::Router;
pub(crate) use self::saving::Saving;
use super::model::Quality;
use super::staffed::CLASSIFIER;
use super::team::Team;
use super::track_record::TrackRecord;
use crate::base::SCHEMA;
use crate::base::error::Result;
use crate::base::note::Note;
use crate::base::spreadsheet::CsvWriter;
use crate::interval::Confidence;
use crate::table::{Table, listed};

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
    pub is_dealt_by_lot: bool,
    pub confidence: Confidence,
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
    /// What the new cases would cost, and what they would if the classifier took all.
    pub expected_cost: Option<f64>,
    pub expected_cost_model_only: Option<f64>,
    pub saving: Option<Saving>,
    /// Why those three are not known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<&'static str>,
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
        team: Team,
        choices: &RouteChoices<'_>,
    ) -> Result<Self> {
        let past = Past::read(past, team, [choices.expert, choices.decision])?;
        let routing = Self::by(&Router::of(&past)?, new, choices.capacities)?;
        let capacities = Vec::from_iter(routing.deciders.iter().map(|it| it.capacity));
        let saving = Saving::of(
            &past,
            (routing.assignments.len(), &capacities),
            choices.is_dealt_by_lot,
            choices.confidence,
        )?;
        let measured = saving.as_ref().ok();
        Ok(Self {
            expected_cost: measured.map(|it| (it.alone - it.estimate).max(0.0)),
            expected_cost_model_only: measured.map(|it| it.alone),
            reason: saving.as_ref().err().copied(),
            saving: saving.ok(),
            ..routing
        })
    }

    /// It has no saving, which takes the past cases to measure.
    pub(crate) fn by(router: &Router, new: &Table, capacities: &[String]) -> Result<Self> {
        let Router { source, inputs, labels, people, records, models, .. } = router;
        let (ids, columns) = inputs.read(new, source)?;
        let capacities = capacities::capacities(capacities, people, ids.len(), router.share)?;
        let routes = models.route(&columns, ids.len(), &capacities);
        let name = |place: usize| people.get(place).map_or(CLASSIFIER, String::as_str).to_owned();
        let decider = |place: usize| Decider {
            name: name(place),
            capacity: capacities[place],
            assigned: routes.iter().filter(|it| it.decider == place).count(),
            past: records[place].clone(),
        };
        let assignment = |(case, route): (String, &Route)| Assignment {
            case,
            decider: name(route.decider),
            decision: (route.decider == people.len())
                .then(|| labels[usize::from(route.classifier_says)].clone()),
            expected_cost: route.expected_cost,
        };
        let deciders: Vec<_> = (0..=people.len()).map(decider).collect();
        let notes =
            [&router.notes, new.notes(), &warnings(&deciders[..people.len()], models.quality)]
                .concat();
        Ok(Self {
            schema: SCHEMA,
            kind: "routing",
            source: source.clone(),
            routed: new.name().into(),
            past_decisions: records[..people.len()].iter().flatten().map(|it| it.cases).sum(),
            score: inputs.score.clone(),
            threshold: inputs.threshold,
            false_positive_cost: models.classifier.false_positive_cost,
            expected_cost: None,
            expected_cost_model_only: None,
            saving: None,
            reason: None,
            team_model: models.quality,
            deciders,
            assignments: ids.into_iter().zip(&routes).map(assignment).collect(),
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
