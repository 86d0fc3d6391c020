//! A study as it is really planned, run and exported: any design, with any plan and any mistake.

mod mistake;
mod plan;
mod slips;

use aided_core::{Answer, Condition, Output, Rng, Row};
use rand::{Rng as _, RngExt};
use rand_distr::{Beta, Exp1};

pub use self::mistake::{Grouped, Mistake, Mistakes};
pub use self::plan::Arrangement;
use self::plan::{Dealer, Task};
use super::population::{Population, Profile};
use super::{Design, DrawnStudy, Parameters, Recruiting, StudyWorld, Suite};
use crate::draw::{Table, Tables, happens};
use aided_core::Records;

pub(super) struct Dealing {
    tables: Tables,
    profile_table: Table,
}

/// One person at work.
struct Worker<'a> {
    world: &'a StudyWorld,
    suite: &'a [u32],
    person: u32,
    profile: &'a Profile,
}

impl Dealing {
    pub fn new(population: &Population) -> Self {
        let mut tables = Tables::default();
        Self { profile_table: tables.weighted(0, &population.shares()), tables }
    }

    pub fn draw(&self, world: &StudyWorld, rng: &mut Rng) -> DrawnStudy {
        let Parameters { design, people, cases, plan, suite, recruiting, .. } = world.parameters;
        let (profiles, Mistakes { ordering, groups, lost, selected, .. }) =
            (&world.population.profiles, &world.mistakes);
        let any_sort = |rng: &mut Rng| self.tables.draw(self.profile_table, rng.next_u32());
        let any_case = |rng: &mut Rng| rng.random_range(0..cases);
        let pattern = |_| if groups.of == Grouped::People { any_sort(rng) } else { any_case(rng) };
        let patterns = Vec::from_iter((0..groups.count).map(pattern));
        let like_group = |group: Option<u32>, rng: &mut Rng| {
            group.filter(|_| happens(groups.alike, rng)).map(|group| patterns[group as usize])
        };
        let case = |place| match suite {
            Suite::Fixed => place,
            Suite::Resampled => like_group(groups.group_of(Grouped::Cases, place, cases), rng)
                .unwrap_or_else(|| any_case(rng)),
        };
        let suite: Vec<u32> = (0..cases).map(case).collect();
        let offset = (recruiting == Recruiting::InProportion).then(|| rng.random::<f64>());
        let (dealer, mut tasks, mut own) = (Dealer::new(plan, cases, rng), Vec::new(), Vec::new());
        let rows = Vec::with_capacity(people as usize * cases as usize);
        let mut study =
            DrawnStudy { rows, people: vec![0.0; profiles.len()], ..DrawnStudy::default() };
        let mut left_of_share = (ordering.share * f64::from(people)).round() as u32;
        for person in 0..people {
            let sort =
                match (like_group(groups.group_of(Grouped::People, person, people), rng), offset) {
                    (Some(sort), _) => sort as usize,
                    (None, None) => any_sort(rng) as usize,
                    (None, Some(offset)) => {
                        sort_at(profiles, (f64::from(person) + offset) / f64::from(people))
                    }
                };
            study.people[sort] += 1.0;
            let worker = Worker { world, suite: &suite, person, profile: &profiles[sort] };
            let is_in_share = rng.random_range(0..people - person) < left_of_share;
            left_of_share -= u32::from(is_in_share);
            dealer.deal(person as usize, design, rng, &mut tasks);
            worker.alter_split(&mut tasks, rng);
            ordering.rearrange(&mut tasks, is_in_share);
            let looks = Looks::of(&tasks, design, cases);
            // Rows that nothing will move or take away go straight to their places.
            let (start, is_final) = (study.rows.len(), looks.0.is_empty() && lost.chance == 0.0);
            let rows = if is_final { &mut study.rows } else { &mut own };
            study.gain_of_these_people +=
                worker.work(&tasks, &looks, rng, rows) / f64::from(people);
            if !is_final {
                study.incomplete.extend(worker.lose_rows(&mut own, rng).then_some(person));
                if matches!(design, Design::BeforeAfter | Design::Crossover) {
                    in_pairs(&mut own, cases);
                }
                study.rows.append(&mut own);
            }
            let rows = study.rows[start..].iter();
            study.numbers.extend(rows.map_while(|row| worker.number(row, &looks, rng)));
        }
        if selected.is_on() {
            let worse = slips::did_worse(&study.rows);
            study.left_out = worse.filter(|_| happens(selected.chance, rng)).collect();
        }
        DrawnStudy { suite, ..study }
    }
}

/// For each case that a person decides twice, whether the second look is the aided one.
struct Looks(Vec<Option<bool>>);

impl Looks {
    fn of(tasks: &[Task], design: Design, cases: u32) -> Self {
        if !matches!(design, Design::BeforeAfter | Design::Crossover) {
            return Self(Vec::new());
        }
        let (mut is_met, mut second) = (vec![false; cases as usize], vec![None; cases as usize]);
        for &Task { case, is_aided, .. } in tasks {
            second[case as usize] =
                std::mem::replace(&mut is_met[case as usize], true).then_some(is_aided);
        }
        Self(second)
    }

    fn is_second(&self, case: u32, is_aided: bool) -> bool {
        self.0.get(case as usize) == Some(&Some(is_aided))
    }
}

/// Sorts one person's rows by case, with the unaided decision first.
fn in_pairs(rows: &mut Vec<Row>, cases: u32) {
    let mut places = vec![[None; 2]; cases as usize];
    rows.drain(..).for_each(|row| places[row.case as usize][row.condition as usize] = Some(row));
    rows.extend(places.as_flattened().iter().flatten());
}

/// The sort of person at a `quantile` of them all.
fn sort_at(profiles: &[Profile], mut quantile: f64) -> usize {
    let reached = profiles.iter().position(|profile| {
        quantile -= profile.share;
        quantile < 0.0
    });
    reached.unwrap_or(profiles.len() - 1)
}

impl Worker<'_> {
    /// Adds the person's decisions to `rows`, and returns their expected gain on the cases that count.
    #[inline(never)]
    fn work(&self, tasks: &[Task], looks: &Looks, rng: &mut Rng, rows: &mut Vec<Row>) -> f64 {
        let Parameters { design, missing, .. } = self.world.parameters;
        // The commonest studies get a copy of the loop with no branch on their settings.
        if matches!(design, Design::Crossed | Design::BetweenPeople) && missing == 0.0 {
            self.work_through::<true>(tasks, looks, rng, rows)
        } else {
            self.work_through::<false>(tasks, looks, rng, rows)
        }
    }

    /// In a plain study, each case is decided once and no answer goes missing.
    #[inline(always)]
    fn work_through<const IS_PLAIN: bool>(
        &self,
        tasks: &[Task],
        looks: &Looks,
        rng: &mut Rng,
        rows: &mut Vec<Row>,
    ) -> f64 {
        let Parameters { design, cases, practice, missing, .. } = self.world.parameters;
        let counted = tasks.iter().filter(|task| !task.is_practice).count() as f64;
        // Before and after, the first answer stands until the person adopts the output.
        let has_firsts = !IS_PLAIN && design == Design::BeforeAfter;
        let mut firsts = vec![None; if has_firsts { cases as usize } else { 0 }];
        let (mut step, mut gain) = (0.0, 0.0);
        let Mistakes { ordering, second_look, .. } = &self.world.mistakes;
        let progress = ordering.progress(counted);
        let (of_cases, outputs) = (&self.profile.cases[..], &self.world.population.outputs[..]);
        for (place, &Task { case, is_aided, is_practice }) in tasks.iter().enumerate() {
            let met = self.suite[case as usize] as usize;
            let (chances, output) = (of_cases[met], outputs[met]);
            // Whether the answer is right is asked last, since no processor can guess that.
            let mended = |is_right: bool, rng: &mut Rng| {
                let may_mend =
                    !IS_PLAIN && second_look.mends > 0.0 && looks.is_second(case, is_aided);
                if may_mend { is_right || happens(second_look.mends, rng) } else { is_right }
            };
            let (mut alone, mut aided) = (chances.alone, chances.right_with(output));
            if is_practice {
                (alone, aided) = (0.5, 0.5);
            } else if practice != 0.0 {
                let learned = practice * progress(step);
                (alone, aided) = (alone + learned, aided + (1.0 - chances.follow) * learned);
            }
            let is_right = match firsts
                .get_mut(case as usize)
                .filter(|_| has_firsts && !(is_aided && self.profile.is_contrary))
            {
                Some(first) => {
                    let first = *first.get_or_insert_with(|| happens(alone, rng));
                    if is_aided && happens(chances.follow, rng) {
                        output == Output::Right
                    } else {
                        mended(first, rng)
                    }
                }
                None => mended(happens([alone, aided][usize::from(is_aided)], rng), rng),
            };
            if !is_practice {
                (step, gain) = (step + 1.0, gain + chances.gain(output));
            }
            let made = [Answer::error_of_two_labels(output), Answer::Right][usize::from(is_right)];
            let answer = if !IS_PLAIN && missing > 0.0 && happens(missing, rng) {
                Answer::Missing
            } else {
                made
            };
            let condition = [Condition::Without, Condition::With][usize::from(is_aided)];
            rows.push(Row {
                person: self.person,
                case,
                condition,
                output,
                answer,
                order: place as u32 + 1,
                seconds: None,
                is_practice,
            });
        }
        gain / counted.max(1.0)
    }

    /// The score or the rating of a decision, if the study records one.
    fn number(&self, row: &Row, looks: &Looks, rng: &mut Rng) -> Option<f64> {
        let (parameters, case) = (&self.world.parameters, self.suite[row.case as usize]);
        let level = self.profile.cases[case as usize].right_in(row.condition, row.output);
        let level = level.clamp(1e-9, 1.0 - 1e-9);
        let number = match parameters.records {
            Records::Answers => return None,
            Records::Scores => {
                // Near an end of the range there is no room for so much noise, and scores pile up there.
                let size =
                    (level * (1.0 - level) / (parameters.noise * parameters.noise) - 1.0).max(0.1);
                let score = Beta::new(size * level, size * (1.0 - level))
                    .map_or(level, |law| rng.sample(law));
                let is_second = looks.is_second(row.case, row.condition == Condition::With);
                score * if is_second { 1.0 - self.world.mistakes.second_look.saves } else { 1.0 }
            }
            // Exponential ratings are the model of Hanley and McNeil (1982).
            Records::Ratings => {
                let mean = if parameters.is_positive(case) { level / (1.0 - level) } else { 1.0 };
                mean * rng.sample::<f64, _>(Exp1)
            }
        };
        Some(if row.answer == Answer::Missing { f64::NAN } else { number })
    }
}

#[cfg(test)]
mod tests;
