//! From rows to each person's tally, watching for what would make it mislead.

use aided_sim::{Answer, Condition, Encounter, Output, Tally};

use super::Study;
use super::finding::Finding;
use super::labels::{Label, Role, Usage};
use super::layout::{Case, Layout, Meeting, gather};
use super::order::{Blocks, PairOrder};
use super::renumber::Renumber;
use super::rows::Rows;
use super::sample::Sample;
use super::split::Splits;
use crate::study::terms::{Denominator, Design};

/// Makes the studies of one file, reusing its scratch space.
pub(super) struct Counter<'a> {
    rows: &'a Rows,
    cases: Renumber,
    spellings: Renumber,
}

impl<'a> Counter<'a> {
    pub(super) fn new(rows: &'a Rows) -> Self {
        let cases = Renumber::new(rows.case.values().len());
        Self { rows, cases, spellings: Renumber::new(rows.labels.spelling_count()) }
    }

    /// `selection` is what is known about how the sample was chosen.
    pub(super) fn study(&mut self, sample: &Sample, selection: &[Finding]) -> Study {
        let rows = self.rows;
        let layout = Layout::of(rows, sample, &mut self.cases);
        let design = layout.design();
        let mut usage = Usage::new(&rows.labels, &mut self.spellings);
        let mut repeats = Repeats::default();
        let mut met_cases = vec![0; layout.cases.len()];
        let mut splits = (design == Design::Crossed).then(|| Splits::new(&layout.cases));
        let (mut pair_order, mut blocks) = (PairOrder::default(), Blocks::default());
        let (mut tallies, mut meetings) = (Vec::with_capacity(sample.people.len()), Vec::new());
        for (_, decisions) in sample.people() {
            gather(rows, decisions, &mut self.cases, &mut meetings);
            let (mut tally, mut met) = (Tally::default(), 0);
            for meeting in &meetings {
                let encounter = encounter(meeting, &layout.cases[meeting.case], design, &mut usage);
                tally.add(encounter);
                let denominators = denominators(encounter);
                repeats.people |= met & denominators;
                repeats.cases |= met_cases[meeting.case] & denominators;
                met |= denominators;
                met_cases[meeting.case] |= denominators;
            }
            tallies.push(tally);
            if let Some(splits) = &mut splits {
                splits.add(&meetings);
                rows.order.iter().for_each(|order| blocks.add(&meetings, order));
            } else if design == Design::BeforeAfter {
                pair_order.add(&meetings, rows.order.as_ref());
            }
        }
        let mut findings = design_findings(&layout, design, tallies.len());
        findings.extend(pair_order.findings(&rows.table));
        findings.extend(splits.iter().flat_map(Splits::findings));
        findings.extend(blocks.finding());
        findings.extend_from_slice(selection);
        findings.extend(usage.findings(&rows.table));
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
            seconds: seconds(rows, sample),
            reading_notes: rows.notes.clone(),
            findings,
            repeats,
        }
    }
}

#[inline]
fn encounter(meeting: &Meeting, case: &Case, design: Design, usage: &mut Usage<'_>) -> Encounter {
    let [without, with] =
        [(0, Role::DecisionWithout), (1, Role::DecisionWith)].map(|(side, decision)| {
            let row = meeting.rows[side]?;
            Some(Cells {
                decision: usage.read(decision, row),
                reference: usage.read(Role::Reference, row),
                output: usage.read(Role::Output, row),
            })
        });
    let (label, reference) = match (with, without) {
        (Some(with), _) => (with.output, with.reference),
        (None, Some(without)) => (without.output.or(case.agreed_output()), without.reference),
        (None, None) => (None, None),
    };
    let output = match label {
        None => Output::Unknown,
        _ if label == reference => Output::Right,
        _ => Output::Wrong,
    };
    let answer = |cells: Option<Cells>| match cells {
        None => (design == Design::BeforeAfter).then_some(Answer::Missing),
        Some(Cells { decision: None, .. }) => Some(Answer::Missing),
        Some(cells) if cells.decision == cells.reference => Some(Answer::Right),
        Some(cells) if cells.decision == label && output == Output::Wrong => {
            Some(Answer::SameError)
        }
        Some(_) => Some(Answer::OtherError),
    };
    Encounter { output, without: answer(without), with: answer(with) }
}

#[derive(Clone, Copy)]
struct Cells {
    decision: Option<Label>,
    reference: Option<Label>,
    output: Option<Label>,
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

#[inline]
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
