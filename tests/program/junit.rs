//! JUnit reports, as GitLab and Jenkins read them.

use crate::common::Folder;

fn between<'a>(report: &'a str, start: &str, end: &str) -> Vec<&'a str> {
    report.split(start).skip(1).map(|rest| rest.split_once(end).unwrap().0).collect()
}

fn test_names(report: &str) -> Vec<&str> {
    between(report, "<testcase", ">").iter().map(|it| between(it, " name=\"", "\"")[0]).collect()
}

fn failure_bodies(report: &str) -> Vec<&str> {
    let failures = between(report, "<failure", "</failure>");
    failures.iter().map(|failure| failure.split_once('>').unwrap().1).collect()
}

fn gate(rules: &str) -> String {
    let folder = Folder::new();
    folder.run("init").exits(0);
    folder.write("policy.yaml", format!("rules: [{rules}]"));
    folder.run("gate decisions.csv --policy policy.yaml --junit junit.xml").exits(1);
    folder.read("junit.xml")
}

fn audit(intervals: &str) -> String {
    let folder = Folder::new();
    let grid = format!("{{name: v1.2, replications: 100, intervals: [{intervals}]}}");
    folder.write("grid.yaml", grid).run("audit grid.yaml --junit junit.xml");
    folder.read("junit.xml")
}

#[test]
fn a_failure_gives_the_verdict_and_the_rule_in_its_body() {
    let report = gate("{id: helps, metric: accuracy_difference, minimum: 0.9}");
    let body = failure_bodies(&report)[0];
    assert!(body.starts_with("FAIL: helps\nRule: accuracy_difference at least 0.9\nAccuracy was"));

    let report = audit("{metric: accuracy_difference, expect: holds}");
    let body = failure_bodies(&report)[0];
    assert!(
        body.starts_with("INSUFFICIENT_EVIDENCE: ") && body.contains("expect: holds"),
        "{body}"
    );
}

#[test]
fn the_class_survives_a_split_at_the_last_dot() {
    for (report, ending) in [
        (gate("{id: helps, metric: accuracy_difference, minimum: 0.9}"), "Decision study"),
        (audit("{metric: accuracy_difference, expect: holds}"), "Audit: v1_2"),
    ] {
        let (package, class) = between(&report, "classname=\"", "\"")[0].rsplit_once('.').unwrap();
        assert!(package == "aided" && class.ends_with(ending), "{report}");
    }
}

#[test]
fn an_audit_without_expectations_has_one_passing_test() {
    let report = audit("{metric: accuracy_difference}");
    assert_eq!(test_names(&report), ["verdict"]);
    assert!(
        report.contains(r#"tests="1" failures="0""#) && report.contains("neither pass nor fail")
    );
}

#[test]
fn no_two_tests_share_a_name() {
    let report = audit(
        "{metric: accuracy_difference, minimum: -0.5},
         {metric: accuracy_difference, minimum: 0, expect: holds},
         {metric: accuracy_difference, minimum: 0.05, expect: fails}",
    );
    assert_eq!(
        test_names(&report),
        [0.0, 0.05].map(|bar| format!("v1.2: accuracy_difference by betting, at least {bar}"))
    );

    // A tab is written as \t, so these two ids differ but would read alike.
    let report = gate(
        r#"{id: "a\tb", metric: accuracy_difference, minimum: 0.9},
           {id: 'a\tb', metric: accuracy_difference, minimum: -0.9}"#,
    );
    assert_eq!(test_names(&report), [r"a\tb", r"a\tb (2)"]);
}
