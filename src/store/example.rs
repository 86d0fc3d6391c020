//! What `aided init --example team` writes: a study to serve, and the same study when it is finished.

use std::fs;

use aided_core::{Rng, Seed};
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_distr::StandardNormal;

use super::session::Screen;
use super::{Creation, Setup};
use crate::assign::{Assignment, Draw, Seal, Showing};
use crate::base::error::Result;
use crate::base::example::{Example, Files};
use crate::study::StudyDesign;
use crate::table::{Columns, ReadOptions};

const TICKETS: usize = 120;
const POLICY: &str = include_str!("../../examples/team/policy.yaml");

pub(crate) const EXAMPLE: Example = Example {
    name: "team",
    story: "8 simulated agents send 120 support tickets to a queue, half of them with a model's suggestion",
    files,
    next: &[
        "aided gate finished.db",
        "aided serve cases.csv --names people.txt --policy policy.yaml --show text,image --study study.db --links links.csv",
    ],
};

/// Each queue, with what its customers write and what their screens say.
#[rustfmt::skip]
const QUEUES: [(&str, [&str; 3], &str); 4] = [
    ("billing", ["My card statement shows two charges for one month.", "The invoice has our old tax number, so accounts will not pay it.", "We moved to the smaller plan, and the amount has not gone down."], "Payment of 49.00 received"),
    ("bug", ["The export stops halfway and leaves an empty file.", "Every date on the calendar has moved by one day.", "The page goes blank as soon as I sort the table."], "Something went wrong"),
    ("login", ["The code from my phone is refused every time.", "The link to choose a new password has always expired.", "I am sent back to the first screen right after I enter my details."], "Your session has ended"),
    ("shipping", ["The parcel is marked as delivered, and nobody here has seen it.", "Only two of the three card readers were in the box.", "The tracking page has not changed for nine days."], "Your order is on its way"),
];
#[rustfmt::skip]
const ASIDES: [&str; 5] = [
    "We have been customers for some years, and this is the first time that I have had to write to you.",
    "A colleague had a different problem last month, which your team sorted out within the day.",
    "I looked through the help pages before writing, and tried what they suggest on a second computer.",
    "Our busiest week starts on Monday, so I would be glad of an answer before then.",
    "I have attached what I see on my screen, in case that helps you to find the cause.",
];

fn ticket(number: usize, queue: usize, rng: &mut Rng) -> String {
    let [before, after, last] = ASIDES.sample_array(rng).unwrap_or_default();
    let complaint = QUEUES[queue].1[number % 3];
    format!(
        "Hello,\n\n{before} {complaint} {after}\n\n{last} My account number is {}.\n\nThank you.",
        rng.random_range(10_000..99_999)
    )
}

fn screenshot(message: &str) -> String {
    let line = |row: usize| {
        format!(
            r##"<rect x="24" y="{}" width="{}" height="10" rx="5" fill="#d5dae1"/>"##,
            118 + 22 * row,
            420 - 90 * row
        )
    };
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="520" height="200" font-family="sans-serif"><rect width="520" height="200" fill="#f6f7f9"/><rect width="520" height="30" fill="#39465a"/><text x="14" y="20" font-size="13" fill="#fff">Your account</text><rect x="24" y="50" width="472" height="46" rx="6" fill="#fdf3d8"/><text x="40" y="79" font-size="16" fill="#4a3b0c">{message}</text>{}</svg>"##,
        String::from_iter((0..3).map(line))
    )
}

fn files() -> Result<Files> {
    let rng = &mut Seed::new(1).child("team").stream(0);
    let queues = Vec::from_iter((0..TICKETS).map(|_| rng.random_range(0..4_usize)));
    let or_another = |queue: usize, accuracy: f64, rng: &mut Rng| {
        if rng.random_bool(accuracy) { queue } else { (queue + rng.random_range(1..4_usize)) % 4 }
    };
    let cases = Columns::new()
        .with("case", (1..=TICKETS).map(|it| format!("ticket-{it}")))
        .with("text", (0..TICKETS).map(|it| ticket(it, queues[it], rng)))
        .with(
            "image",
            queues.iter().map(|&it| format!("screens/{}.svg", 1 + or_another(it, 0.7, rng))),
        )
        .with("reference", queues.iter().map(|&it| QUEUES[it].0))
        .with("output", queues.iter().map(|&it| QUEUES[or_another(it, 0.92, rng)].0));
    let people = Vec::from_iter((1..=8).map(|it| format!("agent-{it}")));
    let mut list = Vec::new();
    cases.write_csv(&mut list)?;
    let mut files: Files = vec![
        ("cases.csv".into(), list),
        ("people.txt".into(), (people.join("\n") + "\n").into()),
        ("policy.yaml".into(), POLICY.into()),
    ];
    let folder = tempfile::tempdir()?;
    fs::create_dir(folder.path().join("screens"))?;
    for (number, queue) in (1..).zip(QUEUES) {
        let (name, picture) = (format!("screens/{number}.svg"), screenshot(queue.2));
        fs::write(folder.path().join(&name), &picture)?;
        files.push((name, picture.into()));
    }

    let showing = Showing { always: vec!["text".into(), "image".into()], ..Showing::default() };
    let draw = Draw {
        people,
        design: StudyDesign::Crossed,
        arms: None,
        seed: 7,
        showing,
        each: None,
        live_practice: Some(0),
    };
    let read = ReadOptions::default();
    let mut assignment = Assignment::new(cases.to_table(&read)?, &read, draw)?;
    let mut seal = Seal::new(POLICY.into(), 7, false);
    seal.date = "2025-01-06".into();
    assignment.seal(seal, &[])?;
    let material = assignment.material(folder.path(), false)?;
    let mut store =
        Creation { assignment: &assignment, material, setup: Setup::default() }.store()?;
    for person in 0..assignment.people().len() {
        let mut now = 1_736_154_000_000;
        store.begin(person)?;
        for task in assignment.tasks_of(person) {
            let Screen::Case(case) = store.screen(person, now)? else { break };
            let own = QUEUES[or_another(queues[task.case], 0.72, rng)].0;
            let output = case.parts.iter().find(|part| part.is_aid);
            let answer = output.filter(|_| rng.random_bool(0.8)).map_or(own, |it| &it.cell);
            let usual = if output.is_some() { 34_000.0 } else { 49_000.0 };
            now += (usual * libm::exp(0.4 * rng.sample::<f64, _>(StandardNormal))) as i64;
            store.answer(person, case.step, answer, now)?;
        }
    }
    files.push(("finished.db".into(), store.bytes()?));
    Ok(files)
}
