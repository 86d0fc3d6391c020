//! The flags for reading a file, made from the engine's list of settings.

use std::ffi::OsStr;

use clap::builder::{PossibleValue, StringValueParser, TypedValueParser};
use clap::{Arg, ArgAction, ArgMatches, Command, FromArgMatches};

use crate::engine::{Kind, Options, Setting};

/// `-h` lists the settings that most files need, and `--help` all of them.
const IN_SHORT_HELP: [&str; 12] = [
    "kind",
    "sheet",
    "join",
    "map",
    "with",
    "without",
    "arms",
    "score-range",
    "where",
    "by",
    "assigned",
    "workflow",
];

/// The settings that were given. With `ANY_KIND` false, help leaves out those of review logs and
/// label sheets, which are still accepted.
pub(super) struct InputFlags<const ANY_KIND: bool = true>(pub Options);

impl<const ANY_KIND: bool> clap::Args for InputFlags<ANY_KIND> {
    fn augment_args(command: Command) -> Command {
        // A command's own flag keeps its name, as `plan --missing` does.
        let taken: Vec<_> =
            command.get_arguments().filter_map(Arg::get_long).map(String::from).collect();
        let free =
            Options::SETTINGS.iter().filter(|setting| !taken.iter().any(|it| it == setting.name));
        command.args(free.map(|setting| {
            let is_for_others = matches!(setting.kind, Some(Kind::Review | Kind::Labels))
                || ["kind", "by"].contains(&setting.name);
            argument(setting).hide(is_for_others && !ANY_KIND)
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<const ANY_KIND: bool> FromArgMatches for InputFlags<ANY_KIND> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut flags = Self(Options::default());
        flags.update_from_arg_matches(matches).map(|()| flags)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        for Setting { name, .. } in Options::SETTINGS {
            let is_switch = matches.try_get_one::<bool>(name).is_ok_and(|on| on == Some(&true));
            let values = matches.try_get_many::<String>(name).ok().flatten().into_iter().flatten();
            for value in values.map(String::as_str).chain(is_switch.then_some("true")) {
                // The parser of the flag has already accepted this value.
                self.0.try_set(name, value);
            }
        }
        Ok(())
    }
}

fn argument(setting: &'static Setting) -> Arg {
    let heading = match setting.kind {
        Some(Kind::Review) => "Review logs",
        Some(Kind::Labels) => "Label sheets",
        Some(Kind::Study) | None => "Reading the file",
    };
    let flag = Arg::new(setting.name).long(setting.name).help(setting.help).help_heading(heading);
    let flag = flag.hide_short_help(!IN_SHORT_HELP.contains(&setting.name));
    if setting.value_name.is_empty() {
        return flag.action(ArgAction::SetTrue);
    }
    flag.action(if setting.repeats { ArgAction::Append } else { ArgAction::Set })
        .value_name(setting.value_name)
        .value_parser(SettingParser(setting))
        .allow_negative_numbers(true)
        // These take lists or labels that may start with a minus, such as -1,0,1 or -ve.
        .allow_hyphen_values(
            ["scale", "missing", "score-range", "positive"].contains(&setting.name),
        )
}

/// Accepts what the engine accepts, and tells help and shells the choices.
#[derive(Clone)]
struct SettingParser(&'static Setting);

impl TypedValueParser for SettingParser {
    type Value = String;

    fn parse_ref(
        &self,
        command: &Command,
        flag: Option<&Arg>,
        value: &OsStr,
    ) -> Result<String, clap::Error> {
        let name = self.0.name;
        let check =
            move |text: String| Options::default().try_set(name, &text).transpose().map(|_| text);
        StringValueParser::new().try_map(check).parse_ref(command, flag, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        let choices = self.0.choices;
        (!choices.is_empty()).then(|| Box::new(choices.iter().map(PossibleValue::new)) as _)
    }
}
