//! What `verify` found in one file.

use std::fmt::Display;
use std::path::Path;

use serde::Serialize;

use crate::audit::run::sums::is_blank;
use crate::measure::Verdict;

/// Results from another seed differ in every figure, and listing millions of those helps nobody.
const MOST_DIFFERENCES_LISTED: usize = 10_000;

/// Whether one stored file came out the same when it was worked out again.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Verification {
    /// The path of the file.
    pub file: String,
    /// PASS if nothing differs, FAIL if something does, and otherwise see `reason`. It says whether
    /// the file is true, and not what the file records.
    pub verdict: Verdict,
    /// The verdict of the gate or the audit as the file gives it, if it gives a valid one.
    pub recorded_verdict: Option<Verdict>,
    /// Whether the file is the receipt of a gate, which has no cells.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub receipt: bool,
    /// What the verdict of a receipt rests on.
    #[serde(flatten)]
    pub provisos: Provisos,
    /// The cells that the file holds.
    pub cells: usize,
    /// The cells that were drawn again.
    pub cells_run: usize,
    /// The searches that the file holds.
    #[serde(skip_serializing_if = "is_blank")]
    pub searches: usize,
    /// The searches that were run again.
    #[serde(skip_serializing_if = "is_blank")]
    pub searches_run: usize,
    /// If the expectations were tested on fresh studies, how.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fresh: Option<FreshTest>,
    /// What differs.
    #[serde(flatten)]
    pub differences: Differences,
    /// Why this version cannot tell whether the file is true, if it cannot.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

/// A test of stored expectations on studies from another seed.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct FreshTest {
    /// The seed of those studies.
    pub seed: u64,
    /// The expectations that were tested.
    pub expectations: usize,
    /// The studies that it took.
    pub simulations: u64,
}

/// What the verdict of a gate rests on, beside its files and its rules.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Provisos {
    /// What the user vouched for, each as it is written in a command or a policy.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub declarations: Vec<String>,
    /// The filters of the whole file, and then those of each rule.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub filters: Vec<String>,
    /// Sentences that say how many rows the filters dropped.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rows_dropped: Vec<String>,
    /// A sentence that says when the policy was sealed with the plan, if it was.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seal: Option<String>,
    /// A sentence for each flag that overrode the policy.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub overrides: Vec<String>,
}

/// The ways in which a stored file differs from what it should be.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Differences {
    /// The first differences, each in words.
    #[serde(rename = "differences")]
    pub listed: Vec<String>,
    /// How many more there are.
    #[serde(rename = "differences_not_listed")]
    pub not_listed: usize,
}

impl Verification {
    /// With a `reason`, the differences do not show that the file is false.
    pub(in crate::audit) fn new(
        path: &Path,
        recorded_verdict: Option<Verdict>,
        differences: Differences,
        reason: Option<String>,
    ) -> Self {
        let verdict = match (&reason, differences.listed.is_empty()) {
            (Some(_), _) => Verdict::InsufficientEvidence,
            (None, true) => Verdict::Pass,
            (None, false) => Verdict::Fail,
        };
        Self {
            file: path.display().to_string(),
            verdict,
            recorded_verdict,
            receipt: false,
            provisos: Provisos::default(),
            cells: 0,
            cells_run: 0,
            searches: 0,
            searches_run: 0,
            fresh: None,
            differences,
            reason,
        }
    }

    pub(crate) fn of_receipt(
        path: &Path,
        recorded_verdict: Option<Verdict>,
        provisos: Provisos,
        listed: Vec<String>,
        reason: Option<String>,
    ) -> Self {
        let differences = Differences { listed, not_listed: 0 };
        Self { receipt: true, provisos, ..Self::new(path, recorded_verdict, differences, reason) }
    }
}

impl Differences {
    pub(in crate::audit) fn add(&mut self, difference: impl Display) {
        if self.listed.len() < MOST_DIFFERENCES_LISTED {
            self.listed.push(difference.to_string());
        } else {
            self.not_listed += 1;
        }
    }
}
