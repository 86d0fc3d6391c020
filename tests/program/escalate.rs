//! `aided escalate`, as a user runs it.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use crate::common::{Folder, assert_near, binary, table};
use aided_core::Seed;
use aided_sim::streams::{Arrivals, Stream};
use serde_json::{Value, json};

fn policy<'a>(results: &'a Value, name: &str) -> &'a Value {
    results["policies"].as_array().unwrap().iter().find(|policy| policy["name"] == name).unwrap()
}

#[test]
fn the_split_gate_has_the_risk_that_theory_gives_it() {
    // With 99 calibration cases and no ties, a later case slips through with probability 5/100.
    let flags = "--policy se --cases 299 --preparation 99 --window 200 --trials 2000 --json";
    let results = Folder::new().run(&format!("escalate {flags}")).exits(0).json();
    let se = policy(&results, "se");
    assert_near(&se["windows"].as_array().unwrap().last().unwrap()["risk"], 0.05, 0.002);
    assert_near(&se["risk"], 0.05 * 200.0 / 299.0, 0.0015);
    assert_eq!(se["guarantee"], "proved");
}

#[test]
fn policies_that_learn_ask_less() {
    let flags = "--policy se,renewed_se,adaptive_care --cases 3000 --trials 2 --json";
    let results = Folder::new().run(&format!("escalate {flags}")).exits(0).json();
    let of = |name, field: &str| policy(&results, name)[field].as_f64().unwrap();
    for name in ["renewed_se", "adaptive_care"] {
        assert!(of(name, "query_rate") < 0.65 * of("se", "query_rate"), "{name}");
        assert!(of(name, "model_error") < 0.7 * of("se", "model_error"), "{name}");
        assert!(of(name, "risk") < 0.06, "{name}");
    }
    assert_eq!(policy(&results, "adaptive_care")["guarantee"], "measured");
}

#[test]
fn the_seed_matters_and_the_threads_do_not() {
    let run = |flags| {
        Folder::new()
            .run(&format!("escalate --stream stripes --cases 150 --trials 2 {flags}"))
            .exits(0)
            .out
    };
    let text = run("--threads 1");
    assert!(text == run("--threads 3") && text != run("--seed 2"));
    assert!(text.lines().all(|line| line.chars().count() <= 100));
}

#[test]
fn certainty_constant_features_and_one_class_all_work() {
    let folder = Folder::new();
    let row =
        |n: usize| format!("{},1,7,{}e308,{}\n", n % 2, n as i64 % 3 - 1, ["a", "b", "c"][n % 3]);
    folder.write(
        "c.csv",
        "probability,label,same,huge,kind\n".to_owned() + &(0..420).map(row).collect::<String>(),
    );
    let results = folder.run("escalate c.csv --features all --trials 1 --json").exits(0).json();
    assert_eq!(policy(&results, "ai_only")["risk"], 0.5);
    // Half of the cases are wrong at the greatest confidence, so the AI's own gate never opens.
    assert_eq!(policy(&results, "se")["query_rate"], 1.0);
    assert_eq!(policy(&results, "renewed_se")["risk"], 0.0);
    assert!(policy(&results, "adaptive_care")["model_error"].as_f64().unwrap() < 0.1);
    assert!(
        policy(&results, "se")["risk_se"].is_null() && policy(&results, "se")["reason"].is_string()
    );
    folder.write("one.csv", "probability,label\n0.5,no\n").run("escalate one.csv").exits(0);
}

#[test]
fn bad_files_and_flags_are_refused() {
    let folder = Folder::new();
    let run = |rows: &str, flags: &str| {
        folder
            .write("c.csv", format!("probability,label\n0.2,0\n{rows}"))
            .run(&format!("escalate c.csv {flags}"))
    };
    run("0.9,1\n1.5,1\n", "").refuses(&["c.csv, line 4", "outside [0, 1]"]);
    run("-0.1,1\n", "").refuses(&["line 3", "outside [0, 1]"]);
    run(",1\n", "").refuses(&["line 3", "missing"]);
    run("0.5,\n", "").refuses(&["line 3", "no label"]);
    run("", "--features label").refuses(&["cannot be a feature"]);
    run("", "--cases 2").refuses(&["--cases"]);
    run("", "--tolerance 5").refuses(&["0.05"]);
    run("", "--probability p").refuses(&["--probability"]);
}

struct Session {
    child: Child,
    answers: BufReader<ChildStdout>,
}

impl Session {
    fn start(folder: &Folder, state: &str) -> Self {
        let mut command = Command::new(binary());
        command.args(["escalate", "--live", "--seed", "1", "--state"]).arg(folder.path(state));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn().unwrap();
        Self { answers: BufReader::new(child.stdout.take().unwrap()), child }
    }

    fn send(&mut self, request: Value) -> Value {
        writeln!(self.child.stdin.as_ref().unwrap(), "{request}").unwrap();
        let mut line = String::new();
        self.answers.read_line(&mut line).unwrap();
        serde_json::from_str(&line).unwrap()
    }

    fn decide(&mut self, cases: &Arrivals, id: usize) -> Value {
        let (probability, features) = (cases.probabilities[id], cases.features_of(id));
        let answer =
            self.send(json!({ "id": id, "probability": probability, "features": features }));
        if answer["query"] == true {
            assert_eq!(self.send(json!({ "id": id, "label": cases.labels[id] }))["observed"], true);
        }
        answer
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

#[test]
fn a_live_run_that_is_killed_decides_as_an_unbroken_one() {
    let (folder, cases) = (Folder::new(), Stream::Regional.draw(620, &mut Seed::new(1).stream(0)));
    let mut unbroken = Session::start(&folder, "whole.jsonl");
    let expected: Vec<_> = (0..620).map(|id| unbroken.decide(&cases, id)).collect();
    assert!(expected.iter().filter(|answer| answer["query"] == false).count() > 50);
    folder.run("escalate --live --state whole.jsonl").refuses(&["another run"]);

    for stretch in [0..150, 149..350, 349..380, 380..400, 400..560, 559..620] {
        let mut session = Session::start(&folder, "broken.jsonl");
        for id in stretch {
            assert_eq!(session.decide(&cases, id), expected[id]);
        }
        drop(session);
        folder.write("broken.jsonl", folder.read("broken.jsonl") + r#"{"case":{"arri"#);
    }
}

#[test]
fn a_bad_line_is_answered_and_changes_nothing() {
    let folder = Folder::new();
    let lines = [
        (r#"{"id": "a", "probability": 0.9, "features": [1]}"#, "query"),
        (r#"{"id": "b", "probability": 1.2, "features": [1]}"#, "line 2: the probability 1.2"),
        (r#"{"id": "b", "probability": 0.2}"#, "number of features"),
        (r#"{"id": "a", "probability": 0.1, "features": [1]}"#, "another case"),
        (r#"{"id": "b", "label": 1}"#, "was queried"),
        ("not json", "line 6"),
        (r#"{"id": "a", "label": 1}"#, "observed"),
        (r#"{"id": "a", "label": 0}"#, "other label"),
    ];
    let input = lines.map(|line| line.0).join("\n");
    let run = folder.run_with_input("escalate --live --state s.jsonl", input).exits(2);
    assert_eq!(run.out.lines().count(), lines.len());
    for (answer, (_, expected)) in run.out.lines().zip(lines) {
        assert!(answer.contains(expected), "{answer}");
    }
    assert_eq!(folder.read("s.jsonl").lines().count(), 3);
}

#[test]
fn a_state_that_does_not_fit_is_refused_and_left_alone() {
    let folder = Folder::new();
    folder.run("escalate --live --state s.jsonl --tolerance 0.1").exits(0);
    let state = folder.read("s.jsonl");
    for (content, flags, expected) in [
        (state.clone(), "--tolerance 0.2", "--tolerance 0.1"),
        (state.replace(r#""schema":2"#, r#""schema":3"#), "", "version 3"),
        (state.clone() + "{}\n", "", "line 2"),
        ("my notes".into(), "", "not a saved"),
    ] {
        folder.write("s.jsonl", &content);
        folder.run(&format!("escalate --live --state s.jsonl {flags}")).refuses(&[expected]);
        assert_eq!(folder.read("s.jsonl"), content);
    }
}

#[test]
fn an_audit_upholds_the_split_gate_and_refutes_the_ai_alone() {
    let folder = Folder::new();
    let grid = "\
world: escalation
replications: 1500
base: {stream: stripes, cases: 495}
intervals:
  - {metric: risk, method: se, expect: holds}
  - {metric: late_risk, method: se, expect: holds}
  - {metric: risk, method: ai_only, expect: fails}
";
    let results = folder.write("g.yaml", grid).run("audit g.yaml --json").exits(0).json();
    // A fifth of 495 is 99 calibration cases, after which the risk is exactly 5/100.
    assert_near(&results["results"][0]["measured"], 0.04, 0.002);
    assert_near(&results["results"][1]["measured"], 0.05, 0.003);

    let cell = results["results"][0]["cell_id"].as_str().unwrap();
    let cases = folder.run(&format!("simulate g.yaml --cell {cell} --replication 0")).exits(0).out;
    let replay = folder
        .run_with_input("escalate - --features all --policy se --json", cases)
        .exits(0)
        .json();
    assert_eq!((&replay["cases"], &replay["features"]), (&json!(495), &json!(["x1", "x2"])));

    folder
        .write("g.yaml", grid.replace("ai_only", "alone"))
        .run("audit g.yaml")
        .refuses(&["line 7", "policy"]);
}

#[test]
fn every_chart_says_whether_its_policies_are_proved() {
    let folder = Folder::new();
    folder.run("init --example escalation").exits(0);
    folder.run("escalate cases.csv --cases 300 --trials 2 --policy se,naive --svg .").exits(0);
    let (proved, measured) = ["proved", "only-measured"]
        .map(|mark| folder.read(&format!("query-rate-against-risk-{mark}.svg")))
        .into();
    assert!(proved.contains(">se<") && !proved.contains("naive"));
    assert!(measured.contains("naive (control)") && measured.contains("only measured"));
    folder
        .run_with_input("escalate --live --state s.jsonl", folder.read("requests.jsonl"))
        .exits(0);
}

#[test]
fn a_replay_takes_only_the_named_features_and_leads_with_the_worse_order() {
    // The AI is right for 1,900 cases and then always wrong. `verdict` repeats the label.
    let row = |n: usize| {
        let label = n * 7 % 13 % 2;
        let sure = 0.01 + (n * 37 % 101) as f64 / 1e4;
        let probability = if (label == 1) == (n < 1_900) { 1.0 - sure } else { sure };
        format!("{probability},{label},{label}")
    };
    let folder = Folder::new();
    folder.write("c.csv", table("probability,label,verdict", 2_000, row));
    let results = folder.run("escalate c.csv --policy se --trials 20 --json").exits(0).json();
    assert_eq!(results["features"], json!([]));
    assert!(results["notes"].as_array().unwrap().iter().any(|it| it["code"] == "no_features"));
    assert_eq!([&results["order"], &results["other_order"]["order"]], ["file", "shuffled"]);
    let risk = |results| policy(results, "se")["risk"].as_f64().unwrap();
    assert!(risk(&results) > risk(&results["other_order"]) + 0.005, "{results}");
}

#[test]
fn a_new_live_state_has_a_seed_of_its_own_and_keeps_it() {
    let folder = Folder::new();
    let header = |state: &str| {
        folder.run(&format!("escalate --live --state {state}")).exits(0);
        serde_json::from_str::<Value>(&folder.read(state)).unwrap()["settings"].clone()
    };
    let first = header("a.jsonl");
    assert_eq!(first["policy"], "tracking_se");
    assert_ne!(first["seed"], header("b.jsonl")["seed"]);
    assert_eq!(first, header("a.jsonl"));
}
