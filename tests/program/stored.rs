//! Files that a release wrote or read still open, and give what they gave.
//!
//! Everything in tests/stored stands for what users have kept. Add to it, and never make it again.

use crate::common::{Folder, repository};
use serde_json::Value;

/// A scratch folder with a copy of the files in one folder of tests/stored.
fn copy_of(name: &str) -> Folder {
    let folder = Folder::new();
    for entry in repository("tests/stored").join(name).read_dir().unwrap() {
        let entry = entry.unwrap();
        std::fs::copy(entry.path(), folder.path(entry.file_name().to_str().unwrap())).unwrap();
    }
    folder
}

fn stored(folder: &Folder, name: &str) -> Value {
    serde_json::from_str(&folder.read(name)).unwrap()
}

/// A later release may add fields, metrics and notes, and may reword its sentences. All else must stay,
/// but for the last digits of a figure.
#[track_caller]
fn assert_keeps(fresh: &Value, stored: &Value, path: &str) {
    match stored {
        Value::Object(fields) => {
            let is_between = stored["metric"].as_str().is_some_and(|it| it.ends_with("_between"));
            for (name, stored) in fields {
                let (fresh, path) = (&fresh[name], format!("{path}/{name}"));
                match name.as_str() {
                    "answer" | "assumption" | "reason" => assert!(fresh.is_string(), "{path}"),
                    // The sentence beside it has the same number.
                    "people_needed" => {}
                    // Separate groups have another default method, and these studies have no groups.
                    "method" if path.contains("_between/") || is_between => {}
                    "can_decide" => {
                        let names = fresh.as_array().unwrap();
                        assert!(
                            stored.as_array().unwrap().iter().all(|it| names.contains(it)),
                            "{path}"
                        );
                    }
                    "notes" => {
                        // The first release also gave `above_ceiling` where the people matched
                        // the key better than the model did, which was wrong.
                        let notes = stored.as_array().unwrap().iter();
                        for note in notes.filter(|note| note["code"] != "above_ceiling") {
                            let mut notes = fresh.as_array().unwrap().iter();
                            assert!(notes.any(|new| new["code"] == note["code"]), "{path}: {note}");
                        }
                    }
                    _ => assert_keeps(fresh, stored, &path),
                }
            }
        }
        Value::Array(items) => {
            assert_eq!(fresh.as_array().map(Vec::len), Some(items.len()), "{path}");
            for (at, item) in items.iter().enumerate() {
                assert_keeps(&fresh[at], item, &format!("{path}/{at}"));
            }
        }
        Value::Number(number) if number.is_f64() => {
            let near = |it: f64| (it - number.as_f64().unwrap()).abs() <= 1e-9;
            assert!(fresh.as_f64().is_some_and(near), "{path}: {fresh} is not {stored}");
        }
        _ => assert_eq!(fresh, stored, "{path}"),
    }
}

fn unmigrated(mut stored: Value) -> Value {
    if let Some(fields) = stored.as_object_mut() {
        fields.shift_remove("people_needed");
        fields.shift_remove("approximate");
    }
    let parts: Vec<&mut Value> = match &mut stored {
        Value::Object(fields) => fields.values_mut().collect(),
        Value::Array(items) => items.iter_mut().collect(),
        _ => Vec::new(),
    };
    parts.into_iter().for_each(|part| *part = unmigrated(part.take()));
    stored
}

#[test]
fn the_results_of_each_world_verify_and_their_grids_give_them_again() {
    for world in ["review", "labels", "escalation", "experts"] {
        let folder = copy_of(&format!("worlds/{world}"));
        folder.run("verify results.json").exits(0);
        folder.run("render results.json --html page.html").exits(0);
        // This is the upgrade step for the rates of a log.
        folder.write(
            "grid.yaml",
            folder.read("grid.yaml").replace("catch_rate,", "catch_rate, method: exact,"),
        );
        let fresh = folder.run("audit grid.yaml --json").exits(0).json();
        assert_keeps(&fresh, &stored(&folder, "results.json"), world);
    }
}

#[test]
fn a_checkpoint_resumes_to_the_results_of_a_whole_run() {
    let folder = copy_of("checkpoint");
    let whole = stored(&folder, "results.json");
    std::fs::remove_file(folder.path("results.json")).unwrap();
    let run = folder.run("audit grid.yaml --out . --json").exits(0);
    assert!(run.err.contains("Resuming"), "{}", run.err);
    assert_keeps(&run.json(), &whole, "checkpoint");
}

#[test]
fn policies_give_their_reports_and_verdicts_again_and_the_stored_ones_render() {
    let upgrade = "--method exact --planned planted";
    for (kind, verdict, flags) in [("study", 1, ""), ("review", 0, upgrade), ("labels", 0, "")] {
        let folder = copy_of(&format!("gates/{kind}"));
        for (command, status) in [("report", 0), ("gate", verdict)] {
            let old = stored(&folder, &format!("{command}.json"));
            let fresh =
                folder.run(&format!("{command} input.csv --policy policy.yaml --json {flags}"));
            assert_keeps(&fresh.exits(status).json(), &old, kind);
            let rendered = folder.run(&format!("render {command}.json --json --html page.html"));
            assert_eq!(unmigrated(rendered.exits(0).json()), unmigrated(old));
        }
    }
}

#[test]
fn a_plan_renders_and_its_flags_give_the_same_answer() {
    let folder = copy_of("plan");
    let old = stored(&folder, "plan.json");
    let rendered = folder.run("render plan.json --json --html page.html").exits(0).json();
    assert_keeps(&rendered, &old, "plan");
    let flags = "--gain 0.3 --spread 0.05 --baseline 0.5 --cases 10 --method betting";
    assert_keeps(&folder.run(&format!("plan {flags} --json")).exits(0).json(), &old, "plan");
}

#[test]
fn a_live_state_goes_on_with_the_same_answers() {
    let lines = |text: &str| -> Value {
        text.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()).collect()
    };
    for name in ["live", "tracking"] {
        let folder = copy_of(name);
        let requests = folder.read("requests.jsonl");
        let run = folder.run_with_input("escalate --live --state state.jsonl", requests).exits(0);
        assert_keeps(&lines(&run.out), &lines(&folder.read("answers.jsonl")), name);
    }
}

#[test]
fn a_team_file_makes_the_same_experts() {
    let folder = copy_of("team");
    let fresh = folder.run("experts table.csv --team team.yaml --json").exits(0).json();
    assert_keeps(&fresh, &stored(&folder, "experts.json"), "team");
}

#[test]
fn a_checkpoint_keeps_the_finished_cells_of_a_world_whose_draws_have_changed() {
    let folder = copy_of("checkpoint-2");
    let whole = stored(&folder, "results.json");
    std::fs::remove_file(folder.path("results.json")).unwrap();
    assert_keeps(&folder.run("audit grid.yaml --out . --json").exits(0).json(), &whole, "team");
}

#[test]
fn results_with_sums_render_compare_merge_and_extend() {
    let folder = copy_of("sums");
    let old = stored(&folder, "results.json");
    folder.run("render results.json --html page.html").exits(0);
    let merged = folder.run("merge shard-1-of-2.json shard-2-of-2.json --out merged --json");
    assert_keeps(&merged.exits(0).json(), &old, "merged");
    let verified = folder.run("verify results.json").exits(3);
    assert!(verified.out.contains("earlier version"), "{}", verified.out);
    let fresh = folder.run("audit grid.yaml --out fresh --json").exits(0).json();
    for row in [0, 1] {
        assert_keeps(&fresh["results"][row], &old["results"][row], "the draws that were kept");
    }
    assert_ne!(folder.run("compare results.json fresh/results.json").status, 2);
    let extended = folder.run("audit grid.yaml --out . --extend --replications 60 --json");
    let whole = folder.run("audit grid.yaml --replications 60 --json").exits(0).json();
    let extended = extended.exits(0).json();
    for row in [0, 1, 3] {
        assert_eq!(extended["results"][row], whole["results"][row]);
    }
}

#[test]
fn filled_sheets_give_their_report_again() {
    let folder = copy_of("sheets");
    let fresh = folder.run("report Ann.xlsx Bob.xlsx Cyd.xlsx --assigned sheet.csv --json");
    assert_keeps(&fresh.exits(0).json(), &stored(&folder, "report.json"), "sheets");
}

#[test]
fn a_stored_report_shows_no_interval_that_is_known_to_be_too_narrow() {
    let folder = copy_of("gates/study");
    let report = stored(&folder, "report.json");
    let text = folder.run("render report.json").exits(0).out;
    let is_shown = |metric: &str| {
        let line = text.lines().find(|line| line.trim().split(' ').next() == Some(metric));
        line.unwrap()
            .contains(&format!("{:.3}", report["metrics"][metric]["lower"].as_f64().unwrap()))
    };
    assert!(is_shown("over_reliance_per_person") && !is_shown("over_reliance"), "{text}");
}

#[test]
fn a_store_and_a_sealed_sheet_give_their_verdicts_again() {
    let folder = copy_of("sealed");
    for (file, verdict) in [("study.db", "store.json"), ("sheet.csv", "sheet.json")] {
        let fresh = folder.run(&format!("gate {file} --json")).exits(0).json();
        assert_keeps(&fresh["rules"], &stored(&folder, verdict), file);
    }
}
