//! `aided verify` against edited results, in every world.

use crate::common::{Folder, Run};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

const STUDY: &str = "
replications: 60
base: {cases: 6}
sweep: {people: [5, 8, 12]}
intervals:
  - {metric: accuracy_difference, minimum: -0.9, expect: holds}
  - {metric: accuracy_difference, method: naive}
";
const EXPERTS: &str = "
replications: 20
base: {kinds: experts, cases: 6}
sweep: {people: [4, 6]}
intervals: [{metric: accuracy_difference, expect: holds}]
";
const REVIEW: &str = "
world: review
replications: 20
base: {fade: 0.5}
sweep: {items: [60, 90]}
intervals: [{metric: catch_rate, expect: holds}, {metric: fading_missed, limit: 0.2}]
";
const LABELS: &str = "
world: labels
replications: 20
sweep: {items: [10, 20]}
intervals: [{metric: human_f1, expect: holds}]
";
const ESCALATION: &str = "
world: escalation
replications: 40
base: {cases: 50}
sweep: {tolerance: [0.002, 0.9]}
intervals: [{metric: risk, method: ai_only, expect: holds}, {metric: risk, method: se}]
";

const GATE: &str = "
world: study_file
replications: 30
base: {mistake: easy_split, people: 6, difficulty: 4, kinds: no_effect}
sweep: {strength: [0.6, 0.7]}
intervals:
  - {metric: accuracy_difference_in_study, minimum: 0.001, through: gate, expect: holds}
  - {metric: accuracy_difference, minimum: -0.5, through: gate, claim: false_hold, limit: 0.01}
";
const LOOKS: &str = "
replications: 40
base: {cases: 6}
sweep: {people: [12, 20]}
intervals:
  - {metric: accuracy_difference, method: t, minimum: 0, looks: {from: 4, every: 2}, expect: fails}
  - {metric: accuracy_difference, method: naive, looks: {from: 2}}
";

/// Results in `out`, without the table beside them that would give every edit away.
struct Audited {
    folder: Folder,
    results: Value,
}

impl Audited {
    fn new(grid: &str) -> Self {
        let folder = Folder::new();
        let results =
            folder.write("grid.yaml", grid).run("audit grid.yaml --out out --json").json();
        std::fs::rename(folder.path("out/results.csv"), folder.path("table.csv")).unwrap();
        Self { folder, results }
    }

    fn rows(&self) -> &[Value] {
        self.results["results"].as_array().unwrap()
    }

    fn verify(&self, flags: &str, change: impl FnOnce(&mut Value)) -> Run {
        let mut edited = self.results.clone();
        change(&mut edited);
        self.folder.write("out/results.json", edited.to_string());
        self.folder.run(&format!("verify out --json --threads 1 {flags}"))
    }

    /// A flag that draws some other cell than this row's.
    fn elsewhere(&self, row: usize) -> String {
        let other = self.rows().iter().find(|it| it["cell_id"] != self.rows()[row]["cell_id"]);
        format!("--cell {}", other.unwrap()["cell_id"].as_str().unwrap())
    }
}

#[track_caller]
fn assert_names(run: Run, name: &str, edit: &str) {
    let said = run.out + &run.err;
    assert!(run.status != 0 && said.contains(name), "{edit} is not named as `{name}`:\n{said}");
}

/// The JSON pointer of every value that holds no other.
fn leaves(value: &Value, path: &str) -> Vec<String> {
    match value {
        Value::Object(fields) => {
            fields.iter().flat_map(|(name, it)| leaves(it, &format!("{path}/{name}"))).collect()
        }
        Value::Array(items) => {
            (0..).zip(items).flat_map(|(at, it)| leaves(it, &format!("{path}/{at}"))).collect()
        }
        _ => vec![path.into()],
    }
}

/// Another value, as plausible as the first.
fn changed(value: &Value, rng: &mut ChaCha8Rng) -> Value {
    let families = [
        &["upheld", "unresolved", "refuted"][..],
        &["PASS", "FAIL", "INSUFFICIENT_EVIDENCE"],
        &["holds", "fails"],
    ];
    match value {
        Value::String(text) => match families.iter().find(|it| it.contains(&text.as_str())) {
            Some(family) => {
                let others: Vec<_> = family.iter().filter(|it| *it != text).collect();
                json!(others[rng.random_range(0..others.len())])
            }
            None => json!(format!("{text}x")),
        },
        Value::Number(number) => match number.as_u64() {
            Some(count) => json!(count + rng.random_range(1..4)),
            None => json!(number.as_f64().unwrap() + rng.random_range(0.001..0.004)),
        },
        Value::Bool(flag) => json!(!flag),
        _ => json!(1),
    }
}

/// Whether a small change to this field can leave the row consistent with itself.
fn only_drawing_shows(row: &Value, name: &str) -> bool {
    let of_a_mean = ["measured", "measured_lower", "measured_upper", "replications_needed"];
    let drawn = ["truth", "mean_width", "width_se", "bias", "bias_se", "first_miss"]
        .contains(&name)
        || ["rmse_mcse", "model_se", "model_se_mcse"].contains(&name)
        || row["claim"] == "mean_at_most" && of_a_mean.contains(&name);
    drawn && !row[name].is_null()
}

fn every_change_is_named(grid: &str) {
    let (audited, mut rng) = (Audited::new(grid), ChaCha8Rng::seed_from_u64(1));
    let last = audited.rows().len() - 1;
    for flags in ["", "--sample 1", &audited.elsewhere(0), &audited.elsewhere(last)] {
        audited.verify(flags, |_| ()).exits(0);
    }

    for path in leaves(&audited.results, "") {
        let steps: Vec<_> = path.split('/').skip(1).collect();
        let name = steps[steps.len() - 1];
        let value = changed(audited.results.pointer(&path).unwrap(), &mut rng);
        let edit = format!("{path} = {value}");
        let change = |results: &mut Value| *results.pointer_mut(&path).unwrap() = value.clone();
        match steps[..] {
            // No figure depends on these, so the file is the true result of the grid that it states.
            ["grid", "name" | "replications" | "confidence" | "margin"] => {}
            ["grid", .., "confidence"] if audited.rows()[0]["claim"] == "mean_at_most" => {}
            // A bar that moves a little may pass the same studies.
            ["grid", .., "minimum"] => {}
            ["grid", ..] => assert_ne!(audited.verify("--sample 1", change).status, 0, "{edit}"),
            ["schema"] => audited.verify("", change).refuses(&["later release"]),
            ["results", row, ..] => {
                let row: usize = row.parse().unwrap();
                if rng.random_range(0..=last) > 1 {
                    continue;
                }
                assert_names(audited.verify("", change), name, &edit);
                if !only_drawing_shows(&audited.rows()[row], name) {
                    // A changed count shows in the figures that follow from it.
                    audited.verify(&audited.elsewhere(row), change).exits(1);
                }
            }
            _ => {
                assert_names(audited.verify("", change), name, &edit);
                assert_names(audited.verify("--sample 1", change), name, &edit);
            }
        }
    }

    let row = rng.random_range(0..last);
    let rows = |change: fn(&mut Vec<Value>, usize)| {
        move |results: &mut Value| change(results["results"].as_array_mut().unwrap(), row)
    };
    for flags in ["", "--sample 1", &audited.elsewhere(row)] {
        for (change, words) in [
            (rows(|rows, at| drop(rows.remove(at))), "the row is missing"),
            (rows(|rows, at| rows.insert(at, rows[at].clone())), "the row is repeated"),
            (rows(|rows, at| rows.swap(at, at + 1)), "out of order"),
        ] {
            assert_names(audited.verify(flags, change), words, flags);
        }
    }
}

#[test]
fn every_change_to_a_study_audit_is_named() {
    every_change_is_named(STUDY);
}

#[test]
fn every_change_to_an_experts_audit_is_named() {
    every_change_is_named(EXPERTS);
}

#[test]
fn every_change_to_a_review_audit_is_named() {
    every_change_is_named(REVIEW);
}

#[test]
fn every_change_to_a_labels_audit_is_named() {
    every_change_is_named(LABELS);
}

#[test]
fn every_change_to_an_escalation_audit_is_named() {
    every_change_is_named(ESCALATION);
}

#[test]
fn every_change_to_an_audit_of_the_gate_is_named() {
    every_change_is_named(GATE);
}

#[test]
fn every_change_to_an_audit_with_looks_is_named() {
    every_change_is_named(LOOKS);
}

#[test]
fn the_gate_cannot_pass_wrongly_more_often_than_the_interval_alone() {
    let audited = Audited::new(GATE);
    let change = |results: &mut Value| results["results"][0]["wrong_pass_rate"] = 1.into();
    assert_names(audited.verify(&audited.elsewhere(0), change), "do not fit", "the rate");
}

#[test]
fn a_field_that_was_added_or_removed_is_named() {
    let audited = Audited::new(STUDY);
    let flags = audited.elsewhere(0);
    let objects =
        ["", "/grid", "/grid/blocks/0", "/expectations/0", "/results/0", "/results/0/cell"];
    for object in objects {
        for value in [json!("yes"), Value::Null] {
            let add = |results: &mut Value| results.pointer_mut(object).unwrap()["signed"] = value;
            assert_names(audited.verify(&flags, add), "signed", object);
        }
    }
    for object in ["", "/expectations/0", "/results/0", "/results/0/cell", "/grid/blocks/0/base"] {
        let fields = audited.results.pointer(object).unwrap().as_object().unwrap();
        // Without `cases` the grid is another one, whose cells have other ids.
        for name in fields.keys().filter(|name| *name != "cases") {
            let remove = |results: &mut Value| {
                results.pointer_mut(object).unwrap().as_object_mut().unwrap().shift_remove(name);
            };
            assert_names(audited.verify(&flags, remove), name, object);
        }
    }
}

#[test]
fn results_from_before_a_parameter_existed_still_verify() {
    let forget = |results: &mut Value| {
        results["grid"]["blocks"][0]["base"].as_object_mut().unwrap().shift_remove("practice");
        for row in results["results"].as_array_mut().unwrap() {
            row["cell"].as_object_mut().unwrap().shift_remove("practice");
        }
    };
    Audited::new(STUDY).verify("--sample 1", forget).exits(0);
}

#[test]
fn a_refuted_mean_cannot_be_passed_off_as_upheld() {
    let audited = Audited::new(&ESCALATION.replace("replications: 40", "replications: 400"));
    assert_eq!(audited.rows()[0]["finding"], "refuted");
    let whitewash = |results: &mut Value| {
        results["results"][0]["finding"] = "upheld".into();
        results["expectations"][0]["upheld"] = 2.into();
        results["expectations"][0]["refuted"] = 0.into();
        results["expectations"][0]["verdict"] = "PASS".into();
        results["verdict"] = "PASS".into();
    };
    assert_names(audited.verify(&audited.elsewhere(0), whitewash), "finding is upheld", "finding");
}

#[test]
fn the_table_must_agree_in_its_header_and_in_every_line() {
    let audited = Audited::new(STUDY);
    let table = audited.folder.read("table.csv");
    let lines: Vec<_> = table.lines().collect();
    let verify = |table: String| {
        audited.folder.write("out/results.csv", table);
        audited.verify("--sample 1", |_| ())
    };
    let each_line = |change: fn(&str) -> String| lines.iter().map(|it| change(it) + "\n").collect();
    verify(format!("\u{feff}{}", table.replace('\n', "\r\n"))).exits(0);
    for (edited, words) in [
        (table.replacen(",finding,", ",result,", 1), "`finding` is missing"),
        (each_line(|line| line.rsplit_once(',').unwrap().0.into()), "is missing"),
        (each_line(|line| format!("{line},signed")), "`signed` does not belong"),
        (table.replacen(lines[1], "grid,coverage", 1), "line 2: it has 2 cells"),
        (table.replacen(",unresolved,", ",upheld,", 1), "line 2: finding"),
        (lines[..6].join("\n"), "has 5 rows"),
    ] {
        assert_names(verify(edited), words, "the table");
    }
}

#[test]
fn published_results_agree_with_their_own_counts() {
    for name in ["headline", "limits", "reliance"] {
        let results = crate::common::repository(&format!("results/{name}"));
        let results = shlex::try_quote(results.to_str().unwrap()).unwrap();
        Folder::new().run(&format!("verify {results} --sample 1")).exits(0);
    }
}
