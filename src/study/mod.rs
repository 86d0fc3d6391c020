//! Decisions made with and without the output.

pub(crate) mod analysis;
mod answer;
pub(crate) mod bound;
pub(crate) mod catalogue;
mod claims;
mod counting;
mod counts;
mod dealing;
pub(crate) mod decisions;
mod design;
mod doubts;
mod evidence;
mod file;
pub(crate) mod groups;
mod guards;
mod layout;
mod measuring;
mod narrower;
mod pilot;
mod resampling;
mod summary;
mod tallies;
pub(crate) mod values;
mod versus;
mod width_notes;
mod workflow;

pub(crate) use self::analysis::Study;
pub(crate) use self::answer::{answer_to_rules, gain_of, speaks_for};
pub(crate) use self::catalogue::{CATALOGUE, Entry, entries_for, entry, entry_of};
pub use self::design::StudyDesign;
pub(crate) use self::design::{DeclaredDesign, Design};
pub(crate) use self::file::{
    Arms, Loss, OutcomeOptions, ScoreRange, StudyFile, StudyOptions, with_returned_sheets,
};
pub(crate) use self::pilot::Pilot;
pub(crate) use self::summary::{Facts, Person};
pub(crate) use self::workflow::{Workflow, serves as workflow_serves};
