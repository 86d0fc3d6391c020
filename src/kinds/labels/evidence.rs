//! Some marks of a sheet as evidence.

use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;

use super::catalogue::{CATALOGUE, Quantity};
use super::completeness::Curve;
use super::file::SheetFile;
use super::sheet::{Mark, Role, Sheet};
use super::summary::{self, Facts};
use crate::base::error::Result;
use crate::base::note::Note;
use crate::base::wording::{counted, thousands};
use crate::engine::{Evidence, Question, Report};
use crate::measure::{Decides, Entry, Hold, Measure, Metric};
use crate::table::quoted;

pub(super) struct Marks<'a> {
    pub file: &'a SheetFile,
    pub marks: Vec<Mark>,
    pub notes: Vec<Note>,
    /// Why no rule may be decided on these marks.
    pub doubts: Vec<Note>,
}

impl Marks<'_> {
    fn sheet(&self) -> Sheet<'_> {
        Sheet { marks: &self.marks, scheme: &self.file.scheme }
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

    fn facts(&self, question: Question) -> Result<Facts> {
        let (file, sheet) = (self.file, self.sheet());
        let mut workloads = HashMap::<u32, u64>::default();
        sheet
            .items()
            .flat_map(|item| item.ratings())
            .for_each(|(_, rating)| *workloads.entry(rating.rater()).or_default() += 1);
        let in_role = |role| {
            workloads.keys().filter(|&&rater| file.scheme.roles[rater as usize] == role).count()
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
            if !is_gate || !file.scheme.gates.is_empty() {
                for (model, measure) in sheet.of_each_model(
                    quantity,
                    metric.method(question.method),
                    question.confidence.tail(),
                )? {
                    by_model
                        .entry(file.raters[model as usize].clone())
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
            item_groups: file.scheme.has_groups.then(units),
            people: in_role(Role::Human),
            models: in_role(Role::Model),
            has_key: in_role(Role::Key) > 0,
            multi_label: file.scheme.multi_label,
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
            people_against_key: file.key_scores(sheet),
            disputed: file.disputed(sheet),
            unstable: file.unstable(sheet),
            exclusive: file.clashes(sheet),
            matrix: file.matrix(sheet, &workloads),
        })
    }
}

impl Evidence for Marks<'_> {
    fn report(&self, question: Question) -> Result<Report> {
        let (metrics, facts) = rayon::join(
            || self.measure_all(&CATALOGUE.each_ref().map(|entry| &entry.metric), question),
            || self.facts(question),
        );
        let (metrics, facts) = (metrics?, facts?);
        let notes = [
            self.doubts.clone(),
            summary::notes(&metrics, &facts),
            self.skipped(&facts).into_iter().collect(),
            self.notes.clone(),
        ]
        .concat();
        let answer = summary::answer(&metrics, &facts, question.confidence);
        Ok(Report::new(
            crate::engine::Facts::Labels(facts),
            question.confidence,
            answer,
            metrics,
            notes,
        ))
    }

    fn measure(&self, metric: &Metric, question: Question) -> Result<Measure> {
        let quantity = Entry::find(&CATALOGUE, metric.name)?.quantity;
        let doubt = self.doubts.first().map(|note| Hold::manual_review(&note.message));
        let measure = self.sheet().measure(
            quantity,
            metric.method(question.method),
            question.confidence.tail(),
        )?;
        let mut measure = measure.held(metric, question, doubt);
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
