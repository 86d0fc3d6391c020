//! Some marks of a sheet as evidence.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;

use super::catalogue::{CATALOGUE, Quantity};
use super::completeness::Curve;
use super::sheet::{Mark, Role, Scheme, Sheet};
use super::summary::{self, Facts};
use crate::base::error::Result;
use crate::base::note::Note;
use crate::base::wording::{counted, thousands};
use crate::measure::{
    Assumption, Decides, Doubt, Entry, Evidence, Hold, IntervalOptions, Measure, Metric, Summary,
};
use crate::table::{Column, quoted};

/// What all the marks of one sheet share, whichever of them are selected.
pub(super) struct SheetContext {
    /// Names, by the numbers that marks hold.
    pub item: Column,
    pub raters: Vec<String>,
    pub labels: Vec<String>,
    pub scheme: Scheme,
    /// Sets of labels that should never be given together.
    pub exclusive: Vec<Vec<u32>>,
}

/// Some marks of a file, or those of a simulation.
pub(crate) struct Marks {
    pub(super) context: Arc<SheetContext>,
    pub(super) marks: Vec<Mark>,
    pub(super) notes: Vec<Note>,
    /// Why no rule may be decided on these marks.
    pub(super) doubts: Vec<Note>,
}

impl Marks {
    fn sheet(&self) -> Sheet<'_> {
        Sheet { marks: &self.marks, scheme: &self.context.scheme }
    }

    /// A model that skips the hard items scores well on the rest.
    fn skipped(&self, facts: &Facts) -> Option<Note> {
        let keyed = self.sheet().items().filter(|item| item.key().is_some()).count() as u64;
        let scored = |measures: &IndexMap<String, Measure>| {
            measures.get(Quantity::ModelF1.metric().name)?.total
        };
        let (model, scored) = facts
            .by_model
            .iter()
            .filter_map(|(model, measures)| Some((model, scored(measures)?)))
            .min_by_key(|model| model.1)?;
        let message = format!(
            "{} rated only {} of the key's {}, and its measures speak for those alone. Where it gave no answer, give that a label of its own.",
            quoted(model),
            thousands(scored),
            counted(keyed, "item", "items")
        );
        (scored < keyed).then(|| Note::new("model_skips", message))
    }

    fn facts(&self, options: IntervalOptions) -> Result<Facts> {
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
        let mut by_model = IndexMap::<String, IndexMap<String, Measure>>::new();
        for quantity in
            [Quantity::ModelF1, Quantity::RunStability, Quantity::MissedGates, Quantity::FalseGates]
        {
            let (metric, is_gate) = (
                quantity.metric(),
                matches!(quantity, Quantity::MissedGates | Quantity::FalseGates),
            );
            if !is_gate || !context.scheme.gates.is_empty() {
                for (model, measure) in sheet.of_each_model(
                    quantity,
                    metric.method(options.method),
                    options.confidence.tail(),
                )? {
                    by_model
                        .entry(context.raters[model as usize].clone())
                        .or_default()
                        .insert(metric.name.into(), measure);
                }
            }
        }
        let Curve { steps, items: curve_items, .. } = Curve::of(sheet);
        let units =
            || sheet.items().map(|item| item.first().unit).collect::<HashSet<_>>().len() as u64;
        Ok(Facts {
            items: sheet.items().count() as u64,
            item_groups: context.scheme.has_groups.then(units),
            people: in_role(Role::Human),
            models: in_role(Role::Model),
            has_key: in_role(Role::Key) > 0,
            multi_label: context.scheme.multi_label,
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
            by_model,
            people_against_key: context.key_scores(sheet),
            disputed: context.disputed(sheet),
            unstable: context.unstable(sheet),
            exclusive: context.clashes(sheet),
            matrix: context.matrix(sheet, &workloads),
        })
    }
}

impl Evidence for Marks {
    type Facts = Facts;

    fn summarise(&self, options: IntervalOptions) -> Result<Summary<Facts>> {
        let (metrics, facts) = rayon::join(
            || self.measure_all(&CATALOGUE.each_ref().map(|entry| &entry.metric), options),
            || self.facts(options),
        );
        let (metrics, facts) = (metrics?, facts?);
        let notes = [
            self.doubts.clone(),
            summary::notes(&metrics, &facts),
            self.skipped(&facts).into_iter().collect(),
            self.notes.clone(),
        ]
        .concat();
        let answer = summary::answer(&metrics, &facts, options.confidence);
        Ok(Summary { facts, answer, claim: None, metrics, notes })
    }

    fn doubts(&self) -> &[Doubt] {
        &[]
    }

    fn measure_if(
        &self,
        metric: &Metric,
        options: IntervalOptions,
        _: &[Assumption],
    ) -> Result<Measure> {
        let quantity = Entry::find(&CATALOGUE, metric.name)?.quantity;
        let doubt = Hold::of_guards(&self.doubts);
        let measure = self.sheet().measure(
            quantity,
            metric.method(options.method),
            options.confidence.tail(),
        )?;
        let mut measure = measure.held(metric, options, doubt);
        if let (Decides::Yes, [], Err(flags)) =
            (metric.decides, &self.doubts[..], self.sheet().largest_unit(quantity))
        {
            measure.hold = measure.hold.map(|hold| {
                hold.and(&format!("Declaring {} gives it a guarantee.", flags.join(" and ")))
            });
        }
        Ok(measure)
    }
}
