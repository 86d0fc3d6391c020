//! Other programs, asked one JSON line at a time.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use serde_json::Value;

const DEFAULT_TIMEOUT_SECONDS: f64 = 30.0;
/// A world answers with a whole table.
const LONGEST_ANSWER: u64 = 1 << 28;
/// How long a program has to leave by itself once its input is closed.
const GRACE: Duration = Duration::from_millis(500);

/// The seed that a method or a world in another language is given. It has 31 bits, which R's
/// `set.seed` and NumPy's `seed` both take.
pub fn small_seed(seed: u64) -> u64 {
    seed >> 33
}

/// The programs that are not being asked right now. At most one for each thread is ever started.
pub(crate) struct Programs {
    folder: PathBuf,
    idle: Mutex<HashMap<Vec<String>, Vec<Program>>>,
}

struct Program {
    child: Child,
    questions: Option<Sender<String>>,
    answers: Receiver<io::Result<Vec<u8>>>,
}

impl Programs {
    pub(super) fn new(folder: &Path) -> Self {
        let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
        Self { folder: folder.into(), idle: Mutex::default() }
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
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let waiting = idle().get_mut(command).and_then(Vec::pop);
        let started = waiting.map_or_else(|| Program::start(command, &self.folder), Ok);
        let program = started
            .map_err(|cause| format!("could not be started as `{}`: {cause}", command.join(" ")))?;
        let line =
            program.ask(format!("{question}\n"), timeout.unwrap_or(DEFAULT_TIMEOUT_SECONDS))?;
        let answer = interpret(&line).map_err(|fault| {
            let start = String::from_utf8_lossy(&line[..line.len().min(1000)]);
            let excerpt: String = start.trim().chars().take(80).collect();
            format!("gave an answer that {fault}: `{excerpt}`")
        })?;
        idle().entry(command.to_vec()).or_default().push(program);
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
        let ((questions, asked), (answered, answers)) =
            (mpsc::channel::<String>(), mpsc::channel());
        // Pipes have no time-out, so a thread of their own does the waiting.
        std::thread::Builder::new().spawn(move || {
            let mut output = BufReader::new(output);
            for question in asked {
                let mut line = Vec::new();
                let read = input
                    .write_all(question.as_bytes())
                    .and_then(|()| (&mut output).take(LONGEST_ANSWER).read_until(b'\n', &mut line));
                if answered.send(read.map(|_| line)).is_err() {
                    break;
                }
            }
        })?;
        Ok(Self { child, questions: Some(questions), answers })
    }

    fn ask(&self, question: String, timeout: f64) -> Result<Vec<u8>, String> {
        let sent =
            self.questions.as_ref().is_some_and(|questions| questions.send(question).is_ok());
        match self.answers.recv_timeout(Duration::from_secs_f64(timeout)) {
            Ok(Ok(line)) if !line.is_empty() => Ok(line),
            Err(mpsc::RecvTimeoutError::Timeout) if sent => {
                Err(format!("timed out after {timeout} seconds"))
            }
            _ => Err("stopped without answering".into()),
        }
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

impl super::Grid {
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
