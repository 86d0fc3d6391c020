//! Planning a study.

use crate::common::{Folder, assert_near};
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

/// The share of simulated files of the planned size that pass the gate, on a seed that `plan` did not use.
fn audited_power(plan: &Value, metric: &str, world: &str) -> f64 {
    let (people, cases, method) = (&plan["people"], &plan["cases"], &plan["method"]);
    let folder = Folder::new();
    folder.write(
        "grid.yaml",
        format!(
            "{{world: team, seed: 99, replications: 600, base: {{people: {people}, cases: {cases}, {world}}},
              intervals: [{{metric: {metric}, method: {method}, minimum: 0, through: gate, planned: [order, condition]}}]}}"
        ),
    );
    folder.run("audit grid.yaml --json").exits(0).json()["results"][0]["pass_rate"]
        .as_f64()
        .unwrap()
}

#[test]
fn the_gate_passes_as_often_as_promised_in_every_design() {
    const TEAM: &str = "design: before_after, suite: resampled, recruiting: in_proportion";
    for (metric, flags, world) in [
        ("accuracy_difference", "--design crossed --cases 30", "design: crossed"),
        ("accuracy_difference", "--design before_after --cases 30", "design: before_after"),
        ("accuracy_difference", "--design crossover --cases 30", "design: crossover"),
        ("accuracy_difference_between", "--cases 10", "design: between_people"),
        ("sensitivity_difference", "--design crossover --cases 20", "design: crossover"),
        ("accuracy_difference", "--workflow keep_or_adopt --cases 30", "keep_or_adopt: true"),
        ("accuracy_difference_for_team", "--design before_after --people 10", TEAM),
    ] {
        let flags = format!("--mix one_in_five --method bold --metric {metric} {flags}");
        let plan = &plans(&Folder::new(), &flags)[0];
        // The audit's own standard error is 1.6 points.
        let power = audited_power(plan, metric, world);
        assert!((0.76..0.88).contains(&power), "{flags}: {power} for {plan}");
    }
}

#[test]
fn bold_and_keep_or_adopt_cut_the_people_needed() {
    let plan = |flags: &str| {
        plans(&Folder::new(), &format!("--mix one_in_five --cases 30 {flags}")).remove(0)
    };
    let bold = plan("--method bold");
    assert!(bold["people"].as_u64().unwrap() <= 70, "{bold}");
    assert_near(&bold["mean_people"], 52.0, 3.0);
    let kept = plan("--method gaffke --design before_after --workflow keep_or_adopt");
    assert!(kept["people"].as_u64().unwrap() <= 30 && kept["mean_people"].is_null(), "{kept}");
}

#[test]
fn each_method_with_a_guarantee_has_a_plan() {
    let plans = plans(&Folder::new(), "--mix one_in_five --cases 30");
    let found: Vec<_> =
        plans.iter().map(|it| (it["method"].as_str(), it["people"].as_u64())).collect();
    assert_eq!(
        found,
        [(Some("betting"), Some(88)), (Some("gaffke"), Some(65)), (Some("bold"), Some(69))]
    );
}

#[test]
fn ten_people_on_a_hundred_cases_show_a_ten_point_gain_for_the_team() {
    let flags = "--gain 0.1 --people 10 --cases 100 --design before_after \
        --metric accuracy_difference_for_team --method bold";
    let plan = &plans(&Folder::new(), flags)[0];
    assert_near(&plan["gain"], 0.1, 0.001);
    assert!(plan["power"].as_f64() >= Some(0.85), "{plan}");
}

#[test]
fn a_request_that_cannot_be_met_names_one_that_can() {
    let folder = Folder::new();
    let found = folder.run("plan --gain 0.1 --people 10 --method bold --json").exits(0).json();
    assert!(found["plans"][0]["people"].is_null(), "{found}");
    let other = &found["alternatives"][0];
    let again =
        plans(&folder, &format!("--gain 0.1 --people 10 {}", other["flags"].as_str().unwrap()));
    assert!(again[0]["power"].as_f64() >= Some(0.8));
    assert_eq!(again[0]["cases"], other["plan"]["cases"]);
}

#[test]
fn a_score_is_planned_in_its_own_units() {
    let people = |flags: &str| {
        let flags = format!("--metric score_difference --cases 20 --method betting {flags}");
        plans(&Folder::new(), &flags)[0]["people"].as_u64().unwrap()
    };
    assert_eq!(
        people("--score-range 0:1 --gain 0.25 --spread 0.125 --minimum 0.0625"),
        people("--score-range 100:164 --gain 16 --spread 8 --minimum 4")
    );
}

#[test]
fn a_metric_that_the_design_cannot_give_is_refused_with_one_that_it_can() {
    let folder = Folder::new();
    folder
        .run("plan --gain 0.1 --metric accuracy_difference --design between_people")
        .refuses(&["--design crossed", "--metric accuracy_difference_between"]);
    folder
        .run("plan --gain 0.1 --design crossed --workflow keep_or_adopt")
        .refuses(&["before_after"]);
    folder.run("plan --gain 0.1 --workflow keep_or_adopt --missing 0.1").refuses(&["--missing 0"]);
    folder.run("plan --gain 0.1 --metric accuracy_with").refuses(&["cannot decide"]);
}

#[test]
fn a_plan_for_two_groups_says_that_it_counts_both() {
    let says_so = |design: &str| {
        let line = format!("plan --gain 0.25 --cases 10 --method bold --design {design}");
        Folder::new().run(&line).exits(0).out.contains("counts both groups")
    };
    assert_eq!([says_so("between_people"), says_so("crossed")], [true, false]);
}

#[test]
fn the_gates_command_plans_from_several_files_in_their_own_design() {
    let folder = Folder::new();
    for (name, first) in [("a.csv", 0), ("b.csv", 4)] {
        let row = |row: usize| {
            let (person, case) = (first + row / 10, row % 10);
            let alone = usize::from(case > person % 3 + 1);
            format!("p{person},c{case},{},{},{}", (case + 1 - alone) % 2, case % 2, case % 2)
        };
        folder.write(
            name,
            crate::common::table("who,case,decision_without,decision_with,reference", 40, row),
        );
    }
    folder.write(
        "p.yaml",
        "input: {map: {person: who}}\nrules: [{id: r, metric: accuracy_difference, minimum: 0.05}]",
    );
    let gate = "gate a.csv b.csv --policy p.yaml";
    let planned =
        folder.run(&format!("{gate} --json")).exits(3).json()["rules"][0]["people_planned"].clone();
    let text = folder.run(gate).out;
    let command = text.lines().find_map(|line| line.trim().strip_prefix("aided ")).unwrap();
    let plans =
        folder.run(&format!("{command} --cases 10 --method betting --json")).exits(0).json();
    assert!(planned.is_u64());
    assert_eq!(
        (&plans["asked"]["design"], &plans["plans"][0]["people"]),
        (&"before_after".into(), &planned)
    );
}

#[test]
fn the_usual_cases_count_as_given_when_they_are_typed() {
    let plan = "plan --gain 0.2 --people 30 --method betting --cases 10,20,30,50,100 --json";
    assert_eq!(Folder::new().run(plan).exits(0).json()["plans"].as_array().unwrap().len(), 5);
}
