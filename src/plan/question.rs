//! What a planned study is to show: a metric, in a design.

use aided_core::{Outcome, Records, StudyClaim};

use crate::base::error::{Error, Result};
use crate::interval::Method;
use crate::measure::Decides;
use crate::study::{CATALOGUE, Design, Entry, StudyDesign, entry, entry_of, workflow_serves};

const DESIGNS: [StudyDesign; 4] = [
    StudyDesign::Crossed,
    StudyDesign::BeforeAfter,
    StudyDesign::BetweenPeople,
    StudyDesign::Crossover,
];

#[derive(Clone, Copy)]
pub(crate) struct Question {
    pub entry: &'static Entry,
    pub design: StudyDesign,
    pub keep_or_adopt: bool,
}

impl Question {
    /// Where the metric or the design is not given, it takes the one that suits the other.
    pub(crate) fn new(
        metric: Option<&str>,
        design: Option<StudyDesign>,
        keep_or_adopt: bool,
    ) -> Result<Self> {
        let are_apart = design == Some(StudyDesign::BetweenPeople);
        let usual = if are_apart { "accuracy_difference_between" } else { "accuracy_difference" };
        let entry = entry(metric.unwrap_or(usual))?;
        if !matches!(entry.metric.decides, Decides::Yes | Decides::IfAllowed) {
            return Err(Error::new(format!(
                "`{}` cannot decide a rule in such a study",
                entry.metric.name
            ))
            .fix("plan for a metric that ends in `_difference` or `_per_person`"));
        }
        let suits =
            |design: &StudyDesign| Self { entry, design: *design, keep_or_adopt }.is_measurable();
        let implied = keep_or_adopt.then_some(StudyDesign::BeforeAfter);
        let design = design.or(implied).or(DESIGNS.into_iter().find(suits)).unwrap_or_default();
        let question = Self { entry, design, keep_or_adopt };
        question.validate().map(|()| question)
    }

    fn validate(self) -> Result<()> {
        let name = self.entry.metric.name;
        if self.keep_or_adopt
            && !(self.design == StudyDesign::BeforeAfter && workflow_serves(self.entry.quantity))
        {
            return Err(Error::new(format!("`keep_or_adopt` does not serve `{name}` in {}", self.design.in_words()))
                .fix("leave out --workflow, or use --design before_after with `accuracy_difference`, `sensitivity_difference` or `specificity_difference`"));
        }
        if self.is_measurable() {
            return Ok(());
        }
        let designs = DESIGNS.into_iter().filter(|&design| Self { design, ..self }.is_measurable());
        let designs: Vec<_> = designs.map(|design| format!("--design {design}")).collect();
        let is_alike = |other: Self| {
            other.outcome() == self.outcome() && other.entry.metric.name.contains("_difference")
        };
        let metrics = CATALOGUE.iter().map(|entry| Self { entry, ..self });
        let metrics = metrics.filter(|&other| is_alike(other) && other.is_measurable());
        let metrics: Vec<_> =
            metrics.map(|other| format!("--metric {}", other.entry.metric.name)).collect();
        Err(Error::new(format!("`{name}` cannot be planned for {}", self.design.in_words())).fix(
            format!(
                "use {}, or keep the design and use {}",
                designs.join(" or "),
                metrics.join(" or ")
            ),
        ))
    }

    fn is_measurable(self) -> bool {
        // No world has both a crossover and the truths of reliance.
        let has_truth = self.claim().is_some() || self.design != StudyDesign::Crossover;
        has_truth && Design::from(self.design).misfit(&self.entry.metric).is_none()
    }

    /// The measures of reliance count right and wrong answers, as accuracy does.
    pub(crate) fn outcome(self) -> Outcome {
        self.entry.quantity.outcome_and_claim().map_or(Outcome::Accuracy, |pair| pair.0)
    }

    pub(crate) fn claim(self) -> Option<StudyClaim> {
        self.entry.quantity.outcome_and_claim().map(|pair| pair.1)
    }

    /// Whether the outcome is a score or a rating, and not a right or wrong answer.
    pub(crate) fn is_of_numbers(self) -> bool {
        self.outcome().reads() != Records::Answers
    }

    pub(super) fn is_about_new_cases(self) -> bool {
        matches!(self.claim(), Some(StudyClaim::ForTeam | StudyClaim::InGeneral))
    }

    /// The methods that apply in this design, the ones with a guarantee first.
    pub(crate) fn methods(self) -> Vec<Method> {
        let mut methods = self.entry.metric.offered();
        methods.retain(|&method| {
            method != Method::TwoWay || self.design != StudyDesign::BetweenPeople
        });
        methods
    }

    /// Other questions about the same outcome that take fewer people, each with its best method.
    pub(super) fn others(self) -> Vec<(Self, Method)> {
        use StudyDesign::*;
        let candidates = [
            (StudyClaim::ForTeam, BeforeAfter, false, Method::Bold),
            (StudyClaim::ForTeam, Crossed, false, Method::Betting),
            (StudyClaim::InStudy, Crossed, false, Method::Tuned),
            (StudyClaim::OverPeople, BeforeAfter, true, Method::Gaffke),
            (StudyClaim::OverPeople, BeforeAfter, false, Method::Gaffke),
        ];
        let other = |(claim, design, keep_or_adopt, method)| {
            let other = Self { entry: entry_of(self.outcome(), claim)?, design, keep_or_adopt };
            let is_new = other.flags() != self.flags();
            (is_new && other.validate().is_ok()).then_some((other, method))
        };
        let is_gain = self.claim().is_some_and(|claim| !matches!(claim, StudyClaim::Alone(_)));
        candidates.into_iter().filter(|_| is_gain).filter_map(other).collect()
    }

    /// The flags of `plan` that ask it.
    pub(super) fn flags(self) -> String {
        let workflow = if self.keep_or_adopt { " --workflow keep_or_adopt" } else { "" };
        format!("--metric {} --design {}{workflow}", self.entry.metric.name, self.design)
    }
}
