//! Shards, stops, verification and worst cases.

use std::process::{Command, Stdio};

use crate::common::{Folder, assert_near};
use serde_json::Value;

const GRID: &str = "
replications: 1001
sweep: {people: [5, 12]}
intervals:
  - {metric: accuracy_difference, expect: holds}
  - {metric: accuracy_difference, method: naive, expect: fails}
";

fn with_shards(shards: &[&str]) -> Folder {
    let folder = Folder::new();
    folder.write("grid.yaml", GRID);
    for shard in shards {
        folder.run(&format!("audit grid.yaml --shard {shard} --out shards")).exits(0);
    }
    folder
}

fn edit(folder: &Folder, file: &str, change: impl FnOnce(&mut Value)) {
    let mut document = serde_json::from_str(&folder.read(file)).unwrap();
    change(&mut document);
    folder.write(file, document.to_string());
}

#[test]
fn unequal_shards_merge_into_the_bytes_of_one_run() {
    let folder = with_shards(&["3/3", "1/3", "2/3"]);
    folder.run("audit grid.yaml --out whole").exits(0);
    folder.run("merge shards --out merged").exits(0);
    for file in ["results.json", "results.csv"] {
        assert_eq!(folder.read(&format!("merged/{file}")), folder.read(&format!("whole/{file}")));
    }
}

#[test]
fn shards_that_do_not_make_one_whole_are_refused() {
    let folder = with_shards(&["1/3", "3/3"]);
    let refuses = |shards: &str, parts: &[&str]| {
        folder.run(&format!("merge {shards} --out merged")).refuses(parts)
    };
    refuses("shards", &["missing: 2/3"]);
    refuses("shards shards/shard-1-of-3.json", &["shard 1/3 is given twice"]);
    folder.run("audit grid.yaml --shard 2/3 --seed 2 --out other").exits(0);
    refuses("shards other", &["another grid", "`seed`"]);
    folder.run("audit grid.yaml --shard 2/2 --out halves").exits(0);
    refuses("shards halves", &["2/2 does not go with shard 1/3"]);
    refuses("grid.yaml", &["grid.yaml, line", "not a shard"]);
    let last = "shards/shard-3-of-3.json";
    folder.write(last, folder.read(last).replacen(r#""undefined":0"#, r#""undefined":9999"#, 1));
    refuses("shards", &["shard-3-of-3.json", "has been edited"]);
    // Version 0.1.0 sealed nothing.
    folder.write(last, folder.read(last).replace("sha256", "unsealed"));
    refuses("shards", &["shard-3-of-3.json", "do not fit"]);
    folder.write(last, folder.read(last).replace(r#""generator":1"#, r#""generator":0"#));
    refuses("shards", &["generator 0"]);
    assert!(!folder.path("merged").exists());
    folder.run("audit grid.yaml --shard 0/3 --out shards").refuses(&["from 1"]);
}

#[test]
fn a_reordered_sweep_is_another_grid() {
    let folder = Folder::new();
    let audit = |sweep: &str| {
        folder.write("grid.yaml", GRID.replace("people: [5, 12]", sweep));
        folder.run("audit grid.yaml --shard 1/2 --out shards")
    };
    audit("people: [5, 12], cases: [4, 6]").exits(0);
    audit("cases: [4, 6], people: [5, 12]").refuses(&["order of a `sweep`"]);
}

/// Kills a run as soon as it has saved some work, and returns what it saved.
fn kill_midway(folder: &Folder) -> String {
    let mut command = Command::new(crate::common::binary());
    command.current_dir(folder.path("")).args([
        "audit",
        "grid.yaml",
        "--out",
        "stopped",
        "--threads",
        "1",
    ]);
    let mut run = command.stdout(Stdio::null()).spawn().unwrap();
    let saved = || {
        let checkpoint: Value =
            serde_json::from_slice(&std::fs::read(folder.path("stopped/checkpoint.json")).ok()?)
                .unwrap();
        checkpoint["sums"][0][0]["replications"].as_u64()
    };
    while saved().unwrap_or(0) == 0 {
        assert!(run.try_wait().unwrap().is_none(), "the run ended before it could be stopped");
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
    run.kill().unwrap();
    run.wait().unwrap();
    folder.read("stopped/checkpoint.json")
}

#[test]
fn a_killed_run_resumes_to_the_same_bytes_and_only_for_the_same_grid() {
    let grid = "{replications: 200000, sweep: {people: [40, 41]}, intervals: [{metric: accuracy_difference, method: gaffke}]}";
    let folder = Folder::new();
    let checkpoint = kill_midway(folder.write("grid.yaml", grid));

    folder.write("grid.yaml", grid.replace("41", "42"));
    folder
        .run("audit grid.yaml --out stopped")
        .refuses(&["checkpoint.json", "people[1]` was 41 and is 42"]);
    assert_eq!(folder.read("stopped/checkpoint.json"), checkpoint);
    folder.run("merge stopped/checkpoint.json --out merged").refuses(&["not finished"]);

    assert!(
        folder
            .write("grid.yaml", grid)
            .run("audit grid.yaml --out stopped")
            .exits(0)
            .err
            .contains("Resuming")
    );
    assert_eq!(folder.read("stopped/results.json"), folder.run("audit grid.yaml --json").out);
    assert!(!folder.path("stopped/checkpoint.json").exists());
}

#[test]
fn verify_names_each_figure_that_was_edited() {
    let folder = with_shards(&[]);
    let results = folder.run("audit grid.yaml --out out --json").json();
    let [first, last] = [0, 3].map(|row| results["results"][row]["cell_id"].as_str().unwrap());
    let pristine = folder.read("out/results.json");
    let verify_after = |change: &dyn Fn(&mut Value), flags: &str| {
        edit(folder.write("out/results.json", &pristine), "out/results.json", change);
        folder.run(&format!("verify out {flags}"))
    };
    assert!(verify_after(&|_| (), "").exits(0).out.contains("2 of its 2 cells"));
    assert!(verify_after(&|_| (), "--sample 1").exits(0).out.contains("1 of its 2 cells"));

    let one_count = |results: &mut Value| results["results"][3]["upper_misses"] = 999.into();
    let found = verify_after(&one_count, "").exits(1).out;
    assert!(
        found.contains(last) && found.contains("upper_misses") && found.contains("999"),
        "{found}"
    );
    verify_after(&one_count, &format!("--cell {last}")).exits(1);
    // The table beside it gives the edit away even when that cell is not run.
    assert!(
        verify_after(&one_count, &format!("--cell {first}"))
            .exits(1)
            .out
            .contains("results.csv, line 5")
    );

    assert!(
        verify_after(&|results| results["verdict"] = "FAIL".into(), "")
            .exits(1)
            .out
            .contains("verdict")
    );
    assert!(
        verify_after(&|results| drop(results["results"].as_array_mut().unwrap().pop()), "")
            .exits(1)
            .out
            .contains("missing")
    );
    verify_after(&|results| results["grid"]["seed"] = 2.into(), "").exits(1);
    assert!(
        verify_after(&|results| results["generator"] = 0.into(), "")
            .exits(3)
            .out
            .contains("generator 0")
    );
    verify_after(&|results| results["schema"] = 2.into(), "").refuses(&["later release"]);
    folder.run("verify grid.yaml").refuses(&["grid.yaml, line", "not the results of an audit"]);
}

/// These files are never made again: they stand for what users have stored.
#[test]
fn stored_shards_and_results_still_open_and_verify() {
    let (folder, stored) = (Folder::new(), crate::common::repository("tests/stored/schema-1"));
    let stored = shlex::try_quote(stored.to_str().unwrap()).unwrap();
    folder.run(&format!("verify {stored}")).exits(0);
    folder.run(&format!("merge {stored} --out merged")).exits(0);
    folder.run("verify merged").exits(0);
    folder.run(&format!("audit {stored}/grid.yaml")).exits(0);
}

#[test]
fn the_worst_case_reaches_the_known_figures() {
    for (method, known, status) in
        [("betting", 0.00519, 0), ("gaffke", 0.02495, 0), ("t", 0.625, 1)]
    {
        let found = Folder::new()
            .run(&format!("worst-case --method {method} --people 10 --least-share 0.0001 --json"))
            .exits(status)
            .json();
        for side in ["lower_miss", "upper_miss"] {
            let miss = found[side].as_f64().unwrap();
            assert!(miss >= known && (miss <= 0.025) == (status == 0), "{method}: {found}");
        }
    }
    Folder::new().run("worst-case --method bootstrap --people 2").exits(1);
    Folder::new().run("worst-case --method naive").refuses(&["unknown method"]);
}

#[test]
fn the_worst_population_misses_as_often_as_every_ordered_study_says() {
    use aided::interval::{Confidence, MeanMethod, mean};
    let worst = &Folder::new().run("worst-case --people 4 --confidence 0.8 --json").json()["lower_population"];
    let [values, weights]: [Vec<f64>; 2] =
        ["values", "weights"].map(|key| serde_json::from_value(worst[key].clone()).unwrap());
    let truth: f64 = values.iter().zip(&weights).map(|(value, weight)| value * weight).sum();
    let chance_of_miss = |study: usize| {
        let picks = [0, 1, 2, 3].map(|person| study / values.len().pow(person) % values.len());
        let interval = mean(
            &picks.map(|pick| values[pick]),
            -1.0..=1.0,
            MeanMethod::Betting,
            Confidence::new(0.8).unwrap(),
        );
        f64::from(interval.unwrap().lower > truth)
            * picks.map(|pick| weights[pick]).iter().product::<f64>()
    };
    assert_near(&worst["miss"], (0..values.len().pow(4)).map(chance_of_miss).sum(), 1e-12);
    assert!(worst["miss"].as_f64() > Some(0.01));
}

#[test]
fn the_worst_population_for_t_is_one_that_could_be_met() {
    let worst = |flags: &str| {
        Folder::new()
            .run(&format!("worst-case --method t --people 10 --json {flags}"))
            .exits(1)
            .json()
    };
    for (flags, least) in [("", 0.05), ("--least-share 0.2", 0.2)] {
        let found = worst(flags);
        let weights = found["lower_population"]["weights"].as_array().unwrap();
        assert!(weights.iter().all(|it| it.as_f64().unwrap() >= least - 1e-9), "{found}");
    }
    Folder::new().run("worst-case --least-share 0.9").refuses(&["least share"]);
}
