//! A report without any person's name, file name or typed remark.
//!
//! A stored report no longer tells which of its words are a person's. So nothing is searched for:
//! each part is built again from its codes and figures, or else left out.

mod sentences;
mod settings;

use indexmap::{IndexMap, IndexSet};

pub(super) use self::sentences::SENTENCES;
use self::sentences::{opening, reason, sentence_of};
use self::settings::Mask;
use crate::base::note::Note;
use crate::engine::{Facts, Report, Ruling};
use crate::labels::{self, AgreementMatrix, RaterRole};
use crate::review;
use crate::study;
use crate::table::Dropped;

pub(super) const LEFT_OUT: &str = "Names of people and files, and the values of filters and \
    groups, are left out here. The output of the command and its JSON give them.";

impl Report {
    pub(super) fn shareable(&self) -> Self {
        let mask = Mask::of(self);
        let rules: Vec<_> = self.rules.iter().map(|it| self.shareable_ruling(it, &mask)).collect();
        let answer = self.answer_to(&rules);
        // The figures of one person could be traced to them by their place among the groups.
        let has_groups = self.groups.values().all(|group| people(&group.facts) > 1);
        let number = |value: &str| Some(format!("#{}", self.groups.get_index_of(value)? + 1));
        let groups = self.groups.iter().filter(|_| has_groups);
        let differences = self.differences.iter().filter(|_| has_groups).filter_map(|it| {
            let mut numbered = it.clone();
            (numbered.group, numbered.versus) = (number(&it.group)?, number(&it.versus)?);
            Some(numbered)
        });
        // Every field is named, so that a new one cannot reach a shared page unseen.
        Self {
            schema: self.schema,
            facts: facts(&self.facts),
            confidence: self.confidence,
            answer: answer.unwrap_or_else(|| opening(self)),
            can_decide: self.can_decide.clone(),
            // A page prints the figures of a measure, and none of its sentences.
            metrics: self.metrics.clone(),
            notes: notes(&self.notes, &mask),
            by: self.by.as_deref().map(|column| mask.column(column).into()),
            groups: groups
                .filter_map(|(value, it)| Some((number(value)?, it.shareable())))
                .collect(),
            differences: differences.collect(),
            with: self.with.clone(),
            without: self.without.clone(),
            contrasts: self.contrasts.iter().map(Self::shareable).collect(),
            omnibus: self.omnibus.clone(),
            verdict: self.verdict,
            rules,
            declarations: self.declarations.iter().map(|it| mask.declaration(it)).collect(),
            overrides: self.overrides.iter().map(|it| mask.overriding(it)).collect(),
            filters: (self.filters.iter())
                .map(|it| Dropped { filter: mask.filter(&it.filter), ..it.clone() })
                .collect(),
            seal: self.seal.clone(),
            plan_command: None,
            input: None,
        }
    }

    fn shareable_ruling(&self, rule: &Ruling, mask: &Mask) -> Ruling {
        let masked = |filters: &[String]| filters.iter().map(|it| mask.filter(it)).collect();
        let mut shared = rule.clone();
        (shared.reason, shared.filters, shared.versus) =
            (reason(self, rule), masked(&rule.filters), masked(&rule.versus));
        shared
    }
}

fn notes(notes: &[Note], mask: &Mask) -> Vec<Note> {
    let sentence = |note: &Note| match &*note.code {
        "rows_dropped" => mask.dropped_rows(&note.message),
        code => sentence_of(code),
    };
    let distinct: IndexSet<_> = notes.iter().map(|note| (&note.code, sentence(note))).collect();
    distinct.into_iter().map(|(code, message)| Note::new(code, message)).collect()
}

fn people(facts: &Facts) -> u64 {
    match facts {
        Facts::Study(facts) => facts.people,
        Facts::Review(facts) => facts.reviewers,
        Facts::Labels(facts) => facts.people,
    }
}

fn facts(facts: &Facts) -> Facts {
    match facts.clone() {
        Facts::Study(facts) => {
            let (persons, operating_points, roc_curves) = Default::default();
            Facts::Study(study::Facts { persons, operating_points, roc_curves, ..facts })
        }
        Facts::Review(facts) => {
            Facts::Review(review::Facts { by_reviewer: IndexMap::new(), ..facts })
        }
        // The lists of items quote ids and labels, and either may be a file's name or a remark.
        Facts::Labels(facts) => Facts::Labels(labels::Facts {
            people_against_key: Vec::new(),
            disputed: Vec::new(),
            against_all_people: Vec::new(),
            unstable: Vec::new(),
            exclusive: Vec::new(),
            matrix: numbered(facts.matrix),
            ..facts
        }),
    }
}

fn numbered(matrix: AgreementMatrix) -> AgreementMatrix {
    let mut people = 0;
    let name = |(name, role): (&String, &RaterRole)| match role {
        RaterRole::Model => name.clone(),
        RaterRole::Key => "the key".into(),
        RaterRole::Human => {
            people += 1;
            format!("person {people}")
        }
    };
    AgreementMatrix {
        raters: matrix.raters.iter().zip(&matrix.roles).map(name).collect(),
        ..matrix
    }
}
