//! What joins each simulator to the kind of file that it draws, and the examples that are drawn so.

mod adaptor;
mod escalation;
mod export;
mod labels;
pub(crate) mod like;
mod readers;
mod review;
pub(crate) mod study;

use std::sync::Arc;

use aided_sim::labels::LabelWorld;
use aided_sim::labels::file::LabelFileWorld;
use aided_sim::readers::ReaderWorld;
use aided_sim::review::ReviewWorld;
use aided_sim::review::file::ReviewFileWorld;

pub(crate) use self::adaptor::Adapted;
use self::adaptor::{BuiltIn, Named, QuickTrials, World, looks_of};
use self::escalation::EscalationSimulator;
pub(crate) use self::study::Studies;
use crate::audit::Simulator;
use crate::base::example::Example;

/// The worlds that a grid can name without a program of its own.
pub(crate) fn built_in() -> Vec<Arc<dyn Simulator>> {
    vec![
        Arc::new(Named::<Studies>::new("study")),
        Arc::new(Named::<Studies>::new("study_file")),
        Arc::new(Named::<ReaderWorld>::new("readers")),
        Arc::new(Named::<Studies>::new("team")),
        Arc::new(Named::<ReviewWorld>::new("review")),
        Arc::new(Named::<ReviewFileWorld>::new("review_file")),
        Arc::new(Named::<LabelWorld>::new("labels")),
        Arc::new(Named::<LabelFileWorld>::new("label_file")),
        Arc::new(EscalationSimulator),
    ]
}

/// What `aided init` can write. The first is the default.
pub(crate) const EXAMPLES: &[Example] = &[
    study::example::EXAMPLE,
    crate::store::example::EXAMPLE,
    study::sheets_example::SHEETS_EXAMPLE,
    review::EXAMPLE,
    labels::examples::EXAMPLE,
    labels::examples::JUDGES_EXAMPLE,
    crate::defer::EXAMPLE,
    crate::defer::ROUTING_EXAMPLE,
    crate::escalate::EXAMPLE,
    crate::escalate::DRIFT_EXAMPLE,
];
