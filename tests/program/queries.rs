//! `--sql`, the recipes for exports, and Parquet.

use serde_json::json;

use crate::common::crossed::{crossed, table};
use crate::common::{Folder, Run, repository};

const CELLS: &str =
    "id,code,x,flag,rt\n1.1,007,9,true,1500\n1.10,10,10.50,False,NA\n2,9,-2,TRUE,2500\n";

/// The lines that `check --out` writes, whether or not they are a study.
fn made(folder: &Folder, arguments: &str) -> Vec<String> {
    let run = folder.run(&format!("check {arguments} --out made.csv"));
    let text = std::fs::read_to_string(folder.path("made.csv")).expect(&run.err);
    std::fs::remove_file(folder.path("made.csv")).unwrap();
    text.trim_start_matches('\u{feff}').lines().skip(1).map(String::from).collect()
}

fn with_sql(sql: &str) -> String {
    format!("--sql {}", shlex::try_quote(sql).unwrap())
}

#[test]
fn ids_keep_their_spelling_and_numbers_compare_as_numbers() {
    let folder = Folder::new();
    folder.write("a.csv", CELLS).write("b.csv", "key;weight\n007;1,5\n9;1.000,25\n");
    for (sql, expected) in [
        (
            "SELECT id, code, x FROM data WHERE x > 8 ORDER BY x DESC",
            &["1.10,10,10.50", "1.1,007,9"][..],
        ),
        ("SELECT code FROM data WHERE code < 10 ORDER BY code", &["007", "9"]),
        ("SELECT count(DISTINCT id), avg(rt), sum(x) FROM data", &["3,2000,17.5"]),
        ("SELECT id FROM data WHERE flag = true", &["1.1", "2"]),
        (
            "SELECT round(ln(x), 4), row_number() OVER (ORDER BY x), pow(2, 3) FROM data ORDER BY 2",
            &[",1,8", "2.1972,2,8", "2.3514,3,8"],
        ),
        ("SELECT code, 2 * weight FROM data JOIN b ON key = code", &["007,3", "9,2000.5"]),
        ("SELECT unixepoch('2025-01-02') - unixepoch('2025-01-01')", &["86400"]),
        // This reads the table so often that it is copied.
        (
            "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 40) SELECT max((SELECT count(*) FROM data WHERE x < i)) FROM n",
            &["3"],
        ),
    ] {
        assert_eq!(
            made(&folder, &format!("a.csv --table b=b.csv {}", with_sql(sql))),
            expected,
            "{sql}"
        );
    }
}

#[test]
fn a_query_only_reads_repeats_itself_and_ends() {
    let folder = Folder::new();
    folder.write("a.csv", CELLS);
    for (sql, parts) in [
        ("SELECT id,\n  \"cod\" FROM data", &["line 2", "column 3", "`code`, `x`"][..]),
        ("SELECT id FORM data", &["syntax error", "column 16"]),
        ("DELETE FROM data", &["the query"]),
        ("ATTACH 'made.db' AS other", &["one SELECT"]),
        ("VACUUM INTO 'made.db'", &["one SELECT"]),
        ("SELECT 1; SELECT 2", &["one SELECT"]),
        ("", &["empty"]),
        ("SELECT * FROM pragma_compile_options", &["one SELECT"]),
        ("SELECT random()", &["clock or chance"]),
        ("SELECT CURRENT_DATE", &["clock or chance"]),
        ("SELECT date('n' || 'ow')", &["clock"]),
        ("SELECT * FROM data WHERE x > 99", &["no rows"]),
        ("SELECT rt AS seconds FROM data", &["milliseconds"]),
        ("SELECT zeroblob(1e9)", &["32 MiB"]),
        (
            "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT 1 FROM n) SELECT i FROM n",
            &["more than 2,000,060 rows"],
        ),
    ] {
        folder.run(&format!("check a.csv {}", with_sql(sql))).refuses(parts);
    }
    assert!(!folder.path("made.db").exists());
}

#[test]
fn a_query_is_no_way_round_the_terms_and_its_receipt_covers_every_file() {
    let folder = Folder::new();
    table(&crossed(40, 30, 1, |_| 0.7)).write(folder.path("a.csv")).unwrap();
    folder.write("sites.csv", crate::common::table("who,site", 40, |it| format!("{it},s\n")));
    folder.write("policy.yaml", "rules: [{id: r, metric: accuracy_difference, minimum: 0}]");
    let gate = |sql: &str, flags: &str| {
        folder.run(&format!("gate a.csv --policy policy.yaml {} {flags}", with_sql(sql)))
    };
    let picked = "SELECT person, \"case\", condition, decision, reference, row_number() OVER (PARTITION BY person ORDER BY \"order\") AS \"order\" \
        FROM data WHERE condition = 'without' OR decision = reference";
    let held = gate(picked, "--absent-by-design --planned order --planned condition --json")
        .exits(4)
        .json();
    assert_eq!(held["rules"][0]["held_by"], json!(["query_selects"]));
    gate(picked, "--assigned a.csv --map order=").exits(3);

    folder.write("policy.yaml", "input: {table: {sites: sites.csv}}\nrules: [{id: r, metric: accuracy_difference, minimum: -0.3}]");
    let run = gate("SELECT * FROM data JOIN sites ON who = person", "--receipt r.json").exits(0);
    assert!(run.out.contains("The query read 1,200 rows, and gave 1,200."), "{}", run.out);
    assert!(folder.run("verify r.json").exits(0).out.contains("JOIN sites"));
    folder.write("sites.csv", folder.read("sites.csv").replace(",s\n", ",t\n"));
    assert!(folder.run("verify r.json").exits(1).out.contains("sites.csv, has changed"));
}

/// The rows that the query in the error makes.
fn by_recipe(folder: &Folder, files: &str, Run { err, .. }: Run) -> Vec<String> {
    let flag = &err[err.find("--sql").expect(&err)..];
    let flag = flag.replace("'FIRST', 'SECOND'", "'bug', 'login'");
    folder.run(&format!("check {files} {flag}")).exits(0);
    made(folder, &format!("{files} {flag}"))
}

#[test]
fn each_known_export_gets_a_query_that_reads_it() {
    let result =
        |label| json!([{"from_name": "queue", "type": "choices", "value": {"choices": [label]}}]);
    let score = |user, label| json!({"traceId": "t1", "name": "queue", "source": "ANNOTATION", "authorUserId": user, "value": 0, "stringValue": label});
    let trial = |item, shown, button| json!({"trial_type": "html-button-response", "trial_index": item, "subject": "ann", "item": item, "cond": shown, "ref": "bug", "out": "bug", "response": button, "rt": 1500});
    let exports = [
        (json!([{"id": 7, "data": {"text": "a"}, "predictions": [{"model_version": "m1", "result": result("bug")}], "annotations": [
            {"completed_by": 1, "result": result("bug")}, {"completed_by": {"id": 2}, "result": result("login")}, {"completed_by": 3, "was_cancelled": true, "result": []},
        ]}]).to_string(), &["7,1,bug,human,queue", "7,2,login,human,queue", "7,m1,bug,model,queue"][..]),
        (json!([{"id": "007", "suggestions": {"queue": {"value": "bug", "agent": null}}, "responses": {"queue": [{"value": "bug", "user_id": "ann"}, {"value": "login", "user_id": "bob"}]}}]).to_string(),
            &["007,ann,bug,human,queue", "007,bob,login,human,queue", "007,model,bug,model,queue"]),
        (json!({"data": [score("ann", "bug"), score("bob", "login")], "meta": {"page": 1}}).to_string(), &["t1,ann,bug,human,queue", "t1,bob,login,human,queue"]),
        ("HITId,WorkerId,WorkTimeInSeconds,Input.id,Input.cond,Input.ref,Input.out,Answer.taskAnswers\n\
            h,W1,31,t1,with,bug,bug,\"[{\"\"queue\"\": {\"\"label\"\": \"\"bug\"\"}}]\"\n".into(), &["W1,t1,with,bug,31,bug,bug"]),
        (json!([{"trial_type": "instructions", "trial_index": 0, "subject": "ann"}, trial(1, "with", 0), trial(2, "without", 1)]).to_string(),
            &["ann,1,with,bug,1.5,bug,bug,1", "ann,2,without,login,1.5,bug,bug,2"]),
        ("StartDate,ResponseId,Q1,Q2\nStart Date,Response ID,First?,Second?\n\
            \"{\"\"ImportId\"\":\"\"startDate\"\"}\",\"{\"\"ImportId\"\":\"\"_recordId\"\"}\",\"{\"\"ImportId\"\":\"\"QID1\"\"}\",\"{\"\"ImportId\"\":\"\"QID2\"\"}\"\n\
            2025-01-06 09:00:00,R_a,bug,login\n".into(), &["Q1,R_a,bug", "Q2,R_a,login"]),
    ];
    for (content, expected) in exports {
        let folder = Folder::new();
        assert_eq!(
            by_recipe(
                &folder,
                "export",
                folder.write("export", content).run("check export").exits(2)
            ),
            expected
        );
    }
}

#[test]
fn milliseconds_are_not_taken_for_seconds() {
    let folder = Folder::new();
    folder.write("a.csv", "person,case,condition,decision,reference,rt\nann,1,with,a,a,1500\nann,2,without,a,b,2500\n");
    folder.run("report a.csv --map seconds=rt").refuses(&["milliseconds", "/ 1000.0"]);
}

/// pyarrow wrote these files from the rows of the CSV, in each compression and with nested columns.
#[test]
fn parquet_gives_what_the_same_table_gives_as_text_and_damage_is_an_error() {
    let (folder, data) = (Folder::new(), repository("tests/data/parquet"));
    let file =
        |name: &str| shlex::try_quote(data.join(name).to_str().unwrap()).unwrap().into_owned();
    let expected = made(&folder, &file("study.csv"));
    for packing in ["none", "snappy", "gzip", "brotli", "lz4", "zstd"] {
        assert_eq!(made(&folder, &file(&format!("{packing}.parquet"))), expected, "{packing}");
    }
    let nested = file("nested.parquet");
    let rows = by_recipe(&folder, &nested, folder.run(&format!("check {nested}")).exits(2));
    assert_eq!(rows, ["t1,ann,bug,human", "t1,bob,login,human", "t1,model,bug,model"]);
    let whole = std::fs::read(data.join("snappy.parquet")).unwrap();
    for place in (8..whole.len()).step_by(53) {
        let mut bytes = whole.clone();
        bytes[place] ^= 0x5a;
        let run = folder.write("damaged", bytes).run("check damaged");
        assert!(
            [0, 2].contains(&run.status) && !run.err.contains("panicked"),
            "{place}: {}",
            run.err
        );
    }
}
