//! `aided defer`, as a user runs it.

use crate::common::{Folder, assert_near, table};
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

/// `perfect` is above 0.5 exactly on the positives, though some negatives come close.
fn scored(odd_score: &str) -> Folder {
    let folder = Folder::new();
    let row = |n: usize| {
        let score = if n.is_multiple_of(5) { "0.6" } else { ["0", "0.45"][n % 2] };
        format!(
            "{},{},{}",
            n * 37 % 101,
            if n == 7 { odd_score } else { score },
            u8::from(n.is_multiple_of(5))
        )
    };
    folder.write("t.csv", table("x,perfect,label", 500, row));
    folder
}

#[test]
fn a_score_and_its_threshold_are_the_classifier() {
    let folder = scored("0.45");
    let run = |flags: &str| {
        folder.run(&format!("defer t.csv --teams 1 --team-size 2 --json {flags}")).exits(0).json()
    };
    let own = run("--score perfect");
    assert_eq!((cost(&own, "model_only"), &own["models"][0]["auc"]), (0.0, &1.0.into()));
    // Of the 100 test cases, 40 are negatives with a score of 0.45 and 20 are positives.
    assert_eq!(cost(&run("--score perfect --threshold 0.45"), "model_only"), 40.0);
    folder
        .write("own.yaml", "{score: perfect, threshold: 0.7}")
        .write("shown.yaml", "score: perfect");
    assert_eq!(cost(&run("--team own.yaml"), "model_only"), 20.0);
    let shown = run("--team shown.yaml");
    assert!(
        cost(&shown, "model_only") > 0.0 && shown["notes"][0]["code"] == "score_not_classifier"
    );
    let experts =
        folder.run("experts t.csv --score perfect --threshold 0.4 --json").exits(0).json();
    assert_eq!(
        (&experts["classifier"]["false_positive_rate"], &experts["classifier"]["cost"]),
        (&0.5.into(), &0.4.into())
    );
}

#[test]
fn a_score_that_is_no_probability_is_refused_with_its_line() {
    for command in ["defer", "experts"] {
        for (score, cause) in [
            ("", "missing"),
            ("NA", "missing"),
            ("1.2", "outside"),
            ("-0.1", "outside"),
            ("high", "`high`"),
        ] {
            scored(score)
                .run(&format!("{command} t.csv --score perfect"))
                .refuses(&["line 9", cause]);
        }
    }
    scored("0").run("defer t.csv --threshold 0.5").refuses(&["--score"]);
    scored("0").run("defer t.csv --score perfect --threshold 50").refuses(&["0 to 1"]);
}

#[test]
fn the_first_sentence_claims_only_the_savings_that_the_intervals_show() {
    let first = |folder: &Folder, flags: &str| {
        folder.run(&format!("defer t.csv {flags}")).exits(0).out.replace('\n', " ")
    };
    let (learnable, noise) = (folder(), scored("0"));
    assert!(first(&learnable, "--team team.yaml").contains("% less than handing"));
    let one_seed = first(&learnable, "--team team.yaml --seeds 1");
    assert!(one_seed.starts_with("These runs cannot tell") && !one_seed.contains("% less"));

    noise.write("team.yaml", "{ignore: [perfect], base: {count: 3, consistency: 0, false_positive_rate: 0.1, false_negative_rate: 0.1}}");
    let results = noise.run("defer t.csv --team team.yaml --json").json();
    let against_random =
        results["differences"].as_array().unwrap().iter().filter(|it| it["baseline"] == "random");
    assert!(against_random.clone().all(|it| it["cost_upper"].as_f64() > Some(0.0)));
    let text = first(&noise, "--team team.yaml");
    assert!(text.starts_with("These runs cannot tell") && !text.contains("% less"), "{text}");
}
