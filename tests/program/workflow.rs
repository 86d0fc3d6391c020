//! `--workflow keep_or_adopt`: the narrower range, and the files that may not have it.

use crate::common::{OneRule, assert_near, table};
use aided::interval::{Confidence, MeanMethod, mean};

const PEOPLE: usize = 12;
const RULE: &str = "metric: accuracy_difference, minimum: 0, method: gaffke";
const DECLARED: &str = "--workflow keep_or_adopt";

/// Ten cases whose reference is `a`, with a wrong output on the first two. Each person is wrong
/// alone on two or three of the others, and adopts every right output.
fn study() -> String {
    table("person,case,reference,output,decision_without,decision_with", 10 * PEOPLE, |row| {
        let (person, case) = (row / 10, row % 10);
        let output = if case < 2 { "b" } else { "a" };
        let alone = if (2..4 + person % 2).contains(&case) { "b" } else { "a" };
        format!("p{person},c{case},a,{output},{alone},a")
    })
}

#[test]
fn each_gain_is_bounded_by_the_share_of_wrong_outputs() {
    let gains: Vec<f64> = (0..PEOPLE).map(|person| [0.2, 0.3][person % 2]).collect();
    let expected = mean(&gains, -0.2..=0.8, MeanMethod::Gaffke, Confidence::default()).unwrap();
    let file = study();
    let rule = &OneRule(&file, RULE).gate(DECLARED).exits(0).json()["rules"][0];
    assert_near(&rule["lower"], expected.lower, 1e-9);
    assert_near(&rule["upper"], expected.upper, 1e-9);
    OneRule(&file, RULE).gate("").exits(3);
}

#[test]
fn a_file_that_departs_from_the_workflow_is_held() {
    for (row, changed, cause) in [
        (
            "p3,c9,a,a,a,a\n",
            "p3,c9,a,a,a,b\n",
            "neither the person's first answer nor the output (the first is on line 41)",
        ),
        ("p3,c0,a,b,a,a\n", "p3,c0,a,b,c,d\n", "neither the person's first answer nor the output"),
        ("p3,c9,a,a,a,a\n", "p3,c9,a,a,a,\n", "some decisions are missing"),
        ("p3,c9,a,a,a,a\n", "p3,c9,a,,a,a\n", "the output is not known"),
        ("p3,c9,a,a,a,a\n", "p3,c9,a,b,a,a\n", "the same cases with the same outputs"),
        ("p3,c9,a,a,a,a\n", "", "the same cases with the same outputs"),
    ] {
        let file = study().replace(row, changed);
        let rule = &OneRule(&file, RULE).gate(DECLARED).exits(4).json()["rules"][0];
        assert!(rule["held_by"].as_array().unwrap().contains(&"workflow_broken".into()), "{rule}");
        assert!(rule["reason"].as_str().unwrap().contains(cause), "{changed}: {rule}");
        assert!(rule["lower"].as_f64() < Some(0.0), "{rule}");
    }
}

#[test]
fn it_is_only_for_a_before_and_after_study() {
    let file = table("person,case,condition,reference,output,decision", 120, |row| {
        let condition = ["with", "without"][(row + row / 10) % 2];
        format!("p{},c{},{condition},a,a,a", row / 10, row % 10)
    });
    let rule = &OneRule(&file, RULE).gate(DECLARED).exits(4).json()["rules"][0];
    assert!(rule["reason"].as_str().unwrap().contains("not a before-and-after study"), "{rule}");
}
