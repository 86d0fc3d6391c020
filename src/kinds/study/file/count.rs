//! From rows to each person's tally, watching for what would make it mislead.

use aided_sim::{Answer, Condition, Encounter, Output, Tally};

use super::Study;
use super::finding::Finding;
use super::labels::{Label, Role, Usage};
use super::layout::{Case, Layout, Meeting, for_each_person};
use super::order::{Blocks, PairOrder};
use super::renumber::Renumber;
use super::rows::Rows;
use super::sample::{Decision, Sample};
use super::split::Splits;
use crate::kinds::study::terms::{Denominator, Design};

/// Makes the studies of one file, reusing its scratch space.
pub(super) struct Counter<'a> {
    rows: &'a Rows,
    cases: Renumber,
    usage: Usage<'a>,
}

impl<'a> Counter<'a> {
    pub(super) fn new(rows: &'a Rows) -> Self {
        let cases = Renumber::new(rows.case.values().len());
        Self { rows, cases, usage: Usage::new(&rows.labels) }
    }

    /// `selection` is what is known about how the sample was chosen.
    pub(super) fn study(&mut self, sample: &Sample, selection: &[Finding]) -> Study {
        let rows = self.rows;
        let layout = Layout::of(rows, sample, &mut self.cases);
        let design = layout.design();
        let ((tallies, repeats), (guards, seconds)) = rayon::join(
            || tallies(rows, sample, &layout, &self.cases, &mut self.usage),
            || (guards(rows, sample, &layout, &self.cases), seconds(rows, sample)),
        );
        let mut findings = design_findings(&layout, design, tallies.len());
        findings.extend(guards);
        findings.extend_from_slice(selection);
        findings.extend(self.usage.take_findings(&rows.table));
        findings.extend(unknown_outputs(&tallies, rows.labels.has_outputs()));
        Study {
            design,
            people: sample
                .people
                .iter()
                .map(|person| rows.person.values().get(person.0).into())
                .collect(),
            tallies,
            cases: layout.cases.len(),
            decisions: sample.decisions.len(),
            seconds,
            reading_notes: rows.notes.clone(),
            findings,
            repeats,
        }
    }
}

fn tallies(
    rows: &Rows,
    sample: &Sample,
    layout: &Layout,
    places: &Renumber,
    usage: &mut Usage<'_>,
) -> (Vec<Tally>, Repeats) {
    // Conditions and answers come in no order that a processor could foresee, so each encounter
    // is worked out as a number, with no branch, and looked up.
    let absent = (layout.design() == Design::BeforeAfter).then_some(Answer::Missing);
    let answer = |index: usize| ANSWERS.get(index).copied().or(absent);
    let kinds: [(Encounter, u8); KINDS] = std::array::from_fn(|kind| {
        let encounter = Encounter {
            output: OUTPUTS[kind / 25],
            without: answer(kind / 5 % 5),
            with: answer(kind % 5),
        };
        (encounter, denominators(encounter))
    });
    let (mut tallies, mut repeats) = (Vec::with_capacity(sample.people.len()), Repeats::default());
    let mut met_cases = vec![0; layout.cases.len()];
    let columns = Role::ALL.map(|role| rows.labels.column(role).codes);
    for_each_person(rows, sample, places, &columns, |meetings| {
        let (mut counts, mut present, mut met) = ([0; KINDS], 0u128, 0);
        for meeting in meetings {
            let kind = kind(meeting, &layout.cases[meeting.case], usage);
            counts[kind] += 1;
            present |= 1 << kind;
            let denominators = kinds[kind].1;
            repeats.people |= met & denominators;
            repeats.cases |= met_cases[meeting.case] & denominators;
            met |= denominators;
            met_cases[meeting.case] |= denominators;
        }
        let mut tally = Tally::default();
        while present != 0 {
            let kind = present.trailing_zeros() as usize;
            tally.add_many(kinds[kind].0, counts[kind]);
            present &= present - 1;
        }
        tallies.push(tally);
    });
    (tallies, repeats)
}

const OUTPUTS: [Output; 3] = [Output::Right, Output::Wrong, Output::Unknown];
const ANSWERS: [Answer; 4] =
    [Answer::Right, Answer::SameError, Answer::OtherError, Answer::Missing];
/// Three outputs, by four answers or no row without the output, by the same with it.
const KINDS: usize = 3 * 5 * 5;

#[inline]
fn kind(meeting: &Meeting, case: &Case, usage: &mut Usage<'_>) -> usize {
    let first = Cells::of(meeting.first, usage);
    let second = meeting.second.map(|second| Cells::of(second, usage));
    let last = second.unwrap_or(first);
    let label = last.output.or_else(|| case.agreed_output().filter(|_| last.side == 0));
    let is_wrong = label.is_some() & (label != last.reference);
    let mut answers = [ANSWERS.len(); 2];
    let mut answer = |cells: Cells| {
        let follows = is_wrong & (cells.decision == label);
        let error = 2 - usize::from(follows) + usize::from(cells.decision.is_none());
        answers[cells.side] = error * usize::from(cells.decision != cells.reference);
    };
    answer(first);
    second.into_iter().for_each(answer);
    25 * (usize::from(is_wrong) + 2 * usize::from(label.is_none())) + 5 * answers[0] + answers[1]
}

/// One decision's labels. A reference is never missing.
#[derive(Clone, Copy)]
struct Cells {
    side: usize,
    decision: Option<Label>,
    reference: Option<Label>,
    output: Option<Label>,
}

impl Cells {
    #[inline(always)]
    fn of(decision: Decision, usage: &mut Usage<'_>) -> Self {
        let (row, side) = (decision.row(), decision.side());
        Self {
            side,
            decision: usage.read([Role::DecisionWithout, Role::DecisionWith][side], row),
            reference: usage.read(Role::Reference, row),
            output: usage.read(Role::Output, row),
        }
    }
}

/// What speaks against the terms of the design.
fn guards(rows: &Rows, sample: &Sample, layout: &Layout, places: &Renumber) -> Vec<Finding> {
    let order = rows.order.as_ref();
    match layout.design() {
        Design::Crossed => {
            let (mut splits, mut blocks) = (Splits::new(&layout.cases), Blocks::default());
            for_each_person(rows, sample, places, &[], |meetings| {
                splits.add(meetings);
                order.into_iter().for_each(|order| blocks.add(meetings, order));
            });
            splits.finding().into_iter().chain(blocks.finding()).collect()
        }
        Design::BeforeAfter => {
            let mut pairs = PairOrder::default();
            for_each_person(rows, sample, places, &[], |meetings| pairs.add(meetings, order));
            pairs.findings(&rows.table).collect()
        }
        Design::BetweenPeople | Design::Sparse | Design::Mixed => Vec::new(),
    }
}

/// The denominators in which some person, or some case, stands twice: a bit for each.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Repeats {
    people: u8,
    cases: u8,
}

impl Repeats {
    pub(super) fn in_denominator(self, denominator: Denominator) -> Option<&'static str> {
        match [self.people, self.cases].map(|bits| bits >> denominator as u8 & 1 == 1) {
            [true, true] => Some("people and cases"),
            [true, false] => Some("people"),
            [false, true] => Some("cases"),
            [false, false] => None,
        }
    }
}

fn denominators(Encounter { output, without, with }: Encounter) -> u8 {
    let bit = |denominator: Denominator, holds: bool| u8::from(holds) << denominator as u8;
    let [right_shown, wrong_shown] =
        [Output::Right, Output::Wrong].map(|kind| with.is_some() & (output == kind));
    let maybe_right = matches!(without, Some(Answer::Right | Answer::Missing));
    let maybe_wrong = without.is_some() & (without != Some(Answer::Right));
    bit(Denominator::With, with.is_some())
        | bit(Denominator::Without, without.is_some())
        | bit(Denominator::RightOutputShown, right_shown)
        | bit(Denominator::WrongOutputShown, wrong_shown)
        | bit(Denominator::FirstWrongOutputRight, right_shown & maybe_wrong)
        | bit(Denominator::FirstRightOutputWrong, wrong_shown & maybe_right)
}

fn design_findings(layout: &Layout, design: Design, people: usize) -> Vec<Finding> {
    let mut findings = Vec::new();
    let lone_rows = layout.meetings - layout.pairs;
    let rows_in = |side: usize| layout.cases.iter().any(|case| case.rows[side] > 0);
    if let Some(absent) = (0..2).find(|&side| !rows_in(side)) {
        return vec![Finding::ConditionAbsent { with: absent == Condition::With as usize }];
    }
    if layout.people_with_both == 1 {
        findings.push(Finding::OnePersonWithBoth);
    }
    match design {
        Design::BetweenPeople if layout.meetings == people * layout.cases.len() => {
            findings.push(Finding::BetweenPeople)
        }
        Design::BetweenPeople => findings.extend([Finding::BetweenPeople, Finding::CasesDiffer]),
        Design::Sparse => findings.push(Finding::Sparse),
        Design::Mixed => {
            findings.push(Finding::Mixed { pairs: layout.pairs, meetings: layout.meetings })
        }
        Design::BeforeAfter if lone_rows > 0 => {
            findings.extend([Finding::ThinkingTwice, Finding::LoneRows(lone_rows)])
        }
        Design::BeforeAfter => findings.push(Finding::ThinkingTwice),
        Design::Crossed => {}
    }
    if design != Design::BetweenPeople && layout.people_with_both < people {
        findings.push(Finding::OneCondition(people - layout.people_with_both));
    }
    findings
}

fn unknown_outputs(tallies: &[Tally], has_column: bool) -> Option<Finding> {
    let [without, with] = [Condition::Without, Condition::With].map(|condition| {
        tallies
            .iter()
            .flat_map(|tally| tally.answers(condition, Output::Unknown))
            .map(u64::from)
            .sum::<u64>()
    });
    (without + with > 0).then_some(Finding::OutputMissing { has_column, without, with })
}

fn seconds(rows: &Rows, sample: &Sample) -> Option<[Vec<f64>; 2]> {
    rows.seconds.iter().flatten().next()?;
    let mut seconds = [Vec::new(), Vec::new()];
    for decision in &sample.decisions {
        let column = rows.seconds[decision.side()].as_ref();
        seconds[decision.side()].push(column.map_or(f64::NAN, |column| column.get(decision.row())));
    }
    seconds.iter().flatten().any(|time| !time.is_nan()).then_some(seconds)
}
