//! Other programs, asked one JSON line at a time.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::base::error::{Error, ErrorKind};

const DEFAULT_TIMEOUT_SECONDS: f64 = 30.0;
/// A world answers with a whole table.
const LONGEST_ANSWER: u64 = 1 << 28;
/// How long a program has to leave by itself once its input is closed.
const GRACE: Duration = Duration::from_millis(500);
const SURPLUS: &str =
    "wrote more lines than it was asked for, so its answers may belong to other studies";

/// The seed that a method or a world in another language is given. It has 31 bits, which R's
/// `set.seed` and NumPy's `seed` both take.
pub fn small_seed(seed: u64) -> u64 {
    seed >> 33
}

/// The programs that are not being asked right now. At most one for each thread is ever started.
pub(crate) struct Programs {
    folder: PathBuf,
    idle: Mutex<HashMap<Vec<String>, Vec<Program>>>,
    has_surplus: AtomicBool,
}

struct Program {
    child: Child,
    questions: Option<Sender<String>>,
    lines: Receiver<Line>,
    longest_wait: Duration,
}

struct Line {
    bytes: Vec<u8>,
    /// Whether more text came with it.
    is_followed: bool,
}

enum Failure {
    Surplus,
    Silence(String),
}

impl Programs {
    pub(in crate::audit) fn new(folder: &Path) -> Self {
        let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
        Self { folder: folder.into(), idle: Mutex::default(), has_surplus: AtomicBool::new(false) }
    }

    fn idle(&self) -> MutexGuard<'_, HashMap<Vec<String>, Vec<Program>>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether a program was found to write more than its answers. None of them can then be trusted.
    pub(in crate::audit) fn has_surplus(&self) -> bool {
        self.has_surplus.load(Ordering::Relaxed)
    }

    /// Ends every program, and fails if one still had an answer to give. Call it before any answer
    /// is used: a program that is always one answer behind shows it only now.
    pub(in crate::audit) fn finish(&self) -> Result<(), Error> {
        let mut all = std::mem::take(&mut *self.idle());
        all.values_mut().flatten().for_each(|program| program.questions = None);
        let closed = Instant::now();
        let is_behind =
            |(_, programs): &(_, &Vec<Program>)| programs.iter().any(|it| it.answers_after(closed));
        let Some((command, _)) = all.iter().find(is_behind) else { return Ok(()) };
        self.has_surplus.store(true, Ordering::Relaxed);
        Err(Error::new(format!("the program `{}` {SURPLUS}", command.join(" ")))
            .of_kind(ErrorKind::External)
            .fix(
                "answer each line with exactly one line, and send anything else to standard error",
            ))
    }

    /// Sends `question`, and gives the answer to `interpret`, which says what is wrong with a bad one.
    /// An error completes a sentence about the program, such as "the method …".
    pub(crate) fn ask<T>(
        &self,
        command: &[String],
        timeout: Option<f64>,
        question: &Value,
        interpret: impl FnOnce(&[u8]) -> Result<T, String>,
    ) -> Result<T, String> {
        let waiting = self.idle().get_mut(command).and_then(Vec::pop);
        let started = waiting.map_or_else(|| Program::start(command, &self.folder), Ok);
        let mut program = started
            .map_err(|cause| format!("could not be started as `{}`: {cause}", command.join(" ")))?;
        let asked =
            program.ask(format!("{question}\n"), timeout.unwrap_or(DEFAULT_TIMEOUT_SECONDS));
        let surplus = || {
            self.has_surplus.store(true, Ordering::Relaxed);
            String::from(SURPLUS)
        };
        let Line { bytes: line, is_followed } = asked.map_err(|failure| match failure {
            Failure::Surplus => surplus(),
            Failure::Silence(cause) => cause,
        })?;
        let answer = interpret(&line).map_err(|fault| {
            let start = String::from_utf8_lossy(&line[..line.len().min(1000)]);
            let excerpt: String = start.trim().chars().take(80).collect();
            format!("gave an answer that {fault}: `{excerpt}`")
        })?;
        if is_followed {
            return Err(surplus());
        }
        self.idle().entry(command.to_vec()).or_default().push(program);
        Ok(answer)
    }
}

impl Program {
    fn start(command: &[String], folder: &Path) -> io::Result<Self> {
        let (name, arguments) = command.split_first().ok_or(io::ErrorKind::InvalidInput)?;
        // A relative path such as ./mine means the grid's folder on every platform.
        let is_path = Path::new(name).components().count() > 1;
        let program = if is_path { std::path::absolute(folder.join(name))? } else { name.into() };
        let mut child = Command::new(program)
            .args(arguments)
            .current_dir(folder)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let (mut input, output) =
            child.stdin.take().zip(child.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        let ((questions, asked), (written, lines)) =
            (mpsc::channel::<String>(), mpsc::sync_channel(1));
        // Pipes have no time-out, so threads of their own do the waiting.
        std::thread::Builder::new().spawn(move || {
            asked.iter().try_for_each(|question| input.write_all(question.as_bytes()))
        })?;
        std::thread::Builder::new().spawn(move || {
            let mut output = BufReader::new(output);
            loop {
                let mut bytes = Vec::new();
                let read = (&mut output).take(LONGEST_ANSWER).read_until(b'\n', &mut bytes);
                let is_followed = output.buffer().contains(&b'{');
                if !matches!(read, Ok(1..)) || written.send(Line { bytes, is_followed }).is_err() {
                    break;
                }
            }
        })?;
        Ok(Self { child, questions: Some(questions), lines, longest_wait: Duration::ZERO })
    }

    fn ask(&mut self, question: String, timeout: f64) -> Result<Line, Failure> {
        // A program that has not been asked yet has shifted nothing, and its line is judged as an answer.
        if !self.longest_wait.is_zero() && self.lines.try_recv().is_ok() {
            return Err(Failure::Surplus);
        }
        let start = Instant::now();
        let sent =
            self.questions.as_ref().is_some_and(|questions| questions.send(question).is_ok());
        let answer = self.lines.recv_timeout(Duration::from_secs_f64(timeout));
        self.longest_wait = self.longest_wait.max(start.elapsed());
        answer.map_err(|cause| match cause {
            mpsc::RecvTimeoutError::Timeout if sent => {
                Failure::Silence(format!("timed out after {timeout} seconds"))
            }
            _ => Failure::Silence("stopped without answering".into()),
        })
    }

    /// Whether it writes an answer after its input was `closed`. Words of farewell are no answer.
    fn answers_after(&self, closed: Instant) -> bool {
        let deadline = closed + GRACE + 2 * self.longest_wait;
        let next =
            || self.lines.recv_timeout(deadline.saturating_duration_since(Instant::now())).ok();
        // The lines that wait already are read even after the deadline, but an endless stream is not.
        let mut lines = std::iter::from_fn(next)
            .enumerate()
            .take_while(|(count, _)| *count < 2 || Instant::now() < deadline);
        lines.any(|(_, line)| line.bytes.contains(&b'{'))
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        self.questions = None;
        let deadline = Instant::now() + GRACE;
        while matches!(self.child.try_wait(), Ok(None)) && Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(2));
        }
        // Both fail only if the program has gone already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl crate::audit::Grid {
    /// Every path that the commands of outside methods and worlds may name, so that no output replaces one.
    pub(crate) fn command_files(&self) -> Vec<std::path::PathBuf> {
        let checks = self.blocks.iter().flat_map(|block| &block.intervals);
        let search_path = std::env::var_os("PATH").unwrap_or_default();
        let mut paths = indexmap::IndexSet::new();
        let worlds = self.blocks.iter().filter_map(|block| block.command.as_deref());
        for command in checks.filter_map(|check| check.command.as_deref()).chain(worlds) {
            let program = command.first().map_or("", String::as_str);
            paths.extend(std::env::split_paths(&search_path).map(|folder| folder.join(program)));
            // A script may also be named inside an argument, as in `sh -c` or `--file=mine.R`.
            let inner = command.iter().filter_map(|argument| shlex::split(argument)).flatten();
            for word in command.iter().cloned().chain(inner) {
                paths.extend(word.split_once('=').map(|(_, value)| self.folder.join(value)));
                paths.insert(self.folder.join(word));
            }
        }
        paths.into_iter().collect()
    }
}
