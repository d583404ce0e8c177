//! The frames that the timeline shows, and its cursor among them, whatever their source.

use super::{Model, Source};
use crate::dashboard::profile::Profile;

impl Model {
    /// The run that has the cursor. A live one may have no frames yet.
    pub fn profile(&self) -> &Profile {
        match &self.source {
            Source::Live(live) => &live.recent.profile,
            Source::Replay(replay) => replay.profile(),
        }
    }

    pub fn profile_mut(&mut self) -> &mut Profile {
        match &mut self.source {
            Source::Live(live) => &mut live.recent.profile,
            Source::Replay(replay) => replay.playback.profile_mut(),
        }
    }

    /// That run and, after `replay A B`, the other, in their order.
    pub fn runs(&self) -> Vec<&Profile> {
        self.replay().map_or_else(|| vec![self.profile()], |replay| replay.playback.runs().iter().collect())
    }

    /// The index of the frame at the cursor.
    pub fn cursor(&self) -> usize {
        match &self.source {
            Source::Live(live) => live.recent.cursor.unwrap_or(self.profile().trace().frames.len().saturating_sub(1)),
            Source::Replay(replay) => replay.playback.cursor(),
        }
    }

    /// The cursor then stays there. A replay pauses, and a live run goes on without it.
    pub fn move_cursor(&mut self, index: usize) {
        match &mut self.source {
            Source::Live(live) => live.recent.cursor = Some(index),
            Source::Replay(replay) => replay.pause_on(index),
        }
    }

    /// Where frames are still coming, the cursor then stays on the newest.
    pub fn move_cursor_to_end(&mut self) {
        match &mut self.source {
            Source::Live(live) => live.recent.cursor = None,
            Source::Replay(replay) => replay.seek_to_end(),
        }
    }

    /// Whether the cursor moves by itself.
    pub fn is_cursor_moving(&self) -> bool {
        !self.is_still() && self.live().is_none_or(|live| live.recent.cursor.is_none())
    }
}
