//! The reference: metrics, settings, notes, the team file and the parameters of each world.

use super::Page;
use crate::audit::Simulator;
use crate::base::wording::capitalised;
use crate::engine::{Kind, Options, Settings, Topic};
use crate::measure::{Decides, Metric};
use crate::render::outline::Listing;
use crate::render::shareable::SENTENCES;
use crate::worlds::built_in;

/// Below the names of some worlds in brackets, each line has a parameter or one of its values. The
/// words up to the first full stop also label the axes of charts.
const PARAMETERS: &str = include_str!("parameters.txt");
const TEAM_FILE: &str = include_str!("team_file.txt");

pub(crate) fn topics() -> Vec<String> {
    let worlds = built_in().into_iter().map(|world| world.name().into());
    ["metrics", "settings", "notes", "team-file"]
        .map(String::from)
        .into_iter()
        .chain(worlds)
        .collect()
}

pub(crate) fn text(topic: &str) -> String {
    let (headline, header, rows): (String, &[&str], Vec<_>) = match built_in()
        .into_iter()
        .find(|it| it.name() == topic)
    {
        Some(world) => (
            format!("These are the parameters of the world `{topic}`."),
            &["parameter", "default", "meaning"],
            parameters(&*world),
        ),
        None if topic == "settings" => {
            let headline = "These settings say how to read a file. Each is a flag, and with `_` for `-` a key under a policy's `input:` and a keyword in Python.";
            let row = |it: &crate::engine::Setting| {
                let kind = if let Topic::Only(kind) = it.topic { kind.title() } else { "any" };
                vec![
                    format!("--{} {}", it.name, it.value_name),
                    kind.into(),
                    [it.help, &it.choices.join(", ")].join(if it.choices.is_empty() {
                        ""
                    } else {
                        ": "
                    }),
                ]
            };
            (
                headline.into(),
                &["flag", "file", "effect"],
                Options::SETTINGS.iter().map(row).collect(),
            )
        }
        None if topic == "notes" => (
            "These are the codes of a report's notes, and of what holds a rule.".into(),
            &["code", "meaning"],
            pairs(SENTENCES, " "),
        ),
        None if topic == "team-file" => (
            "These are the keys of a team file. All are optional.".into(),
            &["key", "meaning"],
            pairs(TEAM_FILE, " | "),
        ),
        None => return metrics(),
    };
    Page::saying(headline, None).table(Listing::new("", header, rows)).text()
}

fn pairs(lines: &str, separator: &str) -> Vec<Vec<String>> {
    let pairs = lines.lines().filter_map(|line| line.split_once(separator));
    pairs.map(|(name, meaning)| vec![name.into(), meaning.into()]).collect()
}

/// Each line of [`PARAMETERS`], with the worlds that it is for.
pub(super) fn described() -> impl Iterator<Item = (&'static str, &'static str, &'static str)> {
    let mut worlds = "";
    PARAMETERS.lines().filter_map(move |line| {
        worlds = line.strip_prefix('[').map_or(worlds, |it| it.trim_end_matches(']'));
        line.split_once(": ").map(|(name, meaning)| (worlds, name, meaning))
    })
}

fn parameters(world: &dyn Simulator) -> Vec<Vec<String>> {
    let own = || described().filter(|it| it.0.split(' ').any(|name| name == world.name()));
    let mut rows = Vec::new();
    for (name, default) in world.defaults().unwrap_or_default() {
        let default = default.as_str().map_or_else(|| default.to_string(), String::from);
        let meaning = own().find(|it| it.1 == name).map_or("", |it| it.2);
        rows.push(vec![
            name.clone(),
            if name == "kinds" { "one_in_five".into() } else { default },
            capitalised(meaning),
        ]);
        let parts = own()
            .filter_map(|it| Some((it.1.strip_prefix(&name)?, it.2)))
            .filter(|it| it.0.starts_with('=') || it.0.starts_with(".N."));
        rows.extend(parts.map(|(part, meaning)| {
            vec![format!("  {}", part.trim_start_matches('=')), String::new(), capitalised(meaning)]
        }));
    }
    rows
}

fn metrics() -> String {
    let headline = "These are the metrics that a report gives, and that a rule or a grid can name.";
    let mut page = Page::saying(headline, None);
    for kind in Kind::ALL {
        let (title, rows) = (format!("Metrics of a {}", kind.title()), kind.metrics().into_iter());
        page.table(Listing::new(title, &["metric", "meaning", "methods"], rows.map(row)));
    }
    page.text()
}

fn row(metric: &Metric) -> Vec<String> {
    let methods = metric.methods.iter().map(|method| method.name()).collect::<Vec<_>>().join(", ");
    let decides = match metric.decides {
        Decides::Yes => methods,
        Decides::IfIndependent => format!("{methods}, if no person or case repeats"),
        Decides::IfAllowed => format!("{methods}, with allow_approximate"),
        Decides::Never => "cannot decide a rule".into(),
    };
    vec![metric.name.into(), metric.meaning.into(), decides]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_parameter_has_a_meaning_and_every_meaning_a_parameter() {
        let lacking = built_in()
            .into_iter()
            .flat_map(|world| parameters(&*world).into_iter().filter(|row| row[2].is_empty()));
        assert_eq!(Vec::from_iter(lacking), Vec::<Vec<String>>::new());
        let is_idle = |&(worlds, name, _): &(&str, &str, &str)| {
            let name = name.split('=').next().unwrap().split(".N.").next().unwrap();
            let mut own =
                built_in().into_iter().filter(|it| worlds.split(' ').any(|name| name == it.name()));
            !own.any(|world| world.defaults().unwrap().contains_key(name))
        };
        assert_eq!(Vec::from_iter(described().filter(is_idle)), []);
    }
}
