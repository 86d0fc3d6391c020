//! The path from a file to its report and verdict.

pub(crate) mod examples;
mod gate;
mod kind;
mod policy;
mod report;

pub(crate) use self::gate::Ruling;
pub(crate) use self::kind::{Facts, Kind, find_metric, open};
pub(crate) use self::policy::{Declarations, Policy};
pub(crate) use self::report::{
    Evidence, Forecast, Input, Question, Report, Source, after_the_fact,
};
