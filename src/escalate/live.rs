//! An escalator behind JSON lines, whose state is on disk before each answer leaves.
//!
//! The lines that are waiting form a batch, which is synced once and then answered.

use std::collections::HashMap;
use std::fs::{File, OpenOptions};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Number, Value, json};

use super::escalator::{Decision, Escalator};
use super::policy::{Policy, Settings};
use super::state::{Arrival, Event, Resumed, line};
use crate::base::encoding::decode;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::files::{self, FolderLock};

const MAX_LINE_BYTES: u64 = 1 << 20;
const SHAPES: &str =
    r#"send {"id": "a1", "probability": 0.9, "features": [1.5, 0]} or {"id": "a1", "label": 1}"#;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Request {
    id: Box<RawValue>,
    probability: Option<f64>,
    features: Option<Vec<f64>>,
    label: Option<Value>,
}

/// As much of a line as its answer repeats, even when the rest is refused.
#[derive(Default, Deserialize)]
struct Sender {
    id: Option<Box<RawValue>>,
}

#[derive(Serialize)]
struct Reply {
    id: Option<Box<RawValue>>,
    #[serde(flatten)]
    outcome: Value,
}

/// What has been worked out since the last sync.
#[derive(Default)]
struct Unsynced {
    first_arrival: Option<u64>,
    steps: String,
    answers: String,
}

pub(crate) struct Live {
    escalator: Escalator,
    rounded_ids_before: u64,
    /// The accepted cases of the last run's last batch, by [`content`]. Until a new case comes,
    /// each may be sent again, and must not be counted twice.
    repeatable: HashMap<String, Decision>,
    /// The first arrival of that batch.
    repeatable_batch: u64,
    batch: Unsynced,
    path: PathBuf,
    journal: File,
    _lock: FolderLock,
}

impl Live {
    /// Opens or starts a state. `choose` is given the saved settings, if any, and returns those to
    /// use or refuses.
    pub(crate) fn open(
        path: &Path,
        choose: impl FnOnce(Option<Settings>) -> Result<Settings>,
    ) -> Result<Self> {
        // Windows replaces no file that is open, so each is closed first.
        drop(open_journal(path)?);
        let in_use = Error::new("another run is using this state")
            .fix("stop that run, or give this one a state of its own");
        let _lock = FolderLock::beside(path, in_use)?;
        let bytes = std::fs::read(path).map_err(|cause| unusable(path, &cause))?;
        let Resumed { escalator, rounded_ids_before, last_batch, batch, text } = if bytes.is_empty()
        {
            Resumed::start(choose(None)?)?
        } else {
            let saved = Resumed::of_file(&bytes).map_err(|error| error.in_file(path.display()))?;
            choose(Some(saved.escalator.settings()))
                .map_err(|error| error.in_file(path.display()))?;
            saved
        };
        files::write(path, text)?;
        let by_content = |(case, decision): &(Arrival, Decision)| {
            (content(&case.id, case.probability, &case.features), *decision)
        };
        Ok(Self {
            escalator,
            rounded_ids_before,
            repeatable: last_batch.iter().map(by_content).collect(),
            repeatable_batch: batch,
            batch: Unsynced::default(),
            path: path.into(),
            journal: open_journal(path)?,
            _lock,
        })
    }

    /// Where the state stands, for a person to read.
    pub(crate) fn summary(&self) -> String {
        let Settings { policy, tolerance, .. } = self.escalator.settings();
        let warning = self.escalator.drift_warning().map(|warning| format!(" {warning}"));
        let is_loose = policy == Policy::TrackingSe && !self.escalator.has_account;
        let loose = " This state has no account, so its risk may be above the tolerance. A new state has one.";
        format!(
            "The policy is {} ({}), at a tolerance of {tolerance}. Cases so far: {}; queried: {}; waiting for a label: {}.{}{}",
            policy.name(),
            policy.standing(),
            self.escalator.arrivals,
            self.escalator.queried(),
            self.escalator.waiting().len(),
            if is_loose { loose } else { "" },
            warning.unwrap_or_default(),
        )
    }

    /// Answers each line of `input` until it ends or nobody listens. A bad line is answered with
    /// an error, and `refused` hears of it.
    pub(crate) fn serve(
        mut self,
        input: impl Read,
        mut output: impl Write,
        mut refused: impl FnMut(&Error),
    ) -> Result<()> {
        let mut input = BufReader::with_capacity(MAX_LINE_BYTES as usize, input);
        let mut bytes = Vec::new();
        for number in 1.. {
            // The sender may be waiting for these answers before it finishes its next line.
            if !input.buffer().contains(&b'\n') {
                let answers = self.sync()?;
                match output.write_all(answers.as_bytes()).and_then(|()| output.flush()) {
                    // The batch stays in the state, since its lines will be sent again.
                    Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => return Ok(()),
                    Err(cause) => {
                        return Err(Error::new(format!("cannot write the answer: {cause}"))
                            .of_kind(ErrorKind::Io));
                    }
                    Ok(()) => {}
                }
            }
            bytes.clear();
            let read = input.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes);
            let read = read.map_err(|cause| {
                Error::new(format!("cannot read the input: {cause}")).of_kind(ErrorKind::Io)
            })?;
            if read == 0 {
                break;
            }
            if read as u64 == MAX_LINE_BYTES && !bytes.ends_with(b"\n") {
                return Err(Error::new("the line is longer than 1 MiB")
                    .at_line(number)
                    .fix(SHAPES));
            }
            let text = decode(&bytes);
            let request = text.as_ref().map_or(&bytes[..], |text| text.trim_ascii().as_bytes());
            if request.is_empty() {
                continue;
            }
            let before = (self.escalator.arrivals, self.escalator.history.len());
            let checked = text
                .as_ref()
                .map_err(|_| Error::new("this is not UTF-8 text").fix("send each line as UTF-8"));
            let outcome = checked.and_then(|_| self.answer(request)).unwrap_or_else(|error| {
                let error = error.at_line(number);
                refused(&error);
                json!({ "error": error.to_string() })
            });
            self.record(before);
            let Sender { id } = serde_json::from_slice(request).unwrap_or_default();
            self.batch.answers += &line(&Reply { id, outcome });
        }
        if !self.repeatable.is_empty() {
            return Ok(());
        }
        // Every line has its answer, so the accepted cases need not be kept.
        drop(self.journal);
        files::write(&self.path, self.escalator.save_with(Some(self.rounded_ids_before)))
    }

    fn answer(&mut self, line: &[u8]) -> Result<Value> {
        let request: Request = serde_json::from_slice(line).map_err(|cause| {
            let cause = cause.to_string();
            Error::new(cause.split(" at line ").next().unwrap_or(&cause)).fix(SHAPES)
        })?;
        let id = self.stored_id(&request)?;
        let policy = self.escalator.settings().policy;
        let mut answer = match (request.probability, request.features, request.label) {
            (Some(probability), features, None) => {
                let decision = self.decide(&id, probability, &features.unwrap_or_default())?;
                json!({
                    "query": decision.query,
                    "prediction": u8::from(decision.prediction),
                    "confidence": decision.confidence,
                    "guarantee": policy.guarantee(),
                    "assumes": policy.assumes(),
                })
            }
            (None, None, Some(label)) => {
                self.escalator.observe(&id, read_label(&label)?)?;
                json!({ "observed": true })
            }
            _ => return Err(Error::new("a line must hold either a case or a label").fix(SHAPES)),
        };
        if let Some(warning) = self.escalator.drift_warning() {
            answer["warning"] = warning.into();
        }
        Ok(answer)
    }

    fn decide(&mut self, id: &str, probability: f64, features: &[f64]) -> Result<Decision> {
        let Some(&decision) = self.repeatable.get(&content(id, probability, features)) else {
            return self.escalator.decide(id, probability, features);
        };
        // This answer can be lost again, so the new cases that leave with it join the old batch.
        self.batch.first_arrival = Some(self.repeatable_batch);
        Ok(decision)
    }

    /// The id as it was written, unless the request is about a case whose id was stored rounded.
    fn stored_id(&self, request: &Request) -> Result<String> {
        let written = request.id.get();
        if !written.starts_with(|first: char| first == '-' || first.is_ascii_digit()) {
            return serde_json::from_str(written)
                .map_err(|_| Error::new("the id is neither text nor a number").fix(SHAPES));
        }
        let rounded = written.parse::<Number>().map_or(written.into(), |id| id.to_string());
        let accepted = self.escalator.accepted.as_ref().map(|(case, _)| case);
        let is_meant = |case: &&Arrival| {
            let features = request.features.as_deref().unwrap_or_default();
            case.arrival < self.rounded_ids_before
                && case.id == rounded
                && request.probability.is_none_or(|probability| {
                    probability == case.probability && features == case.features
                })
        };
        let case = self.escalator.queried_case(&rounded).or(accepted).filter(is_meant);
        let is_rounded = case.is_some() && self.escalator.queried_case(written).is_none();
        Ok(if is_rounded { rounded } else { written.into() })
    }

    /// Adds to the batch what has happened since there were so many arrivals and events.
    fn record(&mut self, (arrivals, events): (u64, usize)) {
        let mut event = match (self.escalator.history.get(events), &self.escalator.accepted) {
            (Some(event), _) => event.clone(),
            (None, Some((case, _))) if case.arrival == arrivals => Event::Accepted(case.clone()),
            _ => return,
        };
        if let Event::Case(case) | Event::Accepted(case) = &mut event {
            case.batch = self.batch.first_arrival;
            self.batch.first_arrival.get_or_insert(case.arrival);
            self.repeatable.clear();
        }
        self.batch.steps += &line(&event);
    }

    /// Puts the batch's steps on disk, and only then gives its answers.
    fn sync(&mut self) -> Result<String> {
        let Unsynced { steps, answers, .. } = std::mem::take(&mut self.batch);
        if !steps.is_empty() {
            let written = self.journal.write_all(steps.as_bytes());
            let synced = written.and_then(|()| self.journal.sync_data());
            synced.map_err(|cause| unusable(&self.path, &cause))?;
        }
        Ok(answers)
    }
}

/// All that makes two cases the same, as a key.
fn content(id: &str, probability: f64, features: &[f64]) -> String {
    line(&(id, probability, features))
}

fn read_label(label: &Value) -> Result<bool> {
    match (label.as_bool(), label.as_f64()) {
        (Some(label), _) => Ok(label),
        (_, Some(1.0)) => Ok(true),
        (_, Some(0.0 | -1.0)) => Ok(false),
        _ => Err(Error::new(format!("{label} is not a label")).fix("send 1, 0, true or false")),
    }
}

fn open_journal(path: &Path) -> Result<File> {
    if files::is_stream(path) {
        return Err(unusable(path, &io::Error::other("it is not a plain file")));
    }
    OpenOptions::new().append(true).create(true).open(path).map_err(|cause| unusable(path, &cause))
}

fn unusable(path: &Path, cause: &io::Error) -> Error {
    Error::new(format!("cannot keep the state here: {cause}"))
        .in_file(path.display())
        .fix("name a file in a folder that exists, can be written to and has room")
}
