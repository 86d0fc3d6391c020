//! What a kind of file supplies so that worlds can be made from one of its files.

use aided_core::Rng;

use super::{Evidence, Metric};
use crate::table::Columns;

/// One unit of a new table.
#[derive(Clone, Copy)]
pub(crate) enum Pick {
    /// A copy of the unit with this number.
    Unit(u32),
    /// A copy of that unit with the extreme results of this number.
    Extreme(u32, usize),
}

/// What a metric is worth once the results have been dealt again.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Placebo {
    /// It compares conditions, and there is then nothing between them.
    Zero,
    /// Whatever chance alone gives.
    ByChance,
    /// Dealing again says nothing about it.
    Meaningless,
}

pub(crate) trait Resampling: Evidence + Send + Sized + 'static {
    /// The numbers of the units that a claim on `metric` takes to be drawn by chance, in lists that
    /// each keep their size. The first has those that count. There is none for a claim that draws none.
    fn units(&self, metric: &Metric) -> Vec<Vec<u32>>;

    /// The numbers of the extreme results that a unit could have.
    fn extremes(&self, metric: &Metric) -> std::ops::Range<usize>;

    /// The table of these units, each with a new id. A sort of unit of which none is picked stays as it is.
    fn of_units(&self, picks: &[Pick]) -> Self;

    fn placebo(metric: &Metric) -> Placebo;

    /// The same table with its results dealt again by lot, as its design allows. Only the gate needs
    /// it to be guarded.
    fn dealt_again(&self, rng: &mut Rng, is_guarded: bool) -> Self;

    fn rows(&self) -> usize;

    /// As a file with the usual columns, and no id or label of the original.
    fn columns(&self) -> Columns;
}

impl Pick {
    pub(crate) fn parts(self) -> (u32, Option<usize>) {
        match self {
            Self::Unit(unit) => (unit, None),
            Self::Extreme(unit, extreme) => (unit, Some(extreme)),
        }
    }
}
