//! What a verdict takes on trust: the user's declarations, and flags that overrode the policy.

use std::path::Path;

use super::{Options, Policy, Settings};
use crate::measure::Rule;
use crate::table::Flag;

/// The settings that settle a doubt, lift a guard or loosen a metric on the user's word.
const DECLARING: &[&str] = &[
    "absent-by-design",
    "aided-chance",
    "assigned",
    "clip",
    "columns-checked",
    "cut",
    "design",
    "distinct-ids",
    "edits-stand",
    "fold-ids",
    "fold-labels",
    "missing",
    "planned",
    "recode",
    "reference-per-row",
    "rows-in-order",
    "score-range",
    "sql",
    "within",
    "workflow",
    "wrong",
];

impl Options {
    /// Every setting for reading that is in force, the same in any folder.
    pub(super) fn settings(&self) -> Vec<Flag> {
        self.flags().iter().map(|(flag, _)| portable(flag)).collect()
    }
}

/// The flag, with any file in it going by its name alone.
fn portable(flag: &Flag) -> Flag {
    let name = |path: &str| Path::new(path).file_name().unwrap_or_default().display().to_string();
    let value = flag.value.as_deref().unwrap_or_default();
    match (flag.name, value.rsplit_once(':')) {
        ("assigned", _) => Flag::new(flag.name, name(value)),
        ("join", Some((path, column))) => Flag::new(flag.name, format!("{}:{column}", name(path))),
        ("table", _) => Flag::new(
            flag.name,
            value
                .split_once('=')
                .map_or(value.into(), |(table, path)| format!("{table}={}", name(path))),
        ),
        _ => flag.clone(),
    }
}

/// Each declaration in force, as it is written in a command or a policy.
pub(super) fn declarations(
    options: &Options,
    policy: &Policy,
    is_shown: impl Fn(&Flag) -> bool,
) -> Vec<String> {
    let leaves_unread =
        |flag: &Flag| flag.name == "map" && flag.value.iter().any(|it| it.ends_with('='));
    let flags = options.settings().into_iter().filter(|flag| !is_shown(flag));
    let flags = flags.filter(|flag| DECLARING.contains(&flag.name) || leaves_unread(flag));
    let mut all: Vec<String> = flags.map(|flag| flag.to_string()).collect();
    all.extend(options.oversight.random_before_triage.then(|| "random_before_triage: true".into()));
    for Rule { id, declared, .. } in policy.rules() {
        let keys = [
            ("cases_assigned_at_random", declared.cases_assigned_at_random),
            ("allow_approximate", declared.allow_approximate),
            ("cannot_fail", declared.cannot_fail),
            ("no_period_effect", declared.no_period_effect),
            ("second_look", declared.second_look),
        ];
        all.extend(
            keys.iter().filter(|key| key.1).map(|(key, _)| format!("{key}: true in rule {id}")),
        );
    }
    all
}

/// A sentence for each way in which `options`, which are flags over `policy`, differ from what it says.
pub(super) fn overrides(options: &Options, policy: &Policy) -> Vec<String> {
    let mut all = Vec::new();
    let [used, written] = [options, &policy.input].map(|it| it.confidence.unwrap_or_default());
    if used != written {
        let (used, written) = (used.percent(), written.percent());
        all.push(format!(
            "A flag set the confidence to {used}, in place of the policy's {written}."
        ));
    }
    let flag = options.method;
    for Rule { id, metric, method, .. } in policy.rules() {
        let written = metric.method(*method);
        if let Some(used) = flag.filter(|used| metric.offered().contains(used) && *used != written)
        {
            let (used, written) = (used.name(), written.name());
            all.push(format!("A flag set the method of rule `{id}` to `{used}`, in place of the policy's `{written}`."));
        }
    }
    // Whole paths are compared, since a file of the same name in another folder is another file.
    let [used, written] = [options, &policy.input]
        .map(|it| Vec::from_iter(it.flags().into_iter().map(|(flag, _)| flag)));
    let replaced = written.iter().filter(|flag| !used.contains(flag)).map(portable);
    all.extend(replaced.map(|flag| format!("A flag replaced the policy's `{flag}`.")));
    let added = used.iter().filter(|flag| flag.name == "where" && !written.contains(flag));
    all.extend(
        added
            .map(|flag| format!("The filter `{flag}` came from a flag, and is not in the policy.")),
    );
    all
}
