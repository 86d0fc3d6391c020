//! What every other module needs: errors, wording, notes and files.

pub(crate) mod encoding;
pub(crate) mod error;
pub(crate) mod example;
pub(crate) mod files;
pub(crate) mod line;
pub(crate) mod note;
pub(crate) mod secret;
pub(crate) mod spreadsheet;
pub(crate) mod wording;
pub(crate) mod yaml;

/// The `schema` field of every JSON document.
pub(crate) const SCHEMA: u32 = 1;

/// Whether `start` is that of a JSON document of ours with this `kind`, however it is laid out.
pub(crate) fn is_document(start: &str, kind: &str) -> bool {
    let start: String = start.split_whitespace().collect();
    start.contains("\"schema\":") && start.contains(&format!("\"kind\":\"{kind}\""))
}
