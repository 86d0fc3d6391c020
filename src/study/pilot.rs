//! What a pilot study suggests about the people of the next one.

use aided_core::{Answer, Condition, Outcome, Output, Rate, Records, StudyClaim, Tally};

use super::catalogue::entry_of;
use super::counts::Count;
use super::design::Design;
use super::{Study, StudyDesign};
use crate::base::error::{Error, Result};
use crate::interval::obuchowski_rockette::VarianceParts;

/// A score's figures are shares of its range.
pub(crate) struct Pilot {
    pub people: usize,
    pub gain: f64,
    pub standard_error: f64,
    /// The standard deviation of true gains: that of the observed ones, less the luck of the cases.
    pub spread: f64,
    pub baseline: f64,
    pub missing: f64,
    pub system_accuracy: Option<f64>,
    pub prevalence: Option<f64>,
    /// It is `None` for a design that no plan has.
    pub design: Option<StudyDesign>,
    /// It is `None` for a pilot of accuracy that is too small to show them.
    pub parts: Option<VarianceParts>,
    /// Why the pilot could not decide a rule on the gain.
    pub doubt: Option<String>,
}

/// The people that a pilot counts, and their baseline, gain, standard error and spread.
type Gains = (usize, [f64; 4]);

impl Study {
    /// The design, the people and the cases for each, if a plan can draw such a study from counts alone.
    pub(crate) fn plain_size(&self) -> Option<(StudyDesign, u32, u32)> {
        let design = match self.design {
            Design::Crossed => StudyDesign::Crossed,
            Design::BeforeAfter if self.from_file.workflow.is_none() => StudyDesign::BeforeAfter,
            _ => return None,
        };
        let people = self.tallies.len();
        let cases = (self.layout.encounters + people / 2).checked_div(people)?;
        Some((design, people as u32, cases as u32))
    }
}

impl Pilot {
    pub(crate) fn new(study: &Study, outcome: Outcome) -> Result<Self> {
        const FIX: &str = "plan from a guess, with --gain and --spread";
        if let Some(lack) = study.why_unrecorded(outcome) {
            return Err(Error::new("the pilot does not record what the metric counts")
                .detail(lack)
                .fix(FIX));
        }
        let (levels, found) = (study.levels(outcome), study.variance_parts(outcome));
        let gains = match outcome {
            Outcome::Accuracy => gains_in_accuracy(study),
            _ => found.map(|(analysis, parts, people)| {
                let alone: Vec<f64> = levels.iter().filter_map(|sides| sides[0].known).collect();
                let baseline = alone.iter().sum::<f64>() / alone.len() as f64;
                (people, [baseline, analysis.estimate, analysis.se, parts.people.sqrt()])
            }),
        };
        let (people, [baseline, gain, standard_error, spread]) = gains.ok_or_else(|| {
            Error::new("a pilot needs at least two people with decisions in both conditions")
                .fix(FIX)
        })?;
        let pooled = |rate| Count::pooled(rate, &study.tallies);
        let missing = match outcome.reads() {
            Records::Scores | Records::Ratings => {
                let missing: u32 = levels.iter().flatten().map(|level| level.missing).sum();
                f64::from(missing) / study.decisions.all().len().max(missing as usize) as f64
            }
            _ => {
                let all = pooled(Rate::AccuracyWith) + pooled(Rate::AccuracyWithout);
                all.missing as f64 / all.size() as f64
            }
        };
        let classes = &study.decisions.measurements.is_positive;
        let positives = classes.iter().filter(|&&is_positive| is_positive).count();
        let hold = |entry| study.hold(entry, Default::default(), &[]);
        Ok(Self {
            people,
            gain,
            standard_error,
            spread,
            baseline,
            missing,
            system_accuracy: pooled(Rate::SystemAccuracy).share(),
            prevalence: (positives > 0).then(|| positives as f64 / classes.len() as f64),
            design: match study.design {
                Design::Crossed => Some(StudyDesign::Crossed),
                Design::BeforeAfter => Some(StudyDesign::BeforeAfter),
                Design::Crossover => Some(StudyDesign::Crossover),
                Design::BetweenPeople | Design::Sparse | Design::Mixed => None,
            },
            parts: found.map(|found| found.1),
            doubt: entry_of(outcome, StudyClaim::OverPeople)
                .and_then(hold)
                .map(|hold| hold.reason().into()),
        })
    }

    pub(crate) fn has_pairs(&self) -> bool {
        self.design.is_some_and(StudyDesign::repeats_cases)
    }

    /// The standard deviation that independent scores would need to give the pilot's noise. A gain is
    /// a difference of two means, each of which has every case or half of them.
    pub(crate) fn noise(&self) -> Option<f64> {
        Some((self.parts?.noise / if self.has_pairs() { 2.0 } else { 4.0 }).sqrt())
    }
}

/// The luck in a right or wrong answer follows from its chance, so it needs no jackknife.
fn gains_in_accuracy(study: &Study) -> Option<Gains> {
    let paired = study.design.has_pairs();
    let people: Vec<_> = study.tallies.iter().filter_map(|tally| person(tally, paired)).collect();
    let size = Some(people.len() as f64).filter(|&size| size >= 2.0)?;
    let [baseline, gain, luck] =
        [0, 1, 2].map(|part| people.iter().map(|person| person[part]).sum::<f64>() / size);
    let variance = people.iter().map(|person| (person[1] - gain) * (person[1] - gain)).sum::<f64>()
        / (size - 1.0);
    Some((
        people.len(),
        [baseline, gain, (variance / size).sqrt(), (variance - luck).max(0.0).sqrt()],
    ))
}

/// A person's unaided accuracy, their gain, and the variance that luck adds to that gain.
fn person(tally: &Tally, paired: bool) -> Option<[f64; 3]> {
    let [without, with] =
        [Condition::Without, Condition::With].map(|condition| Count::right(tally, condition));
    let (alone, aided) = (without.share()?, with.share()?);
    let freedom = |count: Count| (count.decided as f64 - 1.0).max(1.0);
    let luck = if paired {
        // Only the pairs that changed between right and wrong can move the gain.
        let changed = |output| {
            let [_, same_error, other_error, _] = tally.second_answers(output, Answer::Right);
            let mended = [Answer::SameError, Answer::OtherError]
                .map(|first| tally.second_answers(output, first)[0]);
            f64::from(same_error + other_error + mended[0] + mended[1])
        };
        let share = (changed(Output::Right) + changed(Output::Wrong)) / with.decided as f64;
        (share - (aided - alone) * (aided - alone)).max(0.0) / freedom(with)
    } else {
        aided * (1.0 - aided) / freedom(with) + alone * (1.0 - alone) / freedom(without)
    };
    Some([alone, aided - alone, luck])
}
