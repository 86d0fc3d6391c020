//! What `aided init` writes for `--example escalation` and `--example drift`.

use aided_core::Seed;
use aided_sim::streams::{Arrivals, Stream};

use super::file::write_cases;
use super::{Escalator, Settings};
use crate::base::error::Result;
use crate::base::example::{Example, Files};

pub(crate) const EXAMPLE: Example = Example {
    name: "escalation",
    story: "4,000 simulated cases, on which an AI is confidently wrong in two regions",
    files: || files(&draw(Stream::Regional, 4_000)),
    next: &[
        "aided escalate cases.csv --features x1,x2 --tolerance 0.05 --trials 4 --html escalation.html",
    ],
};

pub(crate) const DRIFT_EXAMPLE: Example = Example {
    name: "drift",
    story: "30,000 simulated cases, on which an AI gets worse halfway through",
    files: || {
        let cases = draw(Stream::Sudden, 30_000);
        Ok([files(&cases)?, vec![("state.jsonl".into(), state_after(&cases)?.into())]].concat())
    },
    next: &[
        "aided escalate cases.csv --features x1,x2 --in-order --policy renewed_se,tracking_se --html drift.html",
        "aided report state.jsonl --html run.html",
    ],
};

fn draw(stream: Stream, count: usize) -> Arrivals {
    let mut cases = stream.draw(count, &mut Seed::new(1).child("example").stream(0));
    for number in cases.features.iter_mut().chain(&mut cases.probabilities) {
        *number = (*number * 1e6).round() / 1e6;
    }
    cases
}

fn files(cases: &Arrivals) -> Result<Files> {
    let mut table = Vec::new();
    write_cases(cases, &mut table)?;
    let requests = include_bytes!("../../examples/escalation/requests.jsonl");
    Ok(vec![("cases.csv".into(), table), ("requests.jsonl".into(), requests.into())])
}

/// What a live run of `tracking_se` would have saved, with a person who answers at once.
fn state_after(cases: &Arrivals) -> Result<String> {
    let mut run = Escalator::new(Settings { seed: 1, ..Settings::new(0.05) })?;
    for (case, &label) in cases.labels.iter().enumerate() {
        let id = (case + 1).to_string();
        if run.decide(&id, cases.probabilities[case], cases.features_of(case))?.query {
            run.observe(&id, label)?;
        }
    }
    Ok(run.save())
}
