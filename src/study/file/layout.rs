//! Who met which case in which condition, and the design that this makes.

use super::labels::{Label, Role};
use super::renumber::Renumber;
use super::rows::Rows;
use super::sample::{Decision, Sample};
use crate::study::terms::Design;

/// One person's rows on one case.
#[derive(Clone, Copy)]
pub(super) struct Meeting {
    /// A place in [`Layout::cases`].
    pub case: usize,
    /// By condition.
    pub rows: [Option<usize>; 2],
}

#[derive(Clone, Copy, Default)]
pub(super) struct Case {
    /// By condition.
    pub rows: [u32; 2],
    pub people: u32,
    output: Option<Label>,
    outputs_differ: bool,
}

impl Case {
    pub(super) fn agreed_output(&self) -> Option<Label> {
        self.output.filter(|_| !self.outputs_differ)
    }
}

#[derive(Default)]
pub(super) struct Layout {
    pub cases: Vec<Case>,
    pub meetings: usize,
    pub pairs: usize,
    pub people_with_both: usize,
}

impl Layout {
    pub(super) fn of(rows: &Rows, sample: &Sample, places: &mut Renumber) -> Self {
        places.clear();
        let (mut layout, mut meetings) = (Self::default(), Vec::new());
        for (_, decisions) in sample.people() {
            gather(rows, decisions, places, &mut meetings);
            layout.cases.resize(places.codes().len(), Case::default());
            for meeting in &meetings {
                let case = &mut layout.cases[meeting.case];
                case.people += 1;
                case.rows =
                    [0, 1].map(|side| case.rows[side] + u32::from(meeting.rows[side].is_some()));
                for output in meeting
                    .rows
                    .iter()
                    .flatten()
                    .filter_map(|&row| rows.labels.label(Role::Output, row))
                {
                    case.outputs_differ |= *case.output.get_or_insert(output) != output;
                }
            }
            let with: usize = decisions.iter().map(|decision| decision.side()).sum();
            layout.people_with_both += usize::from(0 < with && with < decisions.len());
            layout.meetings += meetings.len();
            layout.pairs += decisions.len() - meetings.len();
        }
        layout
    }

    pub(super) fn design(&self) -> Design {
        if self.people_with_both == 0 {
            Design::BetweenPeople
        } else if self.cases.iter().all(|case| case.rows == [1, 1] && case.people == 2) {
            Design::Sparse
        } else if 5 * self.pairs >= 4 * self.meetings {
            Design::BeforeAfter
        } else if self.pairs == 0 {
            Design::Crossed
        } else {
            Design::Mixed
        }
    }
}

/// Fills `meetings` from one person's decisions.
pub(super) fn gather(
    rows: &Rows,
    decisions: &[Decision],
    places: &mut Renumber,
    meetings: &mut Vec<Meeting>,
) {
    let cases = rows.case.codes();
    meetings.clear();
    for decision in decisions {
        let (row, case) = (decision.row(), places.of(cases[decision.row()]));
        match meetings.last_mut() {
            Some(last) if last.case == case => last.rows[decision.side()] = Some(row),
            _ => meetings.push(Meeting {
                case,
                rows: [0, 1].map(|side| (side == decision.side()).then_some(row)),
            }),
        }
    }
}
