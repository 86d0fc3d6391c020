//! What a reader should know about a file, beside its measures.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Note {
    pub code: String,
    /// Whole sentences: the cause, then the next step.
    pub message: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub people_needed: Option<u64>,
}

impl Note {
    pub(crate) fn new(code: &str, message: impl Into<String>) -> Self {
        Self { code: code.into(), message: message.into(), people_needed: None }
    }
}
