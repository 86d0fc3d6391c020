//! Flags that are made from the engine's lists of settings.

use std::ffi::OsStr;

use clap::builder::{PossibleValue, StringValueParser, TypedValueParser};
use clap::{Arg, ArgAction, ArgMatches, Command, FromArgMatches};

use crate::engine::{Kind, Options, Setting, Settings, Topic};

/// `-h` lists the settings that most commands need, and `--help` all of them.
const IN_SHORT_HELP: [&str; 9] = [
    "map",
    "where",
    "assigned",
    "plan-gain",
    "plan-minimum",
    "plan-people",
    "plan-cases",
    "plan-metric",
    "plan-design",
];

/// What a command reads. Its help lists only the settings that bear on that.
pub(super) const OF_ANY_FILE: u8 = 0;
pub(super) const OF_A_PILOT: u8 = 1;
pub(super) const OF_CASES: u8 = 2;

#[rustfmt::skip]
const FOR_CASES: [&str; 11] = ["sheet", "encoding", "join", "sql", "table", "map", "where", "arms", "with", "without", "workflow"];
const NOT_FOR_A_PILOT: [&str; 4] = ["kind", "by", "aided-chance", "planned"];

/// The settings that were given.
pub(super) struct InputFlags<const READS: u8 = OF_ANY_FILE, S = Options>(pub S);

impl<const READS: u8, S: Settings> clap::Args for InputFlags<READS, S> {
    fn augment_args(command: Command) -> Command {
        // A command's own flag keeps its name, as `plan --missing` does.
        let taken: Vec<_> =
            command.get_arguments().filter_map(Arg::get_long).map(String::from).collect();
        let free = S::SETTINGS.iter().filter(|setting| !taken.iter().any(|it| it == setting.name));
        command.args(free.map(|setting| {
            let is_used = match READS {
                OF_CASES => FOR_CASES.contains(&setting.name),
                OF_A_PILOT => {
                    !matches!(setting.topic, Topic::Only(Kind::Review | Kind::Labels))
                        && !NOT_FOR_A_PILOT.contains(&setting.name)
                }
                _ => true,
            };
            let is_common = READS == OF_ANY_FILE && IN_SHORT_HELP.contains(&setting.id);
            let flag = argument::<S>(setting).hide(!is_used).hide_short_help(!is_common);
            if is_common { flag.help_heading(None::<&str>) } else { flag }
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<const READS: u8, S: Settings> FromArgMatches for InputFlags<READS, S> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut flags = Self(S::default());
        flags.update_from_arg_matches(matches).map(|()| flags)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        for Setting { id, name, .. } in S::SETTINGS {
            let is_switch = matches.try_get_one::<bool>(id).is_ok_and(|on| on == Some(&true));
            let values = matches.try_get_many::<String>(id).ok().flatten().into_iter().flatten();
            for value in values.map(String::as_str).chain(is_switch.then_some("true")) {
                // The parser of the flag has already accepted this value.
                self.0.try_set(name, value);
            }
        }
        Ok(())
    }
}

/// For a command that only sometimes reads a file, and whose help says that it takes these flags.
pub(super) fn hide_if_for_reading(flag: Arg) -> Arg {
    let is_for_reading = Options::SETTINGS.iter().any(|setting| flag.get_id() == setting.id);
    if is_for_reading { flag.hide(true) } else { flag }
}

fn argument<S: Settings>(setting: &'static Setting) -> Arg {
    let heading = match setting.topic {
        Topic::Only(Kind::Review) => Some("Review logs"),
        Topic::Only(Kind::Labels) => Some("Label sheets"),
        Topic::Only(Kind::Study) => Some("Studies"),
        Topic::AnyFile => Some("Reading the file"),
        Topic::Assumed => Some("What to assume"),
        Topic::Planned => None,
    };
    let flag = Arg::new(setting.id).long(setting.name).help(setting.help).help_heading(heading);
    if setting.value_name.is_empty() {
        return flag.action(ArgAction::SetTrue);
    }
    flag.action(if setting.repeats { ArgAction::Append } else { ArgAction::Set })
        .value_name(setting.value_name)
        .value_parser(SettingParser(setting, |name, text| S::default().try_set(name, text)))
        .allow_negative_numbers(true)
        // These take lists or labels that may start with a minus, such as -1,0,1 or -ve.
        .allow_hyphen_values(
            ["scale", "missing", "score-range", "positive", "sql"].contains(&setting.id),
        )
}

/// Accepts what the engine accepts, and tells help and shells the choices.
#[derive(Clone)]
struct SettingParser(&'static Setting, TrySet);

type TrySet = fn(&str, &str) -> Option<Result<(), String>>;

impl TypedValueParser for SettingParser {
    type Value = String;

    fn parse_ref(
        &self,
        command: &Command,
        flag: Option<&Arg>,
        value: &OsStr,
    ) -> Result<String, clap::Error> {
        let Self(Setting { name, .. }, try_set) = *self;
        let check = move |text: String| try_set(name, &text).transpose().map(|_| text);
        StringValueParser::new().try_map(check).parse_ref(command, flag, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        let choices = self.0.choices;
        (!choices.is_empty()).then(|| Box::new(choices.iter().map(PossibleValue::new)) as _)
    }
}
