//! Reader studies in iMRMC's layout.

use crate::common::Folder;
use serde_json::Value;

const FLAGS: &str = "--map decision=rating --cut decision=0.5:0:1 --with A --without B --json";
const HEADER: &str = "readerID,caseID,modalityID,score\n";
/// Its rows start on line 6.
const PREAMBLE: &str =
    "{A \"study\", of two; readers, and, two, cases\n\nN0:1\nN1:1\nBEGIN DATA:\n";
const TRUTHS: &str = "truth,c1,truth,1\n-1,c2,truth,0\n";
const RATINGS: &str = "ann,c1,A,0.9\nann,c2,B,0.6\nbob,c1,B,0.4\nbob,c2,A,0.2\n";
const PLAIN: &str = "person,case,condition,rating,reference\n\
    ann,c1,A,0.9,1\nann,c2,B,0.6,0\nbob,c1,B,0.4,1\nbob,c2,A,0.2,0\n";

fn metrics(folder: &Folder, files: &str) -> Value {
    folder.run(&format!("report {files} {FLAGS}")).exits(0).json()["metrics"].take()
}

#[test]
fn both_forms_give_the_measures_of_a_plain_table() {
    let folder = Folder::new();
    let expected = metrics(folder.write("plain.csv", PLAIN), "plain.csv");
    assert_eq!(expected["accuracy_difference"]["estimate"], 1.0);
    let whole = format!("{PREAMBLE}{TRUTHS}{RATINGS}");
    for text in [
        whole.replace(',', ", ").replace('\n', "\r\n"),
        whole.replace("DATA:", "DATA:,,,").replace(',', ";"),
        format!("BEGIN DATA:\n{HEADER}{TRUTHS}{RATINGS}"),
        format!("{HEADER}{RATINGS}{TRUTHS}truth,c1,truth,1.0\ntruth,unread,truth,0\n"),
        whole,
    ] {
        assert_eq!(metrics(folder.write("f", &text), "f"), expected, "{text}");
    }
    folder.write("truths", format!("{PREAMBLE}{TRUTHS}")).write("f", format!("{HEADER}{RATINGS}"));
    assert_eq!(metrics(&folder, "f truths"), expected);
    folder.write("cases.csv", "case,reference\nc1,1\nc2,0\n");
    assert_eq!(metrics(&folder, "f --join cases.csv:case"), expected);
    folder.write("ann", format!("{PREAMBLE}{TRUTHS}{}", RATINGS.split_once("bob").unwrap().0));
    folder.write("bob", PLAIN.replace("ann,c1,A,0.9,1\nann,c2,B,0.6,0\n", ""));
    assert_eq!(metrics(&folder, "ann bob"), expected);
}

#[test]
fn a_fault_is_named_at_its_true_line() {
    for (rows, error) in [
        ("ann,c3,A,1\nbob,c3,A,1\n", "f, line 12: case `c3` has no row of truth"),
        ("truth,c2,truth,1\n", "f, line 12: case `c2` has the truth 1 here and 0 on line 7"),
        ("truth,c3,truth,2\n", "f, line 12: the truth of case `c3` is `2`"),
        ("cyd,c1,A,high\n", "f, line 12: `high` in `rating` is not a number"),
        ("cyd,c1,A\n", "f, line 12: the row that starts with `cyd`"),
    ] {
        for end in ["\n", "\r\n", "\r"] {
            let text = format!("{PREAMBLE}{TRUTHS}{RATINGS}{rows}").replace('\n', end);
            Folder::new().write("f", text).run(&format!("check f {FLAGS}")).refuses(&[error]);
        }
    }
    let folder = Folder::new();
    folder.write("f", format!("{HEADER}{TRUTHS}")).run("check f").refuses(&["no ratings"]);
    folder.write("f", format!("{HEADER}{RATINGS}")).run("check f").refuses(&["line 2: case `c1`"]);
}

#[test]
fn mapping_its_own_columns_reads_the_table_as_written() {
    let folder = Folder::new();
    folder.write("f", format!("{HEADER}{TRUTHS}{RATINGS}"));
    let run = folder.run("check f --map rater=readerID --map item=caseID --map label=score --json");
    assert_eq!(run.exits(0).json()["kind"], "labels");
}
