//! No guard or doubt of a study is idle: without it, and with all the others, false rules would pass.
//!
//! In every study here the output has no effect on average, so the truth is known without the simulator.

use crate::common::Folder;
use aided::engine::{Columns, Options, Policy, Ruling, gate};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng as Rng;

const FILES: u64 = 20;
/// A sound rule passes wrongly this often among 20 files with a chance of about one in 750.
const TOO_MANY: usize = 4;

const HELPS: &str = "metric: accuracy_difference, minimum: 0.001";
const HELPS_THESE: &str = "metric: accuracy_difference_in_study, minimum: 0.001";
const HELPS_GROUP: &str = "metric: accuracy_difference_between, minimum: 0.001";
/// People who ignore the output, and are right by a coin, match half of the wrong outputs.
const RESISTS: &str = "metric: over_reliance_per_person, maximum: 0.45";

#[derive(Clone)]
struct Row {
    person: usize,
    case: usize,
    is_aided: bool,
    step: usize,
    is_right: bool,
}

impl Row {
    fn label(&self, is_right: bool) -> &'static str {
        if self.case.is_multiple_of(2) == is_right { "yes" } else { "no" }
    }

    fn has_right_output(&self) -> bool {
        self.case % 4 < 2
    }

    fn condition(&self) -> &'static str {
        if self.is_aided { "with" } else { "without" }
    }
}

/// One person's cases in the order of time, each with whether it shows the output.
type Agenda = Vec<(usize, bool)>;

fn study(
    rng: &mut Rng,
    people: usize,
    agenda: impl Fn(&mut Rng, usize) -> Agenda,
    accuracy: impl Fn(&Row) -> f64,
) -> Vec<Row> {
    let mut rows = Vec::new();
    for person in 0..people {
        for (step, (case, is_aided)) in agenda(rng, person).into_iter().enumerate() {
            let row = Row { person, case, is_aided, step, is_right: false };
            rows.push(Row { is_right: rng.random_bool(accuracy(&row)), ..row });
        }
    }
    rows
}

/// Twenty cases in a random order.
fn dealt(rng: &mut Rng, mut is_aided: impl FnMut(&mut Rng, usize) -> bool) -> Agenda {
    let mut agenda: Agenda = (0..20).map(|case| (case, is_aided(rng, case))).collect();
    agenda.shuffle(rng);
    agenda
}

fn halves(rng: &mut Rng, _: usize) -> Agenda {
    let mut is_aided = [[true; 10], [false; 10]].concat();
    is_aided.shuffle(rng);
    dealt(rng, |_, case| is_aided[case])
}

fn blocks(rng: &mut Rng, is_aided_first: bool) -> Agenda {
    let mut agenda = halves(rng, 0);
    agenda.sort_by_key(|task| task.1 != is_aided_first);
    agenda
}

fn pairs(_: &mut Rng, _: usize) -> Agenda {
    (0..10).flat_map(|case| [(case, false), (case, true)]).collect()
}

fn high_if(is_high: bool) -> f64 {
    if is_high { 0.9 } else { 0.1 }
}

fn by_a_coin(rng: &mut Rng) -> Vec<Row> {
    study(rng, 40, halves, |_| 0.5)
}

fn each<T: ToString>(rows: &[Row], cell: impl Fn(&Row) -> T) -> Vec<T> {
    rows.iter().map(cell).collect()
}

fn unordered(rows: &[Row]) -> Columns {
    Columns::new()
        .with("person", each(rows, |row| row.person))
        .with("case", each(rows, |row| row.case))
        .with("condition", each(rows, Row::condition))
        .with("decision", each(rows, |row| row.label(row.is_right)))
        .with("reference", each(rows, |row| row.label(true)))
        .with("output", each(rows, |row| row.label(row.has_right_output())))
}

fn ordered(rows: &[Row]) -> Columns {
    unordered(rows).with("order", each(rows, |row| row.step))
}

fn ruling(table: Columns, rule: &str, options: &Options) -> Ruling {
    // These people are often right by a coin, and some decide a case twice. Neither is under test.
    let input = "input: {columns_checked: true}";
    let policy =
        Policy::parse(&format!("{input}\nrules: [{{id: r, {rule}, second_look: true}}]")).unwrap();
    gate(table, &policy, options).unwrap().rules.remove(0)
}

#[track_caller]
fn alone_stops_with(code: &str, rule: &str, options: &Options, draw: impl Fn(&mut Rng) -> Columns) {
    let rulings: Vec<_> =
        (0..FILES).map(|seed| ruling(draw(&mut Rng::seed_from_u64(seed)), rule, options)).collect();
    let clears = |ruling: &&Ruling| match serde_json::json!(ruling.bar) {
        bar if bar["minimum"].is_number() => ruling.lower >= bar["minimum"].as_f64(),
        bar => ruling.upper.is_some() && ruling.upper <= bar["maximum"].as_f64(),
    };
    let holds: Vec<_> = rulings.iter().filter(clears).map(|ruling| &ruling.held_by).collect();
    let alone = holds.iter().filter(|held_by| ***held_by == [code]).count();
    assert!(alone >= TOO_MANY, "`{code}` alone held {alone} of these false passes: {holds:?}");
}

#[track_caller]
fn alone_stops(code: &str, rule: &str, draw: impl Fn(&mut Rng) -> Columns) {
    alone_stops_with(code, rule, &Options::default(), draw);
}

#[test]
fn guards_on_the_order() {
    let learning = |row: &Row| 0.1 + 0.04 * row.step as f64;
    let blocked = |rng: &mut Rng| study(rng, 30, |rng, _| blocks(rng, false), learning);
    alone_stops("blocked_order", HELPS, |rng| ordered(&blocked(rng)));
    alone_stops("order_unknown", HELPS, |rng| unordered(&blocked(rng)));
    alone_stops("column_unread", HELPS, |rng| {
        let rows = blocked(rng);
        unordered(&rows).with("trial", each(&rows, |row| row.step))
    });
    let planned = |field| Options::default().set("planned", field).unwrap();
    alone_stops_with("order_uneven", HELPS_THESE, &planned("order"), |rng| {
        ordered(&study(rng, 20, |rng, person| blocks(rng, person < 6), learning))
    });
    // People tire, and decide each case first with the output.
    let aided_first = |_: &mut Rng, _| (0..20).map(|step| (step % 10, step < 10)).collect();
    alone_stops("output_first", HELPS, |rng| {
        ordered(&study(rng, 30, aided_first, |row| 1.0 - learning(row)))
    });
}

#[test]
fn guards_on_the_split() {
    let easy_first = |row: &Row| high_if(row.case < 10);
    let tilted = |chance: f64| {
        move |rng: &mut Rng, _| dealt(rng, |rng, case| rng.random_bool(chance) == (case < 10))
    };
    alone_stops("split_not_random", HELPS, |rng| ordered(&study(rng, 30, tilted(0.8), easy_first)));
    // People of two trades each get the output on the cases of their own trade.
    for (code, first_trade) in [("split_uneven", 14), ("splits_repeat", 10)] {
        let is_own = move |person, case| (person < first_trade) == (case < 10);
        let agenda = |rng: &mut Rng, person| dealt(rng, |_, case| is_own(person, case));
        alone_stops(code, HELPS_THESE, |rng| {
            ordered(&study(rng, 20, agenda, |row| high_if(is_own(row.person, row.case))))
        });
    }
}

#[test]
fn guards_on_the_design() {
    // Most people get an easy case with the output and a hard one without. One gets all the others.
    let sparse = |_: &mut Rng, person: usize| match person {
        0..30 => vec![(person, true), (30 + person, false)],
        _ => (0..60).map(|case| (case, case >= 30)).collect(),
    };
    let by_design = Options::default().set("absent-by-design", "true").unwrap();
    alone_stops_with("sparse", HELPS, &by_design, |rng| {
        unordered(&study(rng, 31, sparse, |row| high_if(row.case < 30)))
    });
    // Half of all people are skilled, so the true accuracy is one half.
    alone_stops("not_independent", "metric: accuracy_with, minimum: 0.501", |rng| {
        let is_skilled: [bool; 3] = rng.random();
        let agenda = |_: &mut Rng, _| (0..60).map(|case| (case, true)).collect();
        unordered(&study(rng, 3, agenda, |row| high_if(is_skilled[row.person])))
    });
}

#[test]
fn guards_on_separate_groups() {
    let own_cases = |_: &mut Rng, person: usize| {
        (0..10).map(|case| (case + person / 20 * 10, person >= 20)).collect()
    };
    let by_design = Options::default().set("absent-by-design", "true").unwrap();
    alone_stops_with("cases_differ", HELPS_GROUP, &by_design, |rng| {
        unordered(&study(rng, 40, own_cases, |row| high_if(row.case >= 10)))
    });
    // The work gets easier as time goes by, and the aided group comes last.
    let same_cases =
        |_: &mut Rng, person: usize| (0..10).map(|case| (case, person >= 20)).collect();
    alone_stops("groups_apart", HELPS_GROUP, |rng| {
        let rows = study(rng, 40, same_cases, |row| high_if(row.person >= 20));
        unordered(&rows).with("order", each(&rows, |row| 100 * row.person + row.step))
    });
}

#[test]
fn guards_on_labels_and_outputs() {
    let respelled = |[yes, no]: [&'static str; 2]| {
        move |rng: &mut Rng| {
            let rows = study(rng, 40, halves, |_| 0.8);
            let decision = |row: &Row| match row.label(row.is_right) {
                label if row.is_aided || row.person < 10 => label,
                label => [no, yes][usize::from(label == "yes")],
            };
            ordered(&rows).with("decision", each(&rows, decision))
        }
    };
    alone_stops("label_spelling", HELPS, respelled(["Yes", "No"]));
    alone_stops("stray_labels", HELPS, respelled(["Y", "N"]));
    alone_stops("label_scale", RESISTS, |rng| {
        let rows = by_a_coin(rng);
        let coded = |row: &Row| u8::from(row.label(row.has_right_output()) == "yes");
        ordered(&rows).with("output", each(&rows, coded))
    });
    // The output is stored only where somebody went against it, or it was right.
    alone_stops("output_missing", RESISTS, |rng| {
        let rows = by_a_coin(rng);
        let is_lost = |row: &Row| row.is_aided && !row.is_right && !row.has_right_output();
        let output = |row: &Row| if is_lost(row) { "" } else { row.label(row.has_right_output()) };
        ordered(&rows).with("output", each(&rows, output))
    });
    // The bar is meant as 1%.
    alone_stops("bar_cannot_fail", "metric: over_reliance_per_person, maximum: 1", |rng| {
        ordered(&by_a_coin(rng))
    });
}

#[test]
fn guards_on_which_rows_are_there() {
    alone_stops("rows_absent", HELPS, |rng| {
        let mut rows = by_a_coin(rng);
        rows.retain(|row| row.is_right || !row.is_aided || rng.random_bool(0.3));
        ordered(&rows)
    });
    // The output helps every second person as much as it harms the others.
    let is_helped = |row: &Row| row.person.is_multiple_of(2);
    let two_sorts =
        |rng: &mut Rng| study(rng, 40, pairs, |row| high_if(row.is_aided == is_helped(row)));
    alone_stops("filter_selective", &format!("{HELPS}, where: {{completed: true}}"), |rng| {
        let mut rows = two_sorts(rng);
        rows.retain(|row| is_helped(row) || row.step < 10);
        ordered(&rows).with("completed", each(&rows, is_helped))
    });
    alone_stops("id_spelling", HELPS, |rng| {
        let once = two_sorts(rng);
        let again = |zeros| {
            once.iter().filter(move |row| zeros == 0 || is_helped(row)).map(move |row| (zeros, row))
        };
        let (zeros, rows): (Vec<_>, Vec<_>) =
            (0..4).flat_map(again).map(|it| (it.0, it.1.clone())).unzip();
        let ids = zeros
            .iter()
            .zip(&rows)
            .map(|(&zeros, row)| format!("{}{}", "0".repeat(zeros), row.person));
        ordered(&rows).with("person", ids)
    });
    // People more often call a case clear when their aided answer was right.
    alone_stops("filter_after_the_fact", &format!("{HELPS}, where: {{clear: true}}"), |rng| {
        let rows = study(rng, 40, pairs, |_| 0.5);
        let is_clear =
            rows.chunks(2).flat_map(|pair| [rng.random_bool(high_if(pair[1].is_right)); 2]);
        unordered(&rows).with("clear", is_clear)
    });
}

#[test]
fn the_guard_on_the_assigned_sheet() {
    let folder = Folder::new();
    let options = Options::default().set("assigned", folder.path("sheet.csv").display()).unwrap();
    // People ignore the sheet, and open the output on the cases that they happen to know.
    alone_stops_with("not_as_assigned", HELPS, &options, |rng| {
        let line = |row: &Row| format!("{},{},{}\n", row.person, row.case, row.condition());
        folder.write(
            "sheet.csv",
            format!("person,case,condition\n{}", each(&by_a_coin(rng), line).concat()),
        );
        ordered(&study(rng, 40, halves, |row| high_if(row.is_aided)))
    });
}

/// These guards only give the reason. The design leaves no interval, or one that allows for the worst
/// in the condition that people lack, so that even a seeming gain of 80 points does not pass.
#[test]
fn the_other_guards_have_no_pass_to_stop() {
    let rng = &mut Rng::seed_from_u64(1);
    let mut with_agendas = |agenda: fn(&mut Rng, usize) -> Agenda| {
        unordered(&study(rng, 40, agenda, |row| high_if(row.is_aided)))
    };
    for (code, rule, table) in [
        ("condition_absent", HELPS, with_agendas(|rng, _| dealt(rng, |_, _| true))),
        ("between_people", HELPS, with_agendas(|rng, person| dealt(rng, |_, _| person < 20))),
        (
            "too_few_people",
            HELPS,
            with_agendas(|rng, person| dealt(rng, |_, case| person > 0 || case < 10)),
        ),
        ("wrong_design", HELPS_THESE, with_agendas(pairs)),
    ] {
        let ruling = ruling(table, rule, &Options::default());
        assert!(ruling.held_by.iter().any(|found| found == code), "{:?}", ruling.held_by);
        assert!(ruling.lower < Some(0.0), "{code}: {:?}", ruling.lower);
    }
}
