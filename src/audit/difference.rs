//! Where two JSON documents differ.

use serde_json::Value;

pub(super) struct Difference {
    /// Such as `blocks[0].base.people`.
    pub path: String,
    pub stored: Value,
    pub fresh: Value,
}

/// Keys that only `fresh` has are passed over, since a later release may add fields.
pub(super) fn differences(stored: &Value, fresh: &Value) -> Vec<Difference> {
    let mut found = Vec::new();
    compare(String::new(), stored, fresh, &mut found);
    found
}

fn compare(path: String, stored: &Value, fresh: &Value, found: &mut Vec<Difference>) {
    match (stored, fresh) {
        (Value::Object(fields), Value::Object(_)) => {
            let dot = if path.is_empty() { "" } else { "." };
            fields.iter().for_each(|(name, value)| {
                compare(format!("{path}{dot}{name}"), value, &fresh[name], found)
            });
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            (0..old.len())
                .for_each(|at| compare(format!("{path}[{at}]"), &old[at], &new[at], found));
        }
        // A tool that rewrites JSON may turn 1.0 into 1.
        (Value::Number(old), Value::Number(new))
            if old.is_f64() != new.is_f64() && old.as_f64() == new.as_f64() => {}
        _ if stored == fresh => {}
        _ => found.push(Difference { path, stored: stored.clone(), fresh: fresh.clone() }),
    }
}

/// A value, cut short enough for a message.
pub(super) fn brief(value: &Value) -> String {
    let text = value.to_string();
    if text.chars().count() <= 60 { text } else { text.chars().take(59).chain(['…']).collect() }
}
