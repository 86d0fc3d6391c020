//! What the design of a study leaves out or mixes up.

use aided_core::{Condition, Output, Tally};

use crate::base::wording::{counted, thousands};
use crate::measure::{Excuse, Guard, Term};
use crate::study::design::Design;
use crate::study::layout::Layout;

pub(super) fn check(layout: &Layout, people: usize) -> Vec<Guard> {
    let rows_in = |side: usize| layout.cases.iter().any(|case| case.rows[side] > 0);
    if let Some((_, side)) = [(0, "without"), (1, "with")].into_iter().find(|it| !rows_in(it.0)) {
        let message = format!(
            "No decision was made {side} the output. Add the other condition's rows to compare the two."
        );
        return vec![Guard::of_lack("condition_absent", message, Term::BothConditions)];
    }
    let (design, mut guards) = (layout.design(), Vec::new());
    if layout.people_with_both == 1 {
        let message = "Only one person decided both with and without the output. Have more people work in both conditions.";
        guards.push(Guard::of_lack("too_few_people", message, Term::SeveralPeople));
    }
    guards.extend(of_design(design, layout));
    if design == Design::BetweenPeople && layout.encounters != people * layout.cases_met().count() {
        let message = "Not everybody had the same cases, so one group may have had easier ones. \
            If chance chose the cases, say `cases_assigned_at_random: true` in a rule on `accuracy_difference_between`.";
        guards.push(
            Guard::new("cases_differ", message, &[Term::AlikeGroups]).unless(Excuse::CasesAtRandom),
        );
    }
    let lone_rows = (layout.encounters - layout.pairs) as u64;
    let needs_pairs =
        design == Design::BeforeAfter || design == Design::Crossover && layout.completes_pairs();
    if needs_pairs && lone_rows > 0 {
        let message = format!(
            "{} no partner in the other condition. Each absent partner counts as a missing decision, unless a crossover has --absent-by-design.",
            counted(lone_rows, "decision has", "decisions have")
        );
        guards.push(Guard::new("lone_rows", message, &[]));
    }
    if design != Design::BetweenPeople && layout.people_with_both < people {
        let message = format!(
            "{} in one condition only, and those who were harmed may be the ones who left. \
             They still count towards the gain, with the other condition as missing. That widens the interval.",
            counted((people - layout.people_with_both) as u64, "person decided", "people decided"),
        );
        guards.push(Guard::new("one_condition", message, &[Term::EverybodyInBoth]));
    }
    guards
}

fn of_design(design: Design, layout: &Layout) -> Option<Guard> {
    Some(match design {
        Design::BetweenPeople => Guard::of_lack(
            "between_people",
            "Nobody decided both with and without the output, so nobody has a gain of their own. \
             If chance chose the groups, use a `_between` metric, such as `accuracy_difference_between`.",
            Term::WithinPeople,
        ),
        Design::Sparse => Guard::new(
            "sparse",
            "Each case was decided only twice, by two different people, so one person's gain depends on which cases the others had. \
             Give everybody the same cases, each person with a random split of their own.",
            &[Term::OneDesign],
        ),
        Design::Mixed => {
            let message = format!(
                "In {} of {} a person decided the case in both conditions, so the study is neither crossed nor before and after. \
                 Have each person decide each case either once or twice, throughout.",
                thousands(layout.pairs as u64),
                counted(layout.encounters as u64, "person-case pair", "person-case pairs"),
            );
            Guard::new("mixed", message, &[Term::OneDesign])
        }
        Design::BeforeAfter | Design::Crossed | Design::Crossover => return None,
    })
}

pub(crate) fn unknown_outputs(tallies: &[Tally], has_column: bool) -> Option<Guard> {
    let [without, with] = [Condition::Without, Condition::With].map(|condition| {
        let answers = tallies.iter().flat_map(|tally| tally.answers(condition, Output::Unknown));
        answers.map(u64::from).sum::<u64>()
    });
    let message = match has_column {
        _ if without + with == 0 => return None,
        false => "The file does not give the system's output, so reliance on it cannot be measured. Add an `output` column, or name one with --map.".into(),
        true => format!(
            "The output is unknown for {} made with it and {} without, so measures that need it leave them out and cannot decide. Fill in the `output` column.",
            counted(with, "decision", "decisions"),
            thousands(without),
        ),
    };
    let term = if with == 0 { Term::HiddenOutputs } else { Term::ShownOutputs };
    Some(Guard::new("output_missing", message, &[term]))
}
