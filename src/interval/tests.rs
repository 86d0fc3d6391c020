use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const REFERENCE_TOLERANCE: f64 = 1e-8;
const ROUNDING_TOLERANCE: f64 = 1e-10;
const METHODS: [MeanMethod; 3] = [MeanMethod::Betting, MeanMethod::Gaffke, MeanMethod::Bold];

/// Gains with their counts, the confidence, and the `betting` and `gaffke` bounds.
type Reference = (&'static [(f64, usize)], f64, [f64; 2], [f64; 2]);

/// `betting` is from oloproof 0.1.0a20, and `gaffke` from a separate program in Python.
#[rustfmt::skip]
const MEANS: &[Reference] = &[
    (&[(0.0, 6)], 0.95, [-0.574991238, 0.574991238], [-0.4592581264, 0.4592581264]),
    (&[(0.0, 6)], 0.999, [-0.7912471823, 0.7912471823], [-0.7182730886, 0.7182730886]),
    (&[(0.0, 10)], 0.95, [-0.4088640802, 0.4088640802], [-0.3084971078, 0.3084971078]),
    (&[(0.0, 10)], 0.999, [-0.6185179964, 0.6185179964], [-0.5323757761, 0.5323757761]),
    (&[(0.1, 1), (0.3, 1)], 0.95, [-0.8862927698, 0.9245110476], [-0.810923296, 0.874500996]),
    (&[(0.1, 1), (0.3, 1)], 0.999, [-0.9846404655, 0.9898048544], [-0.9732605161, 0.9822517607]),
    (&[(1.0, 5)], 0.95, [-0.2756785344, 1.0], [-0.0436475002, 1.0]),
    (&[(1.0, 5)], 0.999, [-0.6885664032, 1.0], [-0.5626551704, 1.0]),
    (&[(-1.0, 5)], 0.95, [-1.0, 0.2756785344], [-1.0, 0.0436475002]),
    (&[(-1.0, 5)], 0.999, [-1.0, 0.6885664032], [-1.0, 0.5626551704]),
    (&[(-1.0, 4), (1.0, 6)], 0.95, [-0.6476555316, 0.8693478294], [-0.4752438468, 0.7568954838]),
    (&[(-1.0, 4), (1.0, 6)], 0.999, [-0.8319034, 0.9545390018], [-0.7508975337, 0.9173910065]),
    (&[(-0.2, 2), (0.0, 1), (0.1, 2), (0.2, 2), (0.4, 1)], 0.95, [-0.4474882514, 0.5269693113], [-0.3333091647, 0.429652105]),
    (&[(-0.2, 2), (0.0, 1), (0.1, 2), (0.2, 2), (0.4, 1)], 0.999, [-0.678903921, 0.7252040119], [-0.5911601366, 0.6502412465]),
    (&[(-0.5, 8), (0.25, 32)], 0.95, [-0.0797154631, 0.2431241534], [-0.0412147309, 0.2142751207]),
    (&[(-0.5, 8), (0.25, 32)], 0.999, [-0.1824804286, 0.3262505682], [-0.1385527428, 0.287571126]),
    (&[(-0.4, 100), (0.0, 200), (0.1, 500), (0.3, 200)], 0.95, [0.0515771795, 0.0868380312], [0.0570676417, 0.0823064158]),
    (&[(-0.4, 100), (0.0, 200), (0.1, 500), (0.3, 200)], 0.999, [0.0444003896, 0.0928033614], [0.0485208921, 0.0897624239]),
    (&[(-0.4, 2000), (0.0, 4000), (0.1, 10000), (0.3, 4000)], 0.95, [0.0654468279, 0.0744891466], [0.0673741282, 0.0725961246]),
    (&[(-0.4, 2000), (0.0, 4000), (0.1, 10000), (0.3, 4000)], 0.999, [0.0641180213, 0.0757450628], [0.0656074664, 0.0743078203]),
];

fn of_gains(gains: &[f64], method: MeanMethod, confidence: f64) -> Interval {
    mean(gains, -1.0..=1.0, method, Confidence::new(confidence).unwrap()).unwrap()
}

#[track_caller]
fn assert_bounds(found: Interval, [lower, upper]: [f64; 2], tolerance: f64) {
    let near = (found.lower - lower).abs() <= tolerance && (found.upper - upper).abs() <= tolerance;
    assert!(near, "{found:?} is not [{lower}, {upper}]");
}

#[test]
fn means_match_the_reference() {
    for &(groups, confidence, betting, gaffke) in MEANS {
        let gains: Vec<_> = groups.iter().flat_map(|&(gain, count)| vec![gain; count]).collect();
        assert_bounds(
            of_gains(&gains, MeanMethod::Betting, confidence),
            betting,
            REFERENCE_TOLERANCE,
        );
        assert_bounds(
            of_gains(&gains, MeanMethod::Gaffke, confidence),
            gaffke,
            REFERENCE_TOLERANCE,
        );
    }
}

/// The bounds are from a separate program in Python, at 95% confidence.
#[test]
fn bold_matches_the_reference() {
    #[rustfmt::skip]
    let references: [(&[(f64, usize)], _); 10] = [
        (&[(0.0, 6)], [-0.4766827313, 0.4766827313]),
        (&[(0.0, 10)], [-0.3223512086, 0.3223512086]),
        (&[(0.1, 1), (0.3, 1)], [-0.8261102218, 0.8845774041]),
        (&[(1.0, 5)], [-0.0799663867, 1.0]),
        (&[(-1.0, 5)], [-1.0, 0.0799663867]),
        (&[(-1.0, 4), (1.0, 6)], [-0.7316354749, 0.911096617]),
        (&[(-0.2, 2), (0.0, 1), (0.1, 2), (0.2, 2), (0.4, 1)], [-0.3496627383, 0.4436047715]),
        (&[(-0.5, 8), (0.25, 32)], [-0.0549619124, 0.218101986]),
        (&[(-0.4, 100), (0.0, 200), (0.1, 500), (0.3, 200)], [0.0489293336, 0.0887309306]),
        (&[(-0.4, 2000), (0.0, 4000), (0.1, 10000), (0.3, 4000)], [0.0649374197, 0.0749716566]),
    ];
    for (groups, bounds) in references {
        let gains: Vec<_> = groups.iter().flat_map(|&(gain, count)| vec![gain; count]).collect();
        assert_bounds(of_gains(&gains, MeanMethod::Bold, 0.95), bounds, REFERENCE_TOLERANCE);
    }
}

#[test]
fn rates_match_scipy_at_the_edges_and_at_large_counts() {
    for (count, total, confidence, lower, upper) in [
        (0, 7, 0.95, 0.0, 0.4096163972),
        (7, 7, 0.95, 0.5903836028, 1.0),
        (0, 0, 0.95, 0.0, 1.0),
        (6, 20, 0.95, 0.1189315904, 0.5427891823),
        (1, 1_000_000, 0.95, 2.531780766e-08, 5.571630655e-06),
        (2, 1_000_000, 0.95, 2.422093703e-07, 7.224668794e-06),
        (5_000_000, 10_000_000, 0.95, 0.4996900525, 0.5003099475),
        (0, 1_000_000, 0.95, 0.0, 3.68887265e-6),
        (0, 10_000_000, 0.95, 0.0, 3.68887877e-7),
    ] {
        let found = rate(count, total, Confidence::new(confidence).unwrap()).unwrap();
        assert!(
            (found.lower - lower).abs() <= REFERENCE_TOLERANCE * lower,
            "{count}/{total}: {found:?}"
        );
        assert!(
            (found.upper - upper).abs() <= REFERENCE_TOLERANCE * upper,
            "{count}/{total}: {found:?}"
        );
    }
    for (count, upper) in [(0, 0.01797236), (1, 0.02155570)] {
        let found = rate(count, 800, Confidence::new(0.999999).unwrap()).unwrap();
        assert!((found.upper - upper).abs() < REFERENCE_TOLERANCE, "{found:?}");
    }
}

#[test]
fn rates_round_outward_from_the_plain_binomial_sum() {
    let at_least = |count: u64, total: u64, p: f64| -> f64 {
        let choose = |k: u64| (0..k).map(|i| (total - i) as f64 / (i + 1) as f64).product::<f64>();
        (count..=total)
            .map(|k| choose(k) * p.powi(k as i32) * (1.0 - p).powi((total - k) as i32))
            .sum()
    };
    for total in [1, 2, 9, 49, 50, 120] {
        for count in 1..=total {
            let below = at_least(count, total, exact::lower(count, total, 0.025).unwrap());
            let above =
                1.0 - at_least(count, total, exact::upper(count - 1, total, 0.025).unwrap());
            for tail in [below, above] {
                assert!(
                    tail <= 0.025 && tail > 0.025 - REFERENCE_TOLERANCE,
                    "{count}/{total}: {tail}"
                );
            }
        }
    }
}

#[test]
fn medians_match_the_reference() {
    for (size, missing, bounds) in [
        (5, 0, [f64::NEG_INFINITY, f64::INFINITY]),
        (6, 0, [1.0, 6.0]),
        (20, 0, [6.0, 15.0]),
        (20, 3, [4.0, 17.0]),
        (101, 0, [41.0, 61.0]),
    ] {
        let mut values: Vec<_> = (1..=size).rev().map(f64::from).collect();
        let (median, found) = median::with_interval(&mut values, missing, 0.025);
        assert_eq!((median, [found.lower, found.upper]), (f64::from(size + 1) / 2.0, bounds));
    }
}

#[test]
fn gaffke_is_clopper_pearson_on_zeros_and_ones() {
    for (count, total) in [
        (0, 1),
        (1, 1),
        (1, 2),
        (6, 20),
        (63, 64),
        (1, 65),
        (1, 1000),
        (999, 1000),
        (30_000, 100_000),
    ] {
        for confidence in [0.5, 0.95, 0.999999].map(|level| Confidence::new(level).unwrap()) {
            let values: Vec<_> = (0..total).map(|index| f64::from(index < count)).collect();
            let exact = rate(count, total, confidence).unwrap();
            let found = mean(&values, 0.0..=1.0, MeanMethod::Gaffke, confidence).unwrap();
            assert_bounds(found, [exact.lower, exact.upper], ROUNDING_TOLERANCE);
        }
    }
}

#[test]
fn gaffke_on_equal_gains_has_the_least_possible_width() {
    for size in [2, 64, 65, 100_000] {
        let half = 1.0 - 0.025f64.powf(1.0 / size as f64);
        assert_bounds(
            of_gains(&vec![0.0; size], MeanMethod::Gaffke, 0.95),
            [-half, half],
            ROUNDING_TOLERANCE,
        );
    }
}

#[test]
fn the_split_alone_gives_the_stated_widths() {
    for (cases, width) in [(30, 0.3621), (100, 0.1940)] {
        let half =
            serfling::half_width(8.0 * serfling::variance_proxy(cases / 2, cases / 2), 8.0, 0.025);
        assert!((2.0 * half - width).abs() < 1e-4, "{half}");
    }
    let excess = serfling::half_width(2.0, 1.0, 0.025) / (4.0 * 40f64.ln()).sqrt() - 1.0;
    assert!(excess > 1e-12 && excess < ROUNDING_TOLERANCE, "it must round outward: {excess}");
    // One case with the output and three without: 1 · 1 · (4/3)² / 4.
    assert!((serfling::variance_proxy(1, 3) - 4.0 / 9.0).abs() < 1e-15);
}

#[test]
fn comparators_match_their_textbook_values() {
    let student =
        student::Student::new(0.025).interval(&[0.1, 0.2, 0.3, 0.6], None).unwrap().interval;
    assert_bounds(student, [0.3 - 0.343_743_488, 0.3 + 0.343_743_488], 1e-7);
    let naive = naive::Naive::new(0.025).interval([(80, 100), (25, 50)]).unwrap();
    let half = 1.959_963_985 * (0.0016f64 + 0.005).sqrt();
    assert_bounds(naive, [0.3 - half, 0.3 + half], REFERENCE_TOLERANCE);
    assert_eq!(naive::Naive::new(0.025).interval([(1, 2), (0, 0)]), None);
    // Resampling 100 fair coins is binomial, with the quantiles 0.40 and 0.60.
    let coins: Vec<_> = (0..100).map(|index| f64::from(index % 2)).collect();
    assert_bounds(bootstrap::Bootstrap::new(0.025).interval(&coins).unwrap(), [0.4, 0.6], 0.0101);
}

#[test]
fn bad_arguments_are_errors() {
    let usual = Confidence::default();
    for level in [0.49, 1.0, f64::NAN] {
        assert!(Confidence::new(level).is_err());
    }
    assert!(mean(&[2.0], -1.0..=1.0, MeanMethod::Betting, usual).is_err());
    assert!(mean(&[f64::NAN], -1.0..=1.0, MeanMethod::Gaffke, usual).is_err());
    assert!(mean(&[], 1.0..=1.0, MeanMethod::Betting, usual).is_err());
    assert!(rate(3, 2, usual).is_err() && rate(0, u64::MAX, usual).is_err());
    assert_bounds(of_gains(&[], MeanMethod::Gaffke, 0.95), [-1.0, 1.0], 0.0);
}

#[test]
fn a_confidence_reads_back_as_it_was_written() {
    let confidence: Confidence = "0.8".parse().unwrap();
    assert_eq!((confidence.level(), confidence.percent().as_str()), (0.8, "80%"));
    assert!("95%".parse::<Confidence>().is_err() && "95".parse::<Confidence>().is_err());
}

#[test]
fn a_reused_batch_gives_each_sample_its_own_bound() {
    let sample = |size: usize| (0..size).map(|at| (at * 7 % 11) as f64 / 10.0).collect::<Vec<_>>();
    for method in METHODS {
        let mut solver = MeanSolver::new(method, 0.025);
        for sizes in [vec![400, 3, 0, 90], (1..40).collect()] {
            solver.clear();
            for &size in &sizes {
                solver.push([&sample(size), &[]], Scale::RATE, &mut Default::default()).unwrap();
            }
            let bounds: Vec<f64> = solver.solve().unwrap().iter().map(|sides| sides[0]).collect();
            let alone = |&size: &usize| {
                MeanSolver::new(method, 0.025)
                    .interval(&sample(size), &[], Scale::RATE)
                    .unwrap()
                    .lower
            };
            assert_eq!(bounds, sizes.iter().map(alone).collect::<Vec<_>>());
        }
    }
}

/// The capital exactly as it is defined.
fn plain_capital(values: &[f64], mean: f64) -> f64 {
    let own = |j: i32| {
        values.iter().map(move |y| 1.0 - f64::from(j) / 21.0 * (1.0 - y / mean)).product::<f64>()
    };
    (1..=20).map(own).sum::<f64>() / 20.0
}

/// Lumpy and smooth gains, on both sides of the sizes at which the solvers change form.
fn gains() -> impl Strategy<Value = Vec<f64>> {
    let gain = prop_oneof![
        -1.0..=1.0,
        (-4..=4).prop_map(|step| f64::from(step) / 4.0),
        Just(-1.0 + 1e-15)
    ];
    let size = prop_oneof![1..12usize, 60..70usize, 295..305usize];
    (size, proptest::collection::vec(gain, 1..30)).prop_flat_map(|(size, pool)| {
        proptest::collection::vec(proptest::sample::select(pool), size)
    })
}

fn confidence() -> impl Strategy<Value = f64> {
    proptest::sample::select(vec![0.5, 0.95, 0.999, 1.0 - 1e-15])
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn betting_stops_just_outside_where_the_plain_capital_crosses(gains in gains(), confidence in confidence()) {
        let values: Vec<_> = gains.iter().map(|gain| (gain + 1.0) / 2.0).collect();
        let confidence = Confidence::new(confidence).unwrap();
        let lower = mean(&values, 0.0..=1.0, MeanMethod::Betting, confidence).unwrap().lower;
        if values.iter().any(|&value| value > 0.0) {
            prop_assert!(plain_capital(&values, lower) >= 1.0 / confidence.tail());
            prop_assert!(plain_capital(&values, lower * (1.0 + ROUNDING_TOLERANCE)) < 1.0 / confidence.tail());
        } else {
            prop_assert_eq!(lower, 0.0);
        }
    }

    #[test]
    fn bold_stops_just_outside_where_the_plain_capital_crosses(gains in gains(), least in 0.0..0.5f64, confidence in confidence()) {
        // Half of the samples are lifted off zero, where the gambler who stakes everything is ruined.
        let least = (least - 0.25).max(0.0);
        let values: Vec<_> = gains.iter().map(|gain| least + (1.0 - least) * (gain + 1.0) / 2.0).collect();
        prop_assume!(values.iter().any(|&value| value > 0.0));
        let confidence = Confidence::new(confidence).unwrap();
        let lower = mean(&values, 0.0..=1.0, MeanMethod::Bold, confidence).unwrap().lower;
        let capital = |mean: f64| {
            let all_in: f64 = values.iter().map(|value| (value / mean).ln()).sum();
            0.25 * plain_capital(&values, mean) + 0.75 * all_in.exp()
        };
        prop_assert!(capital(lower) >= 1.0 / confidence.tail());
        prop_assert!(capital(lower * (1.0 + ROUNDING_TOLERANCE)) < 1.0 / confidence.tail());
    }

    #[test]
    fn order_does_not_matter(gains in gains(), turn in 0..400usize, confidence in confidence()) {
        let mut reordered: Vec<_> = gains.iter().rev().copied().collect();
        reordered.rotate_left(turn % gains.len());
        for method in METHODS {
            let Interval { lower, upper } = of_gains(&gains, method, confidence);
            assert_bounds(of_gains(&reordered, method, confidence), [lower, upper], ROUNDING_TOLERANCE);
        }
    }

    #[test]
    fn raising_one_value_lowers_neither_bound(gains in gains(), at in 0..400usize, rise in 0.0..1.0) {
        let mut raised = gains.clone();
        raised[at % gains.len()] = f64::min(raised[at % gains.len()] + rise, 1.0);
        for method in METHODS {
            let (before, after) = (of_gains(&gains, method, 0.95), of_gains(&raised, method, 0.95));
            prop_assert!(after.lower >= before.lower - ROUNDING_TOLERANCE);
            prop_assert!(after.upper >= before.upper - ROUNDING_TOLERANCE);
        }
    }

    #[test]
    fn mirrored_gains_mirror_the_interval(gains in gains(), confidence in confidence()) {
        let mirrored: Vec<_> = gains.iter().map(|gain| -gain).collect();
        for method in METHODS {
            let Interval { lower, upper } = of_gains(&gains, method, confidence);
            assert_bounds(of_gains(&mirrored, method, confidence), [-upper, -lower], 0.0);
        }
    }
}
