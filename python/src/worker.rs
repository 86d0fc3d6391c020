//! Runs the engine on other threads, while the caller's thread waits without the GIL.
//!
//! A caller's functions are sent back to the waiting thread. They therefore run one at a time, so
//! that a global random generator is safe, and Ctrl-C interrupts them as it would any Python code.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use aided::engine::CallerError;
use pyo3::exceptions::PyException;
use pyo3::prelude::*;

use crate::error::{Error, raised};

const LOOK_FOR_SIGNALS_EVERY: Duration = Duration::from_millis(50);
/// How long Ctrl-C waits for the engine to stop. Work that takes longer ends in the background.
const GRACE: Duration = Duration::from_millis(500);

/// A method may fail in every one of millions of studies, and an error quotes one of the first.
const MOST_EXCEPTIONS_KEPT: usize = 1_000;

type Task = Box<dyn FnOnce(Python<'_>) -> PyResult<()> + Send>;

/// How the engine's threads reach the thread that waits for them.
#[derive(Clone)]
pub struct Caller {
    /// `None` says that the work has ended.
    tasks: Sender<Option<Task>>,
    pub stop: Arc<AtomicBool>,
}

impl Caller {
    /// Runs `task` on the waiting thread. An exception comes back as its type and message.
    pub fn call<T: Send + 'static>(
        &self,
        task: impl FnOnce(Python<'_>) -> PyResult<T> + Send + 'static,
    ) -> Result<T, CallerError> {
        let ((reply, answer), stop) = (mpsc::channel(), self.stop.clone());
        let task = move |py: Python<'_>| {
            let (sent, outcome) = match task(py) {
                Ok(value) => (Ok(value), Ok(())),
                Err(exception) => {
                    // The engine must know of Ctrl-C before it would count it as an error of the method.
                    stop.fetch_or(!exception.is_instance_of::<PyException>(py), Ordering::Relaxed);
                    (Err(exception.to_string()), Err(exception))
                }
            };
            let _ = reply.send(sent);
            outcome
        };
        // If nobody waits any more, the task is dropped, and the answer below is an error.
        let _ = self.tasks.send(Some(Box::new(task)));
        let answer = answer.recv().inspect_err(|_| self.stop.store(true, Ordering::Relaxed));
        Ok(answer.map_err(|_| "the run was stopped")??)
    }
}

/// Does `work` on `threads` threads, or on one for each core. It ends early at Ctrl-C.
pub fn run<T: Send + 'static>(
    py: Python<'_>,
    threads: Option<usize>,
    work: impl FnOnce(&Caller) -> Result<T, aided::Error> + Send + 'static,
) -> PyResult<T> {
    // A pool of its own also keeps working in a process that Python has forked.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0)).build();
    let pool = pool.map_err(|cause| Error::new_err(format!("cannot start threads: {cause}")))?;
    let (tasks, inbox) = mpsc::channel();
    let (caller, (done, result)) = (Caller { tasks, stop: Arc::default() }, mpsc::channel());
    let stop = caller.stop.clone();
    pool.spawn(move || {
        let _ = done.send(catch_unwind(AssertUnwindSafe(|| work(&caller))));
        let _ = caller.tasks.send(None);
    });
    let served = serve(py, inbox);
    stop.store(true, Ordering::Relaxed);
    let result = py.detach(move || result.recv_timeout(GRACE));
    let exceptions = served?;
    let result = result.map_err(|_| Error::new_err("the run ended without a result"))?;
    result.unwrap_or_else(|panic| resume_unwind(panic)).map_err(|error| {
        // Several threads may have met an exception, and the error quotes just one of them.
        let cause = exceptions.into_iter().find(|it| {
            error.message().contains(&it.to_string().chars().take(100).collect::<String>())
        });
        let error = raised(error);
        error.set_cause(py, cause);
        error
    })
}

/// Runs tasks until the work ends, and returns the exceptions that they raised. It fails at one
/// that is meant to end the program, such as `KeyboardInterrupt`.
fn serve(py: Python<'_>, inbox: Receiver<Option<Task>>) -> PyResult<Vec<PyErr>> {
    let (inbox, mut exceptions) = (Mutex::new(inbox), Vec::new());
    let next = || {
        inbox.lock().unwrap_or_else(PoisonError::into_inner).recv_timeout(LOOK_FOR_SIGNALS_EVERY)
    };
    loop {
        let message = py.detach(next);
        py.check_signals()?;
        match message {
            Ok(Some(task)) => match task(py) {
                Err(exception) if !exception.is_instance_of::<PyException>(py) => {
                    return Err(exception);
                }
                outcome => exceptions
                    .extend(outcome.err().filter(|_| exceptions.len() < MOST_EXCEPTIONS_KEPT)),
            },
            Err(mpsc::RecvTimeoutError::Timeout) => {}
            Ok(None) | Err(mpsc::RecvTimeoutError::Disconnected) => return Ok(exceptions),
        }
    }
}
