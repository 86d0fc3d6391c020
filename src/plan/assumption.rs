//! Who the people of a planned study are taken to be.

use aided_core::Records;
use aided_sim::study::{PersonKind, PersonKinds};

use super::Question;
use crate::base::error::{Error, Result};
use crate::base::wording::counted;
use crate::interval::Scale;
use crate::study::{Pilot, StudyDesign};

/// The middles of nine equal slices of a normal distribution, scaled to a variance of 1.
const NORMAL_SLICES: [f64; 9] =
    [-1.7111, -1.0390, -0.6331, -0.3031, 0.0, 0.3031, 0.6331, 1.0390, 1.7111];

/// All that a plan takes for granted. Figures about a score are shares of its `range`.
pub(crate) struct Scenario {
    pub people: People,
    pub missing: f64,
    pub system_accuracy: f64,
    pub prevalence: f64,
    /// The standard deviation of one score around its mean.
    pub noise: f64,
    /// For a score or an AUC, the standard deviation of the gain from case to case.
    pub case_spread: f64,
    pub range: Scale,
    pub pilot: Option<Pilot>,
}

pub(crate) enum People {
    Mix(String, PersonKinds),
    Guess(Guess),
}

/// People whose true gains are roughly normal.
#[derive(Clone, Copy)]
pub(crate) struct Guess {
    pub gain: f64,
    /// The standard deviation of people's true gains.
    pub spread: f64,
    /// Their level without the output.
    pub baseline: f64,
}

impl From<&Pilot> for Guess {
    fn from(pilot: &Pilot) -> Self {
        // Keeps the outermost slice within the range of a gain.
        let spread = pilot.spread.min((1.0 - pilot.gain.abs()) / 1.72);
        Self { gain: pilot.gain, spread, baseline: pilot.baseline }
    }
}

impl People {
    pub(crate) fn of_mix(name: &str) -> Result<Self> {
        let mix = serde_json::from_value(name.into()).map_err(|cause| {
            Error::new(format!("--mix is not valid: {cause}")).fix("use one of those names")
        })?;
        Ok(Self::Mix(name.into(), PersonKinds::Named(mix)))
    }
}

impl Guess {
    fn gains(self) -> [f64; 9] {
        NORMAL_SLICES.map(|slice| self.gain + self.spread * slice)
    }

    /// Somebody whose chance of a right answer moves by `gain`. They adopt the output with the chance
    /// `pull` or as near as there is room for, which makes the gain differ from case to case.
    fn shifted(self, gain: f64, pull: f64, output_accuracy: f64) -> PersonKind {
        // Someone who gains more than the baseline leaves room for must have started lower.
        let skill = self.baseline.clamp((-gain).max(0.0), (1.0 - gain).min(1.0));
        let aided = (skill + gain).clamp(1e-15, 1.0 - 1e-15);
        let follow = pull.min(aided / output_accuracy).min((1.0 - aided) / (1.0 - output_accuracy));
        let fallback =
            ((aided - follow * output_accuracy) / (1.0 - follow)).clamp(1e-15, 1.0 - 1e-15);
        PersonKind {
            share: 1.0 / 9.0,
            skill,
            follow_right: follow,
            follow_wrong: follow,
            complacency: skill - fallback,
        }
    }

    /// Somebody who gains only by adopting the output. The more they gain, the better they tell its
    /// right answers from its wrong ones.
    fn adopting(self, gain: f64, output_accuracy: f64) -> PersonKind {
        let (right, wrong) = (output_accuracy.max(1e-9), (1.0 - output_accuracy).max(1e-9));
        // A gain that the baseline leaves no room for takes another skill, as above.
        let skill = self.baseline.min(1.0 - gain / right).max(-gain / wrong).clamp(0.0, 1.0);
        let discernment =
            ((gain + wrong * skill) / (right * (1.0 - skill) + wrong * skill)).clamp(0.0, 1.0);
        PersonKind {
            share: 1.0 / 9.0,
            skill,
            follow_right: discernment,
            follow_wrong: 1.0 - discernment,
            complacency: 0.0,
        }
    }
}

impl Question {
    /// Whether the answer depends on which cases have a right output. If so, guessed people gain by
    /// adopting the output, as real ones do.
    pub(super) fn turns_on_outputs(self) -> bool {
        let turns = self.design == StudyDesign::BeforeAfter
            || self.is_about_new_cases()
            || self.claim().is_none();
        turns && !self.is_of_numbers()
    }
}

impl Scenario {
    pub(super) fn span(&self) -> f64 {
        self.range.most - self.range.least
    }

    /// Refuses people who could not exist in a study of `question`.
    pub(crate) fn validate(&self, question: Question) -> Result<()> {
        if question.keep_or_adopt && self.missing > 0.0 {
            return Err(Error::new("with `keep_or_adopt`, one missing decision holds the rule")
                .fix("give --missing 0, or leave out --workflow"));
        }
        let People::Guess(guess) = self.people else { return Ok(()) };
        let adopts = question.turns_on_outputs();
        let [least, most] =
            if adopts { [self.system_accuracy - 1.0, self.system_accuracy] } else { [-1.0, 1.0] };
        if guess.gains().iter().all(|gain| (least..=most).contains(gain)) {
            return Ok(());
        }
        let [gain, spread, least, most] =
            [guess.gain, guess.spread, least, most].map(|it| rounded(it * self.span()));
        let error = Error::new(format!(
            "a gain of {gain} with a spread of {spread} takes some people beyond {least} to {most}"
        ));
        Err(match adopts {
            true => error
                .detail(format!(
                    "adopting an output that is right {} of the time cannot move anybody further",
                    percent(self.system_accuracy)
                ))
                .fix("lower --spread, or change --system-accuracy; write 10 points as 0.1"),
            false => error.fix("lower --spread; write 10 points as 0.1"),
        })
    }

    /// `output_accuracy` is the share of right outputs on the cases that the question counts.
    pub(super) fn kinds(&self, question: Question, output_accuracy: f64) -> PersonKinds {
        let guess = match &self.people {
            People::Mix(_, kinds) => return kinds.clone(),
            People::Guess(guess) => *guess,
        };
        // Numbers are simulated with half of the outputs right, so the gain's spread is half the pull.
        let pull =
            if question.is_about_new_cases() { (2.0 * self.case_spread).min(0.99) } else { 0.0 };
        let kind = |gain| match question.turns_on_outputs() {
            true => guess.adopting(gain, output_accuracy),
            false => guess.shifted(gain, pull, output_accuracy),
        };
        PersonKinds::Listed(guess.gains().map(kind).into())
    }

    /// The assumptions, in whole sentences.
    pub(super) fn describe(&self, question: Question, is_by_formula: bool) -> String {
        let (outcome, design) = (question.outcome(), question.design.in_words());
        let amount = |share: f64| match outcome.reads() {
            Records::Scores => rounded(share * self.span()).to_string(),
            _ => format!("{:.1} points", 100.0 * share),
        };
        let people = match self.people {
            People::Mix(ref name, _) => format!("the `{name}` mix of people"),
            People::Guess(Guess { gain, spread, baseline }) => {
                let alone = match (outcome.reads(), outcome.class()) {
                    (Records::Answers, None) => {
                        format!("are right {} of the time", percent(baseline))
                    }
                    (Records::Answers, Some(is_positive)) => {
                        let class = if is_positive { "positive" } else { "negative" };
                        format!("are right on {} of {class} cases", percent(baseline))
                    }
                    (Records::Scores, _) => {
                        format!("score {}", rounded(self.range.least + baseline * self.span()))
                    }
                    (Records::Ratings, _) => format!("have an AUC of {baseline:.2}"),
                };
                let (gain, spread) = (amount(gain), amount(spread));
                format!(
                    "people who {alone} alone, and who gain {gain} on average with a standard deviation of {spread}"
                )
            }
        };
        let mut sentences = vec![format!("This assumes {design}, with {people}.")];
        let mut add =
            |applies: bool, sentence: String| sentences.extend(applies.then_some(sentence));
        let simulated = !is_by_formula;
        add(
            question.keep_or_adopt,
            "People can only keep their answer or adopt the output.".into(),
        );
        add(
            simulated && question.turns_on_outputs(),
            format!("The output is right on {} of cases.", percent(self.system_accuracy)),
        );
        add(
            simulated && outcome.needs_classes(),
            format!("{} of cases are positive.", percent(self.prevalence)),
        );
        add(
            outcome.reads() == Records::Scores,
            format!("Single scores vary with a standard deviation of {}.", amount(self.noise)),
        );
        add(
            simulated && question.is_of_numbers() && question.is_about_new_cases(),
            format!(
                "The gain varies from case to case with a standard deviation of {}.",
                amount(self.case_spread)
            ),
        );
        add(
            simulated && self.missing > 0.0,
            format!("{:.1}% of decisions are missing.", 100.0 * self.missing),
        );
        add(
            is_by_formula,
            "The variances, the design and the mix of cases are those of the pilot.".into(),
        );
        if let Some(Pilot { people, gain, standard_error, doubt, .. }) = &self.pilot {
            sentences.push(format!(
                "That rests on a pilot of {}, whose gain of {} has a standard error of {}, so try a smaller --gain too.",
                counted(*people as u64, "person", "people"),
                amount(*gain),
                amount(*standard_error),
            ));
            sentences.extend(doubt.iter().map(|doubt| {
                format!("The pilot could not decide a rule, so its gain may mislead. {doubt}")
            }));
        }
        sentences.join(" ")
    }
}

fn percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}

/// To four significant digits.
fn rounded(value: f64) -> f64 {
    format!("{value:.3e}").parse().unwrap_or(value)
}
