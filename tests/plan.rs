//! Planning a study, and drawing its split.

mod common;

use std::collections::HashSet;

use common::{Folder, assert_near};
use serde_json::Value;

fn plans(folder: &Folder, flags: &str) -> Vec<Value> {
    folder.run(&format!("plan {flags} --json")).exits(0).json()["plans"].as_array().unwrap().clone()
}

#[test]
fn an_audit_at_the_answer_confirms_the_power_and_fewer_people_fall_short() {
    let folder = Folder::new();
    for plan in plans(&folder, "--mix one_in_five --cases 30 --minimum 0") {
        let (people, method) = (plan["people"].as_u64().unwrap(), &plan["method"]);
        let entry = format!("{{metric: accuracy_difference, method: {method}, minimum: 0}}");
        folder.write(
            "grid.yaml",
            format!("{{sweep: {{people: [{}, {people}]}}, intervals: [{entry}]}}", people - 4),
        );
        let rows = &folder.run("audit grid.yaml --json").exits(0).json()["results"];
        assert!(
            rows[0]["pass_rate"].as_f64() < Some(0.8) && rows[1]["pass_rate"].as_f64() >= Some(0.8),
            "{plan}"
        );
        assert_near(
            &plan["power"],
            rows[1]["pass_rate"].as_f64().unwrap(),
            5.0 * plan["power_se"].as_f64().unwrap(),
        );
    }
}

#[test]
fn more_cases_and_less_spread_need_fewer_people() {
    let people = |flags: &str| -> Vec<_> {
        let plans = plans(&Folder::new(), &format!("--gain 0.2 --method betting {flags}"));
        plans
            .iter()
            .inspect(|plan| assert_near(&plan["gain"], 0.2, 1e-9))
            .map(|plan| plan["people"].as_u64().unwrap())
            .collect()
    };
    let (alike, unlike) = (people("--spread 0 --cases 4,100"), people("--spread 0.4 --cases 100"));
    assert!(alike[0] > alike[1] && unlike[0] > alike[1], "{alike:?} {unlike:?}");
}

#[test]
fn it_says_when_no_number_of_people_will_do() {
    let folder = Folder::new();
    for (flags, why, can_fail) in [
        ("--mix no_effect", "not above the minimum", false),
        ("--gain 0.05 --missing 0.1", "missing decisions", false),
        ("--gain -0.3", "not above the minimum", true),
    ] {
        let plan = &plans(&folder, &format!("{flags} --cases 30 --method betting"))[0];
        assert!(
            plan["people"].is_null() && plan["reason"].as_str().unwrap().contains(why),
            "{plan}"
        );
        assert_eq!(plan["people_to_fail"].is_u64(), can_fail);
    }
    assert!(
        folder.run("plan --mix no_effect").exits(0).out.starts_with("No number of people will do")
    );
    folder.run("plan --gain 10").refuses(&["from -1 to 1"]);
    folder.run("plan --mix one_in_six").refuses(&["one_in_five"]);
}

#[test]
fn a_large_pilot_gives_the_plan_of_the_people_behind_it() {
    let folder = Folder::new();
    folder.write(
        "grid.yaml",
        "{replications: 1, base: {people: 4000}, intervals: [{metric: accuracy_difference}]}",
    );
    let cell = folder.run("audit grid.yaml --json").json()["results"][0]["cell_id"].clone();
    folder
        .run(&format!("simulate grid.yaml --cell {cell} --replication 0 --out pilot.csv"))
        .exits(0);
    // The gain is set, so that only the pilot's spread and baseline are on trial.
    let [from_pilot, from_mix] = ["pilot.csv --gain 0.0995", "--mix one_in_five"].map(|people| {
        plans(&folder, &format!("{people} --cases 100 --method betting"))[0]["people"].clone()
    });
    assert_near(&from_pilot, from_mix.as_f64().unwrap(), 5.0);
    assert_near(&plans(&folder, "pilot.csv --cases 30 --minimum -0.5")[0]["gain"], 0.0995, 0.012);
}

fn with_cases() -> Folder {
    let cases: String = (1..=21)
        .map(|case| format!("c{case},yes,{},note {case}\n", ["yes", "no"][case % 2]))
        .collect();
    let folder = Folder::new();
    folder.write("cases.csv", format!("case,reference,output,text\n{cases}"));
    folder
}

#[test]
fn an_assigned_sheet_is_a_crossed_study_that_trips_no_guard() {
    let folder = with_cases();
    let sheet = folder.run("assign cases.csv --people 60 --seed 7").exits(0).out;
    assert!(sheet.starts_with("person,order,case,condition,decision,reference,output,text\n"));
    assert_eq!(
        folder.run_with_input("check - --json", sheet.clone()).exits(0).json()["design"],
        "crossed"
    );
    let filled =
        folder.run_with_input("check - --json", sheet.replace(",,", ",yes,")).exits(0).json();
    assert!(
        filled["can_decide"].as_array().unwrap().contains(&"accuracy_difference_in_study".into()),
        "{filled}"
    );

    let rows: Vec<Vec<_>> = sheet.lines().skip(1).map(|line| line.split(',').collect()).collect();
    for own in rows.chunks(21) {
        assert_eq!(own.iter().map(|row| row[2]).collect::<HashSet<_>>().len(), 21);
        assert_eq!(own.iter().filter(|row| row[3] == "with").count(), 10);
    }
    assert!(folder.run("assign cases.csv --people 61 --seed 7").out.starts_with(&sheet));
    assert_ne!(folder.run("assign cases.csv --people 60 --seed 8").out, sheet);
}

#[test]
fn assign_refuses_a_repeated_case_and_never_overwrites_a_sheet() {
    let folder = with_cases();
    folder
        .write("twice.csv", "case\na\nb\na\n")
        .run("assign twice.csv --people 2 --seed 1")
        .refuses(&["line 4", "already on line 2"]);
    folder
        .write("sheet.csv", "decisions")
        .run("assign cases.csv --people 2 --seed 1 --out sheet.csv")
        .refuses(&["exists already"]);
    assert_eq!(folder.read("sheet.csv"), "decisions");
}
