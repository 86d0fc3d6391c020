//! `aided experts`, as a user runs it.

use std::collections::HashMap;

use crate::common::{Folder, assert_near};

const TEAM: &str = "\
label: outcome
positive: bad
score: score
protected: {column: sex, is: f}
period: month
false_positive_cost: 0.2
fitting_rows: 500
base:
  consistency: {mean: 10, sd: 2}
  cost: {mean: 0.06, sd: 0.01, min: 0.04, max: 0.08}
groups:
  - {name: senior, count: 2}
  - name: biased
    count: 2
    protected_weight: 5
    false_positive_rate: 0.3
    false_negative_rate: {mean: 0.2, sd: 0.05}
training: {batch_size: 100, absent: 1, absent_per_batch: true}
testing:
  - {deferral_rate: 1/2, variation: 0.3}
";

fn folder() -> Folder {
    let mut table = String::from("id,size,colour,sex,month,score,outcome\n");
    for row in 0..600 {
        let (size, colour) = (row * 37 % 101, ["red", "green", "blue"][row % 3]);
        let (sex, score) = (["f", "m"][row / 7 % 2], row * 13 % 100);
        let outcome = if size + score / 2 > 95 { "bad" } else { "good" };
        table += &format!("c{row},{size},{colour},{sex},{},0.{score:02},{outcome}\n", row / 250);
    }
    let folder = Folder::new();
    folder.write("t.csv", table).write("team.yaml", TEAM);
    folder
}

fn rows(folder: &Folder, name: &str) -> Vec<HashMap<String, String>> {
    csv::Reader::from_path(folder.path(name)).unwrap().deserialize().map(Result::unwrap).collect()
}

#[test]
fn the_written_probabilities_meet_the_written_targets() {
    let folder = folder();
    let summary = folder.run("experts t.csv --team team.yaml --out out --json").exits(0).json();
    let (table, errors) = (rows(&folder, "t.csv"), rows(&folder, "out/error_probabilities.csv"));
    let prevalence =
        table[..500].iter().filter(|row| row["outcome"] == "bad").count() as f64 / 500.0;
    for expert in rows(&folder, "out/parameters.csv") {
        let [false_positive, false_negative] =
            [("good", "target_false_positive_rate"), ("bad", "target_false_negative_rate")].map(
                |(label, target)| {
                    let fitting =
                        table.iter().zip(&errors).take(500).filter(|c| c.0["outcome"] == label);
                    let all: Vec<f64> =
                        fitting.map(|c| c.1[&expert["expert"]].parse().unwrap()).collect();
                    let rate = all.iter().sum::<f64>() / all.len() as f64;
                    assert!((rate - expert[target].parse::<f64>().unwrap()).abs() < 1e-5);
                    rate
                },
            );
        let cost = 0.2 * (1.0 - prevalence) * false_positive + prevalence * false_negative;
        match expert["group"].as_str() {
            "senior" => assert!((0.0399..0.0801).contains(&cost), "{cost}"),
            _ => assert!((false_positive - 0.3).abs() < 1e-5),
        }
    }
    assert!(summary["experts"][2]["false_positive_gap"].as_f64().unwrap() > 0.3);
}

#[test]
fn the_files_agree_with_each_other_and_with_the_summary() {
    let folder = folder();
    let summary = folder.run("experts t.csv --team team.yaml --out out --json").exits(0).json();
    let decisions = rows(&folder, "out/decisions.csv");
    let said = |case: &str, expert: &str| &decisions[case[1..].parse::<usize>().unwrap()][expert];
    let sheet = rows(&folder, "out/labels.csv");
    assert_eq!(sheet.len(), 4 * 600);
    assert!(sheet.iter().all(|mark| *said(&mark["item"], &mark["rater"]) == mark["label"]));

    let table = rows(&folder, "t.csv");
    let good: Vec<_> = table.iter().filter(|row| row["outcome"] == "good").collect();
    let flagged = good.iter().filter(|row| said(&row["id"], "senior_1") == "bad").count();
    assert_near(
        &summary["experts"][0]["false_positive_rate"],
        flagged as f64 / good.len() as f64,
        1e-12,
    );

    let batches = rows(&folder, "out/batches.csv");
    let batch_of: HashMap<_, _> = batches.iter().map(|row| (&row["case"], &row["batch"])).collect();
    let training = rows(&folder, "out/training.csv");
    assert_eq!((training.len(), rows(&folder, "out/test.csv").len()), (480, 120));
    assert!(training.iter().all(|row| *said(&row["case"], &row["expert"]) == row["decision"]));
    for quota in rows(&folder, "out/capacities.csv").iter().filter(|row| row["split"] == "training")
    {
        let given = |row: &&HashMap<String, String>| {
            *batch_of[&row["case"]] == quota["batch"] && row["expert"] == quota["decider"]
        };
        assert_eq!(training.iter().filter(given).count().to_string(), quota["capacity"]);
    }
}

#[test]
fn the_seed_matters_and_the_threads_do_not() {
    let folder = folder();
    let run = |flags: &str| {
        let out =
            folder.run(&format!("experts t.csv --team team.yaml --out out {flags}")).exits(0).out;
        assert!(out.lines().all(|line| line.chars().count() <= 100));
        out + &folder.read("out/training.csv") + &folder.read("out/capacities.csv")
    };
    assert!(run("--threads 1") == run("--threads 3") && run("--seed 1") != run("--seed 2"));
}

#[test]
fn an_expert_with_no_consistency_repeats_themselves_by_chance_alone() {
    let folder = Folder::new();
    let rates = "false_positive_rate: 0.2, false_negative_rate: 0.2";
    folder.write("noise.yaml", format!("base: {{count: 2, consistency: 0, {rates}}}"));
    let summary = folder.run("experts --team noise.yaml --json").exits(0).json();
    assert_near(&summary["experts"][0]["self_agreement"], 0.68, 0.01);
    assert_near(&summary["agreement"]["mean_agreement"], 0.68, 0.01);
}

#[test]
fn no_team_file_is_needed() {
    let default =
        folder().run("experts t.csv --label outcome --positive bad --json").exits(0).json();
    assert_eq!(default["experts"].as_array().unwrap().len(), 25);
    assert!(default["experts"][0]["false_positive_gap"].is_null());
    assert!(default["experts"][0]["reason"].is_string());

    let fifar = Folder::new().run("experts --json").exits(0).json();
    assert_eq!(fifar["experts"].as_array().unwrap().len(), 50);
    assert_eq!(fifar["false_positive_cost"], 0.057);
    assert!(fifar["notes"][0]["message"].as_str().unwrap().contains("not FiFAR's data"));
}

#[test]
fn a_bad_team_file_is_refused_at_its_line() {
    let folder = folder();
    for (from, to, expected) in [
        ("{mean: 0.06, sd: 0.01, min: 0.04, max: 0.08}", "0.9", ["line 12", "costs from"]),
        ("{mean: 10, sd: 2}", "100000", ["line 12", "lower `consistency`"]),
        ("{mean: 10, sd: 2}", "{mean: 10, sd: -2}", ["line 9", "sd -2"]),
        ("{mean: 10, sd: 2}", "{mean: 10, sdev: 2}", ["line 9", "`sd`"]),
        ("rate: 0.3", "rate: 30", ["line 16", "from 0 to 1"]),
        ("absent: 1,", "absent: 4,", ["line 18", "nobody left"]),
        ("1/2", "3/2", ["line 20", "deferral_rate"]),
        ("name: biased", "name: senior", ["line 13", "two groups"]),
        ("protected_weight: 5", "feature_weights: {sizes: 1}", ["line 15", "`size`"]),
        ("protected_weight: 5", "cost: 0.1", ["line 15", "both set"]),
        ("is: f", "is: x", ["t.csv", "sex is x in no row"]),
        ("fitting_rows: 500", "fitting_rows: 601", ["t.csv", "600 rows"]),
        ("positive: bad", "positive: awful", ["t.csv", "`awful`"]),
    ] {
        assert!(TEAM.contains(from));
        folder.write("bad.yaml", TEAM.replace(from, to));
        folder.run("experts t.csv --team bad.yaml --out out").refuses(&expected);
    }
    assert!(!folder.path("out").exists());
}

#[test]
fn a_bad_table_is_refused() {
    let folder = folder();
    folder.run("experts t.csv").refuses(&["--label"]);
    folder.run("experts t.csv --label outcome").refuses(&["--positive"]);
    folder.run("experts t.csv --label colour").refuses(&["line 4", "third label"]);
    folder
        .write("same.csv", "x,label\n1,0\n2,0\n")
        .run("experts same.csv")
        .refuses(&["both labels"]);
    folder.write("ids.csv", "id,label\na,0\na,1\n").run("experts ids.csv").refuses(&["line 3"]);
    folder
        .write("test.csv", "x,label\n1,0\n2,1\n")
        .run("experts test.csv --out .")
        .refuses(&["over"]);
}

#[test]
fn users_text_stays_text_on_the_page() {
    let folder = folder();
    folder.write("t.csv", folder.read("t.csv").replace("sex", "<b>sex"));
    folder.write("team.yaml", TEAM.replace("sex", "<b>sex"));
    folder.run("experts t.csv --team team.yaml --html page.html").exits(0);
    let page = folder.read("page.html");
    assert!(page.contains("sex is f") && page.contains("biased_2") && !page.contains("<b>sex"));
}
