//! Users' text in Markdown, as an independent parser reads it.

mod common;

use common::Folder;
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
    let mut study = String::from("person,case,condition,decision,reference,@site\n");
    for name in NAMES {
        study += &format!("{name},1,with,a,a,{name}\n{name},2,without,a,b,{name}\n");
    }
    let policy = "rules:\n  - {id: '@rule', metric: accuracy_difference, minimum: 0, \
        where: {'@site': ann@example.com}}\n";
    folder.write("ann@example.com.csv", study).write("policy.yaml", policy);
    let gate = "gate ann@example.com.csv --policy policy.yaml --by @site --markdown gate.md --json";
    let report = folder.run(gate);
    assert_eq!(report.err, "");
    folder.run_with_input("render - --markdown render.md", report.out).exits(0);
    assert!(folder.read("gate.md").contains("Decision study: `ann@example.com.csv`"));
    for file in ["gate.md", "render.md"] {
        let spans = code_spans(&folder.read(file));
        for name in NAMES.iter().chain(&["@rule", "@site"]) {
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
