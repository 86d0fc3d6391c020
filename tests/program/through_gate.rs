//! `through: gate` and `looks` in a grid, against slow twins that work file by file.

use crate::common::{Folder, Run, assert_near};
use aided::engine::{
    self, AuditOptions, CallerError, Columns, GridSource, Parameters, Simulation, World,
};
use aided::interval::{Confidence, MeanMethod, mean};
use serde_json::Value;

const FILES: u32 = 25;

fn audit(folder: &Folder, grid: &str, flags: &str) -> Run {
    folder.write("grid.yaml", grid).run(&format!("audit grid.yaml {flags}"))
}

fn simulate(folder: &Folder, row: &Value, replication: u32) -> String {
    let cell = row["cell_id"].as_str().unwrap();
    folder
        .run(&format!("simulate grid.yaml --cell {cell} --replication {replication}"))
        .exits(0)
        .out
}

/// Audits one rule, and checks the row against `aided gate` on each file that `simulate` writes.
/// `planned` is an entry's key, and `flags` are what the gate needs to be told about the files.
fn same_as_the_command(world: &str, rule: &str, (planned, flags): (&str, &str)) -> Value {
    let folder = Folder::new();
    let grid = format!(
        "{{{world}, replications: {FILES}, intervals: [{{{rule}, through: gate, {planned}}}]}}"
    );
    let row = audit(&folder, &grid, "--json").exits(0).json()["results"][0].take();
    folder.write("policy.yaml", format!("rules: [{{id: r, {rule}}}]"));
    let (truth, mut counts) = (row["truth"].as_f64().unwrap(), [0; 5]);
    for replication in 0..FILES {
        folder.write("file.csv", simulate(&folder, &row, replication));
        let run = folder.run(&format!("gate file.csv --policy policy.yaml --json {flags}"));
        let ruling = &run.json()["rules"][0];
        let number = |name: &str| ruling[name].as_f64();
        let (is_false, clears) = match (number("minimum"), number("maximum")) {
            (Some(level), _) => (truth < level, number("lower") >= Some(level)),
            (_, level) => {
                (Some(truth) > level, number("upper").is_some_and(|it| Some(it) <= level))
            }
        };
        let (passes, is_held) = (run.status == 0, ruling["held_by"].is_array());
        let events = [passes, run.status == 1, is_held, is_false && passes, is_false && clears];
        counts.iter_mut().zip(events).for_each(|(count, event)| *count += u32::from(event));
    }
    let names =
        ["pass_rate", "fail_rate", "held_rate", "wrong_pass_rate", "unguarded_wrong_pass_rate"];
    let rates = names.map(|name| (row[name].as_f64().unwrap() * f64::from(FILES)).round() as u32);
    assert_eq!(rates, counts, "{grid}");
    row
}

#[track_caller]
fn assert_some_but_not_all(rate: &Value) {
    assert!((0.01..0.99).contains(&rate.as_f64().unwrap()), "{rate}");
}

#[test]
fn a_typed_study_gets_the_verdicts_of_its_file() {
    let world = "base: {people: 40, kinds: no_effect, order: blocked, practice: 0.3}";
    let row = same_as_the_command(world, "metric: accuracy_difference, minimum: 0.001", ("", ""));
    assert_some_but_not_all(&row["unguarded_wrong_pass_rate"]);
    assert_eq!((&row["held_rate"], &row["claim"]), (&1.0.into(), &"wrong_pass".into()));

    let world = "world: study_file, base: {people: 6, kinds: no_effect, difficulty: 4, mistake: easy_split, strength: 0.63}";
    let row = same_as_the_command(
        world,
        "metric: accuracy_difference_in_study, minimum: 0.001",
        ("", ""),
    );
    assert_eq!(row["wrong_pass_rate"], 0.0);

    let kinds = "[{share: 1, skill: 0.6, follow_right: 0, follow_wrong: 0}]";
    let world = format!(
        "world: study_file, base: {{people: 300, kinds: {kinds}, practice: 0.6, mistake: mostly_blocked, strength: 0.6}}"
    );
    let row = same_as_the_command(&world, "metric: accuracy_difference, minimum: 0.001", ("", ""));
    assert_some_but_not_all(&row["unguarded_wrong_pass_rate"]);
    assert_eq!(row["wrong_pass_rate"], 0.0);

    let world = "world: study_file, base: {people: 55, kinds: no_effect, mistake: rows_timed_out, strength: 0.5}";
    let row = same_as_the_command(world, "metric: accuracy_difference, minimum: 0.001", ("", ""));
    assert_some_but_not_all(&row["held_rate"]);
}

#[test]
fn a_spelling_and_a_filter_go_through_the_reader() {
    let world = "world: study_file, base: {people: 60, kinds: no_effect, mistake: y_and_yes, strength: 0.17}";
    let row = same_as_the_command(world, "metric: accuracy_difference, minimum: 0.001", ("", ""));
    assert_some_but_not_all(&row["held_rate"]);

    let world = "world: study_file, base: {people: 40, kinds: all_alike, plan: practice_rounds}";
    let rule = "metric: accuracy_difference, minimum: 0, where: {phase: main}";
    assert_eq!(same_as_the_command(world, rule, ("", ""))["held_rate"], 1.0);
    let row = same_as_the_command(world, rule, ("planned: [phase]", "--planned phase"));
    assert_some_but_not_all(&row["pass_rate"]);
    assert_eq!(row["reason"], "The truth met the bar in every study, so no pass could be wrong.");
}

#[test]
fn review_logs_and_label_sheets_get_the_verdicts_of_their_files() {
    let world = "world: review, base: {items: 200, planted: 30, vigilance: 0.9}";
    let row = same_as_the_command(world, "metric: catch_rate, minimum: 0.7", ("", ""));
    assert_some_but_not_all(&row["pass_rate"]);

    let world = "world: labels, base: {items: 100, labels: 3, accuracy: 0.8}";
    let rule = "metric: fleiss_kappa, minimum: 0.4";
    let allowed = format!("{rule}, allow_approximate: true");
    assert_eq!(same_as_the_command(world, rule, ("", ""))["held_rate"], 1.0);
    assert_some_but_not_all(&same_as_the_command(world, &allowed, ("", ""))["pass_rate"]);
}

#[test]
fn simulated_mistakes_in_logs_and_sheets_get_the_verdicts_of_their_files() {
    for (world, rule) in [
        (
            "review_file, base: {mistake: tied_dates, strength: 0.6, vigilance: [0.5, 0.5]}",
            "metric: catch_rate, minimum: 0.68",
        ),
        (
            "review_file, base: {mistake: reopened, strength: 0.4, vigilance: [0.5, 0.5]}",
            "metric: post_gate_error_rate, maximum: 0.095, where: {ticket_state: closed}",
        ),
        (
            "label_file, base: {mistake: rater_skips, strength: 0.5, accuracy: 0.7}",
            "metric: human_agreement, minimum: 0.65",
        ),
        (
            "label_file, base: {mistake: no_role, strength: 0.5, accuracy: 0.7, model_accuracy: 1}",
            "metric: human_agreement, minimum: 0.65",
        ),
    ] {
        let row = same_as_the_command(&format!("world: {world}"), rule, ("", ""));
        assert_some_but_not_all(&row["held_rate"]);
        assert_some_but_not_all(&row["unguarded_wrong_pass_rate"]);
    }
}

/// Ten people each decide a case of their own with the output, and are right by a coin.
struct Coins;

impl World for Coins {
    fn draw(&self, parameters: &Parameters, seed: u64) -> Result<Simulation, CallerError> {
        let cases = parameters["cases"].as_u64().unwrap();
        let table = Columns::new()
            .with("person", 0..10)
            .with("case", (0..10).map(|person| person % cases))
            .with("condition", ["with"; 10])
            .with("decision", (0..10).map(|person| (seed >> person) & 1))
            .with("reference", (0..10).map(|person| person % cases % 2));
        Ok(Simulation::new(table).with_truth("accuracy_with", 0.5))
    }
}

#[test]
fn a_callers_world_passes_wrongly_as_often_as_the_binomial_says() {
    let grid = "{world: coins, replications: 4000, confidence: 0.8, sweep: {cases: [10, 2]},
        intervals: [{metric: accuracy_with, minimum: 0.51, through: gate, absent_by_design: true}]}";
    let mut options = AuditOptions::default();
    options.run = options.run.world("coins", Coins);
    let rows = engine::audit(GridSource::Text(grid.into()), &options).unwrap().results;
    // The exact 90% lower bound is 0.448 for 7 of 10, and 0.550 for 8.
    let eight_or_more = 56.0 / 1024.0;
    assert!((rows[0].wrong_pass_rate.unwrap() - eight_or_more).abs() < 0.012);
    // Two or fewer would FAIL, but that is worse than guessing, and so is held.
    assert!((rows[0].held_rate.unwrap() - eight_or_more).abs() < 0.012 && rows[0].limit == 0.1);
    // Cases repeat in the second cell, so the pooled rate is held.
    assert!((rows[1].unguarded_wrong_pass_rate.unwrap() - eight_or_more).abs() < 0.012);
    assert_eq!((rows[1].held_rate, rows[1].wrong_pass_rate), (Some(1.0), Some(0.0)));
}

/// Each person's gain, from a simulated file with one decision in each condition for each person.
fn gains(file: &str) -> Vec<f64> {
    let signed = |line: &str| {
        let cells: Vec<_> = line.split(',').collect();
        f64::from(cells[3] == cells[4]) * if cells[2] == "with" { 1.0 } else { -1.0 }
    };
    file.lines()
        .skip(1)
        .map(signed)
        .collect::<Vec<_>>()
        .chunks(2)
        .map(|two| two[0] + two[1])
        .collect()
}

#[test]
fn looks_miss_and_stop_as_the_interval_of_each_first_few_people_does() {
    const GRID: &str = "
        replications: 60
        confidence: 0.5
        base: {people: 41, cases: 2, kinds: no_effect}
        intervals:
          - {metric: accuracy_difference, method: gaffke, looks: {from: 3, every: 2}}
          - {metric: accuracy_difference, method: gaffke, looks: {from: 3, every: 5}, minimum: 0.01}";
    let folder = Folder::new();
    let rows = audit(&folder, GRID, "--json").exits(0).json()["results"].take();
    let studies: Vec<_> = (0..60).map(|at| gains(&simulate(&folder, &rows[0], at))).collect();
    for (row, every, bar) in [(&rows[0], 2, None), (&rows[1], 5, Some(0.01))] {
        let (mut misses, mut covered, mut people, mut passes) = ([0; 2], 0.0, 0.0, 0.0);
        for gains in &studies {
            let mut missed = [false; 2];
            for size in (3..=41).filter(|size| (size - 3) % every == 0 || *size == 41) {
                let confidence = Confidence::new(0.5).unwrap();
                let found =
                    mean(&gains[..size], -1.0..=1.0, MeanMethod::Gaffke, confidence).unwrap();
                missed = [missed[0] || found.lower > 0.0, missed[1] || found.upper < 0.0];
                if size == 41 || bar.is_some_and(|bar| found.lower >= bar || found.upper < bar) {
                    people += size as f64 / 60.0;
                    passes += f64::from(Some(found.lower) >= bar) / 60.0;
                    break;
                }
            }
            misses = [0, 1].map(|side| misses[side] + u64::from(missed[side]));
            covered += f64::from(missed == [false; 2]) / 60.0;
        }
        assert!(misses[0] > 0 && misses[1] > 0);
        assert_eq!([&row["lower_misses"], &row["upper_misses"]], misses);
        assert_near(&row["coverage"], covered, 1e-9);
        if bar.is_some() {
            assert_near(&row["mean_people"], people, 1e-9);
            assert_near(&row["pass_rate"], passes, 1e-9);
        }
    }
    assert!(rows[0]["mean_people"].is_null());
}

const MIXED: &str = "
replications: 90
base: {cases: 10, kinds: no_effect, order: blocked, practice: 0.3}
sweep: {people: [20, 60]}
intervals:
  - {metric: accuracy_difference, method: t, minimum: 0, looks: {from: 5}}
  - {metric: accuracy_difference, minimum: 0.001, through: gate, expect: holds}
  - {metric: accuracy_difference, minimum: 0.001}
  - {metric: accuracy_difference, minimum: 0.001, through: gate, claim: false_hold, limit: 0.01, expect: holds}
";

#[test]
fn shards_join_to_the_same_results_and_every_format_shows_them() {
    let folder = Folder::new();
    let run =
        audit(&folder, MIXED, "--out whole --junit j.xml --markdown m.md --html p.html").exits(1);
    for shard in 1..=3 {
        audit(&folder, MIXED, &format!("--shard {shard}/3 --out parts")).exits(0);
    }
    folder.run("merge parts --out joined").exits(1);
    assert_eq!(folder.read("joined/results.json"), folder.read("whole/results.json"));
    folder.run("verify whole --sample 1").exits(0);

    let rows =
        serde_json::from_str::<Value>(&folder.read("whole/results.json")).unwrap()["results"]
            .take();
    assert_eq!(rows[5]["unguarded_wrong_pass_rate"], rows[6]["pass_rate"]);
    let unguarded = format!("{:.1}%", 100.0 * rows[6]["pass_rate"].as_f64().unwrap());
    for shown in [run.out, folder.read("m.md"), folder.read("p.html")] {
        for words in ["Wrong passes", "Honest files that are held", &unguarded] {
            assert!(shown.contains(words), "`{words}` is not in:\n{shown}");
        }
    }
    assert!(folder.read("p.html").contains("without the guards"));
    assert!(folder.read("j.xml").contains("it holds 100.00% against a limit of 1%"));
    let table = folder.read("whole/results.csv");
    let header = table.lines().next().unwrap();
    assert!(["held_rate", "wrong_pass_rate", "mean_people"].iter().all(|it| header.contains(it)));

    let cell = rows[5]["cell_id"].as_str().unwrap();
    let one = audit(&folder, MIXED, &format!("--cell {cell} --replication 0 --json")).json();
    assert_eq!(one["results"][1]["verdict"], "MANUAL_REVIEW");
    assert_eq!(one["results"][1]["lower"], one["results"][2]["lower"]);
}

#[test]
fn a_bar_is_judged_as_it_was_meant() {
    let grid = "{replications: 20, intervals: [
        {metric: over_reliance_per_person, maximum: 0.9, meant: 0.009, through: gate},
        {metric: over_reliance_per_person, maximum: 1, meant: 0.01, through: gate}]}";
    let rows = audit(&Folder::new(), grid, "--json").json()["results"].take();
    assert_eq!([&rows[0]["wrong_pass_rate"], &rows[1]["wrong_pass_rate"]], [1.0, 0.0]);
    assert_eq!(rows[1]["unguarded_wrong_pass_rate"], 1.0);
}

#[test]
fn keys_that_make_no_sense_together_are_refused_with_their_line() {
    const GAIN: &str = "metric: accuracy_difference, minimum: 0";
    for (world, entry, words) in [
        ("study", "metric: accuracy_difference, through: gate", "needs a bar"),
        ("study", "GAIN, through: report", "gate"),
        ("study", "GAIN, through: gate, method: naive", "only for comparison"),
        ("study", "GAIN, through: gate, command: [mine]", "no outside method"),
        ("study", "GAIN, through: gate, limit: 0.1", "claim: false_hold"),
        ("study", "GAIN, through: gate, claim: false_hold", "limit: 0.01"),
        ("study", "GAIN, through: gate, meant: 5", "outside the range"),
        ("study", "GAIN, through: gate, where: {site: a}", "site"),
        ("study", "GAIN, where: {site: a}", "add `through: gate`"),
        ("study", "metric: seconds_with, maximum: 9, through: gate", "only describes"),
        ("study", "GAIN, through: gate, looks: {from: 5}", "do not go together"),
        ("study", "GAIN, looks: {from: 5, every: 0}", "out of range"),
        ("study", "GAIN, looks: {from: 41}", "enough people"),
        ("study", "GAIN, looks: {from: 5}, command: [mine]", "only one look"),
        ("study", "metric: accuracy_difference_in_study, looks: {from: 5}", "means over people"),
        (
            "review",
            "metric: fading_missed, maximum: 0.1, through: gate",
            "how often a note appears",
        ),
        ("escalation", "metric: risk, looks: {from: 5}", "means over people"),
        ("escalation", "metric: risk, maximum: 0.1, through: gate", "takes only"),
    ] {
        let grid = format!("world: {world}\nintervals:\n  - {{{}}}", entry.replace("GAIN", GAIN));
        audit(&Folder::new(), &grid, "--replications 2").refuses(&["line 3", words]);
    }
    let huge = format!("{{base: {{people: 100000}}, intervals: [{{{GAIN}, through: gate}}]}}");
    audit(&Folder::new(), &huge, "").refuses(&["3,000,000 rows is too large"]);
}
