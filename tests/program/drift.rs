//! Streams that drift: `tracking_se`, the warning of a live run, and the report on its state.

use std::collections::VecDeque;

use crate::common::{Folder, assert_near};
use aided::escalate::{Escalator, Policy, Settings};
use aided_core::Seed;
use aided_sim::streams::{Arrivals, Stream};
use rayon::prelude::*;
use serde_json::{Value, json};

/// A run, and for each case whether it was asked about and whether a mistake slipped through.
struct Run {
    escalator: Escalator,
    cases: Vec<[bool; 2]>,
    warned_at: Option<usize>,
}

fn settings(policy: Policy, spot_checks: Option<f64>, seed: u64) -> Settings {
    let mut settings = Settings::new(0.05);
    (settings.policy, settings.spot_checks, settings.seed) = (policy, spot_checks, seed);
    settings
}

fn draw(stream: Stream, cases: usize, seed: u64) -> Arrivals {
    stream.draw(cases, &mut Seed::new(seed).stream(0))
}

impl Run {
    /// `delay` is told whether the model was wrong, and gives how many cases later the label comes.
    fn of(settings: Settings, stream: &Arrivals, delay: impl Fn(bool) -> Option<usize>) -> Self {
        let mut escalator = Escalator::new(settings).unwrap();
        let (mut cases, mut warned_at) = (Vec::new(), None);
        let mut waiting = [VecDeque::new(), VecDeque::new()];
        for (case, &label) in stream.labels.iter().enumerate() {
            let (probability, features) = (stream.probabilities[case], stream.features_of(case));
            let decision = escalator.decide(&case.to_string(), probability, features).unwrap();
            let is_wrong = decision.prediction != label;
            cases.push([decision.query, is_wrong && !decision.query]);
            let due = delay(is_wrong).filter(|_| decision.query).map(|delay| (case + delay, case));
            waiting[usize::from(is_wrong)].extend(due);
            for queue in &mut waiting {
                if let Some(&(_, old)) = queue.front().filter(|it| it.0 <= case) {
                    escalator.observe(&old.to_string(), stream.labels[old]).unwrap();
                    queue.pop_front();
                }
            }
            warned_at = warned_at.or_else(|| escalator.drift_warning().map(|_| case));
        }
        Self { escalator, cases, warned_at }
    }

    /// The query rate and the risk from this case on.
    fn rates(&self, from: usize) -> [f64; 2] {
        let cases = &self.cases[from..];
        [0, 1].map(|part| cases.iter().filter(|it| it[part]).count() as f64 / cases.len() as f64)
    }
}

fn mean_rates(runs: u64, from: usize, run: impl Fn(u64) -> Run + Sync) -> [f64; 2] {
    let rates: Vec<_> = (0..runs).into_par_iter().map(|seed| run(seed).rates(from)).collect();
    [0, 1].map(|part| rates.iter().map(|it| it[part]).sum::<f64>() / runs as f64)
}

#[test]
fn after_sudden_drift_only_tracking_comes_back_to_the_tolerance() {
    let flags = "--stream sudden --policy renewed_se,tracking_se --trials 12 --json";
    let results = Folder::new().run(&format!("escalate {flags}")).exits(0).json();
    let [renewed, tracking] = [0, 1].map(|place| &results["policies"][place]);
    let last =
        |policy: &Value| policy["windows"].as_array().unwrap().last().unwrap()["risk"].clone();
    assert_near(&last(tracking), 0.05, 0.015);
    assert_eq!(tracking["risk_bound"], 0.05);
    assert!(renewed["assumes"].as_str().unwrap().contains("do not drift"));
    assert_eq!(results["notes"][0]["code"], "drifting_stream");

    // Here the drift comes 500 cases after a renewal.
    let run = |seed| {
        Run::of(settings(Policy::RenewedSe, None, seed), &draw(Stream::Sudden, 7_400, seed), |_| {
            Some(0)
        })
    };
    assert!(mean_rates(2, 3_700, run)[1] > 0.12);
}

#[test]
fn mistakes_whose_labels_are_late_or_lost_cost_queries_and_not_risk() {
    let rates = |delay: fn(bool) -> Option<usize>| {
        mean_rates(4, 0, |seed| {
            // Once the model is ready, the labels have nothing to do with the cases.
            let mut stream = draw(Stream::Regional, 12_000, seed);
            stream.labels.iter_mut().skip(1_000).step_by(2).for_each(|label| *label ^= true);
            Run::of(settings(Policy::TrackingSe, None, seed), &stream, delay)
        })
    };
    // With half of the model's answers wrong, the whole tolerance is used up.
    for [query_rate, risk] in [
        rates(|_| Some(0)),
        rates(|is_wrong| Some(if is_wrong { 4_000 } else { 0 })),
        rates(|is_wrong| (!is_wrong).then_some(0)),
    ] {
        assert!((0.04..0.056).contains(&risk) && query_rate > 0.7, "{risk} {query_rate}");
    }
}

#[test]
fn a_model_that_is_equally_sure_of_every_case_still_gets_a_share_of_them() {
    let labels = (0..8_000).map(|case| case * 37 % 100 >= 10).collect();
    let stream =
        Arrivals { dimensions: 0, features: vec![], probabilities: vec![1.0; 8_000], labels };
    let run = |seed| Run::of(settings(Policy::TrackingSe, Some(0.2), seed), &stream, |_| Some(0));
    // A tenth of the cases are wrong, so over half must be asked about.
    let [query_rate, risk] = mean_rates(8, 2_000, run);
    assert!(
        (0.5..0.62).contains(&query_rate) && (0.038..0.05).contains(&risk),
        "{query_rate} {risk}"
    );
}

#[test]
fn the_warning_comes_after_drift_and_not_without_it() {
    for (policy, spot_checks) in [(Policy::TrackingSe, None), (Policy::RenewedSe, Some(0.05))] {
        let warned_at = |stream| {
            Run::of(settings(policy, spot_checks, 1), &draw(stream, 12_000, 1), |_| Some(3))
                .warned_at
        };
        assert_eq!(warned_at(Stream::Regional), None, "{policy:?}");
        assert!(warned_at(Stream::Sudden) > Some(6_000), "{policy:?}");
    }
}

#[test]
fn live_answers_say_what_is_assumed_and_keep_their_warning_after_a_restart() {
    // With no spot checks, the renewal at 6,400 cases is the latest that this drift can show.
    let mut stream = draw(Stream::Regional, 6_600, 3);
    stream.labels[4_000..].iter_mut().for_each(|label| *label ^= true);
    let run = Run::of(settings(Policy::RenewedSe, None, 1), &stream, |_| Some(0));
    assert!(run.warned_at > Some(4_000));
    let folder = Folder::new();
    folder.write("s.jsonl", run.escalator.save());
    let request = json!({"id": "new", "probability": 0.9, "features": [1, 0]}).to_string();
    let live = |state: &str| {
        let command = format!("escalate --live --policy renewed_se --state {state}");
        folder.run_with_input(&command, &*request).exits(0)
    };
    let (drifted, fresh) = (live("s.jsonl"), live("fresh.jsonl").json());
    assert!(
        drifted.json()["warning"].as_str().unwrap().contains("tracking_se")
            && drifted.err.contains("showed drift")
    );
    assert!(
        fresh["assumes"].as_str().unwrap().contains("do not drift") && fresh["warning"].is_null()
    );

    let report = folder.run("report s.jsonl --json").exits(0).json();
    assert!(
        report["risk"].is_null() && report["reason"].is_string() && report["warning"].is_string()
    );
    assert_eq!(report["cases"], 6_601);
}

#[test]
fn the_report_of_a_state_counts_the_queries_and_brackets_the_true_risk() {
    for (policy, spot_checks) in
        [(Policy::TrackingSe, None), (Policy::RenewedSe, Some(0.3)), (Policy::LinearCare, None)]
    {
        let run =
            Run::of(settings(policy, spot_checks, 2), &draw(Stream::Sudden, 10_000, 2), |_| {
                Some(0)
            });
        let (folder, state) = (Folder::new(), run.escalator.save() + r#"{"case":{"arri"#);
        let command = "report s.jsonl --json --confidence 0.999 --svg charts";
        let report = folder.write("s.jsonl", &state).run(command).exits(0).json();
        assert_near(&report["query_rate"], run.rates(0)[0], 1e-12);
        assert_near(&report["risk"], run.rates(0)[1], 0.03);
        for (period, cases) in
            report["periods"].as_array().unwrap().iter().zip(run.cases.chunks(1_000))
        {
            let [queried, slipped] = [0, 1].map(|part| cases.iter().filter(|it| it[part]).count());
            let [lower, upper] =
                ["risk_lower", "risk_upper"].map(|it| period[it].as_f64().unwrap());
            assert_eq!(period["queried"], queried);
            assert!((lower..=upper).contains(&(slipped as f64 / 1_000.0)), "{policy:?} {period}");
        }
        assert!(
            folder.read("charts/risk.svg").contains("tolerance") && folder.read("s.jsonl") == state
        );
    }
}

#[test]
fn spot_checks_are_a_setting_of_the_state() {
    let folder = Folder::new();
    let live = |flags: &str| folder.run(&format!("escalate --live --state s.jsonl {flags}"));
    live("--spot-checks 5").refuses(&["0.05"]);
    live("--policy naive --spot-checks 0.1").refuses(&["proved"]);
    live("--policy tracking_se").exits(0);
    live("--spot-checks 0.05").exits(0);
    live("--spot-checks 0.1").refuses(&["other settings"]);
    assert!(folder.run("report s.jsonl").exits(0).out.contains("not had a case"));
    folder.run("report s.jsonl --by site").refuses(&["live run"]);
}
