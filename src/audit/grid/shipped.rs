//! The grids that are built into the program.

macro_rules! shipped {
    ($($name:literal),* $(,)?) => { &[$(($name, include_str!(concat!("../../../grids/", $name, ".yaml")))),*] };
}

/// Each grid's name and text. The first is the default.
pub(crate) const SHIPPED: &[(&str, &str)] = shipped![
    "headline",
    "ci",
    "admission",
    "limits",
    "reliance",
    "verdicts",
    "review",
    "labels",
    "experts",
    "escalation"
];
