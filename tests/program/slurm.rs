//! scripts/slurm-audit, against stand-ins for `sbatch` and `scontrol` that run each job at once.
//! tests/slurm/run tests it on a real Slurm.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use crate::common::{Folder, Run, binary, repository};

const GRID: &str = "replications: 60\nbase: {people: 5, cases: 10}\n\
    intervals: [{metric: accuracy_difference, method: t}]\n";

const SCONTROL: &str = "#!/usr/bin/env bash\necho 'MaxArraySize            = 4'\n";

/// Like Slurm, it refuses an index of MaxArraySize or more, and replaces `%` patterns in a log's path.
const SBATCH: &str = r#"#!/usr/bin/env bash
set -eu
echo "$*" >>submitted
script=$(cat) array=0 job=$(($(wc -l <submitted)))
while [[ $# -gt 0 ]]; do
  case $1 in --array) array=$2 ;; --output) output=$2 ;; esac
  shift
done
for range in ${array//,/ }; do
  [[ ${range#*-} -lt 4 ]] || { echo "Invalid job array specification" >&2; exit 1; }
  for task in $(seq "${range%-*}" "${range#*-}"); do
    log=$(sed "s/%%/\n/g; s/%a/$task/g; s/%j/$job/g; s/\n/%/g" <<<"$output")
    SLURM_ARRAY_TASK_ID=$task bash -c "$script" >"$log" 2>&1 || true
  done
done
echo "$job;cluster"
"#;

fn cluster() -> Folder {
    let folder = Folder::new();
    fs::create_dir(folder.path("bin")).unwrap();
    for (name, script) in [("bin/sbatch", SBATCH), ("bin/scontrol", SCONTROL)] {
        folder.write(name, script);
        fs::set_permissions(folder.path(name), fs::Permissions::from_mode(0o755)).unwrap();
    }
    folder.write("grid.yaml", GRID);
    folder
}

/// Runs the script. The file `submitted` then has a line for each job of this run.
fn submit(folder: &Folder, arguments: &str) -> Run {
    folder.write("submitted", "");
    let path = format!("{}:{}", folder.path("bin").display(), std::env::var("PATH").unwrap());
    let output = Command::new(repository("scripts/slurm-audit"))
        .args(shlex::split(arguments).unwrap())
        .current_dir(folder.path(""))
        .env("PATH", path)
        .env("AIDED", binary())
        .env_remove("CPUS")
        .output();
    Run::from(output.unwrap())
}

#[track_caller]
fn assert_as_one_run(folder: &Folder, out: &str) {
    folder.run("audit grid.yaml --out single");
    assert_eq!(folder.read(&format!("{out}/results.json")), folder.read("single/results.json"));
}

#[test]
fn more_shards_than_an_array_holds_run_as_several_arrays() {
    let folder = cluster();
    submit(&folder, "8 run grid.yaml").exits(0);
    assert_as_one_run(&folder, "run");
    assert!(folder.read("submitted").contains("--dependency afterany:1:2:3\n"));

    for lost in ["shards/shard-4-of-8.json", "shards/shard-6-of-8.json", "results.json"] {
        fs::remove_file(folder.path("run").join(lost)).unwrap();
    }
    let rerun = submit(&folder, "8 run grid.yaml").exits(0);
    assert!(
        rerun.out.starts_with("Job 1 runs shards 3+(1,3) of 8.\nJob 2 merges"),
        "{}",
        rerun.out
    );
    assert!(folder.read("run/logs/shard-3+3.log").contains("Shard 6/8"));
    assert_as_one_run(&folder, "run");
}

#[test]
fn a_percent_sign_in_the_folder_is_no_pattern() {
    let folder = cluster();
    submit(&folder, "2 '95%a 5%j' grid.yaml").exits(0);
    assert_as_one_run(&folder, "95%a 5%j");
    assert!(folder.read("95%a 5%j/logs/shard-2.log").contains("Shard 2/2"));
}

#[test]
fn threads_set_the_cores_and_pages_are_written_by_the_merge() {
    for threads in ["--threads 2", "--threads=2"] {
        let folder = cluster();
        submit(&folder, &format!("2 run grid.yaml {threads} --html page.html")).exits(0);
        assert!(folder.read("submitted").contains("--cpus-per-task 2"));
        assert!(folder.path("page.html").exists());
        assert_as_one_run(&folder, "run");
    }
}

#[test]
fn what_would_fail_in_the_queue_is_refused_before_submitting() {
    let folder = cluster();
    submit(&folder, "2 run grid.yaml").exits(0);
    let refuses = |arguments: &str, cause: &str| {
        submit(&folder, arguments).refuses(&[cause]);
        assert_eq!(folder.read("submitted"), "", "{arguments}");
    };
    refuses("3 run grid.yaml --seed 2", "a run of 2 shards");
    refuses("2 run grid.yaml --seed 2", "another grid");
    refuses("2 new absent.yaml", "no such file");
    refuses("2 new grid.yaml --sede 2", "--sede");
    refuses("2 new grid.yaml --threads 0", "--threads is 0");
    refuses("2 new grid.yaml --out other", "set by this script");
    refuses("2 new grid.yaml --html grid.yaml", "would overwrite the grid");
    refuses(r"2 'a\b' grid.yaml", "backslash");

    let shard = |name: &str| folder.path("run/shards").join(name);
    fs::remove_file(shard("shard-1-of-2.json")).unwrap();
    fs::rename(shard("shard-2-of-2.json"), shard("checkpoint-2-of-2.json")).unwrap();
    refuses("2 run grid.yaml --seed 2", "another grid");
}

#[test]
fn estimates_have_the_rows_of_every_shard_even_of_those_that_ran_without_them() {
    for flag in ["--estimates 'new folder/e.csv'", "'--estimates=new folder/e.csv'"] {
        let folder = cluster();
        submit(&folder, "5 'a run' grid.yaml").exits(0);
        submit(&folder, &format!("5 'a run' grid.yaml {flag}")).exits(0);
        folder.run("audit grid.yaml --estimates single.csv").exits(0);
        assert_eq!(folder.read("new folder/e.csv"), folder.read("single.csv"));
        assert_as_one_run(&folder, "a run");
    }
    submit(&cluster(), "2 run grid.yaml --estimates grid.yaml")
        .refuses(&["would overwrite the grid"]);
}
