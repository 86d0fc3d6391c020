use super::*;
use crate::Seed;
use crate::study::Mix;

fn drawn(parameters: Parameters, replication: u64) -> DrawnFile {
    StudyFileWorld::new(parameters).unwrap().draw(&mut Seed::new(1).stream(replication))
}

fn people(file: &DrawnFile) -> impl Iterator<Item = &[Row]> {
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
    use Plan::*;
    #[rustfmt::skip]
    let plans = [
        Halves, Coin, UnfairCoin, Forms, FormsByCoin, LatinSquare, LatinSquareByCoin, Blocks,
        BlocksByCoin, UnevenWorkloads, PracticeRounds,
    ];
    for plan in plans {
        let kinds = Kinds::Named(Mix::AllAlike);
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
    assert_eq!(honest(Plan::LatinSquare), "AAAAuuuu AAuuuuAA uuuuAAAA uuAAAAuu");
    assert_eq!(honest(Plan::Blocks), "uuuuAAAA AAAAuuuu uuuuAAAA AAAAuuuu");
    let forms = honest(Plan::Forms).into_bytes();
    assert!((0..8).all(|at| forms[at] != forms[at + 9] && forms[at] == forms[at + 18]));
    let blocked = patterns(Plan::Halves, Mistake::MostlyBlocked, 0.75);
    assert_eq!(["uuuuAAAA", "AAAAuuuu"].map(|order| blocked.matches(order).count()), [3, 1]);
    assert_eq!(patterns(Plan::Halves, Mistake::WarmUp, 1.0), ["AuuuuAAA"; 4].join(" "));
}

#[test]
fn lost_rows_and_an_easy_split_have_the_strength_asked_for() {
    let with = |mistake, strength| {
        let kinds = Kinds::Named(Mix::AllAlike);
        drawn(Parameters { people: 4_000, kinds, mistake, strength, ..Default::default() }, 0).rows
    };
    let seen = accuracy(&with(Mistake::RowsTimedOut, 0.5), Condition::With);
    assert!((seen - 0.868 / (0.868 + 0.5 * 0.132)).abs() < 0.005, "{seen}");
    let rows = with(Mistake::EasySplit, 0.8);
    let as_tilted = rows.iter().filter(|row| (row.case < 15) == (row.condition == Condition::With));
    assert!((as_tilted.count() as f64 / rows.len() as f64 - 0.8).abs() < 0.005);
}
