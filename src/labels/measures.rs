//! Each metric of a label sheet, from its marks.

use std::collections::BTreeMap;
use std::num::NonZeroU32;

use foldhash::HashMap;

use super::catalogue::Quantity;
use super::coefficients::{self, Ratings};
use super::completeness::LabelCurve;
use super::judges::Supposed;
use super::marks::{Item, RaterRole, Rating, SortedMarks};
use super::panel::Panel;
use crate::base::error::Result;
use crate::interval::{Interval, MeanSolver, Method, Scale, ratio, wilson};
use crate::measure::Measure;

const NO_PAIR: &str = "No item was rated by two people.";

/// An item's unit, and its numerator and denominator.
pub(super) type ItemFraction = (u32, [f64; 2]);

impl<'a> SortedMarks<'a> {
    /// The interval is the approximate one if `method` is `wilson`, or if no bound on a unit is declared.
    pub(crate) fn measure(self, quantity: Quantity, method: Method, tail: f64) -> Result<Measure> {
        use Quantity::*;
        match quantity {
            MissedGates | FalseGates | VerdictDisagreement if self.scheme.gates.is_empty() => {
                Ok(Measure::undefined(
                    method,
                    "It needs --gates, the labels that keep an item with a person.",
                ))
            }
            Cohen | Fleiss | Alpha | Gwet => Ok(self.coefficient(quantity, tail)),
            Chao1 | UnseenShare | NewLabel | NewLabelByGroup => {
                Ok(LabelCurve::of(self).measure(quantity, tail))
            }
            _ if quantity.is_item_f1() && !self.scheme.multi_label => Ok(Measure::undefined(
                method,
                "It is for sets of labels, which need --multi-label.",
            )),
            ModelF1 | RunStability | MissedGates | FalseGates | ModelHuman | ModelLessHuman
            | ModelHumanItemF1 | ModelLessHumanItemF1 => {
                self.of_worst_model(self.fractions_of_models(quantity), quantity, method, tail)
            }
            HumanAgreement | HumanItemF1 => {
                let mut panel = Panel::new(self.scheme.likeness(quantity));
                let fraction = |item: Item<'a>| {
                    let agreement = panel.seat(item.by(RaterRole::Human)).own_agreement()?;
                    Some((item.first().unit, [agreement, 1.0]))
                };
                self.ratio(self.items().filter_map(fraction).collect(), quantity, method, tail)
            }
            HumanF1 | VerdictDisagreement | KeyDisputed => {
                let mut scratch = (Vec::new(), Vec::new());
                let fractions: Vec<_> = self
                    .items()
                    .filter_map(|item| {
                        Some((item.first().unit, self.of_item(item, quantity, &mut scratch)?))
                    })
                    .collect();
                self.ratio(fractions, quantity, method, tail)
            }
        }
    }

    /// The measure for each model that it is defined for, by rater.
    pub(super) fn of_each_model(
        self,
        quantity: Quantity,
        method: Method,
        tail: f64,
    ) -> Result<BTreeMap<u32, Measure>> {
        let measure =
            |(model, fractions)| Ok((model, self.ratio(fractions, quantity, method, tail)?));
        self.fractions_of_models(quantity).into_iter().map(measure).collect()
    }

    /// The largest denominator that one unit can have. If that is not known, the error lists the
    /// flags that would declare it.
    pub(super) fn largest_unit(self, quantity: Quantity) -> Result<f64, Vec<&'static str>> {
        let (scheme, mut undeclared) = (self.scheme, Vec::new());
        let mut declared = |applies: bool, most: Option<NonZeroU32>, flag| {
            undeclared.extend((applies && most.is_none()).then_some(flag));
            most.filter(|_| applies).map(|most| f64::from(most.get()))
        };
        let is_f1 = matches!(quantity, Quantity::HumanF1 | Quantity::ModelF1);
        let labels = declared(is_f1 && scheme.multi_label, scheme.max_labels, "--max-labels");
        let raters = declared(quantity == Quantity::HumanF1, scheme.max_raters, "--max-raters");
        let items = declared(scheme.has_groups, scheme.max_group_size, "--max-group-size");
        let pairs = raters.map_or(1.0, |raters| raters * (raters - 1.0) / 2.0);
        let most =
            if is_f1 { 2.0 } else { 1.0 } * labels.unwrap_or(1.0) * pairs * items.unwrap_or(1.0);
        if undeclared.is_empty() { Ok(most) } else { Err(undeclared) }
    }

    fn is_gated(self, rating: Rating<'_>) -> bool {
        self.scheme.gates.iter().any(|&gate| rating.has(gate))
    }

    /// Pairs are counted from how many people gave each answer, so many raters cost no more than few.
    fn of_item(
        self,
        item: Item<'a>,
        quantity: Quantity,
        (labels, people): &mut (Vec<u32>, Vec<Rating<'a>>),
    ) -> Option<[f64; 2]> {
        if quantity == Quantity::KeyDisputed {
            return item.dispute().map(|others| [f64::from(others.is_some()), 1.0]);
        }
        people.clear();
        people.extend(item.by(RaterRole::Human));
        let pairs_of = |count: usize| (count * count.saturating_sub(1) / 2) as f64;
        let pairs = Some(pairs_of(people.len())).filter(|pairs| *pairs > 0.0)?;
        Some(match quantity {
            Quantity::HumanF1 => {
                labels.clear();
                labels.extend(people.iter().flat_map(|rating| rating.labels()));
                labels.sort_unstable();
                let shared: f64 =
                    labels.chunk_by(|a, b| a == b).map(|run| pairs_of(run.len())).sum();
                [2.0 * shared, ((people.len() - 1) * labels.len()) as f64]
            }
            _ => {
                let gating = people.iter().filter(|&&rating| self.is_gated(rating)).count();
                [(gating * (people.len() - gating)) as f64 / pairs, 1.0]
            }
        })
    }

    fn fractions_of_models(self, quantity: Quantity) -> BTreeMap<u32, Vec<ItemFraction>> {
        if quantity.is_of_judge() {
            return self.fractions_of_judges(quantity, Supposed::default());
        }
        let mut fractions: BTreeMap<u32, Vec<ItemFraction>> = BTreeMap::new();
        for item in self.items() {
            let mut add = |model, fraction| {
                fractions.entry(model).or_default().push((item.first().unit, fraction))
            };
            if quantity == Quantity::RunStability {
                item.repeated_runs().for_each(|(model, runs)| {
                    add(model, [f64::from(Rating::are_alike(runs)), 1.0])
                });
            } else if let Some(key) = item.key() {
                for model in item.by(RaterRole::Model) {
                    if quantity == Quantity::ModelF1 {
                        add(model.rater(), model.overlap(key));
                    } else if self.is_gated(key) == (quantity == Quantity::MissedGates) {
                        add(
                            model.rater(),
                            [f64::from(self.is_gated(model) != self.is_gated(key)), 1.0],
                        );
                    }
                }
            }
        }
        fractions
    }

    /// With several models a rule must hold for all of them, so the chance of error is divided
    /// among their intervals.
    pub(super) fn of_worst_model(
        self,
        fractions: BTreeMap<u32, Vec<ItemFraction>>,
        quantity: Quantity,
        method: Method,
        tail: f64,
    ) -> Result<Measure> {
        let tail = tail / fractions.len().max(1) as f64;
        let worse = if matches!(quantity, Quantity::MissedGates | Quantity::FalseGates) {
            f64::max
        } else {
            f64::min
        };
        let mut measures =
            fractions.into_values().map(|fractions| self.ratio(fractions, quantity, method, tail));
        let first =
            measures.next().unwrap_or_else(|| self.ratio(Vec::new(), quantity, method, tail))?;
        measures.try_fold(first, |worst, next| {
            let next = next?;
            let of = |part: fn(&Measure) -> Option<f64>| Some(worse(part(&worst)?, part(&next)?));
            let (estimate, lower, upper) = (of(|m| m.estimate), of(|m| m.lower), of(|m| m.upper));
            let reason = worst.reason.clone().or(next.reason.clone());
            Ok(Measure {
                estimate,
                lower,
                upper,
                reason,
                ..if estimate == worst.estimate { worst } else { next }
            })
        })
    }

    fn ratio(
        self,
        mut fractions: Vec<ItemFraction>,
        quantity: Quantity,
        method: Method,
        tail: f64,
    ) -> Result<Measure> {
        let items = fractions.len() as u64;
        fractions.sort_by_key(|fraction| fraction.0);
        let sum = |fractions: &[ItemFraction]| {
            [0, 1].map(|part| fractions.iter().map(|fraction| fraction.1[part]).sum::<f64>())
        };
        let units: Vec<_> =
            fractions.chunk_by(|a, b| a.0 == b.0).map(sum).filter(|unit| unit[1] > 0.0).collect();
        if units.is_empty() {
            return Ok(Measure::undefined(method, why_undefined(quantity, items)));
        }
        let [numerator, denominator] = sum(&fractions);
        let estimate = numerator / denominator;
        let (method, interval): (_, Interval) =
            match (method.for_means(), self.largest_unit(quantity)) {
                (Some(for_means), Ok(most)) => (
                    method,
                    ratio::interval([&units; 2], most, &mut MeanSolver::new(for_means, tail))?,
                ),
                _ => {
                    let influences: Vec<_> = units
                        .iter()
                        .map(|unit| (unit[0] - estimate * unit[1]) / denominator)
                        .collect();
                    (Method::Wilson, wilson::interval(estimate, &influences, denominator, tail))
                }
            };
        let is_count = matches!(
            quantity,
            Quantity::RunStability
                | Quantity::KeyDisputed
                | Quantity::MissedGates
                | Quantity::FalseGates
        );
        // Fractions are shares of the metric's range, which for a difference starts at −1.
        let Scale { least, most } = quantity.metric().range;
        let [estimate, lower, upper] =
            [estimate, interval.lower, interval.upper].map(|share| least + (most - least) * share);
        Ok(Measure {
            count: is_count.then_some(numerator as u64),
            total: Some(items),
            ..Measure::new(method, estimate, Interval { lower, upper })
        })
    }

    fn coefficient(self, quantity: Quantity, tail: f64) -> Measure {
        let (mut ratings, mut units, mut sets) =
            (Ratings::default(), HashMap::default(), HashMap::default());
        let (mut pair, mut is_one_pair) = (None, true);
        // With several labels an item, each different set is a category.
        let mut category = |rating: Rating<'_>| match (self.scheme.multi_label, sets.len() as u32) {
            (true, next) => *sets.entry(rating.labels().collect::<Vec<_>>()).or_insert(next),
            (false, _) => rating.labels().sum(),
        };
        let mut unit = |item: Item<'_>| {
            let next = units.len() as u32;
            *units.entry(item.first().unit).or_insert(next)
        };
        let mut singles = Vec::new();
        for item in self.items() {
            let people = item.by(RaterRole::Human);
            let mut raters = people.clone().map(Rating::rater);
            let Some(own) = raters.next().zip(raters.next()) else {
                singles.extend(people.map(|rating| (item, rating)));
                continue;
            };
            is_one_pair &= *pair.get_or_insert(own) == own && raters.next().is_none();
            ratings.push(unit(item), people.map(&mut category));
        }
        if matches!(quantity, Quantity::Fleiss | Quantity::Gwet) {
            for (item, rating) in singles {
                ratings.push_single(unit(item), category(rating));
            }
        }
        let distance = &self.scheme.distance;
        match quantity {
            _ if ratings.is_empty() => Measure::undefined(Method::Wilson, NO_PAIR),
            Quantity::Cohen if is_one_pair => coefficients::cohen(&ratings, distance, tail),
            Quantity::Cohen => Measure::undefined(
                Method::Wilson,
                "It is for exactly two people. Use `krippendorff_alpha`.",
            ),
            Quantity::Fleiss => coefficients::fleiss(&ratings, tail),
            Quantity::Gwet => coefficients::gwet(&ratings, self.scheme.scale_size, tail),
            _ => coefficients::alpha(&ratings, distance, tail),
        }
    }
}

fn why_undefined(quantity: Quantity, items: u64) -> &'static str {
    match quantity {
        _ if items > 0 => "Every rating is the empty set, so there is no label to agree on.",
        Quantity::ModelF1 => "No item was rated by both a model and the key.",
        Quantity::RunStability => "No model was run twice on an item.",
        Quantity::KeyDisputed => "No item has a key and two other raters.",
        Quantity::MissedGates => {
            "The key gives a gate label to none of the items that a model rated."
        }
        Quantity::FalseGates => {
            "Of the items that a model rated, the key has none without a gate label."
        }
        _ if quantity.is_lead() => "No item was rated by a model and two people.",
        _ if quantity.is_of_judge() => "No item was rated by both a model and a person.",
        _ => NO_PAIR,
    }
}
