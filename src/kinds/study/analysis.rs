//! A study with all that follows from its typed table: its design, tallies and findings.

use aided_sim::Tally;

use super::decisions::Decisions;
use super::guards::{self, Finding};
use super::layout::Layout;
use super::tallies::{Repeats, tallies};
use super::terms::Design;
use crate::base::note::Note;

/// The decisions of a file, of some of its rows, or of a simulation.
#[derive(Clone, Debug)]
pub(crate) struct Study {
    pub(super) decisions: Decisions,
    pub(super) design: Design,
    /// The name of each person, in the order of the table.
    pub(super) people: Vec<String>,
    /// One for each person.
    pub(super) tallies: Vec<Tally>,
    pub(super) cases: usize,
    pub(super) notes_on_reading: Vec<Note>,
    pub(super) findings: Vec<Finding>,
    pub(super) repeats: Repeats,
}

/// What only the text of a file can tell.
pub(super) struct FromFile {
    pub people: Vec<String>,
    pub findings: Vec<Finding>,
    pub notes: Vec<Note>,
    pub has_outputs: bool,
}

impl Study {
    /// `line_of` gives the line of the file on which a decision stands, from its place in the table.
    pub(super) fn new(
        decisions: Decisions,
        from_file: FromFile,
        line_of: impl Fn(usize) -> u64 + Send,
    ) -> Self {
        let layout = Layout::of(&decisions);
        let ((tallies, repeats), mut findings) = rayon::join(
            || tallies(&decisions, &layout),
            || guards::run(&decisions, &layout, line_of),
        );
        findings.extend(from_file.findings);
        findings.extend(guards::unknown_outputs(&tallies, from_file.has_outputs));
        Self {
            decisions,
            design: layout.design(),
            people: from_file.people,
            tallies,
            cases: layout.cases_met().count(),
            notes_on_reading: from_file.notes,
            findings,
            repeats,
        }
    }

    /// Everything that a reader should know: the design and guards first, then how it was read.
    pub(super) fn notes(&self) -> Vec<Note> {
        let on_reading = self.notes_on_reading.iter().cloned();
        self.findings.iter().map(Finding::note).chain(on_reading).collect()
    }
}
