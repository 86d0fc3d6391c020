//! A page's checks as JUnit XML.
//!
//! Every verdict but PASS is a failure, told apart by its `type`: CI shows a skipped test as green.

use std::collections::HashSet;

use askama::Template;

use super::page::{Check, Page};
use crate::base::wording::printable;
use crate::measure::Verdict;

#[derive(Template)]
#[template(path = "junit.xml")]
struct Suite<'a> {
    subject: &'a str,
    class: String,
    /// Each check with its test's name.
    tests: Vec<(String, &'a Check)>,
    failures: usize,
    provisos: &'a [String],
}

/// Whether [`suite`] wrote the file that starts so.
pub(crate) fn is_suite(start: &str) -> bool {
    start.lines().nth(1).is_some_and(|line| line.starts_with("<testsuites name=\"aided\""))
}

pub(crate) fn suite(page: &Page) -> String {
    let page = page.shareable();
    // Jenkins fails a report that has no tests, so a page without checks reports its own verdict.
    let whole = Check {
        id: "verdict".into(),
        statement: "no expectations".into(),
        verdict: page.verdict.unwrap_or(Verdict::InsufficientEvidence),
        reason: page.headline.clone(),
        figure: None,
    };
    let mut checks: Vec<_> = page.checks().collect();
    if checks.is_empty() {
        checks.push(&whole);
    }
    let failures = checks.iter().filter(|check| check.verdict != Verdict::Pass).count();
    let mut taken = HashSet::new();
    let tests = checks.into_iter().map(|check| (distinct(&check.id, &mut taken), check)).collect();
    // Jenkins takes all before the last dot for a package, and shows only the rest as the class.
    let class = format!("aided.{}", printable(&page.subject).replace('.', "_"));
    Suite { subject: &page.subject, class, tests, failures, provisos: &page.provisos }.to_string()
}

/// GitLab keeps only one of the tests that share a name, and could so hide a failure.
fn distinct(id: &str, taken: &mut HashSet<String>) -> String {
    let id = printable(id.trim());
    let (mut name, mut copy) = (id.to_string(), 1);
    while !taken.insert(name.clone()) {
        copy += 1;
        name = format!("{id} ({copy})");
    }
    name
}
