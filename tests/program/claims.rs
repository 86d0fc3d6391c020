//! Outcomes and claims: their figures against slow twins, and the files that would pass them wrongly.

use crate::common::crossed::{Row, assert_same, bounds, crossed, decide, options, table};
use crate::common::{Folder, assert_near};
use aided::engine::{Columns, Options, Policy, Verdict, gate, report};
use aided::interval::{Confidence, MeanMethod, mean};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

#[test]
fn the_team_claim_follows_its_formula_with_missing_decisions_and_uneven_work() {
    let mut rows = crossed(4, 90, 1, |row| if row.with { 0.9 } else { 0.6 });
    rows.retain(|row| row.person > 0 || row.order < 50);
    rows.iter_mut().step_by(17).for_each(|row| row.is_right = None);
    let found = report(table(&rows), &Options::default()).unwrap();
    for (outcome, class) in
        [("accuracy", None), ("sensitivity", Some(true)), ("specificity", Some(false))]
    {
        let rows: Vec<_> =
            rows.iter().filter(|row| class.is_none_or(|it| it == row.is_positive)).collect();
        let cases: Vec<_> =
            (0..90).filter(|case| rows.iter().any(|row| row.case == *case)).collect();
        let weight = |row: &Row| {
            let alike =
                rows.iter().filter(|other| (other.person, other.with) == (row.person, row.with));
            cases.len() as f64 / (4 * alike.count()) as f64
        };
        let sums = |term: &dyn Fn(&Row) -> f64| -> Vec<f64> {
            cases
                .iter()
                .map(|&case| {
                    rows.iter()
                        .filter(|row| row.case == case)
                        .map(|row| weight(row) * term(row))
                        .sum()
                })
                .collect()
        };
        let most = sums(&|_| 0.5).into_iter().fold(0.0, f64::max);
        let of = |missing: f64| {
            let terms = sums(&|row| {
                row.is_right
                    .map_or(missing, |is_right| if is_right == row.with { 0.5 } else { -0.5 })
            });
            mean(&terms, -most..=most, MeanMethod::Betting, Confidence::default()).unwrap()
        };
        assert_same(
            bounds(&found, &format!("{outcome}_difference_for_team")),
            [of(-0.5).lower, of(0.5).upper],
        );
    }
}

#[test]
fn a_class_a_score_and_a_correct_column_give_what_accuracy_gives_on_the_same_values() {
    let mut rows = crossed(12, 60, 2, |row| if row.with { 0.8 } else { 0.6 });
    rows.iter_mut().step_by(23).for_each(|row| row.is_right = None);
    let whole = report(table(&rows), &Options::default()).unwrap();
    let positives = report(table(&rows), &options(&[("where", "reference=yes")])).unwrap();
    let bare = |name: &str, words: [&'static str; 2]| {
        Columns::new()
            .with("person", rows.iter().map(|row| row.person))
            .with("case", rows.iter().map(|row| row.case))
            .with("condition", rows.iter().map(|row| if row.with { "with" } else { "without" }))
            .with(
                name,
                rows.iter()
                    .map(|row| row.is_right.map_or("", |is_right| words[usize::from(is_right)])),
            )
    };
    let correct = report(bare("correct", ["FALSE", "TRUE"]), &Options::default()).unwrap();
    let scored =
        report(bare("score", ["-5", "15"]), &options(&[("score-range", "-5:15")])).unwrap();
    for claim in [
        "difference",
        "difference_in_study",
        "difference_for_team",
        "difference_in_general",
        "with_per_person",
    ] {
        let accuracy = bounds(&whole, &format!("accuracy_{claim}"));
        assert_same(bounds(&correct, &format!("accuracy_{claim}")), accuracy);
        let offset = if claim == "with_per_person" { -5.0 } else { 0.0 };
        assert_same(
            bounds(&scored, &format!("score_{claim}")),
            accuracy.map(|bound| offset + 20.0 * bound),
        );
        assert_same(
            bounds(&whole, &format!("sensitivity_{claim}")),
            bounds(&positives, &format!("accuracy_{claim}")),
        );
    }
}

#[test]
fn one_policy_asks_for_faster_and_no_less_accurate() {
    let rows = crossed(60, 30, 3, |_| 0.9);
    let timed = table(&rows)
        .with("seconds", rows.iter().map(|row| if row.with { 20 } else { 45 + row.case }));
    let policy = "input: {map: {score: seconds}, score_range: [0, 60], clip: true}\nrules:\n\
                  - {id: faster, metric: score_difference, maximum: -10}\n\
                  - {id: accurate, metric: accuracy_difference, minimum: -0.15}";
    let found = gate(timed.clone(), &Policy::parse(policy).unwrap(), &Options::default()).unwrap();
    assert_eq!(found.verdict, Some(Verdict::Pass));
    let unclipped = Policy::parse(&policy.replace(", clip: true", "")).unwrap();
    let error = gate(timed.clone(), &unclipped, &Options::default()).unwrap_err().to_string();
    assert!(
        error.contains("outside the range from 0 to 60") && error.contains("--clip"),
        "{error}"
    );

    let unbounded =
        |rule: &str| decide(timed.clone(), rule, &[("map", "score=seconds")]).rules.remove(0);
    assert_eq!(unbounded("metric: score_difference, maximum: 0").held_by, ["approximate"]);
    assert!(
        unbounded("metric: score_difference, maximum: 0, method: betting")
            .reason
            .contains("--score-range")
    );
    let idle = decide(
        timed,
        "metric: score_difference, maximum: 100",
        &[("map", "score=seconds"), ("score-range", "0:100")],
    );
    assert_eq!(idle.rules[0].held_by, ["bar_cannot_fail"]);
}

#[test]
fn a_loss_scores_estimates_by_their_distance() {
    let folder = Folder::new();
    let rows =
        (0..4).map(|person| format!("{person},a,{},12.0,10\n{person},b,17,20,20\n", 10 + person));
    folder.write(
        "d.csv",
        format!(
            "person,case,decision_without,decision_with,reference\n{}",
            rows.collect::<String>()
        ),
    );
    for (loss, without, with) in [("absolute", 2.25, 1.0), ("squared", 6.25, 2.0)] {
        let found = folder
            .run(&format!("report d.csv --loss {loss} --score-range 0:9 --json"))
            .exits(0)
            .json();
        assert_near(&found["metrics"]["score_difference"]["estimate"], with - without, 1e-12);
        assert!(
            found["metrics"]["accuracy_difference"]["estimate"].is_null()
                && !found["notes"].to_string().contains("label")
        );
    }
}

#[test]
fn totals_in_separate_arms_are_compared_by_the_joint_bound() {
    let groups = [("control", &[25, 35][..]), ("ai", &[30, 40, 50]), ("explained", &[25])];
    let rows = groups.iter().flat_map(|(arm, scores)| {
        scores
            .repeat(30)
            .into_iter()
            .enumerate()
            .map(move |(n, score)| format!("{arm}{n},{arm},{score}\n"))
    });
    let folder = Folder::new();
    folder.write("d.csv", format!("person,condition,score\n{}", rows.collect::<String>()));
    let rules = "- {id: a, metric: score_difference_between, with: ai, minimum: 5}\n\
                 - {id: b, metric: score_difference_between, with: control, without: ai, maximum: -5}";
    folder.write(
        "p.yaml",
        format!("input: {{arms: [control, ai, explained], score_range: '0:50'}}\nrules:\n{rules}"),
    );
    let found = folder.run("gate d.csv --policy p.yaml --json --receipt r.json").exits(0).json();
    // NumPy gives 0.1303826456 to 0.2864340239 for these values divided by 50.
    assert_eq!(found["rules"][0]["method"], "joint");
    let plain = &found["metrics"]["score_difference_between"];
    assert_near(&plain["lower"], 50.0 * 0.1303826456, 1e-6);
    assert_near(&plain["upper"], 50.0 * 0.2864340239, 1e-6);
    // Of three arms, two can be set against the control, and there are six pairs in all.
    for (rule, pairs, side, sign) in [(0, 2.0, "lower", 1.0), (1, 6.0, "upper", -1.0)] {
        let flags = format!(
            "--arms control,ai,explained --score-range 0:50 --confidence {}",
            1.0 - 0.05 / pairs
        );
        let wider = folder.run(&format!("report d.csv --json {flags}")).json();
        let lower = wider["metrics"]["score_difference_between"]["lower"].as_f64().unwrap();
        assert_near(&found["rules"][rule][side], sign * lower, 1e-6);
    }
    assert!(
        found["metrics"]["score_difference_for_team"]["reason"].to_string().contains("one total")
    );
    folder.run("verify r.json").exits(0);
}

#[test]
fn versus_bounds_the_difference_between_two_groups_gains() {
    let rows = crossed(160, 20, 4, |row| if row.with && row.person % 2 == 0 { 1.0 } else { 0.55 });
    let grouped =
        || table(&rows).with("level", rows.iter().map(|row| ["novice", "expert"][row.person % 2]));
    let rule = "metric: accuracy_difference, minimum: 0.2, where: {level: novice}, versus: {level: expert}";
    assert_eq!(decide(grouped(), rule, &[]).rules[0].held_by, ["filter_selective"]);
    let found = decide(grouped(), rule, &[("by", "level"), ("planned", "level")]);
    let gain = |name| {
        found
            .groups()
            .find(|group| group.0 == name)
            .unwrap()
            .1
            .measure("accuracy_difference")
            .unwrap()
            .estimate
            .unwrap()
    };
    assert_eq!(found.verdict, Some(Verdict::Pass));
    assert!((found.rules[0].estimate.unwrap() - gain("novice") + gain("expert")).abs() < 1e-12);
    assert_eq!(
        serde_json::to_value(&found).unwrap()["differences"][0]["lower"],
        found.rules[0].lower.unwrap()
    );
    let overlapping = Policy::parse(
        "rules: [{id: r, metric: accuracy_difference, minimum: 0, versus: {level: expert}}]",
    );
    assert!(
        gate(grouped(), &overlapping.unwrap(), &Options::default())
            .unwrap_err()
            .message()
            .contains("is in both")
    );
}

#[test]
fn the_answer_says_when_a_class_falls_while_accuracy_rises() {
    let rows = crossed(150, 30, 5, |row| {
        [[0.4, 0.95], [0.9, 0.6]][usize::from(row.is_positive)][usize::from(row.with)]
    });
    let answer = report(table(&rows), &Options::default()).unwrap().answer;
    assert!(
        answer.starts_with("The output helps") && answer.contains("But sensitivity was"),
        "{answer}"
    );
}

#[test]
fn one_person_can_settle_only_the_claims_about_themselves() {
    let rows = crossed(1, 600, 6, |row| if row.with { 0.9 } else { 0.6 });
    for (claim, verdict) in [
        ("_for_team", Verdict::Pass),
        ("_in_study", Verdict::Pass),
        ("", Verdict::InsufficientEvidence),
    ] {
        let rule = format!("metric: accuracy_difference{claim}, minimum: 0");
        assert_ne!(decide(table(&rows), &rule, &[]).verdict, Some(Verdict::Pass));
        let found = decide(table(&rows), &rule, &[("planned", "condition")]);
        assert_eq!(found.verdict, Some(verdict));
        let is_about_them = found.answer.contains("these very people");
        assert_eq!(is_about_them, verdict == Verdict::Pass, "{}", found.answer);
    }
    assert!(
        Policy::parse(
            "rules: [{id: r, metric: accuracy_difference_for_team, minimum: 0, method: gaffke}]"
        )
        .is_err()
    );
}

#[test]
fn a_balanced_crossover_in_which_some_improve_would_pass_a_useless_output_for_the_team() {
    // Those who have the output in the second period happen to be the ones who improve.
    let once =
        |seed| crossed(4, 300, seed, |row| if seed == 1 && row.person < 2 { 0.95 } else { 0.6 });
    let period = |seed: u64| {
        once(seed).into_iter().map(move |row| Row {
            with: (seed == 1) == (row.person < 2),
            order: row.order + 300 * seed as usize,
            ..row
        })
    };
    let rows: Vec<_> = period(0).chain(period(1)).collect();
    let (rule, crossover) =
        ("metric: accuracy_difference_for_team, minimum: 0", [("design", "crossover")]);
    assert_eq!(decide(table(&rows), rule, &crossover).rules[0].held_by, ["periods"]);
    assert_eq!(
        decide(table(&rows), &format!("{rule}, no_period_effect: true"), &crossover).verdict,
        Some(Verdict::Pass)
    );
    let blocks: Vec<_> = once(0)
        .into_iter()
        .map(|row| Row {
            order: row.order + 300 * usize::from(row.with == (row.person < 2)),
            ..row
        })
        .collect();
    assert_eq!(decide(table(&blocks), rule, &[]).rules[0].held_by, ["periods"]);
}

#[test]
fn forms_with_unequal_counts_of_a_class_would_pass_a_true_loss() {
    // The output gains 0.6 on the positives of the first form, and loses 0.2 on those of the second.
    let forms = |positives_in_first: usize| -> Vec<Row> {
        let mut rng = ChaCha8Rng::seed_from_u64(7);
        let deal = |row: Row| {
            let (is_first, with) = (row.case < 20, (row.case < 20) == row.person.is_multiple_of(2));
            let is_positive =
                row.case % 20 < if is_first { positives_in_first } else { 10 - positives_in_first };
            let accuracy = [[0.8, 0.6], [0.3, 0.9]][usize::from(is_first)][usize::from(with)];
            Row { with, is_positive, is_right: Some(rng.random_bool(accuracy)), ..row }
        };
        crossed(200, 40, 7, |_| 0.5).into_iter().map(deal).collect()
    };
    for metric in ["sensitivity_difference", "gain_when_output_wrong"] {
        let rule = format!("metric: {metric}, minimum: 0");
        let uneven = decide(table(&forms(2)), &rule, &[]).rules.remove(0);
        assert!(uneven.lower.unwrap() > 0.0 && uneven.held_by == ["plan_unrecorded"], "{uneven:?}");
        assert_eq!(decide(table(&forms(5)), &rule, &[]).verdict, Some(Verdict::Pass));
    }
    let rows = forms(5);
    let rated = table(&rows)
        .with("rating", rows.iter().map(|row| u8::from(row.is_right == Some(row.is_positive))));
    assert_eq!(
        decide(rated, "metric: auc_difference, minimum: -0.5", &[]).rules[0].held_by,
        ["rated_in_forms"]
    );
}

#[test]
fn light_workers_who_lack_a_class_are_missing_and_not_left_out() {
    // The light workers, who are harmed, have two cases each.
    let mut rows =
        crossed(300, 30, 8, |row| if row.with == (row.person < 100) { 0.9 } else { 0.4 });
    rows.retain(|row| row.person < 100 || row.order < 2);
    let lone = |row: &Row| {
        rows.iter().filter(|other| (other.person, other.with) == (row.person, row.with)).count()
    };
    let rows: Vec<_> =
        rows.iter().copied().filter(|row| row.person < 100 || lone(row) == 1).collect();
    let sensitivity = decide(table(&rows), "metric: sensitivity_difference, minimum: 0", &[]);
    assert_eq!(sensitivity.verdict, Some(Verdict::InsufficientEvidence));
    let released = "metric: gain_when_output_wrong, minimum: 0";
    assert_eq!(decide(table(&rows), released, &[]).rules[0].held_by, ["rows_absent"]);
    assert_eq!(
        decide(
            table(&rows),
            released,
            &[("absent-by-design", "true"), ("columns-checked", "true")]
        )
        .verdict,
        Some(Verdict::Pass)
    );
}

#[test]
fn a_column_that_is_only_called_score_or_correct_changes_nothing() {
    let rows = crossed(30, 20, 9, |row| if row.with { 0.95 } else { 0.4 });
    let extra = table(&rows)
        .with("score", rows.iter().map(|_| "good"))
        .with("correct", rows.iter().map(|_| "maybe"));
    assert_eq!(
        decide(extra, "metric: accuracy_difference, minimum: 0", &[]).verdict,
        Some(Verdict::Pass)
    );
    let folder = Folder::new();
    folder.write("d.csv", "person,case,condition,answer,correct\na,1,with,yes,no\n");
    folder.run("report d.csv").refuses(&["--map decision=answer"]);
}
