//! Chooses the file to follow in a folder, which may hold other CSV files too.
//!
//! Only a file that reads as a trace is followed. Another takes over if it is newer and growing, as when a second
//! game starts, or if the followed one has gone quiet and the other was written since.

use std::{
    collections::HashMap,
    fs::{self, File},
    io::Read,
    path::{Path, PathBuf},
    time::{Duration, Instant, SystemTime},
};

use super::{
    growing::Target,
    mailbox::{Feed, Mailbox},
};
use crate::trace::{Error, import};

/// Listing a folder of old runs takes too long to do for every frame.
const SCAN_EVERY: Duration = Duration::from_millis(100);
/// Longer than a hitch, and than the gap between a buffered recorder's writes.
const QUIET: Duration = Duration::from_secs(1);
/// Holds the header and the first rows of any format.
const SAMPLE_BYTES: u64 = 1 << 16;

struct Candidate {
    created: SystemTime,
    modified: SystemTime,
    length: u64,
    /// When this length was first seen.
    seen: Instant,
    /// Whether it has grown since the scan before.
    is_growing: bool,
    content: Content,
}

enum Content {
    Unread,
    Trace,
    /// With the reason, until the user has been told it.
    Other(Option<String>),
}

pub struct Folder<'a> {
    path: &'a Path,
    options: import::Options,
    mailbox: &'a Mailbox,
    candidates: HashMap<PathBuf, Candidate>,
    followed: Option<PathBuf>,
    next_scan: Instant,
}

impl<'a> Folder<'a> {
    pub fn new(path: &'a Path, options: import::Options, mailbox: &'a Mailbox) -> Self {
        Self { path, options, mailbox, candidates: HashMap::new(), followed: None, next_scan: Instant::now() }
    }

    fn scan(&mut self) {
        let mut before = std::mem::take(&mut self.candidates);
        let paths = fs::read_dir(self.path).into_iter().flatten().flatten().map(|entry| entry.path());
        for path in paths.filter(|path| may_be_a_trace(path)) {
            if let Some(candidate) = Candidate::look_at(&path, before.remove(&path)) {
                self.candidates.insert(path, candidate);
            }
        }
    }

    /// The files that would take over if they are traces, the most recently written first.
    fn rivals(&self, quiet_for: Duration) -> Vec<PathBuf> {
        let followed = self.followed.as_ref().and_then(|path| self.candidates.get(path));
        let takes_over = |other: &Candidate| {
            followed.is_none_or(|followed| {
                (other.is_growing && other.created > followed.created)
                    || (quiet_for >= QUIET && other.modified > followed.modified)
            })
        };
        let mut rivals: Vec<_> = self.candidates.iter().filter(|(_, other)| takes_over(other)).collect();
        rivals.sort_by_key(|(path, other)| (other.modified, *path));
        rivals.into_iter().rev().map(|(path, _)| path.clone()).collect()
    }

    fn is_trace(&mut self, path: &Path) -> bool {
        let Some(candidate) = self.candidates.get_mut(path) else { return false };
        if matches!(candidate.content, Content::Unread) {
            candidate.content = match read_sample(path, &self.options) {
                Ok(()) => Content::Trace,
                Err(error) => Content::Other(Some(format!("not following {}{error}", path.display()))),
            };
        }
        let Content::Other(reason) = &mut candidate.content else { return true };
        // A game that has only just made its file has yet to write its first rows.
        if let Some(reason) = reason.take_if(|_| candidate.seen.elapsed() >= QUIET) {
            self.mailbox.post(Feed::Notice(reason));
        }
        false
    }
}

impl Target for Folder<'_> {
    fn choose(&mut self, quiet_for: Duration) -> Option<PathBuf> {
        if Instant::now() >= self.next_scan {
            self.scan();
            if let Some(path) = self.rivals(quiet_for).into_iter().find(|path| self.is_trace(path)) {
                self.followed = Some(path);
            }
            self.next_scan = Instant::now() + SCAN_EVERY;
        }
        self.followed.clone()
    }
}

impl Candidate {
    fn look_at(path: &Path, before: Option<Self>) -> Option<Self> {
        let metadata = path.metadata().ok().filter(fs::Metadata::is_file)?;
        let modified = metadata.modified().ok()?;
        let length = metadata.len();
        let is_growing = before.as_ref().is_some_and(|before| before.length < length);
        let (seen, content) = match before {
            Some(before) if before.length == length => (before.seen, before.content),
            Some(Self { content: Content::Trace, .. }) if is_growing => (Instant::now(), Content::Trace),
            _ => (Instant::now(), Content::Unread),
        };
        Some(Self { created: metadata.created().unwrap_or(modified), modified, length, seen, is_growing, content })
    }
}

/// `MangoHud` leaves a summary beside each log.
fn may_be_a_trace(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("csv"))
        && !path.to_string_lossy().ends_with("_summary.csv")
}

fn read_sample(path: &Path, options: &import::Options) -> Result<(), Error> {
    let mut sample = Vec::new();
    File::open(path)?.take(SAMPLE_BYTES).read_to_end(&mut sample)?;
    // Up to the last whole line. In UTF-16 its line feed has a second byte.
    if let Some(line_feed) = sample.iter().rposition(|&byte| byte == b'\n') {
        sample.truncate(line_feed + 1 + usize::from(sample.get(line_feed + 1) == Some(&0)));
    }
    import::read(sample.as_slice(), options).map(drop)
}
