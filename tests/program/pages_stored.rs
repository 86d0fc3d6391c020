//! The pages of audits and plans, and `aided render`.

use crate::common::{Folder, repository};

const GRID: &str = "
name: small
replications: 100
base: {kinds: one_in_five, people: 40}
sweep: {cases: [30, 500]}
intervals:
  - {metric: accuracy_difference, method: naive, expect: holds}
  - {metric: accuracy_difference, method: betting, minimum: 0}
";

fn audited() -> (Folder, serde_json::Value) {
    let folder = Folder::new();
    let files = "--out out --html live.html --svg live --junit junit.xml --markdown summary.md";
    let results = folder.write("grid.yaml", GRID).run(&format!("audit grid.yaml --json {files}"));
    let results = results.exits(1).json();
    (folder, results)
}

#[test]
fn the_zip_plot_draws_the_very_studies_that_the_audit_counted() {
    let (folder, results) = audited();
    let rows = results["results"].as_array().unwrap();
    let worst = rows.iter().find(|row| row["method"] == "naive" && row["cell"]["cases"] == 500);
    let worst = worst.unwrap();
    let misses = worst["lower_misses"].as_u64().unwrap() + worst["upper_misses"].as_u64().unwrap();
    let zip = folder.read("live/worst-cell.svg");
    let is_miss = |line: &&str| line.contains(r#"class="red""#) && line.contains("replication");
    assert_eq!(zip.lines().filter(is_miss).count() as u64, misses);

    let (cell, first) = (worst["cell_id"].as_str().unwrap(), &worst["first_miss"]);
    assert!(
        zip.lines().filter(is_miss).any(|line| line.contains(&format!("replication {first}:")))
    );
    let simulate = format!("simulate grid.yaml --cell {cell} --replication {first}");
    assert!(folder.read("live.html").contains(&simulate));
    folder.run(&simulate).exits(0);
}

#[test]
fn a_broken_expectation_fails_in_junit_and_in_the_summary() {
    let (folder, _) = audited();
    let junit = folder.read("junit.xml");
    assert!(junit.contains(r#"tests="1" failures="1""#) && junit.contains(r#"type="FAIL""#));
    assert!(junit.contains("The worst is cases 500"), "{junit}");
    assert!(folder.read("summary.md").starts_with("## ❌ FAIL: "));
}

#[test]
fn stored_results_give_the_charts_of_the_run() {
    let (folder, results) = audited();
    assert_eq!(folder.run("render out --json --svg stored").exits(0).json(), results);
    let mut count = 0;
    for chart in std::fs::read_dir(folder.path("live")).unwrap() {
        let name = chart.unwrap().file_name().into_string().unwrap();
        assert_eq!(folder.read(&format!("stored/{name}")), folder.read(&format!("live/{name}")));
        count += 1;
    }
    assert_eq!(count, 7, "coverage, two sides, width, pass rate and a zip plot for each method");
}

#[test]
fn a_stored_gate_report_or_plan_prints_as_it_first_did() {
    let folder = Folder::new();
    folder.run("init").exits(0);
    for command in [
        "gate decisions.csv --policy policy.yaml --verbose",
        "report decisions.csv --by person --verbose",
        "plan --gain 0.3 --cases 30 --method gaffke",
    ] {
        let stored = folder.run(&format!("{command} --json")).out;
        let again = folder.run_with_input("render - --html page.html", stored).exits(0);
        assert_eq!(again.out, folder.run(command).out);
        assert!(folder.read("page.html").contains("<svg"));
    }
}

#[test]
fn a_plans_chart_shows_its_people() {
    let folder = Folder::new();
    let plan = folder.run("plan --gain 0.3 --cases 10,30 --method gaffke --json --svg charts");
    let (plan, chart) = (plan.exits(0).json(), folder.read("charts/people-to-pass.svg"));
    for (index, cases) in [10, 30].into_iter().enumerate() {
        assert!(chart.contains(&format!("gaffke at {cases}: {}<", plan["plans"][index]["people"])));
    }
}

#[cfg(unix)]
#[test]
fn a_stored_result_starts_a_program_only_when_allowed() {
    let folder = Folder::new();
    let script = r#"touch started; while read -r _; do echo '{"lower": 0.5, "upper": 0.6}'; done"#;
    folder.write("mine.sh", script).write(
        "grid.yaml",
        "replications: 5\nintervals: [{metric: accuracy_difference, method: mine, command: [sh, mine.sh]}]",
    );
    folder.run("audit grid.yaml --allow-commands --out out").exits(0);
    std::fs::remove_file(folder.path("started")).unwrap();

    folder.run("render out --html page.html --svg charts").exits(0);
    assert!(!folder.path("started").exists());
    assert!(folder.read("page.html").contains("It was not drawn again"));

    folder.run("render out --html page.html --allow-commands").exits(0);
    assert!(folder.path("started").exists());
    assert!(folder.read("page.html").contains("Of its first 5 studies, 5 missed."));
}

#[test]
fn a_rate_is_drawn_against_its_limit() {
    let (folder, mut results) = audited();
    let rows = results["results"].as_array_mut().unwrap();
    for (row, rate) in rows.iter_mut().zip([0.01, 0.02, 0.2, 0.03]) {
        (row["claim"], row["metric"]) = ("rate_at_most".into(), "alarms".into());
        (row["measured"], row["limit"]) = (rate.into(), 0.05.into());
        (row["coverage"], row["mean_width"], row["pass_rate"]) = Default::default();
    }
    folder.run_with_input("render - --svg rates", results.to_string()).exits(0);
    let curve = folder.read("rates/small-alarms-by-cases.svg");
    assert!(curve.contains("naive at 500: 20%") && curve.contains("the limit"));
    let map = folder.read("rates/small-measured.svg");
    assert!(map.contains("naive; 500: 20.0 !<") && map.contains("naive; 30: 1.0<"));
}

#[test]
fn edited_results_are_drawn_without_a_crash() {
    let (folder, results) = audited();
    for (field, value) in [
        ("interval", 99.into()),
        ("undefined", u64::MAX.into()),
        ("limit", 0.into()),
        ("cell", serde_json::json!({"cases": 4_000_000_000u64})),
        ("coverage", 1e308.into()),
        ("block", "absent".into()),
    ] {
        let mut edited = results.clone();
        for row in edited["results"].as_array_mut().unwrap() {
            row[field] = serde_json::Value::clone(&value);
        }
        folder.run_with_input("render - --html page.html", edited.to_string()).exits(0);
    }
}

#[test]
fn what_cannot_be_rendered_is_refused_with_a_fix() {
    let folder = Folder::new();
    folder.run("init").exits(0);
    folder.run("render decisions.csv").refuses(&["decisions.csv, line 1", "fix:"]);
    folder.run("render absent.json").refuses(&["absent.json", "check the path"]);
    let render =
        |flags: &str, json: &str| folder.run_with_input(&format!("render - {flags}"), json);
    render("", r#"{"schema": 2, "kind": "audit"}"#).refuses(&["upgrade"]);
    render("", r#"{"schema": 1, "kind": "grids"}"#).refuses(&["`grids` cannot be rendered"]);
    render("", &folder.run("check decisions.csv --json").out).refuses(&["no measures"]);
    let report = folder.run("report decisions.csv --json").out;
    render("--junit junit.xml", &report).refuses(&["no verdict"]);
    folder.run("audit --shard 1/2 --out out --html page.html").refuses(&["--html"]);
}

#[test]
fn the_headline_chart_is_current() {
    let folder = Folder::new();
    let results = std::fs::read(repository("results/headline/results.json")).unwrap();
    folder.run_with_input("render - --svg charts", results).exits(0);
    let name = "coverage-coverage-by-cases-people-40.svg";
    assert!(
        std::fs::read_to_string(repository("docs/headline.svg")).unwrap()
            == folder.read(&format!("charts/{name}")),
        "run `aided render results/headline --svg charts`, and copy {name} to docs/headline.svg"
    );
}

#[test]
fn an_audit_that_expects_nothing_wears_no_pass() {
    let folder = Folder::new();
    for (expect, badges) in [("", 0), (", expect: fails", 1)] {
        let entry = format!("{{metric: accuracy_difference, method: naive{expect}}}");
        folder.write("grid.yaml", format!("{{replications: 2000, intervals: [{entry}]}}"));
        folder.run("audit grid.yaml --html page.html").exits(0);
        assert_eq!(folder.read("page.html").matches("<p class=\"verdict").count(), badges);
    }
}
