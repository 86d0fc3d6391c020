//! All that routing needs of the past cases, in a form that can be saved.

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use sha2::{Digest, Sha256};

use super::inputs::Inputs;
use super::models::{Models, Past};
use crate::base::error::{Error, Result};
use crate::base::note::Note;
use crate::defer::track_record::TrackRecord;

const KIND: &str = "router";
const VERSION: u32 = 1;

/// What past decisions show about who decides which cases well.
#[derive(Serialize, Deserialize)]
pub struct Router {
    /// The name of the table of past cases.
    pub(super) source: String,
    pub(super) inputs: Inputs,
    /// The negative label and the positive one.
    pub(super) labels: [String; 2],
    pub(super) people: Vec<String>,
    /// Of each person, and then of the classifier.
    pub(super) records: Vec<Option<TrackRecord>>,
    /// The share of the cases that people take if no capacity is given.
    pub(super) share: f64,
    pub(super) notes: Vec<Note>,
    pub(super) models: Models,
}

#[derive(Serialize, Deserialize)]
struct Saved {
    schema: u32,
    kind: String,
    /// Of the text of `router`. A tree that was damaged could send a case anywhere.
    sha256: String,
    router: Box<RawValue>,
}

impl Router {
    pub(crate) fn of(past: &Past) -> Result<Self> {
        let (Past { data, history, team, .. }, cost) = (past, past.team.false_positive_cost);
        let record = |place| {
            let own = history.decisions.iter().filter(|it| it.1 == place);
            Some(TrackRecord::of(own.map(|&(case, _, said)| (data.cases.labels[case], said)), cost))
        };
        Ok(Self {
            source: data.name.clone(),
            inputs: Inputs::of(data, team.roles.id.clone()),
            labels: data.label_names.clone(),
            people: history.people.clone(),
            records: (0..history.people.len())
                .map(record)
                .chain([data.record_of_classifier(cost)])
                .collect(),
            share: team.testing[0].share_of_people(history.people.len()),
            notes: data.notes.clone(),
            models: past.learn(&Vec::from_iter(0..data.ids.len()))?,
        })
    }

    /// The whole model as versioned JSON. It names the people and the categories, and holds no case.
    pub fn save(&self) -> String {
        let router = serde_json::value::to_raw_value(self).expect("plain data always serialises");
        let saved = Saved {
            schema: VERSION,
            kind: KIND.into(),
            sha256: hex::encode(Sha256::digest(router.get())),
            router,
        };
        serde_json::to_string(&saved).expect("plain data always serialises")
    }

    /// A router that routes exactly as the saved one did.
    pub fn restore(saved: &str) -> Result<Self> {
        let damaged = || {
            Error::new("this is no saved router, or it was changed")
                .fix("use the file as it was saved, or fit the router again")
        };
        let saved = serde_json::from_str::<Saved>(saved)
            .ok()
            .filter(|it| it.kind == KIND)
            .ok_or_else(damaged)?;
        if saved.schema > VERSION {
            return Err(
                Error::new("the router is in the format of a later release").fix("upgrade aided")
            );
        }
        let is_whole = saved.sha256 == hex::encode(Sha256::digest(saved.router.get()));
        is_whole
            .then(|| serde_json::from_str(saved.router.get()).ok())
            .flatten()
            .ok_or_else(damaged)
    }
}

impl std::fmt::Debug for Router {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Router").field("people", &self.people).finish_non_exhaustive()
    }
}
