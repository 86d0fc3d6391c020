//! Mistakes as operators on a drawn table.

use serde_json::{Value, json};

use crate::common::Folder;

/// The first study of a cell, as CSV, and the truth of the metric there.
fn drawn(world: &str, metric: &str, base: Value) -> (String, Value) {
    let folder = Folder::new();
    let grid =
        json!({"world": world, "replications": 1, "base": base, "intervals": [{"metric": metric}]});
    folder.write("g.yaml", grid.to_string());
    let row = folder.run("audit g.yaml --json").exits(0).json()["results"][0].take();
    let cell = row["cell_id"].as_str().unwrap();
    let file = folder.run(&format!("simulate g.yaml --cell {cell} --replication 0")).exits(0).out;
    (file, row["truth"].clone())
}

/// Each row of a study of 40 people, by the names of its columns.
fn study(mut base: Value) -> Vec<Value> {
    base["people"] = json!(40);
    let file = drawn("study_file", "accuracy_with_per_person", base).0;
    let mut lines = file.lines().map(|line| Vec::from_iter(line.split(',')));
    let names = lines.next().unwrap();
    lines.map(|cells| Value::from_iter(names.iter().copied().zip(cells))).collect()
}

fn is_aided_and_wrong(row: &&Value) -> bool {
    row["condition"] == "with" && row["decision"] != row["reference"]
}

#[test]
fn rows_are_lost_in_any_design_and_plan() {
    for (design, plan) in [
        ("crossed", "latin_square"),
        ("before_after", "halves"),
        ("crossover", "uneven_workloads"),
        ("between_people", "halves"),
    ] {
        let lost = |chance: f64| {
            study(
                json!({"design": design, "plan": plan, "lost.chance": chance, "lost.among": "with", "lost.outcome": "wrong"}),
            )
        };
        assert!(lost(0.0).iter().filter(is_aided_and_wrong).count() > 30, "{design}");
        let left = lost(1.0);
        assert_eq!(left.iter().filter(is_aided_and_wrong).count(), 0, "{design}");
        assert!(left.iter().any(|row| row["decision"] != row["reference"]), "{design}");
    }
}

#[test]
fn families_combine() {
    let rows = study(json!({
        "lean.towards": "positive",
        "ordering.pattern": "blocks",
        "groups.count": 4,
        "garbled.column": "output",
        "garbled.how": "dropped",
    }));
    let number = |row: &Value| row["order"].as_str().unwrap().parse::<u32>().unwrap();
    let aided = rows[0]["reference"]
        == rows.iter().find(|it| it["condition"] == "with").unwrap()["reference"];
    assert_eq!(aided, rows[0]["condition"] == "with");
    for row in &rows {
        assert_eq!(row["condition"] == "with", number(row) > 15, "{row}");
        assert_eq!(
            row["condition"] == rows[0]["condition"],
            row["reference"] == rows[0]["reference"]
        );
        assert!(row["output"].is_null() && row["site"].is_string(), "{row}");
    }
}

#[test]
fn no_operator_moves_the_truth() {
    let truth = |mut base: Value| {
        base["design"] = json!("before_after");
        drawn("study_file", "accuracy_difference", base).1
    };
    let honest = truth(json!({}));
    for base in [
        json!({"lost.chance": 0.3, "lost.leaves": "blank"}),
        json!({"second_look.mends": 0.5}),
        json!({"groups.count": 5, "groups.alike": 1}),
        json!({"selected.chance": 0.5, "selected.by": "id"}),
    ] {
        assert_eq!(truth(base.clone()), honest, "{base}");
    }
}

#[test]
fn logs_and_sheets_take_the_families_that_apply() {
    let lines = |world, metric, base| drawn(world, metric, base).0.lines().count();
    let log = |base| lines("review_file", "override_rate", base);
    let planted_lost = json!({"planted": 50, "lost.chance": 1, "lost.among": "planted"});
    assert_eq!(log(json!({"planted": 50})), log(planted_lost) + 50);
    let sheet = |base| lines("label_file", "human_agreement", base);
    let key_lost = json!({"items": 70, "lost.chance": 1, "lost.among": "key"});
    assert_eq!(sheet(json!({"items": 70})), sheet(key_lost) + 70);

    let folder = Folder::new();
    let grid =
        "world: review_file\nbase:\n  lost.people: harmed\nintervals: [{metric: catch_rate}]";
    folder.write("g.yaml", grid).run("audit g.yaml").refuses(&["line 3", "`lost.people`"]);
}

#[test]
fn a_named_mistake_and_its_own_family_cannot_both_be_set() {
    let grid = "{world: study_file, base: {mistake: rows_timed_out, lost.chance: 0.1}, \
                intervals: [{metric: accuracy_difference}]}";
    Folder::new().write("g.yaml", grid).run("audit g.yaml").refuses(&["`mistake`", "family"]);
}
