//! Spellings that YAML would read as something else, in every kind of settings file.

use crate::common::{Folder, Run};

/// Planted errors are all caught in the south, and all missed elsewhere.
fn gate(rule_end: &str) -> Run {
    let mut log = String::from("item,reviewer,action,planted,site\n");
    let sites = ["south", "north", "NULL", "#1", "", "ward", "ward #1", ">5", "&co"];
    for (place, site) in sites.iter().cycle().take(360).enumerate() {
        let action = if matches!(*site, "south" | "" | "ward") { "reject" } else { "approve" };
        log += &format!("i{place},ann,{action},yes,{site}\n");
    }
    let policy =
        format!("rules:\n  - id: r\n    metric: catch_rate\n    minimum: 0.7\n{rule_end}\n");
    Folder::new()
        .write("d.csv", log)
        .write("p.yaml", policy)
        .run("gate d.csv --policy p.yaml --map category=site")
}

#[test]
fn a_filter_that_yaml_would_change_is_refused_with_its_line() {
    for (value, cause) in [
        ("!= south", "`!=` for a tag"),
        ("! south", "`!` for a tag"),
        ("!south", "`!south` for a tag"),
        ("!!null x", "for a tag"),
        ("NULL", "`NULL` as no value"),
        ("null", "`null` as no value"),
        ("~", "`~` as no value"),
        ("#1", "`#1` for a comment"),
        ("# 1", "for a comment"),
        ("ward #1", "the value is only `ward`"),
        (">5", "start of a paragraph"),
        ("|", "start of a paragraph"),
        ("&co", "for an anchor"),
        ("&co south", "for an anchor"),
    ] {
        gate(&format!("    where:\n      site: {value}")).refuses(&["line 6", cause, "quotes"]);
    }
    gate("    where: {site: != south}").refuses(&["p.yaml, line 5", "COLUMN!=VALUE"]);
    gate("    where: !not {site: south}").refuses(&["line 5", "`!not`"]);
    gate("    where: {site: NULL}").refuses(&["line 5", "\"NULL\""]);
    gate("    where:\n      - site!=ward #1").refuses(&["line 6", "comment"]);
    gate("    where:\n      - site!=south\n        - site!=ward").refuses(&["line 6", "indent"]);
    gate("    where: {site: south, site: north}").refuses(&["line 5", "twice"]);
}

#[test]
fn a_filter_that_would_drop_nothing_by_its_spelling_is_refused() {
    gate("    where: site!=\"south\"").refuses(&["drops no row", "`site!=south`"]);
    gate("    where: site!=south,ward").refuses(&["drops no row", "of its own"]);
}

#[test]
fn quotes_give_the_value_as_written() {
    for value in ["NULL", "#1", "ward #1", ">5", "&co"] {
        gate(&format!("    where: {{site: \"{value}\"}}")).exits(1);
    }
    gate("    where: [\"site!=south\"]").exits(1);
}

#[test]
fn comments_anchors_and_empty_settings_that_mean_what_they_say_still_open() {
    for rule_end in [
        "    where:\n      site: south # the busiest",
        "    where:\n      site: south  #busiest",
        "    where: #some\n      site: !!str south",
        "    where: {site: \"\"}",
        "    where:\n      site:",
        "    where: &w {site: south}\n  - {id: s, metric: catch_rate, minimum: 0.6, where: *w}",
        "    where: {site: south} #1\ninput:\n  by: null\n  map:\n    time:  # unread\n    seconds: ~",
    ] {
        gate(rule_end).exits(0);
    }
}

#[test]
fn reading_settings_grids_and_team_files_are_checked_alike() {
    for input in ["by: NULL", "sheet: #1", "with: ! x", "gates: [a, !b c]", "missing: [~]"] {
        gate(&format!("input:\n  {input}")).refuses(&["p.yaml, line 6", "YAML"]);
    }
    let folder = Folder::new();
    for check in ["expect: ! holds", "minimum: NULL", "method: != betting"] {
        let grid =
            format!("replications: 5\nintervals:\n  - metric: accuracy_difference\n    {check}");
        folder.write("g.yaml", grid).run("audit g.yaml").refuses(&["g.yaml, line 4", "YAML"]);
    }
    folder.write("d.csv", "x,y\n1,0\n2,1\n");
    for setting in ["positive: #1", "positive: NULL", "protected: {column: x, is: != 1}"] {
        folder.write("t.yaml", format!("label: y\n{setting}\n"));
        folder.run("experts d.csv --team t.yaml --out team").refuses(&["t.yaml, line 2", "YAML"]);
    }
}
