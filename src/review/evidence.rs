//! Some reviews of a log as evidence: their measures, whole and in parts.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use indexmap::IndexMap;
use rayon::prelude::*;

use super::autonomy::{Stakes, Supervision, supervision};
use super::catalogue::{CATALOGUE, Quantity};
use super::counts::{CountingRules, ReviewCounts, rate_of_groups};
use super::doubts::planted::Dealing;
use super::doubts::sequence::{Ties, doubt_on_edits};
use super::item::{Review, Sample};
use super::notes;
use super::summary::{Facts, Part, Parts};
use crate::base::error::Result;
use crate::base::note::Note;
use crate::interval::{Interval, Method};
use crate::measure::{
    Alternative, Answer, Assumption, Doubt, Entry, Evidence, Guard, IntervalOptions, Measure,
    Metric, Summary, Term,
};
use crate::table::Flag;

/// What all the reviews of one log share, whichever of them are selected.
#[derive(Clone)]
pub(super) struct LogContext {
    /// Names, by the numbers that reviews hold.
    pub reviewers: Vec<String>,
    pub categories: Option<Vec<String>>,
    pub has_samples: bool,
    /// Every review of the items whose order is open. With `--rows-in-order` there are none.
    pub tied: Vec<Review>,
    /// In a log with no times, the unread column whose numbers contradict the order of the rows.
    pub numbering: Option<String>,
    pub is_planting_planned: bool,
    /// Whether `error` may only record what reviewers caught.
    pub may_be_unchecked: bool,
    /// The group of each item, if the log has the field `group`.
    pub groups: Option<Vec<u32>>,
    pub counting: CountingRules,
    pub error_cost: Option<f64>,
    pub autonomy: IndexMap<String, Stakes>,
}

/// Some reviews of a log, in order of item.
pub(crate) struct Log {
    context: Arc<LogContext>,
    pub(super) reviews: Arc<Vec<Review>>,
    counts: ReviewCounts,
    notes: Vec<Note>,
    guards: Vec<Guard>,
    /// The terms that doubts about the text of the file question.
    questioned_by_text: Vec<Term>,
    doubts: OnceLock<Vec<Doubt>>,
}

impl Log {
    pub(super) fn new(
        context: Arc<LogContext>,
        reviews: Arc<Vec<Review>>,
        notes: Vec<Note>,
        guards: Vec<Guard>,
        questioned_by_text: Vec<Term>,
    ) -> Self {
        let counts = ReviewCounts::of(reviews.iter(), Sample::Random, context.counting);
        Self {
            context,
            reviews,
            counts,
            notes,
            guards,
            questioned_by_text,
            doubts: OnceLock::new(),
        }
    }

    /// A log of other reviews by the same people, whose order is known.
    pub(super) fn of_other(&self, reviews: Vec<Review>) -> Self {
        let context = match self.context.tied.is_empty() {
            true => self.context.clone(),
            false => LogContext { tied: Vec::new(), ..LogContext::clone(&self.context) }.into(),
        };
        Self::new(context, reviews.into(), Vec::new(), Vec::new(), Vec::new())
    }

    fn ties(&self) -> Ties<'_> {
        Ties { all: &self.context.tied, selected: &self.reviews }
    }

    /// The term of every guard and doubt.
    fn questioned(&self) -> impl Iterator<Item = Term> {
        let own = self.doubts().iter().filter(|doubt| !doubt.looks_sound).map(|doubt| doubt.term);
        self.guards
            .iter()
            .flat_map(|guard| guard.terms.clone())
            .chain(own)
            .chain(self.questioned_by_text.clone())
    }

    /// `quantity` under `assumed`, on `reviews` in the order that they are marked with.
    fn measure_on<'a>(
        &self,
        reviews: impl Iterator<Item = &'a Review> + Clone,
        quantity: Quantity,
        assumed: &[Assumption],
        (method, tail): (Method, f64),
    ) -> Result<Measure> {
        let mut counting = self.context.counting;
        counting.edits_stand |= assumed.contains(&Assumption::EditsStand);
        counting.are_approvals_unchecked = assumed.contains(&Assumption::ApprovalsAreUnchecked);
        let counts = ReviewCounts::of(reviews.clone(), Sample::Random, counting);
        let mut measure = self.measure_counts(
            &counts,
            (reviews.clone(), Sample::Random, counting),
            quantity,
            (method, tail),
        )?;
        if assumed.contains(&Assumption::PlantedErrorsAreReweighted)
            && let Some(dealing) = Dealing::of(reviews)
        {
            measure.widen_to(&dealing.reweighted(method, tail)?);
        }
        Ok(measure)
    }

    /// `quantity` from the `counts` of some reviews. In a log with groups, those are a rate's units.
    fn measure_counts<'a>(
        &self,
        counts: &ReviewCounts,
        (reviews, sample, counting): (impl Iterator<Item = &'a Review>, Sample, CountingRules),
        quantity: Quantity,
        (method, tail): (Method, f64),
    ) -> Result<Measure> {
        let mut measure = counts.measure(quantity, method, tail)?;
        let Some(groups) = self.context.groups.as_ref().filter(|_| measure.interval().is_some())
        else {
            return Ok(measure);
        };
        let mut members = BTreeMap::<u32, Vec<&Review>>::new();
        reviews.for_each(|review| {
            members.entry(groups[review.item as usize]).or_default().push(review)
        });
        let groups = Vec::from_iter(
            members.into_values().map(|own| ReviewCounts::of(own, sample, counting)),
        );
        if let Some(Interval { lower, upper }) = rate_of_groups(&groups, quantity, tail)? {
            (measure.method, measure.lower, measure.upper) =
                (Method::Betting, Some(lower), Some(upper));
        }
        Ok(measure)
    }

    /// The measures for each value of `key`, in its order.
    fn parts<K: Ord + Send>(
        &self,
        key: impl Fn(&Review) -> Option<K>,
        name: impl Fn(&K) -> (String, Sample) + Sync,
        (method, tail): (Option<Method>, f64),
    ) -> Result<Parts> {
        let mut parts: BTreeMap<K, Vec<&Review>> = BTreeMap::new();
        for review in self.reviews.iter() {
            if let Some(key) = key(review) {
                parts.entry(key).or_default().push(review);
            }
        }
        let part = |(key, reviews): (K, Vec<&Review>)| {
            let (name, sample) = name(&key);
            let counts = ReviewCounts::of(reviews.iter().copied(), sample, self.context.counting);
            let mut metrics = IndexMap::new();
            for entry in &CATALOGUE {
                let mut measure = self.measure_counts(
                    &counts,
                    (reviews.iter().copied(), sample, self.context.counting),
                    entry.quantity,
                    (entry.metric.method(method), tail),
                )?;
                measure.hold = Guard::hold(&self.guards, &entry.metric);
                metrics.extend(measure.estimate.map(|_| (entry.metric.name.to_owned(), measure)));
            }
            Ok((name, Part { items: counts.items, reviews: counts.reviews, metrics }))
        };
        Ok(parts.into_par_iter().map(part).collect::<Result<Vec<_>>>()?.into_iter().collect())
    }

    /// The measures of each category.
    fn by_category(&self, how: (Option<Method>, f64)) -> Result<Parts> {
        let Some(names) = &self.context.categories else { return Ok(Parts::new()) };
        self.parts(
            |review| Some(review.category),
            |&code| (names[code as usize].clone(), Sample::Random),
            how,
        )
    }

    /// Every level must be right at once, so the chance of error is divided among the categories.
    fn autonomy(
        &self,
        (method, tail): (Option<Method>, f64),
    ) -> Result<IndexMap<String, Supervision>> {
        let table = &self.context.autonomy;
        let mut categories = if table.is_empty() {
            Parts::new()
        } else {
            self.by_category((method, tail / table.len() as f64))?
        };
        categories.sort_keys();
        let unlisted = categories.keys().filter(|name| !table.contains_key(*name));
        let is_held = self.questioned().any(|term| Quantity::ErrorsBefore.metric().rests_on(term));
        let level = |name: &String| {
            let errors = categories.get(name).and_then(|part| part.get(Quantity::ErrorsBefore));
            (
                name.clone(),
                supervision(table.get(name), errors.and_then(|errors| errors.upper), is_held),
            )
        };
        Ok(table.keys().chain(unlisted).map(level).collect())
    }

    fn facts(&self, how: (Option<Method>, f64)) -> Result<Facts> {
        let reviewer = &self.context.reviewers;
        let random = |name: &str| (name.to_owned(), Sample::Random);
        let mut by_reviewer = self.parts(
            |review| Some(review.reviewer),
            |&code| random(&reviewer[code as usize]),
            how,
        )?;
        let mut by_category = self.by_category(how)?;
        by_reviewer
            .sort_by(|a, first, b, second| second.reviews.cmp(&first.reviews).then(a.cmp(b)));
        by_category.sort_keys();
        let sample = |review: &Review| Some(review.sample).filter(|_| self.context.has_samples);
        Ok(Facts {
            items: self.counts.items,
            reviews: self.counts.reviews,
            reviewers: by_reviewer.len() as u64,
            error_cost: self.context.error_cost,
            autonomy: self.autonomy(how)?,
            by_week: self.parts(Review::week, |&week| random(&monday(week)), how)?,
            by_sample: self.parts(sample, |&sample| (sample.name().into(), sample), how)?,
            by_reviewer,
            by_category,
        })
    }
}

fn doubt_on_approvals() -> Doubt {
    Doubt {
        code: "errors_unchecked",
        term: Term::ErrorsChecked,
        alternative: Alternative::Assume(Assumption::ApprovalsAreUnchecked),
        cause: "No approved proposal is ever marked as wrong, so `error` may record only what reviewers caught.".into(),
        supposing: "it is unknown whether approved proposals were wrong".into(),
        next_step: Flag::switch("columns-checked").answers("Did somebody else check the approved proposals?"),
        looks_sound: false,
    }
}

fn monday(week: i64) -> String {
    let start = jiff::Timestamp::from_second((week * 7 - 3) * 86_400);
    start.map_or_else(|_| format!("week {week}"), |start| start.strftime("%Y-%m-%d").to_string())
}

impl Evidence for Log {
    type Facts = Facts;

    fn summarise(&self, options: IntervalOptions) -> Result<Summary<Facts>> {
        let tail = options.confidence.tail();
        let metrics =
            self.measure_all(&CATALOGUE.each_ref().map(|entry| &entry.metric), options)?;
        let (facts, fading) =
            (self.facts((options.method, tail))?, notes::Fading::find(&self.reviews, tail)?);
        let mut notes: Vec<Note> = self.guards.iter().map(|guard| guard.note.clone()).collect();
        notes.extend(fading.as_ref().map(notes::Fading::note));
        notes.extend(notes::on_measures(&metrics, facts.error_cost, tail)?);
        notes.extend_from_slice(&self.notes);
        let text = super::summary::answer(&metrics, fading.as_ref(), options.confidence);
        let quoted = [Quantity::Overrides, Quantity::Catches].map(Quantity::metric);
        let answer = Answer::quoting(text, quoted.map(|it| (it, &metrics[it.name])));
        Ok(Summary { facts, answer, metrics, notes })
    }

    fn doubts(&self) -> &[Doubt] {
        self.doubts.get_or_init(|| {
            let (context, reviews) = (&self.context, &self.reviews);
            let edits = (!context.counting.edits_stand).then(|| doubt_on_edits(reviews));
            let planted =
                (!context.is_planting_planned).then(|| Some(Dealing::of(reviews.iter())?.doubt()));
            let unchecked = context.may_be_unchecked.then(doubt_on_approvals);
            [
                self.ties().doubt(context.numbering.as_deref()),
                edits.flatten(),
                planted.flatten(),
                unchecked,
            ]
            .into_iter()
            .flatten()
            .collect()
        })
    }

    fn measure_first(
        &self,
        items: usize,
        metric: &Metric,
        options: IntervalOptions,
    ) -> Option<Result<Measure>> {
        let so_far = &self.reviews[..self.reviews.partition_point(|it| (it.item as usize) < items)];
        let how = (metric.method(options.method), options.confidence.tail());
        let measure = |it: &Entry<Quantity>| self.measure_on(so_far.iter(), it.quantity, &[], how);
        Some(Entry::find(&CATALOGUE, metric.name).and_then(measure))
    }

    fn measure_if(
        &self,
        metric: &Metric,
        options: IntervalOptions,
        assumed: &[Assumption],
    ) -> Result<Measure> {
        let quantity = Entry::find(&CATALOGUE, metric.name)?.quantity;
        let how = (metric.method(options.method), options.confidence.tail());
        let mut measure = match assumed {
            [] | [Assumption::TiedReviewsCameInTheWorstOrder] => self.measure_counts(
                &self.counts,
                (self.reviews.iter(), Sample::Random, self.context.counting),
                quantity,
                how,
            ),
            _ => self.measure_on(self.reviews.iter(), quantity, assumed, how),
        }?;
        if assumed.contains(&Assumption::TiedReviewsCameInTheWorstOrder)
            && !self.context.tied.is_empty()
        {
            for is_highest in [false, true] {
                let tied = self.ties().reordered(quantity, is_highest);
                let reviews = self.reviews.iter().filter(|review| !review.is_tied).chain(&tied);
                measure.widen_to(&self.measure_on(reviews, quantity, assumed, how)?);
            }
        }
        Ok(measure.held(metric, options, Guard::hold(&self.guards, metric)))
    }
}
