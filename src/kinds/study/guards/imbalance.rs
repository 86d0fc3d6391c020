//! How far a split or an order is from what chance gives, judged for each kind of claim.

use crate::measure::chance::{is_beyond_chance, is_unlikely};
use crate::measure::sign_flips::Lean;

/// An imbalance that independent draws for each decision would rarely give.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Imbalance {
    /// Whether such draws would give it less than once in a million studies.
    pub is_beyond_chance: bool,
    /// How far it is from chance when whole plans are what was drawn, as with forms or blocks.
    pub among_people: Lean,
}

impl Imbalance {
    /// `ln_chance` is from the test that takes decisions as its units. The slower test among people
    /// is run only when that one has fired.
    pub(super) fn test(ln_chance: f64, among_people: impl FnOnce() -> Lean) -> Option<Self> {
        is_unlikely(ln_chance).then(|| Self {
            is_beyond_chance: is_beyond_chance(ln_chance),
            among_people: among_people(),
        })
    }

    /// Nobody differs, so the condition cannot be told from the cases or from the time.
    pub(super) fn total(ln_chance: f64) -> Self {
        Self { is_beyond_chance: is_beyond_chance(ln_chance), among_people: Lean::Overwhelming }
    }

    /// Whether it bears on claims over people too, and not only on those about these people.
    pub(super) fn is_among_people(self) -> bool {
        self.among_people > Lean::WithinChance
    }

    /// Whether it is too great to be an unlucky draw, for a claim about these people or over people.
    pub(super) fn rules_out_luck(self, is_about_these_people: bool) -> bool {
        self.is_beyond_chance && (is_about_these_people || self.among_people == Lean::Overwhelming)
    }
}
