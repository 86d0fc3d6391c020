//! `aided escalate`.

use std::io;
use std::path::{Path, PathBuf};

use aided_sim::streams::Stream;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::value_parser;

use super::experts::TableFlags;
use super::exports::PageFiles;
use super::output::{print_json, print_text, progress_bar, remark};
use super::threads::Threads;
use super::{BAD_INPUT, DONE, Status};
use crate::base::error::{Error, Result};
use crate::base::files::RunFiles;
use crate::escalate::Policy;
use crate::escalate::choices::Choices;
use crate::escalate::file::{CaseColumns, CaseFile};
use crate::escalate::live::Live;
use crate::escalate::policy::check_tolerance;
use crate::escalate::replay::{CaseSource, Replay};

/// Choose the cases that a person must see, so that few mistakes slip through
///
/// Give it past cases with their true labels, and it shows how each policy would have done. A policy
/// sees a label only when it asks for it. Risk is the share of all cases that are decided wrongly
/// without a person. With --live it decides real cases, and `aided report STATE` shows how that is going.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  aided escalate cases.csv --features size,age --tolerance 0.05")]
pub(super) struct Args {
    /// Cases with `probability`, `label` and features; `-` is standard input [default: --stream]
    file: Option<PathBuf>,

    /// The share of all cases that may be decided wrongly without a person [default: 0.05]
    #[arg(long, value_name = "SHARE", allow_negative_numbers = true)]
    tolerance: Option<f64>,

    /// The policies to run, with commas between [default: all; with --live, tracking_se]
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = policy_parser())]
    policy: Vec<Policy>,

    /// The chance that a person checks a case that a proved policy would have accepted
    /// [default: at least 0.05 for tracking_se, and no checks for the others]
    #[arg(long, value_name = "CHANCE", allow_negative_numbers = true)]
    spot_checks: Option<f64>,

    /// The simulated stream to run when there is no file; `sudden` and `gradual` are streams that drift [default: regional]
    #[arg(long, value_name = "NAME", conflicts_with = "file", value_parser = stream_parser())]
    stream: Option<Stream>,

    /// How many times to replay the file in each order, or to draw the stream
    #[arg(long, value_name = "N", default_value = "10", value_parser = value_parser!(u32).range(1..=100_000))]
    trials: u32,

    /// How many cases each trial has [default: the whole file, or 10000]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=10_000_000))]
    cases: Option<u32>,

    /// How many cases each point of a chart, and the second table, covers [default: a fifth of them]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    window: Option<u32>,

    /// How many cases a policy that learns only once asks about first [default: a fifth, or 1000 with --live]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    preparation: Option<u32>,

    /// Replay the file only in its own order, and not shuffled too
    #[arg(long, requires = "file")]
    in_order: bool,

    /// Decide cases and take labels as JSON lines on standard input
    #[arg(long, requires = "state")]
    #[arg(conflicts_with_all = ["file", "stream", "trials", "cases", "window", "in_order", "html", "svg"])]
    live: bool,

    /// Where --live keeps its state; it goes on from there if the file exists
    #[arg(long, value_name = "FILE", requires = "live")]
    state: Option<PathBuf>,

    /// The seed of the orders, the model's random features and the spot checks [default: 1; with --live, a secret one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    #[command(flatten)]
    threads: Threads,

    /// Print JSON in place of text
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    pages: PageFiles,

    #[command(flatten)]
    columns: ColumnFlags,

    #[command(flatten)]
    reading: TableFlags,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Reading the file")]
struct ColumnFlags {
    /// The column of the AI's probabilities that the label is positive
    #[arg(long, value_name = "COLUMN", default_value = "probability")]
    probability: String,

    /// The column of true labels
    #[arg(long, value_name = "COLUMN", default_value = "label")]
    label: String,

    /// The label that counts as positive, when it is not 1, true or yes
    #[arg(long, value_name = "VALUE", allow_negative_numbers = true)]
    positive: Option<String>,

    /// The columns that are known before a case is decided, with commas between, or `all` [default: none]
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',', requires = "file")]
    features: Vec<String>,
}

fn policy_parser() -> impl TypedValueParser<Value = Policy> {
    let values =
        Policy::ALL.map(|policy| PossibleValue::new(policy.name()).help(policy.standing()));
    PossibleValuesParser::new(values).try_map(|name| Policy::named(&name))
}

fn stream_parser() -> impl TypedValueParser<Value = Stream> {
    PossibleValuesParser::new(Stream::ALL.map(Stream::name)).try_map(|name| {
        Stream::ALL.into_iter().find(|stream| stream.name() == name).ok_or("it is not a stream")
    })
}

pub(super) fn run(args: Args) -> Result<Status> {
    args.tolerance.map(check_tolerance).transpose()?;
    if let Some(state) = &args.state {
        return live(&args, state);
    }
    args.pages.run_files().reads_or_stdin("the cases", args.file.as_ref()).refuse_overwrite()?;
    let replay = args.threads.run(|| {
        let source = args.source()?;
        let plan = args.choices().plan(&source)?;
        let progress = progress_bar(
            u64::from(plan.trials) * (plan.policies.len() * source.orders().len()) as u64,
        );
        let replay = Replay::run(&source, plan, || progress.inc(1));
        progress.finish_and_clear();
        Ok(replay)
    })?;
    args.pages.write(|| Ok(replay.page()))?;
    if args.json { print_json(&replay) } else { print_text(&replay.page().text()) }.map(|()| DONE)
}

fn live(args: &Args, state: &Path) -> Result<Status> {
    if args.policy.len() > 1 {
        return Err(Error::new("--live runs one policy").fix("give --policy one name"));
    }
    RunFiles::default()
        .reads_or_stdin("the input", Some("-"))
        // Opening a state refuses any other file, and says what is wrong with it.
        .writes("--state", [state], |_| true)
        .refuse_overwrite()?;
    let live = Live::open(state, |saved| args.choices().settings(saved))?;
    remark(&live.summary());
    let mut status = DONE;
    live.serve(io::stdin().lock(), io::stdout().lock(), |error| {
        status = BAD_INPUT;
        format!("error: {error}").lines().for_each(remark);
    })?;
    Ok(status)
}

impl Args {
    fn source(&self) -> Result<CaseSource> {
        let Some(path) = &self.file else {
            return Ok(CaseSource::Stream(self.stream.unwrap_or(Stream::Regional)));
        };
        let ColumnFlags { probability, label, positive, features } = &self.columns;
        let roles = CaseColumns { probability, label, positive: positive.as_deref(), features };
        let file = CaseFile::read(&self.reading.table(path)?, &roles)?;
        Ok(CaseSource::File { file, in_order: self.in_order })
    }

    fn choices(&self) -> Choices<'_> {
        let Self { tolerance, cases, window, preparation, trials, seed, spot_checks, .. } = *self;
        Choices {
            policies: &self.policy,
            tolerance,
            cases,
            window,
            preparation,
            trials,
            seed,
            spot_checks,
        }
    }
}
