//! Each guard and doubt of a label sheet: the wrong pass that it alone stops, and what settles it.

use crate::common::{OneRule, assert_near, table};
use serde_json::json;

const PEOPLE: &str = "metric: human_agreement, minimum: 0.85";
const MODEL: &str = "metric: model_f1, minimum: 0.85";

fn label(number: usize) -> &'static str {
    ["a", "b", "c"][number % 3]
}

/// A sheet of 200 items with a column for each of two raters. The second says `odd` on every
/// fourth item, and otherwise agrees.
fn wide(raters: &str, odd: &str) -> String {
    table(&format!("item,{raters}"), 200, |n| {
        format!("{n},{},{}", label(n), if n % 4 == 0 { odd } else { label(n) })
    })
}

#[test]
fn the_labels_that_a_model_did_not_give_go_against_the_bound() {
    let scored_as_wrong = OneRule(&wide("key,model", "z"), MODEL).gate("--raters key,model").json();
    let long = table("item,rater,role,label", 200, |n| {
        let model = if n % 4 == 0 { String::new() } else { format!("\n{n},m,model,{}", label(n)) };
        format!("{n},k,key,{}{model}", label(n))
    });
    for sheet in [wide("key,model", ""), wide("key,model", "NA"), long] {
        let rule = OneRule(&sheet, MODEL);
        let held =
            rule.is_held_only_by("model_skips", "", &["50 of the key's 200", "--absent-by-design"]);
        assert_eq!(held["other_readings"][0]["lower"], scored_as_wrong["rules"][0]["lower"]);
        rule.gate("--absent-by-design").exits(0);
        OneRule(&sheet, "metric: model_f1, minimum: 0.6").gate("").exits(0);
        for metric in ["missed_gate_rate", "false_gate_rate"] {
            let rule = format!("metric: {metric}, maximum: 0.15");
            OneRule(&sheet, &rule).is_held_only_by("model_skips", "--gates a", &[]);
        }
    }
}

#[test]
fn a_model_with_no_labels_is_still_a_model_unless_a_filter_leaves_it_out() {
    let sheet = table("item,rater,role,label,half", 200, |n| {
        let (label, half) = (label(n), n % 2);
        format!("{n},k,key,{label},{half}\n{n},old,model,{label},{half}\n{n},new,model,,{half}")
    });
    OneRule(&sheet, MODEL).is_held_only_by("model_skips", "", &["`new`"]);
    OneRule(&sheet, &format!("{MODEL}, where: [half=1]")).is_held_only_by("model_skips", "", &[]);
    OneRule(&sheet, &format!("{MODEL}, where: [rater!=new]")).gate("--planned rater").exits(0);
    let report = OneRule(&sheet, MODEL).gate("--by half").json();
    let new = &report["by_model"]["new"]["model_f1"];
    assert_eq!([&new["missing"], &new["hold"]["verdict"]], [&json!(200), &json!("MANUAL_REVIEW")]);
    assert!(report["groups"]["1"]["answer"].as_str().unwrap().contains("doubt"));
}

#[test]
fn a_blank_second_run_may_have_differed() {
    let sheet = table("item,rater,role,run,label", 200, |n| {
        format!(
            "{n},m,model,1,{}\n{n},m,model,2,{}",
            label(n),
            if n % 4 == 0 { "" } else { label(n) }
        )
    });
    OneRule(&sheet, "metric: run_stability, minimum: 0.9").is_held_only_by("model_skips", "", &[]);
}

#[test]
fn blank_cells_that_leave_one_person_go_against_the_bound_of_every_agreement() {
    let long = table("item,rater,label", 200, |n| {
        format!("{n},ann,{}\n{n},bob,{}", label(n), if n % 4 == 0 { "" } else { label(n) })
    });
    let coefficients = ["cohen_kappa", "fleiss_kappa", "krippendorff_alpha", "gwet_ac1"];
    let coefficients =
        coefficients.map(|name| format!("metric: {name}, minimum: 0.8, allow_approximate: true"));
    let others =
        [PEOPLE, "metric: human_f1, minimum: 0.85", "metric: verdict_disagreement, maximum: 0.1"];
    for sheet in [wide("ann,bob", ""), long] {
        for rule in coefficients.iter().map(String::as_str).chain(others) {
            OneRule(&sheet, rule).is_held_only_by(
                "rater_skips",
                "--max-raters 2 --gates a",
                &["50 items"],
            );
        }
        OneRule(&sheet, PEOPLE).gate("--absent-by-design").exits(0);
    }
    // Any two of three people are enough.
    let rotating = table("item,a,b,c", 90, |n| format!("{n},{}", ["x,x,", ",y,y", "x,,x"][n % 3]));
    OneRule(&rotating, PEOPLE).gate("").exits(0);
}

#[test]
fn an_item_with_fewer_or_more_people_than_usual_is_read_at_its_worst() {
    let subset = table("item,rater,label", 300, |n| {
        let second = if n % 5 != 0 { String::new() } else { format!("\n{n},bob,{}", label(n)) };
        format!("{n},ann,{}{second}", label(n))
    });
    OneRule(&subset, PEOPLE).is_held_only_by("rater_skips", "", &["240 items"]);
    OneRule(&subset, PEOPLE).gate("--absent-by-design").exits(0);

    // Two people differ on 40% of the items. Only there a third is asked, who sides with one of them.
    let sheet = |has_third: bool| {
        table("item,rater,label", 600, |n| {
            let (own, is_disputed) = (label(n), n % 5 < 2);
            let third =
                if is_disputed && has_third { format!("\n{n},cy,{own}") } else { String::new() };
            format!("{n},ann,{own}\n{n},bob,{}{third}", label(n + usize::from(is_disputed)))
        })
    };
    let rule = "metric: human_agreement, minimum: 0.65";
    let held = OneRule(&sheet(true), rule).is_held_only_by("panel_uneven", "", &["240 items"]);
    let of_two = OneRule(&sheet(false), rule).gate("").json();
    assert_eq!(held["other_readings"][0]["lower"], of_two["rules"][0]["lower"]);
    OneRule(&sheet(true), rule).gate("--planned rater").exits(0);
}

#[test]
fn an_item_whose_key_is_blank_may_have_gone_against_the_model() {
    let scored_as_wrong = OneRule(&wide("model,key", "z"), MODEL).gate("").json();
    let held =
        OneRule(&wide("model,key", ""), MODEL).is_held_only_by("key_blank", "", &["50 items"]);
    assert_eq!(held["other_readings"][0]["lower"], scored_as_wrong["rules"][0]["lower"]);
}

#[test]
fn a_judge_that_gives_every_item_one_label_does_not_pass() {
    let sheet = table("item,ann,bob,model", 400, |n| {
        format!("{n},{0},{0},a", if n % 20 == 0 { "b" } else { "a" })
    });
    let rule = "metric: model_human_agreement, minimum: 0.85";
    OneRule(&sheet, rule).is_held_only_by("judge_ignores_items", "", &["`model`"]);
}

#[test]
fn a_filter_that_keeps_the_agreed_items_holds_until_it_is_planned() {
    let sheet = table("item,ann,bob,adjudicated", 200, |n| {
        format!(
            "{n},{},{}",
            label(n),
            if n % 4 == 0 { "z,yes".into() } else { format!("{},no", label(n)) }
        )
    });
    let (rule, flags) = (OneRule(&sheet, PEOPLE), "--where adjudicated=no");
    rule.is_held_only_by("filter_selective", flags, &["--planned adjudicated", "FAIL"]);
    rule.gate(&format!("{flags} --planned adjudicated")).exits(0);
    OneRule(&sheet, "metric: human_agreement, minimum: 0.5").gate(flags).exits(0);
}

#[test]
fn planning_a_column_lifts_the_guard_on_it_unless_it_holds_labels() {
    let sheet = table("item,rater,label,sure", 200, |n| {
        format!(
            "{n},ann,{},yes\n{n},bob,{}",
            label(n),
            if n % 4 == 0 { "z,no".into() } else { format!("{},yes", label(n)) }
        )
    });
    let rule = OneRule(&sheet, PEOPLE);
    let flags = |more| format!("--absent-by-design {more}");
    rule.is_held_only_by("filter_after_the_fact", &flags("--where sure=yes"), &["--planned sure"]);
    rule.gate(&flags("--where sure=yes --planned sure")).exits(0);
    rule.is_held_only_by("filter_after_the_fact", &flags("--where label!=z --planned label"), &[]);
}

#[test]
fn a_rater_under_two_spellings_is_one_in_both_layouts() {
    let other = |n: usize| label(n + n % 2);
    let long = table("item,rater,label", 200, |n| {
        format!("{n},ann,{0}\n{n},Ann,{0}\n{n},bob,{1}", label(n), other(n))
    });
    let wide = table("item,ann,Ann,bob", 200, |n| format!("{n},{0},{0},{1}", label(n), other(n)));
    for sheet in [long, wide] {
        let rule = OneRule(&sheet, "metric: human_agreement, minimum: 0.55");
        rule.is_held_only_by("id_spelling", "", &["`ann` and `Ann`"]);
        rule.gate("--distinct-ids").exits(0);
        let folded = rule.gate("--fold-ids").exits(3).json();
        assert_near(&folded["rules"][0]["estimate"], 0.5, 1e-12);
        assert_eq!(folded["people"], 2);
    }
    let rule = "metric: human_agreement, minimum: 0.55";
    let twice =
        table("item,ann,bob,ann.1", 200, |n| format!("{n},{0},{1},{0}", label(n), other(n)));
    OneRule(&twice, rule).is_held_only_by("id_spelling", "", &["`ann` and `ann.1`"]);
    OneRule(&twice.replace("bob,ann.1", "ann.1,cy"), rule).gate("").exits(0);
    let copied = table("item,ann,bob", 20, |n| format!("{n},x,x\n0{n},x,x\n00{n},x,x"));
    OneRule(&copied, PEOPLE).is_held_only_by("id_spelling", "", &["item ids"]);
}

#[test]
fn raters_who_are_named_like_a_model_or_a_key_may_be_no_people() {
    let bob = |n: usize| label(n + n % 2);
    let long = |names: [&str; 2]| {
        table("item,rater,label,who", 200, |n| {
            let (own, [key, model]) = (label(n), names);
            format!(
                "{n},ann,{own},human\n{n},bob,{},human\n{n},{key},{own},gold\n{n},{model},{own},llm",
                bob(n)
            )
        })
    };
    let rule = "metric: human_agreement, minimum: 0.6";
    let named = long(["key", "GPT-4"]).replace(",human", ",");
    let named = named.replace(",gold", ",").replace(",llm", ",");
    OneRule(&named, rule).is_held_only_by("role_unknown", "", &["`key`", "--map role=rater"]);
    assert_eq!(OneRule(&named, rule).gate("--map role=rater").json()["models"], 1);
    let unnamed = long(["v1", "v2"]);
    OneRule(&unnamed, rule).is_held_only_by("column_unread", "", &["--map role=who"]);
    let wide = table("item,ann,bob,gold_label,llama3", 200, |n| {
        format!("{n},{0},{1},{0},{0}", label(n), bob(n))
    });
    OneRule(&wide, rule).is_held_only_by("role_unknown", "", &["--raters"]);
    for sheet in [named, unnamed, wide] {
        OneRule(&sheet, rule).gate("--map role=").exits(0);
    }
}

#[test]
fn an_unread_column_of_alike_batches_is_read_as_groups() {
    let sheet = |column: &str, is_wrong: fn(usize) -> bool| {
        table(&format!("item,key,model,{column}"), 400, |n| {
            format!("{n},{},{},b{}", label(n), label(n + usize::from(is_wrong(n))), n / 20)
        })
    };
    let flags = "--raters key,model";
    for column in ["batch", "Lieferung"] {
        let sheet = sheet(column, |n| n < 20);
        let rule = OneRule(&sheet, MODEL);
        let held =
            rule.is_held_only_by("column_unread", flags, &[&format!("--map group={column}")]);
        let grouped = rule.gate(&format!("{flags} --map group={column} --max-group-size 20"));
        assert_eq!(
            held["other_readings"][0]["lower"],
            grouped.exits(3).json()["rules"][0]["lower"]
        );
        rule.gate(&format!("{flags} --map group=")).exits(0);
        OneRule(&sheet, "metric: model_f1, minimum: 0.5").gate(flags).exits(0);
    }
    OneRule(&sheet("batch", |n| n % 20 == 0), MODEL).gate(flags).exits(0);
    let mixed = table("item,key,model,expediente", 410, |n| {
        format!("{n},{},{},e{}", label(n), label(n + usize::from(n % 20 == 0)), n % 20)
    });
    OneRule(&mixed, MODEL).is_held_only_by("column_unread", flags, &[]);
    OneRule(&sheet("topic", |n| n < 20), MODEL).gate(flags).exits(0);
}

#[test]
fn labels_that_may_not_mean_what_they_say_hold_every_rule() {
    let gates = "metric: missed_gate_rate, maximum: 0.1";
    for (odd, code) in [("Legal", "label_spelling"), ("legal;spam", "label_lists")] {
        let sheet = table("item,key,model", 200, |n| match n % 2 {
            0 => format!("{n},legal,legal"),
            _ => format!("{n},{odd},spam"),
        });
        OneRule(&sheet, gates).is_held_only_by(code, "--gates legal", &[]);
    }
    let sheet =
        table("item,ann,bob", 200, |n| format!("{n},{}", if n < 10 { "1,2" } else { "-99,-99" }));
    OneRule(&sheet, PEOPLE).is_held_only_by("outlying_label", "", &["--missing"]);
}

#[test]
fn recoding_applies_once_to_every_label_in_both_layouts_and_in_lists() {
    let long = table("item,rater,label", 60, |n| format!("{n},ann,yes\n{n},bob,Y"));
    let wide = table("item,ann,bob", 60, |n| format!("{n},yes,Y"));
    let lists = table("item,ann,bob", 60, |n| format!("{n},yes;no,no;Y"));
    for (sheet, flags) in [(long, ""), (wide, ""), (lists, "--label-separator ';'")] {
        OneRule(&sheet, PEOPLE).gate(&format!("{flags} --recode Y=yes")).exits(0);
    }
    let swapped = table("item,ann,bob", 60, |n| format!("{n},{}", ["a,b", "b,a"][n % 2]));
    OneRule(&swapped, PEOPLE).gate("--recode a=b --recode b=a").exits(1);
    let unsure = self::wide("ann,bob", "unsure");
    OneRule(&unsure, PEOPLE).is_held_only_by("rater_skips", "--recode unsure=", &[]);
}

/// The note on a filter that keeps the rows whose `part` is `kept`.
fn selective(sheet: &str) -> Option<String> {
    let report = OneRule(sheet, PEOPLE).gate("--where part=kept").json();
    let mut notes = report["notes"].as_array().unwrap().iter();
    notes.find(|note| note["code"] == "filter_selective").map(|note| note["message"].to_string())
}

#[test]
fn a_filter_on_raters_is_doubted_if_it_drops_those_who_disagree() {
    let sheet = |items, others: &dyn Fn(usize) -> String| {
        table("item,rater,label,part", items, |n| {
            format!("{n},ann,{},kept\n{}", label(n), others(n))
        })
    };
    let dissent = sheet(200, &|n| match n % 2 {
        0 => format!("{n},bob,{},kept", label(n)),
        _ => format!("{n},cyd,z,dropped"),
    });
    assert!(selective(&dissent).unwrap().contains("how often people agree"));
    let agreed = sheet(200, &|n| {
        let more = ["cyd", "dee", "eve"].map(|name| format!("\n{n},{name},{},dropped", label(n)));
        format!("{n},bob,{},kept{}", label(n), more[..3 * (n % 2)].concat())
    });
    assert_eq!(selective(&agreed), None);
}

#[test]
fn a_filter_on_items_is_doubted_if_it_drops_those_where_one_of_three_disagrees() {
    let sheet = table("item,ann,bob,cyd,part", 200, |n| {
        let (third, part) = if n % 4 == 0 { ("z", "dropped") } else { (label(n), "kept") };
        format!("{n},{0},{0},{third},{part}", label(n))
    });
    assert!(selective(&sheet).unwrap().contains("how often people agree"));
}

#[test]
fn a_column_that_is_filtered_on_may_be_a_rater_if_it_has_a_few_of_their_labels() {
    for (labels, may_be_rater) in [(3, true), (99, true), (100, false)] {
        let sheet = table("item,ann,bob,cyd", 300, |n| format!("{n},l{0},l{0},l{0}", n % labels));
        let found = OneRule(&sheet, PEOPLE).gate("--where cyd!=l0");
        assert_eq!(found.out.contains("may hold a rater's labels"), may_be_rater, "{labels}");
    }
}

#[test]
fn an_unread_column_of_plain_words_looks_like_batches_only_if_they_are_of_one_size() {
    let sheet = |items| {
        table("item,key,model,origin", items, |n| {
            let origin = char::from(b'g' + (n % 20) as u8);
            format!("{n},{},{},{origin}", label(n), label(n + usize::from(n % 20 == 0)))
        })
    };
    OneRule(&sheet(400), MODEL).is_held_only_by("column_unread", "--raters key,model", &[]);
    OneRule(&sheet(410), MODEL).gate("--raters key,model").exits(0);
}

#[test]
fn one_person_alone_can_neither_dispute_a_key_nor_confirm_it() {
    let sheet = table("item,rater,role,label,part", 400, |n| {
        let (own, part) = (label(n + n / 2 % 2), ["kept", "dropped"][n % 2]);
        let second =
            if n % 2 == 0 { format!("\n{n},bob,human,{own},{part}") } else { String::new() };
        format!("{n},k,key,{},{part}\n{n},ann,human,{own},{part}{second}", label(n))
    });
    assert!(selective(&sheet).unwrap().contains("how many labels are missing"));
}
