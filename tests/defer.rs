//! `aided defer`, as a user runs it.

mod common;

use common::{Folder, assert_near};
use serde_json::Value;

/// Two experts who mirror each other: each is right where the other is wrong.
const TEAM: &str = "\
false_positive_cost: 0.5
protected: {column: age, below: 30}
test_rows: 300
base: {count: 2, consistency: 60, weights: 0, false_positive_rate: 0.4, false_negative_rate: 0.01}
groups:
  - {name: up, feature_weights: {x: 1}}
  - {name: down, feature_weights: {x: -1}}
testing:
  - {batch_size: 200}
  - {variation: 0.2, draws: 2}
benchmark:
  teams: 2
  team_size: 4
  classifier: {trees: 10}
  expert_model: {trees: 20}
  team_model: {trees: 20, depth: 3, learning_rate: 0.3}
";

fn folder() -> Folder {
    let mut table = String::from("x,age,label\n");
    for row in 0..1800 {
        table += &format!("{},{},{}\n", row * 37 % 101, 20 + row % 41, u8::from(row % 5 == 0));
    }
    let folder = Folder::new();
    folder.write("t.csv", table).write("team.yaml", TEAM);
    folder
}

fn policy<'a>(results: &'a Value, name: &str) -> &'a Value {
    results["policies"].as_array().unwrap().iter().find(|policy| policy["name"] == name).unwrap()
}

fn cost(results: &Value, name: &str) -> f64 {
    policy(results, name)["cost"].as_f64().unwrap()
}

#[test]
fn learning_who_is_right_where_beats_chance() {
    let results = folder().run("defer t.csv --team team.yaml --json").exits(0).json();
    // 240 of the 300 test cases are negative.
    assert_eq!(cost(&results, "reject_all"), 120.0);
    assert_eq!(policy(&results, "reject_all")["rates"]["false_positive_rate_protected"], 1.0);
    let random = cost(&results, "random");
    assert!(cost(&results, "ova") < 0.6 * random && cost(&results, "deccaf") < 0.6 * random);
    let differences = results["differences"].as_array().unwrap();
    let paired =
        differences.iter().find(|it| it["policy"] == "deccaf" && it["baseline"] == "random");
    assert_near(&paired.unwrap()["cost"], cost(&results, "deccaf") - random, 1e-9);
    assert!(paired.unwrap()["cost_upper"].as_f64().unwrap() < 0.0);
    assert_eq!(results["teams"][0]["ranking"][4]["name"], "reject_all");
    assert_eq!(results["capacity_settings"], 3);
    assert!(results["models"][2]["auc"].as_f64().unwrap() > 0.8);
}

#[test]
fn results_do_not_depend_on_the_threads() {
    let folder = folder();
    let run = |flags| {
        folder.run(&format!("defer t.csv --team team.yaml --team-size 2 {flags}")).exits(0).out
    };
    assert_eq!(run("--json --threads 1"), run("--json --threads 3"));
    let text = run("--seeds 1");
    assert!(text.contains("One seed") && text.lines().all(|line| line.chars().count() <= 100));
}

#[test]
fn an_own_assignment_is_checked_and_scored() {
    let folder = folder();
    folder.write(
        "team.yaml",
        TEAM.replace("{batch_size: 200}", "{batch_size: 200, deferral_rate: 1}"),
    );
    folder.run("experts t.csv --team team.yaml --out out").exits(0);
    let cells = |name: &str| -> Vec<Vec<String>> {
        folder.read(name).lines().map(|line| line.split(',').map(String::from).collect()).collect()
    };
    let (batches, capacities) = (cells("out/batches.csv"), cells("out/capacities.csv"));
    let cases = batches.iter().filter(|row| row[2] == "test").map(|row| &row[0]);
    let quotas = capacities.iter().filter(|row| row[1] == "test");
    let seats = quotas.flat_map(|row| std::iter::repeat_n(&row[2], row[3].parse().unwrap()));
    let (decisions, table) = (cells("out/decisions.csv"), cells("t.csv"));
    let (mut file, mut expected) = (String::from("case,decider\n"), 0.0);
    for (case, decider) in cases.zip(seats) {
        file += &format!("{case},{decider}\n");
        let row: usize = case.parse().unwrap();
        let said = &decisions[row][decisions[0].iter().position(|name| name == decider).unwrap()];
        if *said != table[row][2] {
            expected += if said == "1" { 0.5 } else { 1.0 };
        }
    }
    let run = |file: &str| {
        folder
            .write("mine.csv", file)
            .run("defer t.csv --team team.yaml --assignment mine.csv --json")
    };
    assert_eq!(cost(&run(&file).exits(0).json(), "assignment"), expected);

    run(&file.replacen("up_1", "classifier", 1))
        .refuses(&["batch 2: up_1 has 49", "capacity of 50"]);
    run(&file.replacen("up_1", "nobody", 1)).refuses(&["line 2", "not a decider"]);
    run(&format!("{file}1,up_1\n")).refuses(&["line 302", "not a test case"]);
    run(&format!("{file}1800,up_1\n")).refuses(&["line 302", "twice"]);
    run("case,decider\n1800,up_1\n").refuses(&["299 test cases have no decider"]);
}

#[test]
fn the_smallest_table_works_and_too_large_a_team_does_not() {
    let folder = Folder::new();
    folder.write("t.csv", "label\n0\n1\n");
    let results = folder.run("defer t.csv --json").exits(0).json();
    assert!(results["models"][0]["auc"].is_null() && results["models"][0]["reason"].is_string());
    folder.run("defer t.csv --team-size 26").refuses(&["26", "25 experts"]);
}

#[test]
fn the_charts_hold_the_costs() {
    let folder = folder();
    let results = folder.run("defer t.csv --team team.yaml --svg charts --json").exits(0).json();
    assert!(folder.read("charts/cost.svg").contains(&format!(">{:.1}<", cost(&results, "deccaf"))));
    assert!(folder.read("charts/groups.svg").contains("age is below 30"));
}
