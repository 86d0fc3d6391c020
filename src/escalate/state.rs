//! The saved state: JSON lines that hold the settings, then what the rule has learned from.
//!
//! Restoring replays those lines. So a live run can append one line for each step, and no file can
//! put the model in a state that cases and labels could not.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::escalator::{Decision, Escalator};
use super::policy::Settings;
use crate::base::encoding::decode;
use crate::base::error::{Error, Result};

const KIND: &str = "escalation_state";
/// Rises whenever the same lines would be read, or decided, otherwise than before.
const VERSION: u32 = 2;
/// In this version `tracking_se` has no account. Such a state keeps its version.
const WITHOUT_ACCOUNT: u32 = 1;
/// Far beyond any real stream, and far from overflow.
const MAX_ARRIVALS: u64 = 1 << 53;

#[derive(Serialize, Deserialize)]
struct StateHeader<T> {
    schema: u32,
    kind: String,
    settings: T,
    /// The cases before this arrival have numeric ids that went through a float. A state without
    /// the field has such ids throughout.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    rounded_ids_before: Option<u64>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Arrival {
    /// How many cases came before it.
    pub arrival: u64,
    pub id: String,
    pub probability: f64,
    pub features: Vec<f64>,
    /// The first arrival of the batch that it was answered with, if that is an earlier one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub batch: Option<u64>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Event {
    /// A case that was queried.
    Case(Arrival),
    /// A case that was not. Only the latest matters.
    Accepted(Arrival),
    Label {
        id: String,
        label: bool,
        /// How many cases came before it.
        arrivals: u64,
    },
}

impl Event {
    pub fn case(&self) -> Option<&Arrival> {
        match self {
            Self::Case(case) | Self::Accepted(case) => Some(case),
            Self::Label { .. } => None,
        }
    }
}

/// A state as a live run takes it up.
pub(super) struct Resumed {
    pub escalator: Escalator,
    pub rounded_ids_before: u64,
    /// The accepted cases of the last batch, whose answers may never have left.
    pub last_batch: Vec<(Arrival, Decision)>,
    /// The first arrival of the last batch.
    pub batch: u64,
    /// The state without the accepted cases of earlier batches.
    pub text: String,
}

impl Resumed {
    pub fn start(settings: Settings) -> Result<Self> {
        let escalator = Escalator::new(settings)?;
        let text = escalator.header(Some(0));
        Ok(Self { escalator, rounded_ids_before: 0, last_batch: Vec::new(), batch: 0, text })
    }

    pub fn of_file(bytes: &[u8]) -> Result<Self> {
        // A kill can tear the last line. Its answer never left, so it is dropped.
        let whole =
            bytes.iter().rposition(|&byte| byte == b'\n').map_or(bytes.len(), |end| end + 1);
        Self::read(&decode(&bytes[..whole])?)
    }

    pub fn read(saved: &str) -> Result<Self> {
        let mut lines = saved.lines();
        let (mut escalator, rounded_ids_before) =
            read_header(lines.next().unwrap_or("")).map_err(|error| error.at_line(1))?;
        let (mut batch, mut last_batch, mut dropped) = (0, Vec::new(), HashSet::new());
        for (number, line) in (2..).zip(lines.clone()) {
            let event = serde_json::from_str::<Event>(line).ok();
            let event = event.filter(|event| escalator.replay(event).is_some());
            let event = event.ok_or_else(|| damaged().at_line(number))?;
            let Some(case) = event.case() else { continue };
            if case.batch != Some(batch) {
                dropped.extend(last_batch.drain(..).map(|(number, _)| number));
                batch = case.batch.unwrap_or(case.arrival);
            }
            last_batch.extend(escalator.accepted.clone().map(|accepted| (number, accepted)));
        }
        let rounded_ids_before = rounded_ids_before.unwrap_or(escalator.arrivals);
        let mut text = escalator.header(Some(rounded_ids_before));
        let kept = (2..).zip(lines).filter(|(number, _)| !dropped.contains(number));
        text.extend(kept.flat_map(|(_, line)| [line, "\n"]));
        let last_batch = last_batch.into_iter().map(|(_, accepted)| accepted).collect();
        Ok(Self { escalator, rounded_ids_before, last_batch, batch, text })
    }
}

pub(super) fn line(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("plain data always serialises") + "\n"
}

impl Escalator {
    fn header(&self, rounded_ids_before: Option<u64>) -> String {
        let schema = if self.has_account { VERSION } else { WITHOUT_ACCOUNT };
        line(&StateHeader {
            schema,
            kind: KIND.into(),
            settings: self.settings(),
            rounded_ids_before,
        })
    }

    /// The whole state as versioned JSON lines. It holds the id and features of every queried case.
    pub fn save(&self) -> String {
        self.save_with(None)
    }

    pub(super) fn save_with(&self, rounded_ids_before: Option<u64>) -> String {
        let mut text = self.header(rounded_ids_before);
        // The latest accepted case goes before the labels that followed it, as they move the model.
        let followed = |event: &&Event| matches!(event, Event::Label { arrivals, .. } if *arrivals == self.arrivals);
        let late = self.history.iter().rev().take_while(followed).count();
        let (before, after) = self.history.split_at(self.history.len() - late);
        let accepted = self.accepted.as_ref().map(|(case, _)| Event::Accepted(case.clone()));
        text.extend(before.iter().chain(&accepted).chain(after).map(line));
        text
    }

    /// An escalator that goes on exactly as the saved one would have.
    ///
    /// # Errors
    /// If the text is not a state, is damaged, or was saved in a format that this release lacks.
    pub fn restore(saved: &str) -> Result<Self> {
        Ok(Resumed::read(saved)?.escalator)
    }

    /// Fails unless the event can follow those before it, and is decided as it was.
    fn replay(&mut self, event: &Event) -> Option<()> {
        let (Event::Case(Arrival { arrival: before, .. })
        | Event::Accepted(Arrival { arrival: before, .. })
        | Event::Label { arrivals: before, .. }) = *event;
        if !(self.arrivals..MAX_ARRIVALS).contains(&before) {
            return None;
        }
        self.arrivals = before;
        match event {
            Event::Label { id, label, .. } => self.observe(id, *label).ok(),
            Event::Case(case) | Event::Accepted(case) => {
                // Cases between the two may be left out, so this is no repeat of the last.
                self.accepted = None;
                let decision = self.decide(&case.id, case.probability, &case.features).ok()?;
                let as_before = decision.query == matches!(event, Event::Case(_));
                (as_before && self.arrivals > before).then_some(())
            }
        }
    }
}

/// The first line of a state, of whichever version.
fn any_header(line: &str) -> Option<StateHeader<serde_json::Value>> {
    serde_json::from_str::<StateHeader<_>>(line).ok().filter(|header| header.kind == KIND)
}

/// Whether a file that starts with these bytes is a state.
pub(super) fn is_state(start: &[u8]) -> bool {
    let first_line = start.split(|&byte| byte == b'\n').next().unwrap_or_default();
    decode(first_line).is_ok_and(|line| any_header(&line).is_some())
}

fn read_header(line: &str) -> Result<(Escalator, Option<u64>)> {
    let Some(header) = any_header(line) else {
        return Err(Error::new("this is not a saved escalation state").fix(
            "name a state that `aided escalate --live` wrote, or a file that does not exist",
        ));
    };
    if ![WITHOUT_ACCOUNT, VERSION].contains(&header.schema) {
        let found = header.schema;
        return Err(Error::new(format!(
            "the state has version {found}, and this reads up to {VERSION}"
        ))
        .fix("use the release of aided that wrote it, or start a new state"));
    }
    let settings = serde_json::from_value(header.settings).map_err(|_| damaged())?;
    Ok((Escalator::with_account(settings, header.schema == VERSION)?, header.rounded_ids_before))
}

fn damaged() -> Error {
    Error::new("the state is damaged: this line cannot follow those before it")
        .fix("go back to a copy, or start a new state")
}

#[cfg(test)]
mod tests {
    use std::collections::VecDeque;

    use aided_core::Seed;
    use aided_sim::streams::Stream;

    use super::super::Policy;
    use super::*;

    #[test]
    fn every_policy_goes_on_after_a_restore_as_if_unbroken_with_labels_that_come_late() {
        let cases = Stream::Regional.draw(860, &mut Seed::new(2).stream(0));
        for policy in Policy::ALL {
            let run = |stops: &[usize]| {
                let settings = Settings { policy, preparation: 80, seed: 1, ..Settings::new(0.2) };
                let mut escalator = Escalator::new(settings).unwrap();
                let (mut decisions, mut waiting) = (Vec::new(), VecDeque::new());
                for case in 0..cases.labels.len() {
                    let decide = |escalator: &mut Escalator| {
                        let features = cases.features_of(case);
                        escalator.decide(&case.to_string(), cases.probabilities[case], features)
                    };
                    let decision = decide(&mut escalator).unwrap();
                    waiting.extend(decision.query.then_some(case));
                    if let Some(old) = waiting.front().copied().filter(|old| old + 7 <= case) {
                        escalator.observe(&old.to_string(), cases.labels[old]).unwrap();
                        waiting.pop_front();
                    }
                    if stops.contains(&case) {
                        escalator = Escalator::restore(&escalator.save()).unwrap();
                        assert_eq!(decide(&mut escalator), Ok(decision));
                    }
                    decisions.push(decision);
                }
                (decisions, escalator.save())
            };
            assert!(run(&[]) == run(&[0, 199, 340, 399, 520, 799, 810]), "{policy:?}");
        }
    }

    /// A saved state is replayed, so a change to these bits on any machine needs a new `VERSION`.
    #[test]
    fn seeded_decisions_are_pinned() {
        let last_confidence = |policy| {
            let mut escalator =
                Escalator::new(Settings { policy, seed: 1, ..Settings::new(0.1) }).unwrap();
            let decide = |case: u32| {
                let (id, x) = (case.to_string(), f64::from(case * 37 % 101));
                let decision = escalator.decide(&id, x / 100.0, &[x, f64::from(case % 7)]).unwrap();
                if decision.query {
                    escalator.observe(&id, x + f64::from(case % 13) > 60.0).unwrap();
                }
                decision.confidence
            };
            (0..320).map(decide).fold(0.0, |_, latest| latest)
        };
        assert_eq!(
            [Policy::RenewedSe, Policy::AdaptiveCare].map(last_confidence),
            [0.9965394601718451, 0.9833046329952604]
        );
    }

    #[test]
    fn a_label_that_has_not_come_never_opens_the_gate_wider() {
        let cases = Stream::Regional.draw(400, &mut Seed::new(4).stream(0));
        let accepted = |answered: fn(usize) -> bool| -> Vec<usize> {
            let settings = Settings { policy: Policy::RenewedSe, seed: 1, ..Settings::new(0.05) };
            let mut escalator = Escalator::new(settings).unwrap();
            let mut accepts = |&case: &usize| {
                let (id, features) = (case.to_string(), cases.features_of(case));
                let query =
                    escalator.decide(&id, cases.probabilities[case], features).unwrap().query;
                if query && answered(case) {
                    escalator.observe(&id, cases.labels[case]).unwrap();
                }
                !query
            };
            (0..400).filter(&mut accepts).collect()
        };
        let (prompt, slow) = (accepted(|_| true), accepted(|case| case < 200 || case % 4 > 0));
        assert!(!slow.is_empty() && slow.len() < prompt.len());
        assert!(slow.iter().all(|case| prompt.contains(case)));
    }
}
