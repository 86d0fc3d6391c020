//! The examples that `aided init` writes. Their data comes from the simulator.

use aided_sim::Seed;
use aided_sim::study::{Parameters, World};

use crate::base::error::Result;
use crate::kinds::study::{Vocabulary, write_sheet};

/// Each file's name and content.
pub(crate) type Files = Vec<(&'static str, Vec<u8>)>;

pub(crate) struct Example {
    pub name: &'static str,
    /// Completes "Wrote the example: ...".
    pub story: &'static str,
    pub files: fn() -> Result<Files>,
    /// Commands to try, in the example's folder.
    pub next: &'static [&'static str],
}

pub(crate) const EXAMPLES: &[Example] = &[
    HUMAN_AI,
    crate::kinds::review::EXAMPLE,
    crate::kinds::labels::EXAMPLE,
    crate::defer::EXAMPLE,
    crate::escalate::EXAMPLE,
];

pub(crate) const HUMAN_AI: Example = Example {
    name: "human-ai",
    story: "8 simulated people sort 30 insurance claims, half of them with a model's output shown",
    files: human_ai,
    next: &["aided report decisions.csv", "aided gate decisions.csv --policy policy.yaml"],
};

fn human_ai() -> Result<Files> {
    let world = World::new(Parameters {
        people: 8,
        cases: 30,
        seconds: 40.0,
        time_ratio: 0.8,
        pace: 0.2,
        ..Default::default()
    })?;
    let mut rows = world.sampler(&Seed::new(1).child("human-ai")).rows(0);
    for row in &mut rows {
        row.seconds = row.seconds.map(f64::round);
    }
    let mut sheet = Vec::new();
    write_sheet(
        &rows,
        &Vocabulary { person: "adjuster-", case: "claim-", labels: ["pay", "refer"] },
        &mut sheet,
    )?;
    Ok(vec![
        ("decisions.csv", sheet),
        ("policy.yaml", include_bytes!("../../examples/human-ai/policy.yaml").into()),
    ])
}
