//! Writes a trace on a thread of its own, so that a slow disk does not stall the frames.

use std::{
    fs::File,
    io::{self, ErrorKind, Write},
    path::{Path, PathBuf},
    sync::{
        Arc, OnceLock,
        atomic::{AtomicUsize, Ordering},
        mpsc::{self, Receiver, SyncSender, TryRecvError},
    },
    thread::{self, JoinHandle},
    time::{Duration, SystemTime},
};

use crate::trace::{MAX_FRAMES, format::Row};

/// Over two minutes at 240 fps.
const MOST_QUEUED_ROWS: usize = 1 << 15;
const WRITE_EVERY: Duration = Duration::from_millis(100);

#[derive(Default)]
struct Status {
    rows: AtomicUsize,
    failure: OnceLock<String>,
}

/// Takes the rows. Dropping it ends the recording.
pub struct Recorder {
    rows: SyncSender<Row>,
    status: Arc<Status>,
}

/// The writing thread, to be waited for before the program exits.
pub struct Recording {
    path: PathBuf,
    status: Arc<Status>,
    thread: JoinHandle<()>,
}

pub struct RecordingSummary {
    pub path: PathBuf,
    pub frames: usize,
    pub failure: Option<String>,
}

pub fn now_as_text() -> String {
    humantime::format_rfc3339_seconds(SystemTime::now()).to_string()
}

/// Creates a file in the current folder, named after the time, without touching any that exists.
pub fn create_dated() -> io::Result<(PathBuf, File)> {
    let stamp = now_as_text().replace(['-', ':', 'Z'], "").replace('T', "-");
    let mut attempt = 1;
    loop {
        let suffix = if attempt == 1 { String::new() } else { format!("-{attempt}") };
        let path = PathBuf::from(format!("tickscope-{stamp}{suffix}.csv"));
        match File::create_new(&path) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => attempt += 1,
            file => return Ok((path, file?)),
        }
    }
}

pub fn start(path: PathBuf, file: File, header: String) -> io::Result<(Recorder, Recording)> {
    let (rows, queue) = mpsc::sync_channel(MOST_QUEUED_ROWS);
    let status = Arc::new(Status::default());
    let shared = Arc::clone(&status);
    let thread = thread::Builder::new().name("recorder".into()).spawn(move || {
        if let Err(error) = write_all(file, header, &queue, &shared) {
            shared.failure.set(error.to_string()).ok();
        }
    })?;
    Ok((Recorder { rows, status: Arc::clone(&status) }, Recording { path, status, thread }))
}

fn write_all(mut file: File, mut text: String, queue: &Receiver<Row>, status: &Status) -> io::Result<()> {
    let mut rows = 0;
    loop {
        let end = loop {
            match queue.try_recv() {
                Ok(_) if rows == MAX_FRAMES => break Some(Err(io::Error::other("it has reached the limit on frames"))),
                Ok(row) => {
                    text += &row.to_string();
                    rows += 1;
                }
                Err(TryRecvError::Empty) => break None,
                Err(TryRecvError::Disconnected) => break Some(Ok(())),
            }
        };
        file.write_all(text.as_bytes())?;
        text.clear();
        status.rows.store(rows, Ordering::Relaxed);
        match end {
            Some(result) => return result,
            None => thread::park_timeout(WRITE_EVERY),
        }
    }
}

impl Recorder {
    pub fn write(&self, row: Row) {
        // A trace with a hole would replay wrongly, so nothing follows a row that was not taken.
        if self.failure().is_none() && self.rows.try_send(row).is_err() {
            self.status.failure.set("the disk has fallen minutes behind".into()).ok();
        }
    }

    pub fn failure(&self) -> Option<&str> {
        self.status.failure.get().map(String::as_str)
    }
}

impl Recording {
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Waits for the last rows to reach the file, unless the caller gives up.
    pub fn finish(self, gives_up: impl Fn() -> bool) -> RecordingSummary {
        while !self.thread.is_finished() {
            if gives_up() {
                self.status.failure.set("the disk did not take the last rows in time".into()).ok();
                break;
            }
            self.thread.thread().unpark();
            thread::sleep(Duration::from_millis(1));
        }
        let frames = self.status.rows.load(Ordering::Relaxed);
        RecordingSummary { path: self.path, frames, failure: self.status.failure.get().cloned() }
    }
}
