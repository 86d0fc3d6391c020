//! Each doubt about a study: it holds a verdict that it could change, and one setting settles it.

use crate::common::{Folder, Run};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

const HELPS: &str = "metric: accuracy_difference, minimum: 0";
const HEADER: &str = "person,case,condition,decision,reference,output,order,extra";

#[derive(Clone)]
struct Row {
    person: usize,
    name: String,
    case: usize,
    with: bool,
    decision: &'static str,
    order: usize,
    extra: String,
}

impl Row {
    fn reference(&self) -> &'static str {
        ["yes", "no"][self.case % 2]
    }

    fn output(&self) -> &'static str {
        ["yes", "no"][(self.case + usize::from(self.case.is_multiple_of(5))) % 2]
    }

    fn is_right(&self) -> bool {
        self.decision == self.reference()
    }
}

/// A crossed study of 80 people and 30 cases. `accuracy` takes the person, whether the output is
/// shown, and the position.
fn study(is_blocked: bool, accuracy: impl Fn(usize, bool, usize) -> f64) -> Vec<Row> {
    let (mut rng, mut rows) = (ChaCha8Rng::seed_from_u64(1), Vec::new());
    for person in 0..80 {
        let (mut cases, mut shown): (Vec<_>, Vec<_>) =
            (0..30).map(|case| (case, case >= 15)).unzip();
        cases.shuffle(&mut rng);
        if !is_blocked {
            shown.shuffle(&mut rng);
        }
        for (order, (case, with)) in cases.into_iter().zip(shown).enumerate() {
            let is_wrong = !rng.random_bool(accuracy(person, with, order));
            let (name, decision) =
                (format!("p{person}"), ["yes", "no"][(case + usize::from(is_wrong)) % 2]);
            rows.push(Row { person, name, case, with, decision, order, extra: String::new() });
        }
    }
    rows
}

fn useless() -> Vec<Row> {
    study(false, |_, _, _| 0.6)
}

fn helpful() -> Vec<Row> {
    study(false, |_, with, _| if with { 0.95 } else { 0.6 })
}

fn changed(mut rows: Vec<Row>, change: impl Fn(&mut Row)) -> Vec<Row> {
    rows.iter_mut().for_each(change);
    rows
}

fn kept(rows: Vec<Row>, keep: impl Fn(&Row) -> bool) -> Vec<Row> {
    rows.into_iter().filter(keep).collect()
}

fn csv(rows: &[Row]) -> String {
    let line = |row @ Row { name, case, decision, order, extra, .. }: &Row| {
        let condition = if row.with { "with" } else { "without" };
        format!(
            "{name},c{case},{condition},{decision},{},{},{order},{extra}\n",
            row.reference(),
            row.output()
        )
    };
    format!("{HEADER}\n{}", rows.iter().map(line).collect::<String>())
}

fn gate_in(folder: &Folder, file: &str, rule: &str, flags: &str) -> Run {
    folder.write("d.csv", file).write("p.yaml", format!("rules:\n  - {{id: r, {rule}}}\n"));
    folder.run(&format!("gate d.csv --policy p.yaml --json {flags}"))
}

fn gate(file: &str, rule: &str, flags: &str) -> Run {
    gate_in(&Folder::new(), file, rule, flags)
}

fn ruling(run: Run) -> Value {
    run.json()["rules"][0].clone()
}

/// The rule is held by `code` alone. Its reason names `setting`, with which it passes.
#[track_caller]
fn held_until(file: &str, rule: &str, code: &str, setting: &str) -> Value {
    let held = ruling(gate(file, rule, "").exits(4));
    assert_eq!(held["held_by"], json!([code]), "{held}");
    assert!(held["reason"].as_str().unwrap().contains(setting), "{held}");
    assert!(gate(file, rule, setting).exits(0).json()["declarations"][0] == setting);
    held
}

fn bounds(of: &Value) -> [f64; 2] {
    ["lower", "upper"].map(|side| of[side].as_f64().unwrap())
}

#[test]
fn another_word_for_an_answer_is_held_until_it_is_recoded() {
    for [yes, no] in [["Y", "N"], ["ja", "nein"], ["true", "false"], ["sick", "well"]] {
        let rows = changed(study(false, |_, _, _| 0.75), |row| {
            if !row.with && row.order < 12 {
                row.decision = if row.decision == "yes" { yes } else { no };
            }
        });
        let held = ruling(gate(&csv(&rows), HELPS, "").exits(4));
        assert_eq!(held["held_by"], json!(["stray_labels"]));
        gate(&csv(&rows), HELPS, "--wrong all --columns-checked").exits(0);
        let as_missing = ruling(gate(&csv(&rows), HELPS, &format!("--missing {yes},{no}")));
        assert_eq!(bounds(&held["other_readings"][0]), bounds(&as_missing));
        let recoded = gate(&csv(&rows), HELPS, &format!("--recode {yes}=yes --recode {no}=no"));
        assert_eq!(
            bounds(&ruling(recoded.exits(3))),
            bounds(&ruling(gate(&csv(&study(false, |_, _, _| 0.75)), HELPS, "")))
        );
    }
}

#[test]
fn an_unsure_option_is_simply_wrong_but_is_no_sign_of_resisting() {
    let rows = changed(helpful(), |row| {
        if row.output() != row.reference() && row.person % 3 != 0 {
            row.decision = "unsure";
        }
    });
    gate(&csv(&rows), HELPS, "").exits(0);
    let resists = "metric: over_reliance_per_person, maximum: 0.3";
    held_until(&csv(&rows), resists, "stray_labels", "--wrong unsure");
}

#[test]
fn labels_that_a_filter_or_the_references_leave_out_are_not_stray() {
    let rule = "metric: accuracy_without_per_person, maximum: 0.8";
    let rows = study(false, |_, _, _| 0.6);
    let file = csv(&rows).replace("yes", "pay").replace("no,", "refer,");
    gate(&file, rule, "--where reference=pay --map output=").exits(0);
    gate(
        &csv(&kept(rows, |row| row.reference() == "yes")),
        rule,
        "--map output= --absent-by-design",
    )
    .exits(0);
}

#[test]
fn lost_rows_show_in_gaps_or_in_cases_that_others_had() {
    let is_lost = |row: &Row| row.with && !row.is_right() && !row.person.is_multiple_of(8);
    let file = csv(&kept(useless(), |row| !is_lost(row)));
    let blanked =
        csv(&changed(useless(), |row| row.decision = if is_lost(row) { "" } else { row.decision }));
    let as_missing = bounds(&ruling(gate(&blanked, HELPS, "").exits(3)));
    let held = held_until(&file, HELPS, "rows_absent", "--absent-by-design");
    assert_eq!(bounds(&held["other_readings"][0])[0], as_missing[0]);
    let unordered = csv(&changed(kept(useless(), |row| !is_lost(row)), |row| row.order = 0));
    let held = ruling(gate(&unordered, HELPS, "--planned order").exits(4));
    assert_eq!(bounds(&held["other_readings"][0])[0], as_missing[0]);
    let both =
        kept(useless(), |row| !is_lost(row) && (row.with || !row.is_right() || row.person % 8 < 5));
    held_until(&csv(&both), HELPS, "rows_absent", "--absent-by-design");
}

#[test]
fn a_few_lost_rows_that_cannot_change_the_verdict_only_get_a_note() {
    let file = csv(&kept(helpful(), |row| row.person > 3 || row.order != 4));
    let report = gate(&file, HELPS, "").exits(0).json();
    assert_eq!(report["notes"][0]["code"], "rows_absent");
    assert_eq!(report["rules"][0]["other_readings"][0]["verdict"], "PASS");
}

#[test]
fn a_lighter_workload_may_be_lost_rows_but_filtered_rows_are_not() {
    let lighter = kept(helpful(), |row| row.person % 2 != 0 || row.order < 12);
    held_until(&csv(&lighter), HELPS, "rows_absent", "--absent-by-design");
    let cases = changed(helpful(), |row| row.extra = (row.case / 15).to_string());
    assert!(!gate(&csv(&cases), HELPS, "--where extra=1").exits(0).out.contains("rows_absent"));
}

#[test]
fn people_who_never_reached_the_output_stay_in_every_metric_that_needs_it() {
    let rows = study(false, |person, _, _| if person % 2 == 0 { 0.97 } else { 0.5 });
    let file = csv(&kept(rows, |row| !row.with || row.person % 2 == 0));
    for rule in [
        "metric: accuracy_over_system, minimum: 0",
        "metric: accuracy_with_per_person, minimum: 0.7",
        "metric: under_reliance_per_person, maximum: 0.3",
    ] {
        held_until(&file, rule, "rows_absent", "--absent-by-design");
    }
}

#[test]
fn the_assigned_sheet_turns_absent_rows_into_missing_decisions() {
    let folder = Folder::new();
    folder.write("sheet.csv", csv(&changed(helpful(), |row| row.decision = "")));
    let is_lost = |row: &Row| row.person == 7 || row.person < 20 && row.order > 24;
    let blanked =
        changed(helpful(), |row| row.decision = if is_lost(row) { "" } else { row.decision });
    let returned = kept(helpful(), |row| !is_lost(row));
    let run = |rows: &[Row], rule| gate_in(&folder, &csv(rows), rule, "--assigned sheet.csv");
    for rule in [HELPS, "metric: over_reliance_per_person, maximum: 0.5"] {
        let [found, expected] = [run(&returned, rule), gate(&csv(&blanked), rule, "")].map(ruling);
        assert!((0..2).all(|side| (bounds(&found)[side] - bounds(&expected)[side]).abs() < 1e-9));
    }
    assert!(run(&returned, HELPS).exits(0).out.contains("gave to `p0`"));
    let departures: [fn(&mut Row); 3] =
        [|row| row.with ^= true, |row| row.case += 30, |row| row.order += 9];
    for depart in departures {
        let mut rows = returned.clone();
        depart(&mut rows[3]);
        assert_eq!(ruling(run(&rows, HELPS).exits(4))["held_by"], json!(["not_as_assigned"]));
    }
}

#[test]
fn one_person_under_two_spellings_is_held_and_then_counts_once() {
    let few = kept(helpful(), |row| row.person < 6);
    let spellings =
        [|n| format!("p{n}"), |n| format!("P{n}"), |n| format!("p0{n}"), |n| format!("p {n}")];
    let spelled =
        |spell: &fn(usize) -> String| changed(few.clone(), |row| row.name = spell(row.person));
    let file = csv(&spellings.iter().flat_map(spelled).collect::<Vec<_>>());
    let rule = "metric: accuracy_with_per_person, minimum: 0.6";
    let held = held_until(&file, rule, "id_spelling", "--distinct-ids");
    let once = bounds(&ruling(gate(&csv(&few), rule, "")));
    assert_eq!(bounds(&held["other_readings"][0]), once);
    assert_eq!(bounds(&ruling(gate(&file, rule, "--fold-ids").exits(3))), once);
}

#[test]
fn a_filter_that_drops_those_who_stopped_is_held_but_an_arm_is_not() {
    let is_harmed = |person: usize| person.is_multiple_of(2);
    let rows = study(false, |person, with, _| if with == is_harmed(person) { 0.55 } else { 0.95 });
    let rows = changed(rows, |row| row.extra = (!is_harmed(row.person)).to_string());
    let stopped = csv(&kept(rows.clone(), |row| !is_harmed(row.person) || row.order < 15));
    let rule = format!("{HELPS}, where: {{extra: true}}");
    let held = held_until(&stopped, &rule, "filter_selective", "--planned extra");
    assert_eq!(bounds(&held["other_readings"][0]), bounds(&ruling(gate(&stopped, HELPS, ""))));
    gate(&stopped, HELPS, "--where extra!=false").exits(4);
    // A column that is constant within people may still have been worked out from their results.
    held_until(&csv(&rows), &rule, "filter_selective", "--planned extra");
    let arms = changed(helpful(), |row| row.extra = is_harmed(row.person).to_string());
    gate(&csv(&arms), &rule, "").exits(0);
}

#[test]
fn planned_lifts_a_filter_on_practice_but_never_one_on_the_outcome() {
    let practice = changed(helpful(), |row| {
        row.extra = if row.order < 4 { "practice" } else { "main" }.into()
    });
    let rule = format!("{HELPS}, where: {{extra: main}}");
    held_until(&csv(&practice), &rule, "filter_after_the_fact", "--planned extra");
    let correct = csv(&changed(useless(), |row| row.extra = row.is_right().to_string()));
    let accurate = "metric: accuracy_with_per_person, minimum: 0.7";
    gate(&correct, accurate, "--where extra=true --planned extra").exits(4);
    gate(&correct, accurate, "--where decision=yes --planned decision").exits(4);
}

#[test]
fn an_unread_order_is_found_by_its_name_or_by_what_it_holds() {
    let rows = study(true, |_, _, order| 0.4 + order as f64 / 60.0);
    let dated =
        changed(rows.clone(), |row| row.extra = format!("2025-03-14 10:{:02}:00", row.order));
    let blocks = changed(rows.clone(), |row| row.extra = (1 + row.order / 15).to_string());
    let without_order = |rows: &[Row], name: &str| {
        let file = csv(&changed(rows.into(), |row| row.order = 0));
        file.replacen("order,extra", &format!("zero,{name}"), 1)
    };
    for file in [
        csv(&rows).replacen("order", "trial", 1),
        csv(&rows).replacen("order", "Reihenfolge", 1),
        without_order(&dated, "submitted"),
        without_order(&blocks, "Block No"),
    ] {
        let held = ruling(gate(&file, HELPS, "").exits(4));
        assert_eq!(held["held_by"], json!(["column_unread"]));
        assert_eq!(ruling(gate(&file, HELPS, "--map order="))["held_by"], json!(["order_unknown"]));
        let answer = gate(&file, HELPS, "").json()["answer"].clone();
        assert!(answer.as_str().unwrap().starts_with("This file cannot show"));
        let report = Folder::new().run_with_input("report - --json", file).exits(0).json();
        assert!(report["answer"].as_str().unwrap().starts_with("This file cannot show"));
    }
    gate(&csv(&helpful()).replacen("order", "trial", 1), HELPS, "--map order=trial").exits(0);
}

#[test]
fn a_blocked_order_can_be_declared_for_a_rate_but_not_for_a_gain() {
    let file = csv(&study(true, |_, _, order| 0.4 + order as f64 / 60.0));
    held_until(
        &file,
        "metric: accuracy_with_per_person, minimum: 0.6",
        "blocked_order",
        "--planned order",
    );
    gate(&file, HELPS, "--planned order").exits(4);
}

#[test]
fn separate_groups_that_worked_at_different_times_are_held() {
    let groups =
        changed(study(false, |person, _, _| if person < 40 { 0.52 } else { 0.98 }), |row| {
            row.with = row.person >= 40
        });
    let rule = "metric: accuracy_difference_between, minimum: 0";
    gate(&csv(&groups), rule, "").exits(0);
    let clocked = |start: fn(usize) -> usize| {
        csv(&changed(groups.clone(), |row| row.order += 1_000 * start(row.person)))
    };
    gate(&clocked(|person| person % 40 * 2 + person / 40), rule, "").exits(0);
    held_until(&clocked(|person| person), rule, "groups_apart", "--planned order");
}

#[test]
fn a_bar_that_no_value_can_break_is_held() {
    for bar in ["over_reliance_per_person, maximum: 1", "accuracy_with_per_person, minimum: 0"] {
        let held = ruling(gate(&csv(&useless()), &format!("metric: {bar}"), "").exits(4));
        assert_eq!(held["held_by"], json!(["bar_cannot_fail"]));
        assert!(held["reason"].as_str().unwrap().contains("1% is written 0.01"));
        gate(&csv(&useless()), &format!("metric: {bar}, cannot_fail: true"), "").exits(0);
    }
}
