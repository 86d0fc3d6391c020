//! Everything that the command line does, as functions that return typed results and print nothing.
//!
//! [`check`], [`report`] and [`gate`] take a file or [`Columns`] in memory. [`plan`] sizes a study.
//! [`audit`] tests intervals on simulated studies, and [`verify`] works its stored results out again.
//! [`worst_case`] finds the gains that hurt a method most.
//! [`compare`] tells whether two audits differ by more than Monte Carlo error.
//! To audit something of your own, implement [`IntervalMethod`] or [`World`].

mod advice;
mod analyse;
mod assign;
mod audit;
mod contrasts;
mod data;
mod describe;
mod document;
mod kind;
mod like;
mod likeliest_kind;
#[cfg(feature = "serve")]
mod live;
mod options;
mod outside_world;
mod own_world;
mod plan;
mod plan_of_policy;
mod policy;
mod provisos;
mod receipt;
mod report;
mod routing;
mod run;
mod sealed;
mod sealing;
mod setting;
mod verify;
mod worst_case;

pub(crate) use self::analyse::{OpenFile, Opened};
pub use self::analyse::{check, gate, report};
pub use self::assign::{AssignOptions, assign};
pub(crate) use self::audit::{Audit, merge, shipped_grids, simulate_csv};
pub use self::audit::{AuditOptions, GridSource, audit, simulate};
pub use self::data::Data;
pub(crate) use self::document::{Document, DocumentContent};
pub use self::kind::Kind;
pub(crate) use self::kind::{Facts, find_metric};
pub use self::like::Like;
#[cfg(feature = "serve")]
pub(crate) use self::live::{gate_recorded, new_study};
pub use self::options::Options;
pub use self::own_world::{Simulation, World};
pub use self::plan::{PlanOptions, plan};
pub use self::policy::Policy;
pub(crate) use self::receipt::is_receipt;
pub use self::receipt::{gate_as_sealed, gate_with_receipt};
pub use self::report::{FileCheck, Report, SealedOn};
pub use self::routing::{Router, RouterOptions};
pub use self::run::RunOptions;
pub(crate) use self::run::{Observer, RunEvent};
pub(crate) use self::setting::{Setting, Settings, Topic};
pub(crate) use self::verify::verify_file;
pub use self::verify::{Verifications, VerifyOptions, verify};
pub use self::worst_case::{WorstCaseOptions, worst_case};
pub use crate::assign::Assignment;
pub use crate::audit::{
    AuditResults, CallerError, Change, Comparison, Differences, Expect, Expectation, Finding,
    FoundWorld, FreshTest, IntervalMethod, Measures, MethodAnswer, MethodError, Paired, Parameters,
    Performance, Population, Provisos, Row, RowName, Search, SearchError, SearchFinding, Selection,
    Side, SimulatedStudy, Slice, SlicePoint, Verification, WorstCase, compare, small_seed,
};
pub use crate::base::note::Note;
pub use crate::measure::{
    Bar, Hold, Measure, OtherReading, Ruling, StatedTerm, TermState, Verdict,
};
pub use crate::plan::{OtherPlan, Plan, Plans};
pub use crate::study::StudyDesign;
pub use crate::table::Columns;
