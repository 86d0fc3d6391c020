//! What a report says about a label sheet, beside its measures.

use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;

use super::catalogue::Quantity;
use super::completeness::LabelCurve;
use super::evidence::LabelSheet;
use super::marks::RaterRole;
use super::summary::{Facts, Measures};
use crate::base::error::Result;
use crate::measure::{Guard, Hold, IntervalOptions, Measure};

impl LabelSheet {
    pub(super) fn facts(&self, options: IntervalOptions) -> Result<Facts> {
        let (context, sheet) = (&*self.context, self.sheet());
        let mut workloads = HashMap::<u32, u64>::default();
        sheet
            .items()
            .flat_map(|item| item.ratings())
            .for_each(|(_, rating)| *workloads.entry(rating.rater()).or_default() += 1);
        let in_role = |role| {
            workloads.keys().filter(|&&rater| context.scheme.roles[rater as usize] == role).count()
                as u64
        };
        let curve = LabelCurve::of(sheet);
        let has_fixed_labels = context.scheme.scale_size.is_some()
            || context.scheme.leeway.is_some()
            || curve.has_no_rare_label();
        let LabelCurve { steps, items: curve_items, .. } = curve;
        let units =
            || sheet.items().map(|item| item.first().unit).collect::<HashSet<_>>().len() as u64;
        Ok(Facts {
            items: sheet.items().count() as u64,
            item_groups: context.scheme.has_groups.then(units),
            people: in_role(RaterRole::Human),
            models: self.selected.models.len() as u64,
            has_key: in_role(RaterRole::Key) > 0,
            multi_label: context.scheme.multi_label,
            within: context.scheme.leeway.as_ref().map(|leeway| leeway.steps),
            has_fixed_labels,
            labels_seen: steps.last().map_or(0, |step| step[1]),
            label_curve: steps
                .iter()
                .copied()
                .chain(
                    steps
                        .last()
                        .filter(|last| last[0] < curve_items)
                        .map(|last| [curve_items, last[1]]),
                )
                .collect(),
            by_model: self.by_model(options)?,
            people_against_key: context.key_scores(sheet),
            disputed: context.disputed(sheet),
            against_all_people: context.outvoted(sheet),
            unstable: context.unstable(sheet),
            exclusive: context.clashes(sheet),
            matrix: context.matrix(sheet, &workloads),
        })
    }

    /// A model's figure is held by any guard, and by the items that it skipped.
    fn by_model(&self, options: IntervalOptions) -> Result<IndexMap<String, Measures>> {
        use Quantity::*;
        let (context, mut by_model) = (&self.context, IndexMap::<String, Measures>::new());
        let has_gates = !context.scheme.gates.is_empty();
        for quantity in [
            ModelF1,
            RunStability,
            ModelHuman,
            ModelLessHuman,
            ModelHumanItemF1,
            ModelLessHumanItemF1,
        ]
        .into_iter()
        .chain([MissedGates, FalseGates].into_iter().filter(|_| has_gates))
        {
            let (metric, tail) = (quantity.metric(), options.confidence.tail());
            let method = metric.method(options.method);
            let mut measures = self.sheet().of_each_model(quantity, method, tail)?;
            let skips = self.gaps.skips(quantity);
            let unscored = match quantity {
                ModelF1 => Some("It labelled no item of the key."),
                ModelHuman => Some("It labelled no item that people rated."),
                _ => None,
            };
            for (reason, (&model, &count)) in unscored.into_iter().cycle().zip(&skips.by_model) {
                let measure = measures.entry(model);
                measure.or_insert_with(|| Measure::undefined(method, reason)).missing = Some(count);
            }
            for (model, mut measure) in measures {
                let name = &context.raters[model as usize];
                let skipped = skips
                    .describe(model, &context.raters)
                    .filter(|_| quantity != RunStability && !context.is_absence_settled)
                    .map(|reason| Hold::manual_review("model_skips", reason));
                measure.hold = Guard::hold(&self.guards, metric).or(skipped);
                by_model.entry(name.clone()).or_default().insert(metric.name.into(), measure);
            }
        }
        Ok(by_model)
    }
}
