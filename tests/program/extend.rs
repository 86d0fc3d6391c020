//! `audit --extend`.

use std::collections::BTreeMap;

use crate::common::Folder;
use serde_json::value::RawValue;

fn grid(people: &str, more: &str) -> String {
    format!(
        "measures: all\nbaseline: t\nsweep: {{people: [{people}]}}\nintervals:\n\
         - {{metric: accuracy_difference, method: t, minimum: 0}}\n\
         - {{metric: accuracy_difference, minimum: 0}}\n{more}"
    )
}

#[test]
fn an_extended_run_has_the_bytes_of_one_made_at_once() {
    let folder = Folder::new();
    folder.write("grid.yaml", grid("5, 9", "")).run("audit grid.yaml --replications 70 --out out");
    for (people, replications, kept) in
        [("5, 9", 200, 140), ("12, 9, 5", 200, 400), ("9", 333, 200)]
    {
        folder.write("grid.yaml", grid(people, ""));
        let audit = format!("audit grid.yaml --replications {replications}");
        let said = folder.run(&format!("{audit} --out out --extend")).exits(0).err;
        assert!(said.contains(&format!("keeping {kept} simulations")), "{said}");
        folder.run(&format!("{audit} --out whole")).exits(0);
        for file in ["results.json", "results.csv"] {
            assert_eq!(folder.read(&format!("out/{file}")), folder.read(&format!("whole/{file}")));
        }
    }
    assert!(folder.path("out/earlier-1/results.sums.json").exists());
}

#[cfg(unix)]
#[test]
fn it_draws_only_what_is_new() {
    let folder = Folder::new();
    let entry = "- {metric: accuracy_difference, method: mine, command: [sh, mine.sh]}";
    let script = r#"while read -r _; do echo >> asked; echo '{"lower": 0, "upper": 1}'; done"#;
    folder.write("mine.sh", script).write("grid.yaml", grid("5", entry));
    folder.run("audit grid.yaml --allow-commands --replications 30 --out out").exits(0);
    folder.write("asked", "").write("grid.yaml", grid("5, 6", entry));
    folder.run("audit grid.yaml --allow-commands --replications 40 --out out --extend").exits(0);
    assert_eq!(folder.read("asked").lines().count(), 10 + 40);
}

#[test]
fn a_run_that_has_nothing_to_give_is_refused_and_kept() {
    let folder = Folder::new();
    let audit = |flags: &str| folder.run(&format!("audit grid.yaml --out out {flags}"));
    folder.write("grid.yaml", grid("5", ""));
    audit("--extend").refuses(&["no sums", "without --extend"]);
    audit("--replications 50 --measures standard").exits(0);
    let before = folder.read("out/results.json");
    audit("--extend").refuses(&["`measures`"]);
    audit("--extend --measures standard --seed 2").refuses(&["the seed 1"]);
    audit("--extend --measures standard --replications 20").refuses(&["no cell"]);
    folder.write("grid.yaml", grid("5", "confidence: 0.9"));
    audit("--extend --measures standard").refuses(&["no cell"]);
    assert_eq!(folder.read("out/results.json"), before);
}

#[test]
fn shards_of_the_first_release_merge_with_new_ones() {
    let (folder, stored) = (Folder::new(), crate::common::repository("tests/stored/schema-1"));
    for name in ["grid.yaml", "shard-2-of-2.json"] {
        std::fs::copy(stored.join(name), folder.path(name)).unwrap();
    }
    folder.run("audit grid.yaml --shard 1/2 --out .").exits(0);
    let merged = folder.run("merge . --out merged --json").json();
    assert!(merged["results"][0].get("rmse").is_none(), "half of its sums were never kept");
    folder.run("verify merged").exits(0);
}

#[test]
fn edited_sums_are_noticed_with_or_without_their_seal() {
    let folder = Folder::new();
    let audit = |flags: &str| folder.run(&format!("audit grid.yaml --out out {flags}"));
    folder.write("grid.yaml", grid("5", ""));
    audit("--replications 50").exits(0);
    let (sums, results) = (folder.read("out/results.sums.json"), folder.read("out/results.json"));
    let unsealed = sums.replace("sha256", "unsealed");
    for (sums, cause) in [(&sums, "own `sha256`"), (&unsealed, "does not add up")] {
        folder.write("out/results.sums.json", sums.replacen(r#""fails":0"#, r#""fails":1"#, 1));
        audit("--replications 60 --extend").refuses(&["results.sums.json", cause]);
        assert_eq!(folder.read("out/results.json"), results);
    }
    folder.write("out/results.sums.json", unsealed);
    audit("--replications 60 --extend").exits(0);
}

const KAPPA: &str = "world: labels\nreplications: 40\nmeasures: basic\nbase: {items: 20}\nblocks:\n\
    - {name: kappa, intervals: [{metric: fleiss_kappa}]}\n\
    - {name: f1, intervals: [{metric: human_f1}]}\n";

/// Makes a stored file look like one from before the list of corrections.
fn age(folder: &Folder, file: &str) {
    // The sums are too large for a `Value`.
    let mut fields: BTreeMap<String, Box<RawValue>> =
        serde_json::from_str(&folder.read(file)).unwrap();
    fields.remove("corrections").unwrap();
    fields.remove("sha256");
    folder.write(file, serde_json::to_string(&fields).unwrap());
}

#[test]
fn rows_of_a_method_that_was_since_corrected_are_named_as_such() {
    let folder = Folder::new();
    folder.write("grid.yaml", KAPPA);
    let [own, other] =
        [1, 2].map(|seed| folder.run(&format!("audit grid.yaml --seed {seed} --json")).json());
    for (row, is_old, status) in [(0, true, 3), (0, false, 1), (1, true, 1)] {
        let mut results = own.clone();
        results["results"][row] = other["results"][row].clone();
        folder.write("stored.json", results.to_string());
        if is_old {
            age(&folder, "stored.json");
        }
        let text = folder.run("verify stored.json").exits(status).out;
        assert_eq!(text.contains("an earlier version"), status == 3, "{text}");
    }
}

#[test]
fn work_from_before_a_correction_is_drawn_again_or_stays_marked() {
    let folder = Folder::new();
    folder.write("grid.yaml", KAPPA).run("audit grid.yaml --out out").exits(0);
    let whole = folder.read("out/results.json");
    age(&folder, "out/results.json");
    age(&folder, "out/results.sums.json");
    let said = folder.run("audit grid.yaml --out out --extend").exits(0).err;
    assert!(said.contains("keeping 40 simulations"), "{said}");
    assert_eq!(folder.read("out/results.json"), whole);

    let shard =
        |part| folder.run(&format!("audit grid.yaml --shard {part}/2 --out shards")).exits(0);
    shard(1);
    shard(2);
    age(&folder, "shards/shard-2-of-2.json");
    assert!(folder.run("merge shards --out old --json").json().get("corrections").is_none());
    shard(2);
    assert_eq!(folder.run("merge shards --out new --json").out, whole);
}
