//! YAML settings files, with errors that name the line.

mod misreading;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use serde_saphyr::Error as Fault;
pub(crate) use serde_saphyr::Spanned;

use crate::base::error::{Error, Result};
use crate::base::wording::{unknown, without_type_names};

/// Parses `text`, which came from the file `name`. Structs should deny unknown fields.
pub(crate) fn parse<T: DeserializeOwned>(text: &str, name: &str) -> Result<T> {
    if text.lines().all(|line| line.trim().is_empty() || line.trim().starts_with('#')) {
        return Err(Error::new("the file is empty")
            .in_file(name)
            .at_line(1)
            .fix("`aided init` writes an example"));
    }
    misreading::refuse(text).map_err(|error| error.in_file(name))?;
    let mut options = serde_saphyr::Options::default();
    options.with_snippet = false;
    // `no` and `y` are labels here, not booleans.
    options.strict_booleans = true;
    serde_saphyr::from_str_with_options(text, options).map_err(|fault| {
        let line = fault.location().map_or(1, |at| at.line().max(1));
        explain(&fault, text.lines().nth(line as usize - 1).unwrap_or(""))
            .in_file(name)
            .at_line(line)
    })
}

/// The line on which a value stands.
pub(crate) fn line_of<T>(value: &Spanned<T>) -> u64 {
    value.referenced.line()
}

/// For `deserialize_with` on an optional key, so that one left empty is not taken as absent.
pub(crate) fn given<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    from: D,
) -> Result<Option<T>, D::Error> {
    T::deserialize(from).map(Some)
}

/// The number under `key`.
pub(crate) fn number(key: &str, written: &Spanned<Value>) -> Result<f64> {
    written.value.as_f64().ok_or_else(|| {
        let found =
            if written.value.is_null() { "empty".into() } else { written.value.to_string() };
        let error = Error::new(format!("`{key}` must be a number, but is {found}"));
        error
            .at_line(line_of(written))
            .fix("write a plain number with a decimal point, such as 0.05")
    })
}

fn explain(fault: &Fault, line: &str) -> Error {
    match fault.without_snippet() {
        Fault::SerdeUnknownField { field, expected, .. } => unknown("key", field, expected),
        Fault::SerdeUnknownVariant { variant, expected, .. } => unknown("value", variant, expected),
        Fault::SerdeMissingField { field, .. } => {
            Error::new(format!("the key `{field}` is missing")).fix(format!("add `{field}:`"))
        }
        Fault::DuplicateMappingKey { key, .. } => {
            Error::new(format!("the key `{}` is given twice", key.as_deref().unwrap_or("?")))
                .fix("keep one of the two")
        }
        other => {
            let text = without_type_names(&other.to_string());
            let cause = text.rsplit_once(" at line ").map_or(text.as_str(), |(cause, _)| cause);
            let excerpt: String = line.trim().chars().take(80).collect();
            Error::new(cause.lines().next().unwrap_or(cause))
                .detail(format!("found: {excerpt}"))
                .fix(
                    "correct this line; indent with spaces, write numbers as 0.05, and put quotes \
                     around text that holds punctuation",
                )
        }
    }
}
