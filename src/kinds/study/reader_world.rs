//! The world of readers, as an audit sees it.

use std::io::{self, Write};
use std::ops::Range;

use aided_sim::readers::{
    ReaderDesign, ReaderParameters, ReaderRow, ReaderStudy, ReaderWorld, Response,
};
use aided_sim::{Answer, Condition, Output, Seed};

use super::analysis::FromFile;
use super::catalogue::{Entry, entry};
use super::decisions::{Decision, Decisions};
use super::{DeclaredDesign, Study, StudyFile, StudyOptions};
use crate::audit::{
    Cell, Claim, Description, Disclosure, Gates, IntervalCheck, MethodInput, Parameters, Refusal,
    Simulator, TrialOutcome, Trials, parse_parameters,
};
use crate::base::error::{Error, Result};
use crate::interval::{Confidence, Method, Scale};
use crate::measure::{IntervalOptions, Metric};
use crate::table::Columns;

const ARMS: [&str; 5] = ["without", "with", "third", "fourth", "fifth"];

pub(crate) struct ReaderSimulator;

impl Simulator for ReaderSimulator {
    fn name(&self) -> &str {
        "readers"
    }

    fn complete(&self, check: &mut IntervalCheck) -> Result<()> {
        check.complete_for_deciding(&entry(&check.metric)?.metric)
    }

    fn cell(&self, given: &Parameters) -> Result<Box<dyn Cell>, Refusal> {
        Ok(Box::new(ReaderWorld::new(parse_parameters(given)?)?))
    }
}

impl Cell for ReaderWorld {
    fn describe(&self) -> Description {
        Description::of(self.parameters(), self.parameters())
    }

    fn claim(&self, check: &IntervalCheck) -> Option<Claim> {
        let (_, claim) = entry(&check.metric).ok()?.quantity.outcome_and_claim()?;
        let ReaderParameters { design, arms, .. } = *self.parameters();
        let everybody_meets_every_case =
            design == ReaderDesign::Crossover || design == ReaderDesign::Crossed && arms == 2;
        let applies = check.method != Method::TwoWay.name() || everybody_meets_every_case;
        (applies && self.parameters().has_truth(claim)).then_some(Claim::Coverage)
    }

    fn cost(&self, checks: &[&IntervalCheck]) -> f64 {
        let cells = f64::from(self.parameters().people) * f64::from(self.parameters().cases);
        let each = |check: &&IntervalCheck| {
            if check.method == Method::TwoWay.name() { 3e-6 } else { 6e-8 }
        };
        cells * (3e-7 + checks.iter().map(each).sum::<f64>())
    }

    fn cost_through_gate(&self) -> f64 {
        5.0 * self.cost(&[])
    }

    fn trials(
        &self,
        seed: &Seed,
        checks: &[&IntervalCheck],
        confidence: Confidence,
    ) -> Result<Box<dyn Trials + '_>> {
        let resolve = |check: &&IntervalCheck| {
            let entry = entry(&check.metric)?;
            let method = Some(Method::among(&check.method, &entry.metric.offered())?);
            Ok((entry, IntervalOptions { confidence, method, ..IntervalOptions::default() }))
        };
        let targets = checks.iter().map(resolve).collect::<Result<_>>()?;
        Ok(Box::new(ReaderTrials { world: self, seed: *seed, targets }))
    }

    fn write(&self, seed: &Seed, replication: u64, out: &mut dyn Write) -> io::Result<()> {
        columns(&self.draw(&mut seed.stream(replication)).rows).write_csv(out)
    }
}

struct ReaderTrials<'a> {
    world: &'a ReaderWorld,
    seed: Seed,
    targets: Vec<(&'static Entry, IntervalOptions)>,
}

impl Trials for ReaderTrials<'_> {
    fn run(
        &self,
        replications: Range<u64>,
        record: &mut dyn FnMut(usize, u64, TrialOutcome),
    ) -> Result<()> {
        for replication in replications {
            let drawn = self.world.draw(&mut self.seed.stream(replication));
            let (study, mut known) = (self.typed(&drawn.rows), None);
            for (check, &(entry, options)) in self.targets.iter().enumerate() {
                // Entries for one metric stand together, and share a truth that is slow to work out.
                let truth = match known {
                    Some((quantity, truth)) if quantity == entry.quantity => truth,
                    _ => truth(&drawn, &entry.metric)?,
                };
                known = Some((entry.quantity, truth));
                record(
                    check,
                    replication,
                    TrialOutcome::of(&study.measure_alone(entry, options, &[])?, truth),
                );
            }
        }
        Ok(())
    }

    fn through_gate(&self, replication: u64, gates: &Gates) -> Result<Vec<TrialOutcome>> {
        let (parameters, drawn) =
            (self.world.parameters(), self.world.draw(&mut self.seed.stream(replication)));
        let truth = |metric: &Metric| truth(&drawn, metric);
        if parameters.arms == 2 && !gates.need_text() {
            return gates.on_evidence(self.typed(&drawn.rows), truth);
        }
        let mut options = StudyOptions {
            design: (parameters.design == ReaderDesign::Crossover)
                .then_some(DeclaredDesign::Crossover),
            arms: ARMS[..parameters.arms as usize].iter().map(|&arm| arm.into()).collect(),
            without: Some(ARMS[0].into()),
            with: Some(ARMS[1].into()),
            ..StudyOptions::default()
        };
        options.outcomes.score_range =
            Some(format!("0:{}", parameters.score_cap).parse().map_err(Error::new)?);
        gates.on_text::<StudyFile>(&columns(&drawn.rows).to_table(&options.read)?, &options, truth)
    }

    fn disclose(&self, metric: &str, _: MethodInput, replication: u64) -> Result<Disclosure> {
        let drawn = self.world.draw(&mut self.seed.stream(replication));
        Ok(Disclosure {
            gains: self.typed(&drawn.rows).gains(),
            rows: Some(columns(&drawn.rows)),
            truth: truth(&drawn, &entry(metric)?.metric)?,
        })
    }
}

impl ReaderTrials<'_> {
    /// The first two arms, as the typed table that their file would give.
    fn typed(&self, rows: &[ReaderRow]) -> Study {
        let (parameters, mut decisions) =
            (self.world.parameters(), Decisions::with_capacity(rows.len(), true));
        for own in rows
            .chunk_by(|a, b| a.person == b.person)
            .filter(|own| own.iter().any(|row| row.arm < 2))
        {
            for &ReaderRow { case, arm, order, is_positive, response, .. } in
                own.iter().filter(|row| row.arm < 2)
            {
                let answer = match response {
                    None => Answer::Missing,
                    Some(it) if it.says_positive == is_positive => Answer::Right,
                    Some(_) => Answer::OtherError,
                };
                let condition = [Condition::Without, Condition::With][arm as usize];
                decisions.push(
                    Decision { case, condition, output: Output::Unknown, answer, is_stray: false },
                    Some(order.into()),
                    None,
                );
                let measured = &mut decisions.measurements;
                measured.is_positive.push(is_positive);
                measured.ratings.push(response.map_or(f64::NAN, |it| it.rating));
                measured.scores.push(response.map_or(f64::NAN, |it| it.score));
            }
            decisions.end_person();
        }
        decisions.measurements.score_range = Some(Scale { least: 0.0, most: parameters.score_cap });
        let is_declared_crossover = parameters.design == ReaderDesign::Crossover;
        Study::new(decisions, FromFile { is_declared_crossover, ..FromFile::default() }, |place| {
            (place as u64 + 2).into()
        })
    }
}

fn truth(drawn: &ReaderStudy<'_>, metric: &Metric) -> Result<f64> {
    let pair = entry(metric.name)?.quantity.outcome_and_claim();
    Ok(pair.map_or(f64::NAN, |(outcome, claim)| drawn.truth(outcome, claim)))
}

fn columns(rows: &[ReaderRow]) -> Columns {
    let of = |part: fn(Response) -> f64| {
        rows.iter().map(move |row| row.response.map_or(String::new(), |it| part(it).to_string()))
    };
    Columns::new()
        .with("person", rows.iter().map(|row| format!("p{}", row.person + 1)))
        .with("case", rows.iter().map(|row| format!("c{}", row.case + 1)))
        .with("condition", rows.iter().map(|row| ARMS[row.arm as usize]))
        .with("decision", of(|it| f64::from(u8::from(it.says_positive))))
        .with("rating", of(|it| it.rating))
        .with("score", of(|it| it.score))
        .with("reference", rows.iter().map(|row| u8::from(row.is_positive)))
        .with("order", rows.iter().map(|row| row.order))
}
