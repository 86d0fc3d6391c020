//! Label sheets, through the real program.

use crate::common::{Folder, Run, assert_near};
use serde_json::{Value, json};

/// One row a mark, from each rater's labels in order of item. `.` is no row, `+` joins a set, and
/// `_` is an empty label. A rater's name gives their role, and `model@2` is a second run.
fn sheet(raters: &[(&str, &str)]) -> String {
    let mut text = String::from("item,rater,label,role,run\n");
    for (rater, labels) in raters {
        let (rater, run) = rater.split_once('@').unwrap_or((rater, "1"));
        let role = ["model", "key"].into_iter().find(|role| rater.starts_with(role)).unwrap_or("");
        for (item, set) in labels.split_whitespace().enumerate().filter(|(_, set)| *set != ".") {
            set.split('+').for_each(|label| {
                text += &format!("i{item},{rater},{},{role},{run}\n", label.replace('_', ""))
            });
        }
    }
    text
}

fn run(sheet: &str, flags: &str) -> Run {
    Folder::new().write("s.csv", sheet).run(&format!("report s.csv --json {flags}"))
}

fn report(sheet: &str, flags: &str) -> Value {
    run(sheet, flags).exits(0).json()
}

fn gate(sheet: &str, rule: &str, flags: &str) -> Run {
    let folder = Folder::new();
    folder.write("s.csv", sheet).write("p.yaml", format!("rules: [{{id: r, {rule}}}]"));
    folder.run(&format!("gate s.csv --policy p.yaml --json {flags}"))
}

#[track_caller]
fn estimates(report: &Value, expected: &[(&str, f64)]) {
    for (metric, value) in expected {
        assert_near(&report["metrics"][metric]["estimate"], *value, 1e-6);
    }
}

fn has_note(report: &Value, code: &str) -> bool {
    report["notes"].as_array().unwrap().iter().any(|note| note["code"] == code)
}

#[test]
fn the_example_has_a_model_above_the_ceiling_and_says_what_that_means() {
    let folder = Folder::new();
    folder.run("init --example labels").exits(0);
    let report =
        folder.run("gate labels.csv --policy policy.yaml --json --svg charts").exits(1).json();
    assert_near(&report["metrics"]["human_f1"]["estimate"], 0.5, 0.04);
    assert_near(&report["metrics"]["model_f1"]["estimate"], 0.75, 0.04);
    assert!(
        has_note(&report, "above_ceiling")
            && report["answer"].as_str().unwrap().contains("follows this key")
    );
    assert!(
        folder.path("charts/agreement.svg").exists()
            && folder.path("charts/labels-seen.svg").exists()
    );
    folder.write("stored.json", report.to_string());
    assert_eq!(
        folder.run("render stored.json").out,
        folder.run("gate labels.csv --policy policy.yaml --verbose").out
    );
}

#[test]
fn with_one_label_kappa_is_undefined_and_never_passes() {
    let sheet = sheet(&[("a", "y y y"), ("b", "y y y")]);
    let report = report(&sheet, "");
    estimates(&report, &[("human_agreement", 1.0)]);
    for metric in ["cohen_kappa", "fleiss_kappa", "krippendorff_alpha", "gwet_ac1"] {
        assert!(
            report["metrics"][metric]["estimate"].is_null()
                && report["metrics"][metric]["reason"].is_string()
        );
        gate(&sheet, &format!("metric: {metric}, minimum: -1, allow_approximate: true"), "")
            .exits(3);
    }
}

#[test]
fn a_missing_rating_is_no_label_however_it_is_written() {
    for gap in [".", "_", "-", "NA"] {
        let raters = ["a b a ?", "a b ? b", "? b a b"].map(|labels| labels.replace('?', gap));
        estimates(
            &report(&sheet(&[("x", &raters[0]), ("y", &raters[1]), ("z", &raters[2])]), ""),
            &[("krippendorff_alpha", 1.0)],
        );
    }
}

#[test]
fn kappa_takes_its_margins_from_the_items_that_both_rated() {
    let report = report(&sheet(&[("a", "y y n n y y"), ("b", "y n n n . .")]), "");
    // Fleiss counts the items rated once too, so y has a share of 7/12 and chance is 74/144.
    estimates(&report, &[("cohen_kappa", 0.5), ("fleiss_kappa", 17.0 / 35.0)]);
    assert_eq!(report["metrics"]["cohen_kappa"]["total"], 4);
}

#[test]
fn distances_come_from_the_declared_scale_and_not_from_the_labels_used() {
    let numbers = sheet(&[("a", "1 2 5 5 1 2"), ("b", "2 2 5 2 1 1")]);
    estimates(
        &report(&numbers, "--scale 1,2,3,4,5 --level interval"),
        &[("cohen_kappa", 0.629213)],
    );
    let words = sheet(&[("a", "F D A A F D"), ("b", "D D A D F F")]);
    estimates(&report(&words, "--scale F,D,C,B,A --level quadratic"), &[("cohen_kappa", 0.629213)]);
    run(&words, "--level interval").refuses(&["--scale"]);
    run(&numbers, "--scale 1,2,3").refuses(&["line 4: `5` is not on the scale"]);
}

#[test]
fn alpha_matches_the_krippendorff_package_at_each_level_in_both_layouts() {
    let long = sheet(&[
        ("a", "1 2 3 3 5 . 4 1 2"),
        ("b", "1 3 3 . 4 2 4 2 2"),
        ("c", "2 2 . 5 5 . 1 1 ."),
    ]);
    let wide =
        "item,a,b,c\n0,1,1,2\n1,2,3,2\n2,3,3,\n3,3,,5\n4,5,4,5\n5,,2,\n6,4,4,1\n7,1,2,1\n8,2,2,\n";
    for (level, alpha) in
        [("nominal", 0.306358), ("ordinal", 0.567955), ("interval", 0.581281), ("ratio", 0.498009)]
    {
        for sheet in [&long, wide] {
            estimates(
                &report(sheet, &format!("--level {level}")),
                &[("krippendorff_alpha", alpha)],
            );
        }
    }
    assert!(report(wide, "")["metrics"]["cohen_kappa"]["estimate"].is_null());
}

#[test]
fn the_prevalence_paradox_is_named() {
    let report = report(&sheet(&[("a", &"y ".repeat(10)), ("b", &("y ".repeat(9) + "n"))]), "");
    estimates(
        &report,
        &[("human_agreement", 0.9), ("krippendorff_alpha", 0.0), ("gwet_ac1", 0.889503)],
    );
    assert!(has_note(&report, "prevalence_paradox"));
    assert!(report["metrics"]["krippendorff_alpha"]["upper"].as_f64().unwrap() > 0.5);
}

#[test]
fn sets_are_pooled_over_pairs_and_need_their_flag() {
    let sheet = sheet(&[("a", "x+y _ x+x"), ("b", "x _ y+z"), ("c", "y+x . .")]);
    run(&sheet, "").refuses(&["--multi-label", "line 3"]);
    // Item 0 shares 1 + 2 + 1 of 3 + 4 + 3 marks; item 2 shares none of 3.
    let report = report(&sheet, "--multi-label --exclusive y,z");
    estimates(&report, &[("human_f1", 8.0 / 13.0), ("human_agreement", (1.0 / 3.0 + 1.0) / 3.0)]);
    assert_eq!(report["exclusive"], json!([{"item": "i2", "rater": "b", "labels": ["y", "z"]}]));
    assert_near(&report["matrix"]["f1"][0][1], 2.0 / 6.0, 1e-12);
}

#[test]
fn a_ratio_decides_only_with_declared_maxima_or_when_approximation_is_allowed() {
    const RULE: &str = "metric: human_f1, minimum: 0.5";
    let sheet = sheet(&[("a", &"x+y z ".repeat(50)), ("b", &"x+y z ".repeat(50))]);
    assert!(
        gate(&sheet, RULE, "--multi-label").exits(4).out.contains("--max-labels and --max-raters")
    );
    gate(&sheet, &format!("{RULE}, allow_approximate: true"), "--multi-label").exits(0);
    let declared =
        gate(&sheet, RULE, "--multi-label --max-labels 2 --max-raters 2").exits(0).json();
    assert_eq!(declared["metrics"]["human_f1"]["method"], "betting");
    // Had an item been able to carry 100 labels, one unseen item could outweigh all of these.
    gate(&sheet, RULE, "--multi-label --max-labels 100 --max-raters 2").exits(3);
    gate(&sheet, RULE, "--multi-label --max-labels 1 --max-raters 2")
        .refuses(&["line 2", "--max-labels is 1"]);
}

#[test]
fn groups_are_the_independent_units() {
    const RULE: &str = "metric: human_agreement, minimum: 0.8";
    let rows = (0..120).map(|item| {
        format!("{item},{},{},{}\n", item / 40, ["x", "y"][item % 2], ["x", "y"][item % 2])
    });
    let sheet = rows.fold(String::from("item,group,a,b\n"), |text, row| text + &row);
    gate(&sheet, RULE, "--map group= --raters a,b").exits(0);
    gate(&sheet, RULE, "").exits(4);
    gate(&sheet, RULE, "--max-group-size 40").exits(3);
    gate(&sheet, RULE, "--max-group-size 39").refuses(&["--max-group-size is 39"]);
}

#[test]
fn the_model_and_the_key_are_held_against_each_other_and_the_people() {
    let sheet = sheet(&[
        ("key", "g g a a a b"),
        ("model", "g a g a b b"),
        ("model@2", "g a a a b ."),
        ("p", "g a a g b ."),
        ("q", "a a a g b ."),
    ]);
    let report = report(&sheet, "--gates g");
    let expected = [
        ("model_f1", 0.5),
        ("run_stability", 0.8),
        ("key_disputed", 0.4),
        ("missed_gate_rate", 0.5),
        ("false_gate_rate", 0.25),
        ("verdict_disagreement", 0.2),
    ];
    estimates(&report, &expected);
    assert_eq!(
        report["disputed"],
        json!([{"item": "i1", "key": ["g"], "others": ["a"]}, {"item": "i4", "key": ["a"], "others": ["b"]}])
    );
    assert_eq!(
        report["unstable"],
        json!([{"item": "i2", "model": "model", "runs": [["g"], ["a"]]}])
    );
    assert!(!has_note(&report, "above_ceiling") && !has_note(&report, "model_skips"));
    run(&sheet, "--gates G").refuses(&["`G`, which nobody gave"]);
}

#[test]
fn a_rule_must_hold_for_every_model() {
    const RULE: &str = "metric: model_f1, minimum: 0.8";
    let key = "a b ".repeat(50);
    let sheet = sheet(&[("key", &key), ("model-good", &key), ("model-poor", &"a ".repeat(90))]);
    let report = gate(&sheet, RULE, "").exits(1).json();
    assert!(
        report["by_model"]["model-good"]["model_f1"]["estimate"] == 1.0
            && has_note(&report, "model_skips")
    );
    gate(&sheet, &format!("{RULE}, where: [rater!=model-poor]"), "--planned rater").exits(0);
}

#[test]
fn completeness_follows_the_key_or_else_each_item_once() {
    let key = "a b c c d d e ".to_owned() + &"d ".repeat(135);
    let report = report(&sheet(&[("key", &key), ("p", "z y x")]), "");
    // Three labels are seen once and one twice.
    estimates(
        &report,
        &[
            ("chao1", 5.0 + 9.0 / 2.0),
            ("unseen_share", 3.0 / 142.0),
            ("new_label_risk", 3.0 / 135.0),
        ],
    );
    assert_eq!(report["label_curve"], json!([[1, 1], [2, 2], [3, 3], [5, 4], [7, 5], [142, 5]]));
    let rows = (0..26)
        .map(|item| format!("{item},{},{1},{1}\n", item / 2, ["a", "b"][usize::from(item > 0)]));
    let grouped =
        self::report(&rows.fold(String::from("item,group,p,q\n"), |text, row| text + &row), "");
    estimates(
        &grouped,
        &[("chao1", 2.0), ("new_label_risk", 3.0 / 24.0), ("new_label_risk_by_group", 0.25)],
    );
}

#[test]
fn spelling_and_selecting_on_labels_hold_every_rule() {
    const RULE: &str = "metric: human_agreement, minimum: 0.5";
    let agreeing = "x y z ".repeat(30);
    let sheet = sheet(&[("a", &agreeing), ("b", &agreeing.replacen('x', "X", 1))]);
    assert!(has_note(&gate(&sheet, RULE, "").exits(4).json(), "label_spelling"));
    gate(&sheet, RULE, "--fold-labels").exits(0);
    gate(&sheet, RULE, "--fold-labels --where item!=i0").exits(0);
    assert!(has_note(
        &gate(&sheet, RULE, "--fold-labels --where label!=z").exits(4).json(),
        "filter_after_the_fact"
    ));
}

#[test]
fn doubtful_sheets_are_refused() {
    run("item,text,a,b\n1,hello,x,x\n2,bye,y,x\n", "")
        .refuses(&["`text` does not look like a rater", "--raters"]);
    run("item,annotator,rating\n1,a,x\n", "")
        .refuses(&["--map rater=annotator --map label=rating"]);
    run(&sheet(&[("key", "a"), ("key2", "b")]), "")
        .refuses(&["line 3", "already has a key on line 2"]);
    run("item,rater,label,role,group\n1,a,x,human,g\n2,a,x,model,g\n1,b,x,judge,h\n", "")
        .refuses(&["line 3: rater `a`", "line 4: `judge`", "line 4: item `1`"]);
}

#[test]
fn a_long_simulated_sheet_reports_the_audits_interval_and_comes_to_its_truth() {
    let metrics = "human_f1 human_agreement cohen_kappa krippendorff_alpha model_f1 run_stability key_disputed missed_gate_rate false_gate_rate verdict_disagreement";
    let checks: Vec<_> = metrics.split(' ').map(|metric| format!("{{metric: {metric}}}")).collect();
    for (multi_label, flag) in [(false, ""), (true, "--multi-label")] {
        let base =
            format!("{{items: 30000, group_size: 2, hard: 0.1, multi_label: {multi_label}}}");
        let folder = Folder::new();
        folder.write(
            "g.yaml",
            format!(
                "world: labels\nreplications: 1\nbase: {base}\nintervals: [{}]\n",
                checks.join(", ")
            ),
        );
        let rows = folder.run("audit g.yaml --json").json()["results"].clone();
        folder
            .run(&format!(
                "simulate g.yaml --cell {} --replication 0 --out s.csv",
                rows[0]["cell_id"]
            ))
            .exits(0);
        let report = report(
            &folder.read("s.csv"),
            &format!("{flag} --gates label-2 --max-labels 4 --max-raters 2 --max-group-size 2"),
        );
        for (place, metric) in metrics.split(' ').enumerate() {
            let [estimate, lower, upper] = ["estimate", "lower", "upper"]
                .map(|part| report["metrics"][metric][part].as_f64().unwrap());
            assert_near(&rows[place]["mean_width"], upper - lower, 1e-7);
            assert_near(&rows[place]["truth"], estimate, 0.015);
        }
    }
}
