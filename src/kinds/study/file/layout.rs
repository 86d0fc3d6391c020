//! Who met which case in which condition, and the design that this makes.

use super::labels::{Label, Role};
use super::renumber::Renumber;
use super::rows::Rows;
use super::sample::{Decision, Sample, prefetch};
use crate::kinds::study::terms::Design;

/// One person's rows on one case.
#[derive(Clone, Copy)]
pub(super) struct Meeting {
    /// A place in [`Layout::cases`].
    pub case: usize,
    /// The only decision, or of a pair the one without the output.
    pub first: Decision,
    pub second: Option<Decision>,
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
        let (mut layout, codes) = (Self::default(), rows.case.codes());
        let outputs = rows.labels.column(Role::Output);
        for (_, decisions) in sample.people() {
            prefetch(&[codes, outputs.codes], decisions);
            let (mut meetings, mut last) = (0, None);
            for decision in decisions {
                let place = places.of(codes[decision.row()]);
                if place == layout.cases.len() {
                    layout.cases.push(Case::default());
                }
                let (case, is_new) = (&mut layout.cases[place], last.replace(place) != Some(place));
                meetings += usize::from(is_new);
                case.people += u32::from(is_new);
                case.rows[decision.side()] += 1;
                if let Some(output) = outputs.label(decision.row()) {
                    case.outputs_differ |= *case.output.get_or_insert(output) != output;
                }
            }
            let with: usize = decisions.iter().map(|decision| decision.side()).sum();
            layout.people_with_both += usize::from(0 < with && with < decisions.len());
            layout.meetings += meetings;
            layout.pairs += decisions.len() - meetings;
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

/// Calls `visit` with each person's meetings. `places` is as [`Layout::of`] left it, and
/// `columns` are those that `visit` will read.
pub(super) fn for_each_person(
    rows: &Rows,
    sample: &Sample,
    places: &Renumber,
    columns: &[&[u32]],
    mut visit: impl FnMut(&[Meeting]),
) {
    let (codes, mut meetings) = (rows.case.codes(), Vec::<Meeting>::new());
    for (_, decisions) in sample.people() {
        prefetch(&[codes], decisions);
        prefetch(columns, decisions);
        meetings.clear();
        for &decision in decisions {
            let case = places.seen(codes[decision.row()]);
            match meetings.last_mut() {
                Some(last) if last.case == case => last.second = Some(decision),
                _ => meetings.push(Meeting { case, first: decision, second: None }),
            }
        }
        visit(&meetings);
    }
}
