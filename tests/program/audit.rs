//! Grids, their results, and single studies drawn again.

use crate::common::{Folder, Run, assert_near};
use serde_json::Value;

fn audit(grid: &str, flags: &str) -> Run {
    Folder::new().write("grid.yaml", grid).run(&format!("audit grid.yaml {flags}"))
}

fn rows(results: &Value) -> &[Value] {
    results["results"].as_array().unwrap()
}

/// People, cases, and the coverage of `naive` and `t` in 400,000 studies simulated with NumPy.
const COVERAGE: [(u64, u64, f64, f64); 9] = [
    (6, 30, 0.8587, 0.9422),
    (6, 100, 0.6839, 0.8876),
    (6, 500, 0.3841, 0.7444),
    (10, 30, 0.8618, 0.945),
    (10, 100, 0.6888, 0.913),
    (10, 500, 0.3594, 0.8871),
    (40, 30, 0.864, 0.9484),
    (40, 100, 0.6943, 0.9443),
    (40, 500, 0.3882, 0.9382),
];

/// People, then the mean width and pass rate of `betting` and of `gaffke` in 3,000 such studies.
const WIDTHS: [(u64, [f64; 2], [f64; 2]); 7] = [
    (6, [1.163, 0.0], [0.937, 0.0]),
    (10, [0.837, 0.0], [0.643, 0.0]),
    (20, [0.496, 0.0], [0.369, 0.0]),
    (40, [0.282, 0.03], [0.212, 0.33]),
    (60, [0.204, 0.33], [0.156, 0.75]),
    (80, [0.163, 0.72], [0.126, 0.93]),
    (120, [0.12, 0.98], [0.095, 1.0]),
];

#[test]
fn the_headline_matches_an_independent_simulation() {
    let results = Folder::new().run("audit --replications 8000 --json").exits(0).json();
    let row = |block: &str, people: u64, cases: u64, method: &str| {
        let wanted = |row: &&Value| {
            row["block"] == block
                && row["cell"]["people"] == people
                && row["cell"]["cases"] == cases
        };
        rows(&results).iter().filter(wanted).find(|row| row["method"] == method).unwrap()
    };
    let four_errors =
        |rate: f64, theirs: f64| 4.0 * (rate * (1.0 - rate) * (1.0 / 8000.0 + 1.0 / theirs)).sqrt();
    for (people, cases, naive, t) in COVERAGE {
        assert_eq!(row("coverage", people, cases, "t")["truth"], 0.0995);
        assert_near(
            &row("coverage", people, cases, "naive")["coverage"],
            naive,
            four_errors(naive, 4e5),
        );
        assert_near(&row("coverage", people, cases, "t")["coverage"], t, four_errors(t, 4e5));
    }
    for (people, betting, gaffke) in WIDTHS {
        for (method, [width, passes]) in [("betting", betting), ("gaffke", gaffke)] {
            let row = row("width", people, 30, method);
            assert_near(
                &row["mean_width"],
                width,
                0.0005 + 8.0 * row["width_se"].as_f64().unwrap(),
            );
            assert_near(&row["pass_rate"], passes, 0.005 + four_errors(passes, 3000.0));
            assert_eq!(row["finding"], "upheld");
        }
    }
}

const UNTIDY: &str = "
replications: 700
base: {people: 9, cases: 11, missing: 0.1, seconds: 20}
sweep:
  design: [crossed, before_after, between_people, independent_pairs]
  difficulty: [0, 1]
intervals:
  - {metric: accuracy_difference, minimum: 0}
  - {metric: accuracy_difference, method: gaffke}
  - {metric: accuracy_difference_in_study}
  - {metric: accuracy_difference_between}
  - {metric: accuracy_over_system}
  - {metric: excess_over_reliance}
  - {metric: over_reliance_per_person, method: gaffke}
  - {metric: switch_to_wrong_per_person}
  - {metric: switch_to_right}
  - {metric: agreement}
  - {metric: seconds_with}
";

#[test]
fn results_are_the_same_bytes_on_any_threads() {
    let folder = Folder::new();
    folder.write("grid.yaml", UNTIDY);
    let printed = folder.run("audit grid.yaml --json").exits(0).out;
    for threads in [1, 2, 7] {
        folder.run(&format!("audit grid.yaml --threads {threads} --out out{threads}")).exits(0);
        assert_eq!(folder.read(&format!("out{threads}/results.json")), printed);
        assert_eq!(
            folder.read(&format!("out{threads}/results.csv")),
            folder.read("out1/results.csv")
        );
    }
}

#[test]
fn a_simulated_file_reports_the_interval_that_the_grid_counted() {
    let folder = Folder::new();
    let results =
        folder.write("grid.yaml", UNTIDY).run("audit grid.yaml --replications 1 --json").json();
    let mut cells: Vec<_> =
        rows(&results).iter().map(|row| row["cell_id"].as_str().unwrap()).collect();
    cells.dedup();
    assert_eq!(cells.len(), 8);
    for cell in cells {
        let study = format!("grid.yaml --cell {cell} --replication 13");
        let file = folder.run(&format!("simulate {study}")).exits(0).out;
        let report = folder.run_with_input("report - --json", file).exits(0).json();
        for counted in rows(&folder.run(&format!("audit {study} --json")).exits(0).json()) {
            let measure = &report["metrics"][counted["metric"].as_str().unwrap()];
            let bounds = if counted["method"] == "gaffke" {
                &measure["other_methods"]["gaffke"]
            } else {
                measure
            };
            assert_eq!(
                [&bounds["lower"], &bounds["upper"]],
                [&counted["lower"], &counted["upper"]],
                "{counted}"
            );
        }
    }
}

#[test]
fn a_refuted_row_names_its_first_miss() {
    let folder = Folder::new();
    folder.write(
        "grid.yaml",
        "{replications: 2000, intervals: [{metric: accuracy_difference, method: naive}]}",
    );
    let results = folder.run("audit grid.yaml --seed 5 --json").exits(0).json();
    let (cell, first) = (
        rows(&results)[0]["cell_id"].as_str().unwrap(),
        rows(&results)[0]["first_miss"].as_u64().unwrap(),
    );
    for replication in 0..=first {
        let study = folder
            .run(&format!(
                "audit grid.yaml --seed 5 --cell {cell} --replication {replication} --json"
            ))
            .json();
        assert_eq!(rows(&study)[0]["covered"], replication < first);
    }
    let command = format!("aided simulate grid.yaml --seed 5 --cell {cell} --replication {first}");
    assert!(folder.run("audit grid.yaml --seed 5").out.contains(&command));
}

#[test]
fn a_cell_depends_on_nothing_but_its_parameters_and_the_seed() {
    let alone =
        "{replications: 300, base: {people: 6}, intervals: [{metric: accuracy_difference}]}";
    let among_others = "
replications: 300
base:
  spread: 0.0
  kinds:
    - {share: 0.8, skill: 0.70, follow_right: 0.9, follow_wrong: 0.1}
    - {share: 0.2, skill: 0.85, follow_right: 0.9, follow_wrong: 1, complacency: 0.2}
sweep: {people: [7, 6]}
intervals: [{metric: agreement}, {metric: accuracy_difference}]";
    let figures = |grid, flags, at: usize| {
        let row = &audit(grid, flags).exits(0).json()["results"][at];
        [row["cell_id"].clone(), row["mean_width"].clone(), row["bias"].clone()]
    };
    assert_eq!(figures(alone, "--json", 0), figures(among_others, "--json", 3));
    assert_ne!(figures(alone, "--json", 0)[1], figures(alone, "--json --seed 2", 0)[1]);
}

#[test]
fn expectations_set_the_exit_status() {
    for (method, expect, replications, status) in [
        ("betting", "holds", 2000, 0),
        ("betting", "fails", 2000, 1),
        ("naive", "holds", 2000, 1),
        ("naive", "fails", 2000, 0),
        ("betting", "holds", 20, 3),
        ("naive", "fails", 3, 3),
    ] {
        let grid = format!(
            "intervals: [{{metric: accuracy_difference, method: {method}, expect: {expect}}}]"
        );
        let text = audit(&grid, &format!("--replications {replications}")).exits(status).out;
        assert!(text.lines().all(|line| line.chars().count() <= 100));
        assert_eq!(text.contains("Expectations not met"), status != 0, "{text}");
    }
}

#[test]
fn a_block_is_laid_over_the_top_level_and_judged_apart() {
    let grid = "
replications: 3000
base: {people: 12, mix: all_alike}
sweep: {cases: [20, 40]}
intervals: [{metric: accuracy_difference, method: naive, expect: fails}, {metric: switch_to_right}]
blocks:
  - {name: alike, base: {design: before_after}}
  - {name: unlike, confidence: 0.9, base: {cases: 200}, sweep: {kinds: [one_in_five]}}";
    let results = audit(grid, "--json").exits(1).json();
    assert_eq!(
        [&results["expectations"][0]["verdict"], &results["expectations"][1]["verdict"]],
        ["FAIL", "PASS"]
    );
    let [.., last] = rows(&results) else { panic!("no rows") };
    assert_eq!(rows(&results).len(), 5);
    assert!(
        last["cell"]["people"] == 12 && last["cell"]["cases"] == 200 && last["limit"] == 0.05,
        "{last}"
    );
}

#[test]
fn estimates_are_unbiased_for_every_truth_of_the_simulator() {
    let catalogue = Folder::new().run("metrics --json").json();
    let metrics =
        catalogue["metrics"].as_array().unwrap().iter().filter(|metric| metric["kind"] == "study");
    // The metrics from the first claim about new cases onward have their truths in the world `readers`.
    let metrics = metrics.take_while(|metric| metric["name"] != "accuracy_difference_for_team");
    let intervals: Vec<_> =
        metrics.map(|metric| format!("{{metric: {}}}", metric["name"])).collect();
    let grid = format!(
        "replications: 300
base: {{people: 150, cases: 12, spread: 1, seconds: 20, time_ratio: 0.5}}
intervals: [{}]
blocks:
  - {{name: even, sweep: {{design: [crossed, before_after, between_people, independent, independent_pairs]}}}}
  - {{name: uneven, base: {{difficulty: 2, workload: 3}}, sweep: {{design: [crossed, before_after]}}}}
  - {{name: practice, base: {{practice: 0.2, spread: 0}}}}",
        intervals.join(", ")
    );
    for row in rows(&audit(&grid, "--json").exits(0).json()) {
        assert!(
            row["bias"].as_f64().unwrap().abs() <= 4.0 * row["bias_se"].as_f64().unwrap() + 1e-9,
            "{row}"
        );
    }
}

#[test]
fn a_bad_grid_is_refused_with_its_line() {
    let gain = "intervals: [{metric: accuracy_difference}]\n";
    for (lines, parts) in [
        ("replicatons: 5", ["line 2", "did you mean `replications`"]),
        ("replications: 0", ["line 2", "cannot be 0"]),
        ("confidence: 1", ["line 2", "`confidence` cannot be 1"]),
        ("world: studdy", ["line 2", "did you mean `study`"]),
        ("base:\n  peple: 5", ["line 3", "did you mean `people`"]),
        ("base:\n  cases: 5\n  people: -3", ["line 4", "expected a whole number"]),
        ("seed: 1.5", ["line 2", "not a whole number"]),
        ("base:\n  missing: 1.5", ["line 3", "`missing` cannot be 1.5"]),
        ("base:\n  kinds: one_in_six", ["line 3", "one_in_five"]),
        (
            "base:\n  kinds: [{share: 0.5, skill: 1, follow_right: 1, follow_wrong: 1}]",
            ["line 3", "add up to 0.5"],
        ),
        ("base:\n  practice: 0.9", ["line 3", "outside 0 to 1"]),
        (
            "base:\n  design: before_after\n  order: blocked",
            ["line 4", "no meaning in this design"],
        ),
        ("base: {people: 5}\nsweep: {people: [6]}", ["line 3", "also set on line 2"]),
        ("sweep:\n  people: 5", ["line 3", "must be a list"]),
        ("sweep:\n  people: [5, 1]", ["line 3", "`people` cannot be 1"]),
        ("sweep:\n  people: [5, 5]", ["line 3", "one cell twice"]),
        ("base: {design: between_people}", ["line 1", "applies to no cell"]),
        ("blocks:\n  - name: a\n  - name: a", ["line 4", "two blocks"]),
        ("blocks:\n  - name: a\n    seed: 2", ["line 4", "top level"]),
        ("replications: 1000000000000", ["too large to finish", "--shard"]),
    ] {
        audit(&format!("{gain}{lines}\n"), "").refuses(&["grid.yaml", parts[0], parts[1], "fix:"]);
    }
    for (entry, part) in [
        ("metric: agreemnt", "did you mean `agreement`"),
        ("metric: agreement, method: naive", "unknown method"),
        ("metric: agreement, expect: hold", "did you mean `holds`"),
        ("metric: agreement, minimum: 2", "outside the range"),
    ] {
        audit(&format!("intervals:\n  - {{{entry}}}\n"), "").refuses(&["line 2", part]);
    }
    let many = format!("{:?}", (2..100).collect::<Vec<_>>());
    audit(&format!("{gain}sweep: {{people: {many}, cases: {many}, seconds: {many}}}"), "")
        .refuses(&["too large", "941,192 cells"]);
    Folder::new().run("audit headlin").refuses(&["did you mean `headline`"]);
    audit(gain, "--cell nowhere").refuses(&["no cell `nowhere`"]);
}

#[test]
fn every_shipped_grid_is_listed_and_has_current_results() {
    let folder = Folder::new();
    for grid in folder.run("audit --list --json").exits(0).json()["grids"].as_array().unwrap() {
        let name = grid["name"].as_str().unwrap();
        let stored = std::fs::read_to_string(crate::common::repository(&format!(
            "results/{name}/results.json"
        )))
        .unwrap();
        let stored: Value = serde_json::from_str(&stored).unwrap();
        assert_eq!(stored["verdict"], "PASS", "{name}");
        // One of very many shards holds the grid, and next to no work.
        folder.run(&format!("audit {name} --shard 1/100000 --out {name}")).exits(0);
        let mut shard: Value =
            serde_json::from_str(&folder.read(&format!("{name}/shard-1-of-100000.json"))).unwrap();
        // Results with only the basic measures are as true as they were.
        if stored["grid"].get("measures").is_none() {
            shard["grid"].as_object_mut().unwrap().shift_remove("measures");
        }
        assert!(shard["grid"] == stored["grid"], "run `aided audit {name} --out results/{name}`");
    }
}
