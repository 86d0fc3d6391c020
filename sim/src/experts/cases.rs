//! A table of cases, and the same table as experts see it.

/// Cases with two labels. Every column has one value for each label.
#[derive(Clone, Debug)]
pub struct Cases {
    pub features: Vec<Feature>,
    pub labels: Vec<bool>,
    /// A model's score, which experts are shown.
    pub score: Option<Vec<f64>>,
    /// Whether each case is in the protected group.
    pub protected: Option<Vec<bool>>,
    /// The feature that defines that group. Experts see the group in its place.
    pub protected_feature: Option<usize>,
}

#[derive(Clone, Debug)]
pub struct Feature {
    pub name: String,
    pub values: Values,
}

#[derive(Clone, Debug)]
pub enum Values {
    /// NaN stands for a missing number.
    Numeric(Vec<f64>),
    /// Each code is a place in `names`.
    Categorical { codes: Vec<u32>, names: Vec<String> },
}

/// Centred columns on one scale, learned on the first `fitting` cases.
pub struct Inputs<'a> {
    pub cases: &'a Cases,
    pub fitting: usize,
    /// One for each feature. The protected feature's is empty.
    pub(super) features: Vec<Vec<f64>>,
    pub(super) score: Vec<f64>,
    pub(super) protected: Vec<f64>,
    /// Each feature's correlation with the label.
    pub(super) associations: Vec<f64>,
}

impl<'a> Inputs<'a> {
    /// The first `fitting` cases must hold both labels.
    pub fn learn(cases: &'a Cases, fitting: usize) -> Self {
        let labels = &cases.labels[..fitting];
        let encode = |(place, feature): (usize, &Feature)| match &feature.values {
            _ if cases.protected_feature == Some(place) => Vec::new(),
            Values::Numeric(values) => centred(quantiles(values, fitting), fitting),
            Values::Categorical { codes, names } => centred(ranks(codes, names, labels), fitting),
        };
        let features: Vec<_> = cases.features.iter().enumerate().map(encode).collect();
        let score = cases.score.as_ref().map(|score| centred(quantiles(score, fitting), fitting));
        let protected = cases.protected.iter().flatten().map(|&inside| f64::from(inside)).collect();
        Self {
            cases,
            fitting,
            associations: features.iter().map(|column| correlation(column, labels)).collect(),
            features,
            score: score.unwrap_or_default(),
            protected: centred(protected, fitting),
        }
    }

    /// The share of fitting cases whose label is true.
    pub fn prevalence(&self) -> f64 {
        share_true(&self.cases.labels[..self.fitting])
    }
}

fn share_true(labels: &[bool]) -> f64 {
    labels.iter().filter(|&&label| label).count() as f64 / labels.len() as f64
}

fn quantiles(values: &[f64], fitting: usize) -> Vec<f64> {
    let mut sorted: Vec<f64> = values[..fitting].iter().copied().filter(|x| !x.is_nan()).collect();
    sorted.sort_unstable_by(f64::total_cmp);
    let quantile = |&value: &f64| {
        let below = sorted.partition_point(|&x| x < value);
        let at_or_below = sorted.partition_point(|&x| x <= value);
        if value.is_nan() {
            value
        } else {
            (below + at_or_below) as f64 / (2 * sorted.len()) as f64
        }
    };
    values.iter().map(quantile).collect()
}

/// Categories by rising positive rate. One that the fitting cases lack is NaN.
fn ranks(codes: &[u32], names: &[String], labels: &[bool]) -> Vec<f64> {
    let mut counts = vec![(0_u64, 0_u64); names.len()];
    for (&code, &label) in codes.iter().zip(labels) {
        counts[code as usize].0 += u64::from(label);
        counts[code as usize].1 += 1;
    }
    let mut seen: Vec<usize> = (0..names.len()).filter(|&code| counts[code].1 > 0).collect();
    seen.sort_by(|&a, &b| {
        let by_rate = (counts[a].0 * counts[b].1).cmp(&(counts[b].0 * counts[a].1));
        by_rate.then_with(|| names[a].cmp(&names[b]))
    });
    let mut values = vec![f64::NAN; names.len()];
    for (rank, &code) in seen.iter().enumerate() {
        values[code] = rank as f64 / seen.len() as f64;
    }
    codes.iter().map(|&code| values[code as usize]).collect()
}

/// Takes away the fitting mean. What is unknown becomes 0.
fn centred(mut column: Vec<f64>, fitting: usize) -> Vec<f64> {
    let known = || column.iter().take(fitting).filter(|x| !x.is_nan());
    let mean = known().sum::<f64>() / known().count().max(1) as f64;
    column.iter_mut().for_each(|x| *x = if x.is_nan() { 0.0 } else { *x - mean });
    column
}

fn correlation(centred: &[f64], labels: &[bool]) -> f64 {
    let prevalence = share_true(labels);
    let (mut products, mut squares) = (0.0, 0.0);
    for (x, &label) in centred.iter().zip(labels) {
        products += x * (f64::from(label) - prevalence);
        squares += x * x;
    }
    let scale = (squares * labels.len() as f64 * prevalence * (1.0 - prevalence)).sqrt();
    if scale > 0.0 { products / scale } else { 0.0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn transforms_are_learned_on_the_fitting_cases_alone() {
        let names = ["a", "b", "c", "new"].map(String::from).to_vec();
        let feature = |values| Feature { name: String::new(), values };
        let cases = Cases {
            features: vec![
                feature(Values::Numeric(vec![1.0, 5.0, 5.0, 9.0, 100.0, f64::NAN])),
                feature(Values::Categorical { codes: vec![0, 2, 1, 0, 3, 2], names }),
            ],
            labels: vec![true, false, false, true, true, true],
            score: None,
            protected: Some(vec![true, false, false, false, true, true]),
            protected_feature: None,
        };
        let inputs = Inputs::learn(&cases, 4);
        assert_eq!(inputs.features[0], [-0.375, 0.0, 0.0, 0.375, 0.5, 0.0]);
        // b and c tie below a: ranks 0, 1 and 2 of 3, whose fitting mean is 5/12.
        let twelfths: Vec<_> = inputs.features[1].iter().map(|x| (x * 12.0).round()).collect();
        assert_eq!(twelfths, [3.0, -1.0, -5.0, 3.0, 0.0, -1.0]);
        assert_eq!(inputs.protected, [0.75, -0.25, -0.25, -0.25, 0.75, 0.75]);
        assert!((inputs.associations[1] - 6.0 / 44.0_f64.sqrt()).abs() < 1e-12);
    }
}
