//! The world of readers, as an audit sees it.

use aided_core::{Answer, Condition, Output, Rng, Seed};
use aided_sim::readers::{ReaderParameters, ReaderRow, ReaderStudy, ReaderWorld, Response};
use aided_sim::study::Design;

use crate::audit::{
    Description, IntervalCheck, Parameters, Promise, Refusal, parameters_of, parse_parameters,
};
use crate::base::error::Result;
use crate::interval::{Method, Scale};
use crate::measure::Metric;
use crate::study::analysis::FromFile;
use crate::study::catalogue::entry;
use crate::study::decisions::{Decision, Decisions};
use crate::study::{DeclaredDesign, ScoreRange, Study, StudyFile, StudyOptions};
use crate::table::Columns;
use crate::worlds::{BuiltIn, World, looks_of};

const ARMS: [&str; 5] = ["without", "with", "third", "fourth", "fifth"];

impl BuiltIn for ReaderWorld {
    fn defaults(_: &str) -> Parameters {
        parameters_of(&ReaderParameters::default())
    }

    fn new(_: &str, given: &Parameters) -> Result<Self, Refusal> {
        Ok(Self::new(parse_parameters(given)?)?)
    }

    fn complete(_: &str, check: &mut IntervalCheck) -> Result<()> {
        check.complete_for_deciding(&entry(&check.metric)?.metric)
    }
}

impl World for ReaderWorld {
    type Source = StudyFile;
    type Drawn = ReaderStudy;
    const UNIT: &str = "person";

    fn describe(&self) -> Description {
        Description::of(self.parameters())
    }

    fn claim(&self, check: &IntervalCheck) -> Option<Promise> {
        let (_, claim) = entry(&check.metric).ok()?.quantity.outcome_and_claim()?;
        let ReaderParameters { design, arms, .. } = *self.parameters();
        let everybody_meets_every_case =
            design == Design::Crossover || design == Design::Crossed && arms == 2;
        let applies = check.method != Method::TwoWay.name() || everybody_meets_every_case;
        (applies && self.parameters().has_truth(claim)).then_some(Promise::Coverage)
    }

    fn size(&self) -> (u32, u64) {
        let ReaderParameters { people, cases, .. } = *self.parameters();
        (people, u64::from(people) * u64::from(cases))
    }

    fn seconds_for_a_row(&self) -> f64 {
        1.5e-6
    }

    fn cost(&self, checks: &[&IntervalCheck]) -> f64 {
        let (people, cells) = self.size();
        let each = |check: &&IntervalCheck| {
            looks_of(check, people)
                * if check.method == Method::TwoWay.name() { 3e-6 } else { 6e-8 }
        };
        cells as f64 * (3e-7 + checks.iter().map(each).sum::<f64>())
    }

    fn draw(&self, seed: &Seed, replication: u64) -> ReaderStudy {
        self.draw(&mut seed.stream(replication))
    }

    fn truth(&self, drawn: &ReaderStudy, metric: &Metric) -> f64 {
        let pair = entry(metric.name).ok().and_then(|entry| entry.quantity.outcome_and_claim());
        pair.map_or(f64::NAN, |(outcome, claim)| drawn.truth(outcome, claim))
    }

    fn columns(&self, drawn: &ReaderStudy, _: &mut Rng) -> Columns {
        columns(&drawn.rows)
    }

    fn options(&self, _: &ReaderStudy) -> StudyOptions {
        let ReaderParameters { design, arms, score_cap, .. } = *self.parameters();
        let mut options = StudyOptions {
            design: (design == Design::Crossover).then_some(DeclaredDesign::Crossover),
            arms: ARMS[..arms as usize].iter().map(|&arm| arm.into()).collect(),
            without: Some(ARMS[0].into()),
            with: Some(ARMS[1].into()),
            ..StudyOptions::default()
        };
        options.outcomes.score_range = Some(ScoreRange(Scale { least: 0.0, most: score_cap }));
        options
    }

    fn gains(&self, seed: &Seed, replication: u64, metric: &Metric) -> (Vec<f64>, f64) {
        let drawn = World::draw(self, seed, replication);
        let gains = self.typed(&drawn, false).map(|study| study.gains());
        (gains.unwrap_or_default(), World::truth(self, &drawn, metric))
    }

    /// It holds the first two arms. With more, the gate has them all to choose from.
    fn typed(&self, ReaderStudy { rows, .. }: &ReaderStudy, is_guarded: bool) -> Option<Study> {
        let (parameters, mut decisions) = (self.parameters(), Decisions::with_capacity(rows.len()));
        if is_guarded && parameters.arms > 2 {
            return None;
        }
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
                );
                let measured = &mut decisions.measurements;
                measured.is_positive.push(is_positive);
                measured.ratings.push(response.map_or(f64::NAN, |it| it.rating));
                measured.scores.push(response.map_or(f64::NAN, |it| it.score));
            }
            decisions.end_person();
        }
        decisions.measurements.score_range = Some(Scale { least: 0.0, most: parameters.score_cap });
        let is_declared_crossover = parameters.design == Design::Crossover;
        Some(Study::simulated(
            decisions,
            FromFile { is_declared_crossover, chance_accuracy: Some(0.5), ..FromFile::default() },
            is_guarded,
        ))
    }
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
