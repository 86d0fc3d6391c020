//! `audit --until-resolved` and `verify --fresh`.

use aided::engine::{
    self, AuditOptions, CallerError, Finding, GridSource, IntervalMethod, MethodAnswer,
    SimulatedStudy,
};
use serde_json::{Value, json};

use crate::common::Folder;

const GRID: &str = "\
replications: 20000
base: {cases: 100}
sweep: {people: [6, 20]}
intervals:
  - {metric: accuracy_difference, method: betting, expect: holds}
  - {metric: accuracy_difference, method: naive, expect: fails}
";

fn with_grid() -> Folder {
    let folder = Folder::new();
    folder.write("g.yaml", GRID);
    folder
}

/// Its lower bound misses in so many studies of 10,000, by a toss of its own.
struct Missing(u64);

impl IntervalMethod for Missing {
    fn interval(&self, study: &SimulatedStudy) -> Result<Option<MethodAnswer>, CallerError> {
        Ok(Some(MethodAnswer::new(if study.seed % 10_000 < self.0 { 0.99 } else { -1.0 }, 1.0)))
    }
}

/// How many of 300 independent cells end with this finding.
fn cells_found(finding: Finding, misses: u64) -> usize {
    let mut options = AuditOptions::default();
    (options.until_resolved, options.run) = (true, options.run.method("mine", Missing(misses)));
    let grid = json!({
        "replications": 3000,
        "margin": 0.025,
        "measures": "basic",
        "base": {"people": 2, "cases": 2},
        "sweep": {"kinds.2.share": Vec::from_iter((1..=300).map(|it| f64::from(it) / 1000.0))},
        "intervals": [{"metric": "accuracy_difference", "method": "mine"}],
    });
    let results = engine::audit(GridSource::Text(grid.to_string()), &options).unwrap().results;
    results.iter().filter(|row| row.finding == finding).count()
}

#[test]
fn stopping_early_keeps_the_error_levels() {
    // At the limit and its margin, 1% may be upheld. Eight of 300 would have a chance of about 1%.
    assert!(cells_found(Finding::Upheld, 500) < 8);
    assert_eq!(cells_found(Finding::Refuted, 250), 0);
    assert!(cells_found(Finding::Upheld, 100) > 290);
    assert!(cells_found(Finding::Refuted, 800) > 290);
}

#[test]
fn a_cell_stops_once_it_is_settled_whatever_the_threads_or_shards() {
    let folder = with_grid();
    let early = folder.run("audit g.yaml --until-resolved --threads 1 --out one --json").exits(0);
    let full = folder.run("audit g.yaml --json").exits(0).json();
    let rows = |results: &Value| results["results"].as_array().unwrap().clone();
    for (early, full) in rows(&early.json()).iter().zip(rows(&full)) {
        assert_eq!(early["finding"], full["finding"]);
        assert!(early["replications"].as_u64().unwrap() < 1_000, "{early}");
        let number = |row: &Value, name: &str| row[name].as_f64().unwrap();
        let own = number(early, "coverage_lower")..=number(early, "coverage_upper");
        assert!(own.contains(&number(&full, "coverage")), "{early}");
    }
    folder.run("audit g.yaml --until-resolved --threads 3 --out three").exits(0);
    for shard in 1..=2 {
        folder.run(&format!("audit g.yaml --until-resolved --shard {shard}/2 --out s")).exits(0);
    }
    folder.run("merge s --out merged").exits(0);
    assert_eq!(folder.read("one/results.json"), folder.read("three/results.json"));
    assert_eq!(folder.read("one/results.json"), folder.read("merged/results.json"));
    folder.run("verify one").exits(0);
    folder.run("verify one --sample 1").exits(0);
    folder.run("audit g.yaml --until-resolved --out one --extend").refuses(&["--extend"]);
}

#[test]
fn a_row_stops_where_it_would_alone_unless_it_is_compared() {
    let folder = with_grid();
    let rows = |grid: &str| {
        folder.write("g.yaml", grid);
        let results = folder.run("audit g.yaml --until-resolved --json").json();
        let rows = results["results"].as_array().unwrap().iter();
        Vec::from_iter(rows.map(|row| [&row["replications"], &row["mean_width"]].map(Value::clone)))
    };
    let (together, alone) =
        (rows(GRID), rows(&GRID.lines().take(5).collect::<Vec<_>>().join("\n")));
    assert_eq!([&together[0], &together[2]], [&alone[0], &alone[1]]);
    assert_ne!(together[0][0], together[1][0]);
    let compared = rows(&format!("{GRID}baseline: naive\n"));
    assert_eq!([&compared[0][0], &compared[2][0]], [&compared[1][0], &compared[3][0]]);
}

#[test]
fn a_refutation_is_tested_afresh_in_one_cell_and_a_false_one_is_exposed() {
    let folder = Folder::new();
    let lines = GRID.lines().filter(|line| !line.contains("betting"));
    folder.write("g.yaml", lines.collect::<Vec<_>>().join("\n"));
    folder.run("audit g.yaml --measures basic --out r").exits(0);
    let found = folder.run("verify r --fresh --seed 1 --json").exits(0).json();
    assert_eq!(found["files"][0]["cells_run"], 1);
    for file in ["r/results.json", "r/results.csv"] {
        folder.write(file, folder.read(file).replace("naive", "betting"));
    }
    assert!(
        folder.run("verify r --fresh --seed 1").exits(1).out.contains("fresh studies give FAIL")
    );
}

/// `t` is sound for many people, and not for few.
#[test]
fn a_search_that_found_nothing_is_tested_in_its_worst_world_and_made_again() {
    let grid = |budget: u32, most_people: u32| {
        format!(
            "{{base: {{kinds: one_in_five, cases: 500}}, search: {{people: {{from: 6, to: {most_people}}}}}, budget: {budget}, \
             intervals: [{{metric: accuracy_difference, method: bold, expect: holds}}, \
             {{metric: accuracy_difference, method: betting, expect: holds}}]}}"
        )
    };
    let verified = |budget, most_people, worst_people: Option<u32>| {
        let folder = Folder::new();
        folder.write("g.yaml", grid(budget, most_people));
        let mut results = folder.run("audit g.yaml --json").exits(0).json();
        folder.write("results.json", results.to_string());
        let honest = folder.run("verify results.json --fresh --seed 1 --json").exits(0).json();
        // Results of another generator are not held to their own counts.
        results["generator"] = json!(0);
        if let Some(people) = worst_people {
            results["searches"][1]["worst"]["cell"]["people"] = json!(people);
        }
        folder.write("results.json", results.to_string().replace("betting", "t"));
        let forged = folder.run("verify results.json --fresh --seed 1 --json").exits(1).json();
        (honest["files"][0]["searches_run"].clone(), forged["files"][0]["differences"].to_string())
    };
    let (searches_run, differences) = verified(2_000, 8, None);
    assert!(searches_run.is_null() && differences.contains("fresh studies give FAIL"));
    let (searches_run, differences) = verified(30_000, 2_000, Some(2_000));
    assert_eq!(searches_run, 2);
    assert!(differences.contains("a fresh one refutes it"), "{differences}");
    assert!(!differences.contains("fresh studies give"), "{differences}");
}

#[test]
fn fresh_studies_bear_out_true_results_and_print_their_seed() {
    let folder = with_grid();
    folder.run("audit g.yaml --out r").exits(0);
    let seed = |run: crate::common::Run| run.exits(0).json()["files"][0]["fresh"]["seed"].take();
    assert_eq!(seed(folder.run("verify r --fresh --seed 77 --json")), 77);
    let drawn = [0, 1].map(|_| seed(folder.run("verify r --fresh --json")));
    assert_ne!(drawn[0], drawn[1]);
    assert!(folder.run("verify r --fresh --seed 77").out.contains("--seed 77"));
}

#[test]
fn fresh_studies_expose_a_forgery_that_agrees_with_itself() {
    let folder = with_grid();
    folder.write("g.yaml", GRID.lines().take(5).collect::<Vec<_>>().join("\n"));
    folder.run("audit g.yaml --measures basic --out r").exits(0);
    for file in ["r/results.json", "r/results.csv"] {
        folder.write(file, folder.read(file).replace("betting", "naive"));
    }
    let run = folder.run("verify r --fresh --seed 1").exits(1);
    assert!(run.out.contains("fresh studies give FAIL"), "{}", run.out);
}

#[test]
fn results_of_another_generator_can_be_tested_afresh() {
    let folder = with_grid();
    let mut results = folder.run("audit g.yaml --json").json();
    results["generator"] = json!(0);
    folder.write("results.json", results.to_string());
    folder.run("verify results.json").exits(3);
    folder.run("verify results.json --fresh --seed 1").exits(0);
}
