//! `cargo bench --bench study`

use std::hint::black_box;
use std::process::Command;

use aided::engine::{AuditOptions, GridSource, audit};
use aided::interval::{Confidence, MeanMethod, mean, rate};
use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};

const STUDIES: u64 = 100_000;
const GATED_STUDIES: u64 = 1_000;

/// One call, as a report makes it. Gains on 30 cases take few values, and `distinct` ones all differ.
fn one_interval(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("one interval");
    group.sample_size(20);
    for (name, people, steps) in
        [("40", 40, 15.0), ("100000", 100_000, 15.0), ("100000 distinct", 100_000, 1e12)]
    {
        let gain = |person: u32| ((0.1 + 0.3 * f64::from(person).sin()) * steps).round() / steps;
        let gains: Vec<_> = (0..people).map(gain).collect();
        for (label, method) in [
            ("betting", MeanMethod::Betting),
            ("bold", MeanMethod::Bold),
            ("gaffke", MeanMethod::Gaffke),
        ] {
            group.bench_function(BenchmarkId::new(label, name), |bench| {
                bench.iter(|| mean(black_box(&gains), -1.0..=1.0, method, Confidence::default()));
            });
        }
    }
    for total in [300, 10_000_000] {
        group.bench_function(BenchmarkId::new("exact", total), |bench| {
            bench.iter(|| rate(black_box(total / 3), total, Confidence::default()));
        });
    }
}

/// The whole path from grid to finding on one thread, for 40 people and 30 cases.
fn one_cell(criterion: &mut Criterion) {
    let folder = tempfile::tempdir().expect("a scratch folder");
    let grid = folder.path().join("grid.yaml");
    let mut group = criterion.benchmark_group("one cell");
    group.sample_size(10).throughput(Throughput::Elements(STUDIES));
    for (name, method, difficulty) in
        [("betting", "betting", 0), ("gaffke", "gaffke", 0), ("case by case", "betting", 1)]
    {
        let text = format!(
            "{{replications: {STUDIES}, base: {{difficulty: {difficulty}}}, intervals: [{{metric: accuracy_difference, method: {method}}}]}}"
        );
        std::fs::write(&grid, text).expect("a writable folder");
        let mut audit = Command::new(env!("CARGO_BIN_EXE_aided"));
        audit.arg("audit").arg(&grid).args(["--threads", "1"]);
        group.bench_function(name, |bench| {
            bench.iter(|| assert!(audit.output().is_ok_and(|run| run.status.success())))
        });
    }
}

/// The same study with every guard and doubt, drawn row by row. The last goes through the reader too.
fn through_the_gate(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("through the gate");
    group.sample_size(10).throughput(Throughput::Elements(GATED_STUDIES));
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().expect("a thread");
    for (name, world) in [
        ("study", "world: study"),
        ("forms by a coin", "world: study_file, base: {plan: forms_by_coin, kinds: no_effect}"),
        (
            "as text",
            "world: study_file, base: {mistake: y_and_yes, strength: 0.5, kinds: no_effect}",
        ),
    ] {
        let entry = "{metric: accuracy_difference, minimum: 0, through: gate}";
        let grid = format!("{{{world}, replications: {GATED_STUDIES}, intervals: [{entry}]}}");
        let run = || audit(GridSource::Text(grid.clone()), &AuditOptions::default());
        group.bench_function(name, |bench| {
            bench.iter(|| one_thread.install(run).expect("a valid grid"));
        });
    }
}

criterion_group!(benches, one_interval, one_cell, through_the_gate);
criterion_main!(benches);
