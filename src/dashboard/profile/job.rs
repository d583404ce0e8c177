//! Work over many frames. On a long trace it runs on another thread, so that the screen goes on answering.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc::{self, Receiver, Sender, TryRecvError},
    },
    thread,
};

/// Up to this many frames, even eight lanes are done within a redraw or so.
pub const QUICK: usize = 65_536;

/// Whether work over a whole trace should be done again. A growing one must have grown by a share of what was last
/// covered, so that all the passes together take linear time.
pub fn is_due_again(covered: usize, frames: usize, is_growing: bool) -> bool {
    const LEAST_NEW_FRAMES: usize = 60;
    const SHARE: usize = 16;
    let wanted = if is_growing && covered > 0 { LEAST_NEW_FRAMES.max(covered / SHARE) } else { 1 };
    frames >= covered + wanted
}

/// Results on their way. Dropping it tells the work that nobody waits for them.
pub struct Job<T> {
    results: Receiver<T>,
    is_wanted: Arc<AtomicBool>,
    has_ended: bool,
}

/// The work's end of a job.
pub struct Reporter<T> {
    results: Sender<T>,
    is_wanted: Arc<AtomicBool>,
}

impl<T> Reporter<T> {
    pub fn send(&self, result: T) {
        self.results.send(result).ok();
    }

    #[inline]
    pub fn is_wanted(&self) -> bool {
        self.is_wanted.load(Ordering::Relaxed)
    }
}

impl<T: Send + 'static> Job<T> {
    /// Work on few `frames` is done before this returns.
    pub fn start(frames: usize, work: impl FnOnce(&Reporter<T>) + Send + 'static) -> Self {
        let (sender, results) = mpsc::channel();
        let is_wanted = Arc::new(AtomicBool::new(true));
        let reporter = Reporter { results: sender, is_wanted: Arc::clone(&is_wanted) };
        let run = move || work(&reporter);
        if frames <= QUICK {
            run();
        } else {
            thread::spawn(run);
        }
        Self { results, is_wanted, has_ended: false }
    }

    fn next_result(&mut self) -> Option<T> {
        let result = self.results.try_recv();
        self.has_ended = matches!(result, Err(TryRecvError::Disconnected));
        result.ok()
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.is_wanted.store(false, Ordering::Relaxed);
    }
}

/// Takes the next result that has come, and clears the job once it has no more to give.
pub fn take_result<T: Send + 'static>(job: &mut Option<Job<T>>) -> Option<T> {
    let result = job.as_mut()?.next_result();
    job.take_if(|job| job.has_ended);
    result
}
