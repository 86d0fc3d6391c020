//! Methods in other programs, asked one JSON line at a time.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::{Value, json};

use super::{IntervalCheck, MethodAnswer, SimulatedStudy, TrialOutcome};
use crate::base::encoding::decode;

const DEFAULT_TIMEOUT_SECONDS: f64 = 30.0;
const LONGEST_ANSWER: u64 = 1 << 16;
/// How long a program has to leave by itself once its input is closed.
const GRACE: Duration = Duration::from_millis(500);

/// The programs that are not being asked right now. At most one for each thread is ever started.
pub(super) struct Programs<'a> {
    folder: &'a Path,
    idle: Mutex<HashMap<Vec<String>, Vec<Program>>>,
}

struct Program {
    child: Child,
    questions: Option<Sender<String>>,
    answers: Receiver<io::Result<Vec<u8>>>,
}

/// Both bounds must be present, and null together for a study without an interval.
#[derive(Deserialize)]
struct Reply {
    #[serde(deserialize_with = "Option::deserialize")]
    lower: Option<f64>,
    #[serde(deserialize_with = "Option::deserialize")]
    upper: Option<f64>,
    estimate: Option<f64>,
}

impl<'a> Programs<'a> {
    pub fn new(folder: &'a Path) -> Self {
        Self {
            folder: if folder.as_os_str().is_empty() { Path::new(".") } else { folder },
            idle: Mutex::default(),
        }
    }

    /// An error completes the sentence "the method …".
    pub fn ask(
        &self,
        check: &IntervalCheck,
        study: &SimulatedStudy,
        truth: f64,
    ) -> Result<TrialOutcome, String> {
        let command = check.command.as_deref().unwrap_or_default();
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let waiting = idle().get_mut(command).and_then(Vec::pop);
        let started = waiting.map_or_else(|| Program::start(command, self.folder), Ok);
        let program = started
            .map_err(|cause| format!("could not be started as `{}`: {cause}", command.join(" ")))?;
        let line = program.ask(
            format!("{}\n", question(study)),
            check.timeout.unwrap_or(DEFAULT_TIMEOUT_SECONDS),
        )?;
        let outcome = interpret(&line, truth)?;
        idle().entry(command.to_vec()).or_default().push(program);
        Ok(outcome)
    }
}

/// The line that a program is sent. An empty cell is null, and positions and times are numbers.
fn question(study: &SimulatedStudy) -> Value {
    let mut question = json!({ "confidence": study.confidence, "gains": study.gains });
    if let Some(columns) = &study.rows {
        let cell = |name: &str, text: &str| match (name, text.parse()) {
            _ if text.is_empty() => Value::Null,
            ("order" | "seconds", Ok(number)) => Value::Number(number),
            _ => text.into(),
        };
        let count = columns.iter().map(|(_, cells)| cells.len()).min().unwrap_or(0);
        let row = |row: usize| -> Value {
            columns.iter().map(|(name, cells)| (name, cell(name, &cells[row]))).collect()
        };
        question["rows"] = (0..count).map(row).collect();
    }
    question
}

fn interpret(line: &[u8], truth: f64) -> Result<TrialOutcome, String> {
    let outcome = match serde_json::from_slice(line) {
        Ok(Reply { lower: None, upper: None, .. }) => Some(TrialOutcome::Undefined),
        Ok(Reply { lower: Some(lower), upper: Some(upper), estimate }) => {
            let answer = MethodAnswer::new(lower, upper);
            estimate.map_or(answer, |estimate| answer.with_estimate(estimate)).against(truth)
        }
        _ => None,
    };
    outcome.ok_or_else(|| {
        let excerpt: String = decode(line).0.trim().chars().take(80).collect();
        format!("gave an answer that is no interval: `{excerpt}`")
    })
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
    /// Every path that the commands of outside methods may name, so that no output replaces one.
    pub(crate) fn command_files(&self) -> Vec<std::path::PathBuf> {
        let checks = self.blocks.iter().flat_map(|block| &block.intervals);
        let search_path = std::env::var_os("PATH").unwrap_or_default();
        let mut paths = indexmap::IndexSet::new();
        for command in checks.filter_map(|check| check.command.as_deref()) {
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
