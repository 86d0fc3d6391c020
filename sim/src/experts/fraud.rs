//! A made-up table of bank-account applications that a fraud model has flagged.
//!
//! It has the shape of the FiFAR benchmark, and none of its data.

use aided_core::Seed;
use libm::{exp, log, round};
use rand::RngExt;
use rand_distr::StandardNormal;

use super::{Cases, Feature, Values, logistic};

/// How a standard normal becomes a column.
enum Form {
    Number(fn(f64) -> f64),
    /// Each name takes what is below its cut and not yet taken.
    Category(&'static [(&'static str, f64)]),
}

const ABOVE: f64 = f64::INFINITY;
const PROTECTED_FROM_AGE: f64 = 50.0;
/// How far fraud moves what the alert model knows and no column shows, in standard deviations.
const HIDDEN_SHIFT: f64 = 0.45;

/// Each column's name, how far fraud moves it in standard deviations, and its form. Age is first.
const COLUMNS: [(&str, f64, Form); 12] = [
    ("customer_age", 0.2, Form::Number(|z| round(39.0 * exp(0.3 * z)).clamp(18.0, 95.0))),
    ("income", 0.2, Form::Number(|z| 100.0 * round(420.0 * exp(0.5 * z)))),
    ("credit_risk_score", 0.35, Form::Number(|z| round(180.0 + 70.0 * z))),
    ("credit_limit", 0.25, Form::Number(|z| 50.0 * round(2.0 + 14.0 * exp(0.7 * z)))),
    ("name_email_similarity", -0.4, Form::Number(|z| round(100.0 * logistic(1.5 * z)) / 100.0)),
    ("months_at_address", -0.3, Form::Number(|z| round(40.0 * exp(z)))),
    ("emails_on_device", 0.3, Form::Number(|z| round(0.6 + 0.5 * exp(0.7 * z)))),
    ("applications_last_hour", 0.0, Form::Number(|z| round(200.0 * exp(0.4 * z)))),
    ("session_minutes", 0.0, Form::Number(|z| round(50.0 * exp(0.8 * z)) / 10.0)),
    ("housing", 0.3, Form::Category(&[("owner", -0.6), ("family", 0.0), ("tenant", ABOVE)])),
    ("device", 0.35, Form::Category(&[("phone", -0.3), ("tablet", 0.1), ("desktop", ABOVE)])),
    ("channel", 0.0, Form::Category(&[("app", 0.0), ("web", 1.5), ("branch", ABOVE)])),
];

/// `count` alerts, each a fraud with probability `prevalence`. The protected group is aged 50 or
/// more. A longer table starts with the shorter one.
pub fn fraud_alerts(count: usize, prevalence: f64, seed: Seed) -> Cases {
    let mut rng = seed.child("fraud alerts").stream(0);
    let mut latent = vec![Vec::with_capacity(count); COLUMNS.len()];
    let (mut labels, mut score) = (Vec::with_capacity(count), Vec::with_capacity(count));
    for _ in 0..count {
        let fraud = rng.random::<f64>() < prevalence;
        let mut log_odds = log(prevalence / (1.0 - prevalence));
        let mut sign = |shift: f64| {
            let z = rng.sample::<f64, _>(StandardNormal) + shift * f64::from(fraud);
            log_odds += shift * (z - 0.5 * shift);
            z
        };
        for (column, (_, shift, _)) in latent.iter_mut().zip(&COLUMNS) {
            column.push(sign(*shift));
        }
        sign(HIDDEN_SHIFT);
        // The alert model is good, and not perfect.
        log_odds += 0.6 * rng.sample::<f64, _>(StandardNormal);
        labels.push(fraud);
        score.push(round(1e4 * logistic(log_odds)) / 1e4);
    }
    let feature = |((name, _, form), latent): (&(&str, f64, Form), &Vec<f64>)| Feature {
        name: (*name).into(),
        values: form.values(latent),
    };
    let features: Vec<_> = COLUMNS.iter().zip(&latent).map(feature).collect();
    let protected = match &features[0].values {
        Values::Numeric(ages) => Some(ages.iter().map(|&age| age >= PROTECTED_FROM_AGE).collect()),
        Values::Categorical { .. } => None,
    };
    Cases { features, labels, score: Some(score), protected, protected_feature: Some(0) }
}

impl Form {
    fn values(&self, latent: &[f64]) -> Values {
        match self {
            Self::Number(shape) => Values::Numeric(latent.iter().map(|&z| shape(z)).collect()),
            Self::Category(cuts) => Values::Categorical {
                codes: latent
                    .iter()
                    .map(|&z| cuts.partition_point(|cut| cut.1 < z) as u32)
                    .collect(),
                names: cuts.iter().map(|cut| cut.0.into()).collect(),
            },
        }
    }
}
