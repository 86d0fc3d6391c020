//! `audit --extend`.

mod common;

use common::Folder;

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
    let (folder, stored) = (Folder::new(), common::repository("tests/stored/schema-1"));
    for name in ["grid.yaml", "shard-2-of-2.json"] {
        std::fs::copy(stored.join(name), folder.path(name)).unwrap();
    }
    folder.run("audit grid.yaml --shard 1/2 --out .").exits(0);
    let merged = folder.run("merge . --out merged --json").json();
    assert!(merged["results"][0].get("rmse").is_none(), "half of its sums were never kept");
    folder.run("verify merged").exits(0);
}
