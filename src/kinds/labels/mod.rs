//! Label sheets: can the answer key be trusted?

mod catalogue;
mod cell_lists;
mod cells;
mod checks;
pub(crate) mod coefficients;
mod columns;
mod completeness;
mod doubts;
mod evidence;
mod facts;
mod file;
mod file_world;
mod lists;
mod marks;
mod measures;
mod options;
mod outliers;
mod summary;
mod vocabulary;
mod world;

pub(crate) use self::catalogue::{CATALOGUE, Quantity};
pub(crate) use self::columns::FIELDS;
pub(crate) use self::file::SheetFile;
pub(crate) use self::lists::{AgreementMatrix, Unstable};
pub(crate) use self::options::{Level, SheetOptions};
pub(crate) use self::summary::{Facts, Measures, estimate};
pub(crate) use self::world::{EXAMPLE, LabelSimulator};
