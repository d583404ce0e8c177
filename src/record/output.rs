//! Writes rows on a thread of its own, so that a slow disk or reader never holds up a frame.

use std::{
    fs::{File, OpenOptions},
    io::{self, ErrorKind, Write},
    path::{Path, PathBuf},
    sync::{
        Arc, Condvar, Mutex,
        mpsc::{self, Receiver, SyncSender, TrySendError},
    },
    thread,
    time::Duration,
};

use super::row::Row;

/// Rows that may wait for a reader: nine minutes at 60 fps.
const BACKLOG: usize = 1 << 15;
/// How long a game's exit waits for a reader that is behind.
const PATIENCE: Duration = Duration::from_secs(2);

#[derive(Debug)]
pub struct Output {
    rows: Option<SyncSender<Row>>,
    /// Whether the thread has ended. A channel would make the recorder `!Sync`, and a join has no time limit.
    has_ended: Option<Arc<(Mutex<bool>, Condvar)>>,
}

impl Output {
    pub fn start(destination: PathBuf, header: String) -> Self {
        let (sender, receiver) = mpsc::sync_channel(BACKLOG);
        let has_ended = Arc::new((Mutex::new(false), Condvar::new()));
        let ending = Arc::clone(&has_ended);
        let writer = thread::Builder::new().name("tickscope".into()).spawn(move || {
            if let Err(error) = write(&destination, &header, &receiver) {
                say(&format!("cannot record to {}: {error}", destination.display()));
            }
            if let Ok(mut has_ended) = ending.0.lock() {
                *has_ended = true;
                ending.1.notify_one();
            }
        });
        match writer {
            Ok(_) => Self { rows: Some(sender), has_ended: Some(has_ended) },
            Err(error) => {
                say(&format!("cannot record: {error}"));
                Self { rows: None, has_ended: None }
            }
        }
    }

    pub fn is_open(&self) -> bool {
        self.rows.is_some()
    }

    pub fn send(&mut self, row: Row) {
        let Some(rows) = &self.rows else { return };
        let Err(error) = rows.try_send(row) else { return };
        if matches!(error, TrySendError::Full(_)) {
            say("recording stopped: the trace is not being read");
        }
        self.rows = None;
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        self.rows = None;
        let Some((has_ended, changed)) = self.has_ended.as_deref() else { return };
        let Ok(has_ended) = has_ended.lock() else { return };
        let waited = changed.wait_timeout_while(has_ended, PATIENCE, |has_ended| !*has_ended);
        if waited.is_ok_and(|(_, wait)| wait.timed_out()) {
            say("the end of the trace was not read");
        }
    }
}

/// Not `eprintln!`, which panics when standard error is closed.
fn say(message: &str) {
    writeln!(io::stderr(), "tickscope: {message}").ok();
}

/// One write a row, so that a crash loses nothing and no `println!` lands inside one.
fn write(destination: &Path, header: &str, rows: &Receiver<Row>) -> io::Result<()> {
    let mut out = open(destination)?;
    out.write_all(header.as_bytes())?;
    rows.iter().try_for_each(|row| out.write_all(format!("{row}\n").as_bytes()))
}

fn open(destination: &Path) -> io::Result<Box<dyn Write>> {
    Ok(if destination == Path::new("-") {
        Box::new(io::stdout())
    } else if destination.as_os_str().is_empty() || destination.is_dir() {
        Box::new(create_unused(&destination.join("tickscope.csv"))?)
    } else if destination.exists() && !destination.is_file() {
        Box::new(OpenOptions::new().write(true).open(destination)?)
    } else {
        Box::new(create_unused(destination)?)
    })
}

/// Creates `path`, or else the first of `path-2`, `path-3`... that is free.
fn create_unused(path: &Path) -> io::Result<File> {
    let mut candidate = path.to_owned();
    let mut number = 1;
    loop {
        match File::create_new(&candidate) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
            created => return created.inspect(|_| say(&format!("recording to {}", candidate.display()))),
        }
        let mut name = path.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{number}"));
        if let Some(extension) = path.extension() {
            name.push(".");
            name.push(extension);
        }
        candidate.set_file_name(name);
    }
}
