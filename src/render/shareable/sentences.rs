//! Fixed sentences, in place of those that quote a file.

use indexmap::IndexSet;

use crate::base::wording::thousands;
use crate::engine::{Facts, Report, Ruling, Verdict};
use crate::interval::Interval;
use crate::table::quoted;

/// Each line has the code of a note or a hold, and then its sentence.
pub(in crate::render) const SENTENCES: &str = "\
above_ceiling A model matches the key better than people match each other.
answers_empty Some answers were left empty, and count as missing.
approved_after_edit A wrong proposal was edited and then approved, so its error may have got through.
approximate The interval is approximate, and the rule does not say `allow_approximate: true`.
bar_cannot_fail No value can break this bar, so the rule would pass any file.
between_people Nobody decided both with and without the output.
blocked_order One condition came earlier than the other, so practice can look like a gain.
cases_differ Not everybody had the same cases, so one group may have had easier ones.
column_lacking Some of the files lack a column that others have.
column_left_out A column was left out.
column_unread A column that is not read may hold something that the result depends on.
columns_suspect The results suggest that a column does not mean what it seems to.
condition_absent One of the two conditions has no decision.
costly_review Stopping an error costs more than the error does.
declared_missing Cells with a code that was declared with `--missing` count as missing.
describes_only This figure only describes the file, and cannot decide a rule.
easy_cases_aided People saw the output on easy cases more often than chance explains.
errors_unchecked No approved proposal is marked as wrong, so nobody may have checked them.
exclusive_labels Labels that should exclude each other were given together.
fading_review Overrides and review times both fell, so reviewers may be paying less attention.
file_column The data has a column `file`, so the names of the files are in another.
files_alike Some files are alike in their names or their rows, and may be copies.
filter_after_the_fact Rows were selected on something that may depend on the outcome.
filter_idle A filter finds nothing to drop, so it may be misspelt.
filter_selective A filter or a grouping may select on how things turned out.
groups_apart One group worked earlier than the other, by more than chance explains.
hidden_columns A workbook has hidden columns.
hidden_rows A workbook has hidden rows.
high_override Reviewers override more than 30% of the proposals.
id_spelling Some ids differ only in spelling, and count as two.
idle_gate The file does not show that review lowers the error rate.
ids_folded Ids that are spelled alike were taken as one, and their repeated rows were dropped.
imrmc_layout The file was read in the layout of iMRMC.
index_skipped A first column that only numbers the rows was skipped.
join_unused Some rows of a joined table match no row of the data.
judge_ignores_items A model is not shown to match an item's people better than those of other items.
keep_or_adopt It was declared that people could only keep their answer or adopt the output.
key_blank The key has no label for some items that a model labelled.
label_lists Some labels look like lists of labels.
label_never_right Some answers match no reference, and so always count as wrong.
label_scale A column is not on the scale of the references, so it counts as wrong.
label_spelling Some labels differ only in spelling, and count as different.
lines_skipped Some lines that are not data were skipped.
lone_rows Some decisions have no partner in the other condition.
low_override Reviewers override fewer than 2% of the proposals.
merged_cells A workbook has merged cells.
mixed The study is neither crossed nor before and after.
model_skips A model gave no label to some items.
models_unscored No model shares an item with a person or the key.
nested_json The outer keys of the JSON were read as a column.
not_as_assigned Some decisions depart from what was assigned.
not_as_sealed This departs from what was sealed before the study began.
not_independent People or cases repeat, so the decisions are not independent.
not_returned Some assigned decisions did not come back, and count as missing.
one_condition Some people decided in one condition only.
order_tied The file does not show in which order some reviews of one item came.
order_uneven The order of the conditions is too uneven for an `_in_study` metric.
order_unknown The file does not show in which order people met the conditions.
outlying_label A label looks like a code for no answer.
output_first Some decisions with the output came before the unaided ones on the same case.
output_missing The system's output is unknown for some or all of the decisions.
panel_uneven Some items have more raters than usual, who may have seen only the disputes.
people_by_default Raters who were not named as models count as people.
people_left_out Some people met no right or no wrong output in one condition.
periods People met the two conditions in separate periods.
plan_unrecorded No record shows how the work was dealt.
planted_uneven Planted errors are not spread as the real items are.
prevalence_paradox One label is so common that the sheet says little about the others.
query_rows The rows come from a query.
query_selects The query may leave rows out, and so may have picked them by their results.
rated_in_forms People rated fixed forms, which may bias their AUCs.
rater_skips Some items have fewer raters than usual.
raters_by_column Each further column was read as a rater.
read_as_empty Some cells were read as empty.
read_as_label A word that often means no answer counts as a label.
read_as_missing Some words were read as missing answers.
remarks_skipped What was typed beside the table was skipped.
role_unknown A rater who counts as a person is named like a model or a key.
rows_absent Some decisions seem to have lost their rows.
second_look Part of the change may come from a second look, and not from the output.
second_time Before and after, the second time is extra time on a case that was already read.
sheets_skipped Some sheets of a workbook were not read.
short_rows Some rows ended early, and the cells that they lack were read as empty.
sparse Each case was decided only twice, by two different people.
split_not_random Some cases showed the output far more often than chance allows.
split_uneven The cases that showed the output are too uneven for an `_in_study` metric.
split_unknown Most cases were met only once, so nothing shows that the split was fair.
splits_repeat Too many people saw the output on the same cases, or on the opposite ones.
stray_labels Some decisions have a label that no reference or output uses.
thinking_twice People decided each case twice, so part of the gain may come from thinking twice.
too_few_people Too few people decided both with and without the output.
too_wide The interval is too wide to settle much, so the study needs more people.
totals_row A row that looks like totals was read as data.
triage_unknown The error rates are too low if doubtful items were kept out of the random sample.
uneven_forms People were given fixed forms that differ in their mix of cases.
uneven_workloads People made different numbers of decisions.
units_in_groups The decisions come in groups, and this metric needs them to be independent.
workflow_broken Some decisions depart from the declared workflow.
wrong_design The design of the study does not fit this metric.";

pub(super) fn sentence_of(code: &str) -> String {
    let known = SENTENCES.lines().find_map(|line| line.strip_prefix(code)?.strip_prefix(' '));
    known.map_or_else(|| format!("A check found this: {}.", code.replace('_', " ")), Into::into)
}

/// The number that follows `phrase` in `text`, as it is written.
pub(super) fn count_after<'a>(text: &'a str, phrase: &str) -> Option<&'a str> {
    let word = text.split_once(phrase)?.1.split(' ').next()?;
    word.replace(',', "").parse::<u64>().is_ok().then_some(word)
}

/// Why `rule` has its verdict, from its figures and codes.
pub(super) fn reason(report: &Report, rule: &Ruling) -> String {
    let metric = report.kind().metrics().into_iter().find(|metric| metric.name == rule.metric);
    let interval = rule.lower.zip(rule.upper).map(|(lower, upper)| Interval { lower, upper });
    let holds: IndexSet<_> = rule.held_by.iter().map(|code| sentence_of(code)).collect();
    let mut sentences = Vec::from_iter(holds);
    match metric.zip(interval) {
        _ if !sentences.is_empty() => {}
        None => sentences.push("The file gives no interval for this rule.".into()),
        Some(_) if rule.falls_short() && !rule.terms.is_empty() => {
            sentences.push(
                "The interval would decide, but a second reading of the file falls short.".into(),
            );
        }
        // The first release stored no codes with a rule.
        Some((_, interval)) if rule.bar.judge(interval) != rule.verdict => {
            sentences.push("The interval may not decide this rule; see the notes.".into());
        }
        Some((metric, interval)) => {
            sentences.extend(report.finding(rule));
            sentences.push(rule.bar.explain(metric, interval));
            sentences.extend(qualifications(report, rule));
        }
    }
    let others = rule.other_readings.iter().filter(|it| {
        it.verdict == Verdict::InsufficientEvidence || it.doubts != ["plan_unrecorded"]
    });
    sentences.extend(others.map(|reading| {
        let doubts: Vec<_> = reading.doubts.iter().map(|code| quoted(code)).collect();
        format!("Under the doubt {}, it reads {}.", doubts.join(" with "), reading.verdict.name())
    }));
    sentences.extend(rule.people_planned.map(|people| {
        format!("About {} people in all would settle it, with a chance of 80%.", thousands(people))
    }));
    sentences.join(" ")
}

/// How far an interval that decides can be trusted, and for whom.
fn qualifications(report: &Report, rule: &Ruling) -> impl Iterator<Item = String> {
    const APPROXIMATE: &str = "The interval is approximate, as the rule allows.";
    const LEFT_OUT: &str = "It does not speak for the ";
    const AUDITED: &str = "In the `admission` audit, ";
    let caveat = rule.reason.split_once(&format!("{APPROXIMATE} {AUDITED}"));
    let coverage = caveat.and_then(|(_, rest)| rest.split_once("% of studies."));
    let whom = report.measure(&rule.metric).and_then(|measure| measure.speaks_for.as_ref());
    let sentences = [
        rule.reason.contains(APPROXIMATE).then(|| APPROXIMATE.into()),
        coverage.map(|(figures, _)| format!("{AUDITED}{figures}% of studies.")),
        count_after(&rule.reason, "It leaves out ")
            .map(|count| format!("It leaves out {count} of the decisions, which are missing.")),
        whom.map(|whom| format!("It speaks for {whom}.")),
        count_after(&rule.reason, LEFT_OUT)
            .map(|count| format!("It leaves out {count} of the people.")),
    ];
    sentences.into_iter().flatten()
}

/// The answer of `report`, as far as it gives only figures. It ends where it says that the file
/// cannot show something, since the cause comes next, or where it quotes anything but an arm or a model.
pub(super) fn opening(report: &Report) -> String {
    let mut names: Vec<_> = report.with.iter().chain(&report.without).collect();
    if let Facts::Labels(facts) = &report.facts {
        names.extend(facts.by_model.keys());
    }
    let names: Vec<_> = names.into_iter().map(|name| quoted(name)).collect();
    let (answer, mut at, mut end) = (report.answer.as_str(), 0, 0);
    while let Some(step) = answer[at..].find(['`', '.']) {
        at += step;
        let rest = &answer[at..];
        if let Some(name) = names.iter().find(|name| rest.starts_with(*name)) {
            at += name.len();
        } else if rest.starts_with('`') {
            break;
        } else {
            at += 1;
            if rest == "." || rest.starts_with(". ") {
                end = at;
                if answer[..end].contains(" cannot ") {
                    break;
                }
            }
        }
    }
    let is_explained = end < answer.len() && !report.notes.is_empty();
    format!("{}{}", &answer[..end], if is_explained { " Read this with the notes." } else { "" })
}
