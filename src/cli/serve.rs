//! `aided serve`.

use std::path::PathBuf;

use clap::builder::PossibleValuesParser;

use super::file_args::with_files_of;
use super::output::print_text;
use super::showing::{StudyFlags, written};
use super::{DONE, Status};
use crate::base::error::{Error, Result};
use crate::base::files::{self, Batch, FolderLock, RunFiles};
use crate::base::wording::counted;
use crate::base::{secret, spreadsheet};
use crate::engine::{self, Policy};
use crate::render::page::Page;
use crate::serve::{self, Address};
use crate::store::{Setup, Store};
use crate::table::shell_word;

const USUAL_ADDRESS: &str = "127.0.0.1:8420";

/// Run a study in the browser, from a sealed plan
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  aided serve cases.csv --names people.txt --policy policy.yaml --show text,image\n  \
    aided serve --study study.db"
)]
#[command(group = clap::ArgGroup::new("who").args(["people", "names"]))]
#[command(group = clap::ArgGroup::new("new").multiple(true).requires("cases_file").args([
    "people", "names", "policy", "planned_design", "cases", "seed", "show", "show_with_output", "show_anyway", "answers",
    "arms", "open", "practice", "instructions", "consent", "completion",
]))]
pub(super) struct Args {
    /// For a new study, a table with the columns `case`, `reference` and `output`
    #[arg(requires_all = ["policy", "who"])]
    cases_file: Option<PathBuf>,
    /// The rules, which are sealed with the plan
    #[arg(long, value_name = "FILE")]
    policy: Option<PathBuf>,
    /// The file that keeps the plan and the answers
    #[arg(long, value_name = "FILE", default_value = "study.db")]
    study: PathBuf,
    /// Write each person's link here [default: links.csv, for a new study]
    #[arg(long, value_name = "FILE", conflicts_with = "open", hide_short_help = true)]
    links: Option<PathBuf>,
    /// The design of the study [default: crossed]
    #[arg(id = "planned_design", long = "design", value_name = "DESIGN", hide_short_help = true)]
    #[arg(value_parser = PossibleValuesParser::new(["crossed", "before_after", "keep_or_adopt", "between_people"]))]
    design: Option<String>,
    /// Give a crowd one link, with as many places as --people
    #[arg(long, requires = "people", conflicts_with = "names", hide_short_help = true)]
    open: bool,
    /// Use the first N cases for practice, and do not count them
    #[arg(long, value_name = "N", hide_short_help = true)]
    practice: Option<u32>,
    /// A text file that people read first
    #[arg(long, value_name = "FILE", hide_short_help = true)]
    instructions: Option<PathBuf>,
    /// A text file that people must agree to
    #[arg(long, value_name = "FILE", hide_short_help = true)]
    consent: Option<PathBuf>,
    /// A code to show on the last page, or a web address to go to from it
    #[arg(long, value_name = "CODE", hide_short_help = true)]
    completion: Option<String>,
    /// Where to listen [default: where this study did before, or 127.0.0.1:8420]
    #[arg(long, value_name = "HOST:PORT", hide_short_help = true)]
    listen: Option<String>,
    /// The address that people will open, if a proxy stands in front
    #[arg(long, value_name = "URL", hide_short_help = true)]
    url: Option<String>,
    #[command(flatten)]
    plan: StudyFlags,
}

pub(super) fn run(args: Args) -> Result<Status> {
    let (path, is_new) = (args.study.clone(), args.cases_file.is_some());
    let links = args.links.clone().or((is_new && !args.open).then(|| "links.csv".into()));
    let word = shell_word(&path.to_string_lossy());
    with_files_of(&args.plan.input.0, RunFiles::default())
        .reads(
            "an input",
            [&args.cases_file, &args.policy, &args.plan.names, &args.instructions, &args.consent]
                .into_iter()
                .flatten(),
        )
        .creates("--study", [&path])
        .creates("--links", &links)
        .refuse_overwrite()?;
    if is_new {
        let fix = format!(
            "to go on with it, run `aided serve --study {word}`; for a new study, give another --study"
        );
        Batch::refuse_taken([&path]).map_err(|error| error.fix(fix))?;
    } else if !path.exists() {
        return Err(Error::new("there is no such study")
            .in_file(path.display())
            .fix("give a list of cases to make one, as in `aided serve --help`"));
    }
    Batch::refuse_taken(&links)?;
    let _lock = FolderLock::beside(
        &path,
        Error::new("another server is running this study").fix("use that server, or stop it first"),
    )?;
    let stored = (!is_new).then(|| Store::open(&path)).transpose()?;
    let before = stored.as_ref().map(|it| &it.setup).filter(|it| !it.listen.is_empty());
    let url = args.url.clone().or(before.and_then(|it| it.url.clone()));
    let listen = args.listen.as_deref().or(before.map(|it| &*it.listen)).unwrap_or(USUAL_ADDRESS);
    let (listener, address) = Address::bind(listen, url.as_deref())?;
    let setup = Setup { listen: address.socket.to_string(), url, ..Setup::default() };
    let mut store = stored.map_or_else(|| args.new_study(setup), Ok)?;

    let (batch, people, base) = (Batch::default(), store.progress()?.people, &address.base);
    if is_new {
        batch.add_bytes(&path, store.bytes()?)?;
    }
    if let Some(links) = &links {
        let rows = people.iter().map(|it| [it.name.clone(), format!("{base}/p/{}", it.token)]);
        spreadsheet::add_table(
            &batch,
            links,
            [["person", "link"].map(String::from)].into_iter().chain(rows),
        )?;
    }
    batch.create_private()?;
    let store = if is_new {
        drop(store);
        Store::open(&path)?
    } else {
        store
    };

    let Setup { seal: [_, digest], organiser_token, open_token, .. } = &store.setup;
    let mut page = Page::saying(
        format!("The study is running for {}.", counted(people.len() as u64, "person", "people")),
        None,
    );
    page.paragraph(format!(
        "Its policy is sealed as {digest}. Keep that where you cannot change it, as in a commit."
    ));
    if let Some(token) = open_token {
        page.paragraph("Give the crowd this link, with each person's id at its end:")
            .command(format!("{base}/join/{token}?PROLIFIC_PID="));
    }
    if let Some(links) = &links {
        page.paragraph(format!("Send each person their own link from {}.", links.display()));
    }
    page.paragraph("Follow the study here, and keep this link to yourself:")
        .command(format!("{base}/o/{organiser_token}"));
    page.paragraph(
        "Ctrl-C stops the server, and loses nothing. To go on later, and then to get the verdict:",
    );
    print_text(
        &page
            .command(format!("aided serve --study {word}"))
            .command(format!("aided gate {word}"))
            .text(),
    )?;
    serve::run(listener, address, store).map(|()| DONE)
}

impl Args {
    fn new_study(self, setup: Setup) -> Result<Store> {
        let text = |path: &Option<PathBuf>| {
            path.as_deref()
                .map_or(Ok(String::new()), |it| files::read_text(it).map(|text| text.trim().into()))
        };
        let setup = Setup {
            instructions: text(&self.instructions)?,
            consent: text(&self.consent)?,
            completion: self.completion.clone().unwrap_or_default(),
            open_token: self.open.then(secret::token),
            ..setup
        };
        let own = [
            ("policy", written(&self.policy)),
            ("study", written(&Some(self.study))),
            ("links", written(&self.links)),
            ("design", self.design.clone()),
            ("practice", self.practice.map(|it| it.to_string())),
            ("instructions", written(&self.instructions)),
            ("consent", written(&self.consent)),
            ("completion", self.completion),
            ("listen", self.listen),
            ("url", self.url),
        ];
        let (cases, command) =
            (self.cases_file.unwrap_or_default(), if self.open { "serve --open" } else { "serve" });
        let request = self.plan.request(command, &cases, &own);
        let request = match self.design.as_deref() {
            Some(workflow @ "keep_or_adopt") => request.set("workflow", workflow)?,
            Some(design) => request.set("design", design)?,
            None => request,
        };
        let policy = Policy::read(self.policy.unwrap_or_default())?;
        engine::new_study(&cases, &request, &policy, self.practice.unwrap_or(0) as usize, setup)
    }
}
