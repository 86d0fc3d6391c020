//! The engine as a Rust caller uses it.

use crate::common::Folder;
use aided::ErrorKind;
use aided::engine::{
    self, AuditOptions, CallerError, Columns, GridSource, IntervalMethod, Kind, MethodAnswer,
    Options, Parameters, PlanOptions, Policy, SimulatedStudy, Simulation, Verdict, VerifyOptions,
    World,
};
use aided::interval::{MeanMethod, mean};
use serde_json::{Value, json};

fn columns_of(csv: &str) -> Columns {
    let rows: Vec<Vec<_>> = csv.lines().map(|line| line.split(',').collect()).collect();
    let cells = |at: usize| rows[1..].iter().map(move |row| row[at]);
    rows[0].iter().enumerate().fold(Columns::new(), |table, (at, name)| table.with(name, cells(at)))
}

#[test]
fn a_path_and_columns_give_the_json_of_the_command_for_each_kind() {
    for (example, file, kind) in [
        ("human-ai", "decisions.csv", Kind::Study),
        ("review", "reviews.csv", Kind::Review),
        ("labels", "labels.csv", Kind::Labels),
    ] {
        let folder = Folder::new();
        folder.run(&format!("init --example {example}")).exits(0);
        let (path, policy) = (folder.path(file), Policy::read(folder.path("policy.yaml")).unwrap());
        let command =
            |name: &str| folder.run(&format!("{name} {file} --policy policy.yaml --json")).json();
        let options = Options::default().over(&policy);

        let gated =
            engine::gate(columns_of(&folder.read(file)), &policy, &Options::default()).unwrap();
        assert_eq!((json!(gated), gated.kind()), (command("gate"), kind));
        assert_eq!(json!(engine::report(&path, &options).unwrap()), command("report"));
        let found = engine::check(&path, &options).unwrap();
        assert_eq!(json!(found), command("check"));
        assert_eq!(
            found.can_decide().len() + found.cannot_decide().count(),
            gated.measures().count()
        );
    }
}

#[test]
fn settings_go_by_the_names_of_their_flags() {
    let table = columns_of(
        "who,case,decision_without,decision_with,reference,site\na,1,no,YES,yes,x\nb,1,no,no,yes,y",
    );
    let options = Options::default().set("map", "person=who").unwrap();
    let options = options.set("fold_labels", true).unwrap().set("by", "site").unwrap();
    let report = engine::report(table, &options).unwrap();
    let gain = |(site, group): (&str, &engine::Report)| {
        (site.to_owned(), group.measure("accuracy_difference").unwrap().estimate)
    };
    assert_eq!(
        report.groups().map(gain).collect::<Vec<_>>(),
        [("x".into(), Some(1.0)), ("y".into(), Some(0.0))]
    );

    let slip = Options::default().set("fold-label", true).unwrap_err();
    assert_eq!(
        (slip.kind(), slip.suggested_fix()),
        (ErrorKind::Setting, Some("did you mean `fold-labels`?"))
    );
    assert!(
        Options::default().set("kind", "poem").unwrap_err().to_string().contains("study, review")
    );
}

#[test]
fn an_error_has_a_kind_a_file_a_line_and_a_fix() {
    let folder = Folder::new();
    folder.write(
        "d.csv",
        "person,case,condition,decision,reference\na,1,with,x,x\n,2,without,x,x\n,3,with,x,x\n",
    );
    let error = engine::report(folder.path("d.csv"), &Options::default()).unwrap_err();
    assert_eq!((error.kind(), error.line()), (ErrorKind::Data, Some(3)));
    assert!(error.file().unwrap().ends_with("d.csv") && error.suggested_fix().is_some());

    let kind = |result: Result<engine::Report, aided::Error>| result.unwrap_err().kind();
    assert_eq!(kind(engine::report(folder.path("absent.csv"), &Options::default())), ErrorKind::Io);
    let ragged = Columns::new().with("person", [1, 2]).with("case", [1]);
    assert!(
        engine::report(ragged, &Options::default())
            .unwrap_err()
            .message()
            .contains("`case` has 1 cell")
    );
    assert_eq!(kind(engine::report(Columns::new(), &Options::default())), ErrorKind::Data);
    let grid =
        engine::audit(GridSource::Text("seed: 1\nworld: moon".into()), &AuditOptions::default());
    assert_eq!(
        grid.map_err(|error| (error.kind(), error.line())).err(),
        Some((ErrorKind::Grid, Some(2)))
    );
}

#[test]
fn a_plan_is_the_commands_and_refuses_what_it_refuses() {
    let mut request = PlanOptions::default();
    assert_eq!(engine::plan(&request).unwrap_err().kind(), ErrorKind::Setting);
    (request.gain, request.baseline, request.cases) = (Some(0.4), Some(0.4), vec![10]);
    request.options.method = Some(MeanMethod::Betting.into());
    let command =
        Folder::new().run("plan --gain 0.4 --baseline 0.4 --cases 10 --method betting --json");
    assert_eq!(json!(engine::plan(&request).unwrap()), command.json());
    request.power = f64::NAN;
    assert!(engine::plan(&request).unwrap_err().message().contains("`power`"));
}

/// The built-in `betting`, taken from outside.
struct Twin;

impl IntervalMethod for Twin {
    fn interval(&self, study: &SimulatedStudy) -> Result<Option<MethodAnswer>, CallerError> {
        let people = study.rows.as_ref().and_then(|rows| rows.get("person")).ok_or("no rows")?;
        assert_eq!(people.len(), 30 * study.gains.len());
        let found = mean(&study.gains, -1.0..=1.0, MeanMethod::Betting, study.confidence)?;
        Ok(Some(MethodAnswer::new(found.lower, found.upper)))
    }
}

fn grid(text: &str) -> GridSource {
    GridSource::Text(text.into())
}

#[test]
fn a_callers_method_sees_the_same_studies_and_its_results_verify() {
    let (folder, mut options) = (Folder::new(), AuditOptions::default());
    (options.out, options.run) = (Some(folder.path("out")), options.run.method("twin", Twin));
    let text = "{replications: 50, intervals: [{metric: accuracy_difference, minimum: 0}, \
                {metric: accuracy_difference, minimum: 0, method: twin, input: rows}]}";
    let results = engine::audit(grid(text), &options).unwrap();
    let [built_in, twin] = &results.results[..] else { panic!("{results:?}") };
    assert!((built_in.mean_width.unwrap() - twin.mean_width.unwrap()).abs() < 1e-8);
    assert_eq!(
        (built_in.pass_rate, built_in.parameter("people")),
        (twin.pass_rate, Some(&json!(40)))
    );
    let mut written = Vec::new();
    results.write_json(&mut written).unwrap();
    assert_eq!(written, folder.read("out/results.json").as_bytes());

    let mut verifying = VerifyOptions::default();
    assert!(
        engine::verify(folder.path("out"), &verifying)
            .unwrap_err()
            .message()
            .contains("outside method")
    );
    verifying.run = options.run.clone();
    assert_eq!(engine::verify(folder.path("out"), &verifying).unwrap()[0].verdict, Verdict::Pass);

    let error = engine::audit(grid(&text.replace(", input: rows", "")), &options).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::External);
    assert!(error.message().contains("`twin` failed with `no rows`, in cell"), "{error}");
}

/// A log of one proposal, which is overridden when a coin comes up heads.
struct OneReview;

impl World for OneReview {
    fn draw(&self, parameters: &Parameters, seed: u64) -> Result<Simulation, CallerError> {
        let action = ["approve", "reject"][seed as usize % 2];
        let log = Columns::new().with("item", [1]).with("reviewer", ["r"]).with("action", [action]);
        let metric = parameters.get("knows").and_then(Value::as_str).unwrap_or("override_rate");
        Ok(Simulation::new(log).with_truth(metric, 0.5))
    }
}

#[test]
fn a_callers_world_can_draw_any_kind_of_file_and_must_know_its_truths() {
    let mut options = AuditOptions::default();
    options.run = options.run.world("one", OneReview);
    let text =
        "{world: one, replications: 40, intervals: [{metric: override_rate, method: exact}]}";
    let row = engine::audit(grid(text), &options).unwrap().results.remove(0);
    // One trial gives 0 to 0.975, or 0.025 to 1.
    assert_eq!((row.coverage, row.mean_width), (Some(1.0), Some(0.975)));

    let error =
        engine::audit(grid(&text.replace("world", "base: {knows: catch_rate}, world")), &options)
            .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::External);
    assert!(error.to_string().contains("no true value of `override_rate`"), "{error}");
}

#[test]
fn results_are_shown_and_studies_drawn_as_the_commands_do() {
    use aided::render::{Shown, TableFormat, tables};

    let (folder, mut options) = (Folder::new(), AuditOptions::default());
    options.replications = Some(50);
    let results = engine::audit("headline", &options).unwrap();
    folder.run("audit headline --replications 50 --out out --junit audit.xml --svg charts");
    let table = tables(&results, &[], None, TableFormat::Markdown).unwrap();
    assert_eq!(table, folder.run("table out").exits(0).out);
    let page = results.page(&options.run).unwrap();
    assert!(page.charts().count() > 5 && !page.html().contains("Run it again"));
    page.charts().for_each(|(name, svg)| assert!(svg == folder.read(&format!("charts/{name}"))));

    let cell = &results.results[0].cell_id;
    folder.run(&format!("simulate headline --cell {cell} --replication 3 --out one.csv")).exits(0);
    let study = engine::simulate("headline", cell, 3, &options).unwrap();
    assert_eq!(study, columns_of(&folder.read("one.csv")));
    let report = engine::report(study, &Options::default()).unwrap();
    assert_eq!(report.text(), folder.run("report one.csv --verbose").exits(0).out);
    assert!(report.page(&options.run).unwrap().junit().is_none());
}

struct NotANumber;

impl IntervalMethod for NotANumber {
    fn interval(&self, _: &SimulatedStudy) -> Result<Option<MethodAnswer>, CallerError> {
        Ok(Some(MethodAnswer::new(f64::NAN, f64::NAN).with_estimate(0.1)))
    }
}

#[test]
fn two_nan_bounds_mean_no_interval() {
    let mut options = AuditOptions::default();
    options.run = options.run.method("mine", NotANumber);
    let grid = grid("{replications: 7, intervals: [{metric: accuracy_difference, method: mine}]}");
    assert_eq!(engine::audit(grid, &options).unwrap().results[0].undefined, 7);
}
