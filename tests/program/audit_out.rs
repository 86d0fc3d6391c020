//! What `audit --out` and `merge` do with earlier results, and the limits on a grid's size.

use crate::common::Folder;

const GRID: &str = "{replications: 50, intervals: [{metric: accuracy_difference}]}";

fn both_files(folder: &Folder, place: &str) -> [String; 2] {
    ["json", "csv"].map(|ending| folder.read(&format!("{place}/results.{ending}")))
}

#[test]
fn other_results_are_moved_aside_and_never_over_an_earlier_copy() {
    let folder = Folder::new();
    folder.write("grid.yaml", GRID).run("audit grid.yaml --out out").exits(0);
    let first = both_files(&folder, "out");
    assert_eq!(folder.run("audit grid.yaml --out out").exits(0).err, "");
    assert!(!folder.path("out/earlier-1").exists());

    let said = folder.run("audit grid.yaml --seed 2 --out out").exits(0).err;
    assert!(said.contains("earlier-1"), "{said}");
    let second = both_files(&folder, "out");
    assert_ne!(first, second);

    folder.run("audit grid.yaml --seed 3 --shard 1/1 --out shards").exits(0);
    let said = folder.run("merge shards --out out").exits(0).err;
    assert!(said.contains("earlier-2"), "{said}");
    assert_eq!(both_files(&folder, "out/earlier-1"), first);
    assert_eq!(both_files(&folder, "out/earlier-2"), second);
    folder.run("verify out out/earlier-1 out/earlier-2").exits(0);
}

#[test]
fn a_table_that_the_user_added_to_is_kept() {
    let folder = Folder::new();
    folder.write("grid.yaml", GRID).run("audit grid.yaml --out out").exits(0);
    let annotated = folder.read("out/results.csv") + "my notes\n";
    folder.write("out/results.csv", &annotated).run("audit grid.yaml --out out").exits(0);
    assert_eq!(folder.read("out/earlier-1/results.csv"), annotated);
}

#[test]
fn a_grid_with_too_many_rows_is_refused() {
    let people: Vec<_> = (2..102).collect();
    let cases: Vec<_> = (2..1002).collect();
    let entries: Vec<_> =
        (0..11).map(|step| format!("{{metric: agreement, minimum: 0.{step:02}}}")).collect();
    let grid = format!(
        "{{sweep: {{people: {people:?}, cases: {cases:?}}}, intervals: [{}]}}",
        entries.join(", ")
    );
    Folder::new().write("grid.yaml", grid).run("audit grid.yaml --cell none").refuses(&[
        "grid.yaml",
        "1,100,000 rows",
        "at most 1,000,000",
    ]);
}

#[test]
fn a_folder_that_another_run_is_writing_in_is_refused() {
    let folder = Folder::new();
    folder.write("grid.yaml", GRID).run("audit grid.yaml --shard 1/1 --out out").exits(0);
    let _held = ["out/aided.lock", "out/aided-1-of-2.lock"].map(|name| {
        let file = std::fs::File::create(folder.path(name)).unwrap();
        file.lock().map(|()| file).unwrap()
    });
    for command in ["audit grid.yaml", "merge out", "audit grid.yaml --shard 1/2"] {
        folder.run(&format!("{command} --out out")).refuses(&["another run"]);
    }
    assert!(!folder.path("out/results.json").exists());
    folder.run("audit grid.yaml --out out --dry-run").exits(0);
    folder.run("audit grid.yaml --shard 2/2 --out out").exits(0);
    assert!(!folder.path("out/aided-2-of-2.lock").exists());
}
