use super::run::sums::Sums;
use super::*;
use crate::interval::Interval;
use crate::measure::Verdict;

fn schedule(grid: &str) -> Schedule {
    let registry = crate::engine::RunOptions::default().registry;
    Schedule::new(Grid::parse(grid, "test", &registry).unwrap(), &registry).unwrap()
}

/// The results of a one-row grid, had its replications come out so.
fn results_of(
    schedule: &Schedule,
    outcomes: impl IntoIterator<Item = TrialOutcome>,
) -> AuditResults {
    let mut progress = Progress::new(schedule, Shard::WHOLE);
    (0..)
        .zip(outcomes)
        .for_each(|(replication, outcome)| progress.sums[0][0].add(replication, outcome, None));
    AuditResults::new(schedule, &progress).unwrap()
}

fn around(estimate: f64, truth: f64) -> TrialOutcome {
    TrialOutcome::Interval {
        truth,
        estimate,
        se: None,
        interval: Interval { lower: estimate - 1.0, upper: estimate + 1.0 },
    }
}

const HOLDS: &str = "intervals: [{metric: accuracy_difference, expect: holds}]";

#[test]
fn an_interval_narrowed_on_purpose_is_refuted() {
    let schedule = schedule(HOLDS);
    let outcomes = Runner::new(&schedule, &schedule.whole(), false)
        .unwrap()
        .replay(0, 0..4000)
        .unwrap()
        .remove(0)
        .outcomes;
    let narrowed = |outcome: &TrialOutcome| match *outcome {
        TrialOutcome::Interval { truth, estimate, se, interval } => {
            let [lower, upper] =
                [interval.lower, interval.upper].map(|bound| estimate + (bound - estimate) / 3.0);
            TrialOutcome::Interval { truth, estimate, se, interval: Interval { lower, upper } }
        }
        other => other,
    };
    let broken = results_of(&schedule, outcomes.iter().map(narrowed));
    assert_eq!((broken.verdict, broken.results[0].finding), (Verdict::Fail, Finding::Refuted));
    assert_eq!(results_of(&schedule, outcomes).verdict, Verdict::Pass);
}

#[test]
fn the_bias_has_the_standard_error_of_a_mean() {
    let results =
        results_of(&schedule(HOLDS), [0.1, 0.2, 0.3, 0.6].map(|estimate| around(estimate, 0.25)));
    let row = &results.results[0];
    assert_eq!((row.truth, row.bias, row.mean_width), (Some(0.25), Some(0.05), Some(2.0)));
    assert!((row.bias_se.unwrap() - 0.108012).abs() < 1e-6);
}

#[test]
fn a_study_without_an_interval_is_counted_and_not_redrawn() {
    let outcomes = [
        around(0.0, 0.0),
        TrialOutcome::Undefined,
        around(1.0, 0.0),
        around(1.5, 0.0),
        around(-1.0, 0.0),
    ];
    let row = &results_of(&schedule(HOLDS), outcomes).results[0];
    assert_eq!((row.replications, row.undefined, row.coverage), (5, 1, Some(0.75)));
    assert_eq!((row.lower_misses, row.upper_misses, row.first_miss), (1, 0, Some(3)));
}

#[test]
fn sums_do_not_depend_on_how_the_work_was_split() {
    let outcomes: Vec<_> = (0..100).map(|step| around(f64::from(step).sin() * 1.2, 0.1)).collect();
    let sum = |range: std::ops::Range<usize>| {
        let mut sums = Sums::default();
        range.for_each(|at| {
            sums.add(at as u64, outcomes[at], Some(crate::measure::Bar::Minimum(0.0)))
        });
        sums
    };
    let mut joined = sum(93..100);
    [sum(0..1), sum(1..93)].iter().for_each(|part| joined.merge(part));
    assert_eq!(joined, sum(0..100));
}

#[test]
fn every_metric_that_can_decide_has_a_cell_in_a_shipped_grid() {
    let mut audited = std::collections::HashSet::new();
    for (_, text) in SHIPPED {
        let schedule = schedule(text);
        let checks = schedule.jobs.iter().flat_map(|job| schedule.checks(job));
        audited
            .extend(checks.map(|check| (check.metric.clone(), check.method.clone(), check.expect)));
    }
    for metric in crate::engine::Kind::ALL.into_iter().flat_map(|kind| kind.metrics()) {
        for method in
            metric.methods.iter().filter(|_| metric.decides != crate::measure::Decides::Never)
        {
            let has =
                |expect| audited.contains(&(metric.name.into(), method.name().into(), expect));
            assert!(
                has(Some(Expect::Holds)),
                "{} by {} is not audited",
                metric.name,
                method.name()
            );
        }
    }
}
