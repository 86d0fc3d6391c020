//! Every public item of the first release, used as a caller would. It must go on compiling.

use aided::Error;
use aided::escalate::{Decision, Escalator, Policy, Settings};
use aided::interval::{Confidence, Interval, MeanMethod, mean, rate};

fn is_an_error<E: std::error::Error + Clone + Eq + Send + Sync + From<std::io::Error>>(_: &E) {}

fn is_stored<T: serde::Serialize + serde::de::DeserializeOwned + Copy + PartialEq>(_: T) {}

#[test]
fn the_intervals_keep_their_signatures() -> Result<(), Error> {
    let confidence = Confidence::new(0.95)?;
    is_stored(confidence);
    assert_eq!([Confidence::default(), "0.95".parse()?, 0.95.try_into()?], [confidence; 3]);
    assert_eq!(confidence.level(), 0.95);
    is_an_error(&Confidence::new(2.0).unwrap_err());

    // With no event, the upper bound u solves (1 − u)^10 = 0.025.
    let Interval { lower, upper, .. } = rate(0, 10, confidence)?;
    assert!(lower == 0.0 && (upper - (1.0 - 0.025f64.powf(0.1))).abs() < 1e-9);
    let gaffke = mean(&[0.0; 10], 0.0..=1.0, MeanMethod::Gaffke, confidence)?;
    assert!((gaffke.upper - upper).abs() < 1e-6);
    assert_eq!(MeanMethod::default(), MeanMethod::Betting);
    Ok(())
}

#[test]
fn the_escalator_keeps_its_signatures() -> Result<(), Error> {
    use Policy::*;
    let policies = [AiOnly, Se, LinearSe, GpSe, StaticCare, RenewedSe, AdaptiveCare, LinearCare];
    let proved = policies.into_iter().chain([Unweighted, Naive]).filter(|it| it.is_proved());
    assert_eq!(proved.collect::<Vec<_>>(), [Se, LinearSe, GpSe, RenewedSe]);

    let mut settings = Settings::new(0.05);
    (settings.tolerance, settings.policy) = (0.1, Policy::default());
    (settings.preparation, settings.seed) = (10u64, 2u64);
    is_stored(settings);
    is_stored(settings.policy);
    let mut escalator = Escalator::new(settings)?;
    let Decision { query, prediction, confidence, .. } = escalator.decide("a", 0.9, &[1.0])?;
    assert!(query && prediction && confidence > 0.5);
    assert_eq!(escalator.waiting(), ["a"]);
    escalator.observe("a", true)?;
    assert_eq!(Escalator::restore(&escalator.save())?.settings(), settings);
    Ok(())
}

#[test]
fn the_command_line_runs_from_a_function() {
    assert_eq!(aided::run(["aided", "no-such-command"]), std::process::ExitCode::from(2));
}
