//! Reads a running game's frames as they are written, from a pipe, a growing file or a folder.

mod folder;
mod growing;
mod mailbox;

use std::{
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
    thread,
    time::Duration,
};

pub use self::mailbox::Feed;
use self::{
    folder::Folder,
    growing::{GrowingFile, OneFile, POLL, Target},
    mailbox::Mailbox,
};
use crate::{
    terminal::platform::{self, PipeKeeper},
    trace::{Error, import},
};

/// What the reading thread shares with the dashboard's.
#[derive(Default)]
struct Shared {
    mailbox: Mailbox,
    /// Present while a pipe is being read.
    keeper: Mutex<Option<PipeKeeper>>,
    file: Mutex<Option<PathBuf>>,
}

impl Shared {
    fn set_keeper(&self, keeper: Option<PipeKeeper>) {
        *self.keeper.lock().unwrap_or_else(PoisonError::into_inner) = keeper;
    }
}

pub struct Follower(Arc<Shared>);

impl Follower {
    /// Follows a file, a named pipe, the trace being written in a folder, or with no path standard input.
    pub fn start(name: String, path: Option<PathBuf>, options: import::Options) -> io::Result<Self> {
        let shared = Arc::new(Shared::default());
        let mut reader = Reader { name, options, shared: Arc::clone(&shared) };
        thread::Builder::new().name("follow".into()).spawn(move || {
            let result = reader.follow(path.as_deref());
            reader.shared.set_keeper(None);
            reader.shared.mailbox.post(match result {
                Ok(()) => Feed::End,
                Err(error) => Feed::Failed(format!("{}{error}", reader.name)),
            });
        })?;
        Ok(Self(shared))
    }

    /// The next piece of news, if any comes in time.
    pub fn next(&self, timeout: Duration) -> Option<Feed> {
        self.0.mailbox.take(timeout)
    }

    /// The file that was read last; none for a pipe.
    pub fn file(&self) -> Option<PathBuf> {
        self.0.file.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Whether a game would block if tickscope stopped reading.
    pub fn holds_a_pipe(&self) -> bool {
        self.0.keeper.lock().unwrap_or_else(PoisonError::into_inner).is_some()
    }
}

impl Drop for Follower {
    fn drop(&mut self) {
        self.0.mailbox.close();
        self.0.set_keeper(None);
    }
}

struct Reader {
    name: String,
    options: import::Options,
    shared: Arc<Shared>,
}

impl Reader {
    fn follow(&mut self, path: Option<&Path>) -> Result<(), Error> {
        let Some(path) = path else { return self.follow_pipe(platform::standard_input()?) };
        // The game may not have started yet, and it may make a folder or a pipe as well as a file.
        while !path.try_exists()? {
            thread::sleep(POLL);
        }
        if path.is_dir() {
            let shared = Arc::clone(&self.shared);
            self.follow_files(&mut Folder::new(path, self.options.clone(), &shared.mailbox))
        } else if path.is_file() {
            self.follow_files(&mut OneFile(path))
        } else {
            self.follow_pipe(File::open(path)?)
        }
    }

    fn follow_pipe(&self, pipe: File) -> Result<(), Error> {
        self.shared.set_keeper(PipeKeeper::start(&pipe)?);
        self.forward(pipe)
    }

    /// Follows one run after another.
    fn follow_files(&mut self, target: &mut dyn Target) -> Result<(), Error> {
        loop {
            let mut file = GrowingFile::open(target)?;
            self.name = file.path().display().to_string();
            *self.shared.file.lock().unwrap_or_else(PoisonError::into_inner) = Some(file.path().to_owned());
            let result = self.forward(&mut file);
            if !file.has_ended() {
                return result;
            }
        }
    }

    fn forward(&self, input: impl Read) -> Result<(), Error> {
        import::follow(input, &self.options, |mut piece| {
            piece.source.set_name(&self.name);
            self.shared.mailbox.post(if piece.is_continuation { Feed::More(piece) } else { Feed::Begin(piece) })
        })
    }
}
