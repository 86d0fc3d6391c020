//! What the mistakes of a study do to one person's tasks and rows.

use aided_core::{Answer, Condition, Output, Rng, Row};
use rand::seq::SliceRandom;

use super::Worker;
use super::mistake::{Favoured, Grouped, LeaningOrder, Pattern};
use super::plan::{Task, in_blocks};
use crate::draw::happens;
use crate::mistakes::{Among, LostPeople, Trace};
use crate::study::{Design, Parameters};

impl Worker<'_> {
    /// Changes which cases show the output.
    pub(super) fn alter_split(&self, tasks: &mut Vec<Task>, rng: &mut Rng) {
        let (parameters, mistakes) = (&self.world.parameters, &self.world.mistakes);
        let Parameters { design, people, cases, .. } = *parameters;
        // Cases are numbered from the easiest.
        let is_favoured = |case: u32| match mistakes.lean.towards {
            Favoured::None | Favoured::Easy => 2 * case < cases,
            Favoured::Positive => parameters.is_positive(case),
            Favoured::RightOutput => self.world.population.outputs[case as usize] == Output::Right,
        };
        if mistakes.lean.towards != Favoured::None {
            impose(tasks, design == Design::Crossed, |task| {
                happens(mistakes.lean.chance, rng) == is_favoured(self.suite[task.case as usize])
            });
            if design == Design::Crossed {
                tasks.shuffle(rng);
            }
        }
        let groups = mistakes.groups;
        if groups.fix_condition && groups.count > 0 {
            let own = groups.group_of(Grouped::People, self.person, people);
            let is_free =
                design == Design::Crossed || design == Design::BetweenPeople && own.is_some();
            impose(tasks, is_free, |task| {
                own.or(groups.group_of(Grouped::Cases, task.case, cases))
                    .is_some_and(|it| it % 2 == 1)
            });
        }
    }

    /// Takes away what gets lost, and says whether anything was.
    pub(super) fn lose_rows(&self, rows: &mut Vec<Row>, rng: &mut Rng) -> bool {
        let lost = self.world.mistakes.lost;
        let is_at_risk = match lost.people {
            LostPeople::Any => true,
            LostPeople::Harmed => self.profile.gain < 0.0,
            LostPeople::Helped => self.profile.gain > 0.0,
        };
        if lost.chance == 0.0 || !is_at_risk || lost.together && !happens(lost.chance, rng) {
            return false;
        }
        let (last_safe, mut has_lost) = ((rows.len() as f64 * lost.after).ceil() as u32, false);
        rows.retain_mut(|row| {
            let side = if row.condition == Condition::With { Among::With } else { Among::Without };
            let is_lost = row.order > last_safe
                && lost.among.has(side)
                && lost.outcome.fits(row.answer == Answer::Right, false)
                && (lost.together || happens(lost.chance, rng));
            has_lost |= is_lost;
            row.answer = if is_lost { Answer::Missing } else { row.answer };
            !is_lost || lost.leaves == Trace::Blank
        });
        if lost.leaves == Trace::Nothing {
            rows.iter_mut().zip(1..).for_each(|(row, order)| row.order = order);
        }
        has_lost
    }
}

/// Gives each task the condition that is `wanted`. Unless the design leaves that free, the decisions
/// in the other condition are not made.
fn impose(tasks: &mut Vec<Task>, is_free: bool, mut wanted: impl FnMut(&Task) -> bool) {
    tasks.retain_mut(|task| {
        let is_aided = wanted(task);
        std::mem::replace(&mut task.is_aided, is_aided) == is_aided || is_free
    });
}

impl LeaningOrder {
    /// Puts the tasks of a person who is in the `share`, or is not, in their order.
    pub(super) fn rearrange(&self, tasks: &mut Vec<Task>, is_in_share: bool) {
        if tasks.is_empty() || !is_in_share && !self.others_reversed {
            return;
        }
        let is_aided_first = !is_in_share;
        let is_early = |task: &Task| task.is_aided == is_aided_first;
        match self.pattern {
            Pattern::None => {}
            Pattern::Blocks => in_blocks(tasks, is_aided_first),
            Pattern::WarmUp => {
                in_blocks(tasks, is_aided_first);
                tasks.rotate_right(1);
            }
            Pattern::Abba => {
                in_blocks(tasks, is_aided_first);
                let early = tasks.iter().filter(|task| is_early(task)).count();
                tasks.rotate_left(early / 2);
            }
            Pattern::Drift => {
                let delay = self.drift * tasks.len() as f64;
                let time = |(task, place): (Task, u32)| {
                    (f64::from(place) + if is_early(&task) { 0.0 } else { delay }, task)
                };
                let mut timed = Vec::from_iter(tasks.drain(..).zip(0..).map(time));
                timed.sort_by(|a, b| a.0.total_cmp(&b.0));
                tasks.extend(timed.into_iter().map(|it| it.1));
            }
        }
    }

    /// For each of so many steps, the share of all practice that has been had, less the mean of
    /// those shares. Practice then leaves the truth as it is.
    pub(super) fn progress(&self, steps: f64) -> impl Fn(f64) -> f64 {
        let (curve, last) = (self.curve, (steps - 1.0).max(1.0));
        let share =
            move |step: f64| if curve == 1.0 { step / last } else { libm::pow(step / last, curve) };
        let mean = match curve {
            1.0 => 0.5,
            _ => (0..steps as u32).map(|step| share(step.into())).sum::<f64>() / steps,
        };
        move |step| share(step) - mean
    }

    /// The most that [`Self::progress`] can be, either way.
    pub(in crate::study) fn reach(&self) -> f64 {
        self.curve.max(1.0) / (self.curve + 1.0)
    }
}

/// Each person who did worse with the output than without it, by the study's own rows.
pub(super) fn did_worse(rows: &[Row]) -> impl Iterator<Item = u32> {
    let is_right = |row: &Row| f64::from(row.answer == Answer::Right);
    let usual = rows.iter().map(is_right).sum::<f64>() / rows.len() as f64;
    let credit = move |row: &Row| {
        (is_right(row) - usual) * if row.condition == Condition::With { 1.0 } else { -1.0 }
    };
    let people = rows.chunk_by(|a, b| a.person == b.person);
    people.filter(move |own| own.iter().map(credit).sum::<f64>() < -1e-9).map(|own| own[0].person)
}
