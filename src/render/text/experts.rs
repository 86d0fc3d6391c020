//! A team of experts as text.

use super::deferral::classifier_sentence;
use super::percent;
use crate::base::wording::{counted, thousands};
use crate::defer::experts::{ExpertProfile, TeamSummary};
use crate::defer::mean;
use crate::render::outline::Listing;
use crate::render::terminal::Text;

impl TeamSummary {
    fn mean(&self, of: fn(&ExpertProfile) -> Option<f64>) -> Option<f64> {
        mean(self.experts.iter().filter_map(of))
    }

    /// The answer, in a sentence.
    pub(in crate::render) fn headline(&self) -> String {
        format!(
            "{} decided {} cases, with {} false positives and {} false negatives on average.",
            counted(self.experts.len() as u64, "synthetic expert", "synthetic experts"),
            thousands(self.about.cases as u64),
            percent(self.mean(|expert| Some(expert.false_positive_rate))),
            percent(self.mean(|expert| Some(expert.false_negative_rate))),
        )
    }

    pub(in crate::render) fn findings(&self) -> Vec<String> {
        let (about, agreement) = (&self.about, &self.agreement);
        let mut findings = vec![
            format!(
                "A case of {} is positive when {} is {}. A false negative costs 1, and a false positive {}.",
                about.source, about.label, about.positive, about.false_positive_cost
            ),
            format!(
                "Given the same cases again, an expert repeats {} of their decisions.",
                percent(self.mean(|expert| Some(expert.self_agreement)))
            ),
        ];
        findings.extend(self.classifier.iter().map(|record| {
            format!(
                "{} It has {} false positives and {} false negatives, at a mean cost of {:.4} for each case.",
                classifier_sentence(about.score.as_deref(), about.threshold),
                percent(record.false_positive_rate),
                percent(record.false_negative_rate),
                record.cost.unwrap_or_default()
            )
        }));
        if let (Some(kappa), Some(least), Some(most)) =
            (agreement.mean_kappa, agreement.min_kappa, agreement.max_kappa)
        {
            findings.push(format!(
                "Two experts agree on {} of cases. Cohen's kappa is {kappa:.2} on average, and runs \
                 from {least:.2} to {most:.2}.",
                percent(agreement.mean_agreement)
            ));
        }
        if let (Some(group), Some(gap)) = (&about.protected, self.mean(|it| it.false_positive_gap))
        {
            findings.push(format!(
                "The gap is the false-positive rate where {group}, minus the rate elsewhere. It is \
                 {:+.1} points on average.",
                100.0 * gap
            ));
        }
        findings.extend(self.notes.iter().map(|note| note.message.clone()));
        findings
    }

    pub(in crate::render) fn table(&self) -> Listing {
        let mut header = vec![
            "expert",
            "consistency",
            "false pos.",
            "target",
            "false neg.",
            "target",
            "mean cost",
            "repeats",
        ];
        header.extend(self.about.protected.as_ref().map(|_| "gap"));
        let row = |expert: &ExpertProfile| {
            let mut row = vec![expert.name.clone(), format!("{:.1}", expert.consistency)];
            let rates = [
                expert.false_positive_rate,
                expert.target_false_positive_rate,
                expert.false_negative_rate,
                expert.target_false_negative_rate,
            ];
            row.extend(rates.map(Some).map(percent));
            row.extend([format!("{:.4}", expert.cost), percent(Some(expert.self_agreement))]);
            row.push(
                expert.false_positive_gap.map_or("-".into(), |gap| format!("{:+.1}", 100.0 * gap)),
            );
            row.truncate(header.len());
            row
        };
        let rows = self.experts.iter().map(row).collect();
        Listing {
            title: "Experts".into(),
            header: header.into_iter().map(String::from).collect(),
            rows,
        }
    }

    pub(crate) fn text(&self) -> Text {
        let mut text = Text::default();
        text.heading(&self.headline());
        for finding in self.findings() {
            text.bullet(&finding);
        }
        let Listing { title, header, rows } = self.table();
        text.heading(&title).table(&header, &rows);
        text
    }
}
