use aided_core::{Outcome, Quantity, Seed, StudyClaim};

use super::*;
use crate::study::{Mix, PersonKinds};

fn world(parameters: Parameters) -> StudyWorld {
    StudyWorld::new(Parameters { draws_each_decision: true, ..parameters }).unwrap()
}

fn drawn(parameters: Parameters, replication: u64) -> DrawnStudy {
    world(parameters).draw(&Seed::new(1), replication)
}

fn people(file: &DrawnStudy) -> impl Iterator<Item = &[Row]> {
    file.rows.chunk_by(|a, b| a.person == b.person)
}

fn accuracy(rows: &[Row], condition: Condition) -> f64 {
    let rows = || rows.iter().filter(|row| row.condition == condition);
    rows().filter(|row| row.answer == Answer::Right).count() as f64 / rows().count() as f64
}

fn pattern(rows: &[Row]) -> String {
    rows.iter().map(|row| if row.condition == Condition::With { 'A' } else { 'u' }).collect()
}

#[test]
fn under_every_honest_plan_the_mean_gain_is_the_truth() {
    use Arrangement::*;
    #[rustfmt::skip]
    let plans = [
        Halves, Coin, UnfairCoin, Forms, FormsByCoin, LatinSquare, LatinSquareByCoin, Blocks,
        BlocksByCoin, UnevenWorkloads, PracticeRounds,
    ];
    for plan in plans {
        let kinds = PersonKinds::Named(Mix::AllAlike);
        let parameters = Parameters {
            people: 8_000,
            cases: 40,
            kinds,
            practice: 0.4,
            plan,
            ..Default::default()
        };
        let file = drawn(parameters, 0);
        let gains = people(&file).map(|rows| {
            let rows = &rows[plan.practice_rounds(40) as usize..];
            accuracy(rows, Condition::With) - accuracy(rows, Condition::Without)
        });
        // Aided, they are right with the chance 0.7 × 0.97 + 0.3 × 0.63, and alone with 0.7.
        let mean = gains.sum::<f64>() / 8_000.0;
        assert!((mean - 0.168).abs() < 0.008, "{plan:?}: {mean}");
        assert!((file.gain_of_these_people - 0.168).abs() < 0.002, "{plan:?}");
    }
}

#[test]
fn plans_and_mistakes_give_the_orders_that_they_name() {
    let patterns = |plan, mistake, strength| {
        let parameters =
            Parameters { people: 4, cases: 8, plan, mistake, strength, ..Default::default() };
        people(&drawn(parameters, 0)).map(pattern).collect::<Vec<_>>().join(" ")
    };
    let honest = |plan| patterns(plan, Mistake::None, 1.0);
    assert_eq!(honest(Arrangement::LatinSquare), "AAAAuuuu AAuuuuAA uuuuAAAA uuAAAAuu");
    assert_eq!(honest(Arrangement::Blocks), "uuuuAAAA AAAAuuuu uuuuAAAA AAAAuuuu");
    let forms = honest(Arrangement::Forms).into_bytes();
    assert!((0..8).all(|at| forms[at] != forms[at + 9] && forms[at] == forms[at + 18]));
    let blocked = patterns(Arrangement::Halves, Mistake::MostlyBlocked, 0.75);
    assert_eq!(["uuuuAAAA", "AAAAuuuu"].map(|order| blocked.matches(order).count()), [3, 1]);
    assert_eq!(patterns(Arrangement::Halves, Mistake::WarmUp, 1.0), ["AuuuuAAA"; 4].join(" "));
}

#[test]
fn lost_rows_and_an_easy_split_have_the_strength_asked_for() {
    let with = |mistake, strength| {
        let kinds = PersonKinds::Named(Mix::AllAlike);
        drawn(Parameters { people: 4_000, kinds, mistake, strength, ..Default::default() }, 0).rows
    };
    let seen = accuracy(&with(Mistake::RowsTimedOut, 0.5), Condition::With);
    assert!((seen - 0.868 / (0.868 + 0.5 * 0.132)).abs() < 0.005, "{seen}");
    let rows = with(Mistake::EasySplit, 0.8);
    let as_tilted = rows.iter().filter(|row| (row.case < 15) == (row.condition == Condition::With));
    assert!((as_tilted.count() as f64 / rows.len() as f64 - 0.8).abs() < 0.005);
}

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let values: Vec<_> = values.collect();
    values.iter().sum::<f64>() / values.len() as f64
}

#[test]
fn a_team_in_proportion_has_the_gain_worked_out_by_hand() {
    let world = world(Parameters {
        design: Design::BeforeAfter,
        people: 10,
        recruiting: Recruiting::InProportion,
        suite: Suite::Resampled,
        ..Default::default()
    });
    // Eight people mend 90% of their errors and copy 10% of the output's. Two copy them all.
    let by_hand = 0.8 * (0.7 * 0.3 * 0.9 - 0.3 * 0.7 * 0.1) + 0.2 * (0.7 * 0.15 * 0.9 - 0.3 * 0.85);
    for replication in 0..20 {
        let study = world.draw(&Seed::new(1), replication);
        let truth = world.truth_in(&study, Quantity::Of(Outcome::Accuracy, StudyClaim::ForTeam));
        assert!((truth - by_hand).abs() < 1e-12);
    }
}

#[test]
fn a_large_study_finds_each_truth_in_each_design_and_plan() {
    use Design::*;
    let plans = [
        (Records::Scores, Arrangement::Halves),
        (Records::Ratings, Arrangement::BlocksByCoin),
        (Records::Scores, Arrangement::UnevenWorkloads),
    ];
    for (design, (records, plan)) in [Crossed, BeforeAfter, BetweenPeople, Crossover]
        .into_iter()
        .flat_map(|it| plans.map(|plan| (it, plan)))
    {
        let usual =
            Parameters { prevalence: 0.3, contrary: 0.1, difficulty: 1.0, ..Default::default() };
        let world = world(Parameters { design, records, plan, people: 16_000, ..usual });
        let study = world.draw(&Seed::new(2), 0);
        for condition in [Condition::Without, Condition::With] {
            let rows = |class: Option<bool>| {
                let is_counted =
                    |row: &Row| class.is_none_or(|it| it == world.is_positive(&study, row.case));
                let all = study.rows.iter().zip(&study.numbers);
                let rows = all.filter(|(row, _)| row.condition == condition && is_counted(row));
                Vec::from_iter(
                    rows.map(|(row, &number)| (f64::from(row.answer == Answer::Right), number)),
                )
                .into_iter()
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
                let truth =
                    world.truth_in(&study, Quantity::Of(outcome, StudyClaim::Alone(condition)));
                assert!(
                    (found - truth).abs() < 0.012,
                    "{design:?} {plan:?} {outcome:?}: {found} {truth}"
                );
            }
        }
    }
}
