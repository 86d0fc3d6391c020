//! Results that point the wrong way, as they do when a column does not mean what it seems to.

use aided_core::{Answer, Condition, Outcome, Output};
use foldhash::HashMap;

use crate::base::wording::percent;
use crate::measure::{Doubt, Term};
use crate::study::Study;
use crate::study::catalogue::Entry;
use crate::study::counting::{Counting, Worth, agrees};
use crate::study::counts::Count;
use crate::table::Flag;

/// An honest file is so many standard errors on the wrong side once in 200 times, at the most.
const STANDARD_ERRORS: f64 = 2.58;

impl Study {
    pub(in crate::study) fn doubt_on_columns(&self, entry: &Entry) -> Option<Doubt> {
        let worth = Counting::of(entry.quantity).map(|it| it.worth);
        let has_answers = self.why_unrecorded(Outcome::Accuracy).is_none();
        let cause = match worth {
            _ if self.from_file.are_columns_checked => None,
            Some(Worth::Rating) => self.ratings_on_two_scales().or_else(|| self.auc_below_chance()),
            Some(Worth::Score) => None,
            _ => self.accuracy_below_chance(),
        };
        let cause = cause.or_else(|| {
            (has_answers && !self.from_file.are_columns_checked)
                .then(|| self.less_agreement())
                .flatten()
        })?;
        let next_step = Flag::switch("columns-checked").answers("Is every column as it should be?");
        Some(Doubt::open("columns_suspect", Term::ComparableLabels, cause, next_step))
    }

    fn less_agreement(&self) -> Option<String> {
        // For single decisions, by condition: those that agree, and all. Then the pairs that changed each way.
        let (mut singles, mut changes) = ([[0.0; 2]; 2], [0.0; 2]);
        for encounter in self.decisions.people().flat_map(|person| person.by_case()) {
            let agree = |at: usize| agrees(encounter[at].answer, encounter[at].output);
            if encounter
                .iter()
                .any(|it| it.answer == Answer::Missing || it.output == Output::Unknown)
            {
                continue;
            } else if let [one] = encounter {
                let [agreed, all] = &mut singles[one.condition as usize];
                (*agreed, *all) = (*agreed + f64::from(u8::from(agree(0))), *all + 1.0);
            } else if agree(0) != agree(1) {
                changes[usize::from(agree(1))] += 1.0;
            }
        }
        let [[unaided, without], [aided, with]] = singles;
        let pooled = (unaided + aided) / (without + with);
        let (fall, variance): (f64, f64) = match self.design.has_pairs() {
            true => (changes[0] - changes[1], changes[0] + changes[1]),
            false => (
                unaided / without - aided / with,
                pooled * (1.0 - pooled) * (1.0 / without + 1.0 / with),
            ),
        };
        (fall > STANDARD_ERRORS * variance.sqrt()).then(|| "People agreed with the output less often when they saw it, so the two conditions may be swapped.".into())
    }

    fn accuracy_below_chance(&self) -> Option<String> {
        let chance = self.from_file.chance_accuracy?;
        let of = |side| {
            self.tallies.iter().fold(Count::default(), |all, it| all + Count::right(it, side))
        };
        let [without, with] = [Condition::Without, Condition::With].map(of);
        let limit = |count: Count| {
            chance - STANDARD_ERRORS * (chance * (1.0 - chance) / count.decided as f64).sqrt()
        };
        let suspects = [
            (without + with, chance, ""),
            (without, limit(without), " without the output"),
            (with, limit(with), " with the output"),
        ];
        suspects.into_iter().find_map(|(count, limit, which)| {
            let share = percent(count.share().filter(|&share| share < limit)?);
            Some(format!("Only {share} of decisions{which} are right, which is worse than guessing, so the answers or the key may be coded the other way round."))
        })
    }

    fn auc_below_chance(&self) -> Option<String> {
        let is_below = |side: usize| {
            self.levels(Outcome::Auc)
                .iter()
                .filter_map(|it| Some(it[side].known? - 0.5))
                .sum::<f64>()
                < 0.0
        };
        (is_below(0) || is_below(1)).then(|| {
            "The AUC is below one half, so the ratings or the key may run the other way round."
                .into()
        })
    }

    /// A coarser scale has more ties, which lower an AUC whatever the skill.
    fn ratings_on_two_scales(&self) -> Option<String> {
        let mut uses = HashMap::<u64, [f64; 2]>::default();
        for (decision, rating) in self
            .decisions
            .all()
            .iter()
            .zip(&self.decisions.measurements.ratings)
            .filter(|it| !it.1.is_nan())
        {
            uses.entry((rating + 0.0).to_bits()).or_default()[decision.condition as usize] += 1.0;
        }
        let share = |side: usize, is_counted: &dyn Fn(&[f64; 2]) -> bool| {
            let sum = |all: bool| {
                uses.values().filter(|it| all || is_counted(it)).map(|it| it[side]).sum::<f64>()
            };
            sum(false) / sum(true)
        };
        // The share of values that were used once tells how many new ones to expect (Good, 1953).
        let is_coarser = |own: usize| {
            share(1 - own, &|it| it[own] == 0.0) > 0.1 + 3.0 * share(own, &|it| it[own] == 1.0)
        };
        (is_coarser(0) || is_coarser(1)).then(|| "One condition has many ratings that the other never uses, so they may be on different scales.".into())
    }
}
