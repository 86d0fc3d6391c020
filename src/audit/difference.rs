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
        // A tool that rewrites JSON may turn 1.0 into 1.
        (Some(Value::Number(old)), Some(Value::Number(new)))
            if old.is_f64() != new.is_f64() && old.as_f64() == new.as_f64() => {}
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
pub(super) fn brief(value: Option<&Value>) -> String {
    let text = value.map_or("not set".into(), Value::to_string);
    if text.chars().count() <= 60 { text } else { text.chars().take(59).chain(['…']).collect() }
}
