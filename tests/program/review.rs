//! Review logs, through the real program.

use crate::common::{Folder, Run, assert_near};
use serde_json::{Value, json};

/// A header and, for each count, that many rows; `#` in a row is its number.
fn log(header: &str, rows: &[(usize, &str)]) -> String {
    let rows = rows.iter().flat_map(|&(count, row)| std::iter::repeat_n(row, count));
    rows.enumerate().fold(format!("{header}\n"), |text, (number, row)| {
        text + &row.replace('#', &number.to_string()) + "\n"
    })
}

fn run(log: &str, policy: &str, command: &str) -> Run {
    Folder::new().write("r.csv", log).write("p.yaml", policy).run(command)
}

fn report(log: &str, flags: &str) -> Value {
    run(log, "", &format!("report r.csv --json {flags}")).exits(0).json()
}

fn gate(log: &str, policy: &str) -> Run {
    run(log, policy, "gate r.csv --policy p.yaml --json")
}

fn codes(report: &Value) -> Vec<&str> {
    report["notes"].as_array().unwrap().iter().map(|note| note["code"].as_str().unwrap()).collect()
}

#[test]
fn the_example_is_a_fading_team_that_fails_its_policy() {
    let folder = Folder::new();
    folder.run("init --example review").exits(0);
    let report = folder
        .run("gate reviews.csv --policy policy.yaml --json --html r.html --svg charts")
        .exits(1)
        .json();
    let caught = &report["metrics"]["catch_rate"];
    assert_eq!([&report["kind"], &caught["total"]], [&json!("review"), &json!(60)]);
    assert_eq!(codes(&report), ["fading_review"]);
    let overrides = |week: &str| &report["by_week"][week]["metrics"]["override_rate"]["estimate"];
    assert_near(overrides("2025-01-06"), 0.25, 0.03);
    assert!(overrides("2025-02-24").as_f64().unwrap() < 0.03);
    assert!(
        folder.path("charts/overrides-by-week.svg").exists()
            && folder.path("charts/time-by-week.svg").exists()
    );
    folder.write("stored.json", report.to_string());
    assert_eq!(
        folder.run("render stored.json").out,
        folder.run("gate reviews.csv --policy policy.yaml --verbose").out
    );
}

#[test]
fn a_rate_is_a_bet_unless_the_exact_method_is_named() {
    use aided::interval::{Confidence, MeanMethod, mean};
    let log = log("item,reviewer,action,planted", &[(6, "#,a,edit,1"), (14, "#,a,approve,1")]);
    let caught = |flags| report(&log, flags)["metrics"]["catch_rate"].clone();
    // scipy.stats.binomtest(6, 20).proportion_ci()
    assert_near(&caught("--method exact")["lower"], 0.118932, 1e-6);
    assert_near(&caught("--method exact")["upper"], 0.542789, 1e-6);
    let values = [[1.0].repeat(6), [0.0].repeat(14)].concat();
    let bet = mean(&values, 0.0..=1.0, MeanMethod::Betting, Confidence::default()).unwrap();
    assert_near(&caught("")["lower"], bet.lower, 1e-9);
    assert_near(&caught("")["upper"], bet.upper, 1e-9);
}

#[test]
fn rates_count_each_item_once_by_its_earliest_review_and_keep_planted_errors_apart() {
    let report = report(
        "item,reviewer,action,time,planted\n\
         a,bo,Rejected,2025-03-10 09:00,\na,ann,approve,2025-03-09 23:59,\n\
         b,ann,edit,2025-03-10 00:00,0\nb,ann,approve,2025-03-11 00:00,0\n\
         c,bo,reject,2025-03-12 00:00,yes\nc,ann,reject,2025-03-13 00:00,\n",
        "",
    );
    let counts =
        |metrics: &Value, name: &str| json!([metrics[name]["count"], metrics[name]["total"]]);
    assert_eq!(counts(&report["metrics"], "override_rate"), json!([1, 2]));
    assert_eq!(counts(&report["metrics"], "catch_rate"), json!([1, 1]));
    assert_eq!(counts(&report["metrics"], "reviewer_agreement"), json!([1, 2]));
    assert_eq!(counts(&report["by_week"]["2025-03-03"]["metrics"], "override_rate"), json!([0, 1]));
    assert_eq!(counts(&report["by_reviewer"]["ann"]["metrics"], "override_rate"), json!([1, 2]));
}

#[test]
fn two_reviewers_get_cohens_kappa_whoever_came_first_and_it_decides_only_when_allowed() {
    // 20 both approve, 5 only ann, 10 only bo, 15 neither: (0.7 − 0.5) / (1 − 0.5).
    let rows = [
        (20, "#,ann,approve\n#,bo,approve"),
        (5, "#,bo,reject\n#,ann,approve"),
        (10, "#,ann,reject\n#,bo,approve"),
        (15, "#,bo,reject\n#,ann,reject"),
    ];
    let log = log("item,reviewer,action", &rows);
    assert_near(&report(&log, "")["metrics"]["reviewer_kappa"]["estimate"], 0.4, 1e-12);
    let rule = "rules: [{id: r, metric: reviewer_kappa, minimum: 0";
    gate(&log, &format!("{rule}}}]")).exits(4);
    gate(&log, &format!("{rule}, allow_approximate: true}}]")).exits(0);
}

#[test]
fn unknown_outcomes_are_filled_both_ways() {
    let rows = [
        (150, "#,a,approve,no"),
        (30, "#,a,approve,"),
        (2, "#,a,approve,yes"),
        (10, "#,a,edit,yes"),
        (8, "#,a,edit,"),
    ];
    let log = log("item,reviewer,action,error", &rows);
    let metrics = &report(&log, "")["metrics"];
    assert_eq!(metrics["pre_gate_error_rate"]["estimate_range"], json!([0.06, 0.25]));
    assert_eq!(metrics["post_gate_error_rate"]["estimate_range"], json!([0.01, 0.16]));
    let policy = "rules: [{id: r, metric: post_gate_error_rate, maximum: 0.1}]";
    gate(&log, policy).exits(3);
    gate(&log.replace("approve,\n", "approve,no\n"), policy).exits(0);
}

#[test]
fn error_rates_come_from_the_random_share_and_wait_for_a_declaration() {
    let rows = [
        (200, "#,a,approve,no,random"),
        (50, "#,a,approve,yes,doubtful"),
        (5, "#,a,edit,yes,high impact"),
    ];
    let log = log("item,reviewer,action,error,sample", &rows);
    let report = report(&log, "");
    assert_eq!(report["metrics"]["pre_gate_error_rate"]["total"], 200);
    assert_eq!(report["by_sample"]["doubtful"]["metrics"]["pre_gate_error_rate"]["estimate"], 1.0);
    let rules = "rules: [{id: r, metric: pre_gate_error_rate, maximum: 0.05}]";
    gate(&log, rules).exits(4);
    gate(&log, &format!("input: {{where: {{sample: random}}}}\n{rules}")).exits(4);
    gate(&log, &format!("random_before_triage: true\n{rules}")).exits(0);
    gate(&log, "rules: [{id: r, metric: override_rate, maximum: 0.1}]").exits(0);
}

#[test]
fn selecting_on_what_happened_decides_nothing() {
    let rows = [
        (60, "#,a,reject,yes,mail,fixed"),
        (60, "#,a,approve,yes,mail,"),
        (60, "#,a,reject,yes,chat,fixed"),
    ];
    let log = log("item,reviewer,action,planted,category,remark", &rows);
    for (filter, status) in
        [("category: mail", 1), ("category: chat", 0), ("action: reject", 4), ("remark: fixed", 4)]
    {
        gate(
            &log,
            &format!("rules: [{{id: r, metric: catch_rate, minimum: 0.8, where: {{{filter}}}}}]"),
        )
        .exits(status);
    }
    assert_eq!(
        report(&log, "--by category")["groups"]["mail"]["metrics"]["catch_rate"]["estimate"],
        0.5
    );
}

#[test]
fn each_note_has_its_threshold() {
    let overriding = |count| {
        report(
            &log("item,reviewer,action", &[(count, "#,a,edit"), (100 - count, "#,a,approve")]),
            "",
        )
    };
    assert_eq!(
        [1, 2, 30, 31].map(|count| codes(&overriding(count)).concat()),
        ["low_override", "", "", "high_override"]
    );
    // 8 of 10 is at least 0.444, and 0 of 10 at most 0.308; at 5, they are 0.284 and 0.522.
    assert!(overriding(1)["notes"][0]["message"].as_str().unwrap().contains("10 planted errors"));
    let stopping = |count| {
        report(
            &log(
                "item,reviewer,action,error",
                &[(count, "#,a,edit,1"), (60 - count, "#,a,approve,1"), (240, "#,a,approve,0")],
            ),
            "",
        )
    };
    assert_eq!([10, 50].map(|count| codes(&stopping(count)).concat()), ["idle_gate", ""]);
}

#[test]
fn fading_takes_both_fewer_overrides_and_less_time() {
    let fades = |late_action: &str, late_seconds| {
        let late = format!("#,a,{late_action},{late_seconds},2025-03-01");
        let rows = [
            (20, &*late),
            (80, &format!("#,a,approve,{late_seconds},2025-03-01")),
            (100, "#,a,approve,30,2025-02-01"),
            (20, "#,a,edit,60,2025-01-01"),
            (80, "#,a,approve,60,2025-01-01"),
        ];
        codes(&report(&log("item,reviewer,action,seconds,time", &rows), ""))
            .contains(&"fading_review")
    };
    assert_eq!([fades("approve", 5), fades("approve", 60), fades("edit", 5)], [true, false, false]);
}

#[test]
fn cost_is_held_against_what_an_error_costs() {
    let log = log(
        "item,reviewer,action,error,seconds",
        &[(90, "#,a,approve,no,60"), (10, "#,a,edit,yes,660")],
    );
    let costly = report(&log, "--hourly-cost 30 --error-cost 9 --columns-checked --method exact");
    assert_near(&costly["metrics"]["cost_per_review"]["estimate"], 1.0, 1e-12);
    assert_near(&costly["metrics"]["cost_per_error_avoided"]["estimate"], 10.0, 1e-12);
    assert_eq!(codes(&costly), ["costly_review"]);
    assert!(
        codes(&report(&log, "--hourly-cost 30 --error-cost 11 --columns-checked --method exact"))
            .is_empty()
    );
    gate(&log, "rules: [{id: r, metric: seconds, minimum: 1}]").refuses(&["only describes"]);
    run(&log, "", "report r.csv --hourly-cost nan").refuses(&["--hourly-cost"]);
}

#[test]
fn each_category_gets_the_least_supervision_that_the_evidence_supports() {
    let stakes = [
        ("wire", 200, "true, impact: high", "dual_control"),
        ("delete", 200, "true, impact: low", "require_approval"),
        ("few", 20, "false, impact: low", "require_approval"),
        ("unseen", 0, "false, impact: low", "require_approval"),
        ("plan", 200, "false, impact: high", "notify_after"),
        ("tag", 200, "false, impact: low", "autonomous"),
    ];
    let rows =
        stakes.map(|(category, count, ..)| (count, format!("#,a,approve,no,{category},random")));
    let log = log(
        "item,reviewer,action,error,category,sample",
        &rows.each_ref().map(|row| (row.0, &*row.1)),
    ) + "x,a,edit,no,other,random\n";
    let table = stakes.map(|(category, _, stakes, _)| {
        format!("  {category}: {{irreversible: {stakes}, max_error: 0.05}}\n")
    });
    let policy = format!("autonomy:\n{}", table.concat());
    let levels = |log: &str| {
        run(log, &policy, "report r.csv --policy p.yaml --json").exits(0).json()["autonomy"].clone()
    };
    let found = levels(&log);
    for (category, .., level) in stakes.into_iter().chain([("other", 0, "", "require_approval")]) {
        assert_eq!(found[category]["level"], level, "{category}");
    }
    assert_eq!(
        levels(&(log.clone() + "y,a,edit,yes,tag,doubtful\n"))["tag"]["level"],
        "require_approval"
    );
    gate(&log, &policy).refuses(&["no rules"]);
    run(&log, &policy.replace("0.05", "5"), "report r.csv --policy p.yaml")
        .refuses(&["line 2", "max_error"]);
}

#[test]
fn corrections_are_the_overridden_real_items_with_all_their_columns() {
    let folder = Folder::new();
    folder.write("r.csv", "item,reviewer,action,planted,fix\n1,a,approve,,\n2,a,edit,,\"=a,b\"\n3,a,reject,1,\n4,b,reject,,\n");
    folder.run("report r.csv --corrections c.csv").exits(0);
    assert_eq!(
        folder.read("c.csv"),
        "item,reviewer,action,planted,fix\n2,a,edit,,\"'=a,b\"\n4,b,reject,,\n"
    );
    folder.run("report r.csv --corrections ./r.csv").refuses(&["overwrite"]);
}

#[test]
fn bad_logs_and_settings_are_refused() {
    let refuses = |log, flags: &str, parts: &[&str]| {
        run(log, "", &format!("check r.csv {flags}")).refuses(parts)
    };
    let log = "item,reviewer,action,error\n1,a,skip,no\n2,,edit,maybe\n1,b,edit,yes\n";
    refuses(
        log,
        "",
        &[
            "line 2: `skip`",
            "line 3: the reviewer is empty",
            "line 3: `maybe`",
            "line 4: item `1` has `yes`",
            "on line 2",
        ],
    );
    refuses("ticket,reviewer,verdict\n1,a,edit\n", "", &["--map item=ticket --map action=verdict"]);
    refuses("item,reviewer,action\n1,a,edit\n", "--multi-label", &["is for a label sheet"]);
    let both = "item,reviewer,action,rater,label\n1,a,edit,a,x\n";
    refuses(both, "", &["--kind"]);
    assert_eq!(report(both, "--kind review")["kind"], "review");
}

#[test]
fn a_simulated_log_reports_the_interval_that_the_audit_counted() {
    let metrics = ["override_rate", "catch_rate", "post_gate_error_rate", "reviewer_kappa"];
    let checks = metrics.map(|metric| format!("{{metric: {metric}}}")).join(", ");
    let folder = Folder::new();
    folder.write("g.yaml", format!("world: review\nreplications: 1\nbase: {{unknown: 0.3, twice: 0.5}}\nintervals: [{checks}]\n"));
    let rows = folder.run("audit g.yaml --json").json()["results"].clone();
    folder
        .run(&format!("simulate g.yaml --cell {} --replication 0 --out r.csv", rows[0]["cell_id"]))
        .exits(0);
    let report = folder.run("report r.csv --json").exits(0).json();
    for (place, metric) in metrics.into_iter().enumerate() {
        let [lower, upper] =
            ["lower", "upper"].map(|bound| report["metrics"][metric][bound].as_f64().unwrap());
        assert_near(&rows[place]["mean_width"], upper - lower, 1e-7);
    }
}
