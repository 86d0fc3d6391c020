//! A team of experts.

use super::deferral::classifier_sentence;
use super::{Page, percent};
use crate::base::wording::{counted, thousands};
use crate::defer::experts::{ExpertProfile, TeamSummary};
use crate::defer::mean;
use crate::render::chart::{Axis, Figure, HeatMap, Plot, Series, Tile, Tone, Unit};
use crate::render::outline::Listing;

impl TeamSummary {
    fn mean(&self, of: fn(&ExpertProfile) -> Option<f64>) -> Option<f64> {
        mean(self.experts.iter().filter_map(of))
    }

    /// The answer, in a sentence.
    fn headline(&self) -> String {
        format!(
            "{} decided {} cases, with {} false positives and {} false negatives on average.",
            counted(self.experts.len() as u64, "synthetic expert", "synthetic experts"),
            thousands(self.about.cases as u64),
            percent(self.mean(|expert| Some(expert.false_positive_rate))),
            percent(self.mean(|expert| Some(expert.false_negative_rate))),
        )
    }

    fn findings(&self) -> Vec<String> {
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

    fn table(&self) -> Listing {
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
}

/// The matrix of more experts than this could not be read.
const MOST_IN_MATRIX: usize = 50;

impl TeamSummary {
    pub(crate) fn page(&self) -> Page {
        let mut page =
            Page::new(format!("Synthetic experts: {}", self.about.source), self.headline());
        let share = |label: &str| Axis::new(label, Unit::Percent).including(&[0.0]);
        let rates =
            self.scatter(share("false-positive rate"), share("false-negative rate"), |it| {
                Some((it.false_positive_rate, it.false_negative_rate))
            });
        let repeats = self.scatter(
            Axis::new("consistency", Unit::Number),
            Axis::new("decisions repeated", Unit::Percent),
            |it| Some((it.consistency, it.self_agreement)),
        );
        page.bullets(self.findings()).heading("How they err").figures([
            Figure::new("error rates", "Error rates", rates).caption("Each dot is one expert."),
            Figure::new("consistency", "Agreement with themselves", repeats)
                .caption("The share of cases that an expert decides in the same way when they see them again."),
        ]);
        if let Some(group) = &self.about.protected {
            let gaps = self.scatter(
                share("false-positive rate of the others"),
                Axis::new("gap, in points", Unit::Points),
                |it| it.false_positive_rate_others.zip(it.false_positive_gap),
            );
            let figure =
                Figure::new("gap", "The gap in false positives", gaps.level("no gap", 0.0));
            page.figure(figure.caption(format!(
                "Above the line, cases where {group} are wrongly flagged more often."
            )));
        }
        if self.experts.len() > 1 {
            page.heading("How they agree").figure(self.matrix());
        }
        page.heading("Figures").table(self.table()).source("Seed", self.about.seed.to_string());
        page
    }

    /// A mark for each expert, with a series for each group.
    fn scatter(&self, x: Axis, y: Axis, place: fn(&ExpertProfile) -> Option<(f64, f64)>) -> Plot {
        let groups = self.experts.chunk_by(|a, b| a.group == b.group).enumerate();
        groups.fold(Plot::new(x, y), |plot, (number, group)| {
            plot.dots(Series::new(
                &group[0].group,
                Tone::nth(number),
                group.iter().filter_map(place),
            ))
        })
    }

    fn matrix(&self) -> Figure {
        let names: Vec<_> =
            self.experts.iter().take(MOST_IN_MATRIX).map(|it| it.name.clone()).collect();
        let shade = |kappa: f64| (if kappa < 0.0 { Tone::Red } else { Tone::Blue }, kappa.abs());
        let tile = |(row, column): (usize, usize)| {
            let kappa = self.agreement.kappa[row][column].filter(|_| row != column)?;
            let (tone, strength) = shade(kappa);
            Some(Tile { row, column, tone, strength, text: format!("{kappa:.2}") })
        };
        let pairs =
            (0..names.len()).flat_map(|row| (0..names.len()).map(move |column| (row, column)));
        let key =
            [-0.5, 0.0, 0.5, 1.0].map(|kappa| (shade(kappa).0, shade(kappa).1, kappa.to_string()));
        let mut caption =
            String::from("0 is the agreement that chance would give, and 1 is full agreement.");
        if names.len() < self.experts.len() {
            caption += &format!(" Only the first {MOST_IN_MATRIX} experts are drawn.");
        }
        let map = HeatMap {
            tiles: pairs.filter_map(tile).collect(),
            row_label: "expert".into(),
            column_label: "expert".into(),
            rows: names.clone(),
            columns: names,
            key: key.into(),
        };
        Figure::new("agreement", "Cohen's kappa between experts", map).caption(caption).wide()
    }
}
