//! A study as one comparison, or with `--arms` as one for each pair of its conditions.

use indexmap::IndexMap;

use super::advice::{plan_command, planned_size};
use super::describe::describe;
use super::{Facts, Measure, Options, Policy, Report, Ruling};
use crate::base::error::{Error, Result};
use crate::interval::Confidence;
use crate::interval::obuchowski_rockette::Omnibus;
use crate::measure::{IntervalOptions, Readings, Rule, Source};
use crate::study::{Arms, Design, Study, StudyFile, StudyOptions};
use crate::table::{Dropped, Filter, Table, quoted};

pub(super) struct Contrasts {
    arms: Option<Arms>,
    /// The places in `arms` of the conditions with and without the output, and the rows of those two.
    pairs: Vec<([usize; 2], Readings<StudyFile>)>,
    /// The pair that the settings name, or else the first arm and the control.
    main: usize,
    /// Whether a rule that names no arms has just one pair to mean.
    is_main_named: bool,
}

impl Contrasts {
    pub(super) fn open(table: Table, options: StudyOptions) -> Result<Self> {
        if options.arms.is_empty() {
            let pairs = vec![([1, 0], Readings::open(table, options)?)];
            return Ok(Self { arms: None, pairs, main: 0, is_main_named: true });
        }
        let arms = Arms::new(&options.arms, options.with.as_deref(), options.without.as_deref())?;
        let open = |pair| Ok((pair, read(&table, &options, pair)?));
        let pairs = arms.pairs().map(open).collect::<Result<Vec<_>>>()?;
        Ok(Self {
            main: pairs.iter().position(|it| it.0 == [arms.with, arms.without]).unwrap_or(0),
            pairs,
            is_main_named: arms.names.len() == 2 || options.with.is_some(),
            arms: Some(arms),
        })
    }

    pub(super) fn main(&self) -> &Readings<StudyFile> {
        &self.pairs[self.main].1
    }

    pub(super) fn report(&self, options: &Options) -> Result<Report> {
        let Some(arms) = &self.arms else { return describe(self.main(), Facts::Study, options) };
        let contrast = |(pair, file): &([usize; 2], _)| {
            let [with, without] = pair.map(|arm| arms.names[arm].clone());
            let report = describe(file, Facts::Study, options)?;
            let answer = format!(
                "This compares {} with {}. {}",
                quoted(&with),
                quoted(&without),
                report.answer
            );
            Ok(Report { answer, with: Some(with), without: Some(without), ..report })
        };
        let contrasts = self.pairs.iter().map(contrast).collect::<Result<Vec<_>>>()?;
        let omnibus = omnibus(&contrasts, arms.names.len());
        Ok(Report { omnibus, contrasts: contrasts.clone(), ..contrasts[self.main].clone() })
    }

    pub(super) fn decide(
        &self,
        policy: &Policy,
        rule: &Rule,
        flags: IntervalOptions,
        is_sealed: bool,
    ) -> Result<Ruling> {
        let blame = |error| policy.blame(rule, error);
        let plan = |study: &Study, ruling: &Ruling| planned_size(study, ruling, flags.confidence);
        let [with, without] = &rule.arms;
        let Some(arms) = &self.arms else {
            let error = Error::new("the rule names `with` or `without`, but the study has no arms");
            return match with.is_some() || without.is_some() {
                true => Err(blame(error.fix("list the conditions with `arms` under `input:`"))),
                false => self.main().decide(rule, flags, plan),
            };
        };
        if with.is_none() && !self.is_main_named {
            let error = Error::new(
                "the study has several arms, and the rule does not say which it is about",
            );
            return Err(blame(
                error.fix(
                    "give the rule `with: ARM`, and `without: ARM` unless that is the control",
                ),
            ));
        }
        let pair = arms.pair([with, without].map(Option::as_deref)).map_err(blame)?;
        // Whoever sees all the arms first can name the pair that looks best.
        let count = arms.names.len();
        let choices = match pair[1] == arms.without || count == 2 {
            _ if is_sealed => 1,
            true => count - 1,
            false => count * (count - 1),
        };
        let confidence = if choices > 1 {
            Confidence::new(1.0 - 2.0 * flags.confidence.tail() / choices as f64)?
        } else {
            flags.confidence
        };
        let flags = IntervalOptions { confidence, ..flags };
        let plan = |study: &Study, ruling: &Ruling| planned_size(study, ruling, confidence);
        let mut ruling = match self.pairs.iter().find(|known| known.0 == pair) {
            Some((_, file)) => file.decide(rule, flags, plan),
            None => {
                read(self.main().table(), self.main().options(), pair)?.decide(rule, flags, plan)
            }
        }?;
        let [with, without] = pair.map(|arm| Some(arms.names[arm].clone()));
        if choices > 1 && ruling.lower.is_some() {
            ruling.reason += &format!(
                " The interval is widened to hold for all {choices} such pairs of arms at once."
            );
        }
        (ruling.with, ruling.without) = (with, without);
        Ok(ruling)
    }

    /// The rows that a rule with these arms and filters is about.
    pub(super) fn evidence(
        &self,
        named: &[Option<String>; 2],
        filters: [&[Filter]; 2],
    ) -> Result<Study> {
        let Some(arms) = &self.arms else { return self.main().as_written().evidence_of(filters) };
        let pair = arms.pair(named.each_ref().map(Option::as_deref))?;
        read(self.main().table(), self.main().options(), pair)?.as_written().evidence_of(filters)
    }

    /// What each filter dropped. Those of a rule are counted among the rows of its own arms.
    pub(super) fn dropped(&self, rules: &[&Rule]) -> Result<Vec<Dropped>> {
        let mut all = self.main().dropped([])?;
        let of_file = all.len();
        for &rule in rules {
            let named = rule.arms.each_ref().map(Option::as_deref);
            let [first, second] = self.arms.as_ref().map_or(Ok([1, 0]), |arms| arms.pair(named))?;
            let own =
                self.pairs.iter().find(|it| it.0 == [first, second] || it.0 == [second, first]);
            all.extend(
                own.map_or(self.main(), |it| &it.1).dropped([rule])?.into_iter().skip(of_file),
            );
        }
        Ok(all)
    }

    /// The command that plans for the first of `rulings` that is open, if one can be planned for.
    pub(super) fn plan_command(&self, rulings: &[Ruling], options: &Options) -> Option<String> {
        let mut open = rulings.iter().filter(|it| it.is_open() && self.arms.is_none());
        open.find_map(|ruling| plan_command(self.main(), ruling, options))
    }
}

fn read(table: &Table, options: &StudyOptions, pair: [usize; 2]) -> Result<Readings<StudyFile>> {
    let [with, without] = pair.map(|arm| Some(options.arms[arm].clone()));
    Readings::open(table.clone(), StudyOptions { with, without, ..options.clone() })
}

/// The test needs every person in every one of three arms or more.
fn omnibus(contrasts: &[Report], arms: usize) -> IndexMap<String, Omnibus> {
    let is_within = |report: &Report| matches!(&report.facts, Facts::Study(facts) if facts.design != Design::BetweenPeople);
    let test = |(name, first): (&String, &Measure)| {
        let analysis = |report: &Report| {
            let measure = report.metrics.get(name).filter(|it| it.people == first.people)?;
            Some(measure.obuchowski_rockette.as_ref()?.difference)
        };
        let pairs = contrasts.iter().map(analysis).collect::<Option<Vec<_>>>()?;
        Some((name.clone(), Omnibus::of(&pairs, arms, first.people?)?))
    };
    let applies = arms > 2 && contrasts.iter().all(is_within);
    contrasts[0].metrics.iter().filter(|_| applies).filter_map(test).collect()
}
