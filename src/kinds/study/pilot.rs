//! What a pilot study suggests about the people of the next one.

use aided_sim::study::{Quantity, Rate};
use aided_sim::{Answer, Condition, Output, Tally};

use super::Study;
use super::catalogue::entry_for;
use super::values::Count;
use crate::base::error::{Error, Result};

pub(crate) struct Pilot {
    pub people: usize,
    pub gain: f64,
    pub standard_error: f64,
    /// The standard deviation of true gains: that of the observed ones, less the luck of the cases.
    pub spread: f64,
    pub baseline: f64,
    pub missing: f64,
    /// Why the pilot could not decide a rule on the gain.
    pub doubt: Option<String>,
}

impl Pilot {
    pub(crate) fn new(study: &Study) -> Result<Self> {
        let paired = study.design.has_pairs();
        let people: Vec<_> =
            study.tallies.iter().filter_map(|tally| person(tally, paired)).collect();
        if people.len() < 2 {
            let error =
                Error::new("a pilot needs at least two people with decisions in both conditions");
            return Err(error.fix("plan from a guess, with --gain and --spread"));
        }
        let size = people.len() as f64;
        let [baseline, gain, luck] =
            [0, 1, 2].map(|part| people.iter().map(|person| person[part]).sum::<f64>() / size);
        let variance =
            people.iter().map(|person| (person[1] - gain) * (person[1] - gain)).sum::<f64>()
                / (size - 1.0);
        let all = Count::pooled(Rate::AccuracyWith, &study.tallies)
            + Count::pooled(Rate::AccuracyWithout, &study.tallies);
        Ok(Self {
            people: people.len(),
            gain,
            standard_error: (variance / size).sqrt(),
            spread: (variance - luck).max(0.0).sqrt(),
            baseline,
            missing: all.missing as f64 / all.size() as f64,
            doubt: study
                .hold(entry_for(Quantity::Gain), Default::default())
                .map(|hold| hold.reason().into()),
        })
    }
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
