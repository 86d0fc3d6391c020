use aided_core::{Answer, Encounter, Output, Rate};

use super::*;

fn world(parameters: serde_json::Value) -> StudyWorld {
    StudyWorld::new(serde_json::from_value(parameters).unwrap()).unwrap()
}

fn fixed(world: &StudyWorld, quantity: Quantity) -> f64 {
    match world.truth(quantity) {
        Some(Truth::Fixed(value)) => value,
        other => panic!("{other:?}"),
    }
}

#[test]
fn truths_match_the_sums_worked_by_hand() {
    let near =
        |found: f64, expected: f64| assert!((found - expected).abs() < 1e-12, "{found} {expected}");
    let usual = world(serde_json::json!({}));
    near(usual.population.profiles[0].gain, 0.168);
    near(usual.population.profiles[1].gain, -0.1745);
    near(fixed(&usual, Quantity::Gain), 0.0995);
    near(fixed(&usual, Quantity::OverSystem), 0.73 + 0.0995 - 0.7);
    near(fixed(&usual, Quantity::PerPerson(Rate::OverReliance)), 0.8 * 0.37 + 0.2);
    near(fixed(&world(serde_json::json!({"spread": 1})), Quantity::Gain), 0.0995);
    near(fixed(&world(serde_json::json!({"kinds": "no_effect"})), Quantity::Gain), 0.0);
    // Three cases, of which one has a wrong output: a person has a pair when they are right on it.
    let short = world(serde_json::json!({"design": "before_after", "cases": 3}));
    let weights = [0.8 * 0.7, 0.2 * 0.85];
    let expected = (weights[0] * 0.1 + weights[1]) / (weights[0] + weights[1]);
    near(fixed(&short, Quantity::PerPerson(Rate::SwitchToWrong)), expected);
    assert_eq!(usual.truth(Quantity::Pooled(Rate::SwitchToWrong)), None);
}

/// Every count of a tally, then its square, so that both means and spreads are compared.
fn moments(tally: &Tally) -> Vec<f64> {
    let mut counts = Vec::new();
    for output in [Output::Right, Output::Wrong] {
        counts.extend(
            [Condition::Without, Condition::With].map(|condition| tally.answers(condition, output)),
        );
        let firsts = [Answer::Right, Answer::SameError, Answer::OtherError, Answer::Missing];
        counts.extend(firsts.map(|first| tally.second_answers(output, first)));
    }
    let right = |condition| f64::from(tally.all_answers(condition)[0]);
    let counts = counts
        .into_iter()
        .flatten()
        .map(f64::from)
        .chain([right(Condition::With) - right(Condition::Without)]);
    counts.flat_map(|count| [count, count * count]).collect()
}

#[test]
fn counts_drawn_at_once_match_the_case_by_case_twin() {
    for design in ["crossed", "before_after"] {
        let world = world(serde_json::json!({
            "design": design, "people": 20_000, "cases": 13, "missing": 0.1, "spread": 0.5
        }));
        let fast = world.sampler(&Seed::new(1));
        assert!(matches!(fast.way, Way::Counts(_)));
        let slow = Sampler {
            way: &Way::Cases(Cases::new(&world.parameters, &world.population)),
            ..world.sampler(&Seed::new(2))
        };
        let [fast, slow] = [fast, slow].map(|sampler| {
            let mut sample = Sample::default();
            sampler.draw(0, &mut sample);
            sample.tallies.iter().map(moments).collect::<Vec<_>>()
        });
        for column in 0..fast[0].len() {
            let differences: Vec<_> =
                fast.iter().zip(&slow).map(|(a, b)| a[column] - b[column]).collect();
            let (sum, squares) =
                differences.iter().fold((0.0, 0.0), |(s, q), d| (s + d, q + d * d));
            assert!(
                sum * sum <= 4.5 * 4.5 * squares,
                "{design}, column {column}: {sum} against {squares}"
            );
        }
    }
}

#[test]
fn rows_add_up_to_the_tallies() {
    for extra in
        [serde_json::json!({"missing": 0.2}), serde_json::json!({"difficulty": 2, "workload": 3})]
    {
        let world = world(extra);
        let sampler = world.sampler(&Seed::new(3));
        let mut sample = Sample::default();
        sampler.draw(13, &mut sample);
        let mut tallies = vec![Tally::default(); 40];
        for row in sampler.rows_and_gain(13).0 {
            let only = |condition| (row.condition == condition).then_some(row.answer);
            let (without, with) = (only(Condition::Without), only(Condition::With));
            assert_eq!(row.output, world.population.outputs[row.case as usize]);
            tallies[row.person as usize].add(Encounter { output: row.output, without, with });
        }
        assert_eq!(tallies, sample.tallies);
    }
}

#[test]
fn the_switch_truth_under_a_workload_is_what_many_people_show() {
    let world = world(serde_json::json!({
        "design": "before_after", "people": 100_000, "cases": 10, "workload": 5, "difficulty": 2
    }));
    let mut sample = Sample::default();
    world.sampler(&Seed::new(4)).draw(0, &mut sample);
    let own_rate = |tally: &Tally| {
        let [kept, switched, ..] = tally.second_answers(Output::Wrong, Answer::Right);
        (kept + switched > 0).then(|| f64::from(switched) / f64::from(kept + switched))
    };
    let rates: Vec<_> = sample.tallies.iter().filter_map(own_rate).collect();
    let error = rates.iter().sum::<f64>() / rates.len() as f64
        - fixed(&world, Quantity::PerPerson(Rate::SwitchToWrong));
    assert!(error.abs() < 4.0 * 0.5 / (rates.len() as f64).sqrt(), "{error}");
}

#[test]
fn extreme_settings_give_finite_studies_or_a_refusal() {
    for chance in [0.0, 1.0] {
        for design in
            ["crossed", "before_after", "between_people", "independent", "independent_pairs"]
        {
            for (spread, difficulty) in [(1e-300, 0.0), (1.0, 20.0)] {
                let world = world(serde_json::json!({
                    "design": design, "people": 3, "cases": 2, "system_accuracy": chance, "missing": chance,
                    "spread": spread, "difficulty": difficulty,
                    "kinds": [{"share": 1, "skill": chance, "follow_right": 1.0 - chance, "follow_wrong": chance}]
                }));
                assert!(fixed(&world, Quantity::Pooled(Rate::AccuracyWith)).is_finite());
                assert!(world.draw(&Seed::new(5), 0).rows.len() >= 6);
            }
        }
    }
    let refused = StudyWorld::new(Parameters { spread: 1e300, ..Parameters::default() });
    assert_eq!(refused.err().unwrap().parameter, "spread");
}

#[test]
fn right_answers_drawn_alone_are_those_of_the_tallies() {
    for (design, difficulty) in
        [("crossed", 0), ("before_after", 0), ("crossed", 2), ("before_after", 2)]
    {
        let world =
            world(serde_json::json!({"design": design, "cases": 13, "difficulty": difficulty}));
        let (sampler, mut whole, mut alone) =
            (world.sampler(&Seed::new(3)), Sample::default(), Sample::default());
        sampler.draw(5, &mut whole);
        assert!(sampler.draw_right_answers(5, &mut alone));
        let mut ahead = Sample::default();
        sampler.look_ahead(2..18, &mut ahead);
        assert!(sampler.draw_right_answers(5, &mut ahead));
        assert_eq!(ahead.right_answers.of_people, alone.right_answers.of_people);
        assert_eq!(alone.gain_of_these_people, whole.gain_of_these_people);
        assert_eq!(alone.right_answers.of_people.len(), whole.tallies.len());
        for (tally, right) in whole.tallies.iter().zip(&alone.right_answers.of_people) {
            let answers = [Condition::Without, Condition::With].map(|it| tally.all_answers(it));
            assert_eq!(&answers.map(|it| it[Answer::Right as usize]), right);
            assert_eq!(answers.map(|it| it.iter().sum::<u32>()), alone.right_answers.decisions);
        }
    }
    let lossy = world(serde_json::json!({"missing": 0.1}));
    assert!(!lossy.sampler(&Seed::new(3)).draw_right_answers(0, &mut Sample::default()));
}
