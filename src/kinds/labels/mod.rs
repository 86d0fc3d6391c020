//! Label sheets: can the answer key be trusted?

mod catalogue;
mod cell_lists;
pub(crate) mod coefficients;
mod completeness;
mod evidence;
mod file;
mod layout;
mod lists;
mod measures;
mod options;
mod outliers;
mod sheet;
mod summary;
mod vocabulary;
mod world;

pub(crate) use self::catalogue::{CATALOGUE, Quantity};
pub(crate) use self::file::SheetFile;
pub(crate) use self::layout::FIELDS;
pub(crate) use self::lists::{Matrix, Unstable};
pub(crate) use self::options::{Level, SheetOptions};
pub(crate) use self::summary::{Facts, Measures, estimate};
pub(crate) use self::world::{EXAMPLE, LabelSimulator};
