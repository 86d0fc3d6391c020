//! Reader studies, against the R package MRMCaov 0.3.0 and against NumPy. The two files are simulated.

use crate::common::{Folder, assert_near, repository};
use serde_json::Value;

/// Whether a row is kept, from its person, case and condition.
type Keep = fn(u64, u64, u64) -> bool;

fn scatter(person: u64, case: u64) -> u64 {
    (7 * person * case * case + 31 * case + 17 * person) % 101
}

const ALL: Keep = |_, _, _| true;
const INCOMPLETE: Keep =
    |person, case, condition| !(scatter(person, case) + 37 * condition).is_multiple_of(5);
const ONCE: Keep = |person, case, condition| condition == scatter(person, case) % 2 + 1;
const SPLIT_PLOT: Keep = |person, case, _| (person <= 2) == case.is_multiple_of(2);
const FLAGS: &str =
    "--design crossover --absent-by-design --map decision=rating --cut decision=3:0:1";

fn folder(name: &str, keep: Keep) -> Folder {
    let text = std::fs::read_to_string(repository("tests/data").join(name)).unwrap();
    let is_kept =
        |line: &&str| match line.split(',').map(str::parse).collect::<Result<Vec<u64>, _>>() {
            Ok(cells) => keep(cells[0], cells[1], cells[2]),
            Err(_) => true,
        };
    let folder = Folder::new();
    folder.write("d.csv", text.lines().filter(is_kept).collect::<Vec<_>>().join("\n"));
    folder
}

fn report(keep: Keep, flags: &str) -> Value {
    folder("synthetic.csv", keep)
        .run(&format!("report d.csv --with 1 --without 2 --json {flags}"))
        .exits(0)
        .json()
}

#[test]
fn obuchowski_rockette_matches_mrmcaov_in_every_design() {
    #[rustfmt::skip]
    let expected = [
        (ALL, "auc", [-0.106597222, 0.043800663, 15.383421452, -0.199753867, -0.013440578, 0.027568945], [0.655423474, 0.883233933]),
        (ALL, "sensitivity", [-0.125000000, 0.078769983, 8.870037807, -0.303588855, 0.053588855, 0.147491143], [0.661290000, 0.972043334]),
        (ALL, "specificity", [0.016666667, 0.061399033, 22.499956718, -0.110503288, 0.143836621, 0.788521232], [0.466025518, 0.700641148]),
        (ALL, "accuracy", [-0.040000000, 0.048897448, 14.898414769, -0.144284373, 0.064284373, 0.426225672], [0.571563944, 0.781769389]),
        (INCOMPLETE, "auc", [-0.108308655, 0.059353847, 9.052030124, -0.242458834, 0.025841524, 0.101138420], [0.641166868, 0.894630666]),
        (ONCE, "auc", [-0.116358648, 0.055712514, 5.872960033, -0.253400271, 0.020682974, 0.082767260], [0.675567809, 0.913483473]),
        (ONCE, "sensitivity", [-0.070741758, 0.094285797, 8.161634510, -0.287417973, 0.145934457, 0.474151837], [0.692413034, 1.000000000]),
        (ONCE, "specificity", [-0.121692641, 0.064033163, 4.647551774, -0.290121438, 0.046736157, 0.120177985], [0.412301924, 0.677602838]),
        (ONCE, "accuracy", [-0.121193076, 0.042595595, 5.711240846, -0.226711566, -0.015674586, 0.031013549], [0.560184522, 0.758400239]),
        (SPLIT_PLOT, "auc", [-0.103240741, 0.061396766, 7.381629177, -0.246913229, 0.040431748, 0.134322869], [0.620322199, 0.924122246]),
    ];
    for (keep, outcome, difference, first_condition) in expected {
        let report = report(keep, FLAGS);
        let found =
            &report["metrics"][format!("{outcome}_difference_in_general")]["obuchowski_rockette"];
        for (name, value) in
            ["estimate", "se", "df", "lower", "upper", "p"].into_iter().zip(difference)
        {
            assert_near(&found[name], value, 1e-7);
        }
        assert_near(&found["with"]["lower"], first_condition[0], 1e-7);
        assert_near(&found["with"]["upper"], first_condition[1], 1e-7);
    }
}

#[test]
fn two_way_is_the_default_where_everybody_meets_every_case() {
    let whole = &report(ALL, FLAGS)["metrics"]["accuracy_difference_in_general"];
    assert!(whole["method"] == "two_way" && whole["hold"].is_null());
    assert_near(&whole["lower"], -0.6546275844817695, 1e-7);
    assert_near(&whole["upper"], 0.6254511277871393, 1e-7);
    assert_eq!(whole["other_methods"]["obuchowski_rockette"]["approximate"], true);
    for (keep, method) in [(SPLIT_PLOT, "obuchowski_rockette"), (ONCE, "two_way")] {
        assert_eq!(
            report(keep, FLAGS)["metrics"]["accuracy_difference_in_general"]["method"],
            method
        );
    }
}

#[test]
fn three_arms_are_compared_in_pairs_and_all_together() {
    let report = folder("three_conditions.csv", ALL)
        .run("report d.csv --arms 1,2,3 --design crossover --json")
        .exits(0)
        .json();
    let pairs: Vec<_> = report["contrasts"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| format!("{} {}", it["with"], it["without"]).replace('"', ""))
        .collect();
    assert_eq!(pairs, ["2 1", "3 1", "3 2"]);
    let first = &report["contrasts"][0]["metrics"]["auc_difference_in_general"];
    assert_near(&first["lower"], -0.15080919581739088, 1e-7);
    assert_near(&first["upper"], 0.2674758624840575, 1e-7);
    for (name, value) in
        [("f", 1.46354926128704), ("df2", 12.2394534062351), ("p", 0.269216375134482)]
    {
        assert_near(&report["omnibus"]["auc_difference_in_general"][name], value, 1e-7);
    }
}

#[test]
fn an_approximate_interval_decides_only_when_the_rule_allows_it() {
    let folder = folder("synthetic.csv", ALL);
    let gate = |rule: &str| {
        folder.write("p.yaml", format!("input: {{with: 2, without: 1, design: crossover, planned: [order]}}\nrules: [{{id: r, minimum: 0, {rule}}}]"));
        folder.run("gate d.csv --policy p.yaml --json")
    };
    for rule in ["metric: auc_difference_in_general", "metric: auc_difference, method: t"] {
        let held = gate(rule).exits(4).json()["rules"][0]["reason"].to_string();
        assert!(
            held.contains("allow_approximate") && held.contains("with up to 7 people"),
            "{held}"
        );
        gate(&format!("{rule}, allow_approximate: true")).exits(0);
    }
    gate("metric: auc_difference").exits(3);
}

#[test]
fn one_split_for_everybody_can_speak_for_new_cases_if_chance_dealt_the_cases() {
    let folder = folder("synthetic.csv", |_, case, condition| case % 2 + 1 == condition);
    for (rule, status) in [
        ("in_general", 4),
        ("in_general, cases_assigned_at_random: true", 0),
        ("in_study, cases_assigned_at_random: true", 4),
    ] {
        let rule = format!(
            "{{id: r, minimum: -0.5, allow_approximate: true, metric: accuracy_difference_{rule}}}"
        );
        folder.write("p.yaml", format!("rules: [{rule}]"));
        folder
            .run(&format!(
                "gate d.csv --policy p.yaml --with 1 --without 2 --planned order {FLAGS}"
            ))
            .exits(status);
    }
}

#[test]
fn a_pair_with_a_missing_rating_counts_wholly_against_each_bound() {
    let folder = Folder::new();
    // Of the four pairs, one is in order, one is tied, and two lack a rating.
    folder.write("d.csv", "person,case,condition,rating,reference\na,1,with,3,1\na,2,with,,1\na,3,with,1,0\na,4,with,3,0\n");
    let report = folder.run("report d.csv --json").exits(0).json();
    assert_eq!(
        report["metrics"]["auc_with_per_person"]["estimate_range"],
        serde_json::json!([0.375, 0.875])
    );
}

#[test]
fn faults_in_ratings_classes_and_arms_name_their_fix() {
    let folder = folder("three_conditions.csv", ALL);
    folder
        .run("report d.csv --arms 1,2")
        .refuses(&["`3` is not among the arms", "add it to --arms"]);
    folder.run("report d.csv --arms 1,2,3,4").refuses(&["the arm `4` has no row"]);
    folder.run("report d.csv --arms 1,2,2").refuses(&["different conditions"]);
    folder
        .run("report d.csv --arms 1,2,3 --positive sick")
        .refuses(&["--positive is `sick`", "`0`, `1`"]);
    let negatives = folder
        .run("report d.csv --arms 1,2,3 --where reference=0 --positive 1 --json")
        .exits(0)
        .json();
    assert!(
        negatives["metrics"]["auc_difference"]["reason"]
            .to_string()
            .contains("No case is positive")
    );
    folder.write(
        "p.yaml",
        "input: {arms: [1, 2, 3]}\nrules:\n  - {id: r, metric: auc_difference, minimum: 0}\n",
    );
    folder.run("gate d.csv --policy p.yaml").refuses(&["p.yaml", "line 3", "`with: ARM`"]);
    folder.write("d.csv", folder.read("d.csv").replacen("1,2,1,4,0", "1,2,1,high,0", 1));
    folder.run("report d.csv --arms 1,2,3").refuses(&["line 3", "`high`"]);
}

#[test]
fn a_study_is_sized_from_a_pilot_as_numpy_and_scipy_size_it() {
    let folder = folder("synthetic.csv", ALL);
    for (people, cases, power) in
        [(6, 250, 0.370221453), (10, 100, 0.351119556), (20, 400, 0.818626737)]
    {
        let plan = folder.run(&format!(
            "plan d.csv --with 1 --without 2 --metric auc_difference_in_general --gain 0.05 \
             --people {people} --cases {cases} --json"
        ));
        assert_near(&plan.exits(0).json()["plans"][0]["power"], power, 1e-7);
    }
}
