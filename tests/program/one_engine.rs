//! However a study comes, and whichever way its values are filled, it is measured alike.

use serde_json::Value;

use crate::common::{Folder, Run, assert_near};

fn audit(grid: &str) -> Run {
    Folder::new().write("grid.yaml", grid).run("audit grid.yaml --json")
}

fn rows(grid: &str) -> Vec<Value> {
    let run = audit(grid);
    assert_ne!(run.status, 2, "{}", run.err);
    run.json()["results"].as_array().unwrap().clone()
}

/// The first study of a grid that has one cell.
fn simulated(grid: &str) -> String {
    let grid = format!("replications: 2\n{grid}");
    let cell = rows(&grid)[0]["cell_id"].to_string();
    let command = format!("simulate g.yaml --cell {cell} --replication 0");
    Folder::new().write("g.yaml", grid).run(&command).exits(0).out
}

/// Accuracy is filled from tallies, and a score from each decision's value.
#[test]
fn accuracy_is_a_score_of_zeros_and_ones() {
    for (design, suffix, methods) in [
        ("crossed", "", &["betting", "gaffke", "bold", "t"][..]),
        ("crossed", "_in_study", &["serfling"]),
        ("before_after", "", &["betting", "gaffke", "t"]),
        ("between_people", "_between", &["betting", "gaffke", "joint", "t"]),
    ] {
        let folder = Folder::new();
        let base = format!("{{design: {design}, people: 14, cases: 9, missing: 0.08, spread: 1}}");
        let grid = format!("base: {base}\nintervals: [{{metric: accuracy_with_per_person}}]");
        let file = simulated(&grid);
        let header = Vec::from_iter(file.lines().next().unwrap().split(','));
        let [decision, reference] =
            ["decision", "reference"].map(|name| header.iter().position(|it| *it == name).unwrap());
        let scored = file.lines().enumerate().map(|(at, line)| {
            let cells = Vec::from_iter(line.split(','));
            let score = match cells[decision] {
                _ if at == 0 => "score",
                "" => "",
                answer if answer == cells[reference] => "1",
                _ => "0",
            };
            format!("{line},{score}\n")
        });
        folder.write("f.csv", scored.collect::<String>());
        for method in methods {
            // A metric that has one method takes no flag for it.
            let flag = if methods.len() > 1 { format!("--method {method}") } else { String::new() };
            let flags = format!("--score-range 0:1 --json {flag}");
            let report = folder.run(&format!("report f.csv {flags}")).exits(0).json();
            let [accuracy, score] = ["accuracy", "score"]
                .map(|it| &report["metrics"][format!("{it}_difference{suffix}")]);
            assert_eq!([&accuracy["method"], &score["method"]], [method; 2], "{design}");
            for field in ["estimate", "lower", "upper"] {
                assert_near(&score[field], accuracy[field].as_f64().unwrap(), 1e-9);
            }
        }
    }
}

#[test]
fn t_passes_as_often_in_an_audit_as_in_the_gate() {
    let rows = rows(
        "replications: 1000
base: {people: 3, cases: 4, kinds: all_alike}
intervals:
  - {metric: accuracy_difference, method: t, minimum: 0}
  - {metric: accuracy_difference, method: t, minimum: 0, through: gate, allow_approximate: true, planned: [order, condition]}",
    );
    assert_eq!(rows[0]["pass_rate"], rows[1]["pass_rate"]);
    assert!(rows[0]["pass_rate"].as_f64() < Some(0.02) && rows[0]["undefined"].as_u64() > Some(50));
}

#[test]
fn every_method_that_a_grid_names_has_a_row() {
    for world in ["study", "team", "study_file"] {
        let methods = ["betting", "t", "joint"];
        let entries =
            methods.map(|it| format!("{{metric: accuracy_difference_between, method: {it}}}"));
        let rows = rows(&format!(
            "world: {world}\nreplications: 20\nbase: {{design: between_people}}\nintervals: [{}]",
            entries.join(", ")
        ));
        assert_eq!(Vec::from_iter(rows.iter().map(|row| row["method"].as_str().unwrap())), methods);
    }
}

#[test]
fn a_swept_cell_that_no_entry_applies_to_is_refused() {
    audit("sweep: {design: [crossed, between_people]}\nintervals: [{metric: accuracy_difference}]")
        .refuses(&["line 1", "between_people"]);
}

#[test]
fn any_design_takes_any_plan_and_any_mistake() {
    let rows = rows(
        "replications: 2
base: {people: 8, cases: 8}
sweep:
  design: [crossed, before_after, crossover, between_people]
  plan: [halves, coin, unfair_coin, forms, forms_by_coin, latin_square, latin_square_by_coin, blocks,
    blocks_by_coin, uneven_workloads, practice_rounds]
  mistake: [none, rows_timed_out, quit_before_aided, stopped_early, warm_up, mostly_blocked,
    order_unread, easy_split, y_and_yes, timeout_word, two_ids]
intervals:
  - {metric: accuracy_without_per_person}
  - {metric: accuracy_without_per_person, minimum: 0.9, through: gate}",
    );
    assert_eq!(rows.len(), 4 * 11 * 11 * 2);
}

#[test]
fn every_world_of_files_takes_looks() {
    for (world, base, metric) in [
        ("study", "{people: 30}", "accuracy_difference"),
        ("team", "{people: 30}", "accuracy_difference"),
        ("study_file", "{people: 30, mistake: y_and_yes, strength: 0}", "accuracy_difference"),
        ("readers", "{people: 30, cases: 10}", "sensitivity_difference"),
    ] {
        let rows = rows(&format!(
            "world: {world}\nreplications: 300\nbase: {base}\nintervals:
  - {{metric: {metric}, method: t}}
  - {{metric: {metric}, method: t, looks: {{from: 30}}}}
  - {{metric: {metric}, method: t, looks: {{from: 3}}}}"
        ));
        let coverage = Vec::from_iter(rows.iter().map(|row| row["coverage"].as_f64().unwrap()));
        assert_eq!(coverage[0], coverage[1], "one look at the end is no look, in {world}");
        assert!(coverage[2] < coverage[0] - 0.05, "`t` allows one look, in {world}: {coverage:?}");
    }
}

#[test]
fn separate_groups_are_bounded_jointly_however_they_are_named() {
    let folder = Folder::new();
    let grid = "base: {design: between_people}\nintervals: [{metric: accuracy_difference_between}]";
    folder.write("f.csv", simulated(grid));
    let [plain, named] = ["", "--arms without,with"].map(|flags| {
        let report = folder.run(&format!("report f.csv --json {flags}")).exits(0).json();
        report["metrics"]["accuracy_difference_between"].clone()
    });
    assert_eq!(plain["method"], "joint");
    assert_eq!([&plain["lower"], &plain["upper"]], [&named["lower"], &named["upper"]]);
}
