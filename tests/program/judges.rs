//! Model judges without a key, through the real program.

use std::collections::BTreeSet;

use crate::common::{Folder, OneRule, assert_near, table};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

type Set = BTreeSet<i32>;

/// For each item, the ratings of five people and then of two models. None is no rating.
fn draw(seed: u64, has_sets: bool) -> Vec<Vec<Option<Set>>> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let mut rating = |_| {
        let set = match has_sets {
            true => (1..=4).filter(|_| rng.random_bool(0.35)).collect(),
            false => Set::from([[1, 2, 3, 5, 6][rng.random_range(0..5_usize)]]),
        };
        rng.random_bool(0.6).then_some(set)
    };
    (0..60).map(|_| (0..7).map(&mut rating).collect()).collect()
}

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let values: Vec<f64> = values.collect();
    (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
}

/// The people's agreement, the model's and its lead, by visiting every pair.
fn slowly(items: &[Vec<Option<Set>>], model: usize, score: fn(&Set, &Set) -> f64) -> [f64; 3] {
    let of_item = |item: &Vec<Option<Set>>| {
        let people: Vec<&Set> = item[..5].iter().flatten().collect();
        let pairs = (0..people.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
        let between = mean(pairs.map(|(a, b)| score(people[a], people[b])));
        let with =
            item[model].as_ref().and_then(|own| mean(people.iter().map(|it| score(own, it))));
        [between, with, with.zip(between).map(|(with, between)| with - between)]
    };
    [0, 1, 2].map(|part| mean(items.iter().filter_map(|item| of_item(item)[part])).unwrap())
}

fn gap(a: &Set, b: &Set, place: fn(i32) -> i32) -> i32 {
    (place(*a.first().unwrap()) - place(*b.first().unwrap())).abs()
}

#[test]
fn each_measure_equals_a_count_over_all_pairs() {
    let f1 = |a: &Set, b: &Set| match a.len() + b.len() {
        0 => 1.0,
        marks => 2.0 * a.intersection(b).count() as f64 / marks as f64,
    };
    type Score = fn(&Set, &Set) -> f64;
    let forms: [(&str, &str, Score); 5] = [
        ("", "agreement", |a, b| f64::from(a == b)),
        ("--multi-label", "agreement", |a, b| f64::from(a == b)),
        ("--multi-label", "item_f1", f1),
        ("--within 1", "agreement", |a, b| f64::from(gap(a, b, |it| it) <= 1)),
        // On this scale 3 and 5 are neighbours.
        ("--within 1 --scale 1,2,3,5,6", "agreement", |a, b| {
            f64::from(gap(a, b, |it| it - i32::from(it > 3)) <= 1)
        }),
    ];
    for (seed, (flags, ending, score)) in (0..).zip(forms.iter().cycle().take(15)) {
        let (items, mut sheet) =
            (draw(seed, flags.contains("multi")), "item,rater,label\n".to_owned());
        for (item, ratings) in items.iter().enumerate() {
            for (rater, set) in
                ratings.iter().enumerate().filter_map(|(n, it)| Some((n, it.as_ref()?)))
            {
                let labels = set.iter().map(i32::to_string).chain(set.is_empty().then(String::new));
                sheet.extend(labels.map(|label| format!("{item},r{rater},{label}\n")));
            }
        }
        let command = format!("report s.csv --json --models r5,r6 {flags}");
        let report = Folder::new().write("s.csv", sheet).run(&command).exits(0).json();
        let expected = [5, 6].map(|model| slowly(&items, model, *score));
        for (part, start) in ["human", "model_human", "model_less_human"].iter().enumerate() {
            let (name, [first, second]) =
                (format!("{start}_{ending}"), expected.map(|it| it[part]));
            assert_near(&report["metrics"][&name]["estimate"], first.min(second), 1e-12);
            if part > 0 {
                assert_near(&report["by_model"]["r5"][&name]["estimate"], first, 1e-12);
                assert_near(&report["by_model"]["r6"][&name]["estimate"], second, 1e-12);
            }
        }
    }
}

#[test]
fn the_interval_of_a_lead_is_that_of_a_bounded_mean() {
    use aided::interval::{Confidence, MeanMethod, mean};
    let rows = ["a,a,a", "a,b,a", "a,a,b", "a,b,c", "b,b,b"];
    let sheet = table("item,ann,bob,judge1", 100, |n| format!("{n},{}", rows[n % 5]));
    let leads = [0.0, 0.5, -1.0, 0.0, 0.0].repeat(20);
    for (name, method) in [("betting", MeanMethod::Betting), ("gaffke", MeanMethod::Gaffke)] {
        let rule = format!("metric: model_less_human_agreement, minimum: -0.5, method: {name}");
        let found = OneRule(&sheet, &rule).gate("--models judge1").json();
        let expected = mean(&leads, -1.0..=1.0, method, Confidence::default()).unwrap();
        assert_near(&found["rules"][0]["lower"], expected.lower, 1e-6);
        assert_near(&found["rules"][0]["upper"], expected.upper, 1e-6);
    }
}

const AGREES: &str = "metric: model_human_agreement, minimum: 0.85";
const KEEPS_UP: &str = "metric: model_less_human_agreement, minimum: -0.12";

/// Every fourth row is `odd`, and in the others all raters agree.
fn sheet(raters: &str, odd: &str) -> String {
    table(&format!("item,{raters}"), 200, |n| match n % 4 {
        0 => format!("{n},{odd}"),
        label => format!("{n}{}", format!(",{label}").repeat(raters.split(',').count())),
    })
}

#[test]
fn a_judge_gains_nothing_by_skipping_items() {
    let (blank, wrong) = (sheet("ann,bob,model", "1,1,"), sheet("ann,bob,model", "1,1,2"));
    for rule in [AGREES, KEEPS_UP] {
        let parts = ["50 of the 200 items that people were given"];
        let held = OneRule(&blank, rule).is_held_only_by("model_skips", "", &parts);
        let scored = OneRule(&wrong, rule).gate("").json();
        assert_eq!(held["other_readings"][0]["lower"], scored["rules"][0]["lower"]);
        OneRule(&blank, rule).gate("--absent-by-design").exits(0);
    }
    let dead = table("item,ann,bob,good,dead", 200, |n| format!("{n},{0},{0},{0},", n % 3));
    OneRule(&dead, AGREES).is_held_only_by("model_skips", "--models good,dead", &["`dead`"]);
}

#[test]
fn a_judge_gains_nothing_when_people_skip_items() {
    let alone = sheet("ann,model", ",1");
    OneRule(&alone, AGREES).is_held_only_by("rater_skips", "", &["Nobody rated 50 items"]);
    OneRule(&alone, AGREES).gate("--absent-by-design").exits(0);
    // At worst the second person would have sided with the first.
    let (blank, worst) = (sheet("ann,bob,model", "1,,2"), sheet("ann,bob,model", "1,1,2"));
    let held = OneRule(&blank, KEEPS_UP).is_held_only_by("rater_skips", "", &[]);
    let scored = OneRule(&worst, KEEPS_UP).gate("").json();
    assert_eq!(held["other_readings"][0]["lower"], scored["rules"][0]["lower"]);
    let unrated = sheet("ann,bob,model", ",,");
    OneRule(&unrated, "metric: model_human_agreement, minimum: 0.6").gate("").exits(0);
    OneRule(&unrated, AGREES).gate("").exits(4);
}

#[test]
fn a_filter_that_keeps_the_items_or_people_that_suit_the_judge_is_doubted() {
    let items = table("item,ann,bob,model,clear", 200, |n| match n % 4 {
        0 => format!("{n},1,1,2,no"),
        label => format!("{n},{label},{label},{label},yes"),
    });
    OneRule(&items, AGREES).is_held_only_by("filter_selective", "--where clear=yes", &["a person"]);
    OneRule(&items, AGREES).gate("--where clear=yes --planned clear").exits(0);
    let people = table("item,rater,label", 200, |n| {
        format!("{n},m,{0}\n{n},ann,{0}\n{n},bob,{1}", n % 3, (n + n % 2) % 3)
    });
    OneRule(&people, AGREES).is_held_only_by(
        "filter_selective",
        "--models m --where rater!=bob",
        &[],
    );
}

#[test]
fn the_report_ranks_the_judges_and_lists_where_they_stand_alone() {
    let folder = Folder::new();
    let rows = "item,ann,bob,weak,strong\n1,a,a,b,a\n2,a,b,c,a\n3,b,b,a,a\n4,c,c,c,c\n5,a,b,c,b\n";
    folder.write("s.csv", rows);
    let command = "report s.csv --raters ann,bob --models weak,strong";
    let report = folder.run(&format!("{command} --json --svg charts")).exits(0).json();
    let first =
        json!({"item": "3", "people": [["b"], ["b"]], "models": {"weak": ["a"], "strong": ["a"]}});
    let alone = report["against_all_people"].as_array().unwrap();
    assert_eq!((&alone[0], alone.len()), (&first, 4));
    assert!(report["answer"].as_str().unwrap().starts_with("The best of 2 models, `strong`"));
    let text = folder.run(command).out;
    for shown in
        [folder.read("charts/judges.svg"), text.split("best to worst").last().unwrap().into()]
    {
        let places = ["(a second person)", "strong", "weak"].map(|name| shown.find(name).unwrap());
        assert!(places.is_sorted(), "{shown}");
    }
    assert_eq!(folder.write("r.json", report.to_string()).run("render r.json").out, text);
    assert!(!text.contains("chao1") && report["metrics"]["chao1"]["estimate"].is_number());
}

#[test]
fn models_that_meet_nobody_get_a_note_and_bad_settings_are_refused() {
    let folder = Folder::new();
    folder.write("s.csv", "item,rater,label,role\n1,ann,a,human\n1,bob,b,\nx1,m,a,\n");
    let run = |flags: &str| folder.run(&format!("report s.csv {flags}"));
    assert!(run("--models M").exits(0).out.contains("models_unscored"));
    run("--models bobb").refuses(&["not a rater", "did you mean `bob`"]);
    run("--models ann").refuses(&["another role"]);
    run("--within 1").refuses(&["whole number", "--scale"]);
    run("--within 1 --scale a,b").refuses(&["would agree"]);
    run("--within 1 --multi-label").refuses(&["no order"]);
    let scores = sheet("ann,model", "1,2");
    let gate = OneRule(&scores, AGREES).gate("--within 1").exits(0).json();
    assert_eq!(gate["declarations"], json!(["--within 1"]));
}

#[test]
fn nested_json_gives_the_measures_of_the_same_rows() {
    let folder = Folder::new();
    let people = json!({"ann": {"q1": 1, "q2": 2, "q3": 3}, "bob": {"q1": 1, "q2": 3, "q3": null}});
    folder.write("people.json", format!("\u{feff}{people:#}").replace('\n', "\r\n"));
    folder.write("llm.json", r#"{"big": {"q1": "1", "q2": 3, "q3": NaN}}"#);
    let rows =
        "ann,q1,1\nann,q2,2\nann,q3,3\nbob,q1,1\nbob,q2,3\nbob,q3,\nbig,q1,1\nbig,q2,3\nbig,q3,";
    folder.write("rows.csv", format!("rater,item,label\n{rows}\n"));
    let metrics = |arguments: &str| -> Value {
        folder.run(&format!("report --json {arguments}")).exits(0).json()["metrics"].clone()
    };
    let expected = metrics("rows.csv --models big");
    assert_eq!(expected["model_human_agreement"]["estimate"], 0.75);
    for models in ["big", "llm", "llm.json"] {
        assert_eq!(metrics(&format!("people.json llm.json --models {models}")), expected);
    }
    folder.write("by-item.json", r#"{"q1": {"ann": 1, "bob": 1}, "q2": {"ann": 2, "bob": 3}}"#);
    let turned = metrics("by-item.json --map item=rater --map rater=item");
    assert_eq!(turned["human_agreement"], expected["human_agreement"]);

    folder.write("twice.json", "{\"ann\": {\n\"q1\": 1,\n\"q1\": 2}}");
    folder.run("report twice.json").refuses(&["line 3", "already rated"]);
    folder.write("pandas.json", r#"{"item": {"0": "a", "1": "a"}, "ann": {"0": "x", "1": "y"}}"#);
    folder.run("report pandas.json").refuses(&["item.0"]);
}
