//! `aided compare`.

use crate::common::Folder;
use aided::engine::{
    AuditOptions, AuditResults, CallerError, GridSource, IntervalMethod, MethodAnswer,
    SimulatedStudy, Verdict, audit, compare,
};

const GRID: &str = "
replications: 300
base: {cases: 8}
sweep: {people: [4, 12], kinds: [one_in_five, rare_harm]}
intervals:
  - {metric: accuracy_difference, method: t, minimum: 0}
  - {metric: accuracy_difference, method: naive}
";

/// Covers the truth in this share of studies, by lot.
struct Lottery(f64);

impl IntervalMethod for Lottery {
    fn interval(&self, study: &SimulatedStudy) -> Result<Option<MethodAnswer>, CallerError> {
        let lower = if (study.seed as f64) < self.0 * u64::MAX as f64 { -0.5 } else { 0.5 };
        Ok(Some(MethodAnswer::new(lower, lower + 1.0).with_estimate(0.0)))
    }
}

fn run(grid: &str, seed: u64, coverage: f64) -> AuditResults {
    let mut options = AuditOptions::default();
    options.seed = Some(seed);
    options.run = options.run.method("lottery", Lottery(coverage));
    audit(GridSource::Text(grid.into()), &options).unwrap()
}

#[test]
fn other_seeds_raise_an_alarm_in_at_most_one_pair_in_a_hundred() {
    let runs: Vec<_> = (0..200).map(|seed| run(GRID, seed, 0.0)).collect();
    let pairs = (0..200).flat_map(|old| (0..old).map(move |new| (old, new))).step_by(5);
    let verdicts: Vec<_> =
        pairs.map(|(old, new)| compare(&runs[old], &runs[new]).unwrap().verdict).collect();
    let alarms = verdicts.iter().filter(|&&verdict| verdict != Verdict::Pass).count();
    assert!(100 * alarms <= verdicts.len(), "{alarms} of {}", verdicts.len());
}

#[test]
fn a_fall_of_two_points_in_coverage_is_found() {
    let grid = "{base: {people: 2}, intervals: [{metric: accuracy_difference, method: lottery}]}";
    for seed in 0..5 {
        let found = compare(&run(grid, seed, 0.95), &run(grid, seed + 10, 0.93)).unwrap();
        let fall = found.changes.iter().find(|change| change.figure == "coverage").unwrap();
        assert!(found.verdict == Verdict::Fail && (fall.old - fall.new - 0.02).abs() < 0.01);
    }
}

#[test]
fn the_command_names_what_changed_and_what_is_gone() {
    let folder = Folder::new();
    folder.write("old.yaml", GRID).run("audit old.yaml --out old").exits(0);
    folder.write("new.yaml", GRID.replace("[4, 12]", "[12, 4, 20]"));
    let mut new = folder.run("audit new.yaml --seed 2 --replications 900 --out new --json").json();
    assert!(folder.run("compare old new").exits(0).out.contains("only the new run has"));
    let gone = folder.run("compare new old --json").exits(3).json();
    assert_eq!(gone["only_in_old"].as_array().unwrap().len(), 4);

    new["results"][0]["mean_width"] = 0.9.into();
    let said = folder.run_with_input("compare old -", new.to_string()).exits(1).out;
    assert!(said.contains("by t at people 12, kinds one_in_five: mean_width went"), "{said}");

    folder
        .write("other.yaml", GRID.replace("cases: 8", "cases: 9"))
        .run("audit other.yaml --out other");
    folder.run("compare old other").refuses(&["no row in common"]);
    folder.run("compare old old.yaml").refuses(&["old.yaml", "fix:"]);
}
