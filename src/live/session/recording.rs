//! Starting and stopping recordings.

use std::{env, fs::File, io, path::PathBuf, rc::Rc};

use super::Session;
use crate::{live::recorder, trace::format::Header};

impl Session<'_> {
    pub(super) fn start_recording(&mut self, path: PathBuf, file: File) -> io::Result<()> {
        self.dashboard.start_recording();
        let size = self.screen.size();
        let header = Header {
            date: &recorder::now_as_text(),
            terminal: &env::var("TERM").unwrap_or_default(),
            size: (size.width, size.height),
            route: &self.meter.route,
            setup: self.dashboard.setup(),
            tick_cost: self.dashboard.tick_cost(),
            burn: self.options.burn,
            fps: self.dashboard.fps(),
            pace: if self.options.pace_by_ack { "ack" } else { "clock" },
        };
        let (recorder, recording) = recorder::start(path, file, header.to_string())?;
        self.recorder = Some(Rc::new(recorder));
        self.recordings.push(recording);
        Ok(())
    }

    pub(super) fn toggle_recording(&mut self) {
        self.dashboard.stop_recording();
        if let (Some(_), Some(recording)) = (self.recorder.take(), self.recordings.last()) {
            return self.dashboard.recording_stopped(recording.path());
        }
        let started = recorder::create_dated().and_then(|(path, file)| {
            let notice = format!("recording to {}", path.display());
            self.start_recording(path, file).map(|()| notice)
        });
        match started {
            Ok(notice) => self.dashboard.notify(notice),
            Err(error) => self.dashboard.warn(format!("cannot record in the current folder: {error}")),
        }
    }

    pub(super) fn check_recording(&mut self) {
        if let Some(failure) = self.recorder.as_ref().and_then(|recorder| recorder.failure()) {
            self.dashboard.warn(format!("recording stopped: {failure}"));
            self.dashboard.stop_recording();
            self.recorder = None;
        }
    }
}
