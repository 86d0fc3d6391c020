//! `audit --estimates`, and the measures that can be worked out again from its file.

use crate::common::{Folder, assert_near};
use serde_json::Value;

/// Lost decisions bias `t`, so that bias-eliminated coverage differs from coverage.
const GRID: &str = "
replications: 1500
measures: all
baseline: t
base: {cases: 10, missing: 0.3, missing_when: wrong}
sweep: {people: [8, 30]}
intervals:
  - {metric: accuracy_difference, method: t, minimum: 0}
  - {metric: accuracy_difference, method: naive, minimum: 0}
  - {metric: accuracy_difference, method: betting}
";

#[derive(serde::Deserialize)]
struct Line {
    cell_id: String,
    method: String,
    replication: u64,
    truth: f64,
    estimate: f64,
    se: Option<f64>,
    lower: f64,
    upper: f64,
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

fn variance(values: &[f64]) -> f64 {
    let centre = mean(values);
    values.iter().map(|value| (value - centre).powi(2)).sum::<f64>() / (values.len() - 1) as f64
}

fn lines_of<'a>(lines: &'a [Line], row: &Value, method: &Value) -> Vec<&'a Line> {
    lines.iter().filter(|it| row["cell_id"] == *it.cell_id && *method == *it.method).collect()
}

#[test]
fn every_measure_is_what_the_formulas_of_morris_give_on_the_file() {
    let folder = Folder::new();
    let results = folder.write("grid.yaml", GRID).run("audit grid.yaml --estimates e.csv --json");
    let (results, file) = (results.exits(0).json(), folder.read("e.csv"));
    assert!(file.starts_with("cell_id,metric,method,replication,truth,estimate,se,lower,upper\n"));
    let lines: Vec<Line> =
        csv::Reader::from_reader(file.as_bytes()).deserialize().map(Result::unwrap).collect();
    let n = 1500.0;
    for row in results["results"].as_array().unwrap() {
        let own = lines_of(&lines, row, &row["method"]);
        assert!(own.iter().map(|line| line.replication).eq(0..1500));
        let of = |read: &dyn Fn(&Line) -> f64| own.iter().map(|it| read(it)).collect::<Vec<_>>();
        let covers = |line: &Line, value| f64::from(line.lower <= value && value <= line.upper);
        let near = |name: &str, right: f64| assert_near(&row[name], right, 1e-9);

        let estimates = of(&|it| it.estimate);
        near("bias", mean(&estimates) - own[0].truth);
        near("empirical_se", variance(&estimates).sqrt());
        near("empirical_se_mcse", (variance(&estimates) / (2.0 * (n - 1.0))).sqrt());
        let squares = of(&|it| (it.estimate - it.truth).powi(2));
        near("rmse", mean(&squares).sqrt());
        near("rmse_mcse", (variance(&squares) / n).sqrt() / (2.0 * mean(&squares).sqrt()));
        let centre = mean(&estimates);
        let centred = mean(&of(&|it| covers(it, centre)));
        near("bias_eliminated_coverage", centred);
        near("bias_eliminated_coverage_mcse", (centred * (1.0 - centred) / n).sqrt());
        if row["method"] == "betting" {
            assert!(own[0].se.is_none() && row.get("model_se").is_none());
        } else {
            let variances = of(&|it| it.se.unwrap().powi(2));
            near("model_se", mean(&variances).sqrt());
            near("model_se_mcse", (variance(&variances) / (4.0 * n * mean(&variances))).sqrt());
            assert!(centred > row["coverage"].as_f64().unwrap());
        }

        let baseline = lines_of(&lines, row, &"t".into());
        let paired = |name: &str, read: &dyn Fn(&Line) -> f64| {
            let gaps = of(&|it| read(it) - read(baseline[it.replication as usize]));
            near(name, mean(&gaps));
            near(&format!("{name}_mcse"), (variance(&gaps) / n).sqrt());
        };
        assert_eq!(row.get("baseline").is_some(), row["method"] != "t");
        assert_eq!(row.get("pass_rate_difference").is_some(), row["method"] == "naive");
        if row["method"] == "naive" {
            paired("coverage_difference", &|it| covers(it, it.truth));
            paired("width_difference", &|it| it.upper - it.lower);
            paired("pass_rate_difference", &|it| f64::from(it.lower >= 0.0));
            assert!((own[0].upper - own[0].estimate - 1.959964 * own[0].se.unwrap()).abs() < 1e-6);
        }
    }
}

#[test]
fn the_file_and_the_measures_do_not_depend_on_threads_or_shards() {
    let folder = Folder::new();
    folder.write("grid.yaml", GRID);
    folder.run("audit grid.yaml --threads 1 --estimates one.csv --out one").exits(0);
    folder.run("audit grid.yaml --threads 5 --estimates five.csv").exits(0);
    assert!(folder.read("one.csv") == folder.read("five.csv"));
    for shard in 1..=3 {
        folder.run(&format!("audit grid.yaml --shard {shard}/3 --out shards")).exits(0);
    }
    folder.run("merge shards --out merged").exits(0);
    assert_eq!(folder.read("one/results.json"), folder.read("merged/results.json"));
    folder.run("verify one").exits(0);
    folder.run("verify one --sample 1").exits(0);
}

#[test]
fn rows_that_share_a_cell_and_a_method_are_told_apart() {
    let folder = Folder::new();
    let grid = "{replications: 1, intervals: [{metric: agreement}], \
        blocks: [{name: 'a,b'}, {name: '=c', confidence: 0.9}]}";
    folder.write("grid.yaml", grid).run("audit grid.yaml --estimates e.csv").exits(0);
    let file = folder.read("e.csv");
    for (line, end) in file.lines().zip([",upper,block,interval", ",\"a,b\",0", ",'=c,0"]) {
        assert!(line.ends_with(end), "{file}");
    }
    folder.run("audit grid.yaml --estimates grid.yaml").refuses(&["--estimates"]);
}

#[test]
fn a_baseline_or_measures_that_cannot_be_had_are_refused() {
    let folder = Folder::new();
    folder.write("grid.yaml", GRID.replace("baseline: t", "baseline: student"));
    folder.run("audit grid.yaml").refuses(&["line 4", "baseline `student`"]);
    folder.write("grid.yaml", GRID);
    folder.run("audit grid.yaml --replications 4000000").refuses(&["24,000,000", "standard"]);
}
