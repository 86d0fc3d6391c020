//! Methods and worlds in other programs. These are shell scripts, so that the tests need no Python or R.

use crate::common::Folder;
use serde_json::Value;

fn with_method(script: &str, keys: &str) -> Folder {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("grids")).unwrap();
    let entry = format!(
        "{{metric: accuracy_difference, method: mine, command: [sh, mine.sh], expect: holds{keys}}}"
    );
    folder.write(
        "grids/grid.yaml",
        format!("replications: 300\nbase: {{people: 3, cases: 4}}\nintervals:\n  - {entry}\n"),
    );
    folder.write("grids/mine.sh", format!("echo started >> starts\n{script}\n"));
    folder
}

fn answering(answer: &str) -> String {
    format!("while read -r line; do echo \"$line\" >> asked; echo '{answer}'; done")
}

const AUDIT: &str = "audit grids/grid.yaml --allow-commands";

#[test]
fn a_wide_method_is_upheld_and_a_narrow_one_refuted() {
    let folder = with_method(&answering(r#"{"lower": -1, "upper": 1}"#), "");
    folder.run(&format!("{AUDIT} --threads 2")).exits(0);
    assert!(folder.read("grids/starts").lines().count() <= 2);
    let narrow = with_method(&answering(r#"{"lower": 0.5, "upper": 0.6}"#), "")
        .run(&format!("{AUDIT} --json"))
        .exits(1)
        .json();
    assert_eq!(
        [&narrow["results"][0]["lower_misses"], &narrow["results"][0]["upper_misses"]],
        [300, 0]
    );
    let silent = with_method(&answering(r#"{"lower": null, "upper": null}"#), "")
        .run(&format!("{AUDIT} --json"))
        .exits(3)
        .json();
    assert_eq!(silent["results"][0]["undefined"], 300);
}

#[test]
fn it_is_asked_about_the_very_study_that_simulate_writes() {
    let folder = with_method(&answering(r#"{"lower": -1, "upper": 1}"#), ", input: rows");
    let results = folder.run(&format!("{AUDIT} --replications 1 --json")).json();
    let question: Value = serde_json::from_str(&folder.read("grids/asked")).unwrap();
    assert_eq!(question["confidence"], 0.95);
    let cell = results["results"][0]["cell_id"].as_str().unwrap();
    let file = folder.run(&format!("simulate grids/grid.yaml --cell {cell} --replication 0")).out;
    let [simulated, asked] = [file, question["rows"].to_string()]
        .map(|file| folder.run_with_input("report - --json", file).json());
    assert_eq!(simulated["metrics"], asked["metrics"]);
    let gains: f64 = question["gains"].as_array().unwrap().iter().filter_map(Value::as_f64).sum();
    crate::common::assert_near(
        &asked["metrics"]["accuracy_difference"]["estimate"],
        gains / 3.0,
        1e-12,
    );
}

#[test]
fn no_program_starts_unless_it_is_allowed() {
    let folder = with_method(&answering(r#"{"lower": -1, "upper": 1}"#), "");
    folder.run("audit grids/grid.yaml").refuses(&["line 4", "sh mine.sh", "--allow-commands"]);
    assert!(!folder.path("grids/starts").exists());
    folder.run(&format!("{AUDIT} --out out")).exits(0);
    std::fs::remove_file(folder.path("grids/starts")).unwrap();
    folder.run("verify out --commands-in grids").refuses(&["--allow-commands"]);
    folder.run("verify out").refuses(&["--allow-commands"]);
    assert!(!folder.path("grids/starts").exists());
    folder.run("verify out --allow-commands --commands-in grids").exits(0);
}

#[test]
fn a_broken_program_stops_the_run_and_names_the_study() {
    let after_two = |last: &str| {
        format!(
            "for turn in 1 2; do read -r line; echo '{{\"lower\": 0, \"upper\": 1}}'; done; {last}"
        )
    };
    for (last, cause) in [
        ("exit 1", "stopped without answering"),
        ("read -r line; echo oops", "no interval: `oops`"),
        (r#"read -r line; echo '{"lower": 1, "upper": 0}'"#, "no interval"),
        (r#"read -r line; echo '{"low": 0, "high": 1}'"#, "no interval"),
        (r#"read -r line; echo '{"lower": NaN, "upper": 1}'"#, "no interval"),
        (r#"read -r line; echo '{"lower": 0, "upper": 2e6}'"#, "too large to add up"),
        (r#"read -r line; echo '{"lower": Infinity, "upper": null}'"#, "no interval"),
        ("exec sleep 600", "timed out"),
    ] {
        let folder = with_method(&after_two(last), ", timeout: 2");
        folder.run(&format!("{AUDIT} --threads 1")).refuses(&[
            "line 4",
            cause,
            "in cell ",
            "replication 2",
        ]);
    }
}

/// Three people, of whom the output helps the first always and the second on odd seeds.
const WORLD: &str = r#"
while read -r line; do
  echo "$line" >> asked
  seed=${line##*:}; odd=$(( ${seed%\}} % 2 ))
  echo '{"rows": {"person": [1, 2, 3], "case": [1, 1, 1], "decision_without": [0, 0, 0],' \
    '"decision_with": [1, '$odd', 0], "reference": [1, 1, 1]}, "truths": {"accuracy_difference": 0.5}}'
done"#;

fn with_world(script: &str) -> Folder {
    let folder = Folder::new();
    folder
        .write("world.sh", script)
        .write("mine.sh", answering(r#"{"lower": 0, "upper": 1, "se": 0.25}"#));
    folder.write(
        "grid.yaml",
        "world: coins\ncommand: [sh, world.sh]\nreplications: 200\nsweep: {bias: [7]}\nintervals:\n\
         - {metric: accuracy_difference, method: t}\n\
         - {metric: accuracy_difference, method: mine, command: [sh, mine.sh]}\n",
    );
    folder
}

#[test]
fn an_outside_world_is_drawn_once_for_all_methods_and_verifies() {
    let folder = with_world(WORLD);
    folder.run("audit grid.yaml").refuses(&["line 2", "sh world.sh", "--allow-commands"]);
    assert!(!folder.path("asked").exists());
    let results = folder.run("audit grid.yaml --allow-commands --out out --json").exits(0).json();
    let asked = folder.read("asked");
    assert_eq!(asked.matches(r#"{"parameters":{"bias":7},"seed":"#).count(), 200);
    // The estimate is 1/3 or 2/3, and its standard error is 1/3 either way.
    let [t, mine] = [0, 1].map(|row| &results["results"][row]);
    crate::common::assert_near(&t["rmse"], 1.0 / 6.0, 1e-9);
    crate::common::assert_near(&t["model_se"], 1.0 / 3.0, 1e-9);
    assert_eq!(mine["model_se"], 0.25);
    assert!(folder.read("out/results.csv").contains(",cell.bias"));

    folder.run("verify out").refuses(&["--allow-commands"]);
    folder.run("verify out --allow-commands").exits(0);
    let simulate = format!("simulate grid.yaml --cell {} --replication 0", t["cell_id"]);
    folder.run(&simulate).refuses(&["--allow-commands"]);
    assert!(folder.run(&format!("{simulate} --allow-commands")).out.starts_with("person,case,"));
    folder.run("audit grid.yaml --allow-commands --html world.sh").refuses(&["world.sh"]);
}

#[test]
fn a_broken_world_stops_the_run_and_names_the_study() {
    for (script, cause) in [
        ("exit 1".into(), "stopped without answering"),
        (answering("oops"), "`oops`"),
        (WORLD.replace("accuracy_difference", "other"), "no true value of `accuracy_difference`"),
        (WORLD.replace("[1, 2, 3]", "[1, 2]"), "the column `person` has 2 cells"),
    ] {
        let run = with_world(&script).run("audit grid.yaml --allow-commands --threads 1");
        run.refuses(&[cause, "replication 0 of the world `coins`", "in cell "]);
    }
}

#[test]
fn a_method_is_asked_about_logs_sheets_and_readers_and_judged_on_their_truths() {
    for (world, metric, column) in [
        ("review\nbase: {items: 40}", "override_rate", "action"),
        ("labels\nbase: {items: 10}", "human_f1", "rater"),
        ("readers\nbase: {cases: 6}", "accuracy_difference", "rating"),
        (
            "team\nbase: {kinds.2.share: 0.5, suite: resampled}",
            "accuracy_difference_for_team",
            "output",
        ),
    ] {
        let folder = Folder::new();
        folder.write("mine.sh", answering(r#"{"lower": -1, "upper": 1}"#)).write(
            "grid.yaml",
            format!(
                "world: {world}\nreplications: 1\nintervals:\n- {{metric: {metric}}}\n\
                 - {{metric: {metric}, method: mine, command: [sh, mine.sh]}}"
            ),
        );
        let results = folder.run("audit grid.yaml --allow-commands --json").exits(0).json();
        let rows = &results["results"];
        assert!(rows[0]["truth"].is_f64() && rows[0]["truth"] == rows[1]["truth"], "{rows}");
        let question: Value = serde_json::from_str(&folder.read("asked")).unwrap();
        let simulate = format!("simulate grid.yaml --cell {} --replication 0", rows[0]["cell_id"]);
        let lines = folder.run(&simulate).out.lines().count();
        assert_eq!(question["rows"].as_array().unwrap().len(), lines - 1);
        assert!(question["rows"][0].get(column).is_some());
    }
}

#[test]
fn one_surplus_line_stops_the_run_wherever_it_comes_and_leaves_no_work() {
    const ANSWER: &str = r#"echo '{"lower": -1, "upper": 1}'"#;
    for (turn, pause) in [(1, ""), (3, "sleep 0.05;"), (5, ""), (5, "sleep 0.05;")] {
        let script = format!(
            "n=0; while read -r _; do n=$((n + 1)); {pause} {ANSWER}; [ $n != {turn} ] || {{ {pause} {ANSWER}; }}; done"
        );
        let folder = with_method(&script, "");
        let run = folder.run(&format!("{AUDIT} --replications 5 --threads 1 --out out"));
        run.refuses(&["more lines than it was asked for"]);
        assert!(!folder.path("out").exists());
    }
    let world = with_world(&WORLD.replace("\ndone", "\ndone; echo '{}'"));
    world.run("audit grid.yaml --allow-commands").refuses(&["`sh world.sh` wrote more lines"]);
    let farewell = answering(r#"{"lower": -1, "upper": 1}"#) + "; echo done";
    with_method(&farewell, "").run(AUDIT).exits(0);
}

#[test]
fn answers_are_read_as_r_and_python_write_them() {
    let row = |answer: &str| {
        let folder = with_method(&answering(answer), "");
        folder.run(&format!("{AUDIT} --replications 5 --json")).json()["results"][0].clone()
    };
    let plain = row(r#"{"lower": -1, "upper": 0.5, "estimate": 0.1}"#);
    assert_eq!(row(r#"{"lower": [-1], "upper": [0.5], "estimate": [0.1], "se": ["NA"]}"#), plain);
    for none in ["NaN", r#"["NaN"]"#, r#""NA""#, "[null]", "{}"] {
        assert_eq!(row(&format!(r#"{{"lower": {none}, "upper": {none}}}"#))["undefined"], 5);
    }
    with_world(&WORLD.replace("0.5", "[0.5]")).run("audit grid.yaml --allow-commands").exits(0);
}

#[test]
fn studies_without_an_interval_are_counted_in_the_text_and_in_a_table() {
    let script = r#"while read -r _; do echo '{"lower": null, "upper": null}'
        for _ in 1 2; do read -r _ && echo '{"lower": -1, "upper": 1}'; done; done"#;
    let folder = with_method(script, "");
    let text = folder.run(&format!("{AUDIT} --threads 1 --out out")).out;
    assert!(text.contains("no interval") && text.contains("100 of 300 by mine"), "{text}");
    for flags in ["", "--format latex --columns coverage"] {
        let table = folder.run(&format!("table out {flags}")).exits(0).out;
        assert!(table.contains("With no interval") && table.contains(" 100 "), "{table}");
        assert!(!table.contains("has 300 simulations"), "{table}");
    }
}

#[test]
fn an_error_is_counted_with_its_study_and_never_upholds() {
    let script = r#"while read -r line; do case $line in
        *7\}) echo '{"error": "singular fit"}' ;;
        *) echo '{"lower": -1, "upper": 1}' ;;
    esac; done"#;
    let folder = with_method(script, "");
    let row = folder.run(&format!("{AUDIT} --json")).exits(3).json()["results"][0].take();
    assert!((15..=45).contains(&row["errors"].as_u64().unwrap()), "{row}");
    assert_eq!(row["first_error"]["message"], "singular fit");
    let (cell, number) = (row["cell_id"].as_str().unwrap(), &row["first_error"]["replication"]);
    let one = folder.run(&format!("{AUDIT} --cell {cell} --replication {number}"));
    assert!(one.out.contains("singular fit"), "{}{}", one.out, one.err);
    assert!(folder.run(AUDIT).out.contains("singular fit"));

    with_method(&answering(r#"{"error": "no package"}"#), "").run(AUDIT).refuses(&["no package"]);
}

#[test]
fn a_one_sided_interval_may_miss_twice_as_often_on_its_one_side() {
    let folder = with_method(&answering(r#"{"lower": -1, "upper": null}"#), "");
    let row = folder.run(&format!("{AUDIT} --json")).exits(0).json()["results"][0].take();
    crate::common::assert_near(&row["limit"], 0.05, 1e-12);
    assert_eq!([&row["one_sided"], &row["upper_misses"], &row["undefined"]], [300, 0, 0]);
    assert!(row["mean_width"].is_null());
}

#[test]
fn the_exact_worst_case_takes_an_outside_method() {
    let folder = Folder::new();
    folder.write("mine.sh", answering(r#"{"lower": 0, "upper": 1}"#));
    let run = folder.run("worst-case --people 2 --json --command 'sh mine.sh'").exits(1).json();
    crate::common::assert_near(&run["lower_miss"], 1.0, 1e-9);
    crate::common::assert_near(&run["upper_miss"], 0.0, 0.0);
}
