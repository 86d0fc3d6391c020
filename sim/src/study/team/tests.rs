use super::*;
use crate::Seed;
use crate::study::{Outcome, StudyClaim};

fn world(parameters: TeamParameters) -> TeamWorld {
    TeamWorld::new(parameters).unwrap()
}

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let values: Vec<_> = values.collect();
    values.iter().sum::<f64>() / values.len() as f64
}

#[test]
fn a_team_in_proportion_has_the_gain_worked_out_by_hand() {
    let world =
        world(TeamParameters { recruiting: Recruiting::InProportion, ..Default::default() });
    // Eight people mend 90% of their errors and copy 10% of the output's. Two copy them all.
    let by_hand = 0.8 * (0.7 * 0.3 * 0.9 - 0.3 * 0.7 * 0.1) + 0.2 * (0.7 * 0.15 * 0.9 - 0.3 * 0.85);
    for replication in 0..20 {
        let study = world.draw(&mut Seed::new(1).stream(replication));
        assert!((study.truth(Outcome::Accuracy, StudyClaim::ForTeam) - by_hand).abs() < 1e-12);
    }
}

#[test]
fn a_large_study_finds_each_truth_in_each_design() {
    use TeamDesign::*;
    for design in [Crossed, BeforeAfter, BetweenPeople, Crossover] {
        for records in [Records::Scores, Records::Ratings] {
            let usual = TeamParameters {
                prevalence: 0.3,
                contrary: 0.1,
                difficulty: 1.0,
                ..Default::default()
            };
            let world = world(TeamParameters { design, records, people: 8000, ..usual });
            let study = world.draw(&mut Seed::new(2).stream(0));
            for condition in BOTH {
                let rows = |class: Option<bool>| {
                    let all = study.rows.iter().zip(&study.is_positive).zip(&study.numbers);
                    all.filter(move |((row, is), _)| {
                        row.condition == condition && class.is_none_or(|it| it == **is)
                    })
                    .map(|((row, _), &number)| (f64::from(row.answer == Answer::Right), number))
                };
                let right = |class| mean(rows(class).map(|row| row.0));
                // A rating r beats an exponential one with the chance 1 − exp(−r).
                let measured = match records {
                    Records::Scores => (Outcome::Score, mean(rows(None).map(|row| row.1))),
                    _ => (Outcome::Auc, mean(rows(Some(true)).map(|row| 1.0 - (-row.1).exp()))),
                };
                for (outcome, found) in [
                    (Outcome::Accuracy, right(None)),
                    (Outcome::Sensitivity, right(Some(true))),
                    (Outcome::Specificity, right(Some(false))),
                    measured,
                ] {
                    let truth = study.truth(outcome, StudyClaim::Alone(condition));
                    assert!(
                        (found - truth).abs() < 0.012,
                        "{design:?} {outcome:?}: {found} {truth}"
                    );
                }
            }
        }
    }
}
