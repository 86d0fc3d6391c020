//! Methods in other programs: what they are sent, and what they answer.

use serde_json::{Value, json};

use super::own_method::{Reply, failure};
use crate::audit::{
    IntervalCheck, MethodAnswer, MethodInput, Programs, SimulatedStudy, small_seed,
};

/// As [`own_method::ask`](super::own_method::ask).
pub(in crate::audit) fn ask(
    programs: &Programs,
    check: &IntervalCheck,
    studies: &[SimulatedStudy],
    replies: &mut Vec<Reply>,
) -> Result<(), String> {
    let command = check.command.as_deref().unwrap_or_default();
    studies.iter().try_for_each(|study| {
        let question = question(study, check.input);
        programs.ask(command, check.timeout, &question, interpret).map(|it| replies.push(it))
    })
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

fn interpret(line: &[u8]) -> Result<Reply, String> {
    // Python's `json` writes these words bare, which JSON does not allow.
    let mended = || {
        let text = String::from_utf8_lossy(line).replace("NaN", "\"NA\"");
        text.replace("-Infinity", "\"-inf\"").replace("Infinity", "\"inf\"")
    };
    let reply: Value = (serde_json::from_slice(line).or_else(|_| serde_json::from_str(&mended())))
        .map_err(|_| "is no interval")?;
    let reply = unboxed(&reply);
    match unboxed(&reply["error"]) {
        Value::String(message) => Ok(failure(message)),
        _ => Ok(Ok(read(reply).ok_or("is no interval")?.checked()?)),
    }
}

/// Both bounds must be present. Two nulls are no interval, and one leaves its side open.
fn read(reply: &Value) -> Option<MethodAnswer> {
    let optional = |name: &str| Some(Some(number(&reply[name])?).filter(|it| !it.is_nan()));
    let bounds = [reply.get("lower")?, reply.get("upper")?].map(unboxed);
    let (lower, upper) = match (number(bounds[0])?, number(bounds[1])?) {
        (_, upper) if bounds[0].is_null() && !upper.is_nan() => (f64::NEG_INFINITY, upper),
        (lower, _) if bounds[1].is_null() && !lower.is_nan() => (lower, f64::INFINITY),
        both => both,
    };
    Some(MethodAnswer { lower, upper, estimate: optional("estimate")?, se: optional("se")? })
}

/// R's jsonlite writes the numbers that JSON lacks as words, and NULL as an empty object.
fn number(value: &Value) -> Option<f64> {
    match unboxed(value) {
        Value::Null => Some(f64::NAN),
        Value::Object(fields) if fields.is_empty() => Some(f64::NAN),
        Value::String(word) if word == "NA" => Some(f64::NAN),
        Value::String(word) => word.parse().ok().filter(|it: &f64| !it.is_finite()),
        other => other.as_f64(),
    }
}

/// R has no single values, so its jsonlite writes each as a list of one.
pub(crate) fn unboxed(value: &Value) -> &Value {
    match value.as_array().map(Vec::as_slice) {
        Some([only]) => only,
        _ => value,
    }
}
