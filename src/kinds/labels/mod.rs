//! Label sheets: can the answer key be trusted?

mod catalogue;
mod cell_lists;
mod charts;
pub(crate) mod coefficients;
mod completeness;
mod evidence;
mod file;
mod layout;
mod lists;
mod measures;
mod outliers;
mod sheet;
mod summary;
mod vocabulary;
mod world;

pub(crate) use self::catalogue::CATALOGUE;
pub(crate) use self::charts::add_charts;
pub(crate) use self::file::SheetFile;
pub(crate) use self::layout::FIELDS;
pub(crate) use self::summary::Facts;
pub(crate) use self::world::{EXAMPLE, WORLD};
