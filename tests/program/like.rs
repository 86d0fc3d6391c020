//! `audit --like`: worlds that are made from a user's own file.

use serde_json::Value;

use crate::common::{Folder, assert_near, table};

/// Twenty people decide 40 cases before and after. The output mends every error of four of them.
fn study() -> Folder {
    let rows = table("reader,case,decision_without,decision_with,reference", 800, |row| {
        let (person, case) = (row / 40, row % 40);
        let (right, wrong) = (case % 2, 1 - case % 2);
        let first = if (case / 2 + person) % 2 == 0 { right } else { wrong };
        let second = if person < 4 { right } else { first };
        format!("secret-{person},case-{case},{first},{second},{right}")
    });
    let folder = Folder::new();
    folder.write("f.csv", rows);
    folder
}

const LIKE: &str = "audit --like f.csv --map person=reader --replications 4000";

fn row<'a>(results: &'a Value, block: &str, metric: &str, method: &str) -> &'a Value {
    let is_it =
        |row: &&Value| [&row["block"], &row["metric"], &row["method"]] == [block, metric, method];
    let found = results["results"].as_array().unwrap().iter().find(is_it);
    found.unwrap_or_else(|| panic!("no {block} {metric} {method} in {results}"))
}

#[test]
fn the_three_worlds_have_the_truths_that_the_file_implies() {
    let results = study().run(&format!("{LIKE} --json")).exits(0).json();
    let gain = |block, method| row(&results, block, "accuracy_difference", method);
    assert_near(&gain("resampled", "betting")["truth"], 0.1, 1e-9);
    assert_near(&gain("placebo", "betting")["truth"], 0.0, 0.0);
    let harmed = 1.0 - 0.5_f64.powf(1.0 / 20.0);
    assert_near(&gain("unseen_harm", "betting")["truth"], 0.1 * (1.0 - harmed) - harmed, 0.001);
    // Student's t has no interval when a study draws none of the four.
    let undefined = gain("resampled", "t")["undefined"].as_f64().unwrap() / 4000.0;
    assert!((undefined - 0.8_f64.powi(20)).abs() < 0.006, "{undefined}");
    assert_eq!(gain("resampled", "naive")["finding"], "refuted");
    for block in ["resampled", "placebo", "unseen_harm"] {
        assert_eq!(gain(block, "betting")["finding"], "upheld");
    }
}

#[test]
fn it_says_what_the_usual_interval_would_do() {
    let text = study().run(LIKE).exits(0).out;
    assert!(text.contains("the usual"), "{text}");
}

#[test]
fn stored_results_hold_no_row_and_verify_only_against_the_same_file() {
    let folder = study();
    folder.run("audit --like f.csv --map person=reader --replications 300 --out r --html r.html");
    for file in ["r/results.json", "r/results.csv", "r/results.sums.json", "r.html"] {
        assert!(!folder.read(file).contains("secret"), "{file}");
    }
    folder.run("verify r --like f.csv").exits(0);
    folder.write("other.csv", folder.read("f.csv").replacen(",0,0,0", ",1,0,0", 1));
    folder.run("verify r --like other.csv").refuses(&["other.csv"]);
    folder.run("render r --html again.html");
    assert!(folder.read("again.html").contains("unseen_harm"));
}

#[test]
fn a_policy_gives_the_metrics_and_the_bars() {
    let folder = study();
    let policy = "input: {map: {person: reader}}\n\
                  rules: [{id: good, metric: accuracy_with_per_person, minimum: 0.3}]";
    folder.write("p.yaml", policy);
    let results = folder.run("audit --like f.csv --policy p.yaml --replications 500 --json").json();
    let row = row(&results, "resampled", "accuracy_with_per_person", "betting");
    assert_near(&row["truth"], 0.6, 1e-9);
    assert_near(&row["pass_rate"], 1.0, 0.01);
}

#[test]
fn review_logs_and_label_sheets_are_served_too() {
    for (world, metric) in [("review_file", "catch_rate"), ("label_file", "model_f1")] {
        let folder = Folder::new();
        let entry =
            format!("{{world: {world}, replications: 1, intervals: [{{metric: {metric}}}]}}");
        let cell = folder.write("g.yaml", entry).run("audit g.yaml --json").json();
        let cell = cell["results"][0]["cell_id"].as_str().unwrap();
        folder.run(&format!("simulate g.yaml --cell {cell} --replication 0 --out f.csv")).exits(0);
        let own = folder.run("report f.csv --json").json()["metrics"][metric].take();
        let results = folder.run("audit --like f.csv --replications 300 --json").json();
        let row = row(&results, "resampled", metric, own["method"].as_str().unwrap());
        assert_near(&row["truth"], own["estimate"].as_f64().unwrap(), 1e-9);
        assert!(row["coverage"].as_f64().unwrap() > 0.92, "{row}");
    }
}
