//! The files that `aided experts --out` writes.

use std::fmt::Write as _;
use std::io::{self, Write};
use std::path::Path;

use aided_sim::experts::Batch;
use rayon::prelude::*;

use super::TeamSummary;
use crate::base::error::Result;
use crate::base::files::{self, RunFiles};
use crate::base::is_document;
use crate::base::spreadsheet::CsvWriter;
use crate::defer::case_table::{CaseTable, cell};
use crate::defer::staffed::StaffedTable;

type Csv<'a> = CsvWriter<&'a mut dyn Write>;
type Fill = fn(&Export, &mut Csv) -> io::Result<()>;

const TABLES: [(&str, Fill); 8] = [
    ("labels.csv", |export, csv| export.label_sheet(csv)),
    ("error_probabilities.csv", |export, csv| export.error_probabilities(csv)),
    ("decisions.csv", |export, csv| export.decisions(csv)),
    ("parameters.csv", |export, csv| export.parameters(csv)),
    ("batches.csv", |export, csv| export.batches(csv)),
    ("capacities.csv", |export, csv| export.capacities(csv)),
    ("training.csv", |export, csv| export.training(csv)),
    ("test.csv", |export, csv| export.test(csv)),
];
const SUMMARY: &str = "summary.json";

/// Every expert in one team, with the first seed and the first capacity setting.
pub(crate) struct Export<'a> {
    staffed: &'a StaffedTable,
    training: Vec<Batch>,
    test: Vec<Batch>,
}

impl<'a> Export<'a> {
    pub(crate) fn of(staffed: &'a StaffedTable) -> Result<Self> {
        let size = staffed.experts.len();
        let (training, test) =
            (staffed.training_batches(size, 0, 0)?, staffed.test_batches(size, 0, 0, 0)?);
        Ok(Self { staffed, training, test })
    }

    pub(crate) fn file_names() -> impl Iterator<Item = &'static str> {
        TABLES.iter().map(|table| table.0).chain([SUMMARY])
    }

    /// Adds the files of `folder` to those that a run writes. The tables have common names and no
    /// fixed columns, so they are known for an earlier run's by the summary beside them.
    pub(crate) fn planned(folder: &Path, files: RunFiles) -> RunFiles {
        let summary = files::read_text(&folder.join(SUMMARY));
        let is_own = summary.is_ok_and(|text| is_document(&text, "experts"));
        files.writes("--out", Self::file_names().map(|name| folder.join(name)), |_| is_own)
    }

    pub(crate) fn write(&self, summary: &TeamSummary, folder: &Path) -> Result<()> {
        let batch = files::Batch::default();
        let written = TABLES.par_iter().with_max_len(1).map(|(name, fill)| {
            batch.add(&folder.join(name), |out| {
                let mut csv = CsvWriter::new(out);
                fill(self, &mut csv)?;
                csv.finish()
            })
        });
        written.collect::<Vec<_>>().into_iter().collect::<Result<()>>()?;
        batch.add(&folder.join(SUMMARY), |out| {
            serde_json::to_writer_pretty(&mut *out, summary)?;
            writeln!(out)
        })?;
        batch.replace()
    }

    fn said(&self, expert: usize, case: usize) -> &str {
        &self.staffed.data.label_names[usize::from(self.staffed.experts[expert].decisions[case])]
    }

    fn header_of_experts(&self, csv: &mut Csv) -> io::Result<()> {
        csv.row(["case"].into_iter().chain(self.staffed.experts.iter().map(|expert| &*expert.name)))
    }

    fn label_sheet(&self, csv: &mut Csv) -> io::Result<()> {
        csv.row(["item", "rater", "label"])?;
        for (case, id) in self.staffed.data.ids.iter().enumerate() {
            for (place, expert) in self.staffed.experts.iter().enumerate() {
                csv.row([id, &expert.name, self.said(place, case)])?;
            }
        }
        Ok(())
    }

    fn decisions(&self, csv: &mut Csv) -> io::Result<()> {
        self.header_of_experts(csv)?;
        for (case, id) in self.staffed.data.ids.iter().enumerate() {
            let said = (0..self.staffed.experts.len()).map(|expert| self.said(expert, case));
            csv.row([id.as_str()].into_iter().chain(said))?;
        }
        Ok(())
    }

    fn error_probabilities(&self, csv: &mut Csv) -> io::Result<()> {
        self.header_of_experts(csv)?;
        let mut cells = vec![String::new(); self.staffed.experts.len()];
        for (case, id) in self.staffed.data.ids.iter().enumerate() {
            for (cell, expert) in cells.iter_mut().zip(&self.staffed.experts) {
                // Whole numbers are formatted several times faster than fractions.
                let millionths = (expert.error_probabilities[case] * 1e6 + 0.5) as u32;
                cell.clear();
                let _ = write!(cell, "{}.{:06}", millionths / 1_000_000, millionths % 1_000_000);
            }
            csv.row([id].into_iter().chain(&cells))?;
        }
        Ok(())
    }

    fn parameters(&self, csv: &mut Csv) -> io::Result<()> {
        let cases = &self.staffed.data.cases;
        let own = [
            "expert",
            "group",
            "consistency",
            "target_false_positive_rate",
            "target_false_negative_rate",
            "false_positive_intercept",
            "false_negative_intercept",
            "score_weight",
            "protected_weight",
        ];
        let seen =
            || (0..cases.features.len()).filter(|&place| cases.protected_feature != Some(place));
        let weights = seen().map(|place| format!("weight_{}", cases.features[place].name));
        csv.row(own.map(String::from).into_iter().chain(weights))?;
        for member in &self.staffed.experts {
            let it = &member.parameters;
            let numbers = [it.consistency, it.false_positive_rate, it.false_negative_rate]
                .into_iter()
                .chain(it.intercepts)
                .chain([it.score_weight, it.protected_weight])
                .chain(seen().map(|place| it.weights[place]));
            let names = [member.name.clone(), member.group.clone()];
            csv.row(names.into_iter().chain(numbers.map(|number| number.to_string())))?;
        }
        Ok(())
    }

    /// Batches are numbered from 1, through training and on through the test.
    fn numbered(&self) -> impl Iterator<Item = (String, &'static str, &Batch)> {
        let training = self.training.iter().map(|batch| ("training", batch));
        let all = training.chain(self.test.iter().map(|batch| ("test", batch)));
        all.zip(1_usize..).map(|((split, batch), number)| (number.to_string(), split, batch))
    }

    fn batches(&self, csv: &mut Csv) -> io::Result<()> {
        csv.row(["case", "batch", "split"])?;
        for (number, split, batch) in self.numbered() {
            for &case in &batch.cases {
                csv.row([&self.staffed.data.ids[case], &number, split])?;
            }
        }
        Ok(())
    }

    fn capacities(&self, csv: &mut Csv) -> io::Result<()> {
        csv.row(["batch", "split", "decider", "capacity"])?;
        for (number, split, batch) in self.numbered() {
            for (place, quota) in batch.quotas.iter().enumerate() {
                csv.row([&number, split, self.staffed.decider(place), &quota.to_string()])?;
            }
        }
        Ok(())
    }

    fn training(&self, csv: &mut Csv) -> io::Result<()> {
        let data = &self.staffed.data;
        csv.row(header(data, &["expert", "decision"]))?;
        for (case, expert) in self.staffed.history(&self.training, 0, 0) {
            let added = [self.staffed.decider(expert), self.said(expert, case)].map(String::from);
            csv.row(cells(data, case).chain(added))?;
        }
        Ok(())
    }

    fn test(&self, csv: &mut Csv) -> io::Result<()> {
        csv.row(header(&self.staffed.data, &[]))?;
        self.staffed.test.clone().try_for_each(|case| csv.row(cells(&self.staffed.data, case)))
    }
}

/// A column of the table whose name is taken gets underscores after it.
fn header(data: &CaseTable, added: &[&str]) -> Vec<String> {
    let own = data.cases.features.iter().map(|feature| &feature.name);
    let own: Vec<&String> = own.chain(&data.score).chain([&data.label]).collect();
    let free = |&name: &&String| {
        let mut name = name.clone();
        if name == "case" || added.contains(&name.as_str()) {
            while own.contains(&&name) {
                name.push('_');
            }
        }
        name
    };
    let added = added.iter().map(|&name| name.into());
    ["case".into()].into_iter().chain(own.iter().map(free)).chain(added).collect()
}

fn cells(data: &CaseTable, case: usize) -> impl Iterator<Item = String> {
    let features = data.cases.features.iter().map(move |feature| cell(&feature.values, case));
    let score = data.cases.score.as_ref().map(|score| match score[case] {
        missing if missing.is_nan() => String::new(),
        score => score.to_string(),
    });
    let label = data.label_names[usize::from(data.cases.labels[case])].clone();
    [data.ids[case].clone()].into_iter().chain(features).chain(score).chain([label])
}
