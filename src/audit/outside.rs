//! Methods in other programs: what they are sent, and what they answer.

use serde::Deserialize;
use serde_json::{Value, json};

use super::{IntervalCheck, MethodAnswer, MethodInput, Programs, SimulatedStudy, small_seed};

/// Both bounds must be present, and null together for a study without an interval.
#[derive(Deserialize)]
struct Reply {
    #[serde(deserialize_with = "Option::deserialize")]
    lower: Option<f64>,
    #[serde(deserialize_with = "Option::deserialize")]
    upper: Option<f64>,
    estimate: Option<f64>,
    se: Option<f64>,
}

/// An error completes the sentence "the method …".
pub(super) fn ask(
    programs: &Programs,
    check: &IntervalCheck,
    study: &SimulatedStudy,
) -> Result<Option<MethodAnswer>, String> {
    let command = check.command.as_deref().unwrap_or_default();
    programs.ask(command, check.timeout, &question(study, check.input), interpret)
}

fn question(study: &SimulatedStudy, input: Option<MethodInput>) -> Value {
    let SimulatedStudy { confidence, gains, seed, .. } = study;
    let mut question =
        json!({ "confidence": confidence, "gains": gains, "seed": small_seed(*seed) });
    if let (Some(table), Some(MethodInput::Rows)) = (&study.rows, input) {
        let columns: Vec<_> = table.typed().collect();
        let count = columns.iter().map(|(_, cells)| cells.len()).min().unwrap_or(0);
        let row = |row: usize| -> Value {
            columns.iter().map(|(name, cells)| (*name, cells[row].clone())).collect()
        };
        question["rows"] = (0..count).map(row).collect();
    }
    question
}

fn interpret(line: &[u8]) -> Result<Option<MethodAnswer>, String> {
    let answer = match serde_json::from_slice(line) {
        Ok(Reply { lower: None, upper: None, .. }) => return Ok(None),
        Ok(Reply { lower: Some(lower), upper: Some(upper), estimate, se }) => {
            Some(MethodAnswer { lower, upper, estimate, se })
        }
        _ => None,
    };
    answer.filter(MethodAnswer::is_sound).map(Some).ok_or_else(|| "is no interval".into())
}
