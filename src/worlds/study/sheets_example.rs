//! What `aided init --example sheets` writes: a whole study, from its cases to the sheets that came back.

use aided_core::{Answer, Output, Seed};
use aided_sim::study::{Design, Parameters, Recruiting, StudyWorld, Suite};
use rand::RngExt;

use crate::assign::{Assignment, Draw, Showing, Task, Workbooks};
use crate::base::error::Result;
use crate::base::example::{Example, Files};
use crate::study::StudyDesign;
use crate::table::{Columns, ReadOptions};

const PEOPLE: u32 = 10;
const CASES: usize = 120;
/// The seed that the manual gives to `assign`, so that its sheets are these, unfilled.
const SEED: u64 = 7;

pub(crate) const SHEETS_EXAMPLE: Example = Example {
    name: "sheets",
    story: "10 simulated people sort 120 insurance claims alone, and then again with a model's output",
    files,
    next: &["aided gate sheets/*.xlsx --assigned sheet.csv --policy policy.yaml"],
};

fn files() -> Result<Files> {
    let world = StudyWorld::new(Parameters {
        design: Design::BeforeAfter,
        people: PEOPLE,
        cases: CASES as u32,
        recruiting: Recruiting::InProportion,
        suite: Suite::Resampled,
        ..Parameters::default()
    })?;
    let seed = Seed::new(1).child("team");
    let (study, mut rng) = (world.draw(&seed, 0), seed.stream(1));
    // The study has two rows for each person and case, the unaided one first.
    let row =
        |person: usize, case: usize, arm: usize| study.rows[2 * (person * CASES + case) + arm];
    let label = |case: usize, is_right: bool| {
        if world.is_positive(&study, case as u32) == is_right { "refer" } else { "pay" }
    };
    let amount = |_| format!("A simulated claim for {} euros", 10 * rng.random_range(12..900));
    let cases = Columns::new()
        .with("case", (1..=CASES).map(|case| format!("claim-{case}")))
        .with("description", (0..CASES).map(amount))
        .with("reference", (0..CASES).map(|case| label(case, true)))
        .with(
            "output",
            (0..CASES).map(|case| label(case, row(0, case, 0).output == Output::Right)),
        );
    let people: Vec<String> = (1..=PEOPLE).map(|person| format!("adjuster-{person}")).collect();
    let (names, read) = (people.join("\n") + "\n", ReadOptions::default());
    let draw = Draw {
        people,
        design: StudyDesign::BeforeAfter,
        arms: None,
        seed: SEED,
        showing: Showing::default(),
        each: None,
        live_practice: None,
    };
    let assignment = Assignment::new(cases.to_table(&read)?, &read, draw)?;

    let (mut list, mut sheet) = (Vec::new(), Vec::new());
    cases.write_csv(&mut list)?;
    assignment.write_csv(&mut sheet)?;
    let mut files: Files = vec![
        ("cases.csv".into(), list),
        ("people.txt".into(), names.into()),
        ("policy.yaml".into(), include_bytes!("../../../examples/sheets/policy.yaml").into()),
        ("sheet.csv".into(), sheet),
    ];
    let workbooks = Workbooks::new(&assignment)?;
    let answer = |person, Task { case, arm, .. }| {
        Some(label(case, row(person, case, arm).answer == Answer::Right))
    };
    for (name, bytes) in workbooks.file_names().into_iter().zip(workbooks.contents(answer)) {
        files.push((format!("sheets/{name}"), bytes?));
    }
    Ok(files)
}
