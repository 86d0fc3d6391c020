//! The one thread that uses the store. Requests that wait together share one commit.

use std::io::Write;
use std::sync::mpsc::{self, Receiver, Sender};

use tokio::sync::oneshot;

use crate::base::error::{Error, Result};
use crate::store::Store;

const MOST_IN_A_COMMIT: usize = 512;

/// It does its work, and gives what to call once the fate of the commit is known.
type Job = Box<dyn FnOnce(&Store) -> Reply + Send>;
type Reply = Box<dyn FnOnce(Result<()>)>;

pub(super) struct Keeper(Sender<Job>);

impl Keeper {
    pub(super) fn new(store: Store) -> Result<Self> {
        let (sender, jobs) = mpsc::channel();
        std::thread::Builder::new().spawn(move || keep(&store, &jobs))?;
        Ok(Self(sender))
    }

    /// What `work` gives, once all that it changed is on disk.
    pub(super) async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Store) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (sender, outcome) = oneshot::channel();
        let job = move |store: &Store| {
            let result = work(store);
            Box::new(move |commit: Result<()>| {
                _ = sender.send(result.and_then(|value| commit.map(|()| value)))
            }) as Reply
        };
        // If the thread is gone, the job is dropped, and with it the sender.
        let _ = self.0.send(Box::new(job));
        outcome.await.unwrap_or_else(|_| Err(Error::new("the store is closed")))
    }
}

fn keep(store: &Store, jobs: &Receiver<Job>) {
    let mut was_failing = false;
    while let Ok(first) = jobs.recv() {
        let batch =
            Vec::from_iter([first].into_iter().chain(jobs.try_iter()).take(MOST_IN_A_COMMIT));
        let transaction = store.connection.unchecked_transaction();
        let replies = Vec::from_iter(batch.into_iter().map(|job| job(store)));
        let commit = transaction.and_then(rusqlite::Transaction::commit).map_err(Error::from);
        if let (Err(error), false) = (&commit, was_failing) {
            let _ = writeln!(std::io::stderr(), "error: answers cannot be stored: {error}");
        }
        was_failing = commit.is_err();
        replies.into_iter().for_each(|reply| reply(commit.clone()));
    }
}
