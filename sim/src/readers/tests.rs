//! The closed forms against published values, and against what is drawn.

use aided_core::{Condition, Outcome, Seed, StudyClaim};

use super::*;

fn world(parameters: ReaderParameters) -> ReaderWorld {
    ReaderWorld::new(parameters).unwrap()
}

#[test]
fn the_true_auc_of_each_structure_matches_scipy() {
    use Structure::*;
    for (structure, separation, auc) in [
        (HighHigh, 0.75, 0.7000662),
        (LowHigh, 1.5, 0.8485429),
        (HighHigh, 2.5, 0.9531682),
        (HighLow, 1.5, 0.8542586),
        (LowLow, 2.5, 0.9606368),
    ] {
        // Everybody is dropped to chance, so the gain is a half less the unaided AUC.
        let world =
            world(ReaderParameters { structure, separation, harmed: 1.0, ..Default::default() });
        let gain =
            world.draw(&mut Seed::new(1).stream(0)).truth(Outcome::Auc, StudyClaim::InGeneral);
        assert!((0.5 - gain - auc).abs() < 1e-7);
    }
}

#[test]
fn each_truth_is_what_many_people_or_many_cases_come_to() {
    let base = ReaderParameters { gain: 0.6, harmed: 0.3, score_ratio: 0.7, ..Default::default() };
    for (people, cases, claim) in [
        (10_000, 12, StudyClaim::OverPeople),
        (10_000, 12, StudyClaim::Alone(Condition::With)),
        (6, 5_000, StudyClaim::ForTeam),
        (3, 8, StudyClaim::InStudy),
    ] {
        let world = world(ReaderParameters { people, cases, ..base.clone() });
        let study = world.draw(&mut Seed::new(2).stream(0));
        let level = |arm: u32, class: Option<bool>, value: fn(&ReaderRow, Response) -> f64| {
            let rows = study
                .rows
                .iter()
                .filter(|row| row.arm == arm && class.is_none_or(|it| it == row.is_positive));
            let values: Vec<f64> = rows.map(|row| value(row, row.response.unwrap())).collect();
            values.iter().sum::<f64>() / values.len() as f64
        };
        let right: fn(&ReaderRow, Response) -> f64 =
            |row, it| f64::from(u8::from(it.says_positive == row.is_positive));
        for (outcome, class, value, unit) in [
            (Outcome::Accuracy, None, right, 1.0),
            (Outcome::Sensitivity, Some(true), right, 1.0),
            (Outcome::Specificity, Some(false), right, 1.0),
            (Outcome::Score, None, |_, it| it.score, 60.0),
        ] {
            let is_gain = !matches!(claim, StudyClaim::Alone(_));
            let drawn = level(1, class, value) - if is_gain { level(0, class, value) } else { 0.0 };
            let tolerance = if claim == StudyClaim::InStudy { 1e-12 } else { 0.02 };
            assert!(
                (drawn - study.truth(outcome, claim)).abs() < tolerance * unit,
                "{outcome:?} {claim:?}"
            );
        }
    }
}
