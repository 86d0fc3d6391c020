//! Each measure of a study, on files small enough to work out by hand.

use crate::common::{Folder, assert_near};
use aided::interval::{Confidence, Interval, MeanMethod, mean, rate};
use serde_json::{Value, json};

/// Each encounter is the output, the decision without it and the decision with it. `R` is the
/// reference, `W` and `X` are wrong labels, `?` is a missing decision and `-` is no row.
fn report(people: &[&str], flags: &str) -> Value {
    let mut file = String::from("person,case,condition,decision,reference,output\n");
    for (person, encounters) in people.iter().enumerate() {
        for (case, encounter) in encounters.split(' ').enumerate() {
            let [output, without, with] = encounter.chars().collect::<Vec<_>>()[..] else {
                panic!("{encounter}")
            };
            for (condition, decision) in
                [("without", without), ("with", with)].into_iter().filter(|row| row.1 != '-')
            {
                file += &format!(
                    "p{person},c{case},{condition},{},R,{output}\n",
                    decision.to_string().replace('?', "")
                );
            }
        }
    }
    Folder::new().run_with_input(&format!("report - --json {flags}"), file).exits(0).json()
}

#[track_caller]
fn assert_bounds(measure: &Value, lower: f64, upper: f64) {
    assert_near(&measure["lower"], lower, 1e-9);
    assert_near(&measure["upper"], upper, 1e-9);
}

/// The measure must be the betting interval on these two fills of each person's value.
#[track_caller]
fn assert_mean_of(measure: &Value, low: &[f64], high: &[f64], least: f64) {
    let interval =
        |values| mean(values, least..=1.0, MeanMethod::Betting, Confidence::default()).unwrap();
    assert_bounds(measure, interval(low).lower, interval(high).upper);
    let [low, high] = [low, high].map(|values| values.iter().sum::<f64>() / values.len() as f64);
    assert_near(&measure["estimate_range"][0], low, 1e-12);
    assert_near(&measure["estimate_range"][1], high, 1e-12);
    assert_near(&measure["estimate"], (low + high) / 2.0, 1e-12);
}

fn exact(count: u64, total: u64) -> Interval {
    rate(count, total, Confidence::default()).unwrap()
}

#[test]
fn a_heavy_worker_counts_no_more_than_a_light_one() {
    let report =
        report(&["R-R R-R RR- RW-", "RR- RR- RR- RW- RW- RW- R-R R-R R-R R-W R-W R-W"], "");
    assert_mean_of(&report["metrics"]["accuracy_difference"], &[0.5, 0.0], &[0.5, 0.0], -1.0);
    assert_eq!(report["metrics"]["accuracy_difference"]["estimate"], 0.25);
}

#[test]
fn missing_decisions_are_filled_against_each_bound() {
    let report =
        report(&["R-R R-? W-W W-? RR- R?- WW- WR-", "RW- RW- WR- W?- R-R R-R W-X W-R"], "");
    let metrics = &report["metrics"];
    assert_mean_of(
        &metrics["accuracy_difference"],
        &[0.25 - 0.75, 0.75 - 0.5],
        &[0.75 - 0.5, 0.75 - 0.25],
        -1.0,
    );
    assert_mean_of(&metrics["gain_when_output_right"], &[-0.5, 1.0], &[0.5, 1.0], -1.0);
    assert_mean_of(&metrics["gain_when_output_wrong"], &[-0.5, -0.5], &[0.0, 0.0], -1.0);
    // A third label is wrong, but is no reliance.
    assert_mean_of(&metrics["excess_over_reliance"], &[0.0, -0.5], &[0.5, 0.0], -1.0);
    assert_mean_of(&metrics["accuracy_over_system"], &[-0.25, 0.25], &[0.25, 0.25], -1.0);
    for (name, low, high, [count, total, missing]) in [
        ("accuracy_with", [0.25, 0.75], [0.75, 0.75], [4, 6, 2]),
        ("accuracy_without", [0.5, 0.25], [0.75, 0.5], [3, 6, 2]),
        ("agreement", [0.5, 0.5], [1.0, 0.5], [4, 6, 2]),
        ("over_reliance", [0.5, 0.0], [1.0, 0.0], [1, 3, 1]),
        ("under_reliance", [0.0, 0.0], [0.5, 0.0], [0, 3, 1]),
    ] {
        assert_mean_of(&metrics[format!("{name}_per_person")], &low, &high, 0.0);
        let pooled = &metrics[name];
        assert_eq!(
            [&pooled["count"], &pooled["total"], &pooled["missing"]],
            [count, total, missing],
            "{name}"
        );
        assert_near(&pooled["estimate"], count as f64 / total as f64, 1e-15);
        assert_bounds(
            pooled,
            exact(count, total + missing).lower,
            exact(count + missing, total + missing).upper,
        );
    }
    assert_eq!(
        [&metrics["system_accuracy"]["count"], &metrics["system_accuracy"]["total"]],
        [4, 8]
    );
}

#[test]
fn a_rate_with_missing_decisions_matches_the_reference() {
    let person = [vec!["W-W"; 18], vec!["W-R"; 18], vec!["W-?"; 4]].concat().join(" ");
    assert_bounds(&report(&[&person], "")["metrics"]["over_reliance"], 0.29258835, 0.70741165);
}

#[test]
fn a_pair_whose_first_decision_is_missing_may_belong_to_a_switch_rate() {
    let report = report(&["RWR RWW RW? R?R R?W R?W R?? WRW WRX WWW W?W", "R?R RRR", "RRR RRR"], "");
    let (to_right, to_wrong) =
        (&report["metrics"]["switch_to_right"], &report["metrics"]["switch_to_wrong"]);
    assert_eq!([&to_right["count"], &to_right["total"], &to_right["missing"]], [1, 2, 6]);
    assert_bounds(to_right, exact(1, 6).lower, exact(5, 6).upper);
    assert_bounds(to_wrong, exact(1, 2).lower, exact(2, 3).upper);
    // The second person may have met the situation, and can only have raised the rate.
    assert_mean_of(
        &report["metrics"]["switch_to_right_per_person"],
        &[1.0 / 6.0],
        &[0.8, 1.0],
        0.0,
    );
    assert_eq!(report["metrics"]["switch_to_right_per_person"]["people_left_out"], 2);
}

#[test]
fn someone_who_left_stays_in_every_comparison_and_an_unlucky_split_does_not() {
    let report = report(&["R-R RW- W-W WR-", "RR- R-R WR- WR-", "RR- RW- WW- WR-"], "");
    let metrics = &report["metrics"];
    assert_mean_of(&metrics["accuracy_difference"], &[0.0, 0.0, -0.5], &[0.0, 0.0, 0.5], -1.0);
    assert_mean_of(&metrics["gain_when_output_wrong"], &[-1.0, -0.5], &[-1.0, 0.5], -1.0);
    assert_eq!(metrics["gain_when_output_wrong"]["people_left_out"], 1);
}

#[test]
fn the_gain_in_the_study_has_the_serfling_width_around_both_fills() {
    let halves = |first: &str, second: &str| [vec![first; 50], vec![second; 50]].concat().join(" ");
    let people =
        [halves("R-R", "RR-"), halves("RW-", "R-W"), halves("RR-", "RW-"), halves("RR-", "R-R")];
    let report = report(&people.each_ref().map(String::as_str), "");
    let each = 50.0 * (1.0 - 49.0 / 100.0) * (2.0f64 / 50.0).powi(2) / 4.0;
    let half_width = (2.0 * 40f64.ln() * 3.0 * each).sqrt() / 4.0;
    assert_bounds(
        &report["metrics"]["accuracy_difference_in_study"],
        -0.25 - half_width,
        0.25 + half_width,
    );
}

#[test]
fn separate_groups_are_bounded_each_at_its_share_of_the_error() {
    let people =
        [vec!["R-R"; 18], vec!["R-?"], vec!["R-W"], vec!["RR-"; 5], vec!["RW-"; 10]].concat();
    let report = report(&people, "--method gaffke");
    let each = Confidence::new(1.0 - 2.0 * (1.0 - 0.975f64.sqrt())).unwrap();
    let [low, high, without] =
        [(18, 20), (19, 20), (5, 15)].map(|(count, total)| rate(count, total, each).unwrap());
    let between = &report["metrics"]["accuracy_difference_between"];
    assert_bounds(between, low.lower - without.upper, high.upper - without.lower);
    assert_near(&between["estimate_range"][0], 0.9 - 1.0 / 3.0, 1e-12);
    assert_near(&between["estimate_range"][1], 0.95 - 1.0 / 3.0, 1e-12);
    assert_eq!(report["metrics"]["accuracy_difference"]["reason"], "Nobody has both conditions.");
}

#[test]
fn what_cannot_be_measured_is_null_with_a_reason() {
    let report = report(&["R-R RR-", "RR- R-R"], "");
    for name in [
        "over_reliance",
        "over_reliance_per_person",
        "switch_to_right",
        "seconds_with",
        "accuracy_difference_between",
    ] {
        let measure = &report["metrics"][name];
        assert!(
            measure["estimate"].is_null()
                && measure["lower"].is_null()
                && measure["reason"].is_string(),
            "{name}"
        );
    }
    assert_eq!(report["metrics"]["over_reliance"]["total"], 0);
}

#[test]
fn missing_times_widen_the_median() {
    let mut file = String::from("person,case,condition,decision,reference,seconds\n");
    for row in 1..=23 {
        file += &format!(
            "p,c{row},with,R,R,{}\n",
            if row <= 20 { row.to_string() } else { String::new() }
        );
    }
    let report = Folder::new().run_with_input("report - --json", file).exits(0).json();
    let time = &report["metrics"]["seconds_with"];
    assert_eq!(
        json!([time["estimate"], time["lower"], time["upper"], time["missing"]]),
        json!([10.5, 4.0, 17.0, 3])
    );
}

#[test]
fn too_wide_says_whether_more_people_would_narrow_it() {
    let note = |people: &[&str]| {
        report(people, "")["notes"]
            .as_array()
            .unwrap()
            .iter()
            .find(|note| note["code"] == "too_wide")
            .cloned()
    };
    let message = |people: &[&str]| note(people).unwrap()["message"].to_string();
    assert!(message(&["RRR"; 4]).contains("how many people you need"));
    assert!(message(&["RR? RRR"; 4]).contains("missing decisions alone"));
    assert!(note(&["RRR"; 60]).is_none());
}
