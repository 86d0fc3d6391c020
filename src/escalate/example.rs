//! What `aided init --example escalation` writes.

use aided_sim::Seed;
use aided_sim::streams::Stream;

use super::file::write_cases;
use crate::base::example::Example;

pub(crate) const EXAMPLE: Example = Example {
    name: "escalation",
    story: "4,000 simulated cases, on which an AI is confidently wrong in two regions",
    files: || {
        let mut cases = Stream::Regional.draw(4000, &mut Seed::new(1).child("example").stream(0));
        for number in cases.features.iter_mut().chain(&mut cases.probabilities) {
            *number = (*number * 1e6).round() / 1e6;
        }
        let mut table = Vec::new();
        write_cases(&cases, &mut table)?;
        let requests = include_bytes!("../../examples/escalation/requests.jsonl");
        Ok(vec![("cases.csv".into(), table), ("requests.jsonl".into(), requests.into())])
    },
    next: &["aided escalate cases.csv --tolerance 0.05 --trials 4 --html escalation.html"],
};
