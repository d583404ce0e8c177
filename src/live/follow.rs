//! Reads a running game's frames as they are written, from a pipe or a growing file.

use std::{
    fs::{self, File},
    io::{self, ErrorKind, Read},
    os::unix::fs::{FileExt, MetadataExt},
    path::{Path, PathBuf},
    sync::mpsc::{self, Receiver, SyncSender},
    thread,
    time::Duration,
};

use crate::trace::{Trace, import};

const POLL: Duration = Duration::from_millis(15);

pub enum Feed {
    /// The first frames of a run: the start, or a restart.
    Begin(Trace),
    More(Trace),
    Failed(String),
    End,
}

pub struct Follower(pub Receiver<Feed>);

impl Follower {
    /// Follows a file, the newest `.csv` file in a folder, or with no path standard input.
    pub fn start(name: String, path: Option<PathBuf>, options: import::Options) -> io::Result<Self> {
        let (sender, receiver) = mpsc::sync_channel(1024);
        thread::Builder::new().name("follow".into()).spawn(move || {
            let result = match path {
                Some(path) if !path.metadata().is_ok_and(|it| !it.is_file() && !it.is_dir()) => {
                    tail(&name, &path, &options, &sender)
                }
                Some(pipe) => {
                    File::open(pipe).map_err(Into::into).and_then(|pipe| forward(&name, pipe, &options, &sender))
                }
                None => forward(&name, io::stdin(), &options, &sender),
            };
            sender.send(result.map_or_else(|error| Feed::Failed(format!("{name}{error}")), |()| Feed::End)).ok();
        })?;
        Ok(Self(receiver))
    }
}

fn forward(
    name: &str,
    input: impl Read,
    options: &import::Options,
    sender: &SyncSender<Feed>,
) -> Result<(), crate::trace::Error> {
    let mut is_first = true;
    import::follow(input, options, |mut piece| {
        piece.source.set_name(name);
        sender.send(if std::mem::take(&mut is_first) { Feed::Begin(piece) } else { Feed::More(piece) }).is_ok()
    })
}

fn tail(
    name: &str,
    target: &Path,
    options: &import::Options,
    sender: &SyncSender<Feed>,
) -> Result<(), crate::trace::Error> {
    loop {
        let file = match current_file(target).and_then(File::open) {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                thread::sleep(POLL);
                continue;
            }
            file => file?,
        };
        let mut growing = Growing { target, file, position: 0, last_bytes: Vec::new(), has_restarted: false };
        let result = forward(name, &mut growing, options, sender);
        if !growing.has_restarted {
            return result;
        }
    }
}

fn current_file(target: &Path) -> io::Result<PathBuf> {
    if !target.is_dir() {
        return Ok(target.to_owned());
    }
    let paths = fs::read_dir(target)?.flatten().map(|entry| entry.path());
    let traces = paths.filter(|path| {
        path.extension().is_some_and(|it| it == "csv") && !path.to_string_lossy().ends_with("_summary.csv")
    });
    // By creation where the file system keeps it, so that two games at once do not take turns.
    let born = |path: &PathBuf| path.metadata().and_then(|it| it.created().or_else(|_| it.modified())).ok();
    traces.max_by_key(born).ok_or(ErrorKind::NotFound.into())
}

/// A file that never ends: a read waits for more, and fails once another run has taken its place.
struct Growing<'a> {
    target: &'a Path,
    file: File,
    position: u64,
    last_bytes: Vec<u8>,
    has_restarted: bool,
}

impl Growing<'_> {
    /// Length alone would miss a file that was rewritten past the old position between two looks.
    fn was_rewritten(&self) -> bool {
        let mut now = vec![0; self.last_bytes.len()];
        self.file.read_exact_at(&mut now, self.position - self.last_bytes.len() as u64).is_err()
            || now != self.last_bytes
    }

    fn was_replaced(&self) -> bool {
        let there = current_file(self.target).and_then(fs::metadata);
        there.ok().zip(self.file.metadata().ok()).is_some_and(|(there, open)| there.ino() != open.ino())
    }
}

impl Read for Growing<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while !self.was_rewritten() {
            let count = self.file.read(buffer)?;
            if count > 0 {
                self.position += count as u64;
                self.last_bytes = buffer[count.saturating_sub(256)..count].to_vec();
                return Ok(count);
            }
            if self.was_replaced() {
                break;
            }
            thread::sleep(POLL);
        }
        self.has_restarted = true;
        Err(io::Error::other("the file has started again"))
    }
}
