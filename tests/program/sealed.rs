//! A policy that is sealed with its plan, and the pairs of that plan.

use crate::common::{Folder, table};

const POLICY: &str = "rules:
- {id: helps, metric: accuracy_difference_in_study, minimum: 0}
- {id: resists, metric: accuracy_with_per_person, minimum: 0.1}
";

/// The organiser's sheet, and the same filled in by people who always say 0 without the output.
fn sealed_study() -> Folder {
    let folder = Folder::new();
    folder.write("policy.yaml", POLICY).write(
        "cases.csv",
        table("case,reference,output", 31, |it| format!("c{it},{0},{0}\n", it % 2)),
    );
    folder.run("assign cases.csv --people 8 --policy policy.yaml --out sheet.csv").exits(0);
    let filled = [("with", 0, 0), ("with", 1, 1), ("without", 0, 0), ("without", 1, 0)]
        .iter()
        .fold(folder.read("sheet.csv"), |sheet, (side, reference, answer)| {
            sheet.replace(
                &format!(",{side},,{reference},"),
                &format!(",{side},{answer},{reference},"),
            )
        });
    folder.write("filled.csv", filled);
    folder
}

#[test]
fn a_sealed_study_needs_no_policy_and_takes_the_same_one_in_any_layout() {
    let folder = sealed_study();
    folder.write(
        "same.yaml",
        format!("# Again\r\nconfidence: 0.950\r\n{}", POLICY.replace('\n', "\r\n\r\n")),
    );
    for flags in ["", "--assigned sheet.csv", "--policy same.yaml", "--method betting"] {
        let report = folder.run(&format!("gate filled.csv --json {flags}")).exits(0).json();
        assert_eq!(report["rules"][0]["method"], "tuned");
        assert_eq!(
            report["rules"][0]["terms"][0],
            serde_json::json!({"term": "policy_came_first", "state": "shown"})
        );
        assert!(report.get("declarations").is_none());
    }
    folder.run("gate cases.csv").refuses(&["no policy"]);
}

#[test]
fn every_departure_is_held_and_shown_by_the_receipt() {
    let folder = sealed_study();
    let filled = folder.read("filled.csv");
    folder.write("fewer.csv", &filled[..filled.trim_end().rfind('\n').unwrap()]);
    folder.write("resealed.csv", filled.replace("minimum: 0.1", "minimum: 0.2"));
    for (arguments, policy, words) in [
        ("filled.csv", POLICY.replace("0.1", "0.05"), "another bar"),
        ("filled.csv", POLICY.replace("0.1}", "0.1, method: bold}"), "another method"),
        ("filled.csv", POLICY.replace("0.1}", "0.1, where: {reference: 1}}"), "another filter"),
        ("filled.csv", POLICY.replace("_with_per_person", "_difference"), "another metric"),
        ("filled.csv", POLICY[..POLICY.rfind("- {").unwrap()].into(), "`resists` is left out"),
        ("filled.csv --method serfling", POLICY.into(), "another method"),
        ("filled.csv --confidence 0.9", POLICY.into(), "sealed confidence is 95%"),
        ("filled.csv --where person!=p3 --planned person", POLICY.into(), "does not have `--where"),
        ("filled.csv --sql 'SELECT * FROM data'", POLICY.into(), "does not have `--sql"),
        ("fewer.csv", POLICY.into(), "changed after it was sealed"),
        ("resealed.csv", POLICY.replace("0.1", "0.2"), "changed after it was sealed"),
    ] {
        folder
            .write("other.yaml", policy)
            .run(&format!("gate {arguments} --policy other.yaml --receipt r.json"))
            .exits(4);
        let shown = folder.run("verify r.json").exits(0).out.replace('\n', " ");
        assert!(
            shown.starts_with("MANUAL_REVIEW") && shown.contains(words),
            "{arguments}: {shown}"
        );
    }
}

#[test]
fn each_pair_has_both_conditions_side_by_side_and_the_seed_is_the_systems() {
    let folder = sealed_study();
    let sheet = folder.read("sheet.csv");
    let rows = Vec::from_iter(
        csv::Reader::from_reader(sheet.as_bytes()).into_records().map(Result::unwrap),
    );
    for own in rows.chunks(31) {
        assert!(
            own.chunks_exact(2).all(|it| it[0][3] != it[1][3] && it[0][7] == it[1][7])
                && own[30][7].is_empty()
        );
    }
    let draw = || folder.run("assign cases.csv --people 3 --cases 10").exits(0).out;
    assert!(draw() != draw() && draw().lines().count() == 31);
}

#[test]
fn a_plan_for_a_policy_is_at_least_that_of_each_rule_and_gives_its_hours() {
    let folder = Folder::new();
    folder.run("init --example team").exits(0);
    let plan = |flags: &str| {
        folder.run(&format!("plan --people 8 --seconds 45 --json {flags}")).exits(0).json()["plans"]
            [0]
        .clone()
    };
    let both = plan("--policy policy.yaml --gain 0.15 --score-gain -15");
    let accuracy = plan("--metric accuracy_difference_in_study --method tuned --gain 0.15");
    let time = plan(
        "--metric score_difference_in_study --method tuned --gain -15 --maximum 0 --score-range 0:180",
    );
    let [both_cases, accuracy, time] =
        [&both, &accuracy, &time].map(|it| it["cases"].as_f64().unwrap());
    assert!(
        both_cases > accuracy.max(time) && both_cases < 2.0 * accuracy.max(time),
        "{both_cases} {accuracy} {time}"
    );
    assert_eq!(both["hours"], 8.0 * both_cases * 45.0 / 3_600.0);
    folder.run("plan --policy policy.yaml --gain 0.15").refuses(&["--score-gain"]);
}
