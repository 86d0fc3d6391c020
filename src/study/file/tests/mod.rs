//! Counting against a slow twin, and the chance guards on honest and dishonest plans.
//! tests/program/designs.rs takes each design and guard through to its verdict.

mod fuzz;

use std::collections::BTreeMap;

use aided_core::{Answer, Encounter, Output, Tally};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{Study, StudyFile};
use crate::measure::Source;
use crate::study::design::Design;
use crate::table::Table;

const HEADER: [&str; 8] =
    ["person", "case", "condition", "decision", "reference", "output", "order", "arm"];

type Row = [String; 8];

fn file(rows: &[Row]) -> StudyFile {
    StudyFile::open(
        Table::from_rows("f", &HEADER, rows, None, &Default::default()),
        &Default::default(),
    )
    .unwrap()
}

fn study(rows: &[Row]) -> Study {
    file(rows).evidence(&[]).unwrap()
}

fn codes(study: &Study) -> Vec<String> {
    study.notes().into_iter().map(|note| note.code).collect()
}

fn messy_rows(rng: &mut ChaCha8Rng) -> Vec<Row> {
    let (people, cases) = (rng.random_range(1..6), rng.random_range(1..7));
    let plans = [(people, cases, 0.3), (people, cases, 0.6), (people, cases, 0.95), (2, 2, 0.45)];
    let (people, cases, chance) = plans[rng.random_range(0..4)];
    let mut rows = Vec::new();
    for (person, case, condition) in
        (0..people * cases * 2).map(|n| (n / 2 / cases, n / 2 % cases, ["with", "without"][n % 2]))
    {
        if rows.is_empty() || rng.random_bool(chance) {
            let decision = ["a", "b", "c", ""][rng.random_range(0..4)];
            let output = ["a", "a", "a", "b", "", ""][rng.random_range(0..6)];
            let (reference, arm) = (["a", "b"][case % 2], ["x", "y", "z"][rng.random_range(0..3)]);
            rows.push(
                [
                    &format!("p{person}"),
                    &format!("c{case}"),
                    condition,
                    decision,
                    reference,
                    output,
                    "",
                    arm,
                ]
                .map(String::from),
            );
        }
    }
    rows.shuffle(rng);
    rows
}

/// The rules for a study, applied one row at a time with no thought for speed.
fn slow_encounters(rows: &[Row]) -> (Design, BTreeMap<(&str, &str), Encounter>) {
    let find = |person: &str, case: &str, condition: &str| {
        rows.iter().find(|row| row[..3] == [person, case, condition])
    };
    let meetings: BTreeMap<_, _> = rows
        .iter()
        .map(|row| {
            ((&*row[0], &*row[1]), ["without", "with"].map(|side| find(&row[0], &row[1], side)))
        })
        .collect();
    let pairs = rows.len() - meetings.len();
    let others = |row: &Row, field: usize| -> Vec<&Row> {
        rows.iter().filter(|other| other[field] == row[field] && *other != row).collect()
    };
    let design = if rows.iter().all(|row| others(row, 0).iter().all(|other| other[2] == row[2])) {
        Design::BetweenPeople
    } else if rows.iter().all(
        |row| matches!(others(row, 1)[..], [other] if other[0] != row[0] && other[2] != row[2]),
    ) {
        Design::Sparse
    } else if pairs as f64 / meetings.len() as f64 >= 0.8 {
        Design::BeforeAfter
    } else if pairs == 0 {
        Design::Crossed
    } else {
        Design::Mixed
    };
    let encounters = meetings.into_iter().map(|(key, [without, with])| {
        let row = with.or(without).unwrap();
        let mut known: Vec<&str> =
            others(row, 1).iter().map(|other| &*other[5]).filter(|text| !text.is_empty()).collect();
        known.dedup();
        let label = if with.is_none() && row[5].is_empty() && known.len() == 1 {
            known[0]
        } else {
            &row[5]
        };
        let output = if label.is_empty() {
            Output::Unknown
        } else if label == row[4] {
            Output::Right
        } else {
            Output::Wrong
        };
        let answer = |row: Option<&Row>| match row {
            None => (design == Design::BeforeAfter).then_some(Answer::Missing),
            Some(row) if row[3].is_empty() => Some(Answer::Missing),
            Some(row) if row[3] == row[4] => Some(Answer::Right),
            Some(row) => Some(if row[3] == label { Answer::SameError } else { Answer::OtherError }),
        };
        (key, Encounter { output, without: answer(without), with: answer(with) })
    });
    (design, encounters.collect())
}

#[test]
fn designs_tallies_and_repeats_match_a_slow_twin() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let mut designs = Vec::new();
    for _ in 0..4_000 {
        let rows = messy_rows(&mut rng);
        let (found, (design, encounters)) = (study(&rows), slow_encounters(&rows));
        assert_eq!(found.design, design, "{rows:?}");
        for (person, tally) in found.from_file.people.iter().zip(&found.tallies) {
            let mut expected = Tally::default();
            encounters
                .iter()
                .filter(|(key, _)| key.0 == person)
                .for_each(|(_, encounter)| expected.add(*encounter));
            assert_eq!(*tally, expected, "{person} in {rows:?}");
        }
        let may_switch = |encounter: &Encounter| {
            encounter.output == Output::Wrong
                && encounter.with.is_some()
                && matches!(encounter.without, Some(Answer::Right | Answer::Missing))
        };
        let trials: Vec<_> = encounters
            .iter()
            .filter(|(_, encounter)| may_switch(encounter))
            .map(|(key, _)| key)
            .collect();
        let repeats =
            trials.iter().any(|a| trials.iter().any(|b| a != b && (a.0 == b.0 || a.1 == b.1)));
        let rate = aided_core::Rate::SwitchToWrong;
        assert_eq!(found.repeats.in_rate(rate).is_some(), repeats, "{rows:?}");
        designs.push(design);
    }
    let all = [
        Design::BetweenPeople,
        Design::Sparse,
        Design::BeforeAfter,
        Design::Crossed,
        Design::Mixed,
    ];
    assert!(all.iter().all(|design| designs.contains(design)));
}

#[test]
fn a_group_is_the_study_of_its_rows_alone() {
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    for _ in 0..300 {
        let rows = messy_rows(&mut rng);
        let whole = file(&rows);
        for (arm, group) in whole.split_by("arm").unwrap() {
            let alone =
                study(&rows.iter().filter(|row| row[7] == arm).cloned().collect::<Vec<_>>());
            for found in
                [group.evidence, whole.evidence(&[format!("arm={arm}").parse().unwrap()]).unwrap()]
            {
                assert_eq!(
                    (found.design, found.layout.cases.len(), found.decisions.all().len()),
                    (alone.design, alone.layout.cases.len(), alone.decisions.all().len())
                );
                assert_eq!(
                    (&found.from_file.people, &found.tallies),
                    (&alone.from_file.people, &alone.tallies)
                );
            }
        }
    }
}

/// A crossed study from each person's cases in the order met, with whether the output was shown.
fn crossed(plans: impl Iterator<Item = Vec<(usize, bool)>>) -> Vec<String> {
    let rows = plans.enumerate().flat_map(|(person, plan)| {
        plan.into_iter().enumerate().map(move |(order, (case, with))| {
            let condition = if with { "with" } else { "without" };
            [
                &person.to_string(),
                &case.to_string(),
                condition,
                "a",
                "a",
                "a",
                &order.to_string(),
                "",
            ]
            .map(String::from)
        })
    });
    let mut codes = codes(&study(&rows.collect::<Vec<_>>()));
    codes.retain(|code| ["split_not_random", "splits_repeat", "blocked_order"].contains(&&**code));
    codes
}

fn random_plan(cases: usize, with: usize, rng: &mut ChaCha8Rng) -> Vec<(usize, bool)> {
    let mut order: Vec<usize> = (0..cases).collect();
    order.shuffle(rng);
    let mut plan: Vec<_> =
        order.into_iter().enumerate().map(|(place, case)| (case, place < with)).collect();
    plan.shuffle(rng);
    plan
}

#[test]
fn the_guards_rarely_fire_on_honest_plans() {
    let mut rng = ChaCha8Rng::seed_from_u64(3);
    for (people, cases) in [(9, 2), (9, 30), (14, 4), (40, 2), (40, 6), (120, 10), (9, 200)] {
        let mut fired = 0;
        for round in 0..500 {
            let plans = (0..people).map(|person| {
                let with = match round % 5 {
                    1 => cases / 5 + 1,
                    2 => (0..cases).filter(|_| rng.random_bool(0.5)).count(),
                    _ => cases / 2,
                };
                let mut plan = random_plan(cases, with, &mut rng);
                if round % 5 == 3 {
                    plan.truncate(rng.random_range(1..=cases));
                } else if round % 5 == 4 {
                    // Blocks, with half of the people starting in each condition.
                    plan.sort_by_key(|meeting| meeting.1 == (person % 2 == 0));
                }
                plan
            });
            fired += usize::from(!crossed(plans).is_empty());
        }
        assert!(fired <= 5, "{people} people, {cases} cases: {fired} of 500");
    }
}

#[test]
fn one_split_for_everybody_is_flagged_whatever_its_chance() {
    let twice = crossed((0..4).map(|person| {
        (0..6).map(|place| (place + person) % 6).map(|case| (case, case % 2 == 0)).collect()
    }));
    assert_eq!(twice, ["split_not_random"]);
}

#[test]
fn copies_and_mirrors_are_found_even_with_rows_lost_or_few_cases() {
    let mut rng = ChaCha8Rng::seed_from_u64(4);
    for (people, cases, forms, lost) in
        [(8, 30, 4, 0), (8, 30, 1, 3), (40, 6, 1, 0), (300, 30, 150, 0)]
    {
        let forms: Vec<_> = (0..forms).map(|_| random_plan(cases, cases / 2, &mut rng)).collect();
        let plans = (0..people).map(|person| {
            let mirrored = person / forms.len() % 2 == 1;
            let mut plan: Vec<_> = forms[person % forms.len()]
                .iter()
                .map(|&(case, with)| (case, with != mirrored))
                .collect();
            plan.shuffle(&mut rng);
            plan.split_off(lost)
        });
        assert_eq!(crossed(plans), ["splits_repeat"], "{people} people, {cases} cases");
    }
}

#[test]
fn a_simulation_and_its_file_meet_at_the_same_table() {
    use aided_sim::study::{Design as Drawn, Parameters, StudyWorld};

    use crate::study::decisions::{Decision, Decisions};
    use crate::worlds::study::sheet::Vocabulary;

    for design in [Drawn::Crossed, Drawn::BeforeAfter, Drawn::BetweenPeople] {
        let world =
            StudyWorld::new(Parameters { design, people: 7, missing: 0.1, ..Default::default() });
        let world = world.unwrap();
        let drawn = world.draw(&aided_core::Seed::new(1), 0);
        let (rows, columns) = (&drawn.rows, Vocabulary::PLAIN.columns(&world, &drawn));
        let table = columns.to_table(&Default::default()).unwrap();
        let read = StudyFile::open(table, &Default::default()).unwrap().evidence(&[]).unwrap();
        // A file numbers its cases as they are met, and the first person meets them all.
        let mut met: Vec<u32> = rows.iter().map(|row| row.case).collect();
        met.dedup();
        let people = |decisions: &Decisions, case: &dyn Fn(u32) -> u32| -> Vec<(Vec<_>, Vec<_>)> {
            let renamed = |decision: &Decision| Decision { case: case(decision.case), ..*decision };
            let people = decisions.people();
            people
                .map(|it| (it.decisions.iter().map(renamed).collect(), it.positions.into()))
                .collect()
        };
        assert_eq!(
            people(&read.decisions, &|case| met[case as usize]),
            people(&Decisions::simulated(rows), &|case| case)
        );
    }
}
