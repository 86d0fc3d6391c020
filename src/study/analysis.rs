//! A study with all that follows from its typed table: its design, tallies, guards and doubts.

use std::num::NonZeroU32;
use std::sync::OnceLock;

use aided_core::{Encounter, Outcome, Quantity, Tally};

use super::catalogue::entry_for;
use super::claims::Level;
use super::dealing::Dealing;
use super::decisions::{Decisions, both};
use super::design::Design;
use super::doubts::{AbsentRows, Lacking, StrayLabels};
use super::groups::Grouping;
use super::guards;
use super::layout::Layout;
use super::tallies::{Repeats, tallies};
use super::workflow::Workflow;
use crate::base::line::Line;
use crate::base::note::Note;
use crate::measure::{Declarations, Doubt, Guard};

/// The decisions of a file, of some of its rows, or of a simulation.
#[derive(Clone, Debug)]
pub(crate) struct Study {
    pub(super) decisions: Decisions,
    pub(super) layout: Layout,
    pub(super) design: Design,
    /// One for each person, and so as many as the file has names.
    pub(super) tallies: Vec<Tally>,
    pub(super) guards: Vec<Guard>,
    /// One that is only to be measured has no guards.
    pub(super) is_guarded: bool,
    pub(super) dealing: Dealing,
    pub(super) repeats: Repeats,
    pub(super) absent: AbsentRows,
    pub(super) doubts: Vec<Doubt>,
    pub(super) from_file: FromFile,
    /// For each outcome, each person's level in the two conditions. They are worked out on first use.
    pub(super) levels: [OnceLock<Vec<[Level; 2]>>; Outcome::ALL.len()],
    /// The people whom a rule with `versus` sets these against.
    pub(super) versus: Option<Box<Study>>,
}

/// A case that was assigned and has no row.
#[derive(Clone, Copy, Debug)]
pub(crate) struct UnreturnedCase {
    pub person: usize,
    /// A case that has no row at all is numbered after those of the table.
    pub case: u32,
    /// Unless no row of the case tells it.
    pub is_positive: Option<bool>,
    pub encounter: Encounter,
    pub pair: Option<NonZeroU32>,
}

/// What only the text of a file and its settings can tell. The default suits a simulated study.
#[derive(Clone, Debug, Default)]
pub(crate) struct FromFile {
    /// The name of each person of the table, and then of those who have only `unreturned` cases.
    pub people: Vec<String>,
    pub guards: Vec<Guard>,
    pub notes: Vec<Note>,
    pub lacks_outputs: bool,
    pub strays: Option<StrayLabels>,
    /// What each person lacks in the whole file, where the table is only some of its rows.
    pub lacking: Option<Vec<Lacking>>,
    pub groupings: Vec<Grouping>,
    /// How often a guess is right, where the references tell.
    pub chance_accuracy: Option<f64>,
    pub are_columns_checked: bool,
    pub is_score_time: bool,
    /// Whether that time is known to be in seconds.
    pub is_score_seconds: bool,
    /// In the order of their people.
    pub unreturned: Vec<UnreturnedCase>,
    /// For each outcome that the file cannot give, why not.
    pub lacks: [Option<String>; Outcome::ALL.len()],
    /// The label of the positive class.
    pub positive: Option<String>,
    /// Whether each row is a person's total, with no case.
    pub is_totals: bool,
    pub is_declared_crossover: bool,
    pub workflow: Option<Workflow>,
    pub is_absent_by_design: bool,
    /// The chance with which each case of a crossed study showed the output.
    pub aided_chance: Option<f64>,
    /// For one group of `--by`, the size of them all together.
    pub decisions_of_all_groups: Option<usize>,
    /// Whether a setting says what the absent rows are.
    pub is_absence_settled: bool,
    /// Which of `order` and `condition` were fixed before the work began.
    pub planned: Vec<&'static str>,
    /// Which of them the organiser's sheet shows.
    pub assigned: Vec<&'static str>,
}

impl Study {
    /// `line_of` gives the line of the file on which a decision stands, from its place in the table.
    pub(super) fn new(
        decisions: Decisions,
        from_file: FromFile,
        line_of: impl Fn(usize) -> Line + Send,
    ) -> Self {
        let planned = from_file.planned.clone();
        let run = |decisions: &_, layout: &_| guards::run(decisions, layout, &planned, line_of);
        Self { is_guarded: true, ..Self::guarded_by(decisions, from_file, run) }
    }

    /// A study that was drawn. One that is only to be measured needs no guards, which would take most of the time.
    pub(crate) fn simulated(decisions: Decisions, from_file: FromFile, is_guarded: bool) -> Self {
        match is_guarded {
            // In the file that `simulate` writes, the header is line 1.
            true => Self::new(decisions, from_file, |at| (at as u64 + 2).into()),
            false => {
                let from_file = FromFile { is_absence_settled: true, ..from_file };
                Self::guarded_by(decisions, from_file, |_, _| Vec::new())
            }
        }
    }

    fn guarded_by(
        decisions: Decisions,
        mut from_file: FromFile,
        run: impl FnOnce(&Decisions, &Layout) -> Vec<Guard> + Send,
    ) -> Self {
        let FromFile { is_declared_crossover, is_absent_by_design, .. } = from_file;
        let layout =
            Layout { is_declared_crossover, is_absent_by_design, ..Layout::of(&decisions) };
        let ((tallies, repeats), mut found) = both(
            decisions.all().len(),
            || from_file.tallies(&decisions, &layout),
            || run(&decisions, &layout),
        );
        // A record shows that chance chose each person's cases.
        found.retain(|guard| from_file.assigned.is_empty() || guard.note.code != "cases_differ");
        found.append(&mut from_file.guards);
        if from_file.lacks[Outcome::Accuracy as usize].is_none() {
            found.extend(guards::unknown_outputs(&tallies, !from_file.lacks_outputs));
        }
        let absent = match from_file.is_absence_settled {
            true => AbsentRows::default(),
            false => AbsentRows::shown_by(&decisions, &layout, from_file.lacking.as_deref()),
        };
        let on_labels = from_file.strays.iter().flat_map(|strays| strays.doubts(&decisions));
        let doubts = on_labels.chain(absent.doubt()).collect();
        let (levels, versus, dealing, is_guarded) = Default::default();
        let design = layout.design();
        let mut study = Self {
            decisions,
            layout,
            design,
            tallies,
            guards: found,
            is_guarded,
            dealing,
            repeats,
            absent,
            doubts,
            from_file,
            levels,
            versus,
        };
        study.guards.extend(study.workflow_guard());
        study
    }

    /// Everything that a reader should know: the design and guards first, then how it was read.
    pub(super) fn notes(&self) -> Vec<Note> {
        let on_reading = self.from_file.notes.iter().cloned();
        let in_study = entry_for(Quantity::GainInStudy);
        let on_plan = self.guards_on_plan(in_study, Declarations::default());
        self.guards
            .iter()
            .chain(&on_plan)
            .map(|guard| guard.note.clone())
            .chain(on_reading)
            .collect()
    }
}

impl FromFile {
    /// Each person's tally, with the cases that they did not return.
    pub(super) fn tallies(&self, decisions: &Decisions, layout: &Layout) -> (Vec<Tally>, Repeats) {
        let (mut tallies, repeats) = tallies(decisions, layout);
        tallies.resize(tallies.len().max(self.people.len()), Tally::default());
        self.unreturned.iter().for_each(|lost| tallies[lost.person].add(lost.encounter));
        (tallies, repeats)
    }
}
