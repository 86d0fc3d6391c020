//! What a user asks of a replay or a live run, and the defaults for what they leave unsaid.

use super::policy::check_spot_checks;
use super::replay::{CaseSource, ReplaySettings};
use super::trial::default_preparation;
use super::{Policy, Settings};
use crate::base::error::{Error, Result};
use crate::base::wording::thousands;

const TOLERANCE: f64 = 0.05;
const STREAM_CASES: usize = 10_000;

pub(crate) struct Choices<'a> {
    pub policies: &'a [Policy],
    pub tolerance: Option<f64>,
    pub cases: Option<u32>,
    pub window: Option<u32>,
    pub preparation: Option<u32>,
    pub trials: u32,
    pub seed: Option<u64>,
    pub spot_checks: Option<f64>,
}

impl Choices<'_> {
    pub(crate) fn plan(&self, source: &CaseSource) -> Result<ReplaySettings> {
        let asked = self.cases.map(|cases| cases as usize);
        let cases = match source {
            CaseSource::Stream(_) => asked.unwrap_or(STREAM_CASES),
            CaseSource::File { file, .. } => {
                let rows = file.cases.labels.len();
                if asked > Some(rows) {
                    return Err(Error::new(format!(
                        "it has only {} cases",
                        thousands(rows as u64)
                    ))
                    .in_file(&file.name)
                    .fix("lower --cases"));
                }
                asked.unwrap_or(rows)
            }
        };
        let chosen = |policy: &Policy| self.policies.is_empty() || self.policies.contains(policy);
        let policies: Vec<_> = Policy::ALL.into_iter().filter(chosen).collect();
        check_spot_checks(self.spot_checks, &policies)?;
        Ok(ReplaySettings {
            policies,
            spot_checks: self.spot_checks,
            tolerance: self.tolerance.unwrap_or(TOLERANCE),
            cases,
            preparation: self.preparation.map_or(default_preparation(cases), u64::from),
            window: self.window.map_or(cases.div_ceil(5), |window| cases.min(window as usize)),
            trials: self.trials,
            seed: self.seed.unwrap_or(1),
        })
    }

    /// The flags over the defaults. They may repeat a saved state's settings, but not change them.
    pub(crate) fn settings(&self, saved: Option<Settings>) -> Result<Settings> {
        let base = saved.unwrap_or(Settings::new(TOLERANCE));
        let settings = Settings {
            tolerance: self.tolerance.unwrap_or(base.tolerance),
            policy: self.policies.first().copied().unwrap_or(base.policy),
            preparation: self.preparation.map_or(base.preparation, u64::from),
            seed: self.seed.unwrap_or(base.seed),
            // A flag that spells out the chance in force changes nothing.
            spot_checks: self
                .spot_checks
                .filter(|&it| saved.is_none() || it != base.spot_check_chance())
                .or(base.spot_checks),
        };
        if saved.is_some_and(|saved| saved != settings) {
            let Settings { tolerance, policy, preparation, seed, spot_checks } = base;
            let spot_checks = spot_checks.map(|chance| format!(" --spot-checks {chance}"));
            return Err(Error::new("the state was started with other settings")
                .detail(format!(
                    "--tolerance {tolerance} --policy {} --preparation {preparation} --seed {seed}{}",
                    policy.name(),
                    spot_checks.unwrap_or_default()
                ))
                .fix("leave the flags out to go on, or name a new --state"));
        }
        Ok(settings)
    }
}
