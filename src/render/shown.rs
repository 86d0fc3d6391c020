//! What a caller of the library can make of a result.

use super::page::audit::AuditRun;
use super::page::{self, Page};
use super::{junit, markdown};
use crate::engine::{
    AuditResults, Comparison, FileCheck, Plans, Report, RunOptions, Verifications, WorstCase,
};

/// A result that can be shown as its command shows it.
pub trait Shown {
    /// What the command prints, without colours. For `report` and `gate`, this is the text of `--verbose`.
    fn text(&self) -> String;

    /// The page with charts, if the command has one. The page of an audit draws its worst cells
    /// again, with the methods and worlds of `run`.
    fn page(&self, run: &RunOptions) -> Option<ResultPage> {
        let _ = run;
        None
    }
}

/// The page of a result, which can be written in several formats.
pub struct ResultPage(Page);

impl ResultPage {
    fn new(mut page: Page) -> Self {
        page.add_version();
        Self(page)
    }

    /// What `--html` writes.
    pub fn html(&self) -> String {
        self.0.html()
    }

    /// What `--markdown` writes.
    pub fn markdown(&self) -> String {
        markdown::summary(&self.0)
    }

    /// What `--junit` writes, if the result has a verdict.
    pub fn junit(&self) -> Option<String> {
        self.0.verdict.map(|_| junit::suite(&self.0))
    }

    /// The name and the content of each file that `--svg` writes.
    pub fn charts(&self) -> impl Iterator<Item = (String, String)> + use<> {
        self.0.svg_files().into_iter()
    }
}

fn uncoloured(text: &str) -> String {
    anstream::adapter::strip_str(text).to_string()
}

/// What `gate` prints without `--verbose`: the verdict, each rule, and what to do next.
pub fn short_verdict(report: &Report, has_receipt: bool) -> String {
    uncoloured(&page::report::verdict(report, has_receipt))
}

/// What `report` prints without `--verbose`, which has one interval for each gain.
pub fn short_report(report: &Report) -> String {
    uncoloured(&page::report::text(report, false))
}

impl Shown for FileCheck {
    fn text(&self) -> String {
        uncoloured(&page::file_check::text(self))
    }
}

impl Shown for Report {
    fn text(&self) -> String {
        uncoloured(&page::report::text(self, true))
    }

    fn page(&self, _: &RunOptions) -> Option<ResultPage> {
        Some(ResultPage::new(page::report::page(self)))
    }
}

impl Shown for Plans {
    fn text(&self) -> String {
        uncoloured(&page::plan::text(self))
    }

    fn page(&self, _: &RunOptions) -> Option<ResultPage> {
        Some(ResultPage::new(page::plan::page(self)))
    }
}

impl Shown for AuditResults {
    fn text(&self) -> String {
        uncoloured(&page::audit::text(self, None))
    }

    fn page(&self, run: &RunOptions) -> Option<ResultPage> {
        let drawn = AuditRun::new(self, [None, None], &run.registry, run.allow_commands);
        Some(ResultPage::new(page::audit::page(self, &drawn)))
    }
}

impl Shown for Verifications {
    fn text(&self) -> String {
        uncoloured(&page::verification::text(&self.files))
    }
}

impl Shown for WorstCase {
    fn text(&self) -> String {
        uncoloured(&page::worst_case::text(self))
    }
}

impl Shown for Comparison {
    fn text(&self) -> String {
        uncoloured(&page::comparison::text(self))
    }
}
