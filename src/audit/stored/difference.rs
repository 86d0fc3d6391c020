//! Where two JSON documents differ.

use std::fmt;

use serde_json::Value;

/// A side is `None` when it lacks the field.
pub(crate) struct Difference<'a> {
    /// Such as `blocks[0].base.people`.
    pub path: String,
    pub stored: Option<&'a Value>,
    pub fresh: Option<&'a Value>,
}

/// Figures that differ by no more than this, or by this share of their size, are the same. A later
/// version may add up in another order, or solve for a bound in another way.
const TOLERANCE: f64 = 1e-9;

pub(in crate::audit) fn are_close(first: f64, second: f64) -> bool {
    let are_whole = first.fract() == 0.0 && second.fract() == 0.0;
    let allowed = if are_whole { 0.0 } else { TOLERANCE * first.abs().max(1.0) };
    (first - second).abs() <= allowed
}

pub(crate) fn differences<'a>(stored: &'a Value, fresh: &'a Value) -> Vec<Difference<'a>> {
    let mut found = Vec::new();
    compare(String::new(), Some(stored), Some(fresh), &mut found);
    found
}

fn compare<'a>(
    path: String,
    stored: Option<&'a Value>,
    fresh: Option<&'a Value>,
    found: &mut Vec<Difference<'a>>,
) {
    match (stored, fresh) {
        _ if stored == fresh => {}
        (Some(Value::Object(old)), Some(Value::Object(new))) => {
            let dot = if path.is_empty() { "" } else { "." };
            for name in old.keys().chain(new.keys().filter(|name| !old.contains_key(*name))) {
                compare(format!("{path}{dot}{name}"), old.get(name), new.get(name), found);
            }
        }
        (Some(Value::Array(old)), Some(Value::Array(new))) if old.len() == new.len() => {
            for at in 0..old.len() {
                compare(format!("{path}[{at}]"), old.get(at), new.get(at), found);
            }
        }
        // A tool that rewrites JSON may turn 1.0 into 1. Counts and seeds must be equal.
        (Some(Value::Number(old)), Some(Value::Number(new)))
            if (old.is_f64() || new.is_f64())
                && old.as_f64().zip(new.as_f64()).is_some_and(|(a, b)| are_close(a, b)) => {}
        _ => found.push(Difference { path, stored, fresh }),
    }
}

impl fmt::Display for Difference<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (path, stored, fresh) = (&self.path, brief(self.stored), brief(self.fresh));
        match (self.stored, self.fresh) {
            (None, _) => write!(out, "{path} is missing, and should be {fresh}"),
            (_, None) => write!(out, "{path} is stored as {stored}, but does not belong there"),
            _ => write!(out, "{path} is stored as {stored}, but is {fresh}"),
        }
    }
}

/// A value, cut short enough for a message.
pub(in crate::audit) fn brief(value: Option<&Value>) -> String {
    let text = value.map_or("not set".into(), Value::to_string);
    if text.chars().count() <= 60 { text } else { text.chars().take(59).chain(['…']).collect() }
}
