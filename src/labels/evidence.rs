//! Some marks of a sheet as evidence.

use std::sync::{Arc, OnceLock};

use super::answer::answer;
use super::catalogue::{CATALOGUE, Quantity};
use super::doubts::fill::Filler;
use super::doubts::gaps::{Gaps, MOST_GAPS};
use super::judges::Supposed;
use super::marks::{Mark, RaterRole, Scheme, SortedMarks};
use super::summary::{self, Facts};
use crate::base::error::Result;
use crate::base::note::Note;
use crate::interval::{Method, Scale};
use crate::measure::{
    Answer, Assumption, Decides, Doubt, Entry, Evidence, Guard, IntervalOptions, Measure, Metric,
    Summary, Verdict,
};
use crate::table::Column;

/// What all the marks of one sheet share, whichever of them are selected.
pub(super) struct SheetContext {
    /// Names, by the numbers that marks hold.
    pub item: Column,
    pub raters: Vec<String>,
    pub labels: Vec<String>,
    pub scheme: Scheme,
    /// Sets of labels that should never be given together.
    pub exclusive: Vec<Vec<u32>>,
    /// Whether the labels that the sheet lacks were never asked for.
    pub is_absence_settled: bool,
    pub is_panel_planned: bool,
    /// The doubt about raters whose names suggest a role, and each rater's role if they do.
    pub roles_by_name: Option<(Doubt, Vec<RaterRole>)>,
}

/// The rows of a sheet that a filter keeps, or one group of them.
pub(super) struct SelectedMarks {
    pub marks: Vec<Mark>,
    /// The ratings whose cells hold no label.
    pub blanks: Vec<Mark>,
    /// The models that should have labelled every item of the key and of the people.
    pub models: Vec<u32>,
}

/// Some marks of a file, ready to be measured.
pub(crate) struct LabelSheet {
    pub(super) context: Arc<SheetContext>,
    pub(super) selected: SelectedMarks,
    pub(super) gaps: Gaps,
    notes: Vec<Note>,
    pub(super) guards: Vec<Guard>,
    doubts: Vec<Doubt>,
    /// The marks of each independent unit, once they are resampled.
    pub(super) by_unit: OnceLock<Vec<Vec<Mark>>>,
}

impl LabelSheet {
    pub(super) fn new(
        context: Arc<SheetContext>,
        selected: SelectedMarks,
        notes: Vec<Note>,
        guards: Vec<Guard>,
    ) -> Self {
        let sheet = SortedMarks { marks: &selected.marks, scheme: &context.scheme };
        let gaps = Gaps::find(sheet, &selected.blanks, &selected.models);
        let mut doubts = Vec::from_iter(context.roles_by_name.as_ref().map(|it| it.0.clone()));
        if !context.is_absence_settled {
            doubts.extend(gaps.doubts(&context.raters, context.scheme.multi_label));
        }
        doubts.extend(gaps.doubt_on_larger_panels().filter(|_| !context.is_panel_planned));
        Self { context, selected, gaps, notes, guards, doubts, by_unit: OnceLock::new() }
    }

    pub(super) fn sheet(&self) -> SortedMarks<'_> {
        SortedMarks { marks: &self.selected.marks, scheme: &self.context.scheme }
    }

    /// Says which items a model's measures speak for, when a setting has settled the doubt about it.
    fn note_on_settled_skips(&self) -> Option<Note> {
        let both = [&self.gaps.of_key, &self.gaps.of_people];
        let skips = both.iter().find_map(|skips| skips.describe_worst(&self.context.raters))?;
        let message = format!("{skips} Its measures cover only the items that it labelled.");
        self.context.is_absence_settled.then(|| Note::new("model_skips", message))
    }

    /// `quantity` on `sheet` with its gaps filled either way. Each bound takes the worse.
    fn with_gaps_filled(
        &self,
        sheet: SortedMarks<'_>,
        quantity: Quantity,
        assumed: &[Assumption],
        method: Method,
        tail: f64,
    ) -> Result<Measure> {
        let Scale { least, most } = quantity.metric().range;
        let fills_models = assumed.contains(&Assumption::ModelsSkippedTheWorst)
            && quantity != Quantity::RunStability;
        let skipped: u64 = self.gaps.skips(quantity).by_model.values().sum();
        // Many models that each labelled a few items would need more marks than memory holds.
        if fills_models && skipped > MOST_GAPS.max(4 * sheet.marks.len()) as u64 {
            let plain = sheet.measure(quantity, method, tail)?;
            return Ok(Measure { lower: Some(least), upper: Some(most), ..plain });
        }
        let filler = Filler::new(sheet, quantity, self.context.labels.len());
        let people = if assumed.contains(&Assumption::PeopleSkippedTheWorst) {
            &self.gaps.people[..]
        } else {
            &[]
        };
        let most_people = assumed.contains(&Assumption::PanelsAreCut).then_some(self.gaps.panel);
        let filled = |is_alike| -> Result<Measure> {
            let found = if quantity.is_of_judge() {
                let models = if fills_models { &self.selected.models[..] } else { &[] };
                let supposed = Supposed { people, most_people, models, is_favourable: is_alike };
                let fractions = sheet.fractions_of_judges(quantity, supposed);
                sheet.of_worst_model(fractions, quantity, method, tail)?
            } else {
                let marks = &filler.filled(&self.gaps, assumed, is_alike);
                SortedMarks { marks, ..sheet }.measure(quantity, method, tail)?
            };
            Ok(Measure {
                lower: found.lower.or(Some(least)),
                upper: found.upper.or(Some(most)),
                ..found
            })
        };
        let (alike, unlike) = rayon::join(|| filled(true), || filled(false));
        let mut measure = unlike?;
        measure.widen_to(&alike?);
        Ok(measure)
    }
}

impl Evidence for LabelSheet {
    type Facts = Facts;

    fn summarise(&self, options: IntervalOptions) -> Result<Summary<Facts>> {
        let (metrics, facts) = rayon::join(
            || self.measure_all(&CATALOGUE.each_ref().map(|entry| &entry.metric), options),
            || self.facts(options),
        );
        let (metrics, facts) = (metrics?, facts?);
        let notes = [
            self.guards.iter().map(|guard| guard.note.clone()).collect(),
            summary::notes(&metrics, &facts),
            self.note_on_settled_skips().into_iter().collect(),
            self.notes.clone(),
        ]
        .concat();
        let (text, quoted) = answer(&metrics, &facts, options.confidence);
        let quoted = quoted.map(Quantity::metric).map(|it| (it, &metrics[it.name]));
        Ok(Summary { facts, answer: Answer::quoting(text, quoted), metrics, notes })
    }

    fn doubts(&self) -> &[Doubt] {
        &self.doubts
    }

    fn doubts_on(
        &self,
        metric: &Metric,
        options: IntervalOptions,
        verdict: Verdict,
    ) -> Result<Vec<Doubt>> {
        let quantity = Entry::find(&CATALOGUE, metric.name)?.quantity;
        if verdict != Verdict::Pass || !quantity.is_of_judge() {
            return Ok(Vec::new());
        }
        self.sheet().doubts_on_judges(quantity, &self.context.raters, options.confidence.tail())
    }

    fn measure_if(
        &self,
        metric: &Metric,
        options: IntervalOptions,
        assumed: &[Assumption],
    ) -> Result<Measure> {
        let quantity = Entry::find(&CATALOGUE, metric.name)?.quantity;
        let (method, tail) = (metric.method(options.method), options.confidence.tail());
        let by_name = self
            .context
            .roles_by_name
            .as_ref()
            .filter(|_| assumed.contains(&Assumption::RolesFollowNames));
        let by_name = by_name
            .map(|(_, roles)| Scheme { roles: roles.clone(), ..self.context.scheme.clone() });
        let sheet = SortedMarks {
            scheme: by_name.as_ref().unwrap_or(&self.context.scheme),
            ..self.sheet()
        };
        let measure = match assumed {
            [] | [Assumption::RolesFollowNames] => sheet.measure(quantity, method, tail),
            _ => self.with_gaps_filled(sheet, quantity, assumed, method, tail),
        }?;
        let guard = Guard::hold(&self.guards, metric);
        let is_guarded = guard.is_some();
        let mut measure = measure.held(metric, options, guard);
        if let (Decides::Yes, false, Err(flags)) =
            (metric.decides, is_guarded, sheet.largest_unit(quantity))
        {
            measure.hold = measure.hold.map(|hold| {
                hold.and(&format!("Declaring {} gives it a guarantee.", flags.join(" and ")))
            });
        }
        Ok(measure)
    }
}
