//! A page's checks as JUnit XML.
//!
//! Every verdict but PASS is a failure, told apart by its `type`: CI shows a skipped test as green.

use askama::Template;

use super::page::{Check, Page};
use crate::gate::Verdict;
use crate::wording::printable;

#[derive(Template)]
#[template(path = "junit.xml")]
struct Suite<'a> {
    subject: &'a str,
    checks: Vec<&'a Check>,
    failures: usize,
}

pub(crate) fn suite(page: &Page) -> String {
    let failures = page.checks().filter(|check| check.verdict != Verdict::Pass).count();
    Suite { subject: &page.subject, checks: page.checks().collect(), failures }.to_string()
}
