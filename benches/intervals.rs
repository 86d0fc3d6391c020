//! Times single intervals: `cargo bench --bench intervals`.

use std::hint::black_box;

use aided::interval::{Confidence, MeanMethod, mean, rate};
use criterion::{BenchmarkId, Criterion, criterion_group, criterion_main};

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

criterion_group!(benches, one_interval);
criterion_main!(benches);
