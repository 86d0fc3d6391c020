//! The seal, which binds a policy to a plan before any decision exists.
//!
//! The organiser's sheet has the sealed text in one cell, and its digest on every row. People's sheets
//! have the digest too, so they do not fit a sheet that was sealed again later.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::base::error::{Error, Result};
use crate::table::Table;

pub(crate) const DIGEST_COLUMN: &str = "seal";
pub(crate) const TEXT_COLUMN: &str = "sealed_plan";
const FORMAT: u32 = 1;

/// What was fixed beside the rows of the plan.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Seal {
    format: u32,
    pub date: String,
    seed: String,
    /// The policy as it was written.
    pub policy: String,
    /// The name and value of each setting that the plan implies.
    pub settings: Vec<[String; 2]>,
    /// The columns of the plan that the digest covers.
    pub columns: Vec<String>,
    /// Whether every rule keeps its promise when the study stops at its first verdict.
    pub may_stop_early: bool,
}

/// A seal as a sheet or a store holds it.
#[derive(Clone, Debug)]
pub(crate) struct FoundSeal {
    pub seal: Seal,
    pub digest: String,
    /// Whether the digest is still that of the text and the rows.
    pub is_intact: bool,
}

impl Seal {
    pub(crate) fn new(policy: String, seed: u64, may_stop_early: bool) -> Self {
        let date = jiff::Timestamp::now().strftime("%Y-%m-%d").to_string();
        let (settings, columns) = Default::default();
        Self {
            format: FORMAT,
            date,
            seed: seed.to_string(),
            policy,
            settings,
            columns,
            may_stop_early,
        }
    }

    pub(super) fn text(&self) -> String {
        serde_json::to_string(self).expect("plain data always serialises")
    }

    /// The same for rows in any order, and for cells that differ only as spreadsheets make them differ.
    pub(super) fn digest(&self, text: &str, plan: &Table) -> String {
        let columns = Vec::from_iter(self.columns.iter().map(|name| plan.column(name)));
        let of_row = |row: usize| {
            let mut digest = Sha256::new();
            for cell in columns.iter().map(|column| column.map_or("", |it| it.text(row))) {
                let words = cell.trim_start_matches('\'').split_whitespace();
                words.for_each(|word| digest.update(word.to_lowercase()));
                digest.update([0]);
            }
            digest.finalize()
        };
        let mut rows = Vec::from_iter((0..plan.rows()).map(of_row));
        rows.sort_unstable();
        let all = rows.iter().fold(Sha256::new_with_prefix(text), Sha256::chain_update);
        // The letter keeps a spreadsheet from taking it for a number.
        format!("s{}", hex::encode(&all.finalize()[..12]))
    }
}

impl FoundSeal {
    /// The seal of an organiser's sheet, if it has one.
    pub(crate) fn in_sheet(sheet: &Table) -> Result<Option<Self>> {
        let Some(texts) = sheet.column(TEXT_COLUMN) else { return Ok(None) };
        let first = |name| sheet.column(name).and_then(|it| Some(it.text(it.filled().next()?.0)));
        let (text, digest) = (first(texts.name()), first(DIGEST_COLUMN));
        Self::new(text.unwrap_or_default(), digest.unwrap_or_default(), sheet).map(Some)
    }

    pub(crate) fn new(text: &str, digest: &str, plan: &Table) -> Result<Self> {
        let seal = serde_json::from_str::<Seal>(text).ok().filter(|seal| seal.format <= FORMAT);
        let seal = seal.ok_or_else(|| {
            Error::new(format!("its `{TEXT_COLUMN}` is damaged, or from a later version"))
                .in_file(plan.name())
                .fix("use the file as it was written, with the version that wrote it")
        })?;
        Ok(Self { is_intact: seal.digest(text, plan) == digest, digest: digest.into(), seal })
    }
}
