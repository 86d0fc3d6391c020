//! Files that would give a wrong figure or verdict if they were read at face value.

mod common;

use common::{Folder, Run, assert_near};
use serde_json::Value;

fn run(file: impl AsRef<[u8]>, flags: &str) -> Run {
    Folder::new().write("d.csv", file).run(&format!("report d.csv --json {flags}"))
}

#[track_caller]
fn report(file: impl AsRef<[u8]>, flags: &str) -> Value {
    run(file, flags).exits(0).json()
}

fn gate(file: &str, input: &str, rule: &str) -> Run {
    let policy = format!("input: {{{input}}}\nrules: [{{id: r, {rule}}}]");
    Folder::new().write("d.csv", file).write("p.yaml", policy).run("gate d.csv --policy p.yaml")
}

/// A row for each of `rows`, as many times as it says, with an id of its own before it.
fn numbered(header: &str, rows: &[(usize, &str)]) -> String {
    let rows = rows.iter().flat_map(|&(times, row)| std::iter::repeat_n(row, times));
    rows.enumerate().fold(format!("{header}\n"), |all, (id, row)| all + &format!("i{id},{row}\n"))
}

fn estimate<'a>(report: &'a Value, metric: &str) -> &'a Value {
    &report["metrics"][metric]["estimate"]
}

fn note<'a>(report: &'a Value, code: &str) -> Option<&'a str> {
    report["notes"].as_array()?.iter().find(|note| note["code"] == code)?["message"].as_str()
}

#[test]
fn a_code_for_no_answer_is_pointed_out_and_can_be_declared() {
    let rated = [(10, "1,2"), (10, "2,1"), (10, "3,3"), (10, "1,3")];
    let clean = report(numbered("item,ann,bob", &rated), "--level interval");
    let sheet = numbered("item,ann,bob", &[&rated[..], &[(40, "-99,-99.0")]].concat());
    let declared = report(&sheet, "--level interval --missing=-99");
    assert_eq!(declared["metrics"], clean["metrics"]);
    assert!(note(&declared, "declared_missing").unwrap().contains("40 cells of `ann`"));

    let sheet = sheet.replace("-99.0", "-99");
    let undeclared = report(&sheet, "--level interval");
    assert!(note(&undeclared, "outlying_label").unwrap().contains("--missing=-99"));
    assert_eq!(note(&clean, "outlying_label"), None);
    let rule = "metric: krippendorff_alpha, minimum: 0.8, allow_approximate: true";
    gate(&sheet, "level: interval", rule).exits(4);
    gate(&sheet, "level: interval, missing: -99", rule).exits(1);
    gate(&sheet, "level: interval, missing: [-98, -99]", rule).exits(1);
    gate(&sheet, "level: interval, missing: []", rule).exits(0);
}

#[test]
fn missing_codes_apply_to_a_studys_answers_and_a_logs_times_but_never_to_ids() {
    let study = "person,case,condition,decision,reference,output\n99,1,with,GAP,1,0.9\n\
                 99,99,without,1,1,GAP\n2,1,without,0,1,0.9\n2,99,with,1,1,GAP\n";
    let cut = "--cut output=0.5:0:1";
    let coded = report(study.replace("GAP", "99"), &format!("{cut} --missing 99"));
    assert_eq!(coded["metrics"], report(study.replace("GAP", ""), cut)["metrics"]);
    let log = "item,reviewer,action,seconds\na,x,approve,GAP\nb,x,reject,4\n";
    let coded = report(log.replace("GAP", "-1"), "--missing -1");
    assert_eq!(coded["metrics"], report(log.replace("GAP", ""), "")["metrics"]);
}

#[test]
fn a_list_in_a_cell_is_a_set_of_labels() {
    for list in [r#"["A", "B"]"#, "['A', 'B']", r#"{"choices": ["A", "B"]}"#] {
        let cell =
            |a, b| format!("\"{}\"", list.replace('A', a).replace('B', b).replace('"', "\"\""));
        let (one, other) = (cell("spam", "rude"), cell("rude", "spam"));
        let sheet =
            format!("item,rater,label\n1,a,{one}\n1,b,{other}\n2,a,spam\n2,b,{one}\n3,a,[]\n");
        // The two share three labels, and give seven in all.
        assert_near(estimate(&report(&sheet, "--multi-label"), "human_f1"), 6.0 / 7.0, 1e-12);
        assert!(note(&report(&sheet, ""), "label_lists").unwrap().contains("--multi-label"));
    }
    let lines = r#"{"item":1,"a":["x","y"],"b":["y","x"]} {"item":2,"a":["x"],"b":["x","z"]}"#;
    assert_near(estimate(&report(lines, "--multi-label"), "human_f1"), 6.0 / 7.0, 1e-12);
}

#[test]
fn labels_between_separators_hold_the_rules_until_the_separator_is_named() {
    let rule = "metric: missed_gate_rate, maximum: 0.05";
    for separator in [",", "; ", "|", "+"] {
        let both = format!("\"legal{separator}billing\",billing");
        let rows = [(200, "legal,legal"), (200, &*both), (1, "billing,billing")];
        let sheet = numbered("item,key,model", &rows);
        let held = gate(&sheet, "multi_label: true, gates: [legal]", rule).exits(4);
        assert!(held.out.contains("--label-separator"), "{}", held.out);
        let flags = format!("--gates legal --label-separator '{}'", separator.trim());
        let missed = &report(&sheet, &flags)["metrics"]["missed_gate_rate"];
        assert_eq!((&missed["count"], &missed["total"]), (&200.into(), &400.into()));
        gate(&sheet, &format!("gates: [legal], label_separator: '{separator}'"), rule).exits(1);
        gate(&sheet, "multi_label: true, gates: [legal], label_separator: none", rule).exits(0);
    }
    let sheet = numbered("item,key,model", &[(200, "legal,legal"), (200, "legal;tax,tax")]);
    gate(&sheet, "gates: [legal]", rule).exits(4);
    let prose = numbered("item,a,b", &[(1, "\"yes, often\",no"), (1, "no,\"yes, once\"")]);
    assert_eq!(note(&report(prose, ""), "label_lists"), None);
}

#[test]
fn a_spreadsheets_error_is_no_label_and_no_reference() {
    for error in ["#REF!", "#NAME?", "#NUM!", "#SPILL!", "#BEZUG!", "Err:502"] {
        let both = format!("{error},{error}");
        let found = report(numbered("item,ann,bob", &[(10, "y,y"), (10, "y,n"), (60, &both)]), "");
        assert_near(estimate(&found, "human_agreement"), 0.5, 0.0);
        assert!(note(&found, "read_as_missing").unwrap().contains(error));
        run(format!("item,model,key\n1,y,y\n2,y,{error}\n"), "").refuses(&["line 3", error]);
        run(format!("person,case,condition,decision,reference\na,1,with,y,{error}\n"), "")
            .refuses(&["line 2", "the reference is", error]);
    }
    run("item,reviewer,action,planted\n1,a,approve,#VALUE!\n", "").refuses(&["line 2", "#VALUE!"]);
}

#[test]
fn items_rated_once_count_towards_how_common_each_label_is() {
    let rows = [(2, "y,y"), (1, "y,n"), (1, "n,n"), (4, "y,")];
    let found = report(numbered("item,ann,bob", &rows), "");
    // Over all eight items `y` has a share of 13/16, and the pairs agree on 3/4.
    let spread = 2.0 * (13.0 / 16.0) * (3.0 / 16.0);
    assert_near(estimate(&found, "fleiss_kappa"), 1.0 - 0.25 / spread, 1e-12);
    assert_near(estimate(&found, "gwet_ac1"), (0.75 - spread) / (1.0 - spread), 1e-12);
    let pairs = report(numbered("item,ann,bob", &rows[..3]), "");
    assert_eq!(found["metrics"]["krippendorff_alpha"], pairs["metrics"]["krippendorff_alpha"]);
}

#[test]
fn a_model_is_not_said_to_follow_a_key_that_people_match_better() {
    let rows = [(2, "b,a,a,a"), (2, "a,b,a,a"), (3, "a,a,b,a"), (3, "a,a,a,a")];
    let found = report(numbered("item,ann,bob,model,key", &rows), "");
    assert!(!found["answer"].as_str().unwrap().contains("follows this key"));
    assert_eq!(note(&found, "above_ceiling"), None);
    let score = |person| serde_json::json!({"person": person, "f1": 0.8, "items": 10});
    assert_eq!(found["people_against_key"], serde_json::json!([score("ann"), score("bob")]));
}

#[test]
fn answers_alone_are_a_study_that_lacks_columns() {
    run("person,case,decision\na,c1,yes\n", "").refuses(&["`condition`, `reference`"]);
}
