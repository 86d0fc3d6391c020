//! The values that a search may give one parameter.

use serde::{Deserialize, Serialize};
use serde_json::{Number, Value};

use crate::base::error::{Error, Result};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged)]
pub(in crate::audit) enum Span {
    Range { from: Number, to: Number },
    Choices(Vec<Value>),
}

impl Span {
    pub(super) fn parse(name: &str, written: &Value) -> Result<Self> {
        let has_other_keys = written.as_object().is_some_and(|keys| keys.len() != 2);
        let span = Self::deserialize(written).ok().filter(|_| !has_other_keys);
        let choices = written.as_array().map(|values| Self::Choices(values.clone()));
        choices.or(span).ok_or_else(|| {
            Error::new(format!(
                "`{name}` in `search` must be a range of numbers, or a list of values"
            ))
            .fix("write it as {from: 6, to: 200} or as [a, b], or move it to `base`")
        })
    }
}
