//! Methods in other programs: what they are sent, and what they answer.

use serde_json::{Value, json};

use crate::audit::{
    IntervalCheck, MethodAnswer, MethodInput, Programs, SimulatedStudy, small_seed,
};

/// An error completes the sentence "the method …".
pub(in crate::audit) fn ask(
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
    read(line).ok_or("is no interval").and_then(MethodAnswer::checked).map_err(Into::into)
}

/// Both bounds must be present, and a null counts as NaN.
fn read(line: &[u8]) -> Option<MethodAnswer> {
    // Python's `json` writes these two words bare, which JSON does not allow.
    let mended =
        || String::from_utf8_lossy(line).replace("NaN", "null").replace("Infinity", "1e308");
    let reply: Value =
        serde_json::from_slice(line).or_else(|_| serde_json::from_str(&mended())).ok()?;
    let reply = unboxed(&reply);
    let optional = |name: &str| Some(Some(number(&reply[name])?).filter(|it| !it.is_nan()));
    let (lower, upper) = (number(reply.get("lower")?)?, number(reply.get("upper")?)?);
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
