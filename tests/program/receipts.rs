//! Receipts, and what a verdict says that it takes on trust.

use crate::common::{Folder, repository};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

const POLICY: &str = "input: {where: {site: north}, assigned: sheet.csv}\n\
                      rules:\n  - {id: helps, metric: accuracy_difference, minimum: 0.1, second_look: true}\n";
const GATE: &str = "gate a/data/d.csv --policy a/p.yaml --receipt a/out/r.json";

fn sha256(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// Forty people mend one of two answers. The files lie in the folder `a`.
fn study() -> Folder {
    let mut file = String::from("person,case,condition,decision,reference,site\n");
    for person in 0..40 {
        for (case, first, reference) in [(1, "no", "yes"), (2, "no", "no")] {
            file += &format!("p{person},c{case},without,{first},{reference},north\n");
            file += &format!("p{person},c{case},with,{reference},{reference},north\n");
        }
    }
    let folder = Folder::new();
    std::fs::create_dir_all(folder.path("a/data")).unwrap();
    folder.write("a/data/d.csv", &file).write("a/sheet.csv", &file).write("a/p.yaml", POLICY);
    folder
}

#[test]
fn a_receipt_records_the_gate_and_verifies_after_its_folder_is_moved() {
    let folder = study();
    let flags = "--confidence 0.9 --method gaffke --planned site --fold-labels --json";
    let report = folder.run(&format!("{GATE} {flags}")).exits(0).json();
    let receipt: Value = serde_json::from_str(&folder.read("a/out/r.json")).unwrap();
    let file = |role, path: &str| json!({"role": role, "path": format!("../{path}"), "sha256": sha256(folder.read(&format!("a/{path}")))});
    let inputs =
        [file("input", "data/d.csv"), file("policy", "p.yaml"), file("assigned", "sheet.csv")];
    assert_eq!(receipt["inputs"], json!(inputs));
    assert_eq!(
        receipt["declarations"],
        json!([
            "--fold-labels",
            "--assigned sheet.csv",
            "--planned site",
            "second_look: true in rule helps"
        ])
    );
    assert_eq!((&receipt["verdict"], &receipt["confidence"]), (&json!("PASS"), &json!(0.9)));
    assert_eq!(receipt["rules"][0]["lower"], report["rules"][0]["lower"]);
    let results = sha256(std::fs::read(repository("results/admission/results.json")).unwrap());
    let admission = json!({"metric": "accuracy_difference", "method": "gaffke", "grid": "admission", "results_sha256": results});
    assert_eq!(receipt["admitted_by"], json!([admission]));

    std::fs::rename(folder.path("a"), folder.path("moved")).unwrap();
    assert!(folder.run("verify moved/out/r.json").exits(0).out.contains("is true"));
}

#[test]
fn any_change_to_a_file_or_to_the_receipt_is_named() {
    for (file, old, new, named) in [
        ("data/d.csv", "p39,c2,with,no", "p39,c2,with,nx", "the input, ../data/d.csv, has changed"),
        ("data/d.csv", "person,", "persom,", "the input, ../data/d.csv, has changed"),
        ("p.yaml", "0.1", "0.2", "the policy, ../p.yaml, has changed"),
        ("p.yaml", "rules:", "rules;", "the policy, ../p.yaml, has changed"),
        ("sheet.csv", "north", "North", "the assigned sheet, ../sheet.csv, has changed"),
        ("out/r.json", "PASS", "PASX", "verdict is stored as \\\"PASX\\\""),
        ("out/r.json", "\"minimum\": 0.1", "\"minimum\": 0.3", "rules[0].minimum"),
        ("out/r.json", "\"confidence\": 0.95", "\"confidence\": 0.99", "confidence is stored"),
        ("out/r.json", "\"admission\"", "\"admissiom\"", "has been edited"),
    ] {
        let (folder, file) = (study(), format!("a/{file}"));
        folder.run(GATE).exits(0);
        folder.write(&file, folder.read(&file).replacen(old, new, 1));
        let found = folder.run("verify a/out/r.json --json").exits(1).out;
        assert!(found.contains(named), "{file}: {found}");
    }
    let folder = study();
    folder.run(GATE).exits(0);
    std::fs::remove_file(folder.path("a/data/d.csv")).unwrap();
    assert!(folder.run("verify a/out/r.json").exits(1).out.contains("is not where"));
}

#[test]
fn a_receipt_of_any_kind_and_verdict_verifies() {
    for example in ["human-ai", "review", "labels"] {
        let folder = Folder::new();
        folder.run(&format!("init --example {example}")).exits(0);
        let mut names = folder.path("").read_dir().unwrap().map(|entry| entry.unwrap().file_name());
        let data = names.find(|name| name != "policy.yaml").unwrap();
        folder.run(&format!("gate {} --policy policy.yaml --receipt r.json", data.display()));
        folder.run("verify r.json").exits(0);
        let receipt: Value = serde_json::from_str(&folder.read("r.json")).unwrap();
        for admission in receipt["admitted_by"].as_array().unwrap() {
            let path = format!("results/{}/results.json", admission["grid"].as_str().unwrap());
            let text = std::fs::read(repository(&path)).unwrap();
            assert_eq!(admission["results_sha256"], sha256(&text), "update grids/results.sha256");
            let results: Value = serde_json::from_slice(&text).unwrap();
            let is_its_row =
                |row: &Value| ["metric", "method"].iter().all(|key| row[key] == admission[key]);
            assert!(results["results"].as_array().unwrap().iter().any(is_its_row), "{admission}");
        }
    }
}

#[test]
fn a_receipt_needs_files_and_never_replaces_one() {
    let folder = study();
    let piped = folder
        .run_with_input("gate - --policy a/p.yaml --receipt r.json", folder.read("a/data/d.csv"));
    piped.refuses(&["standard input"]);
    for flag in ["--receipt", "--html"] {
        for input in ["a/data/d.csv", "a/p.yaml", "a/sheet.csv"] {
            let before = folder.read(input);
            let run = folder.run(&format!("gate a/data/d.csv --policy a/p.yaml {flag} {input}"));
            run.refuses(&[input, &format!("{flag} would")]);
            assert_eq!(folder.read(input), before);
        }
    }
}

#[test]
fn every_output_shows_declarations_and_flags_that_overrode_the_policy() {
    let folder = study();
    let gate = "gate a/data/d.csv --policy a/p.yaml --html p.html --markdown p.md --junit p.xml";
    let flags = "--confidence 0.8 --method gaffke --where site!=south --absent-by-design";
    let text = folder.run(&format!("{gate} {flags}")).exits(0).out.replace('\n', " ");
    let files = ["p.html", "p.md", "p.xml"].map(|name| folder.read(name));
    for output in files.iter().chain([&text]) {
        let output = output
            .replace(['`', '\''], "")
            .replace("&#39;", "")
            .replace("<code>", "")
            .replace("</code>", "");
        for part in [
            "--absent-by-design",
            "to 80%, in place of",
            "to gaffke, in place of",
            "replaced the policys --where site=",
        ] {
            assert!(output.contains(part), "{part} is not in {output}");
        }
    }
    assert!(text.contains("site=north") && files[0].contains("site=north"));
    assert!(files.iter().all(|output| output.contains("at 80% confidence")));
    let plain =
        folder.run("gate a/data/d.csv --policy a/p.yaml --confidence 0.95 --json").exits(0).json();
    assert!(plain["overrides"].is_null());
}

#[test]
fn verify_leads_with_the_recorded_verdict_and_shows_what_it_rests_on() {
    let folder = study();
    folder.write("a/p.yaml", POLICY.replace("0.1", "0.9"));
    folder.run(&format!("{GATE} --confidence 0.8 --absent-by-design")).exits(1);
    let text = folder.run("verify a/out/r.json").exits(0).out.replace('\n', " ");
    assert!(text.starts_with("FAIL: ") && !text.contains("PASS"), "{text}");
    for part in ["`--absent-by-design`", "site=north", "dropped 0 of 160", "confidence to 80%"] {
        assert!(text.contains(part), "{part} is not in {text}");
    }
    let found = folder.run("verify a/out/r.json --json").json();
    assert_eq!([&found["verdict"], &found["recorded_verdict"]], ["PASS", "FAIL"]);

    let forged = folder.read("a/out/r.json").replace("FAIL", "PASS");
    for forged in [forged.replace(env!("CARGO_PKG_VERSION"), "0.1.0"), forged] {
        let text = folder.write("a/out/r.json", forged).run("verify a/out/r.json").exits(1).out;
        assert!(text.starts_with("NOT REPRODUCED: "), "{text}");
    }
}

/// As `jq -S -c` writes it: with sorted keys, and whole numbers without a point.
fn reformatted(receipt: &str) -> String {
    let mut receipt: Value = serde_json::from_str(receipt).unwrap();
    receipt.sort_all_objects();
    let rewritten = receipt.to_string().replace(".0,", ",");
    assert_ne!(rewritten, receipt.to_string());
    rewritten
}

#[test]
fn a_receipt_survives_other_line_ends_and_another_layout() {
    let files = ["a/data/d.csv", "a/p.yaml", "a/sheet.csv", "a/out/r.json"];
    for returns_at_first in [0, 1, usize::MAX] {
        let folder = study();
        folder.write("a/p.yaml", POLICY.replace("0.1", "0"));
        for file in &files[..3] {
            folder.write(file, folder.read(file).replacen('\n', "\r\n", returns_at_first));
        }
        folder.run(GATE).exits(0);
        for end in ["\n", "\r\n"] {
            for file in files {
                folder.write(file, folder.read(file).replace('\r', "").replace('\n', end));
            }
            folder.run("verify a/out/r.json").exits(0);
        }
        folder.write(files[3], reformatted(&folder.read(files[3])));
        folder.run("verify a/out/r.json").exits(0);
        folder.write(files[0], folder.read(files[0]).replace("p39", "p99"));
        assert!(folder.run("verify a/out/r.json").exits(1).out.contains("has changed"));
    }
}

#[test]
fn a_receipt_of_an_earlier_version_verifies_or_is_named_as_such() {
    let folder = Folder::new();
    for name in ["decisions.csv", "policy.yaml", "receipt.json"] {
        std::fs::copy(repository("tests/stored/receipt").join(name), folder.path(name)).unwrap();
    }
    // Its data is in Windows-1252. Its figures stand, but nobody declared its second look.
    let text = folder.run("verify receipt.json").exits(3).out;
    assert!(text.contains("MANUAL_REVIEW") && !text.contains("lower"), "{text}");
    folder.write("other.json", reformatted(&folder.read("receipt.json")));
    folder.run("verify other.json").exits(3);

    let mut receipt: Value = serde_json::from_str(&folder.read("receipt.json")).unwrap();
    receipt["rules"][0]["lower"] = 0.25.into();
    for (version, words) in [("0.1.0", "an earlier version"), ("9.0.0", "a later version")] {
        receipt["version"] = version.into();
        receipt.as_object_mut().unwrap().remove("sha256");
        receipt.sort_all_objects();
        receipt["sha256"] = sha256(receipt.to_string()).into();
        let text =
            folder.write("other.json", receipt.to_string()).run("verify other.json").exits(3).out;
        assert!(text.starts_with("NOT REPRODUCED: ") && text.contains(words), "{text}");
    }
}
