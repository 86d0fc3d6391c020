//! Policies, verdicts and exit codes.

use std::process::{Command, Stdio};

use crate::common::{Folder, Run};

/// A before-and-after study in which everybody gains `mended` of four cases.
fn study(people: usize, mended: usize) -> String {
    let mut file = String::from("person,case,condition,decision,reference,output,arm\n");
    for person in 0..people {
        for case in 0..4 {
            let (first, arm) = (if case < mended { "no" } else { "yes" }, ["a", "b"][person % 2]);
            file += &format!(
                "p{person},c{case},without,{first},yes,yes,{arm}\np{person},c{case},with,yes,yes,yes,{arm}\n"
            );
        }
    }
    file
}

fn gate(file: &str, policy: &str, flags: &str) -> Run {
    Folder::new()
        .write("study.csv", file)
        .write("policy.yaml", policy)
        .run(&format!("gate study.csv --policy policy.yaml {flags}"))
}

fn policy(rules: &[&str]) -> String {
    let line = |(at, rule)| format!("  - {{id: r{at}, {rule}, second_look: true}}\n");
    let rules: Vec<_> = rules.iter().enumerate().map(line).collect();
    format!("rules:\n{}", rules.concat())
}

const PASSES: &str = "metric: accuracy_difference, minimum: 0";
const OPEN: &str = "metric: accuracy_difference, minimum: 0.2";
const REVIEW: &str = "metric: accuracy_with, minimum: 0.5";
const FAILS: &str = "metric: accuracy_difference, maximum: 0";

#[test]
fn the_worst_verdict_sets_the_exit_status() {
    for (rules, verdict, status) in [
        (&[PASSES][..], "PASS", 0),
        (&[OPEN, PASSES], "INSUFFICIENT_EVIDENCE", 3),
        (&[PASSES, REVIEW, OPEN], "MANUAL_REVIEW", 4),
        (&[PASSES, FAILS, REVIEW, OPEN], "FAIL", 1),
    ] {
        assert_eq!(
            gate(&study(40, 1), &policy(rules), "--json").exits(status).json()["verdict"],
            verdict
        );
        let text = gate(&study(40, 1), &policy(rules), "").exits(status).out;
        let which = if rules.len() == 1 {
            "The rule".into()
        } else {
            format!("1 of {} rules", rules.len())
        };
        assert!(text.starts_with(&format!("{verdict}: {which}")), "{text}");
        assert!(text.lines().all(|line| line.chars().count() <= 100) && !text.contains('\u{1b}'));
    }
}

#[test]
fn a_ruling_states_its_rule_and_its_reason() {
    let rules = policy(&[PASSES, "metric: accuracy_difference, maximum: 0, where: {arm: a}"]);
    let text = gate(&study(80, 1), &rules, "").exits(1).out;
    for part in [
        "PASS  r0: accuracy_difference at least 0\n",
        "is wholly at or above the minimum of 0.",
        "FAIL  r1: accuracy_difference at most 0 where arm=a\n",
        "is wholly above the maximum of 0.",
    ] {
        assert!(text.contains(part), "`{part}` is not in:\n{text}");
    }
}

#[test]
fn perfect_decisions_prove_nothing() {
    let rule = &gate(&study(4, 0), &policy(&[PASSES]), "--json").exits(3).json()["rules"][0];
    assert_eq!(rule["estimate"], 0.0);
    assert!(rule["lower"].as_f64() < Some(-0.5) && rule["upper"].as_f64() > Some(0.5));
    assert!(rule["people_planned"].is_null());
}

#[test]
fn a_metric_without_an_interval_never_passes() {
    gate(&study(40, 1), &policy(&["metric: over_reliance_per_person, maximum: 1"]), "").exits(3);
}

#[test]
fn a_pooled_rate_points_to_its_twin() {
    assert!(
        gate(&study(40, 1), &policy(&[REVIEW]), "")
            .exits(4)
            .out
            .contains("`accuracy_with_per_person`")
    );
    gate(&study(40, 1), &policy(&["metric: accuracy_with_per_person, minimum: 0.5"]), "").exits(0);
}

#[test]
fn the_people_asked_for_settle_the_rule() {
    for (rule, advice, settled) in [
        (PASSES, "may be added", 0),
        (FAILS, "may be added", 1),
        ("metric: accuracy_difference, minimum: 0, method: gaffke", "fresh study", 0),
    ] {
        let open = &gate(&study(4, 1), &policy(&[rule]), "--json").exits(3).json()["rules"][0];
        assert!(open["reason"].as_str().unwrap().contains(advice), "{open}");
        let planned = open["people_planned"].as_u64().unwrap() as usize;
        gate(&study(planned, 1), &policy(&[rule]), "").exits(settled);
        gate(&study(planned / 3, 1), &policy(&[rule]), "").exits(3);
    }
}

#[test]
fn a_flag_overrides_the_policy() {
    // With 18 people who all gain 0.25, only `gaffke` clears 0 at 95%.
    let (file, gaffke) =
        (study(18, 1), policy(&["metric: accuracy_difference, minimum: 0, method: gaffke"]));
    gate(&file, &policy(&[PASSES]), "").exits(3);
    gate(&file, &policy(&[PASSES]), "--method gaffke").exits(0);
    gate(&file, &gaffke, "").exits(0);
    gate(&file, &gaffke, "--method betting").exits(3);
    gate(&file, &format!("confidence: 0.99\n{gaffke}"), "").exits(3);
    gate(&file, &format!("confidence: 0.99\n{gaffke}"), "--confidence 0.95").exits(0);
}

#[test]
fn a_rule_with_a_filter_sees_only_its_rows() {
    let rules = policy(&[PASSES, "metric: accuracy_difference, minimum: 0, where: {arm: a}"]);
    let report = gate(&study(30, 1), &rules, "--json").exits(3).json();
    assert_eq!(
        [&report["rules"][0]["verdict"], &report["rules"][1]["verdict"]],
        ["PASS", "INSUFFICIENT_EVIDENCE"]
    );
}

#[test]
fn a_bad_policy_is_refused_with_its_line() {
    let rule = |lines: &str| format!("rules:\n  - id: a\n    metric: accuracy_difference\n{lines}");
    for (policy, parts) in [
        (rule("    minimun: 0\n"), ["line 4", "did you mean `minimum`"]),
        (rule("    minimum: 0\n    minimum: 0.1\n"), ["line 5", "`minimum` is given twice"]),
        (rule("    minimum: .nan\n"), ["line 4", "minimum"]),
        (rule("    minimum:\n    maximum: 0.5\n"), ["line 4", "`minimum` must be a number"]),
        (rule("    minimum: 5%\n"), ["line 4", "must be a number"]),
        (rule("    minimum: 5\n"), ["line 4", "outside the range"]),
        (rule("    minimum: 0\n    maximum: 0.5\n"), ["line 5", "both"]),
        (rule(""), ["line 2", "no `minimum` or `maximum`"]),
        (rule("    minimum: 0\n    method: gafke\n"), ["line 5", "did you mean `gaffke`"]),
        (rule("    minimum: 0\n    method: naive\n"), ["line 5", "only for audits"]),
        (
            rule("    minimum: 0\n  - {id: a, metric: agreement, minimum: 0}\n"),
            ["line 5", "already used on line 2"],
        ),
        (rule("    minimum: 0\nconfidence: 95\n"), ["line 5", "`confidence` cannot be 95"]),
        (rule("    minimum: 0\nconfidence:\n"), ["line 5", "`confidence` must be a number"]),
        (
            policy(&["metric: accuracy_diference, minimum: 0"]),
            ["line 2", "did you mean `accuracy_difference`"],
        ),
        (policy(&["metric: seconds_with, maximum: 9"]), ["line 2", "cannot decide a rule"]),
        ("rules: []\n".into(), ["line 1", "no rules"]),
        (String::new(), ["line 1", "empty"]),
    ] {
        gate(&study(4, 1), &policy, "").refuses(&["policy.yaml", parts[0], parts[1], "fix:"]);
    }
}

#[test]
fn the_example_runs_and_is_never_overwritten() {
    let folder = Folder::new();
    folder.run("init").exits(0);
    let check = folder.run("check decisions.csv --json").exits(0).json();
    assert_eq!([&check["people"], &check["cases"], &check["decisions"]], [8, 30, 240]);
    assert!(check["design"] == "crossed" && check.get("metrics").is_none());
    let verdict = folder.run("gate decisions.csv --policy policy.yaml").exits(0);
    assert_eq!(
        folder.run("human-ai gate decisions.csv --policy policy.yaml").exits(0).out,
        verdict.out
    );

    std::fs::remove_file(folder.path("decisions.csv")).unwrap();
    folder.write("policy.yaml", "mine").run("init").refuses(&["policy.yaml", "exists already"]);
    assert!(folder.read("policy.yaml") == "mine" && !folder.path("decisions.csv").exists());
}

#[test]
fn the_catalogue_lists_what_a_report_gives() {
    let folder = Folder::new();
    let report = folder.run_with_input("report - --json", study(4, 1)).json();
    let catalogue = folder.run("metrics --json").exits(0).json();
    let of_studies =
        catalogue["metrics"].as_array().unwrap().iter().filter(|metric| metric["kind"] == "study");
    assert!(
        of_studies
            .map(|metric| metric["name"].as_str().unwrap())
            .eq(report["metrics"].as_object().unwrap().keys())
    );
}

fn status_when_writing_to(out: impl Into<Stdio>) -> Option<i32> {
    let folder = Folder::new();
    folder.write("study.csv", study(40, 1)).write("policy.yaml", policy(&[OPEN]));
    let mut command = Command::new(crate::common::binary());
    command.current_dir(folder.path("")).args(["gate", "study.csv", "--policy", "policy.yaml"]);
    command.stdout(out).stderr(Stdio::null()).status().unwrap().code()
}

#[test]
fn a_closed_pipe_keeps_the_verdict() {
    assert_eq!(status_when_writing_to(std::io::pipe().unwrap().1), Some(3));
}

#[test]
#[cfg(target_os = "linux")]
fn a_failed_write_is_no_verdict() {
    assert_eq!(status_when_writing_to(std::fs::File::create("/dev/full").unwrap()), Some(2));
}

#[test]
fn the_gate_and_a_plan_from_the_same_file_ask_for_the_same_people() {
    let folder = Folder::new();
    folder.run("init").exits(0);
    folder.write("policy.yaml", "rules: [{id: r, metric: accuracy_difference, minimum: 0}]");
    let gate = "gate decisions.csv --policy policy.yaml";
    let planned = &folder.run("plan decisions.csv --cases 30 --json").json()["plans"][0]["people"];
    assert_eq!(
        &folder.run(&format!("{gate} --json")).json()["rules"][0]["people_planned"],
        planned
    );
    let text = folder.run(&format!("{gate} --verbose")).out;
    let words: Vec<_> = text.split_whitespace().collect();
    let counts = words.windows(2).filter(|pair| pair[1].starts_with("people"));
    let counts: Vec<u64> = counts.filter_map(|pair| pair[0].parse().ok()).collect();
    assert_eq!(counts, [8, 8, planned.as_u64().unwrap()], "{text}");
}

#[test]
fn the_measures_are_printed_only_when_asked_for() {
    let (file, policy) = (study(40, 1), policy(&[PASSES]));
    let short = gate(&file, &policy, "").exits(0).out;
    assert!(short.lines().count() <= 13 && short.contains("Next: "), "{short}");
    assert!(!short.contains("accuracy_with"));
    assert!(gate(&file, &policy, "--verbose").exits(0).out.contains("accuracy_with "));
}

#[test]
fn the_first_sentence_follows_the_rule_that_sets_the_verdict() {
    let folder = Folder::new();
    folder.run("init").exits(0);
    for (rule, status, start, end) in [
        (
            "accuracy_difference_in_study, minimum: 0",
            0,
            "The study shows that the output helps",
            "these very people, on these cases.",
        ),
        (
            "accuracy_difference_in_study, maximum: 0",
            1,
            "The study shows that the output helps",
            "on these cases.",
        ),
        (
            "accuracy_difference_in_study, minimum: 0.5",
            1,
            "The study shows that the difference is below 50 points",
            "on these cases.",
        ),
        (
            "accuracy_difference, minimum: -0.5",
            0,
            "The study shows that the difference is at least -50 points",
            "people like these, on these cases.",
        ),
        (
            "accuracy_difference, minimum: 0",
            3,
            "It is not yet clear whether the output helps",
            "people like these, on these cases.",
        ),
        (
            "under_reliance_per_person, maximum: 0.6",
            0,
            "The study shows that `under_reliance_per_person` is at most 60%",
            "on these cases.",
        ),
        (
            "over_reliance, maximum: 0.9",
            4,
            "This file cannot show whether `over_reliance` is at most 90%",
            "it was 41.9%, with no interval that holds.",
        ),
    ] {
        folder.write(
            "p.yaml",
            format!("input: {{planned: [order, condition]}}\nrules: [{{id: r, metric: {rule}}}]"),
        );
        let found = folder.run("gate decisions.csv --policy p.yaml --json").exits(status).json();
        let answer = found["answer"].as_str().unwrap();
        assert!(answer.starts_with(start) && answer.ends_with(end), "{rule}: {answer}");
    }
}

#[test]
fn the_short_help_leaves_out_the_flags_of_other_kinds_of_file() {
    let help = |flag: &str| Folder::new().run(&format!("gate {flag}")).exits(0).out;
    for flag in ["--multi-label", "--hourly-cost"] {
        assert!(help("--help").contains(flag) && !help("-h").contains(flag));
    }
}
