//! A study with all that follows from its typed table: its design, tallies, findings and doubts.

use aided_sim::study::Row;
use aided_sim::{Encounter, Tally};

use super::decisions::Decisions;
use super::design::Design;
use super::doubts::{AbsentRows, StrayLabels};
use super::guards::{self, Finding};
use super::layout::Layout;
use super::tallies::{Repeats, tallies};
use crate::base::line::Line;
use crate::base::note::Note;
use crate::measure::Doubt;

/// The decisions of a file, of some of its rows, or of a simulation.
#[derive(Clone, Debug)]
pub(crate) struct Study {
    pub(super) decisions: Decisions,
    pub(super) layout: Layout,
    pub(super) design: Design,
    /// One for each person, and so as many as the file has names.
    pub(super) tallies: Vec<Tally>,
    pub(super) findings: Vec<Finding>,
    pub(super) repeats: Repeats,
    pub(super) absent: AbsentRows,
    pub(super) doubts: Vec<Doubt>,
    pub(super) from_file: FromFile,
}

/// What only the text of a file and its settings can tell. The default suits a simulated study.
#[derive(Clone, Debug, Default)]
pub(super) struct FromFile {
    /// The name of each person of the table, and then of those who have only `unreturned` cases.
    pub people: Vec<String>,
    pub findings: Vec<Finding>,
    pub notes: Vec<Note>,
    pub lacks_outputs: bool,
    pub strays: Option<StrayLabels>,
    /// The gaps in each person's order, where a filter has made more of them since.
    pub gaps: Option<Vec<u32>>,
    /// The cases that were assigned and have no row, each with the place of its person.
    pub unreturned: Vec<(usize, Encounter)>,
    /// Whether a setting says what the absent rows are.
    pub is_absence_settled: bool,
    pub is_order_planned: bool,
    pub is_split_planned: bool,
}

impl Study {
    /// `line_of` gives the line of the file on which a decision stands, from its place in the table.
    pub(super) fn new(
        decisions: Decisions,
        mut from_file: FromFile,
        line_of: impl Fn(usize) -> Line,
    ) -> Self {
        let layout = Layout::of(&decisions);
        let (tallies, repeats) = from_file.tallies(&decisions, &layout);
        let mut findings = guards::run(&decisions, &layout, line_of);
        findings.append(&mut from_file.findings);
        findings.extend(guards::unknown_outputs(&tallies, !from_file.lacks_outputs));
        let absent = match from_file.is_absence_settled {
            true => AbsentRows::default(),
            false => AbsentRows::shown_by(&decisions, &layout, from_file.gaps.as_deref()),
        };
        let on_labels = from_file.strays.as_ref().map(|strays| strays.doubt(&decisions));
        let doubts = on_labels.into_iter().chain(absent.doubt()).collect();
        let design = layout.design();
        Self { decisions, layout, design, tallies, findings, repeats, absent, doubts, from_file }
    }

    pub(super) fn simulated(rows: &[Row]) -> Self {
        // In the file that `simulate` writes, the header is line 1.
        Self::new(Decisions::simulated(rows), FromFile::default(), |at| (at as u64 + 2).into())
    }

    /// Everything that a reader should know: the design and guards first, then how it was read.
    pub(super) fn notes(&self) -> Vec<Note> {
        let on_reading = self.from_file.notes.iter().cloned();
        self.findings.iter().map(Finding::note).chain(on_reading).collect()
    }
}

impl FromFile {
    /// Each person's tally, with the cases that they did not return.
    pub(super) fn tallies(&self, decisions: &Decisions, layout: &Layout) -> (Vec<Tally>, Repeats) {
        let (mut tallies, repeats) = tallies(decisions, layout);
        tallies.resize(tallies.len().max(self.people.len()), Tally::default());
        self.unreturned.iter().for_each(|&(person, encounter)| tallies[person].add(encounter));
        (tallies, repeats)
    }
}
