//! Label sheets: can the answer key be trusted?

mod answer;
mod catalogue;
mod cell_lists;
mod cells;
mod checks;
pub(crate) mod coefficients;
mod columns;
mod completeness;
mod doubts;
mod evidence;
mod examples;
mod facts;
mod file;
mod file_world;
mod judges;
mod lists;
mod marks;
mod measures;
mod models;
mod options;
mod outliers;
mod panel;
mod summary;
mod vocabulary;
mod world;

pub(crate) use self::catalogue::{CATALOGUE, Quantity};
pub(crate) use self::columns::FIELDS;
pub(crate) use self::examples::{EXAMPLE, JUDGES_EXAMPLE};
pub(crate) use self::file::SheetFile;
pub(crate) use self::lists::{AgreementMatrix, Outvoted, Unstable};
pub(crate) use self::marks::RaterRole;
pub(crate) use self::options::{Level, SheetOptions};
pub(crate) use self::summary::{Facts, Measures, estimate};
pub(crate) use self::world::LabelSimulator;
