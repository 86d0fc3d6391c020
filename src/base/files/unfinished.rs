//! Drafts, locks and new folders, which must not outlive the work that they serve.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{fs, io};

/// They sort with each folder before what it holds.
static PATHS: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

/// A file or an empty folder that is removed when this is dropped, or when the program is interrupted.
pub(super) struct Unfinished(PathBuf);

/// While this is held, an interrupt waits. Making or dropping an [`Unfinished`] waits too.
pub(super) fn hold_off_interrupts() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    PATHS.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Unfinished {
    /// No interrupt can come between `create` and the listing of the path that it returns.
    pub(super) fn make<T>(
        create: impl FnOnce() -> io::Result<(T, PathBuf)>,
    ) -> io::Result<(T, Self)> {
        let mut paths = hold_off_interrupts();
        let (made, path) = create()?;
        paths.insert(path.clone());
        Ok((made, Self(path)))
    }
}

impl Drop for Unfinished {
    fn drop(&mut self) {
        let mut paths = hold_off_interrupts();
        remove(&self.0);
        paths.remove(&self.0);
    }
}

/// It fails for a draft that has been renamed and for a folder that has been filled, as it should.
fn remove(path: &Path) {
    let _ = fs::remove_file(path).or_else(|_| fs::remove_dir(path));
}

/// Makes Ctrl-C and a request to terminate remove what is unfinished, before they end the program.
#[cfg(feature = "cli")]
pub(crate) fn remove_on_interrupt() {
    #[cfg(unix)]
    {
        use signal_hook::consts::{SIGINT, SIGTERM};
        let Ok(mut signals) = signal_hook::iterator::Signals::new([SIGINT, SIGTERM]) else {
            return;
        };
        std::thread::spawn(move || {
            for signal in &mut signals {
                let paths = hold_off_interrupts();
                paths.iter().rev().for_each(|path| remove(path));
                let _ = signal_hook::low_level::emulate_default_handler(signal);
            }
        });
    }
}
