//! Each guard and doubt of a review log: the wrong pass that it alone stops, and what settles it.

use crate::common::{Folder, OneRule, assert_near, table};
use serde_json::json;

const CATCHES: &str = "metric: catch_rate, minimum: 0.8";
const THROUGH: &str = "metric: post_gate_error_rate, maximum: 0.02";
const START: usize = 1_735_689_600;

fn action(overrides: bool) -> &'static str {
    if overrides { "reject" } else { "approve" }
}

/// Two reviews of each of 100 planted errors. The checker catches all, and is listed first.
fn checked(column: &str, times: [&str; 2]) -> String {
    table(&format!("item,reviewer,action,planted,{column}"), 100, |n| {
        format!("{n},qa,reject,1,{}\n{n},ann,{},1,{}", times[0], action(n % 2 == 0), times[1])
    })
}

/// 1,200 items, an hour apart and dealt to four reviewers in turn. `planted` says which items are
/// planted errors, and whether each is caught.
fn with_planted(planted: impl Fn(usize) -> Option<bool>) -> String {
    table("item,reviewer,action,time,planted", 1_200, |n| {
        let (action, time) = (action(planted(n) == Some(true)), START + 3_600 * n);
        format!("{n},r{},{action},{time},{}", n % 4, planted(n).is_some())
    })
}

#[test]
fn tied_or_empty_times_are_taken_in_the_worst_order() {
    for times in [["2025-03-28"; 2], ["2025-03-28 10:00", ""]] {
        let log = checked("time", times);
        let rule = OneRule(&log, CATCHES).is_held_only_by(
            "order_tied",
            "--method exact",
            &["--rows-in-order"],
        );
        // scipy.stats.binomtest(50, 100).proportion_ci().low
        assert_near(&rule["other_readings"][0]["lower"], 0.398321, 1e-6);
        OneRule(&log, CATCHES).gate("--rows-in-order").exits(0);
        OneRule(&log, "metric: catch_rate, minimum: 0.3").gate("").exits(0);
        // Two reviews agree or differ whichever came first.
        OneRule(&log, "metric: reviewer_agreement, minimum: 0.33").gate("").exits(0);
    }
    OneRule(&checked("time", ["2025-03-28", "2025-03-29"]), CATCHES).gate("").exits(0);
    OneRule(&checked("remark", ["", ""]), CATCHES).gate("").exits(0);
}

#[test]
fn ties_also_leave_open_the_last_action_the_first_pair_and_whose_item_it_was() {
    let log = table("item,reviewer,action,error,time", 300, |n| {
        let row =
            |who, overrides| format!("{n},{who},{},{},2025-03-28", action(overrides), n % 5 == 0);
        [row("ann", false), row("bob", false), row("cy", n % 5 == 0)].join("\n")
    });
    OneRule(&log, THROUGH).is_held_only_by("order_tied", "", &[]);
    OneRule(&log, "metric: reviewer_agreement, minimum: 0.9").is_held_only_by(
        "order_tied",
        "",
        &[],
    );
    OneRule(&log, "metric: pre_gate_error_rate, maximum: 0.3").gate("").exits(0);
    let log = table("item,reviewer,action,planted,time", 100, |n| match n % 2 {
        0 => format!("{n},ann,reject,1,2025-03-28"),
        _ => format!("{n},qa,approve,1,2025-03-28\n{n},ann,approve,1,2025-03-28"),
    });
    let of_ann = format!("{CATCHES}, where: {{reviewer: ann}}");
    OneRule(&log, &of_ann).is_held_only_by("order_tied", "--planned reviewer", &[]);
}

#[test]
fn an_unread_column_of_times_is_read_if_it_could_change_the_order() {
    for times in [["28.03.2025 10:00", "28.03.2025 09:00"], ["2025-03-28"; 2]] {
        let log = checked("Zeitpunkt", times);
        let held = OneRule(&log, CATCHES).gate("").exits(4).json();
        assert_eq!(held["rules"][0]["held_by"][0], "column_unread");
        OneRule(&log, CATCHES).gate("--map time=").exits(0);
    }
    let log = checked("at", ["2025-03-28 10:00", "2025-03-28 09:00"]);
    OneRule(&log, CATCHES).is_held_only_by("column_unread", "", &["--map time=at"]);
    OneRule(&checked("at", ["2025-03-28 09:00", "2025-03-28 10:00"]), CATCHES).gate("").exits(0);
    OneRule(&checked("created_at", ["2025-03-28"; 2]), CATCHES).gate("").exits(0);
}

#[test]
fn a_column_that_numbers_the_reviews_against_the_rows_opens_their_order() {
    let log = checked("round", ["2", "1"]);
    OneRule(&log, CATCHES).is_held_only_by("order_tied", "", &["`round`"]);
    OneRule(&log, CATCHES).gate("--rows-in-order").exits(0);
    for numbers in [["1", "2"], ["5", "4"]] {
        OneRule(&checked("round", numbers), CATCHES).gate("").exits(0);
    }
}

#[test]
fn planted_errors_must_reach_every_category_unless_they_have_their_own() {
    let log = |of_planted: &str| {
        table("item,reviewer,action,planted,category", 900, |n| match n % 10 {
            0 => format!("{n},ann,reject,1,{of_planted}"),
            _ => format!("{n},ann,approve,0,{}", ["tag", "refund"][n % 2]),
        })
    };
    OneRule(&log("tag"), CATCHES).is_held_only_by("planted_uneven", "", &["categories"]);
    OneRule(&log("tag"), CATCHES).gate("--where category=tag").exits(0);
    OneRule(&log("canary"), CATCHES).gate("").exits(0);
}

#[test]
fn what_gets_through_is_decided_by_the_last_action() {
    let log = |first: &str, last: &str| {
        table("item,reviewer,action,error", 300, |n| match n % 10 {
            0 => format!("{n},ann,{first},yes\n{n},bob,{last},yes"),
            _ => format!("{n},ann,approve,no"),
        })
    };
    let report = OneRule(&log("reject", "approve"), THROUGH).gate("").exits(1).json();
    let count = |metric: &str| report["metrics"][metric]["count"].clone();
    assert_eq!([count("post_gate_error_rate"), count("override_rate")], [30, 30]);
    OneRule(&log("reject", "approve"), THROUGH).gate("--edits-stand").exits(1);
    OneRule(&log("approve", "reject"), THROUGH).gate("--method exact").exits(0);
    let checked = "--columns-checked --method exact";
    let held = OneRule(&log("edit", "approve"), THROUGH).gate(checked).exits(4).json();
    assert_eq!(held["rules"][0]["held_by"], json!(["approved_after_edit"]));
    OneRule(&log("edit", "approve"), THROUGH).gate(&format!("{checked} --edits-stand")).exits(0);
}

#[test]
fn planted_errors_must_be_spread_as_real_items_are() {
    let one_reviewer = with_planted(|n| (n % 12 == 0).then_some(true));
    let first_weeks = with_planted(|n| (n < 300 && n % 3 == 0).then_some(true));
    for (log, how) in [(&one_reviewer, "some reviewers"), (&first_weeks, "one part of the log")] {
        OneRule(log, CATCHES).is_held_only_by("planted_uneven", "", &[how, "--planned planted"]);
        OneRule(log, CATCHES).gate("--planned planted").exits(0);
        OneRule(log, "metric: override_rate, maximum: 0.1").gate("").exits(0);
        // Dropping the real items must not hide how they were spread.
        OneRule(log, CATCHES).gate("--where planted=true").exits(4);
    }
    // Of 1,100 real items, 100 had that reviewer and a time of day at which errors were planted.
    // 0.025^(1/100) bounds 100 catches in 100.
    let rule = OneRule(&one_reviewer, CATCHES).gate("--method exact").json()["rules"][0].clone();
    assert_near(&rule["other_readings"][0]["lower"], 1.0 / 11.0 * 0.963783, 1e-4);
    OneRule(&with_planted(|n| (n % 11 == 0).then_some(true)), CATCHES).gate("").exits(0);
    // They are uneven here too, but everybody caught enough in every third.
    let uneven = with_planted(|n| (n % 11 == 0 || n % 8 == 0).then_some(true));
    assert!(OneRule(&uneven, CATCHES).gate("").exits(0).out.contains("planted_uneven"));
}

#[test]
fn a_batch_of_planted_errors_that_fares_alike_counts_as_one() {
    // One reviewer gets twelve batches of 24, evenly over the log, and misses one whole batch.
    let log = table("item,reviewer,action,time,planted", 1_440, |n| {
        let (is_planted, time) = (n / 24 % 5 == 2, START + 3_600 * n);
        format!("{n},ann,{},{time},{is_planted}", action(is_planted && n > 120))
    });
    let rule = OneRule(&log, CATCHES).gate("").exits(3).json()["rules"][0].clone();
    assert!(
        rule["lower"].as_f64() > Some(0.8)
            && rule["other_readings"][0]["lower"].as_f64() < Some(0.6)
    );
}

#[test]
fn a_filter_that_drops_another_outcome_holds_until_it_is_planned() {
    let log = table("item,reviewer,action,error,state,desk,category", 600, |n| {
        let (is_wrong, state) = (n % 5 == 0, if n % 15 == 0 { "reopened" } else { "closed" });
        format!("{n},ann,{},{is_wrong},{state},{},{state}", action(is_wrong && n % 15 != 0), n % 2)
    });
    let closed = format!("{THROUGH}, where: {{state: closed}}");
    for (rule, flags) in [(&*closed, ""), (THROUGH, "--where state=closed")] {
        let flags = &format!("--columns-checked {flags}");
        OneRule(&log, rule).is_held_only_by(
            "filter_selective",
            flags,
            &["--planned state", "FAIL"],
        );
        OneRule(&log, rule).gate(&format!("{flags} --planned state")).exits(0);
    }
    OneRule(&log, THROUGH).gate("--where category=closed --columns-checked").exits(0);
    let fair = OneRule(&log, "metric: post_gate_error_rate, maximum: 0.2").gate("--where desk=1");
    assert_eq!(fair.exits(0).json()["rules"][0]["other_readings"][0]["verdict"], "PASS");
    let flags = "--where error=false --planned error --columns-checked";
    OneRule(&log, THROUGH).is_held_only_by("filter_after_the_fact", flags, &[]);
}

#[test]
fn a_filter_on_reviewers_is_also_read_as_not_applied() {
    let log = table("item,reviewer,action", 1_100, |n| match n {
        ..1_000 => format!("{n},a{},approve", n % 10),
        _ => format!("{n},bob,reject"),
    });
    let rule = OneRule(&log, "metric: override_rate, maximum: 0.02");
    rule.is_held_only_by("filter_selective", "--where reviewer!=bob", &["holds ids"]);
}

#[test]
fn errors_that_only_reviewers_found_do_not_show_that_none_got_through() {
    let log = table("item,reviewer,action,error", 900, |n| {
        format!("{n},ann,{},{}", action(n % 9 == 0), n % 9 == 0)
    });
    OneRule(&log, THROUGH).is_held_only_by("errors_unchecked", "", &["columns_checked: true"]);
    OneRule(&log, THROUGH).gate("--columns-checked").exits(0);
}

#[test]
fn items_that_come_in_alike_groups_count_once_for_each_group() {
    let log = table("item,reviewer,action,template", 600, |n| {
        format!("{n},ann,{},t{}", action(n < 30), n / 30)
    });
    let rule = OneRule(&log, "metric: override_rate, maximum: 0.1");
    let held = rule.is_held_only_by("column_unread", "", &["--map group=template"]);
    let once = table("item,reviewer,action", 20, |n| format!("{n},ann,{}", action(n == 0)));
    let expected = OneRule(&once, rule.1).gate("").json()["rules"][0]["upper"].as_f64().unwrap();
    assert_near(&held["other_readings"][0]["upper"], expected, 1e-6);
    rule.gate("--map group=").exits(0);
}

#[test]
fn a_reviewer_or_an_item_under_two_spellings_is_one() {
    let log = table("item,reviewer,action", 100, |n| {
        format!("{n},ann,reject\n{n},Ann,reject\n{n},bob,{}", action(n % 2 == 0))
    });
    let rule = OneRule(&log, "metric: reviewer_agreement, minimum: 0.9");
    rule.is_held_only_by("id_spelling", "", &["`ann` and `Ann`", "--fold-ids"]);
    rule.gate("--fold-ids").exits(1);
    rule.gate("--distinct-ids").exits(0);
    let log =
        table("item,reviewer,action,planted", 15, |n| format!("p{n},a,edit,1\nP-{n},b,edit,1"));
    OneRule(&log, CATCHES).is_held_only_by("id_spelling", "", &["item ids"]);
}

#[test]
fn a_triage_holds_only_the_error_rates() {
    let log = table("item,reviewer,action,error,sample", 400, |n| {
        format!("{n},ann,approve,{}", if n % 10 == 0 { "yes,doubtful" } else { "no,random" })
    });
    OneRule(&log, THROUGH).is_held_only_by("triage_unknown", "", &["random_before_triage"]);
}

#[test]
fn no_category_becomes_autonomous_on_rows_that_are_in_doubt() {
    let log = table("item,reviewer,action,error,category,state", 600, |n| {
        let state = if n % 10 < 2 { "reopened" } else { "closed" };
        format!("{n},ann,approve,{},tag,{state}", n % 10 == 0)
    });
    let folder = Folder::new();
    folder.write("r.csv", log);
    folder.write("p.yaml", "autonomy: {tag: {irreversible: false, impact: low, max_error: 0.05}}");
    let report = |flags| {
        folder.run(&format!("report r.csv --policy p.yaml --json --columns-checked {flags}")).json()
    };
    for (planned, level) in [("", "require_approval"), ("--planned state", "autonomous")] {
        let filtered = report(format!("--where state=closed {planned}"));
        let group = report(format!("--by state {planned}"))["groups"]["closed"].clone();
        for part in [filtered, group] {
            assert_eq!(part["autonomy"]["tag"]["level"], level);
            assert_eq!(part["notes"][0]["code"] == "filter_selective", planned.is_empty());
        }
    }
}

#[test]
fn an_item_counts_once_against_a_filter_however_often_it_was_reviewed() {
    // Ten and twenty errors in a hundred items are within chance, though ten times as many are not.
    let log = table("item,reviewer,action,error,desk,time", 2_000, |row| {
        let (item, turn) = (row / 10, row % 10);
        let is_wrong = item / 2 % [10, 5][item % 2] == 0;
        format!("{item},r{turn},approve,{is_wrong},{},{}", item % 2, 1_700_000_000 + row)
    });
    let found = OneRule(&log, "metric: override_rate, maximum: 0.5").gate("--where desk=0");
    assert!(!found.exits(0).out.contains("parts them by"));
}
