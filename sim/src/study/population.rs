//! The suite of cases, and each sort of person's chances on each case.

use aided_core::{Condition, Invalid, Output};

use super::kinds::PersonKind;
use super::parameters::{Design, Parameters};
use crate::experts::Pool;

/// `spread` splits a kind into 25 equal parts, one for each pair of these steps in skill and in trust.
pub(super) const SPREAD_LEVELS: [f64; 5] = [-1.0, -0.5, 0.0, 0.5, 1.0];

/// The share of people who decide every case under a `workload`.
pub(super) const HEAVY_SHARE: f64 = 0.1;

/// One sort of person on one case.
#[derive(Clone, Copy, Debug)]
pub(super) struct Chances {
    /// Of a right decision without the output.
    pub alone: f64,
    /// Of adopting the output.
    pub follow: f64,
    /// Of a right decision when the output is shown and not adopted.
    pub fallback: f64,
}

impl Chances {
    #[inline]
    pub fn right_with(&self, output: Output) -> f64 {
        // Cases come in a random order, so a branch on the output would often be guessed wrong.
        let adopted = f64::from(u8::from(output == Output::Right)) * self.follow;
        adopted + (1.0 - self.follow) * self.fallback
    }

    pub fn right_in(&self, condition: Condition, output: Output) -> f64 {
        if condition == Condition::With { self.right_with(output) } else { self.alone }
    }

    #[inline]
    pub fn gain(&self, output: Output) -> f64 {
        self.right_with(output) - self.alone
    }
}

/// One sort of person.
pub(super) struct Profile {
    pub share: f64,
    pub cases: Vec<Chances>,
    /// Their expected gain over the whole suite.
    pub gain: f64,
    /// Whether they contradict the output, whatever they answered before.
    pub is_contrary: bool,
}

/// Finitely many profiles on finitely many cases, so that every truth is a finite sum.
pub(super) struct Population {
    /// From the easiest case to the hardest; the wrong outputs come last.
    pub outputs: Vec<Output>,
    pub profiles: Vec<Profile>,
}

impl Population {
    /// Practice moves a chance by at most `reach` times its size.
    pub fn new(parameters: &Parameters, reach: f64) -> Result<Self, Invalid> {
        let mut population = if parameters.kinds.are_experts() {
            Self::of_experts(parameters)?
        } else {
            Self::of_kinds(parameters)
        };
        if parameters.contrary > 0.0 {
            population.add_contrary(parameters.contrary);
        }
        population.leave_room_for(parameters.practice, reach)?;
        Ok(population)
    }

    /// Experts never adopt the output outright: it pulls on their own judgement.
    fn of_experts(parameters: &Parameters) -> Result<Self, Invalid> {
        let usual = Parameters::default();
        if !matches!(parameters.design, Design::Crossed | Design::BetweenPeople | Design::Crossover)
        {
            let cause = "`kinds: experts` has no meaning in this design";
            return Err(Invalid::new(
                "design",
                cause,
                "use `crossed`, `between_people` or `crossover`",
            ));
        }
        for (name, set) in [
            ("system_accuracy", parameters.system_accuracy != usual.system_accuracy),
            ("spread", parameters.spread != usual.spread),
            ("difficulty", parameters.difficulty != usual.difficulty),
            ("practice", parameters.practice != usual.practice),
        ] {
            if set {
                let cause =
                    format!("`{name}` cannot be set: the experts and their cases are fixed");
                return Err(Invalid::new(name, cause, format!("leave `{name}` out")));
            }
        }
        let pool = Pool::generate(parameters.cases as usize);
        let ease: Vec<f64> = (0..pool.output_right.len())
            .map(|case| pool.chances.iter().map(|expert| expert[case].without).sum())
            .collect();
        let mut order: Vec<usize> = (0..ease.len()).collect();
        order.sort_by(|&a, &b| {
            pool.output_right[b].cmp(&pool.output_right[a]).then(ease[b].total_cmp(&ease[a]))
        });
        let output =
            |&case: &usize| if pool.output_right[case] { Output::Right } else { Output::Wrong };
        let outputs: Vec<_> = order.iter().map(output).collect();
        let share = 1.0 / pool.chances.len() as f64;
        let profiles = pool.chances.iter().map(|expert| {
            let cases = order.iter().map(|&case| expert[case]);
            let cases =
                cases.map(|it| Chances { alone: it.without, follow: 0.0, fallback: it.with });
            Profile::new(share, cases.collect(), &outputs)
        });
        Ok(Self { profiles: profiles.collect(), outputs })
    }

    fn of_kinds(parameters: &Parameters) -> Self {
        let right = right_outputs(parameters.system_accuracy, parameters.cases);
        let output = |case| if case < right { Output::Right } else { Output::Wrong };
        let outputs: Vec<_> = (0..parameters.cases).map(output).collect();
        let kinds: Vec<_> =
            parameters.kinds.list().iter().flat_map(|kind| vary(kind, parameters.spread)).collect();
        let total: f64 = kinds.iter().map(|kind| kind.share).sum();
        let profile = |kind: &PersonKind| {
            Profile::new(kind.share / total, chances(kind, &outputs, parameters), &outputs)
        };
        let profiles = kinds.iter().filter(|kind| kind.share > 0.0).map(profile).collect();
        Self { outputs, profiles }
    }

    /// Makes a `share` of each sort of person contradict the output.
    fn add_contrary(&mut self, share: f64) {
        let contrary = |usual: &Profile| {
            let cases = usual.cases.iter().zip(&self.outputs).map(|(case, &output)| Chances {
                follow: 0.0,
                fallback: f64::from(output == Output::Wrong),
                ..*case
            });
            Profile {
                is_contrary: true,
                ..Profile::new(usual.share * share, cases.collect(), &self.outputs)
            }
        };
        let added: Vec<_> = self.profiles.iter().map(contrary).collect();
        self.profiles.iter_mut().for_each(|usual| usual.share *= 1.0 - share);
        self.profiles.extend(added);
        self.profiles.retain(|profile| profile.share > 0.0);
    }

    pub fn shares(&self) -> Vec<f64> {
        self.profiles.iter().map(|profile| profile.share).collect()
    }

    pub fn cases_with(&self, output: Output) -> u32 {
        self.outputs.iter().filter(|&&found| found == output).count() as u32
    }

    /// Refuses a `practice` that would push a chance past 0 or 1, since cutting it off would move the truth.
    fn leave_room_for(&self, practice: f64, reach: f64) -> Result<(), Invalid> {
        let all = self.profiles.iter().flat_map(|profile| &profile.cases);
        let least = all.map(|case| room(case.alone).min(room(case.fallback))).fold(1.0, f64::min);
        if practice > 0.0 && practice * reach > least + 1e-12 {
            let cause = format!("a `practice` of {practice} would push a chance outside 0 to 1");
            return Err(Invalid::new(
                "practice",
                cause,
                format!("use at most {:.3}", least / reach),
            ));
        }
        Ok(())
    }
}

impl Profile {
    fn new(share: f64, cases: Vec<Chances>, outputs: &[Output]) -> Self {
        let gains = cases.iter().zip(outputs).map(|(case, &output)| case.gain(output));
        Self { share, gain: gains.sum::<f64>() / cases.len() as f64, cases, is_contrary: false }
    }
}

/// On how many cases of the suite the output is right.
pub(super) fn right_outputs(system_accuracy: f64, cases: u32) -> u32 {
    (system_accuracy * f64::from(cases)).round() as u32
}

/// How many cases a person decides who is not among the heavy workers.
pub(super) fn light_load(parameters: &Parameters) -> usize {
    let fewest = if parameters.design == Design::Crossed { 2 } else { 1 };
    ((f64::from(parameters.cases) / parameters.workload).round() as usize).max(fewest)
}

fn room(chance: f64) -> f64 {
    chance.min(1.0 - chance)
}

fn vary(kind: &PersonKind, spread: f64) -> Vec<PersonKind> {
    let levels: &[f64] = if spread > 0.0 { &SPREAD_LEVELS } else { &[0.0] };
    let skill_room = room(kind.skill).min(room(kind.skill - kind.complacency));
    let shifted = |skill: f64, trust: f64| PersonKind {
        skill: kind.skill + skill * spread * skill_room,
        follow_right: kind.follow_right + trust * spread * room(kind.follow_right),
        follow_wrong: kind.follow_wrong + trust * spread * room(kind.follow_wrong),
        ..*kind
    };
    levels
        .iter()
        .flat_map(|&skill| levels.iter().map(move |&trust| shifted(skill, trust)))
        .collect()
}

fn chances(kind: &PersonKind, outputs: &[Output], parameters: &Parameters) -> Vec<Chances> {
    let complacency = if parameters.design.has_pairs() { 0.0 } else { kind.complacency };
    let on_case = |(case, &output): (usize, &Output)| {
        let hardness = (2 * case + 1) as f64 / outputs.len() as f64 - 1.0;
        let odds_factor = libm::exp(-parameters.difficulty * hardness);
        let harden = |chance: f64| {
            let chance = chance.clamp(0.0, 1.0);
            if odds_factor == 1.0 {
                chance
            } else {
                chance * odds_factor / (chance * odds_factor + (1.0 - chance))
            }
        };
        let follow = if output == Output::Right { kind.follow_right } else { kind.follow_wrong };
        Chances {
            alone: harden(kind.skill),
            follow: follow.clamp(0.0, 1.0),
            fallback: harden(kind.skill - complacency),
        }
    };
    outputs.iter().enumerate().map(on_case).collect()
}

#[cfg(test)]
mod tests {
    use super::super::{Mix, PersonKinds, Sample, StudyWorld, Truth};
    use super::*;
    use aided_core::{Answer, Condition, Quantity, Seed};

    fn experts() -> Parameters {
        Parameters {
            kinds: PersonKinds::Named(Mix::Experts),
            people: 20_000,
            ..Parameters::default()
        }
    }

    #[test]
    fn a_large_study_of_experts_finds_the_pools_mean_gain() {
        let pool = Pool::generate(30);
        let gains = pool.chances.iter().flatten().map(|case| case.with - case.without);
        let expected = gains.sum::<f64>() / (50.0 * 30.0);
        let world = StudyWorld::new(experts()).unwrap();
        let Some(Truth::Fixed(truth)) = world.truth(Quantity::Gain) else { panic!("no truth") };
        assert!((truth - expected).abs() < 1e-12);

        let mut sample = Sample::default();
        world.sampler(&Seed::new(1)).draw(0, &mut sample);
        let accuracy = |condition: Condition| {
            let right =
                sample.tallies.iter().map(|t| t.all_answers(condition)[Answer::Right as usize]);
            f64::from(right.sum::<u32>()) / (20_000.0 * 15.0)
        };
        assert!((accuracy(Condition::With) - accuracy(Condition::Without) - truth).abs() < 0.005);
    }

    #[test]
    fn experts_refuse_what_cannot_apply_to_them() {
        let refused =
            |parameters| StudyWorld::new(parameters).err().map(|invalid| invalid.parameter);
        assert_eq!(
            refused(Parameters { design: Design::BeforeAfter, ..experts() }),
            Some("design")
        );
        assert_eq!(refused(Parameters { spread: 0.5, ..experts() }), Some("spread"));
        assert_eq!(refused(Parameters { design: Design::BetweenPeople, ..experts() }), None);
    }
}
