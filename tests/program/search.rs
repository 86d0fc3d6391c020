//! The search for the world in which a claim does worst.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use aided::engine::{
    self, AuditOptions, CallerError, GridSource, IntervalMethod, MethodAnswer, SearchFinding,
    SimulatedStudy,
};
use serde_json::{Value, json};

use crate::common::Folder;

const T: &str = "\
base: {kinds: one_in_five}
search:
  people: {from: 6, to: 200}
  kinds.2.share: {from: 0, to: 0.5}
  design: [crossed, before_after]
budget: 20000
intervals:
  - {metric: accuracy_difference, method: t, expect: fails}
";

fn with_grid(grid: &str) -> Folder {
    let folder = Folder::new();
    folder.write("g.yaml", grid);
    folder
}

fn searched(grid: &str, seed: u64, method: impl IntervalMethod + 'static) -> engine::Search {
    let mut options = AuditOptions::default();
    (options.seed, options.run) = (Some(seed), options.run.method("mine", method));
    engine::audit(GridSource::Text(grid.into()), &options).unwrap().searches.remove(0)
}

/// Misses below with a chance that depends on the number of people alone, by a toss of its own.
struct Missing(fn(usize) -> f64);

impl IntervalMethod for Missing {
    fn interval(&self, study: &SimulatedStudy) -> Result<Option<MethodAnswer>, CallerError> {
        let is_miss = ((study.seed % 10_000) as f64) < 10_000.0 * self.0(study.gains.len());
        Ok(Some(MethodAnswer::new(if is_miss { 0.99 } else { -1.0 }, 1.0)))
    }
}

#[test]
fn t_is_refuted_and_guaranteed_methods_are_not() {
    let sound = "  - {metric: accuracy_difference, method: bold, expect: holds}\n";
    let run = with_grid(&format!("{T}{sound}")).run("audit g.yaml --json").exits(0).json();
    let [t, bold] = &run["searches"].as_array().unwrap()[..] else { panic!("{run}") };
    assert_eq!((&t["finding"], &bold["finding"]), (&json!("refuted"), &json!("not_found")));
    assert!(t["worst"]["measured_lower"].as_f64().unwrap() > 0.08, "{t}");
    assert!(t["studies"].as_u64().unwrap() <= 20_000 && t["worlds"].as_u64().unwrap() > 100);
    assert_eq!(t["counter_example"]["cell"]["people"], 6);
    assert!(t["worst"]["cell"]["people"].is_u64());

    let holds = with_grid(&T.replace("fails", "holds")).run("audit g.yaml").exits(1);
    assert!(holds.out.contains("aided simulate g.yaml"), "{}", holds.out);
    let none = with_grid(&T.replace("method: t, expect: fails", "expect: holds"));
    assert!(none.run("audit g.yaml").exits(0).out.contains("proves nothing"));
}

#[test]
fn the_printed_grid_and_command_give_the_counter_example_again() {
    let folder = with_grid(T);
    let example = folder.run("audit g.yaml --json").json()["searches"][0]["counter_example"].take();
    let text = folder.run("audit g.yaml").out;
    let lines = Vec::from_iter(text.lines());
    let first = lines.iter().position(|line| line.trim_start().starts_with("world: ")).unwrap();
    let grid = lines[first..].iter().take_while(|line| !line.trim().is_empty());
    folder.write("pasted.yaml", Vec::from_iter(grid.copied()).join("\n"));
    let row = folder.run("audit pasted.yaml --json").exits(0).json()["results"][0].take();
    assert_eq!(row["cell_id"], example["cell_id"]);
    let misses = row[format!("{}_misses", example["side"].as_str().unwrap())].as_f64().unwrap();
    let defined = row["replications"].as_f64().unwrap() - row["undefined"].as_f64().unwrap();
    crate::common::assert_near(&example["measured"], misses / defined, 1e-9);

    let command = lines.iter().find_map(|line| line.split_once("aided simulate")).unwrap().1;
    let study = folder.run(&format!("simulate{command}")).exits(0).out;
    let report = folder.run_with_input("report - --json --method t", study).json();
    let (gain, truth) = (&report["metrics"]["accuracy_difference"], row["truth"].as_f64().unwrap());
    assert!(gain["lower"].as_f64().unwrap() > truth || gain["upper"].as_f64().unwrap() < truth);
}

#[test]
fn a_method_that_fails_only_for_23_to_26_people_is_found_in_nine_seeds_of_ten() {
    let grid = "{search: {people: {from: 2, to: 300}, cases: {from: 2, to: 20}}, budget: 20000, \
                intervals: [{metric: accuracy_difference, method: mine}]}";
    let planted = || Missing(|people| if (23..=26).contains(&people) { 0.1 } else { 0.02 });
    let found = (1..=10).map(|seed| searched(grid, seed, planted()));
    let found = Vec::from_iter(found.filter(|it| it.finding == SearchFinding::Refuted));
    assert!(found.len() >= 9, "{}", found.len());
    for search in found {
        let people = search.counter_example.unwrap().cell["people"].as_u64().unwrap();
        assert!((23..=26).contains(&people), "{people}");
    }
}

/// Every world misses a fifth of the time, so the one that is chosen was only unlucky.
#[test]
fn the_reported_figure_is_not_flattered_by_the_choice_of_its_world() {
    let grid = "{base: {cases: 2}, search: {people: {from: 2, to: 60}}, budget: 1000, \
                intervals: [{metric: accuracy_difference, method: mine}]}";
    let worst = Vec::from_iter((1..=150).map(|seed| searched(grid, seed, Missing(|_| 0.2)).worst));
    let studies: u64 = worst.iter().map(|it| it.replications).sum();
    let mean = worst.iter().map(|it| it.measured.unwrap()).sum::<f64>() / 150.0;
    assert!((mean - 0.2).abs() < 3.0 * (0.16 / studies as f64).sqrt(), "{mean}");
    let covered = worst.iter().filter(|it| it.measured_lower.unwrap() <= 0.2).count();
    assert!(covered >= 142, "{covered}");
}

#[test]
fn threads_and_shards_give_the_same_bytes_which_verify() {
    let second = "  - {metric: accuracy_difference, method: naive, expect: fails}\n";
    let folder = with_grid(&format!("{T}{second}"));
    folder.run("audit g.yaml --threads 1 --out one").exits(0);
    folder.run("audit g.yaml --threads 3 --out three").exits(0);
    for shard in 1..=3 {
        folder.run(&format!("audit g.yaml --shard {shard}/3 --out shards")).exits(0);
    }
    folder.run("merge shards --out merged").exits(0);
    let results = folder.read("one/results.json");
    assert_eq!(results, folder.read("three/results.json"));
    assert_eq!(results, folder.read("merged/results.json"));
    for flags in ["", "--sample 1", "--fresh --seed 9"] {
        folder.run(&format!("verify one {flags}")).exits(0);
    }

    let mut edited: Value = serde_json::from_str(&results).unwrap();
    edited["searches"][1]["worst"]["measured"] = json!(0.011);
    folder.write("one/results.json", edited.to_string());
    for flags in ["", "--sample 1"] {
        assert!(folder.run(&format!("verify one {flags}")).exits(1).out.contains("measured"));
    }
}

/// Counts its calls, and stops the run at one of them.
struct Stopping(Arc<AtomicU64>, u64, Arc<AtomicBool>);

impl IntervalMethod for Stopping {
    fn interval(&self, study: &SimulatedStudy) -> Result<Option<MethodAnswer>, CallerError> {
        let calls = self.0.fetch_add(1, Ordering::Relaxed);
        if calls + 400 == self.1 {
            // Work is saved twice a second at the most.
            std::thread::sleep(std::time::Duration::from_secs(1));
        }
        self.2.fetch_or(calls == self.1, Ordering::Relaxed);
        Missing(|people| people as f64 / 200.0).interval(study)
    }
}

#[test]
fn a_stopped_search_goes_on_from_where_it_was() {
    let folder = Folder::new();
    let run = |out: &str, stop_at: u64| {
        let (mut options, calls) = (AuditOptions::default(), Arc::new(AtomicU64::new(0)));
        let stop = Arc::new(AtomicBool::new(false));
        options.run = options.run.stop_when(stop.clone());
        let method = Stopping(calls.clone(), stop_at, stop);
        (options.out, options.run) = (Some(folder.path(out)), options.run.method("mine", method));
        let grid = "{search: {people: {from: 2, to: 60}}, budget: 5000, \
                    intervals: [{metric: accuracy_difference, method: mine}]}";
        let is_done = engine::audit(GridSource::Text(grid.into()), &options).is_ok();
        (is_done, calls.load(Ordering::Relaxed))
    };
    let (_, whole) = run("whole", u64::MAX);
    assert!(!run("parts", 2_500).0);
    let (is_done, rest) = run("parts", u64::MAX);
    assert!(is_done && rest < whole - 1_500, "{rest} of {whole}");
    assert_eq!(folder.read("whole/results.json"), folder.read("parts/results.json"));
}

#[test]
fn a_bad_range_names_its_line() {
    for (range, cause) in [
        ("people: {from: 20, to: 6}", "is empty"),
        ("people: {from: 6, to: 6}", "is empty"),
        ("design: []", "is empty"),
        ("people: {from: 6.5, to: 20}", "whole numbers"),
        ("people: {from: 6}", "must be a range"),
        ("peeple: {from: 6, to: 20}", "`people`"),
        ("design: {from: 1, to: 2}", "list its values"),
        ("design: [crossed, sideways]", "sideways"),
        ("system_accuracy: {from: 2, to: 3}", "no world"),
    ] {
        let grid =
            format!("seed: 1\nsearch:\n  {range}\nintervals: [{{metric: accuracy_difference}}]");
        with_grid(&grid).run("audit g.yaml").refuses(&["g.yaml", "line 3", cause]);
    }
}

#[test]
fn a_budget_that_is_too_small_or_would_take_over_a_day_is_refused() {
    with_grid(&T.replace("20000", "10")).run("audit g.yaml").refuses(&["`budget`", "line 6"]);
    let grid = "{world: study_file, search: {people: {from: 500, to: 2000}}, budget: 900000000, \
                intervals: [{metric: accuracy_difference, minimum: 0.5, through: gate}]}";
    with_grid(grid).run("audit g.yaml").refuses(&["--allow-long"]);
}

#[test]
fn invalid_worlds_are_skipped_and_counted() {
    let grid = "{search: {system_accuracy: {from: 0.5, to: 1.5}}, budget: 2000, \
                intervals: [{metric: accuracy_difference}]}";
    let search = with_grid(grid).run("audit g.yaml --json").exits(0).json()["searches"][0].take();
    assert!(search["skipped"].as_u64().unwrap() > 20, "{search}");
    assert!(search["worst"]["cell"]["system_accuracy"].as_f64().unwrap() <= 1.0);
}
