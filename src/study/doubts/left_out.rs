//! People who are left out of a gain on right or wrong outputs, because they met no such case.

use aided_core::{Answer, Condition, Encounter, Output, Tally};

use crate::base::wording::counted;
use crate::measure::{Alternative, Assumption, Doubt, Term};

const CONDITIONS: [Condition; 2] = [Condition::Without, Condition::With];

/// Leaving them out is sound when everybody has as many cases, since chance then chose them. When
/// workloads differ it leaves out the light workers, who may be the ones who are harmed.
pub(crate) fn doubt(tallies: &[Tally]) -> Option<Doubt> {
    let workload =
        |tally: &Tally| CONDITIONS.iter().flat_map(|&it| tally.all_answers(it)).sum::<u32>();
    let first = workload(tallies.first()?);
    if tallies.iter().all(|tally| workload(tally) == first) {
        return None;
    }
    let lacking =
        |output| tallies.iter().filter(|tally| gaps(tally).any(|gap| gap.1 == output)).count();
    let counts = [Output::Right, Output::Wrong].map(lacking);
    let people =
        counts.into_iter().filter(|&people| people < tallies.len()).max().filter(|&it| it > 0)?;
    Some(Doubt {
        code: "people_left_out",
        term: Term::LeftOutByChance,
        alternative: Alternative::Assume(Assumption::LeftOutAreMissing),
        cause: format!(
            "Workloads differ, and {} met no right output or no wrong one in some condition. A gain on \
             those outputs leaves them out, and they may be the ones who are harmed.",
            counted(people as u64, "person", "people")
        ),
        supposing: "the gains of those who are left out count as missing".into(),
        next_step: "If workloads have nothing to do with how people fare, give --absent-by-design."
            .into(),
    })
}

/// Gives each person one missing decision wherever a condition of theirs lacks a kind of output.
pub(crate) fn fill(tallies: &mut [Tally]) {
    for tally in tallies {
        for (condition, output) in gaps(&tally.clone()) {
            let [without, with] = CONDITIONS.map(|it| (it == condition).then_some(Answer::Missing));
            tally.add(Encounter { output, without, with });
        }
    }
}

fn gaps(tally: &Tally) -> impl Iterator<Item = (Condition, Output)> {
    let has_both = CONDITIONS.iter().all(|&condition| tally.all_answers(condition) != [0; 4]);
    let all = CONDITIONS
        .into_iter()
        .flat_map(|condition| [Output::Right, Output::Wrong].map(|it| (condition, it)));
    all.filter(move |&(condition, output)| has_both && tally.answers(condition, output) == [0; 4])
}
