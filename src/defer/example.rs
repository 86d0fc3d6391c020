//! What `aided init` writes for `--example experts` and `--example routing`.

use aided_core::Seed;
use rand::RngExt;

use super::case_table::generated_rows;
use crate::base::example::{Example, Files};

pub(crate) const EXAMPLE: Example = Example {
    name: "experts",
    story: "12,000 generated fraud alerts, and a team of twelve synthetic analysts for them",
    files: || {
        // No generated cell needs quotes.
        let table: String = generated_rows(12_000).iter().map(|row| row.join(",") + "\n").collect();
        let team = include_bytes!("../../examples/experts/team.yaml");
        Ok(vec![("alerts.csv".into(), table.into()), ("team.yaml".into(), team.into())])
    },
    next: &[
        "aided experts alerts.csv --team team.yaml --out team --html experts.html",
        "aided defer alerts.csv --team team.yaml --html deferral.html",
    ],
};

pub(crate) const ROUTING_EXAMPLE: Example = Example {
    name: "routing",
    story: "4,000 simulated insurance claims that three people decided, and 400 new ones",
    files: || Ok(claims(4_000, 400)),
    next: &[
        "aided defer past.csv --label fraud --score score --route new.csv --capacity 60 --dealt-by-lot --out who.csv",
    ],
};

/// The score is calibrated. Each person knows one kind of claim far better than the other two.
fn claims(past: usize, new: usize) -> Files {
    let mut rng = Seed::new(1).child("routing").stream(0);
    let mut decided = String::from("id,kind,amount,score,fraud,expert,decision\n");
    let mut open = String::from("id,kind,amount,score\n");
    for number in 1..=past + new {
        let [kind, person] = [(); 2].map(|()| rng.random_range(0..3_usize));
        let (amount, draw) = (rng.random_range(100..9_000), rng.random::<f64>());
        let (name, score) = (["car", "home", "travel"][kind], draw * draw);
        let claim = format!("c{number},{name},{amount},{score:.3}");
        let is_fraud = rng.random_bool(score);
        let is_right = rng.random_bool(if person == kind { 0.95 } else { 0.7 });
        let [label, decision] = [is_fraud, is_fraud == is_right].map(u8::from);
        match number <= past {
            true => {
                decided += &format!("{claim},{label},{},{decision}\n", ["ann", "bob", "cy"][person])
            }
            false => open += &format!("{claim}\n"),
        }
    }
    vec![("past.csv".into(), decided.into()), ("new.csv".into(), open.into())]
}
