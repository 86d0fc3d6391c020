//! An escalator behind JSON lines, whose state is on disk before each answer leaves.

use std::fs::{File, OpenOptions, TryLockError};
use std::io::{self, BufRead, Read, Write};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::{Value, json};

use super::escalator::Escalator;
use super::policy::Settings;
use super::state::{Event, line};
use crate::error::{Error, Result};
use crate::files;

const MAX_LINE_BYTES: u64 = 1 << 20;
const SHAPES: &str =
    r#"send {"id": "a1", "probability": 0.9, "features": [1.5, 0]} or {"id": "a1", "label": 1}"#;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Request {
    id: Value,
    probability: Option<f64>,
    features: Option<Vec<f64>>,
    label: Option<Value>,
}

pub(crate) struct Live {
    escalator: Escalator,
    path: PathBuf,
    journal: File,
    /// The file that the journal replaced. Its lock keeps out a run that opened it just before.
    _replaced: File,
}

impl Live {
    /// Opens or starts a state. `choose` is given the saved settings, if any, and returns those to
    /// use or refuses.
    pub(crate) fn open(
        path: &Path,
        choose: impl FnOnce(Option<Settings>) -> Result<Settings>,
    ) -> Result<Self> {
        let mut file = lock(path)?;
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).map_err(|cause| unusable(path, &cause))?;
        // A kill can tear the last line. Its answer never left, so it is dropped.
        let whole =
            bytes.iter().rposition(|&byte| byte == b'\n').map_or(bytes.len(), |end| end + 1);
        let escalator = if bytes.is_empty() {
            Escalator::new(choose(None)?)?
        } else {
            let saved = Escalator::restore(&String::from_utf8_lossy(&bytes[..whole]));
            let escalator = saved.map_err(|error| error.in_file(path.display()))?;
            choose(Some(escalator.settings())).map_err(|error| error.in_file(path.display()))?;
            escalator
        };
        let journal = compact(path, &file, &escalator)?;
        Ok(Self { escalator, path: path.into(), journal, _replaced: file })
    }

    /// One line on where the state stands.
    pub(crate) fn summary(&self) -> String {
        let Settings { policy, tolerance, .. } = self.escalator.settings();
        format!(
            "{} ({}) at tolerance {tolerance}. Cases so far: {}; queried: {}; waiting for a label: {}.",
            policy.name(),
            super::text::standing(policy),
            self.escalator.arrivals,
            self.escalator.queried(),
            self.escalator.waiting().len(),
        )
    }

    /// Answers each line of `input` until it ends or nobody listens. A bad line is answered with
    /// an error, and `refused` hears of it.
    pub(crate) fn serve(
        &mut self,
        mut input: impl BufRead,
        mut output: impl Write,
        mut refused: impl FnMut(&Error),
    ) -> Result<()> {
        let mut bytes = Vec::new();
        for number in 1.. {
            bytes.clear();
            let read = input.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes);
            let read =
                read.map_err(|cause| Error::new(format!("cannot read the input: {cause}")))?;
            if read == 0 {
                break;
            }
            if read as u64 == MAX_LINE_BYTES && !bytes.ends_with(b"\n") {
                return Err(Error::new("the line is longer than 1 MiB")
                    .at_line(number)
                    .fix(SHAPES));
            }
            let request = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes).trim_ascii();
            if request.is_empty() {
                continue;
            }
            let before = (self.escalator.arrivals, self.escalator.history.len());
            let answer = self.answer(request).unwrap_or_else(|error| {
                let error = error.at_line(number);
                refused(&error);
                let sent: Value = serde_json::from_slice(request).unwrap_or_default();
                json!({ "id": sent.get("id"), "error": error.to_string() })
            });
            self.record(before)?;
            match output.write_all(line(&answer).as_bytes()).and_then(|()| output.flush()) {
                Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => break,
                Err(cause) => return Err(Error::new(format!("cannot write the answer: {cause}"))),
                Ok(()) => {}
            }
        }
        compact(&self.path, &self.journal, &self.escalator).map(drop)
    }

    fn answer(&mut self, line: &[u8]) -> Result<Value> {
        let request: Request = serde_json::from_slice(line).map_err(|cause| {
            let cause = cause.to_string();
            Error::new(cause.split(" at line ").next().unwrap_or(&cause)).fix(SHAPES)
        })?;
        let id = match &request.id {
            Value::String(id) => id.clone(),
            Value::Number(id) => id.to_string(),
            _ => return Err(Error::new("the id is neither text nor a number").fix(SHAPES)),
        };
        match (request.probability, request.features, request.label) {
            (Some(probability), features, None) => {
                let decision =
                    self.escalator.decide(&id, probability, &features.unwrap_or_default())?;
                let policy = self.escalator.settings().policy;
                Ok(json!({
                    "id": request.id,
                    "query": decision.query,
                    "prediction": u8::from(decision.prediction),
                    "confidence": decision.confidence,
                    "guarantee": policy.guarantee(),
                }))
            }
            (None, None, Some(label)) => {
                self.escalator.observe(&id, read_label(&label)?)?;
                Ok(json!({ "id": request.id, "observed": true }))
            }
            _ => Err(Error::new("a line holds either a case or a label").fix(SHAPES)),
        }
    }

    /// Appends what has happened since there were so many arrivals and events.
    fn record(&mut self, (arrivals, events): (u64, usize)) -> Result<()> {
        let text = match (self.escalator.history.get(events), &self.escalator.accepted) {
            (Some(event), _) => line(event),
            (None, Some((case, _))) if case.arrival == arrivals => {
                line(&Event::Accepted(case.clone()))
            }
            _ => return Ok(()),
        };
        self.journal.write_all(text.as_bytes()).map_err(|cause| unusable(&self.path, &cause))
    }
}

fn read_label(label: &Value) -> Result<bool> {
    match (label.as_bool(), label.as_f64()) {
        (Some(label), _) => Ok(label),
        (_, Some(1.0)) => Ok(true),
        (_, Some(0.0 | -1.0)) => Ok(false),
        _ => Err(Error::new(format!("{label} is not a label")).fix("send 1, 0, true or false")),
    }
}

/// Replaces `old` by a file without the cases that were accepted, and opens that.
fn compact(path: &Path, old: &File, escalator: &Escalator) -> Result<File> {
    files::write(path, escalator.save())?;
    let new = lock(path)?;
    // The state holds users' cases, so permissions that they tightened stay tight.
    let kept = old.metadata().and_then(|old| new.set_permissions(old.permissions()));
    kept.map(|()| new).map_err(|cause| unusable(path, &cause))
}

/// Opens the file for reading and appending, and keeps other runs out of it.
fn lock(path: &Path) -> Result<File> {
    if path.metadata().is_ok_and(|found| !found.is_file()) {
        return Err(unusable(path, &io::Error::other("it is not a plain file")));
    }
    let opened = OpenOptions::new().read(true).append(true).create(true).open(path);
    let file = opened.map_err(|cause| unusable(path, &cause))?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => Err(Error::new("another run is using this state")
            .in_file(path.display())
            .fix("stop that run, or give this one a state of its own")),
        Err(TryLockError::Error(cause)) => Err(unusable(path, &cause)),
    }
}

fn unusable(path: &Path, cause: &io::Error) -> Error {
    Error::new(format!("cannot keep the state here: {cause}"))
        .in_file(path.display())
        .fix("name a file in a folder that exists, can be written to and has room")
}
