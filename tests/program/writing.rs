//! No command loses a file: outputs that are inputs, streams, modes and links.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{Read, Seek, Write};
use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::common::{Folder, Run, binary};

const GATE: &str = "gate decisions.csv --policy policy.yaml";
const GRID: &str = "replications: 20\nbase: {people: 5, cases: 10}\n\
    intervals: [{metric: accuracy_difference, method: t}]\n";

fn example() -> Folder {
    let folder = Folder::new();
    folder.run("init").exits(0);
    folder.write("grid.yaml", GRID);
    folder
}

fn link(folder: &Folder, name: &str, target: impl AsRef<Path>) {
    symlink(target, folder.path(name)).unwrap();
}

/// Runs a line of shell in the folder, with the program as `aided`.
fn shell(folder: &Folder, line: &str) -> Run {
    let mut command = Command::new("bash");
    command.args(["-c", &format!("aided() {{ \"$0\" \"$@\"; }}; {line}")]).arg(binary());
    Run::from(command.current_dir(folder.path("")).output().unwrap())
}

fn contents(folder: &Path) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    let mut all = BTreeMap::new();
    for entry in folder.read_dir().unwrap().map(Result::unwrap) {
        if entry.file_type().unwrap().is_dir() {
            all.extend(contents(&entry.path()));
        }
        let is_file = entry.file_type().unwrap().is_file();
        all.insert(entry.path(), is_file.then(|| fs::read(entry.path()).unwrap()));
    }
    all
}

/// Asserts that the command is refused, and that nothing in the folder was made or changed.
#[track_caller]
fn assert_refused(folder: &Folder, arguments: &str, cause: &str) {
    let before = contents(&folder.path(""));
    let run = shell(folder, &format!("aided {arguments}"));
    assert!(before == contents(&folder.path("")), "`{arguments}` changed the folder");
    run.refuses(&[cause]);
}

#[test]
fn an_input_is_known_by_any_spelling_or_link() {
    let folder = example();
    fs::create_dir_all(folder.path("a/b")).unwrap();
    fs::hard_link(folder.path("decisions.csv"), folder.path("hard")).unwrap();
    link(&folder, "soft", "decisions.csv");
    link(&folder, "a/chain", "../soft");
    link(&folder, "deep", "a/b");
    link(&folder, "detour", "absent/../decisions.csv");
    let spellings = "decisions.csv ./decisions.csv \"$PWD/decisions.csv\" a/../decisions.csv \
        absent/../decisions.csv deep/../../decisions.csv hard soft a/chain detour";
    for output in spellings.split(' ') {
        let command = format!("report decisions.csv --html {output}");
        assert_refused(&folder, &command, "--html would overwrite the input, decisions.csv");
    }
    assert_refused(&folder, "report soft --html decisions.csv", "overwrite the input");
    assert_refused(&folder, "report - --html hard < decisions.csv", "standard input");
    assert_refused(&folder, "report decisions.csv >> decisions.csv", "standard output");
    assert_refused(&folder, "check decisions.csv >> decisions.csv", "standard output");
    assert_refused(&folder, "init absent/..", "exists already");
    assert_refused(
        &folder,
        "assign decisions.csv --people 2 --seed 1 --out absent/../grid.yaml",
        "exists already",
    );
}

#[test]
fn no_command_writes_over_what_it_reads() {
    let folder = example();
    let cell =
        folder.run("audit grid.yaml --out done --json").json()["results"][0]["cell_id"].clone();
    folder.run("audit grid.yaml --shard 1/1 --out shards").exits(0);
    folder.write("report.json", folder.run("report decisions.csv --json").out);
    folder.write("team.yaml", "{}").write("summary.json", "{}").write("labels.csv", "label\n1\n");
    folder
        .write("results.csv", GRID)
        .write("checkpoint-1-of-2.json", GRID)
        .write("mine.sh", "exit");
    for (name, command) in [("own", "[sh, mine.sh]"), ("inner", "[sh, -c, 'sh ./mine.sh']")] {
        let grid = GRID.replace("method: t", &format!("method: mine, command: {command}"));
        folder.write(&format!("{name}.yaml"), grid);
    }
    assert_refused(&folder, "audit grid.yaml --seed 2 --out absent/../done", "a missing folder");
    for (command, victim) in [
        ("report decisions.csv --policy policy.yaml --html policy.yaml", "the policy"),
        ("report decisions.csv --policy policy.yaml --corrections policy.yaml", "the policy"),
        (&format!("{GATE} --junit decisions.csv"), "the input"),
        (&format!("human-ai {GATE} --markdown policy.yaml"), "the policy"),
        ("plan decisions.csv --html decisions.csv", "the pilot"),
        ("assign - --people 2 --seed 1 --out labels.csv < labels.csv", "the cases"),
        ("audit grid.yaml --out new --html grid.yaml", "the grid"),
        ("audit results.csv --out .", "the grid"),
        ("audit checkpoint-1-of-2.json --shard 1/2 --out .", "the grid"),
        ("audit own.yaml --allow-commands --junit mine.sh", "an outside method"),
        ("audit inner.yaml --allow-commands --html mine.sh", "an outside method"),
        ("merge shards --out new --html shards/shard-1-of-1.json", "a shard"),
        (&format!("simulate grid.yaml --cell {cell} --replication 0 --out grid.yaml"), "the grid"),
        ("render done --html done/results.json", "the results"),
        ("render done --markdown done/results.csv", "the results"),
        ("render - --html report.json < report.json", "the results"),
        ("verify done >> done/results.json", "the results"),
        ("experts labels.csv --out .", "the table"),
        ("experts --team summary.json --out .", "the team file"),
        ("defer --team team.yaml --html team.yaml", "the team file"),
        ("defer --assignment labels.csv --html labels.csv", "the assignment"),
        ("escalate labels.csv --html labels.csv", "the cases"),
        ("escalate --live --state labels.csv < labels.csv", "the input"),
        ("escalate --live --state labels.csv >> labels.csv", "the file of standard output"),
    ] {
        assert_refused(&folder, command, &format!("would overwrite {victim}"));
    }
}

#[test]
fn no_output_is_another_output() {
    let folder = example();
    link(&folder, "dangling", "later.html");
    link(&folder, "later", "new");
    folder.write("log", "earlier\n");
    for command in [
        &format!("{GATE} --html same --junit ./same"),
        &format!("{GATE} --html later.html --markdown dangling"),
        &format!("{GATE} --html new/same --junit later/same"),
        &format!("{GATE} --html same --junit same/inside"),
        &format!("{GATE} --html same --svg same"),
        &format!("{GATE} --html charts/people.svg --svg charts"),
        &format!("{GATE} --markdown log >> log"),
        "report decisions.csv --corrections same --html same",
        "audit grid.yaml --out new --html new/results.json",
        "audit grid.yaml --out new --junit later/checkpoint.json",
        "audit grid.yaml --out new --html new",
        "experts --out new --html new/training.csv",
    ] {
        assert_refused(&folder, command, "would overwrite the");
    }
    folder.run(&format!("{GATE} --html new/page.html --junit new/junit.xml --svg new")).exits(0);
}

#[test]
fn a_chart_does_not_replace_an_input() {
    let folder = example();
    fs::create_dir(folder.path("charts")).unwrap();
    link(&folder, "charts/people.svg", "../decisions.csv");
    assert_refused(&folder, "report decisions.csv --svg charts", "--svg would overwrite the input");
}

#[test]
fn a_replaced_file_keeps_its_mode() {
    let folder = example();
    for mode in [0o600, 0o664] {
        let page = folder.write("page.html", "").path("page.html");
        fs::set_permissions(&page, fs::Permissions::from_mode(mode)).unwrap();
        folder.run("report decisions.csv --html page.html").exits(0);
        assert!(folder.read("page.html").contains("<html"));
        assert_eq!(page.metadata().unwrap().permissions().mode() & 0o777, mode);
    }
}

#[test]
fn a_link_is_followed_though_its_target_is_missing() {
    let folder = example();
    link(&folder, "page.html", "site/next.html");
    link(&folder, "charts", "site/charts");
    folder.run("report decisions.csv --html page.html --svg charts").exits(0);
    assert!(folder.path("page.html").is_symlink());
    assert!(folder.read("site/next.html").contains("<html"));
    assert!(folder.read("site/charts/people.svg").contains("<svg"));

    link(&folder, "circle", "circle");
    assert_refused(&folder, "report decisions.csv --html circle", "in a circle");
}

#[test]
fn a_link_to_a_descriptor_is_written_in_place() {
    let folder = example();
    link(&folder, "one", "/dev/fd/1");
    link(&folder, "five", "/dev/fd/5");
    for line in [
        format!("echo before > log; aided {GATE} --markdown one >> log; echo after >> log"),
        format!("{{ echo before; aided {GATE} --markdown one; echo after; }} > log"),
        format!("{{ echo before >&5; aided {GATE} --markdown five; echo after >&5; }} 5> log"),
    ] {
        let printed = shell(&folder, &line).out;
        let log = folder.read("log");
        assert!(log.starts_with("before\n## ") && log.ends_with("\nafter\n"), "{line}\n{log}");
        assert!(log.contains("- Version: ") && (printed + &log).contains("\nPASS  "));
    }
    assert_refused(&folder, "report decisions.csv --html five 5>> decisions.csv", "the input");
    assert_refused(&folder, &format!("{GATE} --html five --junit log 5>> log"), "overwrite");
    assert_refused(&folder, "escalate --live --state five 5>> log", "not a plain file");

    folder.write("cases.csv", "case\na\nb\n");
    shell(&folder, "aided assign cases.csv --people 1 --seed 1 --out five 5>> log").exits(0);
    assert!(folder.read("log").contains("after\nperson,"));
}

#[test]
fn a_stream_that_is_a_deleted_file_leaves_its_link_alone() {
    let folder = example();
    link(&folder, "one", "/dev/fd/1");
    let mut capture = tempfile::tempfile_in(folder.path("")).unwrap();
    writeln!(capture, "before").unwrap();
    let mut command = Command::new(binary());
    command.args(["report", "decisions.csv", "--html", "one"]).current_dir(folder.path(""));
    assert!(command.stdout(capture.try_clone().unwrap()).status().unwrap().success());
    let mut captured = String::new();
    capture.rewind().and_then(|()| capture.read_to_string(&mut captured)).unwrap();
    assert!(captured.starts_with("before\n<!") && captured.contains("</html>"), "{captured}");
    assert!(folder.path("one").is_symlink());
}

#[test]
fn a_named_pipe_takes_one_output() {
    let folder = example();
    shell(&folder, "mkfifo pipe").exits(0);
    let pipe = folder.path("pipe");
    let reader = std::thread::spawn(|| std::io::read_to_string(File::open(pipe).unwrap()));
    folder.run(&format!("{GATE} --markdown pipe --junit pipe")).refuses(&["would overwrite"]);
    folder.run(&format!("{GATE} --markdown pipe")).exits(0);
    assert!(reader.join().unwrap().unwrap().starts_with("## "));
    assert!(folder.path("pipe").metadata().unwrap().file_type().is_fifo());
}

#[test]
fn no_output_replaces_a_file_of_another_kind_and_each_replaces_its_own() {
    let folder = example();
    folder
        .write("filled.csv", "person,case,decision\nann,1,yes\n")
        .write("page.html", "<!DOCTYPE html><p>Mine");
    let cell = folder.run("audit grid.yaml --json").json()["results"][0]["cell_id"].clone();
    let simulate = format!("simulate grid.yaml --cell {cell} --replication 1 --out");
    let outputs =
        ["--html", "--junit", "--markdown", "--receipt"].map(|flag| format!("{GATE} {flag}"));
    let others = [
        "audit grid.yaml --estimates",
        "audit grid.yaml --html",
        "plan --gain 0.5 --cases 10 --html",
        &simulate,
    ];
    for (place, command) in outputs.iter().map(String::as_str).chain(others).enumerate() {
        for file in ["filled.csv", "page.html"] {
            assert_refused(&folder, &format!("{command} {file}"), "that it did not write");
        }
        let [first, again] = [0; 2].map(|_| folder.run(&format!("{command} own-{place}")));
        assert!(first.status != 2 && again.status == first.status, "{command}: {}", again.err);
    }
}

#[test]
fn an_interrupt_leaves_no_file_behind() {
    let folder = Folder::new();
    let mut run = Command::new(binary());
    let run = run.args(["audit", "headline", "--threads", "1", "--estimates", "e.csv"]);
    let mut run =
        run.current_dir(folder.path("")).stderr(std::process::Stdio::null()).spawn().unwrap();
    while contents(&folder.path("")).is_empty() {
        assert!(run.try_wait().unwrap().is_none());
        std::thread::yield_now();
    }
    shell(&folder, &format!("kill -INT {}", run.id())).exits(0);
    assert!(!run.wait().unwrap().success());
    assert!(contents(&folder.path("")).is_empty());
}
