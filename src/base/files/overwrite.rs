//! Refusing a run that would write over one of its own inputs or outputs, or over a file of another kind.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::destination::{Destination, resolve};
use super::identity::Identity;
use super::unwritable;
use crate::base::error::{Error, Result};

/// The files that one run reads and writes. Each has a role that errors call it by, such as
/// "the policy" or "--html". Standard output and standard error always count as outputs.
#[derive(Default)]
pub(crate) struct RunFiles {
    /// What to call each input that exists.
    inputs: HashMap<Identity, String>,
    outputs: Vec<(&'static str, PathBuf)>,
    /// The first output that would replace a file of another kind.
    stranger: Option<Error>,
    /// Folders, each with the extension of the files that will be written in it.
    folders: Vec<(&'static str, PathBuf, &'static str)>,
}

/// An output, and where it leads.
struct Output {
    role: &'static str,
    path: PathBuf,
    destination: Destination,
    identity: Option<Identity>,
}

impl RunFiles {
    pub fn reads(mut self, role: &str, paths: impl IntoIterator<Item: AsRef<Path>>) -> Self {
        for path in paths {
            let name = format!("{role}, {}", path.as_ref().display());
            self.inputs.extend(Identity::of(path.as_ref()).map(|identity| (identity, name)));
        }
        self
    }

    /// As [`Self::reads`], for an argument in which `-` stands for standard input.
    pub fn reads_or_stdin(mut self, role: &str, path: Option<impl AsRef<Path>>) -> Self {
        if path.as_ref().is_none_or(|path| path.as_ref() != Path::new("-")) {
            return self.reads(role, path);
        }
        let name = format!("{role}, which is read from standard input");
        self.inputs.extend(Identity::of_stream(io::stdin()).map(|identity| (identity, name)));
        self
    }

    /// `is_own` tells from the start of a file whether this output wrote it. It may replace no other.
    pub fn writes(
        mut self,
        role: &'static str,
        paths: impl IntoIterator<Item: AsRef<Path>>,
        is_own: impl Fn(&str) -> bool,
    ) -> Self {
        for path in paths {
            let path = path.as_ref();
            if self.stranger.is_none() && holds_other_than(path, &is_own) {
                let error =
                    Error::new(format!("{role} would replace a file that it did not write"));
                let fix = format!("give {role} a path of its own, or remove this file first");
                self.stranger = Some(error.in_file(path.display()).fix(fix));
            }
            self.outputs.push((role, path.to_owned()));
        }
        self
    }

    /// For files that [`Batch::create`](super::Batch::create) will write, which replaces none.
    pub fn creates(self, role: &'static str, paths: impl IntoIterator<Item: AsRef<Path>>) -> Self {
        self.writes(role, paths, |_| true)
    }

    /// For files whose names depend on the result. Any name with the extension counts as taken.
    pub fn writes_in(
        mut self,
        role: &'static str,
        folder: Option<&PathBuf>,
        extension: &'static str,
    ) -> Self {
        self.folders.extend(folder.map(|folder| (role, folder.clone(), extension)));
        self
    }

    /// Fails if an output is an input or another output, by any spelling or link, or a file of
    /// another kind. It changes nothing, so call it before any work.
    pub fn refuse_overwrite(self) -> Result<()> {
        let stdout = Identity::of_stream(io::stdout());
        if let Some(input) = stdout.as_ref().and_then(|stdout| self.inputs.get(stdout)) {
            return Err(Error::new(format!("standard output would overwrite {input}"))
                .fix("send standard output to another file"));
        }
        let streams =
            [(stdout, "standard output"), (Identity::of_stream(io::stderr()), "standard error")];
        let mut outputs: Vec<Output> = Vec::new();
        let check = |output: &Output, earlier: &[Output]| {
            let input = output.identity.as_ref().and_then(|identity| self.inputs.get(identity));
            let stream = streams.iter().find(|(stream, _)| output.replaces(stream.as_ref()));
            let other = earlier.iter().find(|other| output.collides_with(other));
            let victim = input.cloned().or(stream.map(|(_, name)| format!("the file of {name}")));
            victim.or(other.map(Output::name)).map_or(Ok(()), |name| Err(output.overwrites(&name)))
        };
        for (role, path) in &self.outputs {
            let output = Output::new(role, path.clone())?;
            check(&output, &outputs)?;
            // Commands look for saved work by the path as given, and would miss this file.
            if output.destination.path().exists() && !path.exists() {
                return Err(Error::new(
                    "it exists already, but its path goes through a missing folder",
                )
                .in_file(path.display())
                .fix("write the path without `..`"));
            }
            outputs.push(output);
        }
        for (role, folder, extension) in &self.folders {
            let has_extension = |path: &Path| path.extension().is_some_and(|end| end == *extension);
            let resolved =
                resolve(folder, |_| Ok(())).map_err(|cause| unwritable(folder, &cause))?;
            let is_in_the_way = |output: &&Output| {
                let path = output.destination.path();
                resolved.starts_with(path)
                    || (path.parent() == Some(&resolved) && has_extension(path))
            };
            if let Some(output) = outputs.iter().find(is_in_the_way) {
                return Err(output.overwrites(&format!("the output of {role}")));
            } else if resolved.exists() && !resolved.is_dir() {
                return Err(unwritable(folder, &io::ErrorKind::NotADirectory.into()));
            }
            let entries = resolved.read_dir().into_iter().flatten().flatten();
            let paths = entries.map(|entry| folder.join(entry.file_name()));
            // An entry that cannot be written is no fault unless the run turns out to need its name.
            let present =
                paths.filter(|path| has_extension(path)).flat_map(|path| Output::new(role, path));
            present.into_iter().try_for_each(|output| check(&output, &outputs))?;
        }
        self.stranger.map_or(Ok(()), Err)
    }
}

/// An empty file loses nothing, and one that cannot be read may hold anything.
fn holds_other_than(path: &Path, is_own: impl Fn(&str) -> bool) -> bool {
    /// Enough for the whole of a summary in Markdown, which is known by its foot.
    const START_BYTES: u64 = 1 << 20;
    let Ok(Destination::File(file)) = Destination::look_up(path) else { return false };
    let mut start = Vec::new();
    match File::open(file).and_then(|file| file.take(START_BYTES).read_to_end(&mut start)) {
        Ok(_) => !start.is_empty() && !is_own(&String::from_utf8_lossy(&start)),
        Err(cause) => cause.kind() != io::ErrorKind::NotFound,
    }
}

impl Output {
    fn new(role: &'static str, path: PathBuf) -> Result<Self> {
        let destination = Destination::look_up(&path).map_err(|cause| unwritable(&path, &cause))?;
        let identity = Identity::of(destination.path()).or(match &destination {
            Destination::File(missing) => Some(Identity::Path(missing.clone())),
            _ => None,
        });
        Ok(Self { role, path, destination, identity })
    }

    fn replaces(&self, file: Option<&Identity>) -> bool {
        matches!(self.destination, Destination::File(_)) && self.identity.as_ref() == file
    }

    /// Outputs can share an open descriptor, since each follows the last. They cannot share a named
    /// pipe, whose reader leaves after the first, and a file cannot be the folder of another.
    fn collides_with(&self, other: &Self) -> bool {
        let (ours, theirs) = (self.destination.path(), other.destination.path());
        match (&self.destination, &other.destination) {
            (Destination::Descriptor(_), Destination::Descriptor(_)) => false,
            _ if self.identity.is_none() => false,
            _ if self.identity == other.identity => true,
            _ => ours.starts_with(theirs) || theirs.starts_with(ours),
        }
    }

    fn name(&self) -> String {
        format!("the output of {}, {}", self.role, self.path.display())
    }

    fn overwrites(&self, victim: &str) -> Error {
        Error::new(format!("{} would overwrite {victim}", self.role))
            .in_file(self.path.display())
            .fix(format!("give {} another path", self.role))
    }
}
