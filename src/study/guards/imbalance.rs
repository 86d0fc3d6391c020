//! How far a split or an order is from what chance gives, judged for each kind of claim.

use crate::measure::chance::{is_beyond_chance, is_unlikely};
use crate::measure::sign_flips::Surprise;
use crate::measure::{Excuse, Luck};

/// An imbalance that independent draws for each decision would rarely give.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Imbalance {
    /// Whether such draws would give it less than once in a million studies.
    pub is_beyond_chance: bool,
    /// How far it is from chance when whole plans are what was drawn, as with forms or blocks.
    pub among_people: Surprise,
}

impl Imbalance {
    /// `ln_chance` is from the test that takes decisions as its units. The slower test among people
    /// is run only when that one has fired.
    pub(super) fn test(ln_chance: f64, among_people: impl FnOnce() -> Surprise) -> Option<Self> {
        is_unlikely(ln_chance).then(|| Self {
            is_beyond_chance: is_beyond_chance(ln_chance),
            among_people: among_people(),
        })
    }

    /// Nobody differs, so the condition cannot be told from the cases or from the time.
    pub(super) fn total(ln_chance: f64) -> Self {
        Self { is_beyond_chance: is_beyond_chance(ln_chance), among_people: Surprise::Overwhelming }
    }

    /// Whether it bears on claims over people too, and not only on those about these people.
    pub(super) fn is_among_people(self) -> bool {
        self.among_people > Surprise::WithinChance
    }

    /// How `--planned` can name `field`, if this could be an unlucky draw.
    pub(super) fn excuse(self, field: &'static str) -> Excuse {
        let luck = match (self.is_beyond_chance, self.among_people) {
            (false, _) => Luck::AnyClaim,
            (true, Surprise::Overwhelming) => Luck::NoClaim,
            (true, _) => Luck::ClaimsOverPeople,
        };
        Excuse::RareDraw { field, luck }
    }
}
