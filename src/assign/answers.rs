//! The answers that people choose among.

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::Showing;
use super::cases::CaseList;
use crate::base::error::{Error, Result};
use crate::table::{BadRows, listed, quoted};

/// A longer list is no help.
const MOST_ANSWERS: usize = 50;
/// With fewer cases to a label, a list of the labels says much about each case.
const CASES_PER_LABEL: usize = 3;
/// `--show-anyway` knows the list of answers by this name.
pub(super) const LIST_NAME: &str = "answers";

/// The answers to offer. It is empty if people must type theirs.
pub(super) fn offered<'a>(showing: &'a Showing, list: &'a CaseList) -> Result<Vec<&'a str>> {
    let answers = &showing.answers;
    if answers.is_empty() {
        return Ok(labels_in_use(list));
    } else if answers.len() < 2 || answers.iter().any(String::is_empty) {
        return Err(
            Error::new("--answers needs two answers or more").fix("list them with commas between")
        );
    }
    let (known, mut bad) = (HashSet::from_iter(answers.iter().map(|it| &**it)), BadRows::default());
    for column in list.reference.iter().chain(&list.output) {
        for (row, _) in column.filled().filter(|(row, _)| !known.contains(column.text(*row))) {
            bad.add(column.line(row), || {
                let (label, answers) = (quoted(column.text(row)), listed(answers, 12));
                (
                    format!("{label} is not among the answers, which are {answers}"),
                    "add it to --answers, or spell it as there",
                )
            });
        }
    }
    bad.finish(list.table.name())?;
    if is_list_of_references(known.len(), list) && !showing.insists_on(LIST_NAME) {
        return Err(Error::new(
            "the cases have references of their own, so --answers is a list of the right answers",
        )
        .in_file(list.table.name())
        .fix(format!(
            "add at least half as many wrong answers, or leave out --answers so that people type \
             theirs. If the list gives nothing away, add `--show-anyway {LIST_NAME}`"
        )));
    }
    Ok(answers.iter().map(String::as_str).collect())
}

/// The labels of the references and outputs, if they are classes that the cases share. They are
/// sorted, so that their order does not tell which came first.
fn labels_in_use(list: &CaseList) -> Vec<&str> {
    let (cases, mut uses) = (list.table.rows(), BTreeMap::<&str, usize>::new());
    for row in 0..cases {
        let labels = list.reference.iter().chain(&list.output).map(|column| column.text(row));
        let mut labels = Vec::from_iter(labels.filter(|label| !label.is_empty()));
        labels.dedup();
        labels.into_iter().for_each(|label| *uses.entry(label).or_default() += 1);
    }
    let of_one_case = uses.values().filter(|&&uses| uses == 1).count();
    let are_classes = match uses.len() {
        2 => cases > 2,
        labels @ 3..=MOST_ANSWERS => cases >= CASES_PER_LABEL * labels && 3 * of_one_case <= labels,
        _ => false,
    };
    if are_classes { uses.into_keys().collect() } else { Vec::new() }
}

/// Whether nearly every case has a reference of its own, and few of the `answers` are none of those.
fn is_list_of_references(answers: usize, list: &CaseList) -> bool {
    list.reference.as_ref().is_some_and(|column| {
        let references = column.values().iter().filter(|label| !label.is_empty()).count();
        references > 3
            && 4 * references > 3 * column.filled().count()
            && 2 * answers < 3 * references
    })
}
