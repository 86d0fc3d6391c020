//! What a reader should know about a file, beside its measures.

use serde::{Deserialize, Serialize};

/// Something that a reader should know about a file, beside its measures.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Note {
    /// A fixed name for this kind of note, such as `blocked_order`.
    pub code: String,
    /// Whole sentences: the cause, then the next step.
    pub message: String,
}

impl Note {
    pub(crate) fn new(code: &str, message: impl Into<String>) -> Self {
        Self { code: code.into(), message: message.into() }
    }
}
