//! A file that is still being written, as a reader that waits for more.

use std::{
    fs::File,
    io::{self, ErrorKind, Read, Seek, SeekFrom},
    path::{Path, PathBuf},
    thread,
    time::{Duration, Instant},
};

use same_file::Handle;

/// About a frame at 60 fps.
pub const POLL: Duration = Duration::from_millis(15);
/// Several rows, which a new run is most unlikely to repeat at the same place.
const REMEMBERED_BYTES: usize = 256;

/// Says which file to follow.
pub trait Target {
    /// The file to follow now, given how long the one being followed has not grown.
    fn choose(&mut self, quiet_for: Duration) -> Option<PathBuf>;
}

pub struct OneFile<'a>(pub &'a Path);

impl Target for OneFile<'_> {
    fn choose(&mut self, _: Duration) -> Option<PathBuf> {
        Some(self.0.to_owned())
    }
}

/// A read waits for more, and fails once another run has taken the file's place.
pub struct GrowingFile<'a> {
    target: &'a mut dyn Target,
    path: PathBuf,
    handle: Handle,
    position: u64,
    last_bytes: Vec<u8>,
    has_ended: bool,
}

impl<'a> GrowingFile<'a> {
    /// Waits until the target has a file.
    pub fn open(target: &'a mut dyn Target) -> io::Result<Self> {
        loop {
            if let Some(path) = target.choose(Duration::ZERO) {
                match File::open(&path).and_then(Handle::from_file) {
                    Ok(handle) => {
                        return Ok(Self {
                            target,
                            path,
                            handle,
                            position: 0,
                            last_bytes: Vec::new(),
                            has_ended: false,
                        });
                    }
                    Err(error) if error.kind() == ErrorKind::NotFound => {}
                    Err(error) => return Err(error),
                }
            }
            thread::sleep(POLL);
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether another run has taken its place.
    pub fn has_ended(&self) -> bool {
        self.has_ended
    }

    /// Length alone would miss a file that was rewritten past the old position between two looks.
    fn was_rewritten(&self) -> io::Result<bool> {
        let mut file = self.handle.as_file();
        let mut there = vec![0; self.last_bytes.len()];
        file.seek(SeekFrom::Start(self.position - there.len() as u64))?;
        Ok(file.read_exact(&mut there).is_err() || there != self.last_bytes)
    }

    fn was_replaced(&mut self, quiet_for: Duration) -> bool {
        let chosen = self.target.choose(quiet_for).and_then(|path| Handle::from_path(path).ok());
        chosen.is_some_and(|chosen| chosen != self.handle)
    }
}

impl Read for GrowingFile<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let asked = Instant::now();
        while !self.was_rewritten()? {
            let count = self.handle.as_file().read(buffer)?;
            if count > 0 {
                self.position += count as u64;
                self.last_bytes = buffer[count.saturating_sub(REMEMBERED_BYTES)..count].to_vec();
                return Ok(count);
            }
            if self.was_replaced(asked.elapsed()) {
                break;
            }
            thread::sleep(POLL);
        }
        self.has_ended = true;
        Err(io::Error::other("the file has started again"))
    }
}
