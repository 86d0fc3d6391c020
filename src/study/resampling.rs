//! New studies from the people and the cases of one study.
//!
//! Its units are numbered through its people, then its cases, and then those of the study that it is
//! set against.

use aided_core::{Answer, Condition, Outcome, Output, Quantity, Records, Rng, StudyClaim};
use rand::RngExt;
use rand::seq::SliceRandom;

use super::analysis::{FromFile, UnreturnedCase};
use super::decisions::{Decision, Decisions};
use super::{Design, Study, entry};
use crate::measure::{Metric, Pick, Placebo, Resampling};
use crate::table::Columns;

/// In the first two extremes the output turns every decision wrong, or right. In the others people
/// adopt it, and were right before, or wrong, which is all that `keep_or_adopt` allows.
const EXTREMES: usize = 4;

fn outcome_and_claim(metric: &Metric) -> Option<(Outcome, StudyClaim)> {
    entry(metric.name).ok()?.quantity.outcome_and_claim()
}

impl Study {
    fn people_and_cases(&self) -> [u32; 2] {
        [self.decisions.people().len() as u32, self.layout.cases.len() as u32]
    }

    /// Adds the decision in this `place` to `to`, as `decision` and at the time of the one in `timed`.
    fn copy(&self, to: &mut Decisions, (place, timed): (usize, usize), decision: Decision) {
        let (from, measured) = (&self.decisions.measurements, &mut to.measurements);
        measured.is_positive.extend(from.is_positive.get(place));
        measured.scores.extend(from.scores.get(place));
        measured.ratings.extend(from.ratings.get(place));
        measured.score_range = from.score_range;
        to.push(decision, self.decisions.position(timed));
    }

    /// As [`Self::copy`], with the result that an extreme gives it. What is missing stays so.
    fn copy_as_extreme(
        &self,
        to: &mut Decisions,
        place: usize,
        decision: Decision,
        extreme: usize,
    ) {
        let is_good = match (decision.is_aided(), extreme) {
            (true, 2..) => decision.output == Output::Right,
            (is_aided, _) => is_aided == (extreme % 2 == 1),
        };
        let answer = match decision.answer {
            Answer::Missing => Answer::Missing,
            _ if is_good => Answer::Right,
            _ => Answer::error_of_two_labels(decision.output),
        };
        self.copy(to, (place, place), Decision { answer, is_stray: false, ..decision });
        let measured = &mut to.measurements;
        if let Some((score, range)) =
            measured.scores.last_mut().filter(|it| !it.is_nan()).zip(measured.score_range)
        {
            *score = if is_good { range.most } else { range.least };
        }
        if let Some(rating) = measured.ratings.last_mut().filter(|it| !it.is_nan()) {
            *rating =
                if measured.is_positive.last() == Some(&is_good) { f64::MAX } else { f64::MIN };
        }
    }
}

impl Resampling for Study {
    fn units(&self, metric: &Metric) -> Vec<Vec<u32>> {
        let ([people, cases], claim) =
            (self.people_and_cases(), outcome_and_claim(metric).map(|it| it.1));
        let in_groups = || {
            let is_gain = claim.is_some_and(|claim| !matches!(claim, StudyClaim::Alone(_)));
            let mut groups = [Vec::new(), Vec::new()];
            for (person, rows) in (0..).zip(self.decisions.people()) {
                groups[usize::from(
                    is_gain && self.design == Design::BetweenPeople && rows.aided() == 0,
                )]
                .push(person);
            }
            groups.into_iter().filter(|group| !group.is_empty())
        };
        let met = (people..).zip(&self.layout.cases).filter(|it| it.1.people > 0).map(|it| it.0);
        let mut units = match claim {
            Some(StudyClaim::InStudy) => return Vec::new(),
            Some(StudyClaim::ForTeam) => vec![met.collect()],
            Some(StudyClaim::InGeneral) => in_groups().chain([met.collect()]).collect(),
            _ => in_groups().collect(),
        };
        let others = self.versus.iter().flat_map(|others| Resampling::units(&**others, metric));
        units.extend(others.map(|list| list.iter().map(|unit| unit + people + cases).collect()));
        units
    }

    fn extremes(&self, metric: &Metric) -> std::ops::Range<usize> {
        let reads = outcome_and_claim(metric).map(|it| it.0.reads());
        match self.from_file.workflow {
            _ if reads == Some(Records::Scores)
                && self.decisions.measurements.score_range.is_none() =>
            {
                0..0
            }
            Some(_) if reads.is_none_or(|it| it == Records::Answers) => 2..EXTREMES,
            _ => 0..EXTREMES,
        }
    }

    fn of_units(&self, picks: &[Pick]) -> Self {
        let [people, cases] = self.people_and_cases();
        let among = |first: u32, count: u32| {
            let own = picks
                .iter()
                .map(|pick| pick.parts())
                .filter(|it| (first..first + count).contains(&it.0));
            let own = Vec::from_iter(own.map(|(unit, extreme)| (unit - first, extreme)));
            if own.is_empty() { (0..count).map(|unit| (unit, None)).collect() } else { own }
        };
        let mut copies = vec![Vec::new(); cases as usize];
        (0..)
            .zip(among(people, cases))
            .for_each(|(new, (old, extreme))| copies[old as usize].push((new, extreme)));
        let (everybody, mut unreturned) = (Vec::from_iter(self.decisions.people()), Vec::new());
        let mut decisions = Decisions::with_capacity(self.rows());
        for (new, (old, extreme)) in among(0, people).into_iter().enumerate() {
            let mut start = everybody[old as usize].start;
            for pair in everybody[old as usize].by_case() {
                for &(case, of_case) in &copies[pair[0].case as usize] {
                    for (place, &decision) in (start..).zip(pair) {
                        let decision = Decision { case, ..decision };
                        match extreme.or(of_case) {
                            Some(extreme) => {
                                self.copy_as_extreme(&mut decisions, place, decision, extreme)
                            }
                            None => self.copy(&mut decisions, (place, place), decision),
                        }
                    }
                }
                start += pair.len();
            }
            decisions.end_person();
            let all = &self.from_file.unreturned;
            let own = all[all.partition_point(|it| it.person < old as usize)..].iter();
            for lost in own.take_while(|it| it.person == old as usize) {
                let copies = copies.get(lost.case as usize).into_iter().flatten();
                unreturned.extend(copies.map(|&(case, _)| UnreturnedCase {
                    person: new,
                    case,
                    ..*lost
                }));
            }
        }
        // It is the same design, so it has the guards of this study.
        let from_file = FromFile {
            unreturned,
            guards: self.guards.clone(),
            is_absence_settled: true,
            ..self.from_file.of_design()
        };
        let of_others = Vec::from_iter(
            picks.iter().filter_map(|it| it.parts().0.checked_sub(people + cases).map(Pick::Unit)),
        );
        let versus = self.versus.as_ref().map(|others| others.of_units(&of_others).into());
        Self { versus, ..Self::simulated(decisions, from_file, false) }
    }

    fn placebo(metric: &Metric) -> Placebo {
        match entry(metric.name).map(|it| (it.quantity, it.quantity.outcome_and_claim())) {
            Ok((_, Some((_, StudyClaim::Alone(_))))) => Placebo::Meaningless,
            Ok((_, Some(_)) | (Quantity::GainWhen(_) | Quantity::ExcessOverReliance, _)) => {
                Placebo::Zero
            }
            _ => Placebo::Meaningless,
        }
    }

    fn dealt_again(&self, rng: &mut Rng, is_guarded: bool) -> Self {
        let mut groups = Vec::from_iter(
            self.decisions.people().filter_map(|it| Some(it.decisions.first()?.condition)),
        );
        groups.shuffle(rng);
        let mut decisions = Decisions::with_capacity(self.rows());
        for person in self.decisions.people() {
            let mut singles = Vec::from_iter(
                person.by_case().filter(|it| it.len() == 1).map(|it| it[0].condition),
            );
            singles.shuffle(rng);
            if self.design == Design::BetweenPeople && !singles.is_empty() {
                groups.pop().into_iter().for_each(|condition| singles.fill(condition));
            }
            let mut start = person.start;
            for pair in person.by_case() {
                // The two decisions of a pair keep their times and conditions, and may change results.
                let turn = usize::from(pair.len() == 2 && rng.random());
                for own in 0..pair.len() {
                    let dealt = if pair.len() == 1 { singles.pop() } else { None };
                    let decision = Decision {
                        condition: dealt.unwrap_or(pair[own].condition),
                        ..pair[own ^ turn]
                    };
                    self.copy(&mut decisions, (start + (own ^ turn), start + own), decision);
                }
                start += pair.len();
            }
            decisions.end_person();
        }
        // Results that have changed places keep to no workflow.
        let from_file = FromFile {
            workflow: None,
            lacking: self.from_file.lacking.clone(),
            ..self.from_file.of_design()
        };
        let versus = self.versus.as_ref().map(|others| others.dealt_again(rng, is_guarded).into());
        Self { versus, ..Self::simulated(decisions, from_file, is_guarded) }
    }

    fn rows(&self) -> usize {
        self.decisions.all().len()
    }

    fn columns(&self) -> Columns {
        let (all, measured) = (self.decisions.all(), &self.decisions.measurements);
        let each = |cell: &dyn Fn(usize, &Decision) -> &'static str| {
            Vec::from_iter(all.iter().enumerate().map(|it| cell(it.0, it.1)))
        };
        let label = |place: usize, is_right: bool| {
            let is_positive = measured
                .is_positive
                .get(place)
                .copied()
                .unwrap_or(all[place].case.is_multiple_of(2));
            if is_positive == is_right { "yes" } else { "no" }
        };
        let people = (1..)
            .zip(self.decisions.people())
            .flat_map(|(number, it): (u32, _)| vec![number; it.decisions.len()]);
        let columns = Columns::new()
            .with("person", people.map(|number| format!("p{number}")))
            .with("case", all.iter().map(|it| format!("c{}", it.case + 1)))
            .with(
                "condition",
                each(&|_, it| if it.condition == Condition::With { "with" } else { "without" }),
            )
            .with(
                "decision",
                each(&|place, it| match (it.answer, it.output) {
                    (Answer::Missing, _) => "",
                    (Answer::OtherError, Output::Wrong) => "other",
                    (answer, _) => label(place, answer == Answer::Right),
                }),
            )
            .with("reference", each(&|place, _| label(place, true)))
            .with(
                "output",
                each(&|place, it| match it.output {
                    Output::Unknown => "",
                    output => label(place, output == Output::Right),
                }),
            );
        let positions =
            Vec::from_iter((0..all.len()).map_while(|place| self.decisions.position(place)));
        let numbers =
            [("order", &positions), ("score", &measured.scores), ("rating", &measured.ratings)];
        numbers.into_iter().filter(|it| !it.1.is_empty()).fold(
            columns,
            |columns, (name, numbers)| {
                let cell = |it: &f64| {
                    if it.is_nan() { String::new() } else { it.clamp(-1e15, 1e15).to_string() }
                };
                columns.with(name, numbers.iter().map(cell))
            },
        )
    }
}

impl FromFile {
    /// What it says of the design and the outcomes, and nothing of any row.
    fn of_design(&self) -> Self {
        Self {
            lacks: self.lacks.clone(),
            planned: self.planned.clone(),
            assigned: self.assigned.clone(),
            is_score_time: self.is_score_time,
            is_score_seconds: self.is_score_seconds,
            lacks_outputs: self.lacks_outputs,
            is_totals: self.is_totals,
            is_declared_crossover: self.is_declared_crossover,
            workflow: self.workflow,
            is_absent_by_design: self.is_absent_by_design,
            aided_chance: self.aided_chance,
            is_absence_settled: self.is_absence_settled,
            ..Self::default()
        }
    }
}
