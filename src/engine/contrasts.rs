//! A study as one comparison, or with `--arms` as one for each pair of its conditions.

use indexmap::IndexMap;

use super::advice::{plan_command, planned_size};
use super::analyse::describe;
use super::{Facts, Measure, Options, Policy, Report, Ruling};
use crate::base::error::{Error, Result};
use crate::base::wording::unknown;
use crate::interval::obuchowski_rockette::Omnibus;
use crate::kinds::study::{Design, Study, StudyFile, StudyOptions, check_arms};
use crate::measure::{IntervalOptions, Readings, Rule};
use crate::table::{Dropped, Table, fold, quoted};

pub(super) struct Contrasts {
    arms: Vec<String>,
    /// The places in `arms` of the conditions with and without the output, and the rows of those two.
    pairs: Vec<([usize; 2], Readings<StudyFile>)>,
    /// The pair that the settings name, or else the first arm and the control.
    main: usize,
    /// Whether a rule that names no arms has just one pair to mean.
    is_main_named: bool,
}

impl Contrasts {
    pub(super) fn open(table: Table, options: StudyOptions) -> Result<Self> {
        let mut all =
            Self { arms: options.arms.clone(), pairs: Vec::new(), main: 0, is_main_named: true };
        if all.arms.is_empty() {
            all.pairs.push(([1, 0], Readings::open(table, options)?));
            return Ok(all);
        }
        check_arms(&all.arms)?;
        let main = all.pair([&options.with, &options.without], [1, 0])?;
        all.is_main_named = all.arms.len() == 2 || options.with.is_some();
        let later_first = (0..all.arms.len())
            .flat_map(|without| (without + 1..all.arms.len()).map(move |with| [with, without]));
        // The pair that the settings name keeps the direction that they give it.
        for pair in later_first
            .map(|pair| if pair == [main[1], main[0]] { main } else { pair })
            .collect::<Vec<_>>()
        {
            all.main = if pair == main { all.pairs.len() } else { all.main };
            all.pairs.push((pair, all.read(&table, &options, pair)?));
        }
        Ok(all)
    }

    pub(super) fn main(&self) -> &Readings<StudyFile> {
        &self.pairs[self.main].1
    }

    pub(super) fn report(&self, options: &Options) -> Result<Report> {
        if self.arms.is_empty() {
            return describe(self.main(), Facts::Study, options);
        }
        let contrast = |(pair, file): &([usize; 2], _)| {
            let [with, without] = pair.map(|arm| self.arms[arm].clone());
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
        let omnibus = omnibus(&contrasts, self.arms.len());
        Ok(Report { omnibus, contrasts: contrasts.clone(), ..contrasts[self.main].clone() })
    }

    pub(super) fn decide(
        &self,
        policy: &Policy,
        rule: &Rule,
        flags: IntervalOptions,
    ) -> Result<Ruling> {
        let blame = |error| policy.blame(rule, error);
        let plan = |study: &Study, ruling: &Ruling| planned_size(study, ruling, flags.confidence);
        let [with, without] = &rule.arms;
        if self.arms.is_empty() {
            let error = Error::new("the rule names `with` or `without`, but the study has no arms");
            return match with.is_some() || without.is_some() {
                true => Err(blame(error.fix("list the conditions with `arms` under `input:`"))),
                false => self.main().decide(rule, flags, plan),
            };
        }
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
        let pair = self.pair([with, without], self.pairs[self.main].0).map_err(blame)?;
        let ruling = match self.pairs.iter().find(|known| known.0 == pair) {
            Some((_, file)) => file.decide(rule, flags, plan),
            None => self
                .read(self.main().table(), self.main().options(), pair)?
                .decide(rule, flags, plan),
        }?;
        let [with, without] = pair.map(|arm| Some(self.arms[arm].clone()));
        Ok(Ruling { with, without, ..ruling })
    }

    /// What each filter dropped. Those of a rule are counted among the rows of its own arms.
    pub(super) fn dropped(&self, rules: &[&Rule]) -> Result<Vec<Dropped>> {
        let mut all = self.main().dropped([])?;
        let of_file = all.len();
        for &rule in rules {
            let [first, second] =
                self.pair([&rule.arms[0], &rule.arms[1]], self.pairs[self.main].0)?;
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
        let mut open = rulings.iter().filter(|it| it.is_open() && self.arms.is_empty());
        open.find_map(|ruling| plan_command(self.main(), ruling, options))
    }

    fn read(
        &self,
        table: &Table,
        options: &StudyOptions,
        pair: [usize; 2],
    ) -> Result<Readings<StudyFile>> {
        let [with, without] = pair.map(|arm| Some(self.arms[arm].clone()));
        Readings::open(table.clone(), StudyOptions { with, without, ..options.clone() })
    }

    fn pair(&self, names: [&Option<String>; 2], usual: [usize; 2]) -> Result<[usize; 2]> {
        let [with, without] = [0, 1]
            .map(|side| names[side].as_ref().map_or(Ok(usual[side]), |name| self.place(name)));
        match [with?, without?] {
            [with, without] if with == without => Err(Error::new(format!(
                "`with` and `without` are both {}",
                quoted(&self.arms[with])
            ))
            .fix("name two different arms")),
            pair => Ok(pair),
        }
    }

    fn place(&self, name: &str) -> Result<usize> {
        let place = self.arms.iter().position(|arm| fold(arm) == fold(name.trim()));
        place.ok_or_else(|| {
            unknown("arm", name, &self.arms.iter().map(String::as_str).collect::<Vec<_>>())
        })
    }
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
