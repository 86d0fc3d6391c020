use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

#[test]
fn values_are_written_as_people_write_them() {
    for (unit, value, written) in [
        (Unit::Percent, 0.95, "95%"),
        (Unit::Percent, 0.1 + 0.2, "30%"),
        (Unit::Points, -0.05, "−5"),
        (Unit::Signed, 0.25, "+0.25"),
        (Unit::Signed, -1e-17, "0"),
        (Unit::Count, 20_000.0, "20,000"),
        (Unit::Number, 100.0, "100"),
    ] {
        assert_eq!(unit.write(value), written);
    }
}

#[test]
fn ticks_are_round_and_places_are_in_proportion() {
    let mut scale = Axis::new("", Unit::Percent).fit([0.39, 0.86].into_iter(), 5.0);
    let labels: Vec<_> = scale.ticks.iter().map(|tick| tick.1.as_str()).collect();
    assert_eq!(labels, ["30%", "40%", "50%", "60%", "70%", "80%", "90%"]);
    scale.ends = (0.0, 600.0);
    assert!((scale.place(0.39) - 90.0).abs() < 1e-9);

    let wide = Axis::new("", Unit::Count).at([10.0, 100.0, 1000.0]).fit([].into_iter(), 5.0);
    assert!((wide.place(100.0) - 0.5).abs() < 1e-12);
}

#[test]
fn a_name_cannot_choose_a_folder() {
    assert_eq!(file_stem("rule ../../Etc/<b>"), "rule-etc-b");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_numbers_give_a_drawing_of_finite_places(
        values in prop::collection::vec((prop::num::f64::ANY, prop::num::f64::ANY), 0..4)
    ) {
        let axis = || Axis::new("x", Unit::Number);
        let series = || Series::new("a", Tone::Blue, values.iter().map(|&(x, y)| (x, y, x, y)));
        let plot = Plot::new(axis().at(values.iter().map(|pair| pair.0)), axis());
        let plot = plot.line(series()).dots(series()).bars(series(), 1.0);
        let span = |&(low, high): &(f64, f64)| Span {
            label: "a".into(),
            estimate: Some(low),
            bounds: Some((low, high)),
            figures: String::new(),
            tone: Tone::Red,
        };
        let intervals = Intervals::new(axis(), values.iter().map(span).collect());
        for figure in [Figure::new("a", "a", plot), Figure::new("a", "a", intervals)] {
            let svg = figure.file();
            let mut attributes = svg.split('"').skip(1).step_by(2);
            prop_assert!(attributes.all(|text| !text.contains("NaN") && !text.contains("inf")), "{svg}");
        }
    }

    #[test]
    fn wrapped_text_fits(text in "\\PC{0,80}", room in 30.0..300.0) {
        for line in Font::PLAIN.wrap(&text, room) {
            prop_assert!(Font::PLAIN.width(&line) <= room + 0.02);
        }
    }
}
