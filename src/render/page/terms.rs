//! The terms of each rule, in a sentence and as a table.

use indexmap::IndexSet;

use super::Page;
use crate::measure::{Premise, Ruling, StatedTerm, TermState};
use crate::render::outline::Listing;

const KEY: &str = "A term is shown by a record, harmless because another reading of the file gives the same verdict, \
    declared by name, or trusted because no export could show it. A rule with an open term gets no PASS or FAIL.";

fn in_words(term: &str) -> String {
    term.replace('_', " ")
}

/// Such as "Terms: shown (random order); trusted (nobody conferred)."
pub(super) fn briefly(terms: &[StatedTerm]) -> String {
    let mut terms = Vec::from_iter(terms);
    terms.sort_by_key(|term| term.state);
    let part = |alike: &[&StatedTerm]| {
        let names = Vec::from_iter(alike.iter().map(|it| in_words(&it.term)));
        format!("{} ({})", <&str>::from(alike[0].state), names.join(", "))
    };
    format!(
        "Terms: {}.",
        Vec::from_iter(terms.chunk_by(|a, b| a.state == b.state).map(part)).join("; ")
    )
}

pub(super) fn add_table(page: &mut Page, rules: &[Ruling]) {
    let names =
        IndexSet::<_>::from_iter(rules.iter().flat_map(|rule| &rule.terms).map(|it| &*it.term));
    let mut names =
        Vec::from_iter(names.into_iter().map(|name| (name.parse::<Premise>().ok(), name)));
    names.sort();
    let row = |&(premise, name): &(Option<Premise>, &str)| {
        let state = |rule: &Ruling| rule.terms.iter().find(|it| it.term == name).map(|it| it.state);
        let states = rules.iter().map(|rule| state(rule).map_or("", TermState::into).to_owned());
        [premise.map_or_else(|| in_words(name), |it| it.meaning().into())]
            .into_iter()
            .chain(states)
            .collect()
    };
    if !names.is_empty() {
        let header = Vec::from_iter([""].into_iter().chain(rules.iter().map(|rule| &*rule.id)));
        page.heading("Terms").table(Listing::new("", &header, names.iter().map(row))).remark(KEY);
    }
}
