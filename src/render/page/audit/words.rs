//! Parameters and sizes in words, for axes and captions.

use crate::audit::Row;
use crate::base::wording::thousands;
use crate::render::page::reference::described;

/// What a parameter of a built-in world means, or else its name with spaces.
pub(super) fn meaning(name: &str) -> String {
    if let Some((kind, field)) = name.strip_prefix("kinds.").and_then(|rest| rest.split_once('.')) {
        return format!("{}, kind {kind}", meaning(field));
    }
    let known = described()
        .find(|it| it.1.trim_start_matches("kinds.N.") == name)
        .and_then(|it| it.2.split(". ").next());
    known.map_or_else(|| name.replace('_', " "), String::from)
}

/// Such as "20,000", or "177 to 1,200" where cells stopped once they were resolved.
pub(crate) fn replications(rows: &[&Row]) -> String {
    let counts = || rows.iter().map(|row| row.replications);
    match (counts().min().unwrap_or(0), counts().max().unwrap_or(0)) {
        (least, most) if least == most => thousands(most),
        (least, most) => format!("{} to {}", thousands(least), thousands(most)),
    }
}
