//! Sweeping the fields of a kind, and the tables and charts that show a sweep.

use crate::common::{Folder, assert_near};

fn audited(parameters: &str) -> Folder {
    let folder = Folder::new();
    let intervals = "[{metric: accuracy_difference, method: naive, minimum: 0}]";
    folder.write("grid.yaml", format!("replications: 200\n{parameters}\nintervals: {intervals}"));
    folder
}

#[test]
fn a_swept_share_rescales_the_others_and_gives_the_cell_that_one_would_write() {
    let folder = audited("sweep: {kinds.2.share: [1, 0.2, 0]}");
    let run = folder.run("audit grid.yaml --out out --json").exits(0).json();
    // The first kind gains 0.168, and the second loses 0.1745.
    for (row, share) in [1.0, 0.2, 0.0].into_iter().enumerate() {
        assert_near(&run["results"][row]["cell"]["kinds.2.share"], share, 0.0);
        assert_near(&run["results"][row]["truth"], 0.168 * (1.0 - share) - 0.1745 * share, 1e-9);
    }
    let plain = audited("").run("audit grid.yaml --json").json();
    for field in ["cell_id", "bias"] {
        assert_eq!(run["results"][1][field], plain["results"][0][field]);
    }
    folder.run("verify out").exits(0);
}

#[test]
fn a_field_alone_is_that_of_every_kind() {
    let folder = audited("base: {follow_right: 1}\nsweep: {follow_wrong: [1]}");
    let run = folder.run("audit grid.yaml --json").exits(0).json();
    // Everybody has the system's 0.7, against 0.73 alone.
    assert_near(&run["results"][0]["truth"], -0.03, 1e-9);
}

#[test]
fn a_field_that_cannot_be_set_is_refused_at_its_line() {
    for (sweep, cause) in [
        ("share: [0.5]", "kinds.2.share"),
        ("kinds.0.skill: [0.5]", "count the kinds from 1"),
        ("'kinds[1].skill': [0.5]", "names no field"),
        ("kinds.1.skil: [0.5]", "did you mean `skill`"),
        ("kinds.1.share: [1.5]", "1.5"),
        ("skill: [high]", "must be a number"),
        ("kinds: [experts], skill: [0.5]", "experts"),
    ] {
        audited(&format!("sweep: {{{sweep}}}")).run("audit grid.yaml").refuses(&["line 2", cause]);
    }
}

#[test]
fn lists_of_kinds_are_named_by_what_differs_and_two_parameters_get_a_map() {
    let kinds =
        |follow| format!("[{{share: 1, skill: 0.7, follow_right: 0.9, follow_wrong: {follow}}}]");
    let folder =
        audited(&format!("sweep: {{kinds: [{}, {}], people: [5, 6, 7]}}", kinds(0.1), kinds(0.6)));
    let text = folder.run("audit grid.yaml --out out --svg charts").exits(0).out;
    assert!(text.contains("follow_wrong 0.6"), "{text}");
    let results: serde_json::Value =
        serde_json::from_str(&folder.read("out/results.json")).unwrap();
    let coverage = 100.0 * results["results"][5]["coverage"].as_f64().unwrap();
    let map = folder.read("charts/grid-coverage-map-naive.svg");
    assert!(map.contains(&format!("follow_wrong 0.6; 7: {coverage:.1}")), "{map}");
}

#[test]
fn a_table_has_every_row_with_its_error_and_a_refutation_has_no_tick() {
    let folder =
        audited(&format!("base: {{cases: 500}}\nsweep: {{people: {:?}}}", Vec::from_iter(10..70)));
    let results =
        folder.run("audit grid.yaml --out out --json --markdown summary.md").exits(0).json();
    let summary = folder.read("summary.md");
    assert!(
        !summary.contains('✅') && summary.contains("These broke it in at least one cell: naive"),
        "{summary}"
    );
    assert!(summary.contains("| 69 |"));

    let table = folder.run("table out --columns coverage,replications --decimals 2").exits(0).out;
    assert!(table.contains("| people | method | Coverage (%) | replications |"), "{table}");
    let share = results["results"][59]["coverage"].as_f64().unwrap();
    let (percent, error) = (100.0 * share, 100.0 * (share * (1.0 - share) / 200.0).sqrt());
    assert!(
        table.contains(&format!("| 69 | naive | {percent:.2} ({error:.2}) | 200 |")),
        "{table}"
    );
    assert_eq!(table.matches("| naive |").count(), 60);

    folder.run("table out --columns covrage").refuses(&["did you mean `coverage`"]);
    folder.run("table out --columns bias_eliminated_coverage").refuses(&["--measures all"]);
    folder.run("table out --out out/results.csv").refuses(&["--out"]);
}

#[test]
fn names_stay_text_in_latex() {
    let folder = audited(r"name: '\input{x} & 5% a_b'");
    folder.run("audit grid.yaml --out out").exits(0);
    folder.run("table out --out table.tex").exits(0);
    let table = folder.read("table.tex");
    assert!(table.contains(r"\caption{\textbackslash{}input\{x\} \& 5\% a\_b. "), "{table}");
    assert!(table.contains(r"method & Bias & Empirical SE & Coverage (\%)"), "{table}");
}
