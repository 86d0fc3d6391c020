//! The Obuchowski-Rockette interval over people and cases, with the jackknife. It is approximate.
//!
//! Each person has a value d, and for each case the change u in that value when the case is left out.
//! For groups g of R people each, and C cases,
//!
//! ```text
//! P  = Σ_g var(d)/R
//! K  = (C − 1)/C · Σ_c [(Σ_g mean(u))² − Σ_g var(u)/R]
//! V  = P + max(K, 0)            df = V² / Σ_g (var(d)/R)²/(R − 1)
//! ```
//!
//! With no case terms this is Student's interval for one group, and Welch's for two.
//!
//! Sources: Obuchowski and Rockette (1995), Communications in Statistics 24; Hillis (2007),
//! Statistics in Medicine 26, for the degrees of freedom.

use serde::{Deserialize, Serialize};

use super::{Interval, Scale, quantile};

/// A variance below this is rounding error.
pub(super) const NO_VARIANCE: f64 = 1e-24;

/// One group of people.
pub(crate) struct Jackknife {
    values: Vec<f64>,
    /// For each case, the sum of people's changes and the sum of their squares.
    changes: Vec<[f64; 2]>,
}

/// An analysis of variance over people and cases.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct VarianceAnalysis {
    pub estimate: f64,
    pub se: f64,
    /// It is `None` when people do not differ, and the normal quantile is used.
    pub df: Option<f64>,
    pub lower: f64,
    pub upper: f64,
    /// The two-sided p-value for a true value of zero.
    pub p: f64,
    pub people_term: f64,
    pub case_term: f64,
    pub cases: usize,
}

/// The F test that several conditions are all alike.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Omnibus {
    pub f: f64,
    pub df1: f64,
    pub df2: f64,
    pub p: f64,
}

impl Jackknife {
    /// Cases are numbered below `cases`.
    pub(crate) fn new(cases: usize) -> Self {
        Self { values: Vec::new(), changes: vec![[0.0; 2]; cases] }
    }

    /// `changes` names each case at most once.
    pub(crate) fn add_person(&mut self, value: f64, changes: impl IntoIterator<Item = (u32, f64)>) {
        self.values.push(value);
        for (case, change) in changes {
            let [sum, squares] = &mut self.changes[case as usize];
            (*sum, *squares) = (*sum + change, *squares + change * change);
        }
    }
}

impl VarianceAnalysis {
    /// The analysis of the sum of the groups' means, over so many different `cases`. There is none
    /// if a group has fewer than two people, or if nothing varies.
    pub(crate) fn of(groups: &[Jackknife], cases: usize, scale: Scale, tail: f64) -> Option<Self> {
        let (mut estimate, mut people_term, mut squares) = (0.0, 0.0, 0.0);
        for Jackknife { values, .. } in groups {
            let people = Some(values.len() as f64).filter(|&people| people > 1.0)?;
            let mean = values.iter().sum::<f64>() / people;
            let spread: f64 = values.iter().map(|value| (value - mean) * (value - mean)).sum();
            let own = spread / (people - 1.0) / people;
            (estimate, people_term) = (estimate + mean, people_term + own);
            squares += own * own / (people - 1.0);
        }
        let of_case = |case: usize| {
            let (mean, variance) = groups.iter().fold((0.0, 0.0), |all, group| {
                let ([sum, squares], people) = (group.changes[case], group.values.len() as f64);
                (
                    all.0 + sum / people,
                    all.1 + (squares - sum * sum / people) / (people - 1.0) / people,
                )
            });
            mean * mean - variance
        };
        let case_term = shrink(cases) * (0..groups[0].changes.len()).map(of_case).sum::<f64>();
        let variance = Some(people_term + case_term.max(0.0))
            .filter(|&it| it >= NO_VARIANCE && it.is_finite())?;
        let df = (people_term >= NO_VARIANCE).then(|| variance * variance / squares);
        let (se, freedom) = (variance.sqrt(), df.unwrap_or(f64::INFINITY));
        let reach = se * quantile::student(tail, freedom);
        Some(Self {
            estimate,
            se,
            df,
            lower: (estimate - reach).max(scale.least),
            upper: (estimate + reach).min(scale.most),
            p: quantile::f_tail(estimate * estimate / variance, 1.0, freedom),
            people_term,
            case_term,
            cases,
        })
    }

    pub(crate) fn interval(&self) -> Interval {
        Interval { lower: self.lower, upper: self.upper }
    }
}

/// The parts of a pilot's variance, from which that of a study of any size follows (Hillis,
/// Obuchowski and Berbaum 2011, Academic Radiology 18).
#[derive(Clone, Copy, Debug)]
pub(crate) struct VarianceParts {
    /// The variance of people's true values.
    pub people: f64,
    /// What one case adds to the variance of one person's value, and not to that of the others.
    pub noise: f64,
    /// What one case adds to everybody's alike.
    pub cases: f64,
}

impl VarianceParts {
    /// `analysis` is that of `pilot` alone.
    pub(crate) fn of(pilot: &Jackknife, analysis: &VarianceAnalysis) -> Self {
        let (people, cases) = (pilot.values.len() as f64, analysis.cases as f64);
        let shared = analysis.case_term.max(0.0);
        let squares: f64 = pilot.changes.iter().map(|[_, squares]| squares).sum();
        let own = (shrink(analysis.cases) * squares / people - shared).max(0.0);
        let people = (analysis.people_term * people - own).max(0.0);
        Self { people, noise: own * cases, cases: shared * cases }
    }

    /// The chance that a study of this size tells a true `effect` from zero.
    pub(crate) fn power(self, [people, cases]: [f64; 2], effect: f64, tail: f64) -> f64 {
        let people_term = (self.people + self.noise / cases) / people;
        let variance = people_term + self.cases / cases;
        let freedom = (people - 1.0) * (variance / people_term) * (variance / people_term);
        let critical = quantile::student(tail, freedom);
        quantile::noncentral_f_tail(critical * critical, freedom, effect * effect / variance)
    }
}

/// The jackknife's factor for so many cases.
fn shrink(cases: usize) -> f64 {
    (cases as f64 - 1.0) / cases.max(1) as f64
}

impl Omnibus {
    /// From the analysis of each pair of `conditions`, which the same `people` all met.
    pub(crate) fn of(pairs: &[VarianceAnalysis], conditions: usize, people: u64) -> Option<Self> {
        let mean = |part: fn(&VarianceAnalysis) -> f64| {
            pairs.iter().map(part).sum::<f64>() / pairs.len() as f64
        };
        let people_term = Some(mean(|pair| pair.people_term)).filter(|&it| it >= NO_VARIANCE)?;
        // Where the conditions have different cases, every pair takes the factor of the largest.
        let factor = shrink(pairs.iter().map(|pair| pair.cases).max()?);
        let variance =
            people_term + factor * mean(|pair| pair.case_term / shrink(pair.cases)).max(0.0);
        let (f, df1) =
            (mean(|pair| pair.estimate * pair.estimate) / variance, conditions as f64 - 1.0);
        let df2 = df1 * (people as f64 - 1.0) * (variance / people_term) * (variance / people_term);
        Some(Self { f, df1, df2, p: quantile::f_tail(f, df1, df2) })
    }
}
