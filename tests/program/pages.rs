//! Pages, charts, JUnit, Markdown, completions and help, through the real binary.
//! tests/browser checks how the pages look.

use crate::common::Folder;
use sha2::{Digest, Sha256};

const EVERY_FILE: &str = "--html page.html --svg charts --junit junit.xml --markdown summary.md";

fn example() -> Folder {
    let folder = Folder::new();
    folder.run("init").exits(0);
    folder
}

fn charts(folder: &Folder) -> Vec<String> {
    let files = std::fs::read_dir(folder.path("charts")).unwrap();
    let mut names: Vec<_> =
        files.map(|file| file.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[track_caller]
fn assert_holds(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "`{part}` is not in:\n{text}");
    }
}

/// Each person decides ten cases in each condition, and gets this many right without and with.
fn study(people: &[(&str, u32, u32)]) -> String {
    let mut sheet = String::from("person,case,condition,decision,reference,output,team\n");
    for (name, without, with) in people {
        for (condition, right) in [("without", without), ("with", with)] {
            for case in 0..10 {
                let decision = if case < *right { "yes" } else { "no" };
                let output = if case < 7 { "yes" } else { "no" };
                sheet += &format!("{name},c{case},{condition},{decision},yes,{output},{name}\n");
            }
        }
    }
    sheet
}

#[test]
fn a_gate_writes_every_file_and_prints_what_it_would_without_them() {
    let folder = example();
    let gate = "gate decisions.csv --policy policy.yaml";
    let run = folder.run(&format!("{gate} {EVERY_FILE}")).exits(0);
    assert_eq!(run.out, folder.run(gate).out);

    let digest = Sha256::digest(folder.read("decisions.csv"));
    let digest: String = digest.iter().map(|byte| format!("{byte:02x}")).collect();
    let json = folder.run(&format!("{gate} --json")).json();
    let bound = |side: &str| 100.0 * json["rules"][0][side].as_f64().unwrap();
    let span = format!("{:.1} to {:.1}", bound("lower"), bound("upper"));
    let command = format!("aided {gate} {EVERY_FILE}");
    let parts = [json["answer"].as_str().unwrap(), &span, &digest, env!("CARGO_PKG_VERSION")];
    assert_holds(&folder.read("page.html"), &[&command]);
    assert_holds(&folder.read("page.html"), &parts);
    assert_holds(&folder.read("summary.md"), &parts);
    assert_eq!(
        charts(&folder),
        [
            "claims-accuracy.svg",
            "gain-by-output.svg",
            "gains.svg",
            "people.svg",
            "reliance.svg",
            "rule-output-helps.svg",
        ]
    );
}

#[test]
fn junit_is_green_only_for_pass() {
    let folder = example();
    folder.write(
        "policy.yaml",
        "rules:
          - {id: met, metric: accuracy_difference, minimum: -0.9}
          - {id: broken, metric: accuracy_difference, minimum: 0.9}
          - {id: open, metric: accuracy_difference, minimum: 0.1}
          - {id: held, metric: over_reliance, maximum: 0.5}",
    );
    folder.run("gate decisions.csv --policy policy.yaml --junit junit.xml").exits(1);
    let junit = folder.read("junit.xml");
    assert_holds(&junit, &[r#"tests="4" failures="3""#]);
    let failure =
        |case: &'_ str| Some(case.split_once("<failure type=\"")?.1.split_once('"')?.0.to_owned());
    let failures: Vec<_> =
        junit.split("<testcase").skip(1).map(|case| failure(case).unwrap_or_default()).collect();
    assert_eq!(failures, ["", "FAIL", "INSUFFICIENT_EVIDENCE", "MANUAL_REVIEW"]);
}

#[test]
fn the_one_in_five_who_is_harmed_is_drawn() {
    let folder = Folder::new();
    let people = [("ann", 5, 8), ("bo", 5, 8), ("cy", 6, 7), ("di", 6, 6), ("ed", 9, 7)];
    folder.write("study.csv", study(&people)).run("report study.csv --svg charts").exits(0);
    assert_holds(
        &folder.read("charts/people.svg"),
        &["ann, bo: 50% to 80%", "ed: 90% to 70%", "mean at without: 62%", "the system alone"],
    );
    assert_holds(
        &folder.read("charts/gains.svg"),
        &[">worse: 1<", ">the same: 1<", ">better: 3<", "at −15: 1<", "at +25: 2<"],
    );
}

#[test]
fn a_page_of_five_thousand_people_stays_small() {
    let names: Vec<_> = (0..5000).map(|person| format!("p{person}")).collect();
    let people: Vec<_> =
        names.iter().zip(0..).map(|(name, n)| (&**name, n % 11, n / 11 % 11)).collect();
    let folder = Folder::new();
    folder.write("study.csv", study(&people)).run("report study.csv --html page.html").exits(0);
    let page = folder.read("page.html");
    assert_holds(&page, &["of 5,000 people did worse"]);
    assert!(page.len() < 200_000, "{} bytes", page.len());
}

#[test]
fn a_users_text_stays_text_in_every_output() {
    let folder = Folder::new();
    let people = [("<b>x</b>", 5, 8), ("=1+1", 6, 7), ("a\u{1b}[31m|b]]>&", 9, 7)];
    folder.write("<b>study.csv", study(&people)).write(
        "policy.yaml",
        r#"rules:
          - {id: "<b>x</b>", metric: accuracy_difference, minimum: 0}
          - {id: "b/x/b", metric: accuracy_difference, minimum: 0}
          - {id: "../\e[31m\"`]]>", metric: accuracy_difference, minimum: 0, where: {team: "<b>x</b>"}}"#,
    );
    let run =
        folder.run(&format!("gate '<b>study.csv' --policy policy.yaml --by team {EVERY_FILE}"));
    let run = run.exits(3);
    assert!(!run.out.contains('\u{1b}'));

    let charts = charts(&folder);
    assert_eq!(charts.iter().filter(|name| name.starts_with("rule-b-x-b")).count(), 2);
    let charts = charts.iter().map(|name| format!("charts/{name}"));
    for name in charts.chain(["page.html".into(), "junit.xml".into()]) {
        let text = folder.read(&name);
        for raw in ["<b>x", "<b>study", "\u{1b}", "]]>"] {
            assert!(!text.contains(raw), "{name} holds {raw:?}");
        }
    }
    for name in ["page.html", "junit.xml", "charts/people.svg"] {
        assert_holds(&folder.read(name), &["&#60;b&#62;x&#60;/b&#62;", "\\u{1b}[31m"]);
    }
    let summary = folder.read("summary.md");
    assert_holds(&summary, &["`<b>x</b>`", r#"\u{1b}[31m"`]]>"#]);
    assert!(!summary.contains('\u{1b}'));
}

#[test]
fn a_failed_write_is_no_verdict() {
    let folder = example();
    for flag in ["--html", "--svg", "--junit", "--markdown"] {
        folder
            .run(&format!("gate decisions.csv --policy policy.yaml {flag} policy.yaml/out"))
            .refuses(&["policy.yaml/out", "cannot write"]);
    }
}

#[test]
fn completions_know_commands_and_flags() {
    let folder = Folder::new();
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        assert_holds(&folder.run(&format!("completions {shell}")).exits(0).out, &["gate", "junit"]);
    }
    folder.run("completions dos").refuses(&["bash"]);
}

#[test]
fn every_command_has_an_example_in_its_help() {
    let folder = Folder::new();
    let (mut commands, mut seen) = (vec![String::new()], 0);
    while let Some(command) = commands.pop() {
        let help = folder.run(&format!("{command} --help")).exits(0).out;
        let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
        let names =
            listed.take_while(|line| !line.is_empty()).filter(|line| !line.starts_with("   "));
        let names = names.filter_map(|line| line.split_whitespace().next());
        commands
            .extend(names.filter(|name| *name != "help").map(|name| format!("{command} {name}")));
        if !command.is_empty() {
            let examples = help.split_once("\nExample").map_or("", |halves| halves.1);
            assert!(examples.contains(&format!("aided{command}")), "no example in:\n{help}");
            seen += 1;
        }
    }
    assert!(seen >= 10, "only {seen} commands were found");
}
