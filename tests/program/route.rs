//! `aided defer --route`: new cases go to real people, by their past decisions.

use crate::common::{Folder, table};
use serde_json::Value;

const ROUTE: &str = "defer past.csv --score score --route new.csv";

/// Ann is right on loans and Bob on cards, and each is wrong on the other kind half of the time.
/// The score is right on savings, and says nothing otherwise.
fn folder() -> Folder {
    let case = |n: usize| {
        let (kind, label) = (["loan", "card", "savings"][n % 3], n / 3 % 2);
        (kind, label, if kind == "savings" { [0.05, 0.95][label] } else { 0.55 })
    };
    let past = table("id,kind,score,label,expert,decision", 960, |n| {
        let ((kind, label, score), expert) = (case(n), ["ann", "bob", "Ann", ""][n / 6 % 4]);
        let is_right = kind == if expert == "bob" { "card" } else { "loan" } || n / 24 % 2 == 0;
        let decision =
            if expert.is_empty() { "" } else { ["0", "1"][label ^ usize::from(!is_right)] };
        format!("p{n},{kind},{score},{label},{expert},{decision}")
    });
    // The columns and the categories come in another order, and in another letter case.
    let new = table("Score,id,kind", 30, |n| {
        let (kind, _, score) = case(n + 2);
        format!("{score},{kind}-{n},{}", kind.to_uppercase())
    });
    let folder = Folder::new();
    folder.write("past.csv", past).write("new.csv", new);
    folder
}

/// How many cases of each kind went to `decider`.
fn loads(routing: &Value, decider: &str) -> [usize; 3] {
    let own =
        routing["assignments"].as_array().unwrap().iter().filter(|it| it["decider"] == decider);
    ["loan", "card", "savings"]
        .map(|kind| own.clone().filter(|it| it["case"].as_str().unwrap().starts_with(kind)).count())
}

#[test]
fn each_case_goes_to_whoever_decides_its_kind_well_and_has_room() {
    let folder = folder();
    let run = |flags: &str| folder.run(&format!("{ROUTE} --json {flags}")).exits(0).json();
    let roomy = run("--capacity 30 --out who.csv --svg charts");
    assert_eq!(
        ["ann", "bob", "classifier"].map(|it| loads(&roomy, it)),
        [[10, 0, 0], [0, 10, 0], [0, 0, 10]]
    );
    assert_eq!(roomy["past_decisions"], 720);
    assert!(roomy["saving"].is_null() && roomy["expected_cost"].is_null());
    assert!(roomy["reason"].as_str().unwrap().contains("--dealt-by-lot"));
    let written = folder.read("who.csv");
    assert!(written.starts_with("case,decider,decision,expected_cost\nsavings-0,classifier,0,"));
    assert!(written.contains("\nloan-1,ann,,") && written.contains("\nsavings-3,classifier,1,"));
    assert!(folder.read("charts/loads.svg").contains("10 of at most 30"));

    let tight = run("--capacity ANN=4");
    assert_eq!(
        ["ann", "bob", "classifier"].map(|it| loads(&tight, it)),
        [[4, 0, 0], [0; 3], [6, 10, 10]]
    );
    let forced = run("--capacity 14,classifier=2");
    assert_eq!(loads(&forced, "classifier"), [0, 0, 2]);
    assert_eq!(run("")["deciders"][0]["capacity"], 10);
    assert_eq!(run("--threads 1"), run("--threads 3"));
}

#[test]
fn a_saving_is_stated_only_for_cases_that_a_lot_dealt() {
    let folder = folder();
    let run =
        || folder.run(&format!("{ROUTE} --capacity 30 --dealt-by-lot --json")).exits(0).json();
    // The classifier is wrong on half of the twenty loans and cards, and their experts on none.
    let routing = run();
    let [lower, upper] = ["lower", "upper"].map(|it| routing["saving"][it].as_f64().unwrap());
    assert!(0.0 < lower && lower < 10.0 && 10.0 < upper && upper < 20.0, "{}", routing["saving"]);
    crate::common::assert_near(&routing["expected_cost_model_only"], 10.0, 1.5);

    // The senior got every case on which the classifier is wrong.
    let past = table("id,kind,score,label,expert,decision", 600, |n| {
        let (expert, score) = if n % 3 == 0 { ("senior", 1 - n % 2) } else { ("junior", n % 2) };
        format!("p{n},loan,{},{1},{expert},{1}", [0.2, 0.8][score], n % 2)
    });
    folder.write("past.csv", past);
    let routing = run();
    assert!(routing["saving"].is_null() && routing["reason"].to_string().contains("than a lot"));
}

#[test]
fn routing_the_synthetic_experts_costs_less_than_the_classifier_alone() {
    let folder = Folder::new();
    folder.run("init --example experts").exits(0);
    folder.run("experts alerts.csv --team team.yaml --out team").exits(0);
    let command =
        "defer team/training.csv --team team.yaml --score model_score --route team/test.csv";
    let routing = folder.run(&format!("{command} --capacity 150 --json")).exits(0).json();
    let rows = |name: &str| -> Vec<Vec<String>> {
        folder.read(name).lines().map(|line| line.split(',').map(String::from).collect()).collect()
    };
    let (decisions, alerts) = (rows("team/decisions.csv"), rows("alerts.csv"));
    let (mut routed, mut alone) = (0.0, 0.0);
    for assignment in routing["assignments"].as_array().unwrap() {
        let row: usize = assignment["case"].as_str().unwrap().parse().unwrap();
        let [.., score, label] = &alerts[row][..] else { panic!("a row is too short") };
        let cost = |said: &str| f64::from(said != label) * if label == "1" { 1.0 } else { 0.057 };
        let expert = decisions[0].iter().position(|name| assignment["decider"] == **name);
        routed += cost(
            expert
                .map_or_else(|| assignment["decision"].as_str().unwrap(), |it| &decisions[row][it]),
        );
        alone += cost(if score.parse::<f64>().unwrap() >= 0.5 { "1" } else { "0" });
    }
    assert!(routed < 0.9 * alone, "{routed} against {alone}");
}

#[test]
fn bad_files_and_capacities_are_refused() {
    let folder = folder();
    let (past, new) = (folder.read("past.csv"), folder.read("new.csv"));
    let run = |flags: &str| folder.run(&format!("{ROUTE} {flags}"));
    run("--capacity an=3").refuses(&["did you mean `ann`"]);
    run("--capacity 2.5").refuses(&["whole number"]);
    run("--capacity ann=1,Ann=2").refuses(&["twice"]);
    run("--capacity 5,classifier=5").refuses(&["30 new cases", "15"]);
    run("--expert analyst").refuses(&["--expert"]);
    run("--expert id --ignore expert").refuses(&["line 20", "missing"]);
    run("--out new.csv").refuses(&["new cases"]);
    for (row, cause) in
        [("ann,maybe", "not one of the labels"), ("ann,", "missing"), (",1", "is empty")]
    {
        folder.write("past.csv", format!("{past}x,loan,0.5,1,{row}\n"));
        run("").refuses(&["past.csv, line 962", cause]);
    }
    folder.write("past.csv", &past).write("new.csv", format!("{new}7,x,loan\n"));
    run("").refuses(&["new.csv, line 32", "outside [0, 1]"]);
    folder.write("new.csv", "score\n0.5\n");
    run("").refuses(&["`kind`", "--ignore"]);
    run("--ignore kind").exits(0);
    folder.write("past.csv", "score,label,expert,decision\n0.2,no,ann,No\n0.7,yes,,\n");
    assert!(run("").exits(0).out.contains("Of 1 new case"));
}
