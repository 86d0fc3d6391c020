//! Studies in which people differ in what they were given or what they returned.

use crate::common::crossed::{Row, assert_same, crossed, decide, options, table};
use crate::common::{OneRule, assert_near};
use aided::engine::{Report, report};

fn reported(rows: &[Row]) -> Report {
    report(table(rows), &options(&[])).unwrap()
}

fn note(report: &Report, code: &str) -> Option<String> {
    report.notes.iter().find(|note| note.code == code).map(|note| note.message.clone())
}

fn accuracy<'a>(rows: impl Iterator<Item = &'a Row>) -> f64 {
    let right: Vec<f64> = rows.map(|row| f64::from(row.is_right == Some(true))).collect();
    right.iter().sum::<f64>() / right.len() as f64
}

#[test]
fn lost_rows_move_each_bound_of_a_team_as_far_as_they_could() {
    // Each of the first twelve people loses two of their fifteen aided rows.
    let mut lost = [0; 20];
    let mut rows = crossed(20, 30, 1, |_| 0.7);
    rows.retain_mut(|row| {
        row.order = 0;
        lost[row.person] += usize::from(row.with);
        !(row.person < 12 && row.with && lost[row.person] <= 2)
    });
    let aided = |person| accuracy(rows.iter().filter(|row| row.with && row.person == person));
    let unaided = |person| accuracy(rows.iter().filter(|row| !row.with && row.person == person));
    // The lower bound is worst if they were aided and wrong, and the upper if they were unaided and wrong.
    let down = (0..12).map(aided).sum::<f64>() * 2.0 / 15.0 / 20.0;
    let up = (0..12).map(unaided).sum::<f64>() * 2.0 / 17.0 / 20.0;
    let found = decide(table(&rows), "metric: accuracy_difference_for_team, minimum: -0.9", &[]);
    let (rule, other) = (&found.rules[0], &found.rules[0].other_readings[0]);
    assert_same(
        [other.lower.unwrap(), other.upper.unwrap()],
        [rule.lower.unwrap() - down, rule.upper.unwrap() + up],
    );
}

#[test]
fn somebody_who_lacks_a_condition_could_have_any_gain_in_this_study() {
    let mut rows = crossed(8, 60, 2, |_| 0.7);
    rows.retain(|row| row.person > 0 || !row.with);
    let level = |person, with| {
        accuracy(
            rows.iter().filter(|row| row.is_positive && (row.person, row.with) == (person, with)),
        )
    };
    let others: f64 = (1..8).map(|person| level(person, true) - level(person, false)).sum();
    let found = reported(&rows).measure("sensitivity_difference_in_study").unwrap().estimate_range;
    assert_same(found.unwrap(), [(others - 1.0) / 8.0, (others + 1.0) / 8.0]);
}

#[test]
fn a_level_counts_the_missing_decisions_of_its_own_condition() {
    let mut rows = crossed(6, 30, 3, |_| 0.7);
    rows.iter_mut()
        .filter(|row| row.is_positive && row.with)
        .take(3)
        .for_each(|row| row.is_right = None);
    let found = reported(&rows);
    let missing = |metric| found.measure(metric).unwrap().missing;
    assert_eq!(missing("sensitivity_with_per_person"), Some(3));
    assert_eq!(missing("sensitivity_without_per_person"), None);
    rows.retain(|row| row.with);
    let reason = reported(&rows).measure("accuracy_difference_in_general").unwrap().reason.clone();
    assert!(reason.unwrap().contains("decisions in both conditions"));
}

#[test]
fn people_who_lack_a_class_are_left_out_only_if_all_were_dealt_alike() {
    let is_left_out = |aided: fn(usize) -> usize| {
        let mut rows = crossed(60, 12, 4, |_| 0.7);
        rows.iter_mut().for_each(|row| row.with = row.order < aided(row.person));
        reported(&rows).measure("sensitivity_difference").unwrap().people_left_out > Some(0)
    };
    assert!(is_left_out(|_| 6));
    assert!(!is_left_out(|person| [3, 9][person % 2]));
}

#[test]
fn a_blocked_order_is_counted_though_somebody_has_only_one_condition() {
    let mut rows = crossed(41, 30, 6, |_| 0.7);
    rows.retain(|row| row.person < 40 || row.with);
    rows.iter_mut()
        .for_each(|row| row.order = row.case + 30 * usize::from(row.with == (row.person < 37)));
    rows.iter_mut().for_each(|row| row.is_right = Some(row.order >= 30 || row.case % 2 == 0));
    let found = decide(
        table(&rows),
        "metric: accuracy_difference, minimum: 0",
        &[("absent-by-design", "true")],
    );
    assert_eq!(found.rules[0].held_by, ["blocked_order"]);
}

#[test]
fn one_split_for_everybody_can_be_declared_only_for_a_claim_about_new_cases() {
    let mut rows = crossed(10, 30, 7, |_| 0.7);
    rows.iter_mut().for_each(|row| row.with = row.case % 2 == 0);
    for (claim, can_be_declared) in [("", false), ("_for_team", true)] {
        let found =
            decide(table(&rows), &format!("metric: accuracy_difference{claim}, minimum: 0"), &[]);
        assert_eq!(found.rules[0].reason.contains("cases_assigned_at_random"), can_be_declared);
    }
}

#[test]
fn groups_began_apart_only_if_their_starts_differ_by_more_than_the_work_lasts() {
    for (delay, are_apart) in [(1, false), (2, true)] {
        let mut rows = crossed(40, 2, 8, |_| 0.7);
        for row in &mut rows {
            row.with = row.person < 20;
            row.order = row.case + delay * usize::from(row.with);
        }
        assert_eq!(note(&reported(&rows), "groups_apart").is_some(), are_apart);
    }
}

#[test]
fn where_a_pair_has_one_position_each_gap_is_a_lost_case() {
    let rule = |lost: &str| {
        let file = crate::common::table(
            "person,case,order,reference,decision_without,decision_with",
            200,
            |row| {
                let (person, case) = (row / 10, row % 10);
                let start = format!("p{person},c{case},{case},a");
                match (person < 5 && (3..7).contains(&case), lost) {
                    (false, _) => format!("{start},{},a", ["a", "b"][case % 2]),
                    (true, "blank") => format!("{start},,"),
                    (true, _) => String::new(),
                }
            },
        );
        OneRule(&file, "metric: accuracy_difference, minimum: -0.9").gate("--wrong b").json()["rules"][0]
            .clone()
    };
    let lower = rule("blank")["lower"].as_f64().unwrap();
    assert_near(&rule("absent")["other_readings"][0]["lower"], lower, 1e-9);
}
