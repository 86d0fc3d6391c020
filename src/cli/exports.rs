//! The files that a command can write beside what it prints.
//!
//! Write them before printing, so that a failed write leaves no verdict on standard output.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::base::error::{Error, Result};
use crate::base::files::{Batch, RunFiles};
use crate::render::page::Page;
use crate::render::{chart, junit, markdown};
use crate::table::shell_word;

/// The flags of [`VerdictFiles`], for a flag that excludes them to name.
pub(super) const FLAGS: [&str; 4] = ["html", "svg", "junit", "markdown"];
pub(super) const HEADING: &str = "Further files to write";

/// The command that is running. Inside another program, the process has other arguments than these.
static COMMAND: Mutex<String> = Mutex::new(String::new());

fn command() -> MutexGuard<'static, String> {
    COMMAND.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Keeps the command for the foot of each page. The first of `arguments` is the program's name.
pub(super) fn remember_command(arguments: &[OsString]) {
    let words = arguments.iter().skip(1).map(|word| shell_word(&word.to_string_lossy()));
    *command() = words.fold("aided".into(), |line, word| format!("{line} {word}"));
}

#[derive(clap::Args)]
pub(super) struct PageFiles {
    /// Write a page with charts, as one self-contained file
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write each chart to this folder, as an SVG file
    #[arg(long, value_name = "DIR", help_heading = HEADING, hide_short_help = true)]
    svg: Option<PathBuf>,
}

// For commands that have a verdict: the same, and what CI reads.
#[derive(clap::Args)]
pub(super) struct VerdictFiles {
    #[command(flatten)]
    pages: PageFiles,
    /// Write the verdicts as JUnit XML. Every verdict but PASS is a failure
    #[arg(long, value_name = "FILE", help_heading = HEADING, hide_short_help = true)]
    junit: Option<PathBuf>,
    /// Write a summary in Markdown, as for a CI job
    #[arg(long, value_name = "FILE", help_heading = HEADING, hide_short_help = true)]
    markdown: Option<PathBuf>,
}

impl PageFiles {
    /// These outputs, for the command to add its other files to.
    pub fn run_files(&self) -> RunFiles {
        RunFiles::default().writes("--html", &self.html, Page::is_html).writes_in(
            "--svg",
            self.svg.as_ref(),
            "svg",
        )
    }

    /// Calls `build` only if a file is wanted.
    pub fn write(&self, build: impl FnOnce() -> Result<Page>) -> Result<()> {
        if self.wanted() { self.save(&signed(build()?), Batch::default()) } else { Ok(()) }
    }

    fn wanted(&self) -> bool {
        self.html.is_some() || self.svg.is_some()
    }

    /// Writes these files together with those of `batch`.
    fn save(&self, page: &Page, batch: Batch) -> Result<()> {
        if let Some(path) = &self.html {
            batch.add_bytes(path, page.html())?;
        }
        if let Some(folder) = &self.svg {
            let charts = page.svg_files();
            // Links between the charts themselves can be judged only once their names are known.
            let paths = charts.keys().map(|name| folder.join(name));
            RunFiles::default().writes("--svg", paths, chart::is_svg).refuse_overwrite()?;
            for (name, content) in charts {
                batch.add_bytes(&folder.join(name), content)?;
            }
        }
        batch.replace()
    }
}

impl VerdictFiles {
    /// These outputs, for the command to add its other files to.
    pub fn run_files(&self) -> RunFiles {
        self.pages.run_files().writes("--junit", &self.junit, junit::is_suite).writes(
            "--markdown",
            &self.markdown,
            markdown::is_summary,
        )
    }

    /// Calls `build` only if a file is wanted.
    pub fn write(&self, build: impl FnOnce() -> Result<Page>) -> Result<()> {
        if !self.pages.wanted() && self.junit.is_none() && self.markdown.is_none() {
            return Ok(());
        }
        let page = signed(build()?);
        if self.junit.is_some() && page.verdict.is_none() {
            let fix = "remove --junit, or give the results of `gate` or `audit`";
            return Err(Error::new("there is no verdict to write as JUnit").fix(fix));
        }
        let batch = Batch::default();
        if let Some(path) = &self.junit {
            batch.add_bytes(path, junit::suite(&page))?;
        }
        if let Some(path) = &self.markdown {
            batch.add_bytes(path, markdown::summary(&page))?;
        }
        self.pages.save(&page, batch)
    }
}

/// Adds the version and the command that made the page.
fn signed(mut page: Page) -> Page {
    page.add_version();
    if !page.is_stored {
        page.source("Command", command().as_str());
    }
    page
}
