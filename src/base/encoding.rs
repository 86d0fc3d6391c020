//! Bytes to text, for every file that is read.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use serde::Deserialize;

use super::error::{Error, Result};

/// How the bytes of a file spell its text, unless it starts with a byte-order mark.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Encoding(&'static encoding_rs::Encoding);

impl Encoding {
    pub(crate) const UTF_8: Self = Self(encoding_rs::UTF_8);

    /// The encoding of a file that starts with these bytes.
    pub(crate) fn of(start: &[u8], declared: Option<Self>) -> Self {
        let marked = encoding_rs::Encoding::for_bom(start).map(|(encoding, _)| Self(encoding));
        marked.or(declared).unwrap_or(Self::UTF_8)
    }

    /// The text of `bytes`, which start on `line` of their file.
    pub(crate) fn decode(self, bytes: &[u8], line: u64) -> Result<Cow<'_, str>> {
        let (text, used, is_malformed) = self.0.decode(bytes);
        let Some(place) = is_malformed.then(|| text.find(char::REPLACEMENT_CHARACTER)).flatten()
        else {
            return Ok(text);
        };
        Err(Self(used).mismatch(line + super::line::count_line_ends(&text.as_bytes()[..place])))
    }

    pub(crate) fn mismatch(self, line: u64) -> Error {
        Error::new(format!("this is not {} text", self.0.name())).at_line(line).fix(
            "save the file as UTF-8, or name its encoding, as in `--encoding windows-1252` or \
             `--encoding utf-16le`",
        )
    }
}

/// The text of a file that `--encoding` does not apply to, such as a policy.
pub(crate) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    Encoding::UTF_8.decode(bytes, 1).map_err(|error| error.fix("save the file as UTF-8"))
}

impl FromStr for Encoding {
    type Err = String;

    fn from_str(label: &str) -> Result<Self, String> {
        let known = encoding_rs::Encoding::for_label_no_replacement(label.as_bytes());
        known.map(Self).ok_or("name an encoding such as windows-1252, utf-16le or shift_jis".into())
    }
}

impl TryFrom<String> for Encoding {
    type Error = String;

    fn try_from(label: String) -> Result<Self, String> {
        label.parse()
    }
}

impl fmt::Display for Encoding {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0.name().to_ascii_lowercase())
    }
}
