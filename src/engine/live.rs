//! Making the store of a study that a server will run, and gating it while the server holds it.

use std::path::Path;

use aided_core::Records;

use super::analyse::Opened;
use super::{AssignOptions, Data, Options, Policy, Report};
use crate::base::error::{Error, Result};
use crate::store::{Creation, Recorded, Setup, Store};
use crate::study::StudyDesign;
use crate::table::Flag;

const MOST_PEOPLE: usize = 10_000;
const MOST_TASKS: usize = 2_000_000;

/// A store in memory. The first `practice` of the `cases` do not count.
pub(crate) fn new_study(
    cases: &Path,
    request: &AssignOptions,
    policy: &Policy,
    practice: usize,
    setup: Setup,
) -> Result<Store> {
    let (design, is_keep_or_adopt) = request.design_under(Some(policy))?;
    let refuse = |cause: &str, fix: &str| Err(Error::new(cause).fix(fix));
    let mut plan = request.draw(&Data::from(cases), Some(policy), Some(practice))?;
    let (people, tasks) = (plan.people().len(), plan.tasks_of(0).count());
    if design == StudyDesign::Crossover {
        return refuse(
            "a server cannot keep the washout of a crossover",
            "use `aided assign`, or another --design",
        );
    } else if people > MOST_PEOPLE || people * tasks > MOST_TASKS {
        return refuse(
            "a served study can have 10,000 people and 2,000,000 decisions",
            "have fewer people, or share out the cases with --cases",
        );
    } else if is_keep_or_adopt && request.cases.is_some() {
        return refuse(
            "`keep_or_adopt` needs everybody to have the same cases",
            "leave out --cases",
        );
    }
    let mut enforced =
        Vec::from_iter(is_keep_or_adopt.then(|| Flag::new("workflow", "keep_or_adopt")));
    let is_numeric = policy.input.loss.is_some();
    if let Some(rule) = policy.rule_on(Records::Scores).filter(|_| !is_numeric) {
        if design == StudyDesign::BeforeAfter {
            let error = Error::new(
                "before and after, the second time comes on top of the first, so it cannot show who is faster",
            );
            return Err(policy.blame(rule, error.fix("use the crossed design")));
        }
        // Somebody will leave a case open over lunch, and no decision can be changed afterwards.
        enforced.extend([Flag::new("map", "score=seconds"), Flag::switch("clip")]);
    }
    enforced.extend(is_numeric.then(|| Flag::switch("clip")));
    let is_rated = policy.rule_on(Records::Ratings).is_some();
    // The server takes only what is on the list, so no answer is a slip of the pen.
    let is_listed = plan.has_answers_of_its_own() && !is_rated && !is_numeric;
    enforced.extend(is_listed.then(|| Flag::new("wrong", "all")));
    policy.seal_with(&mut plan, design, &enforced)?;
    let material = plan.material(cases.parent().unwrap_or(cases), is_rated)?;
    let setup = Setup { is_rated, is_numeric, is_keep_or_adopt, ..setup };
    let store = Creation { assignment: &plan, material, setup }.store()?;
    // A sealed policy cannot be mended, so whatever the gate would refuse must be refused now.
    gate_recorded(store.recorded("the study", &Default::default())?).map(|_| store)
}

pub(crate) fn gate_recorded(recorded: Recorded) -> Result<Report> {
    Opened::of_recorded(recorded, &Options::default(), None)?.gate()
}
