//! Files that would give a wrong figure or verdict if they were read at face value.

use crate::common::{Folder, Run, assert_near};
use serde_json::Value;

fn run(file: impl AsRef<[u8]>, flags: &str) -> Run {
    Folder::new().write("d.csv", file).run(&format!("report d.csv --json {flags}"))
}

#[track_caller]
fn report(file: impl AsRef<[u8]>, flags: &str) -> Value {
    run(file, flags).exits(0).json()
}

fn gate(file: &str, input: &str, rule: &str) -> Run {
    let policy = format!("input: {{{input}}}\nrules: [{{id: r, {rule}, second_look: true}}]");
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

#[test]
fn lists_as_any_program_prints_them_give_the_figures_of_json_lists() {
    let f1 = |both: &str, one: &str| {
        let [both, one] = [both, one].map(|list| format!("\"{}\"", list.replace('"', "\"\"")));
        let sheet = numbered(
            "item,ann,bob",
            &[(10, &format!("{both},{one}")), (10, &format!("{one},{one}"))],
        );
        let found = report(sheet, "--multi-label");
        (estimate(&found, "human_f1").clone(), note(&found, "label_lists").is_some())
    };
    for (both, one) in [
        (r#"["a", "b"]"#, r#"["a"]"#),
        ("['a' 'b']", "['a']"),
        ("['a'\n 'b']", "['a']"),
        ("[1 2]", "[1]"),
        ("[1. 2.]", "[1.]"),
        ("array(['a', 'b'], dtype=object)", "array(['a'], dtype=object)"),
        ("[np.str_('a'), np.str_('b')]", "[np.str_('a')]"),
        ("('a', 'b')", "('a',)"),
        ("{'a', 'b'}", "{'a'}"),
        ("{a,b}", "{a}"),
        ("[a, b]", "[a]"),
        (r#"c("a", "b")"#, "a"),
        (r#"[{"taxonomy": [["a"], ["b"]]}]"#, r#"[{"taxonomy": [["a"]]}]"#),
    ] {
        // The raters share 20 labels, and gave 30 and 20.
        assert_eq!(f1(both, one), (0.8.into(), false), "{both}");
    }
    assert!(f1("['a' ... 'z']", "['a']").1);
}

#[test]
fn a_spreadsheets_error_in_any_language_is_no_label() {
    let agreement = |cell: &str| {
        let rows = [(7, "x,x"), (3, "x,y"), (10, &format!("{cell},{cell}"))];
        estimate(&report(numbered("item,ann,bob", &rows), ""), "human_agreement").clone()
    };
    for error in [
        "#I/T",
        "#Н/Д",
        "#HIÁNYZIK",
        "#YOK",
        "#AD?",
        "#DĚLENÍ_NULOU!",
        "#值!",
        "Fehler:502",
        "#####",
    ] {
        assert_near(&agreement(error), 0.7, 1e-12);
    }
    for label in ["#SALE", "#wow!", "#1", "img:502"] {
        assert_near(&agreement(label), 0.85, 1e-12);
    }
}

/// Each person is wrong alone and right with the output on two cases, and works at one of three sites.
fn helped(people: usize) -> String {
    crate::common::table(
        "person,case,decision_without,decision_with,reference,site",
        2 * people,
        |row| {
            let (person, case) = (row / 2, row % 2);
            format!("p{person},c{case},0,{case},{case},{}", ["Bern", "Basel", "Zürich"][person % 3])
        },
    )
}

#[test]
fn a_filter_that_drops_nothing_gives_no_verdict_and_every_filter_is_shown() {
    const RULE: &str = "metric: accuracy_difference, minimum: 0";
    let file = helped(30);
    gate(&file, "where: [site!=Zurich]", RULE).refuses(&["drops no row", "did you mean `Zürich`"]);
    let in_rule = format!("{RULE}, where: [site!=ZH]");
    for run in [gate(&file, "where: [site!=ZH]", RULE), gate(&file, "", &in_rule)] {
        assert!(run.exits(4).out.replace("\n  ", " ").contains("drops no row"));
    }
    let declared = gate(&file, "planned: [site!=ZH]", &in_rule).exits(0).out;
    assert!(declared.contains("`site!=ZH` of rule `r` dropped 0 of 60 rows"), "{declared}");
    let shown = gate(&file, "where: [site!=Bern, person!=p1]", RULE).exits(0).out;
    assert!(shown.contains("`site!=Bern` dropped 20 of 60 rows"), "{shown}");
    assert!(shown.contains("`person!=p1` dropped 2 of 40 rows"), "{shown}");
}

#[test]
fn a_group_is_held_by_the_doubts_that_would_hold_a_rule_on_it() {
    // Every person comes again under another spelling, so each site has seven people and not fourteen.
    let file = helped(21);
    let file = file.clone() + &file.split_once('\n').unwrap().1.replace('p', "P");
    let group = |flags| report(&file, flags)["groups"]["Bern"].clone();
    assert!(group("--by site --distinct-ids")["metrics"]["accuracy_difference"]["hold"].is_null());
    let held = group("--by site");
    assert!(held["answer"].as_str().unwrap().starts_with("This file cannot show"), "{held}");
    assert!(held["metrics"]["accuracy_difference"]["hold"].is_object());
}

#[test]
fn a_person_with_one_case_in_a_condition_counts_in_the_reader_analysis() {
    let file = "person,case,condition,score\n\
                a,1,with,5\na,2,with,7\na,3,without,1\na,4,without,3\n\
                b,1,without,2\nb,2,without,2\nb,3,with,4\nb,4,with,6\n\
                c,1,with,0\nc,2,without,9\nc,3,without,11\nc,4,without,10\n";
    let measure = &report(file, "")["metrics"]["score_difference_in_general"];
    assert_near(&measure["estimate"], (4.0 + 3.0 - 10.0) / 3.0, 1e-12);
    assert_eq!((&measure["people"], &measure["people_left_out"]), (&3.into(), &0.into()));
}

#[test]
fn an_empty_side_of_a_wide_row_is_no_decision_if_it_was_never_asked_for() {
    let wide = "person,case,decision_without,decision_with,reference\na,1,,y,y\na,2,y,NA,n\nb,1,y,,y\nb,2,,n,n\n";
    let long = "person,case,condition,decision,reference\na,1,with,y,y\na,2,without,y,n\nb,1,without,y,y\nb,2,with,n,n\n";
    let [wide_report, long_report] = [wide, long].map(|file| report(file, "--absent-by-design"));
    assert_eq!(wide_report["decisions"], 4);
    assert_eq!(wide_report["metrics"], long_report["metrics"]);
    assert_eq!(report(wide, "")["decisions"], 8);
}

#[test]
fn how_long_a_step_took_is_not_taken_for_an_order() {
    let is_suspected = |name: &str, value: fn(usize) -> usize| {
        let file = crate::common::table(
            &format!("person,case,condition,decision,reference,{name}"),
            60,
            |row| {
                format!(
                    "p{},c{},{},x,x,{}",
                    row / 6,
                    row % 6,
                    ["with", "without"][(row + row / 6) % 2],
                    value(row)
                )
            },
        );
        report(file, "")["notes"].to_string().contains("may hold the order")
    };
    let (scattered, rising) = (|row| row * 37 % 53 + 5, |row| 1_000 * row);
    for name in ["step1_time", "trial_time", "time_step2", "round_ms"] {
        assert!(!is_suspected(name, scattered), "{name}");
    }
    assert!(is_suspected("trial_time", rising) && is_suspected("time_step", scattered));
}

#[test]
fn references_per_row_are_a_declaration_and_make_no_false_pair() {
    let file = |second: &str| {
        format!(
            "person,case,condition,decision,reference\na,1,without,y,y\na,{second},with,n,n\nb,1,with,n,n\n"
        )
    };
    run(file("1"), "--reference-per-row").refuses(&["d.csv, line 3", "two cases"]);
    let verdict =
        gate(&file("2"), "reference_per_row: true", "metric: accuracy_difference, minimum: 0");
    assert!(verdict.out.contains("on trust: `--reference-per-row`"), "{}", verdict.out);
}

#[test]
fn numbers_on_another_scale_than_their_references_range_or_cut_are_refused() {
    let file = |answer: fn(f64) -> f64, reference: fn(usize) -> usize| {
        crate::common::table("person,case,condition,decision,reference", 24, |row| {
            let condition = ["with", "without"][(row + row / 4) % 2];
            format!(
                "p{},c{},{condition},{},{}",
                row / 4,
                row % 4,
                answer((row + 1) as f64 / 25.0),
                reference(row % 4)
            )
        })
    };
    let (shares, outcomes) = (|share| share, |case| case % 2);
    run(file(shares, outcomes), "--loss squared --score-range 0:1").exits(0);
    run(file(|share| 10.0 * share, outcomes), "--loss squared")
        .refuses(&["d.csv, line 4", "not on one scale"]);
    run(file(shares, |case| 20 * case + 10), "--loss absolute").refuses(&["not on one scale"]);
    run(file(shares, |case| case % 2 + 1), "--loss absolute").refuses(&["not on one scale"]);
    run(file(shares, outcomes), "--map score=decision --score-range 0:100")
        .refuses(&["their range is 0:100"]);
    run(file(shares, outcomes), "--cut decision=50:0:1").refuses(&["--cut decision=0.5:0:1"]);
}

#[test]
fn intervals_that_need_independence_are_only_in_json_when_people_repeat() {
    let shown = |people: usize| {
        let file =
            crate::common::table("person,case,condition,decision,reference,seconds", 40, |row| {
                format!(
                    "p{},c{row},{},x,x,{}",
                    row / (40 / people),
                    ["with", "without"][row % 2],
                    row + 1
                )
            });
        let (json, text) =
            (report(&file, ""), Folder::new().write("d.csv", file).run("report d.csv").out);
        ["accuracy_with", "seconds_with"].map(|metric| {
            let line = text.lines().find(|line| line.split_whitespace().next() == Some(metric));
            assert!(json["metrics"][metric]["lower"].is_number());
            (line.unwrap().contains(" to "), json["metrics"][metric]["approximate"] == true)
        })
    };
    assert_eq!(shown(4), [(false, true); 2]);
    assert_eq!(shown(20), [(true, false); 2]);
}

#[test]
fn a_flag_that_a_message_suggests_is_accepted_as_printed() {
    let file = helped(12).replace("c1,0,", "c1,-ve,");
    let found = report(&file, "");
    let advice = note(&found, "stray_labels").unwrap().split('`').filter(|it| it.starts_with("--"));
    assert_eq!(Vec::from_iter(advice.map(|flag| run(&file, flag).status)), [0; 3]);
}
