//! The terms of a study's verdict: how each stands, and the second readings that make them harmless.

use crate::common::crossed::{Row, crossed, decide, table};
use crate::common::{Folder, OneRule, assert_near};
use aided::engine::{Columns, Report, Verdict};
use serde_json::Value;

const HELPS: &str = "metric: accuracy_difference, minimum: 0";

fn helpful() -> Vec<Row> {
    crossed(80, 30, 1, |row| if row.with { 0.95 } else { 0.6 })
}

/// These tables have no output, which would be wrong on every positive case.
fn ruled(table: Columns, rule: &str, settings: &[(&str, &str)]) -> Report {
    decide(table, rule, &[settings, &[("map", "output=")]].concat())
}

fn state(report: &Report, term: &str) -> Value {
    let found = report.rules[0].terms.iter().find(|it| it.term == term).unwrap();
    serde_json::to_value(found.state).unwrap()
}

#[test]
fn an_order_is_harmless_open_declared_or_shown() {
    let found = ruled(table(&helpful()), HELPS, &[]);
    assert_eq!(
        (found.verdict, state(&found, "random_order")),
        (Some(Verdict::Pass), "harmless".into())
    );
    assert_eq!(state(&found, "nobody_conferred"), "trusted");

    let open = ruled(table(&helpful()), HELPS, &[("map", "order=")]);
    assert_eq!(
        (open.verdict, state(&open, "random_order")),
        (Some(Verdict::ManualReview), "open".into())
    );
    assert!(open.rules[0].reason.contains("? If so, add `planned: [order]`"));
    let declared = ruled(table(&helpful()), HELPS, &[("map", "order="), ("planned", "order")]);
    assert_eq!(
        (declared.verdict, state(&declared, "random_order")),
        (Some(Verdict::Pass), "declared".into())
    );

    let folder = Folder::new();
    folder.run("init --example sheets").exits(0);
    folder.run("gate sheets --assigned sheet.csv --policy policy.yaml --receipt r.json").exits(0);
    let receipt: Value = serde_json::from_str(&folder.read("r.json")).unwrap();
    let terms = receipt["rules"][0]["terms"].as_array().unwrap();
    assert!(terms.iter().any(|it| it["term"] == "no_row_lost" && it["state"] == "shown"));
}

#[test]
fn practice_that_rises_and_falls_does_not_pass_an_abba_order() {
    // The aided cases fill the middle of each session, when people are at their best.
    let mut rows = crossed(120, 32, 2, |row| if (8..24).contains(&row.order) { 0.9 } else { 0.6 });
    rows.iter_mut().for_each(|row| row.with = (8..24).contains(&row.order));
    let rule = ruled(table(&rows), HELPS, &[]).rules.remove(0);
    assert!(rule.lower > Some(0.1) && rule.held_by == ["blocked_order"], "{rule:?}");
}

#[test]
fn people_in_classes_count_once_for_each_class() {
    let gain = |person: usize| person / 20 > 0;
    let mut rows = crossed(120, 20, 3, |_| 0.5);
    rows.iter_mut()
        .for_each(|row| row.is_right = Some(row.case < 8 || row.with == gain(row.person)));
    let in_classes = || table(&rows).with("class", rows.iter().map(|row| row.person / 20));
    let planned = [("planned", "order,condition"), ("columns-checked", "true")];
    let with = |more| ruled(in_classes(), HELPS, &[&planned[..], more].concat()).rules.remove(0);
    let (held, grouped) = (with(&[]), with(&[("map", "group=class")]));
    assert_eq!(held.held_by, ["column_unread"]);
    assert_eq!(
        (held.other_readings.last().unwrap().lower, grouped.verdict),
        (grouped.lower, Verdict::InsufficientEvidence)
    );
    assert_eq!(with(&[("map", "group=")]).verdict, Verdict::Pass);
}

#[test]
fn swapped_conditions_and_a_reversed_key_are_held() {
    // People follow an output that is wrong on every positive case, and so do worse with it.
    let harmed = crossed(80, 30, 4, |row| if row.with && row.is_positive { 0.1 } else { 0.95 });
    let swapped = Vec::from_iter(harmed.iter().map(|row| Row { with: !row.with, ..*row }));
    let reversed = Vec::from_iter(
        harmed.iter().map(|row| Row { is_right: row.is_right.map(|it| !it), ..*row }),
    );
    for rule in [decide(table(&swapped), HELPS, &[]), ruled(table(&reversed), HELPS, &[])]
        .map(|mut it| it.rules.remove(0))
    {
        assert!(rule.lower > Some(0.0) && rule.held_by == ["columns_suspect"], "{rule:?}");
    }
}

/// Everybody is first wrong on 16 of 40 cases. The output is wrong on a quarter of those, and of the others.
fn twice(mends: fn(usize, bool) -> bool) -> String {
    crate::common::table(
        "person,case,decision_without,decision_with,reference,output,seconds_without,seconds_with",
        3_200,
        |row| {
            let (person, case) = (row / 40, row % 40);
            let label = |is_right: bool| ["a", "b"][(case + usize::from(!is_right)) % 2];
            let (was_right, is_output_right) = (case >= 16, case / 2 % 4 > 0);
            let is_right = was_right || mends(person, is_output_right);
            format!(
                "{person},{case},{},{},{},{},30,5",
                label(was_right),
                label(is_right),
                label(true),
                label(is_output_right)
            )
        },
    )
}

#[test]
fn what_a_second_look_mends_alone_is_not_the_outputs_gain() {
    let by_output = twice(|_, is_output_right| is_output_right);
    let rule = OneRule(&by_output, HELPS).gate("").exits(0).json()["rules"][0].take();
    assert_near(&rule["other_readings"][0]["lower"], rule["lower"].as_f64().unwrap(), 0.001);

    let alone = twice(|person, _| person % 2 == 0);
    let held = OneRule(&alone, HELPS).is_held_only_by("second_look", "", &["second_look: true"]);
    // Half of the errors are mended, and 40% of first answers are errors.
    assert!(
        held["other_readings"][0]["lower"].as_f64().unwrap()
            < held["lower"].as_f64().unwrap() - 0.2
    );
    OneRule(&alone, &format!("{HELPS}, second_look: true")).gate("").exits(0);

    let faster = "metric: score_difference, maximum: 0, second_look: true";
    OneRule(&alone, faster).is_held_only_by(
        "second_time",
        "--map score_without=seconds_without --map score_with=seconds_with --score-range 0:60",
        &[],
    );
}

#[test]
fn a_rule_asks_two_questions_at_the_most() {
    let mut rows =
        crossed(60, 30, 5, |row| if row.with == (row.person < 50) { 0.95 } else { 0.55 });
    rows.retain(|row| row.order % 7 != row.person % 7 || !row.with);
    let flags = [("map", "order="), ("where", "person!=59")];
    let rule =
        ruled(table(&rows), "metric: accuracy_difference, minimum: 0.1", &flags).rules.remove(0);
    assert!(
        rule.verdict == Verdict::ManualReview
            && (1..=2).contains(&rule.reason.matches('?').count()),
        "{rule:?}"
    );
}
