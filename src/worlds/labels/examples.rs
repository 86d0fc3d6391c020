//! What `aided init` writes for `--example labels` and `--example judges`.

use aided_core::Seed;
use aided_sim::labels::{self as sim, LabelWorld};

use super::{columns, marks};
use crate::base::error::Result;
use crate::base::example::{Example, Files};

pub(crate) const EXAMPLE: Example = Example {
    name: "labels",
    story: "two simulated people, a model and an answer key each sort 300 support tickets",
    files: example,
    next: &[
        "aided report labels.csv --policy policy.yaml",
        "aided gate labels.csv --policy policy.yaml",
    ],
};

pub(crate) const JUDGES_EXAMPLE: Example = Example {
    name: "judges",
    story: "three simulated people and two model judges each pick the better answer in 600 pairs",
    files: judges,
    next: &[
        "aided report ratings.csv --models large,small --html judges.html",
        "aided gate ratings.csv --policy policy.yaml",
    ],
};

fn example() -> Result<Files> {
    #[rustfmt::skip]
    const LABELS: [&str; 24] = [
        "billing", "legal", "delivery", "login", "refund", "bug", "upgrade", "cancel", "invoice", "privacy",
        "spam", "praise", "warranty", "export", "outage", "pricing", "tax", "partner", "press", "job",
        "fraud", "safety", "language", "donation",
    ];
    let world = LabelWorld::new(sim::Parameters {
        items: 300,
        labels: LABELS.len() as u32,
        tail: 1.4,
        accuracy: 0.56,
        model_accuracy: 0.79,
        key_accuracy: 0.9,
        steadiness: 0.8,
        ..Default::default()
    })?;
    let (rng, mut sheet) = (&mut Seed::new(1).child("labels").stream(0), Vec::new());
    columns(&world, &marks(&world, rng), "ticket", |label| LABELS[label as usize].into())
        .write_csv(&mut sheet)?;
    Ok(vec![
        ("labels.csv".into(), sheet),
        ("policy.yaml".into(), include_bytes!("../../../examples/labels/policy.yaml").into()),
    ])
}

fn judges() -> Result<Files> {
    // The world's key plays the weaker judge, and its model is run only once.
    let world = LabelWorld::new(sim::Parameters {
        items: 600,
        labels: 3,
        people: 3,
        accuracy: 0.75,
        model_accuracy: 0.8,
        key_accuracy: 0.5,
        ..Default::default()
    })?;
    let (mut ratings, mut sheet) = (Vec::new(), String::from("item,ann,bob,cy,large,small\n"));
    world.draw(&mut Seed::new(1).child("judges").stream(0), &mut ratings);
    ratings.retain(|rating| rating.run == 0);
    for item in ratings.chunk_by(|a, b| a.item == b.item) {
        let label =
            |it: &sim::Rating| ["first", "second", "tie"][it.labels.trailing_zeros() as usize];
        let labels: Vec<_> = item.iter().map(label).collect();
        sheet += &format!("pair-{},{}\n", item[0].item + 1, labels.join(","));
    }
    Ok(vec![
        ("ratings.csv".into(), sheet.into()),
        ("policy.yaml".into(), include_bytes!("../../../examples/judges/policy.yaml").into()),
    ])
}
