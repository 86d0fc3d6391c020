//! Label sheets: can the answer key be trusted?

mod answer;
pub(crate) mod catalogue;
mod cell_lists;
mod cells;
mod checks;
pub(crate) mod coefficients;
mod columns;
mod completeness;
mod doubts;
mod evidence;
mod facts;
pub(crate) mod file;
mod judges;
mod lists;
pub(crate) mod marks;
mod measures;
mod models;
pub(crate) mod options;
mod outliers;
pub(crate) mod panel;
mod resampling;
mod summary;
mod vocabulary;

pub(crate) use self::catalogue::{CATALOGUE, Quantity};
pub(crate) use self::columns::FIELDS;
pub(crate) use self::file::SheetFile;
pub(crate) use self::lists::{AgreementMatrix, Outvoted, Unstable};
pub(crate) use self::marks::RaterRole;
pub(crate) use self::options::{Level, SheetOptions};
pub(crate) use self::summary::{Facts, Measures, estimate};
