//! Carries frames from the reading thread to the dashboard.
//!
//! Not a bounded channel: while the dashboard waits for a stalled link, a reader that waited with it would let the
//! pipe fill and freeze the game. Waiting frames are joined instead, so they take no more room than they will later.

use std::{
    collections::VecDeque,
    sync::{Condvar, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use crate::trace::Trace;

/// Pieces are joined up to this size, which the dashboard takes in without missing a frame.
const LARGEST_JOINED: usize = 1 << 14;

pub enum Feed {
    /// The first frames of a run: the start, or a restart.
    Begin(Trace),
    More(Trace),
    /// Something that the user should know. Following goes on.
    Notice(String),
    Failed(String),
    End,
}

#[derive(Default)]
struct Queue {
    feeds: VecDeque<Feed>,
    is_closed: bool,
}

#[derive(Default)]
pub struct Mailbox {
    queue: Mutex<Queue>,
    posted: Condvar,
}

impl Mailbox {
    fn queue(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Never waits. Returns whether anyone is still there to take it.
    pub fn post(&self, feed: Feed) -> bool {
        let mut queue = self.queue();
        match (queue.feeds.back_mut(), feed) {
            (Some(Feed::More(waiting)), Feed::More(piece)) if waiting.frames.len() < LARGEST_JOINED => {
                waiting.append(piece);
            }
            (_, feed) => queue.feeds.push_back(feed),
        }
        self.posted.notify_one();
        !queue.is_closed
    }

    pub fn take(&self, timeout: Duration) -> Option<Feed> {
        let waited = self.posted.wait_timeout_while(self.queue(), timeout, |queue| queue.feeds.is_empty());
        let (mut queue, _) = waited.unwrap_or_else(PoisonError::into_inner);
        queue.feeds.pop_front()
    }

    pub fn close(&self) {
        self.queue().is_closed = true;
    }
}
