//! What `aided init` writes by default. Its data comes from the simulator.

use aided_core::Seed;
use aided_sim::study::{Parameters, StudyWorld};

use super::sheet::Vocabulary;
use crate::base::error::Result;
use crate::base::example::{Example, Files};

pub(crate) const EXAMPLE: Example = Example {
    name: "human-ai",
    story: "8 simulated people sort 30 insurance claims, half of them with a model's output shown",
    files: human_ai,
    next: &["aided report decisions.csv", "aided gate decisions.csv --policy policy.yaml"],
};

fn human_ai() -> Result<Files> {
    let world = StudyWorld::new(Parameters {
        people: 8,
        cases: 30,
        seconds: 40.0,
        time_ratio: 0.8,
        pace: 0.2,
        ..Default::default()
    })?;
    let mut study = world.draw(&Seed::new(1).child("human-ai"), 0);
    for row in &mut study.rows {
        row.seconds = row.seconds.map(f64::round);
    }
    let (vocabulary, mut sheet) =
        (Vocabulary { person: "adjuster-", case: "claim-", labels: ["pay", "refer"] }, Vec::new());
    vocabulary.columns(&world, &study).write_csv(&mut sheet)?;
    Ok(vec![
        ("decisions.csv".into(), sheet),
        ("policy.yaml".into(), include_bytes!("../../../examples/human-ai/policy.yaml").into()),
    ])
}
