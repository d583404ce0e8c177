//! Work on a whole trace. On a long one it is done on another thread, so that frames go on.

use std::{
    sync::{
        Arc,
        mpsc::{self, Receiver, TryRecvError},
    },
    thread,
};

use crate::trace::Trace;

/// Up to this many frames, even eight lanes are analysed within a redraw or so.
const QUICK: usize = 50_000;

pub struct Task<T>(Receiver<T>);

impl<T: Send + 'static> Task<T> {
    pub fn start(trace: &Arc<Trace>, work: impl FnOnce(&Trace) -> T + Send + 'static) -> Self {
        let (sender, receiver) = mpsc::channel();
        let is_quick = trace.frames.len() <= QUICK;
        let trace = Arc::clone(trace);
        let reply = move || drop(sender.send(work(&trace)));
        if is_quick {
            reply();
        } else {
            thread::spawn(reply);
        }
        Self(receiver)
    }

    /// Empties `task` once it has ended, and returns its result.
    pub fn take_result(task: &mut Option<Self>) -> Option<T> {
        let result = task.as_ref()?.0.try_recv();
        task.take_if(|_| !matches!(result, Err(TryRecvError::Empty)));
        result.ok()
    }
}
