//! Each design and guard, on a file that would pass without it.

use crate::common::{Folder, Run, assert_near};

const PASS: i32 = 0;
const INSUFFICIENT: i32 = 3;
const REVIEW: i32 = 4;
const HELPS: &str = "metric: accuracy_difference, minimum: 0";
const HELPS_AGAIN: &str = "metric: accuracy_difference, minimum: 0, second_look: true";

#[derive(Clone)]
struct Row {
    person: usize,
    case: usize,
    with: bool,
    decision: &'static str,
    output: &'static str,
    order: usize,
}

fn reference(case: usize) -> &'static str {
    ["yes", "no"][case % 2]
}

fn wrong(case: usize) -> &'static str {
    reference(case + 1)
}

/// Scatters its arguments, to stand in for a random draw.
fn scatter(person: usize, case: usize, salt: u64) -> u64 {
    let start = (person as u64) << 40 | (case as u64) << 8 | salt;
    (0..3).fold(start, |x, _| (x ^ x >> 31).wrapping_mul(0x9e37_79b9_7f4a_7c15)) >> 33
}

/// Right with the output, and without it on two cases in three. The output errs on one in five.
fn row(person: usize, case: usize, with: bool) -> Row {
    Row {
        person,
        case,
        with,
        decision: if with || !case.is_multiple_of(3) { reference(case) } else { wrong(case) },
        output: if case.is_multiple_of(5) { wrong(case) } else { reference(case) },
        order: scatter(person, case, 1) as usize,
    }
}

fn study(people: usize, cases: usize, with: impl Fn(usize, usize) -> bool) -> Vec<Row> {
    let meetings = (0..people * cases).map(|n| (n / cases, n % cases));
    meetings.map(|(person, case)| row(person, case, with(person, case))).collect()
}

fn coin(person: usize, case: usize) -> bool {
    scatter(person, case, 0).is_multiple_of(2)
}

fn crossed() -> Vec<Row> {
    study(80, 30, coin)
}

fn before_after() -> Vec<Row> {
    let pair = |first: Row| {
        let second = Row { order: first.order + 1, ..row(first.person, first.case, true) };
        [first, second]
    };
    study(40, 30, |_, _| false).into_iter().flat_map(pair).collect()
}

fn changed(mut rows: Vec<Row>, change: impl Fn(&mut Row)) -> Vec<Row> {
    rows.iter_mut().for_each(change);
    rows
}

fn gate_with(rows: &[Row], rule: &str, flags: &str) -> Run {
    let mut text = String::from(
        "person,case,condition,decision,reference,output,order,seconds,arm,level,correct\n",
    );
    for &Row { person, case, with, decision, output, order } in rows {
        let (condition, reference) = (if with { "with" } else { "without" }, reference(case));
        let (arm, level, correct) = (person % 2, case / 15 % 2, decision == reference);
        text += &format!(
            "p{person},c{case},{condition},{decision},{reference},{output},{order},9,{arm},{level},{correct}\n"
        );
    }
    let folder = Folder::new();
    folder.write("d.csv", text).write("p.yaml", format!("rules:\n  - {{id: r, {rule}}}\n"));
    folder.run(&format!("gate d.csv --policy p.yaml --json {flags}"))
}

fn gate(rows: &[Row], rule: &str) -> Run {
    gate_with(rows, rule, "")
}

fn has_note(run: &Run, code: &str) -> bool {
    run.json()["notes"].as_array().unwrap().iter().any(|note| note["code"] == code)
}

/// The interval clears a minimum of 0, so nothing but the note keeps the rule from passing.
#[track_caller]
fn held_only_by(rows: &[Row], code: &str) {
    let run = gate(rows, HELPS).exits(REVIEW);
    assert!(run.json()["metrics"]["accuracy_difference"]["lower"].as_f64().unwrap() > 0.0);
    assert_eq!(run.json()["rules"][0]["held_by"][0], code);
}

#[test]
fn honest_crossed_and_before_after_studies_pass() {
    let run = gate(&crossed(), HELPS).exits(PASS);
    assert_eq!(
        (&run.json()["design"], &run.json()["notes"]),
        (&"crossed".into(), &serde_json::json!([]))
    );
    let run = gate(&before_after(), HELPS_AGAIN).exits(PASS);
    assert_eq!(run.json()["design"], "before_after");
    assert!(run.json()["answer"].to_string().contains("a second look with the output"));
    assert!(!has_note(&run, "order_unknown"));
}

#[test]
fn a_sparse_file_is_described_and_not_decided() {
    let rows: Vec<Row> = (0..600)
        .flat_map(|case| [row(case % 40, case, true), row((case + 1) % 40, case, false)])
        .collect();
    held_only_by(&rows, "sparse");
}

#[test]
fn four_pairs_in_five_make_before_and_after_and_fewer_are_mixed() {
    let without_partners = |lone: usize| {
        let mut rows = before_after();
        rows.retain(|row| row.with || row.case >= lone);
        rows
    };
    let run = gate(&without_partners(6), HELPS_AGAIN).exits(PASS);
    // 8 of each person's 24 pairs gain; the 6 absent partners may be right or wrong.
    let range = &run.json()["metrics"]["accuracy_difference"]["estimate_range"];
    assert_near(&range[0], 8.0 / 30.0, 1e-12);
    assert_near(&range[1], 14.0 / 30.0, 1e-12);
    held_only_by(&without_partners(7), "mixed");
}

#[test]
fn people_who_left_stay_in_the_mean() {
    let mut rows = study(80, 30, coin);
    rows.retain(|row| row.person < 40 || row.with);
    let rows = changed(rows, |row| {
        row.decision = if row.person < 40 { row.decision } else { wrong(row.case) }
    });
    let run = gate(&rows, HELPS).exits(INSUFFICIENT);
    assert!(has_note(&run, "one_condition") && run.json()["people"] == 80);
}

#[test]
fn one_person_with_both_conditions_decides_nothing_whatever_the_bar() {
    let any_gain = "metric: accuracy_difference, minimum: -1, cannot_fail: true";
    gate(&study(1, 30, coin), any_gain).exits(INSUFFICIENT);
    gate(&study(2, 30, coin), any_gain).exits(PASS);
}

#[test]
fn separate_groups_decide_only_their_own_measure_on_the_same_cases() {
    const BETWEEN: &str = "metric: accuracy_difference_between, minimum: 0";
    let rows = study(80, 30, |person, _| person < 40);
    assert_eq!(gate(&rows, HELPS).exits(INSUFFICIENT).json()["design"], "between_people");
    gate(&rows, BETWEEN).exits(PASS);
    let own_cases = changed(rows, |row| row.case += 30 * usize::from(row.with));
    assert!(has_note(&gate(&own_cases, BETWEEN).exits(REVIEW), "cases_differ"));
    let at_random = format!("{BETWEEN}, cases_assigned_at_random: true");
    gate_with(&own_cases, &at_random, "--absent-by-design").exits(PASS);
    gate(&crossed(), BETWEEN).exits(REVIEW);
}

#[test]
fn a_split_that_chance_did_not_choose_is_held() {
    held_only_by(&study(40, 30, |_, case| case < 15), "split_not_random");
    let leaning = |person, case| scatter(person, case, 0) % 4 < if case < 15 { 3 } else { 1 };
    // The gain is the same on every case, so the balanced reading finds it too.
    gate(&study(80, 30, leaning), HELPS).exits(PASS);
    let only_ease = changed(study(80, 30, leaning), |row| {
        row.decision = reference(row.case + usize::from(row.case >= 20))
    });
    held_only_by(&only_ease, "split_not_random");
}

#[test]
fn mirrored_splits_hold_only_the_measure_that_rests_on_the_split() {
    const IN_STUDY: &str = "metric: accuracy_difference_in_study, minimum: 0";
    let mirrored = study(80, 30, |person, case| coin(person / 2, case) == (person % 2 == 0));
    assert!(has_note(&gate(&mirrored, IN_STUDY).exits(REVIEW), "splits_repeat"));
    gate(&mirrored, HELPS).exits(PASS);
    gate(&crossed(), IN_STUDY).exits(PASS);
    gate(&before_after(), IN_STUDY).exits(REVIEW);
}

#[test]
fn blocks_are_held_unless_they_are_balanced() {
    let blocks = |with_first: fn(usize) -> bool| {
        changed(crossed(), |row| {
            row.order = row.case + 100 * usize::from(row.with != with_first(row.person))
        })
    };
    held_only_by(&blocks(|_| false), "blocked_order");
    held_only_by(&blocks(|_| true), "blocked_order");
    held_only_by(&blocks(|person| person == 7), "blocked_order");
    held_only_by(&changed(crossed(), |row| row.order = usize::from(row.with)), "blocked_order");
    gate(&blocks(|person| person % 2 == 0), HELPS).exits(PASS);
    let unordered = changed(crossed(), |row| row.order = 1);
    held_only_by(&unordered, "order_unknown");
    gate_with(&unordered, HELPS, "--planned order").exits(PASS);
}

#[test]
fn one_pair_with_the_output_first_holds_the_gain_and_the_switch_rates() {
    const SWITCHES: &str = "metric: switch_to_right_per_person, minimum: 0.5, second_look: true";
    let mut rows = before_after();
    gate(&rows, SWITCHES).exits(PASS);
    rows[9].order = 0;
    held_only_by(&rows, "output_first");
    gate(&rows, SWITCHES).exits(REVIEW);
    rows[9].order = rows[8].order;
    assert!(has_note(&gate(&rows, HELPS_AGAIN).exits(PASS), "order_unknown"));
    gate(&crossed(), SWITCHES).exits(INSUFFICIENT);
}

const RESISTED: &str = "metric: over_reliance_per_person, maximum: 0.5";

#[test]
fn an_empty_output_is_unknown_and_holds_what_needs_it() {
    const GAIN_WHEN_RIGHT: &str = "metric: gain_when_output_right, minimum: 0";
    let mut rows = changed(crossed(), |row| row.output = if row.with { row.output } else { "" });
    // Unaided rows take the output of their case.
    gate(&rows, GAIN_WHEN_RIGHT).exits(PASS);
    gate(&rows, RESISTED).exits(PASS);
    rows.iter_mut().find(|row| row.with).unwrap().output = "";
    assert!(has_note(&gate(&rows, RESISTED).exits(REVIEW), "output_missing"));
    gate(&rows, HELPS).exits(PASS);
    // They cannot, once the outputs of their case differ.
    rows.iter_mut().find(|row| row.with).unwrap().output = "maybe";
    gate(&rows, RESISTED).exits(PASS);
    gate(&rows, GAIN_WHEN_RIGHT).exits(REVIEW);
}

#[test]
fn a_gain_that_is_only_spelling_or_coding_is_held() {
    let unaided_say = |words: [&'static str; 2]| {
        changed(crossed(), |row| {
            row.decision = if row.with { row.decision } else { words[row.case % 2] }
        })
    };
    held_only_by(&unaided_say(["Yes", "No"]), "label_spelling");
    held_only_by(&unaided_say(["1", "0"]), "label_scale");
    let folded = gate_with(&unaided_say(["Yes", "No"]), HELPS, "--fold-labels").exits(INSUFFICIENT);
    assert_near(&folded.json()["metrics"]["accuracy_difference"]["estimate"], 0.0, 0.0);
    assert!(has_note(
        &gate(&unaided_say(["NA", "n/a"]), HELPS).exits(INSUFFICIENT),
        "read_as_missing"
    ));
}

#[test]
fn outputs_on_another_scale_do_not_pass_for_resisted_ones() {
    for outputs in [["1", "0", "1"], ["0.91", "0.2", "0.55"]] {
        let rows = changed(crossed(), |row| row.output = outputs[row.case % 3]);
        assert!(has_note(&gate(&rows, RESISTED).exits(REVIEW), "label_scale"));
        gate(&rows, HELPS).exits(PASS);
    }
}

#[test]
fn a_pooled_rate_decides_only_when_no_person_or_case_repeats() {
    const POOLED: &str = "metric: over_reliance, maximum: 0.5";
    let mut rows: Vec<Row> = (0..200).map(|n| row(n, n, true)).collect();
    // Repeats outside the denominator do no harm: case 1 has a right output.
    rows.extend([row(0, 1, true), row(5, 1, true)]);
    gate_with(&rows, POOLED, "--absent-by-design").exits(PASS);
    for repeat in [row(0, 205, true), row(205, 0, true)] {
        let run = gate(&[&rows[..], &[repeat]].concat(), POOLED).exits(REVIEW);
        assert!(run.out.contains("recur"));
    }
}

#[test]
fn only_what_was_fixed_beforehand_may_select_rows() {
    let rows = study(80, 30, coin);
    for (column, value, status) in [
        ("arm", "0", PASS),
        ("level", "1", PASS),
        ("reference", "no", PASS),
        ("decision", "yes", REVIEW),
        ("seconds", "9", REVIEW),
        ("correct", "true", REVIEW),
    ] {
        let rule = "metric: accuracy_with_per_person, minimum: 0.5";
        let run = gate_with(&rows, rule, &format!("--where {column}={value}")).exits(status);
        assert_eq!(has_note(&run, "filter_after_the_fact"), status == REVIEW);
        gate(&rows, &format!("{rule}, where: {{{column}: {value}}}")).exits(status);
    }
}

#[test]
fn a_column_of_results_cannot_hide_among_cases_that_are_met_once() {
    const ACCURATE: &str = "metric: accuracy_without, minimum: 0.9";
    let rows: Vec<Row> = (0..300).map(|n| row(n, n, false)).collect();
    gate_with(&rows, ACCURATE, "--where level=0 --absent-by-design").exits(1);
    gate_with(&rows, ACCURATE, "--where correct=true --absent-by-design").exits(REVIEW);
}

#[test]
fn a_guard_is_worked_out_on_the_rows_that_remain() {
    // Each arm has one split, and the two mirror each other.
    let rows = study(80, 30, |person, case| (case < 15) == (person % 2 == 0));
    gate(&rows, HELPS).exits(PASS);
    gate(&rows, &format!("{HELPS}, where: {{arm: 0}}")).exits(REVIEW);
}
