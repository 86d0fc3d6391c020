//! Who the people of a planned study are taken to be.

use aided_sim::study::{Kind, Kinds, Parameters};

use crate::base::error::{Error, Result};
use crate::base::wording::counted;
use crate::kinds::study::Pilot;

/// The middles of nine equal slices of a normal distribution, scaled to a variance of 1.
const NORMAL_SLICES: [f64; 9] =
    [-1.7111, -1.0390, -0.6331, -0.3031, 0.0, 0.3031, 0.6331, 1.0390, 1.7111];

pub(crate) struct Scenario {
    pub(super) parameters: Parameters,
    pub(super) description: String,
}

/// People whose true gains are roughly normal.
#[derive(Clone, Copy)]
pub(crate) struct Guess {
    pub gain: f64,
    /// The standard deviation of people's true gains.
    pub spread: f64,
    /// Accuracy without the output.
    pub baseline: f64,
    pub missing: f64,
}

impl From<&Pilot> for Guess {
    fn from(pilot: &Pilot) -> Self {
        // Keeps the outermost slice within the range of a gain.
        let spread = pilot.spread.min((1.0 - pilot.gain.abs()) / 1.72);
        Self { gain: pilot.gain, spread, baseline: pilot.baseline, missing: pilot.missing }
    }
}

impl Scenario {
    pub(crate) fn of_mix(name: &str, missing: f64) -> Result<Self> {
        let kinds = Kinds::Named(serde_json::from_value(name.into()).map_err(|cause| {
            Error::new(format!("--mix is not valid: {cause}")).fix("use one of those names")
        })?);
        let description =
            format!("Assumes a crossed study of the `{name}` mix of people{}.", losses(missing));
        Ok(Self { parameters: Parameters { kinds, missing, ..Parameters::default() }, description })
    }

    pub(crate) fn of_guess(Guess { gain, spread, baseline, missing }: Guess) -> Result<Self> {
        let gains = NORMAL_SLICES.map(|slice| gain + spread * slice);
        if gains.iter().any(|gain| gain.abs() > 1.0) {
            let cause = format!(
                "a gain of {gain} with a spread of {spread} takes some people beyond -1 to 1"
            );
            return Err(Error::new(cause).fix("lower --spread; write 10 points as 0.1"));
        }
        let kind = |gain: f64| {
            // Someone who gains more than the baseline leaves room for must have started lower.
            let skill = baseline.clamp((-gain).max(0.0), (1.0 - gain).min(1.0));
            let aided = (skill + gain).clamp(1e-15, 1.0 - 1e-15);
            Kind {
                share: 1.0 / 9.0,
                skill,
                follow_right: 0.0,
                follow_wrong: 0.0,
                complacency: skill - aided,
            }
        };
        let description = format!(
            "Assumes a crossed study of people who are right {:.0}% of the time alone, and who gain {:.1} points on \
             average with a standard deviation of {:.1}{}.",
            100.0 * baseline,
            100.0 * gain,
            100.0 * spread,
            losses(missing)
        );
        let kinds = Kinds::Listed(gains.map(kind).into());
        Ok(Self { parameters: Parameters { kinds, missing, ..Parameters::default() }, description })
    }

    pub(crate) fn drawn_from(mut self, pilot: &Pilot) -> Self {
        self.description += &format!(
            " That rests on a pilot of {}, whose gain of {:.1} points has a standard error of {:.1}: try --gain with less.",
            counted(pilot.people as u64, "person", "people"),
            100.0 * pilot.gain,
            100.0 * pilot.standard_error
        );
        if let Some(doubt) = &pilot.doubt {
            self.description +=
                &format!(" The pilot could not decide a rule, so its gain may mislead. {doubt}");
        }
        self
    }
}

fn losses(missing: f64) -> String {
    if missing > 0.0 {
        format!(", with {:.1}% of decisions missing", 100.0 * missing)
    } else {
        String::new()
    }
}
