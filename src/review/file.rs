//! From a table to the reviews of a log.

use std::sync::{Arc, OnceLock};

use super::autonomy::Oversight;
use super::counts::CountingRules;
use super::doubts::selection::LogSelection;
use super::doubts::time_column;
use super::evidence::{Log, LogContext};
use super::fields::{fields, is_triaged, read_groups, read_reviews};
use super::item::{Review, arrange};
use super::notes;
use crate::base::error::{Error, Result};
use crate::base::note::Note;
use crate::measure::{Doubt, Guard, Reading, RowSelection, Source, Unselected};
use crate::table::{Binding, Column, Filter, ReadOptions, Table, dropped_note};

/// The options of the reader, and those that only a review log has.
#[derive(Clone, Debug, Default)]
pub(crate) struct LogOptions {
    pub read: ReadOptions,
    pub rows_in_order: bool,
    pub edits_stand: bool,
    pub hourly_cost: Option<f64>,
    pub error_cost: Option<f64>,
    pub oversight: Oversight,
}

impl AsMut<ReadOptions> for LogOptions {
    fn as_mut(&mut self) -> &mut ReadOptions {
        &mut self.read
    }
}

pub(crate) struct LogFile {
    /// The table before `--where`.
    whole: Table,
    table: Table,
    binding: Binding,
    reviews: Arc<Vec<Review>>,
    context: Arc<LogContext>,
    read: ReadOptions,
    notes: Vec<Note>,
    /// The guards that apply to every selection of the rows.
    guards: Vec<Guard>,
    doubts: OnceLock<Result<Vec<Doubt>>>,
}

impl LogFile {
    /// The rows in which a reviewer overrode a real proposal.
    pub(crate) fn corrections(&self) -> Table {
        let overridden = self.reviews.iter().filter(|review| review.overrides() && !review.planted);
        let mut rows: Vec<u32> = overridden.map(|review| review.row).collect();
        rows.sort_unstable();
        self.table.select(&rows)
    }

    fn selection<'a>(&'a self, table: &'a Table) -> LogSelection<'a> {
        LogSelection(Unselected { table, binding: &self.binding, options: &self.read })
    }

    fn guards_selecting_on<'a>(
        &self,
        columns: impl Iterator<Item = &'a str>,
    ) -> Result<Vec<Guard>> {
        let mut guards = Vec::new();
        for column in columns {
            guards.extend(self.selection(&self.table).guard(column)?);
        }
        Ok([guards, self.guards.clone()].concat())
    }

    fn doubts_on_file(&self) -> Result<Vec<Doubt>> {
        let Self { table, binding, read, .. } = self;
        let mut doubts = Vec::from_iter(Doubt::of_ids(table, binding, read));
        doubts.extend(Doubt::of_query(table, read));
        doubts.extend(self.selection(&self.whole).doubts_on_filters(&read.filters)?);
        if !read.maps("group") {
            doubts.extend(self.selection(table).doubts_on_groups()?);
        }
        if binding.source(table, "time").is_none() && !read.maps("time") {
            let checks_planted = !self.context.is_planting_planned;
            doubts.extend(time_column::doubts(table, binding, &self.reviews, checks_planted));
        }
        Ok(doubts)
    }
}

impl Source for LogFile {
    type Options = LogOptions;
    type Evidence = Log;

    fn open(whole: Table, options: &LogOptions) -> Result<Self> {
        for (flag, cost) in
            [("--hourly-cost", options.hourly_cost), ("--error-cost", options.error_cost)]
        {
            if let Some(cost) = cost.filter(|cost| !(0.0..=1e15).contains(cost)) {
                return Err(Error::new(format!("{flag} cannot be {cost}"))
                    .fix("give an amount of zero or more"));
            }
        }
        let (binding, read) =
            (whole.bind(&fields(&options.read), &options.read)?, options.read.clone());
        let mut guards = Vec::new();
        for filter in &read.filters {
            let selection =
                LogSelection(Unselected { table: &whole, binding: &binding, options: &read });
            guards.extend(selection.guard(filter.column())?);
        }
        if !options.oversight.random_before_triage && is_triaged(&whole, &binding)? {
            guards.push(notes::triage());
        }
        let table = binding.filtered(whole.clone(), &read.filters)?;
        let mut notes = [table.notes(), binding.notes()].concat();
        let mut reviews = read_reviews(&table, &binding, &mut notes)?;
        arrange(&mut reviews);
        let reviewer = binding.required(&table, "reviewer")?;
        let names = |column: Column| column.values().iter().map(String::from).collect();
        let has_times = binding.source(&table, "time").is_some();
        let numbering =
            (!has_times).then(|| time_column::contrary_numbering(&table, &binding, &reviews));
        let numbering = numbering.flatten().map(String::from);
        let are_ties_open = (has_times || numbering.is_some()) && !options.rows_in_order;
        let has_samples = binding.source(&table, "sample").is_some();
        let has_approval = |is_wrong: bool| {
            let is_approval = |it: &&Review| it.is_first() && !it.planted && !it.overrides();
            reviews.iter().filter(is_approval).any(|it| it.error == Some(is_wrong))
        };
        let context = Arc::new(LogContext {
            counting: CountingRules {
                hourly_cost: options.hourly_cost,
                two_reviewers: reviewer.values().len() == 2,
                edits_stand: options.edits_stand,
                are_approvals_unchecked: false,
            },
            reviewers: names(reviewer),
            categories: binding.field(&table, "category")?.map(names),
            has_samples,
            may_be_unchecked: !(has_samples || read.columns_checked)
                && has_approval(false)
                && !has_approval(true),
            groups: read_groups(&table, &binding)?,
            tied: reviews.iter().filter(|it| are_ties_open && it.is_tied).copied().collect(),
            numbering,
            is_planting_planned: binding.is_planned(&table, "planted", &read),
            error_cost: options.error_cost,
            autonomy: options.oversight.autonomy.clone(),
        });
        let (reviews, doubts) = (Arc::new(reviews), OnceLock::new());
        Ok(Self { whole, table, binding, reviews, context, read, notes, guards, doubts })
    }

    fn doubts(&self, filters: &[Filter]) -> Result<Vec<Doubt>> {
        let mut doubts = self.doubts.get_or_init(|| self.doubts_on_file()).clone()?;
        doubts.extend(self.selection(&self.table).doubts_on_filters(filters)?);
        Ok(doubts)
    }

    fn evidence(&self, filters: &[Filter]) -> Result<Log> {
        let kept = self.binding.kept(&self.table, filters)?;
        let reviews = match filters {
            [] => self.reviews.clone(),
            _ => {
                Arc::new(self.reviews.iter().filter(|it| kept[it.row as usize]).copied().collect())
            }
        };
        let notes = self.notes.iter().cloned().chain(dropped_note(filters, &kept)).collect();
        let guards = self.guards_selecting_on(filters.iter().map(Filter::column))?;
        let questioned =
            self.doubts(&[])?.iter().filter(|it| !it.looks_sound).map(|doubt| doubt.term).collect();
        Ok(Log::new(self.context.clone(), reviews, notes, guards, questioned))
    }

    fn rows(&self) -> (&Binding, &Table) {
        (&self.binding, &self.table)
    }

    fn split_by(&self, column: &str) -> Result<Vec<(String, Reading<Log>)>> {
        let guards = self.guards_selecting_on([column].into_iter())?;
        let values = self.binding.column(&self.table, column)?;
        let groups = values.deal(self.read.fold_labels, &self.reviews, |review| review.row)?;
        let mut doubts = self.doubts(&[])?;
        doubts.extend(self.selection(&self.table).doubt_on_grouping(column)?);
        let log = |reviews| {
            let questioned =
                doubts.iter().filter(|it| !it.looks_sound).map(|doubt| doubt.term).collect();
            Log::new(
                self.context.clone(),
                Arc::new(reviews),
                self.notes.clone(),
                guards.clone(),
                questioned,
            )
        };
        Ok(groups
            .into_iter()
            .map(|(name, reviews)| {
                (name, Reading { evidence: log(reviews), doubts_on_text: doubts.clone() })
            })
            .collect())
    }
}
