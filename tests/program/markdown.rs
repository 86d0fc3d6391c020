//! Users' text in Markdown, as an independent parser reads it, and what shared outputs leave out.

use crate::common::Folder;
use pulldown_cmark::{Event, Options, Parser};

const NAMES: [&str; 9] = [
    "ann@example.com",
    "@bob",
    "www.example.com",
    "https://example.com/x",
    "#12",
    ":smile:",
    "a|b\\|c",
    "`<i>`x``",
    "[x](y) *z* $1$",
];

/// The code spans of a summary. It fails if any part of a name stands outside one.
fn code_spans(summary: &str) -> Vec<String> {
    let (mut spans, mut follows_code) = (Vec::<String>::new(), false);
    for event in Parser::new_ext(summary, Options::all() - Options::ENABLE_SMART_PUNCTUATION) {
        match &event {
            Event::Code(text) if follows_code => *spans.last_mut().unwrap() += text,
            Event::Code(text) => spans.push(text.to_string()),
            Event::Text(text) if follows_code && &**text == "|" => {
                *spans.last_mut().unwrap() += "|"
            }
            Event::Text(text) => {
                let marks = ["@", "example", "#", "smile", "|", "`", "<", "[", "*", "$"];
                assert!(!marks.iter().any(|mark| text.contains(mark)), "{text}\n{summary}");
                follows_code = false;
                continue;
            }
            Event::Start(_) | Event::End(_) | Event::Rule => {
                follows_code = false;
                continue;
            }
            markup => panic!("{markup:?} in\n{summary}"),
        }
        follows_code = true;
    }
    spans
}

#[test]
fn names_in_a_gate_and_in_its_stored_report_are_code() {
    let folder = Folder::new();
    let mut log = String::from("item,reviewer,action,category,@site\n");
    for name in NAMES {
        log += &format!("{name},ann,approve,{name},north\n");
    }
    let policy =
        "rules: [{id: '@rule', metric: override_rate, maximum: 0.1, where: {'@site': north}}]";
    folder.write("log.csv", log).write("policy.yaml", policy);
    let report = folder.run("gate log.csv --policy policy.yaml --markdown gate.md --json");
    assert_eq!(report.err, "");
    folder.run_with_input("render - --markdown render.md", report.out).exits(0);
    for file in ["gate.md", "render.md"] {
        let spans = code_spans(&folder.read(file));
        for name in NAMES.iter().chain(&["@rule", "override_rate at most 0.1 where @site=…"]) {
            assert!(spans.iter().any(|span| span == name), "{name} in {spans:?}");
        }
    }
}

#[test]
fn names_and_descriptions_in_an_audit_are_code() {
    let folder = Folder::new();
    let mut grid = String::from(
        "name: ann@example.com\nreplications: 20\nbase: {people: 5, cases: 10}\n\
        intervals: [{metric: accuracy_difference, method: t, expect: holds}]\n",
    );
    grid += &format!("about: 'Ask {}.'\nblocks:\n", NAMES.join(", "));
    grid.extend(NAMES.map(|name| format!("  - {{name: '{name}'}}\n")));
    folder.write("grid.yaml", grid).run("audit grid.yaml --markdown audit.md");
    let spans = code_spans(&folder.read("audit.md"));
    for name in NAMES {
        assert!(spans.iter().any(|span| span == name), "{name} in {spans:?}");
    }
}

/// Gates the files, and renders the JSON too. Every private word has "zz" in it, and some must
/// reach the JSON. Returns the gate's Markdown.
#[track_caller]
fn shared(folder: &Folder, rule: &str, arguments: &str) -> String {
    folder.write("zzpolicy.yaml", rule);
    let files = "--markdown zzgate.md --junit zzgate.xml";
    let gate = folder.run(&format!("gate {arguments} --policy zzpolicy.yaml --json {files}"));
    assert!(gate.out.contains("zz"), "{arguments}: {}{}", gate.err, gate.out);
    let render = "render zz.json --html zz.html --markdown zz.md --junit zz.xml";
    folder.write("zz.json", gate.out).run(render).exits(0);
    for file in ["zzgate.md", "zzgate.xml", "zz.html", "zz.md", "zz.xml"] {
        let text = folder.read(file).to_lowercase();
        let leak = text.lines().find(|line| line.contains("zz"));
        assert_eq!(leak, None, "{file} of {arguments}");
        assert!(text.contains("are left out here"), "{file}");
    }
    folder.read("zzgate.md")
}

fn rule(fields: &str) -> String {
    format!("rules: [{{id: r, {fields}}}]")
}

#[test]
fn nothing_shared_of_a_study_names_a_person_a_file_or_a_remark() {
    let study =
        crate::common::table("person,case,condition,decision,reference,lead,note", 400, |row| {
            let (person, case) = (row / 10, row % 10);
            let is_aided = (person + case) % 2 == 0;
            let (condition, decision) = if is_aided { ("with", "a") } else { ("without", "b") };
            let (lead, note) = (person % 2, if row < 3 { "zz. Was tired" } else { "zzfine" });
            format!("zz{person},c{case},{condition},{decision},a,zzlead{lead},{note}")
        });
    let gain = rule("metric: accuracy_difference, minimum: 0");
    let folder = Folder::new();
    for (old, new, flags) in [
        ("zz1,c1,", "ZZ1,c1,", ""),
        ("with,a,a", "with,zz ask `zzann`. If ever,a", ""),
        ("with,a,a", "with,zzlater,a", "--missing zzlater"),
        ("with,a,a", "with,zzsame,a", "--recode zzsame=a"),
        ("with,a,a", "with,zzno,a", "--wrong zzno"),
        ("", "", "--where person!=zz3 --where 'note!=zz. Was tired'"),
        ("", "", "--by person"),
        ("", "", "--by note"),
        ("", "", "--assigned zzplan.csv"),
        ("", "", "--join zzages.csv:person --by age"),
        ("", "", "zzother.csv --by file"),
    ] {
        let other = "person,case,condition,decision,reference\nzzx,c1,with,zzhm,a\n";
        let ages = crate::common::table("person,age", 42, |row| format!("zz{row},zz{}", row % 2));
        folder.write("zzstudy.csv", study.replacen(old, new, 1)).write("zzother.csv", other);
        folder
            .write("zzplan.csv", study.clone() + "zzlost,c1,with,a,a,,\n")
            .write("zzages.csv", ages);
        shared(&folder, &gain, &format!("zzstudy.csv {flags}"));
    }

    folder.write("zzstudy.csv", study.replacen("without,b,a", "without,a,a", 1));
    let loose = rule("metric: accuracy_difference, minimum: 0, method: t, allow_approximate: true");
    let summary =
        shared(&folder, &loose, "zzstudy.csv --where person!=zz3 --wrong b --planned order");
    assert!(summary.contains("covered the truth in as few as"), "{summary}");

    folder.write("zzstudy.csv", &study);
    let policy = "input: {where: {note: zzfine}}\n".to_owned()
        + &rule("metric: accuracy_difference, minimum: 0, where: {lead: zzlead0}");
    let summary = shared(
        &folder,
        &policy,
        "zzstudy.csv --where 'note!=zz. Was tired' --where person!=zz3 --by lead",
    );
    for kept in [
        "where lead=…",
        "`person!=…`",
        "dropped 13 of 400 rows",
        "policy's `--where note=…`",
        "`#2`",
    ] {
        assert!(summary.contains(kept), "{kept} is not in {summary}");
    }
}

#[test]
fn nothing_shared_of_a_log_or_a_label_sheet_does_either() {
    let folder = Folder::new();
    let log = crate::common::table("item,reviewer,action,planted,note", 200, |row| {
        let reviewer = if row == 199 { "ZZ0".into() } else { format!("zz{}", row / 40) };
        format!(
            "zzitem{row},{reviewer},{},{},zznote{}",
            ["approve", "reject"][row % 2],
            row < 30,
            row % 3
        )
    });
    folder.write("zzlog.csv", log);
    for flags in ["", "--by reviewer", "--by note", "--where reviewer!=zz4"] {
        shared(&folder, &rule("metric: catch_rate, minimum: 0.1"), &format!("zzlog.csv {flags}"));
    }

    let long = crate::common::table("item,rater,role,label", 240, |row| {
        let (rater, role) =
            [("zzann", "human"), ("zzbob", "human"), ("zzkim", "key"), ("m1", "model")][row % 4];
        let is_odd = (row % 4 == 1 && row % 3 == 0) || (row % 4 == 3 && row % 11 == 0);
        let label = if is_odd { "zz unsure" } else { ["a", "b"][row / 4 % 2] };
        format!("zz{}.png,{rater},{role},{label}", row / 4)
    });
    let wide = crate::common::table("item,zzann,zzbob,zzgold", 60, |row| {
        format!("zz{row},a,{},{}", ["a", "", "zzhm"][row % 3], ["a", "b"][row % 2])
    });
    folder.write("zzlong.csv", long).write("zzwide.csv", wide);
    for arguments in [
        "zzlong.csv",
        "zzlong.csv --by rater",
        "zzlong.csv --where rater!=zzbob",
        "zzwide.csv",
        "zzwide.csv --where zzbob!=zzhm --planned zzbob --raters zzann,zzbob",
    ] {
        shared(&folder, &rule("metric: human_agreement, minimum: 0.1"), arguments);
    }
}

#[test]
fn stored_text_of_any_version_is_left_out_and_its_code_is_kept() {
    let stored =
        std::fs::read(crate::common::repository("tests/stored/gates/study/gate.json")).unwrap();
    let mut report: serde_json::Value = serde_json::from_slice(&stored).unwrap();
    report["notes"] = serde_json::json!([{"code": "new_finding", "message": "It is zzann's."}]);
    report["declarations"] = serde_json::json!(["--new-flag zzann", "zzann said so"]);
    report["overrides"] = serde_json::json!(["It was zzann's wish."]);
    report["rules"][0]["reason"] = "Ask zzann.".into();
    let folder = Folder::new();
    folder.run_with_input("render - --html page.html", report.to_string()).exits(0);
    let page = folder.read("page.html");
    assert!(!page.contains("zzann") && page.contains("new finding") && page.contains("--new-flag"));
}
