//! Some reviews of a log as evidence: their measures, whole and in parts.

use std::collections::BTreeMap;
use std::sync::Arc;

use indexmap::IndexMap;
use rayon::prelude::*;

use super::autonomy::{Oversight, Supervision, supervision};
use super::catalogue::{CATALOGUE, Quantity};
use super::item::{Review, Share};
use super::notes;
use super::summary::{Facts, Part, Parts};
use super::tally::{Basis, Tally};
use crate::base::error::Result;
use crate::base::note::Note;
use crate::measure::{
    Assumption, Doubt, Entry, Evidence, Hold, IntervalOptions, Measure, Metric, Summary,
};

/// What all the reviews of one log share, whichever of them are selected.
pub(super) struct LogContext {
    /// Names, by the numbers that reviews hold.
    pub reviewers: Vec<String>,
    pub categories: Option<Vec<String>>,
    pub has_shares: bool,
    /// Whether some real proposal is outside the random share, before any filter.
    pub is_triaged: bool,
    pub basis: Basis,
    pub error_cost: Option<f64>,
    pub oversight: Oversight,
}

/// Some reviews of a file, or those of a simulation.
pub(crate) struct Log {
    context: Arc<LogContext>,
    reviews: Vec<Review>,
    tally: Tally,
    notes: Vec<Note>,
    /// Why no rule may be decided on these reviews.
    doubts: Vec<Note>,
}

impl Log {
    pub(super) fn new(
        context: Arc<LogContext>,
        reviews: Vec<Review>,
        notes: Vec<Note>,
        doubts: Vec<Note>,
    ) -> Self {
        Self {
            tally: Tally::of(&reviews, Share::Random, context.basis),
            context,
            reviews,
            notes,
            doubts,
        }
    }

    fn triage(&self) -> Option<Note> {
        (self.context.is_triaged && !self.context.oversight.random_before_triage)
            .then(notes::triage)
    }

    fn doubt(&self, quantity: Quantity) -> Option<Hold> {
        let triage = self.triage().filter(|_| quantity.is_error_rate());
        Hold::of_guards(self.doubts.iter().chain(&triage))
    }

    /// The measures for each value of `key`, in its order.
    fn parts<K: Ord + Send>(
        &self,
        key: impl Fn(&Review) -> Option<K>,
        name: impl Fn(&K) -> (String, Share) + Sync,
        tail: f64,
    ) -> Result<Parts> {
        let mut parts: BTreeMap<K, Vec<&Review>> = BTreeMap::new();
        for review in &self.reviews {
            if let Some(key) = key(review) {
                parts.entry(key).or_default().push(review);
            }
        }
        let part = |(key, reviews): (K, Vec<&Review>)| {
            let (name, share) = name(&key);
            let tally = Tally::of(reviews, share, self.context.basis);
            let mut metrics = IndexMap::new();
            for entry in &CATALOGUE {
                let measure = tally.measure(entry.quantity, tail)?;
                metrics.extend(measure.estimate.map(|_| (entry.metric.name.to_owned(), measure)));
            }
            Ok((name, Part { items: tally.items, reviews: tally.reviews, metrics }))
        };
        Ok(parts.into_par_iter().map(part).collect::<Result<Vec<_>>>()?.into_iter().collect())
    }

    fn autonomy(&self, categories: &Parts) -> IndexMap<String, Supervision> {
        let table = &self.context.oversight.autonomy;
        let unlisted =
            categories.keys().filter(|name| !table.is_empty() && !table.contains_key(*name));
        let level = |name: &String| {
            let errors = categories.get(name).and_then(|part| part.get(Quantity::ErrorsBefore));
            let is_held = self.doubt(Quantity::ErrorsBefore).is_some();
            (
                name.clone(),
                supervision(table.get(name), errors.and_then(|errors| errors.upper), is_held),
            )
        };
        table.keys().chain(unlisted).map(level).collect()
    }

    fn facts(&self, tail: f64) -> Result<Facts> {
        let (reviewer, category) = (&self.context.reviewers, self.context.categories.as_ref());
        let random = |name: &str| (name.to_owned(), Share::Random);
        let mut by_reviewer = self.parts(
            |review| Some(review.reviewer),
            |&code| random(&reviewer[code as usize]),
            tail,
        )?;
        let category_name =
            |&code: &u32| random(category.map_or("", |names| &names[code as usize]));
        let mut by_category =
            self.parts(|review| category.map(|_| review.category), category_name, tail)?;
        by_reviewer
            .sort_by(|a, first, b, second| second.reviews.cmp(&first.reviews).then(a.cmp(b)));
        by_category.sort_keys();
        let share = |review: &Review| Some(review.share).filter(|_| self.context.has_shares);
        Ok(Facts {
            items: self.tally.items,
            reviews: self.tally.reviews,
            reviewers: by_reviewer.len() as u64,
            error_cost: self.context.error_cost,
            autonomy: self.autonomy(&by_category),
            by_week: self.parts(Review::week, |&week| random(&monday(week)), tail)?,
            by_sample: self.parts(share, |&share| (share.name().into(), share), tail)?,
            by_reviewer,
            by_category,
        })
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
        let (facts, fading) = (self.facts(tail)?, notes::Fading::find(&self.reviews, tail)?);
        let mut notes = self.doubts.clone();
        notes.extend(fading.as_ref().map(notes::Fading::note));
        notes.extend(notes::on_measures(&metrics, facts.error_cost, tail)?);
        notes.extend(self.triage());
        notes.extend_from_slice(&self.notes);
        let answer = super::summary::answer(&metrics, fading.as_ref(), options.confidence);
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
        Ok(self.tally.measure(quantity, options.confidence.tail())?.held(
            metric,
            options,
            self.doubt(quantity),
        ))
    }
}
